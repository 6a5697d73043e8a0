"""The ten kinds and symmetry classes of the triangular and hexagonal grids."""

import pickle
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polyenum as pe
from polyenum import HexSymmetry
from polyenum._lattices import FAMILIES
from polyenum._listing.symmetric import SymmetricListing
from polyenum._properties.table import read_filters
from polyenum._running import Runner
from polyenum._trees.shapes import ShapeTree

import family_oracle as oracle
from published import OEIS, up_to

ORDERS = {"polyhex": 5, "polyiamond": 6, "triangular-polystick": 3, "hexagonal-polystick": 5}
MIRRORED = [name for name in HexSymmetry if "mirror" in name or name == "full"]
each_family = pytest.mark.parametrize("family", ORDERS)


@cache
def class_of(family, cells):
    return oracle.properties(family, cells)["symmetry"]


@each_family
def test_each_kind_lists_counts_and_tallies_as_the_oracle_does(family):
    order = ORDERS[family]
    for kind in HexSymmetry:
        classes = {
            oracle.key(family, cells, kind): class_of(family, cells)
            for cells in oracle.fixed(family, order)
        }
        listed = pe.catalog(order, kind, family=family)
        assert len(listed) == len(classes) == pe.count(order, kind, family=family)
        assert {oracle.key(family, s.cells, kind): s.symmetry for s in listed} == classes
        assert all(shape == shape.canonical(kind) for shape in listed)
        assert pe.tally(order, kind, by="symmetry", family=family) == Counter(classes.values())


@each_family
def test_symmetric_counts_are_the_shapes_that_a_group_leaves_unchanged(family):
    order = ORDERS[family]
    for name, moves in oracle.hex_kinds(family).items():
        unchanged = [
            cells
            for cells in oracle.fixed(family, order)
            if len({oracle.form(family, cells, move) for move in moves}) == 1
        ]
        assert pe.symmetric_counts(order, name, family=family)[order] == len(unchanged)
        walks = sum(oracle.properties(family, cells)["is_snake"] for cells in unchanged)
        assert pe.symmetric_counts(order, name, family=family, is_snake=True)[order] == walks


@pytest.mark.parametrize(
    ("family", "order"),
    [("polyhex", 7), ("polyiamond", 12), ("triangular-polystick", 6), ("hexagonal-polystick", 9)],
)
@pytest.mark.slow
def test_sweep_orbits_and_search_agree(family, order):
    lattice = FAMILIES[family]
    for kind in ("third-turn", "side-mirror", "three-corner-mirrors"):
        whole = pe.catalog(order, kind, family=family)
        swept = pe.tally(order, kind, by="symmetry", family=family, method="transfer-matrix")
        assert swept == Counter(whole.symmetry.tolist())
        filters = read_filters(lattice, {"symmetry": list(HexSymmetry)[1:]})
        grown = SymmetricListing(ShapeTree(lattice, order, lattice.kind(kind), filters))
        shapes = [
            shape
            for records in grown.chunks(Runner(1))
            for shape in pe.Catalog._trusted(lattice, grown.kind, records)
        ]
        assert sorted(shapes) == sorted(whole[whole.symmetry != "none"])


@pytest.mark.parametrize(
    ("sequence", "family", "classes", "order"),
    [
        ("A030223", "polyiamond", MIRRORED, 20),
        ("A030225", "polyhex", MIRRORED, 14),
        ("A364306", "polyhex", "none", 12),
    ],
)
def test_published_counts(sequence, family, classes, order):
    assert pe.counts(order, family=family, symmetry=classes) == up_to(OEIS[sequence], order)


@each_family
def test_every_class_has_a_shape_with_the_oracles_class(family):
    for name in HexSymmetry:
        shapes = (s for n in range(1, 19) for s in pe.generate(n, family=family, symmetry=name))
        shape = next(shapes)
        assert shape.symmetry is name
        assert class_of(family, tuple(shape.cells)) == name


def test_side_mirrors_run_between_neighbouring_hexagons():
    tripod = pe.Polyform([(0, 0), (1, 0), (-1, 1), (0, -1)], family="polyhex")
    assert tripod.symmetry == "three-side-mirrors"
    assert pe.Polyform([(0, 0, 0)], family="polyiamond").symmetry == "three-side-mirrors"


@pytest.mark.parametrize(
    ("family", "side", "corner"),
    [
        ("polyhex", "x", "y"),
        ("hexagonal-polystick", "x", "y"),
        ("polyiamond", "y", "x"),
        ("triangular-polystick", "y", "x"),
    ],
)
def test_single_mirrors_are_level_or_upright(family, side, corner):
    shape = pe.catalog(5, family=family, symmetry="none")[0]
    assert set(shape.orientations("side-mirror")) == {shape, shape.reflect(side)}
    assert set(shape.orientations("corner-mirror")) == {shape, shape.reflect(corner)}


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.sampled_from(list(ORDERS)), st.sampled_from(HexSymmetry), st.randoms())
def test_orientations_are_the_images_under_the_kind(family, kind, random):
    cells = oracle.fixed(family, 1)[0]
    for _ in range(random.randrange(12)):
        cells = random.choice(sorted(oracle.grown(family, cells)))
    shape = pe.Polyform(cells, family=family)
    images = {oracle.form(family, cells, move) for move in oracle.hex_kinds(family)[kind]}
    assert {oracle.form(family, each.cells) for each in shape.orientations(kind)} == images
    assert {each.canonical(kind) for each in shape.orientations(kind)} == {shape.canonical(kind)}


def test_three_kinds_have_two_names():
    for name, kind in {"none": "fixed", "Sixth turn": "one-sided", "FULL": "free"}.items():
        listed = pe.catalog(4, name, family="polyhex")
        assert listed.kind is pe.Kind(kind)
        assert list(listed) == list(pe.generate(4, kind, family="polyhex"))


def test_names_of_another_grid_are_refused():
    with pytest.raises(
        ValueError, match=r"kind of a polyomino must be one of free.*not 'half-turn'"
    ):
        pe.count(4, HexSymmetry.HALF_TURN)
    with pytest.raises(ValueError, match=r"polyhex must be one of .*third-turn.*not 'parallel'"):
        pe.count(4, "parallel", family="polyhex")
    with pytest.raises(ValueError, match=r"side-mirror.*not 'axis-mirror'"):
        pe.count(4, family="polyhex", symmetry="axis-mirror")
    with pytest.raises(ValueError, match=r"axis-mirror.*not 'side-mirror'"):
        pe.symmetric_counts(4, "side-mirror")


def test_the_class_is_a_column_and_a_key():
    (row,) = pe.classify(pe.generate(1, family="polyhex"), "third-turn")
    assert row["symmetry"] is HexSymmetry.FULL
    assert {type(key) for key in pe.tally(4, by="symmetry", family="polyhex")} == {HexSymmetry}


def test_stored_values_keep_their_kind(tmp_path):
    kind = HexSymmetry.SIDE_MIRROR
    listed = pe.catalog(4, kind, family="polyiamond")
    pe.save(listed, tmp_path / "shapes.npz")
    for copy in pe.load(tmp_path / "shapes.npz"), pickle.loads(pickle.dumps(listed)):
        assert copy.kind is kind
        assert list(copy) == list(listed)
        assert [copy.index(shape.reflect("y")) for shape in listed] == list(range(len(listed)))
    assert pickle.loads(pickle.dumps(pe.Piece(listed[0], kind))).kind is kind
    assert pickle.loads(pickle.dumps(kind)) is kind
    options = {"family": "polyhex", "symmetry": "half-turn", "checkpoint": tmp_path / "job"}
    expected = len(pe.catalog(6, kind, family="polyhex", symmetry="half-turn"))
    assert pe.count(6, kind, **options) == pe.count(6, "Side mirror", **options) == expected


def tilings(family, board, forms):
    """Every way to part the board into shapes of three cells that have these forms."""
    if not board:
        yield []
        return
    grown = (big for two in oracle.grown(family, [min(board)]) for big in oracle.grown(family, two))
    for cells in set(map(frozenset, grown)):
        if cells <= board and oracle.form(family, cells) in forms:
            yield from ([cells, *rest] for rest in tilings(family, board - cells, forms))


@pytest.mark.parametrize("kind", HexSymmetry)
def test_pieces_move_as_their_kind_allows(kind):
    board = frozenset((x, y) for x in range(3) for y in range(4))
    shapes = pe.catalog(3, family="polyhex")
    moves = oracle.hex_kinds("polyhex")[kind]
    forms = {oracle.form("polyhex", shape.cells, move) for shape in shapes for move in moves}
    puzzle = pe.Puzzle(pe.Board(board, family="polyhex"), shapes, kind=kind, copies=None)
    assert puzzle.count() == len(list(tilings("polyhex", board, forms))) > 0


def test_distinct_takes_each_kind():
    board = frozenset((x, y) for x in range(-2, 3) for y in range(-2, 3) if abs(x + y) < 3)
    board -= {(0, 0)}
    shapes = pe.catalog(3, family="polyhex")
    forms = {oracle.form("polyhex", cells) for cells in oracle.fixed("polyhex", 3)}
    found = list(tilings("polyhex", board, forms))
    puzzle = pe.Puzzle(pe.Board(board, family="polyhex"), shapes, copies=None)
    for kind, moves in oracle.hex_kinds("polyhex").items():
        keys = {
            min(
                tuple(sorted(tuple(sorted(oracle.apply(move, c) for c in part)) for part in parts))
                for move in moves
            )
            for parts in found
        }
        assert puzzle.count(distinct=kind) == len(keys)


def test_the_picture_in_the_manual_is_current(tmp_path, monkeypatch):
    docs = Path(__file__).parents[1] / "docs"
    page = (docs / "hex-symmetry.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    exec(page.split("```python\n")[1].split("```")[0], {})
    assert Path("hex-symmetry.svg").read_text() == (docs / "images/hex-symmetry.svg").read_text()
