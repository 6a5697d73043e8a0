from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polyenum as pe

from tour_oracle import as_set, cuts, is_step

CELLS = sorted(product(range(3), range(3)))


def are_apart(parts, torus=None):
    pairs = (pair for a, b in combinations(parts, 2) for pair in product(a, b))
    return not any(is_step(a, b, torus=torus) for a, b in pairs)


@settings(max_examples=50, deadline=None, derandomize=True)
@given(
    holes=st.sets(st.sampled_from(CELLS), max_size=2),
    optional=st.sets(st.sampled_from(CELLS), max_size=3),
    apart=st.sets(st.integers(1, 3)),
    torus=st.sampled_from([None, (3, 3)]),
)
def test_agrees_with_a_plain_search(holes, optional, apart, torus):
    cells = frozenset(CELLS) - holes
    shapes = [shape for size in (1, 2, 3) for shape in pe.generate(size)]
    rule = pe.Apart(shape for shape in shapes if len(shape) in apart)
    board = pe.Board(cells, optional=optional - holes, torus=torus)
    expected = sum(
        are_apart([part for part in cut if len(part) in apart], torus)
        for cut in cuts(cells, (1, 2, 3), optional, torus)
    )
    assert pe.Puzzle(board, shapes, copies=None, rules=[rule]).count(workers=1) == expected


def test_all_pieces_by_default():
    board = pe.Board(CELLS, optional=True)
    puzzle = pe.Puzzle(board, pe.generate(2), copies=None, rules=[pe.Apart()])
    expected = {cut for cut in cuts(frozenset(CELLS), [2], CELLS) if are_apart(cut)}
    assert {as_set(tiling) for tiling in puzzle.solutions()} == expected


@pytest.mark.parametrize("groups", ["- |", "-. |.", "-| -", "-|. -.", "-| -. |.", "-. |", "-| -."])
@pytest.mark.parametrize("single", [(0, 1), (1, 1), None])
def test_distinct_judges_all_rules_together(groups, single):
    groups = groups.split()
    pieces = {
        "-": pe.Piece(pe.Polyomino.parse("##"), "fixed", None),
        "|": pe.Piece(pe.Polyomino.parse("#/#"), "fixed", None),
        ".": pe.Piece(pe.Polyomino.parse("#"), "fixed", single),
    }

    def name(part):
        return "." if len(part) == 1 else "-" if len({y for _, y in part}) == 1 else "|"

    def images(cut):
        for a, b, swap in product((0, 2), (0, 2), (1, -1)):
            yield frozenset(
                frozenset((abs(a - x), abs(b - y))[::swap] for x, y in part) for part in cut
            )

    least, most = single or (0, 9)
    classes = {
        frozenset(images(cut))
        for cut in cuts(frozenset(CELLS), (1, 2), CELLS)
        if least <= sum(len(part) == 1 for part in cut) <= most
        and all(are_apart([part for part in cut if name(part) in group]) for group in groups)
    }
    rules = [pe.Apart(pieces[letter] for letter in group) for group in groups]
    puzzle = pe.Puzzle(pe.Board(CELLS, optional=True), pieces, rules=rules)
    assert puzzle.count(distinct=True) == len(classes)
    assert sum(1 for _ in puzzle.solutions(distinct=True)) == len(classes)


def test_sticks_touch_at_vertices():
    board = pe.Board.rectangle(width=4, height=4, family="polystick", optional=True)
    puzzle = pe.Puzzle(board, pe.generate(1, family="polystick"), copies=8, rules=[pe.Apart()])
    assert puzzle.count() == 36  # the domino tilings of 4x4


def test_bad_input():
    for pieces in (5, "L", [None]):
        with pytest.raises(TypeError, match="shapes or Pieces"):
            pe.Apart(pieces)
    with pytest.raises(ValueError, match="piece"):
        pe.Puzzle(pe.Board(CELLS), pe.generate(3), rules=[pe.Apart(pe.generate(2))]).count()
