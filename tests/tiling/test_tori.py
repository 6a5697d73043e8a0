"""Skew and checkered tori, and tilings of them that stand for tilings of the plane."""

import itertools
import pickle
import random
from collections import Counter

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import polyenum as pe
from polyenum._lattices import FAMILIES, lattice_of
from polyenum._rendering.chart import Chart
from polyenum._rendering.patch import patch_of
from polyenum._tiling.periodic import PlaneTiling

from support import FORMATS, rectangle
from tiling_oracle import Plain, form, piece_name

pytestmark = pytest.mark.usefixtures("no_glance")

CHECKERED = "checkered-polyomino"
FLAT = [name for name, lattice in FAMILIES.items() if lattice.dimension == 2]
quickly = settings(max_examples=8, deadline=None, derandomize=True)


def whole(family, width, height, shift):
    """Every cell of a torus whose periods are in steps."""
    lattice = lattice_of(family)
    sites = itertools.product(range(width), range(height), [0], range(lattice.classes))
    return pe.Board._of(lattice, sites, (), (width, height, shift))


def test_a_shift_is_taken_round_the_width():
    assert pe.Board([(0, 0)], torus=(4, 2, -1)).torus == (4, 2, 3)
    assert pe.Board([(0, 0)], torus=(4, 2, 8)) == pe.Board([(0, 0)], torus=(4, 2))
    assert pe.Board([(0, 0)], torus=(4, 2, 1)) != pe.Board([(0, 0)], torus=(4, 2))
    assert pe.Board([(1, 2), (0, -1)], torus=(4, 2, 1)).cells == ((0, 0), (1, 1))


def test_a_checkered_torus_counts_squares():
    board = pe.Board.rectangle(width=4, height=6, family=CHECKERED, torus=True)
    assert (board.torus, set(board.cells)) == ((4, 6), rectangle(4, 6))
    skew = pe.Board([(1, 3), (-1, 2)], CHECKERED, torus=(4, 3, 1))
    assert (skew.torus, skew.cells) == ((4, 3, 1), ((0, 0), (3, 2)))


@pytest.mark.parametrize(
    ("family", "torus", "error", "words"),
    [
        (CHECKERED, (3, 2), ValueError, "colours"),
        (CHECKERED, (4, 2, 1), ValueError, "colours"),
        ("polyomino", (4, 2, 0.5), TypeError, "shift"),
        ("polyomino", (4, 2, 1, 1), TypeError, "shift"),
    ],
)
def test_bad_tori_are_refused(family, torus, error, words):
    with pytest.raises(error, match=words):
        pe.Board([(0, 0)], family, torus=torus)


@pytest.mark.parametrize("family", FLAT)
@quickly
@given(st.integers(1, 4), st.integers(1, 4), st.integers(-4, 4), st.integers(0, 99))
def test_boards_read_back(family, width, height, shift, seed):
    board = whole(family, width, height, shift)
    board -= random.Random(seed).sample(board.cells, seed % len(board))
    assert pe.Board.parse(str(board), family) == board
    assert pe.Board(board.cells, family, torus=board.torus) == board
    assert repr(board).endswith(f"torus={board.torus})")
    assert pickle.loads(pickle.dumps(board)) == board


class PlainCheckered(Plain):
    """Plain squares, whose symmetries must keep the colours."""

    def symmetries(self):
        found = super().symmetries()
        return [s for s in found if all(sum(a[0] + b[0]) % 2 == 0 for a, b in s[1].items())]


@pytest.mark.parametrize("family", ["polyomino", "polyhex", "polyiamond", "polystick", CHECKERED])
@quickly
@given(st.integers(0, 2**32))
def test_counts_agree_with_a_plain_search(family, seed):
    rng = random.Random(seed)
    sizes = [(5, 1), (6, 1), (7, 1), (3, 2), (4, 2), (2, 3), (3, 3)]
    if lattice_of(family).classes > 1:
        sizes = [(3, 1), (4, 1), (5, 1), (2, 2), (3, 2), (1, 3)]
    width, height = rng.choice(sizes)
    board = whole(family, width, height, rng.randrange(width))
    own, oracle = ("polyomino", PlainCheckered) if family == CHECKERED else (family, Plain)
    shapes = [rng.choice(pe.catalog(order, family=own)) for order in (1, rng.randint(2, 4))]
    pieces = [(shapes[0], "free", (0, 2)), (shapes[1], rng.choice(["free", "fixed"]), None)]
    plain = oracle(own, board.cells, [(s.cells, *rest) for s, *rest in pieces], (), board.torus)
    expected = set(itertools.islice(plain.tilings(), 501))
    assume(len(expected) <= 500)
    puzzle = pe.Puzzle(board, [pe.Piece(*piece) for piece in pieces])
    assert puzzle.count(workers=1) == len(expected)
    assert puzzle.count(distinct=True, workers=1) == len(set(plain.classes(expected).values()))
    assert {plain.read(tiling) for tiling in puzzle.solutions(workers=1)} == expected


@pytest.mark.parametrize(
    ("family", "orders", "rule"),
    [
        ("polyomino", (1, 2), pe.Apart(pe.generate(1))),
        ("polyomino", (3,), pe.Tour()),
        ("polystick", (2,), pe.NoCrossing()),
        ("polystick", (2,), pe.Chain(2)),
        ("polystick", (2,), pe.Degree(2)),
    ],
)
def test_rules_count_alike_on_one_torus_written_three_ways(family, orders, rule):
    # The periods (6, 0) and (2, 1), their mirror image, and their image in a diagonal.
    shapes = [shape for order in orders for shape in pe.generate(order, family=family)]
    counts = set()
    for torus in [(6, 1, 2), (6, 1, 4), (3, 2, 1)]:
        cells = whole(family, *torus).cells
        board = pe.Board(cells, family, torus=torus, optional=isinstance(rule, pe.Degree))
        puzzle = pe.Puzzle(board, shapes, copies=None, rules=[rule])
        counts.add((puzzle.count(workers=1), puzzle.count(distinct=True, workers=1)))
    assert len(counts) == 1
    assert min(counts) > (0, 0)


def periodic(shape, kind="free"):
    """A tiling of one of the smallest tori."""
    for area in range(1, 4 * len(shape)):
        for width, shift in itertools.combinations(range(area, -1, -1), 2):
            if area % width == 0 and area * shape._lattice.classes % len(shape) == 0:
                board = whole(shape.family, width, area // width, shift)
                if found := pe.Puzzle(board, [pe.Piece(shape, kind, None)]).solve(workers=1):
                    return PlaneTiling(board, found.placements)
    raise AssertionError(shape)


@pytest.mark.parametrize("kind", ["free", "one-sided"])
@pytest.mark.parametrize(
    ("family", "order"), [("polyomino", 1), ("polyomino", 4), ("polyhex", 3), ("polyiamond", 5)]
)
def test_a_patch_is_whole_pieces_that_repeat_the_period(family, order, kind):
    for shape in pe.generate(order, family=family):
        tiling = periodic(shape, kind)
        patch, flat = patch_of(tiling), Plain(family, [], [])
        torus = Plain(family, [], [], torus=tiling.board.torus)
        laid = [cells for _, cells in patch.placements]
        assert {form(flat.spots(cells)) for cells in laid} <= piece_name(family, shape.cells, kind)[
            1
        ]
        assert sorted(itertools.chain(*laid)) == list(patch.board.cells)
        assert pe.Polyform(patch.board.cells, family).holes == 0
        repeats = Counter(map(torus.spots, laid))
        assert set(repeats) == {torus.spots(cells) for _, cells in tiling.placements}
        assert set(repeats) == set(map(torus.spots, laid[: patch.period]))
        assert patch.period == len(repeats)
        assert min(repeats.values()) >= 5


@pytest.mark.parametrize("family", ["polyomino", "polyhex", "polyiamond", CHECKERED])
def test_a_patch_parts_neighbours_and_picks_out_a_period(family):
    tiling = periodic(pe.catalog(2, family=family)[0])
    chart = Chart.of(patch_of(tiling))
    colors, letters, period = chart.colors(), chart.piece_letters, len(tiling.placements)
    for i, others in enumerate(chart._touching):
        assert all(colors[i] != colors[j] and letters[i] != letters[j] for j in others)
    assert set(colors[:period]).isdisjoint(colors[period:])
    assert sum(map(str.isupper, str(tiling))) == len(tiling.board)
    svg = pe.render(tiling, "svg")
    assert all(color in svg for color in colors)


def test_a_piece_borders_its_own_repeats():
    cross = periodic(pe.PENTOMINOES["X"])
    assert len(cross.board) == 5
    assert len(cross.borders()) == 6


def test_stored_tori_still_open():
    board, tiling = pickle.loads((FORMATS / "skew-1.pickle").read_bytes())
    assert board == pe.Board(rectangle(4, 3), CHECKERED, torus=(4, 3, 1))
    assert board == pe.Board.parse((FORMATS / "skew-1.txt").read_text(), CHECKERED)
    assert repr(tiling) == "<Tiling of the plane, with 1 piece on the torus (5, 1, 2)>"
    assert pickle.loads(pickle.dumps(tiling)) == tiling
    assert str(tiling).count("A") == 5
    assert str(pe.Tiling(tiling.board, tiling.placements)) == "XXXXX"
