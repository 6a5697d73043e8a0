"""Both searches and the sweep agree, and a puzzle is answered by whichever can."""

import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polyenum as pe
from polyenum._running import new_control
from polyenum._tiling.exact import solving
from polyenum._tiling.exact.cover import Cover, Option
from polyenum._tiling.exact.search import ENDLESS, Backtracker, FrontierSearch
from polyenum._tiling.exact.sweep import sweeper

from support import slow
from tiling_oracle import plain

pytestmark = pytest.mark.usefixtures("no_glance")

DOMINO, T, L = pe.Polyomino.parse("##"), pe.TETROMINOES["T"], pe.TETROMINOES["L"]


def board(width, height, **options):
    return pe.Board.rectangle(width=width, height=height, **options)


def covers(cover):
    """By trying each option in and out."""

    def extend(start, used):
        if all(n >= least for n, (least, _) in zip(used, cover.bounds, strict=True)):
            yield ()
        for index in range(start, len(cover.options)):
            more = [n + cover.options[index].uses.get(item, 0) for item, n in enumerate(used)]
            if all(n <= most for n, (_, most) in zip(more, cover.bounds, strict=True)):
                yield from ((index, *rest) for rest in extend(index + 1, more))

    return set(extend(0, [0] * len(cover.bounds)))


@given(st.integers(0, 2**32))
def test_every_method_finds_the_covers_of_a_random_problem(seed):
    rng = random.Random(seed)
    swept = rng.randint(1, 8)
    bounds = [(int(rng.random() < 0.6), 1) for _ in range(swept)]
    bounds += [
        rng.choice([(0, 1), (1, 1), (0, 2), (2, 3), (1, 7)]) for _ in range(rng.randint(0, 3))
    ]
    options = []
    for _ in range(rng.randint(0, 14)):
        uses = dict.fromkeys(rng.choices(range(swept), k=rng.randint(1, 3)), 1)
        uses |= {i: rng.randint(1, 2) for i in range(swept, len(bounds)) if rng.random() < 0.3}
        options.append(Option(uses, ()))
    cover = Cover(bounds, swept=swept).with_options(options)
    expected = sorted(covers(cover))
    for walk in Backtracker(cover), FrontierSearch(cover), FrontierSearch(cover, [seed]):
        found = [] if walk.finished else walk.find(10**6, ENDLESS, new_control())
        assert (sorted(tuple(sorted(each)) for each in found), walk.finished) == (expected, True)
    if not cover.is_hopeless:
        assert sweeper(cover, new_control())[0].count(ENDLESS, new_control()) == len(expected)


@pytest.mark.parametrize(
    ("width", "height", "options", "pieces"),
    [
        (8, 7, {}, [pe.Piece(L, copies=None)]),
        (10, 10, {}, [pe.Piece(pe.PENTOMINOES["Y"], copies=None)]),
        (6, 6, {}, [pe.Piece(shape, copies=(0, 2)) for shape in pe.generate(4)]),
        (6, 6, {"optional": True}, [pe.Piece(T, copies=8)]),
        (6, 4, {"torus": True}, [pe.Piece(L, copies=None)]),
        (8, 8, {"torus": True}, [pe.Piece(T, copies=None)]),
        slow(10, 10, {}, [pe.Piece(pe.PENTOMINOES["L"], copies=None)]),
    ],
)
def test_looking_ahead_loses_no_tiling(width, height, options, pieces):
    """These are large enough for steps to be watched, and for dead states to come back."""
    problem = pe.Puzzle(board(width, height, **options), pieces)._problem
    expected, swept = (
        Backtracker(problem.cover).count(ENDLESS, new_control()),
        problem._swept(problem.cover),
    )
    assert expected > 0
    assert sweeper(swept, new_control())[0].count(ENDLESS, new_control()) == expected
    assert FrontierSearch(swept).tally(None, ENDLESS, ENDLESS, new_control()) == expected


def test_states_of_several_words():
    puzzle = pe.Puzzle(board(70, 70), [pe.Polyomino.parse("#" * 35)], copies=None)
    cover = puzzle._problem.cover
    found = FrontierSearch(cover).first(None, 10**6, new_control())
    cells = [item for index in found for item in cover.options[index].uses if item < 4900]
    assert sorted(cells) == list(range(4900))


def test_what_the_sweep_refutes_stalls_nothing():
    def puzzle():
        return pe.Puzzle(board(10, 10), [L], copies=None)

    assert (puzzle().solve(), puzzle().solve(seed=3), list(puzzle().solutions())) == (
        None,
        None,
        [],
    )
    assert (puzzle().count(), puzzle().count(limit=2), puzzle().count(True, limit=2)) == (0, 0, 0)
    assert "a full search found none" in puzzle().explain()


def test_what_the_search_refutes_does_not_stall_the_sweep():
    """The fault is at the far end, and no quick check sees it."""
    cells = {(x, y) for x in range(30) for y in range(30)}
    island = [(left + x, y) for left in (40, 51) for x, y in T.cells]
    puzzle = pe.Puzzle(pe.Board([*cells, *island]), [DOMINO], copies=None)
    assert puzzle._problem.objection is None
    assert puzzle.count(timeout=120) == 0


@pytest.mark.parametrize(
    ("region", "pieces"),
    [
        (board(10, 10, optional=True), [pe.Piece(T, copies=24)]),
        (board(10, 14), [pe.Piece(pe.PENTOMINOES["Y"], copies=None)]),
        (board(12, 12, torus=True), [pe.Piece(DOMINO, copies=None), pe.Piece(pe.TETROMINOES["O"])]),
    ],
)
def test_hard_tilings_are_found_alike_on_any_workers(region, pieces):
    found = {pe.Puzzle(region, pieces).solve(workers=n) for n in (1, 3)}
    assert len(found) == 1
    assert plain(region, pieces).read(found.pop())


def test_a_board_too_large_to_backtrack_on_is_left_to_the_frontier_search(monkeypatch):
    monkeypatch.setattr(solving, "LARGE", 10)
    monkeypatch.setattr(solving, "HUGE", 10)
    monkeypatch.delattr(Cover, "solver")
    region, pieces = board(4, 4), [pe.Piece(DOMINO, copies=None)]
    puzzle, oracle = pe.Puzzle(region, pieces), plain(region, pieces)
    assert oracle.read(puzzle.solve()) != oracle.read(puzzle.solve(seed=1))
    assert {oracle.read(tiling) for tiling in puzzle.solutions()} == set(oracle.tilings())
    assert (puzzle.count(limit=40), puzzle.count(True, limit=40)) == (36, 9)
    assert pe.Puzzle(board(6, 6), [pe.TETROMINOES["I"]], copies=None).solve() is None


@pytest.mark.slow
def test_the_y_pentomino_in_the_least_odd_square():
    puzzle = pe.Puzzle(board(15, 15), [pe.PENTOMINOES["Y"]], copies=None)
    assert (puzzle.count(), puzzle.count(distinct=True)) == (1696, 212)  # Knuth, Dancing links


@pytest.mark.parametrize("as_board", [True, False])
def test_a_shape_past_the_limit_is_refused_before_it_is_unpacked(monkeypatch, as_board):

    huge = pe.Polyomino.from_array(np.ones((math.isqrt(250_000) + 1,) * 2, bool))
    monkeypatch.delattr(pe.Polyform, "_sites")
    monkeypatch.delattr(pe.Polyform, "canonical")
    with pytest.raises(ValueError, match="at most 250,000 cells"):
        pe.Puzzle(huge, [DOMINO]) if as_board else pe.Puzzle(board(2, 2), [huge])
