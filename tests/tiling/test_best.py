"""The fullest tiling and the one of fewest pieces, against all the tilings of small puzzles."""

import itertools
import random
from unittest import mock

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import polyenum as pe
from polyenum._tiling import best
from polyenum._tiling.exact import solving

import family_oracle
from tiling_oracle import plain

MOST_TILINGS = 3000
COPIES = [None, None, 1, (0, 1), (0, 1), (0, 2), (1, 3)]
FAMILIES = ["polyomino", "polyhex", "polyiamond", "polycube", "polystick", "polyking"]
DOMINO = pe.Polyomino.parse("##")
seeds = st.integers(0, 2**32)
few = settings(max_examples=15, deadline=None, derandomize=True)


def board(width, height, **options):
    return pe.Board.rectangle(width=width, height=height, **options)


def squares(most):
    return [pe.Polyomino.parse("/".join(["#" * side] * side)) for side in range(1, most + 1)]


def area(tiling):
    return sum(len(placement.cells) for placement in tiling.placements)


def random_pieces(rng, family):
    shapes = [shape for order in (1, 2, 3) for shape in pe.generate(order, family=family)]
    chosen = rng.sample(shapes, rng.randint(1, min(4, len(shapes))))
    copies = [rng.choice([None, (0, 3)]), *(rng.choice(COPIES) for _ in chosen)]
    return [pe.Piece(shape, "free", n) for shape, n in zip(chosen, copies, strict=False)]


def around(family, cell):
    if family == "polyomino":
        return [(cell[0] + dx, cell[1] + dy) for dx, dy in [(0, 1), (1, 0), (0, -1), (-1, 0)]]
    return family_oracle.around(family, cell)


def random_board(rng, family):
    cells = set(pe.catalog(1, family=family)[0].cells)
    for _ in range(rng.randint(4, 9)):
        near = {other for cell in cells for other in around(family, cell)}
        cells.add(rng.choice(sorted(near - cells)))
    required = rng.sample(sorted(cells), rng.choice([0, 0, 1, 2, len(cells) - 1]))
    return pe.Board(cells, family=family, optional=cells.difference(required))


def check(puzzle, scores, seed):
    """`scores` has the area and the number of pieces of every tiling."""
    fullest = min(scores, key=lambda score: (-score[0], score[1]), default=None)
    asked = [{"maximize": "cells"}, {"minimize": "pieces"}]
    asked.append(asked[0] | asked[1])
    # If every search is large, the frontier search has the first turn.
    large, other = seed % 2 * solving.LARGE, {"seed": seed, "timeout": 1e6}
    for options, limit, rounds in ({}, solving.LARGE, seed % 3 // 2), (other, large, 0):
        with (
            mock.patch.object(solving, "LARGE", limit),
            mock.patch.object(best, "PLAIN_ROUNDS", rounds),
            mock.patch.object(best, "_is_tighter", return_value=seed % 5 < 4),
        ):
            found = [puzzle.solve(**ask, **options, workers=1) for ask in asked]
        if not scores:
            assert found == [None] * 3
            continue
        most, least, both = ((area(each), len(each.placements)) for each in found)
        assert {most, least, both} <= scores
        assert (most[0], least[1], both) == (fullest[0], min(n for _, n in scores), fullest)
        yield from found


@pytest.mark.parametrize("family", FAMILIES)
@few
@given(seeds, st.sampled_from(["none", "all", "all", "some"]))
def test_agrees_with_a_plain_search(family, seed, which):
    rng = random.Random(seed)
    region, pieces = random_board(rng, family), random_pieces(rng, family)
    oracle, apart = plain(region, pieces), {"none": 0, "some": 1, "all": len(pieces)}[which]
    touching = {
        (oracle.spot(cell), oracle.spot(other))
        for cell in region.cells
        for other in around(family, cell)
    }

    def keeps(tiling):
        pairs = itertools.combinations((spots for piece, spots in tiling if piece < apart), 2)
        return all(touching.isdisjoint(itertools.product(*pair)) for pair in pairs)

    tilings = list(itertools.islice(oracle.tilings(), MOST_TILINGS))
    assume(len(tilings) < MOST_TILINGS)
    scores = {(sum(len(s) for _, s in each), len(each)) for each in filter(keeps, tilings)}
    puzzle = pe.Puzzle(region, pieces, rules=[pe.Apart(pieces[:apart])] * bool(apart))
    for found in check(puzzle, scores, seed):
        assert keeps(oracle.read(found))


@few
@given(seeds, st.sampled_from([None, (3, 3), (4, 2), (2, 3, 1), (5, 1)]))
def test_agrees_with_the_listing_on_tori_and_with_other_rules(seed, torus):
    rng = random.Random(seed)
    cells = list(itertools.product(*map(range, (torus or (3, 3))[:2])))
    region = pe.Board(cells, optional=rng.choice([cells, cells[1:], cells[:2]]), torus=torus)
    pieces = random_pieces(rng, "polyomino")
    rules = [pe.Apart(), pe.Apart(pieces[0]), pe.Clue(cells[1], pieces[0])]
    puzzle = pe.Puzzle(region, pieces, rules=rng.sample(rules, rng.randint(1, 2)))
    tilings = set(puzzle.solutions(workers=1))
    assert set(check(puzzle, {(area(t), len(t.placements)) for t in tilings}, seed)) <= tilings


@pytest.mark.parametrize(
    ("family", "size", "rule"),
    [
        ("polyomino", (4, 2), pe.Tour()),
        ("polyomino", (3, 3), pe.Tour()),
        ("polystick", (3, 2), pe.Chain()),
        ("polystick", (3, 2), pe.Degree((0, 2))),
        ("polystick", (3, 2), pe.NoCrossing()),
    ],
)
def test_agrees_with_the_listing_under_rules_of_routes(family, size, rule):
    pieces = [*pe.generate(1, family=family), *pe.generate(2, family=family)]
    region = board(*size, family=family, optional=True)
    puzzle = pe.Puzzle(region, pieces, copies=None, rules=[rule])
    tilings = set(puzzle.solutions(workers=1))
    assert tilings
    assert set(check(puzzle, {(area(t), len(t.placements)) for t in tilings}, 0)) <= tilings


@pytest.mark.parametrize(("side", "fewest"), [(2, 4), (3, 6), (5, 8), (7, 9), (11, 11)])
def test_a_square_from_the_fewest_smaller_ones(side, fewest):
    found = pe.Puzzle(board(side, side), squares(side - 1), copies=None).solve(minimize="pieces")
    assert (area(found), len(found.placements)) == (side * side, fewest)


def test_the_most_pentominoes_apart():
    puzzle = pe.Puzzle(board(8, 8), pe.PENTOMINOES, rules=[pe.Apart()])
    assert len(puzzle.solve(maximize="cells").placements) == 8


def test_minimize_leaves_out_pieces_but_no_cells():
    pieces = [shape for order in (1, 2, 3) for shape in pe.generate(order)]
    assert len(pe.Puzzle(board(5, 1), pieces).solve(minimize="pieces").placements) == 2
    assert pe.Puzzle(board(7, 1), pieces).solve(minimize="pieces") is None
    assert area(pe.Puzzle(board(7, 1), pieces).solve(maximize="cells", minimize="pieces")) == 6
    started = pe.Puzzle(board(3, 1), pieces, placed=[[(0, 0)]])
    assert len(started.solve(minimize="pieces").placements) == 2


@pytest.mark.parametrize("word", ["cells", ""])
def test_only_pieces_are_minimized(word):
    with pytest.raises(ValueError, match=r"minimize.*pieces"):
        pe.Puzzle(board(2, 1), [DOMINO]).solve(minimize=word)


@pytest.fixture
def expires(monkeypatch):
    """Makes the time run out after some rounds, however fast the machine is."""

    def after(rounds):
        find, calls = solving.Race.find, itertools.count()

        def limited(race, runner, *arguments):
            if next(calls) == rounds:
                raise TimeoutError
            return find(race, runner, *arguments)

        monkeypatch.setattr(solving, "SLICE", 1)  # short rounds
        monkeypatch.setattr(solving.Race, "find", limited)

    return after


def test_a_timeout_holds_the_fullest_so_far(expires):
    region, pieces = board(26, 26, optional=True), [pe.Piece(pe.TETROMINOES["I"], "free", None)]
    expires(12)
    with pytest.raises(TimeoutError) as caught:
        pe.Puzzle(region, pieces).solve(maximize="cells", timeout=1e6)
    assert plain(region, pieces).read(caught.value.tiling)
    assert 600 <= area(caught.value.tiling) <= 672


def test_a_timeout_holds_the_fewest_so_far(expires):
    region, pieces = board(17, 17), [pe.Piece(each, "free", None) for each in squares(16)]
    expires(12)
    with pytest.raises(TimeoutError) as caught:
        pe.Puzzle(region, pieces).solve(minimize="pieces", timeout=1e6)
    assert 12 <= len(plain(region, pieces).read(caught.value.tiling)) <= 40


@pytest.mark.parametrize("ask", [{"maximize": "cells"}, {"minimize": "pieces"}])
def test_a_timeout_before_any_tiling_holds_none(ask):
    with pytest.raises(TimeoutError, match="no answer after") as caught:
        pe.Puzzle(board(8, 8), [DOMINO], copies=None).solve(**ask, timeout=0)
    assert caught.value.tiling is None
