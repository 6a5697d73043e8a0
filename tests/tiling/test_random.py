"""Random small puzzles against a plain search that handles symmetry in its own way."""

import itertools
import random
from types import SimpleNamespace

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import polyenum as pe
from polyenum._lattices import lattice_of

import family_oracle
from support import rectangle
from tiling_oracle import Plain, plain

MOST_TILINGS = 200
COPIES = [None, None, None, 1, 1, 2, (0, 1), (0, 2), (1, 3)]
seeds = st.integers(0, 2**32)
fewer = settings(max_examples=settings().max_examples // 4)


def check(family, cells, pieces, optional=(), torus=None):
    """`pieces` holds (shape, kind, copies)."""
    oracle = Plain(family, cells, [(s.cells, *rest) for s, *rest in pieces], optional, torus)
    expected = set(itertools.islice(oracle.tilings(), MOST_TILINGS + 1))
    assume(len(expected) <= MOST_TILINGS)
    classes = oracle.classes(expected)
    distinct = len(set(classes.values()))

    board = pe.Board(cells, family, optional=optional, torus=torus)
    puzzle = pe.Puzzle(board, [pe.Piece(*piece) for piece in pieces])
    for limit in None, "1GB":  # with a limit, the answer does not come at a glance
        assert puzzle.count(workers=1, max_memory=limit) == len(expected)
        assert puzzle.count(distinct=True, workers=1, max_memory=limit) == distinct
    found = [oracle.read(tiling) for tiling in puzzle.solutions(workers=1)]
    assert (len(found), set(found)) == (len(expected), expected)
    found = [classes[oracle.read(tiling)] for tiling in puzzle.solutions(distinct=True, workers=1)]
    assert sorted(found) == list(range(distinct))
    assert puzzle.solve() == pe.Puzzle(board, puzzle.pieces).solve(progress=True)
    one = puzzle.solve(seed=len(cells), workers=1)
    assert oracle.read(one) in expected if expected else one is None


def random_pieces(rng, family, orders=(1, 2, 2, 3, 3, 3, 4), kinds=None):
    kinds = kinds or list(map(str, lattice_of(family).kinds))
    pieces = []
    for _ in range(rng.randint(1, 4)):
        shape = rng.choice(pe.catalog(rng.choice(orders), "fixed", family=family))
        kind, copies = rng.choice(["free", rng.choice(kinds)]), rng.choice(COPIES)
        pieces.append((shape, kind, copies))
        if rng.random() < 0.3:  # so that a symmetry may swap two pieces
            pieces.append((rng.choice(shape.orientations()), kind, copies))
    if rng.random() < 0.6:  # a filler, or most puzzles would have no solution
        pieces.append((pe.catalog(1, family=family)[0], "free", rng.choice([(0, 2), (0, 3), None])))
    return pieces


def some_of(rng, cells):
    """None, a few or all of the cells, often in pairs that a half turn of a rectangle swaps."""
    cells = sorted(cells)
    chosen = rng.sample(range(len(cells)), min(len(cells), rng.choice([0, 0, 1, 2, len(cells)])))
    if rng.random() < 0.7:
        chosen += [~i for i in chosen]
    return sorted({cells[i] for i in chosen})


def random_rectangle(rng):
    sizes = [(1, 5), (2, 2), (2, 3), (4, 2), (3, 3), (3, 3), (4, 3), (2, 6), (4, 4)]
    return rectangle(*rng.choice(sizes), rng.randint(-3, 3), rng.randint(-3, 3))


@given(seeds)
def test_rectangles_with_optional_cells(seed):
    rng = random.Random(seed)
    cells = random_rectangle(rng)
    check("polyomino", cells, random_pieces(rng, "polyomino"), some_of(rng, cells))


@given(seeds)
def test_holes(seed):
    rng = random.Random(seed)
    cells = random_rectangle(rng)
    cells = cells.difference(some_of(rng, cells)) or cells
    check("polyomino", cells, random_pieces(rng, "polyomino"))


@given(seeds)
def test_several_parts(seed):
    rng = random.Random(seed)
    cells = rectangle(2, rng.randint(2, 3)) | rectangle(2, rng.randint(2, 3), 3, rng.choice([0, 3]))
    check("polyomino", cells, random_pieces(rng, "polyomino"), some_of(rng, cells))


@given(seeds)
def test_pieces_used_once(seed):
    """Cut a rectangle at random, so that the pieces are sure to fit."""
    rng = random.Random(seed)
    cells = rectangle(*rng.choice([(3, 3), (4, 3), (4, 4)]))
    left, pieces = set(cells), []
    kind = rng.choice(["free", "free", "one-sided", "parallel", "diagonal"])
    while left:
        part = [min(left)]
        for _ in range(rng.randint(2, 4)):
            near = [family_oracle.add(c, step) for c in part for step in family_oracle.SQUARE_STEPS]
            part.append(rng.choice([cell for cell in near if cell in left - set(part)] or part))
        left -= set(part)
        pieces.append((pe.Polyomino(set(part)), kind, 1))
    check("polyomino", cells, pieces)


@given(seeds)
def test_tori(seed):
    rng = random.Random(seed)
    torus = rng.choice([(2, 2), (3, 2), (2, 4), (3, 3), (5, 2), (4, 3)])
    cells = rectangle(*torus)
    if rng.random() < 0.3:
        cells = cells.difference(some_of(rng, cells)) or cells
    check("polyomino", cells, random_pieces(rng, "polyomino"), some_of(rng, cells), torus)


@fewer
@given(seeds)
def test_sticks_on_tori(seed):
    rng = random.Random(seed)
    torus = rng.choice([(2, 2), (3, 2)])
    cells = [
        (p, family_oracle.add(p, step)) for p in rectangle(*torus) for step in ((1, 0), (0, 1))
    ]
    check("polystick", cells, random_pieces(rng, "polystick"), some_of(rng, cells), torus)


@given(seeds, st.booleans())
def test_boxes(seed, flat):
    rng = random.Random(seed)
    sizes = rng.choice([(2, 2, 2), (2, 2, 2), (3, 2, 2), (2, 1, 4), (1, 3, 3)])
    cells = list(itertools.product(*map(range, sizes)))
    pieces = (
        random_pieces(rng, "polyomino", kinds=["free"]) if flat else random_pieces(rng, "polycube")
    )
    check("polycube", cells, pieces, some_of(rng, cells))


@pytest.mark.parametrize("family", sorted(set(family_oracle.FAMILIES) - {"polycube"}))
@fewer
@given(seeds)
def test_other_families(family, seed):
    rng = random.Random(seed)
    cells = set(rng.choice(family_oracle.fixed(family, rng.randint(1, 2))))
    while len(cells) < 6:  # whole rings of neighbours keep the symmetry of the middle
        cells |= {near for cell in cells for near in family_oracle.around(family, cell)}
    if len(cells) > 13:
        cells = rng.sample(sorted(cells), 10)
    check(family, cells, random_pieces(rng, family, (2, 2, 3)), some_of(rng, cells))


@pytest.mark.parametrize(
    ("placed", "fault"),
    [
        ([[(0, 0), (1, 0)]], "gap"),
        ([[(0, 0), (1, 0)], [(0, 0), (0, 1)]], "overlap"),
        ([[(0, 0), (1, 1)], [(1, 0), (0, 1)]], "cannot take"),
        ([[(0, 0), (1, 0)], [(0, 1), (1, 1)]], "copies"),
    ],
)
def test_the_validator_finds_faults(placed, fault):
    piece = pe.Piece(pe.catalog(2)[0])
    placements = [SimpleNamespace(piece=piece, cells=cells) for cells in placed]
    oracle = plain(pe.Board.rectangle(width=2, height=2), [piece])
    with pytest.raises(AssertionError, match=fault):
        oracle.read(SimpleNamespace(placements=placements))
