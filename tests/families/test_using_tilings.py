"""Values, files, puzzles, studies and pictures on tilings and on families of steps."""

import io
import itertools
import json
import math
import pickle
from collections import Counter

import numpy as np
import pytest
import shapely
import trimesh

import polyenum as pe
from polyenum._files.stl import write_stl
from polyenum._lattices import NAMED, lattice_of
from polyenum._rendering.painters import painter_of
from polyenum._running.task import new_control
from polyenum._studies.rings import Rings

from support import FORMATS, run_python
from tiling_families import BRICKS, ELLS, HERRINGBONE, SIEVE, disguised

CUP = [(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)]
OWN = {
    "bricks": pe.Family.from_tiles(*BRICKS),
    "herringbone": pe.Family.from_tiles(*HERRINGBONE),
    "turned herringbone": pe.Family.from_tiles(*disguised(*HERRINGBONE, 1)),
    "ells": pe.Family.from_tiles(*ELLS),
    "sieve": pe.Family.from_tiles(*SIEVE),
    "cups": pe.Family.from_tiles([CUP, [(1, 1), (2, 1), (2, 3), (1, 3)]], [(3, 0), (0, 3)]),
    "long steps": pe.Family.from_steps([(1, 0), (0, 5)]),
    "bishops": pe.Family.from_steps([(1, 1), (1, -1)]),
    "face-centred": pe.Family.from_steps(
        step for step in itertools.product((-1, 0, 1), repeat=3) if step.count(0) == 1
    ),
}
EVERY = {name: name for name in NAMED} | OWN
TILINGS = {name: family for name, family in EVERY.items() if not lattice_of(family).steps}
HERRINGBONES = OWN["herringbone"]
HAT = pe.Polyform.parse(
    "[[0,0,0],[0,0,1],[0,0,4],[0,0,5],[0,1,3],[0,1,4],[1,0,1],[1,0,2]]", "polykite"
)


def each(families):
    return pytest.mark.parametrize("family", families.values(), ids=families)


def some(*names):
    return each({name: EVERY[name] for name in names})


def polygon(lattice, site):
    return shapely.Polygon(list(map(lattice.position, lattice.vertices(site))))


def marked_torus(family):
    """A board with an optional cell and a placed piece."""
    cells = pe.Board.rectangle(width=3, height=2, family=family).cells
    lines = [json.dumps(cells[2:]), f"? {json.dumps(cells[:1])}", f"A {json.dumps(cells[1:2])}"]
    return pe.Board.parse("\n".join([*lines, "torus=(3, 2, 1)"]), family)


@each(EVERY)
def test_shapes_read_back(family, tmp_path):
    shapes = pe.catalog(3, "fixed", family=family)
    assert shapes.family == shapes[-1].family == family
    for shape in shapes[::7]:
        assert json.loads(str(shape)) == list(map(list, shape))
        assert pe.Polyform.parse(str(shape), family) == pe.Polyform.parse(repr(shape)) == shape
        assert eval(repr(shape), vars(pe)) == pickle.loads(pickle.dumps(shape)) == shape
    assert pickle.loads(pickle.dumps(shapes)) == shapes
    for suffix in ("txt", "json", "npz"):
        pe.save(shapes, path := tmp_path / f"shapes.{suffix}")
        assert pe.load(path) == pe.load(path, family=family) == shapes
    edited = "! mine\r\n" + (tmp_path / "shapes.txt").read_text().replace(",", ", ")
    indented = json.dumps(json.loads((tmp_path / "shapes.json").read_text()), indent=1)
    assert pe.load(io.StringIO(edited)) == pe.load(io.StringIO(indented)) == shapes


@some("polykite", "polyknight", "herringbone", "bricks")
def test_boards_and_puzzles_read_back(family, tmp_path):
    plain = pe.Board.rectangle(width=3, height=2, family=family)
    for board in (plain, marked_torus(family)):
        assert pe.Board.parse(str(board), family) == eval(repr(board), vars(pe)) == board
        pe.save(board, tmp_path / "board.txt")
        assert pe.Board.parse((tmp_path / "board.txt").read_text()) == board
        pieces = [*pe.generate(1, family=family), *pe.generate(2, family=family)]
        puzzle = pe.Puzzle(board, pieces, copies=None)
        for thing in (puzzle, puzzle.solve()):
            pe.save(thing, tmp_path / "thing.json")
            assert thing.load(tmp_path / "thing.json") == pickle.loads(pickle.dumps(thing)) == thing
    tiling = pe.Puzzle(plain, pieces, copies=None).solve(seed=1)
    read = pe.load(io.StringIO(str(tiling)), family=family)
    assert Counter(read) == Counter(pe.Polyform(cells, family) for _, cells in tiling.placements)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("A [[0,0,0]]\nB [[0,0,0]]", "line 2: .* given twice"),
        ("A [[0,0,0]]\nwords", "line 2: a line is a list of cells"),
        ("A [[0,0,6]]", "ends in 0 to 5"),
        ("A [3]", "a tuple of 3 integers"),
        ("1 [[0,0,0]]", "not a digit"),
    ],
)
def test_faults_in_a_listed_board(text, fault):
    with pytest.raises(pe.ShapeError, match=fault):
        pe.Board.parse(text, "polykite")


def test_stored_files_open_in_another_process():
    shapes = pe.catalog(2, family=HERRINGBONES)
    board = pe.Board.rectangle(width=2, height=2, family=HERRINGBONES, torus=True)
    puzzle = pe.Puzzle(board, shapes, copies=None)
    for suffix in ("txt", "json", "npz"):
        assert pe.load(FORMATS / f"own-shapes-1.{suffix}") == shapes
    assert pe.Board.parse((FORMATS / "own-board-1.txt").read_text()) == marked_torus(HERRINGBONES)
    assert pe.Puzzle.load(FORMATS / "own-puzzle-1.json") == puzzle
    tiling = pe.Tiling.load(FORMATS / "own-tiling-1.json")
    assert tiling in puzzle.solutions()
    stored = pickle.loads((FORMATS / "own-1.pickle").read_bytes())
    assert stored == [HERRINGBONES, shapes[0], shapes, board, puzzle, tiling, OWN["bishops"]]
    path = str(FORMATS / "own-shapes-1.npz")
    run_python(f"import polyenum as pe; assert pe.load({path!r}).family.periods")


def test_two_families_of_users_are_told_apart():
    a, b = (pe.catalog(1, family=OWN[name])[0] for name in ("herringbone", "ells"))
    board = pe.Board(a, a.family)
    assert (a < b) != (b < a)
    assert board != pe.Board(a, b.family)
    for mixed in (
        lambda: pe.Catalog([a, b]),
        lambda: a.contains(b),
        lambda: pe.common_multiple(a, b),
        lambda: pe.Puzzle(board, [b]),
        lambda: board - b,
        lambda: pe.load(FORMATS / "own-shapes-1.txt", family=b.family),
        lambda: pe.load(FORMATS / "own-shapes-1.npz", family=b.family),
    ):
        with pytest.raises(ValueError, match="another tiling of your own"):
            mixed()


def test_long_steps_do_not_join_the_rows_of_a_batch():
    apart = "[[0,0],[1,0],[2,0],[0,1]]\n" * 20
    with pytest.raises(pe.ShapeError, match="2 parts"):
        pe.load(io.StringIO(apart), family=pe.Family.from_steps([(1, 0), (5, 0), (0, 2)]))
    shapes = pe.catalog(4, "fixed", family=OWN["long steps"])
    assert pickle.loads(pickle.dumps(shapes)) == shapes


def test_what_makes_no_sense_is_refused():
    board, pieces = pe.Board(HAT, "polykite"), [HAT]
    for rule in (pe.NoCrossing(), pe.Degree(2), pe.Chain()):
        with pytest.raises(ValueError, match="needs a board of sticks"):
            pe.Puzzle(board, pieces, rules=[rule]).count()
    with pytest.raises(ValueError, match="make no hexagon"):
        pe.Board.hexagon(side=2, family="polykite")
    with pytest.raises(ValueError, match="no sticks"):
        board.sticks()
    with pytest.raises(ValueError, match="no mirror"):
        pe.catalog(2, family="floret-pentagonal")[0].reflect()
    with pytest.raises(ValueError, match="no room for labels"):
        pe.render(HAT, cell_labels={HAT.cells[0]: "a"})
    with pytest.raises(ValueError, match="cannot lie"):
        pe.Puzzle(pe.Board([(0, 0)], OWN["long steps"]), pe.generate(1))
    knight = pe.catalog(2, family="polyknight")
    with pytest.raises(ValueError, match="fall apart"):
        write_stl(knight, io.BytesIO())
    with pytest.raises(ValueError, match="fall apart"):
        pe.render(knight, "svg", cell_mm=10)


def partitions(cells, blocks):
    if not cells:
        yield frozenset()
    for block in blocks if cells else ():
        if min(cells) in block and block <= cells:
            yield from (rest | {block} for rest in partitions(cells - block, blocks))


@some("herringbone", "cairo", "rhombille", "snub-square", "ells", "polyknight", "bricks")
@pytest.mark.parametrize("wraps", [False, True])
def test_distinct_tilings_by_pairs(family, wraps):
    """Moves are tried with every shift, which a glide needs."""
    lattice = lattice_of(family)
    side = {1: 4, 2: 3 if wraps else 2}.get(lattice.classes, 2)
    board = pe.Board.rectangle(width=side, height=side, family=family, torus=wraps)
    if lattice.classes > 4:
        board = pe.Board.rectangle(width=2, height=1, family=family, torus=wraps)
    sites = frozenset(board._sites)
    pairs = {frozenset((a, b)) for a in sites for b in board._around(a)}
    tilings = set(partitions(sites, pairs))
    symmetries = set()
    for move, dx, dy in itertools.product(lattice.group, range(-9, 10), range(-9, 10)):
        moved = lattice.moved(move, np.array(board._sites)) + np.array((dx, dy, 0, 0))
        images = tuple(board._wrap(tuple(site)) for site in moved.tolist())
        if set(images) == sites and (not wraps or board._torus.is_kept_by(lattice, move)):
            symmetries.add(images)
    maps = [dict(zip(board._sites, images, strict=True)) for images in symmetries]
    left, orbits = set(tilings), 0
    while left:
        tiling, orbits = left.pop(), orbits + 1
        left -= {frozenset(frozenset(map(m.get, pair)) for pair in tiling) for m in maps}
    puzzle = pe.Puzzle(board, pe.generate(2, family=family), copies=None)
    if not wraps or side > 2:  # on a narrower torus two kinds of piece may cover the same cells
        assert (puzzle.count(), puzzle.count(True)) == (len(tilings), orbits)
    assert len(list(puzzle.solutions(True))) == puzzle.count(True)


def test_a_wazir_steps_across_faces_and_edges():
    family = OWN["face-centred"]
    board = pe.Board([(0, 0, 0), (1, 1, 0), (1, 0, 1)], family)
    cubes = pe.catalog(1, family=family)
    for step, count in [("wazir", 0), ("king", 1)]:
        assert pe.Puzzle(board, cubes, copies=3, rules=[pe.Tour(step)]).count() == count
    board = pe.Board.rectangle(width=1, height=1, family="polykite")
    kites = pe.catalog(1, family="polykite")
    for cells in (board.cells, board.cells[1:]):
        puzzle = pe.Puzzle(pe.Board(cells, "polykite"), kites, copies=None, rules=[pe.Tour()])
        assert puzzle.count() == (not pe.Polyform(cells, "polykite").is_tree)


@some("polykite", "cairo", "trihexagonal", "truncated-square", "herringbone", "ells", "polyknight")
@pytest.mark.parametrize("kind", ["free", "fixed"])
def test_the_plane_is_tiled_if_a_small_torus_is(family, kind):
    for shape in itertools.chain(*(pe.catalog(n, kind, family=family)[:8] for n in (2, 3, 4))):
        tiling = pe.tile_plane(shape, kind, timeout=60)
        if tiling is None:
            for width, height, shift in itertools.product(range(1, 4), range(1, 3), range(3)):
                cells = pe.Board.rectangle(width=width, height=height, family=family).cells
                torus = pe.Board(cells, family, torus=(width, height, shift))
                assert pe.Puzzle(torus, [pe.Piece(shape, kind, None)]).solve() is None
        else:
            width, height, *_ = tiling.board.torus
            covered = [cell for _, cells in tiling.placements for cell in cells]
            assert len(set(covered)) == len(covered) == width * height * shape._lattice.classes


@some("polykite", "herringbone", "polyknight", "long steps")
def test_bans_spare_every_shape_that_tiles(family, monkeypatch):
    monkeypatch.setattr("polyenum._studies.rings.FIRST_WORK", 1)
    for shape in pe.catalog(3, family=family)[:5]:
        if pe.tile_plane(shape, timeout=60):
            rings = Rings(pe.Piece(shape, "free", None))
            rings.advance(3, 1 << 25, new_control())
            assert not rings.is_stuck
            assert rings.unbalanced is None


def test_a_shape_without_its_share_of_each_tile_cannot_tile():
    for shape in pe.generate(3, family="trihexagonal"):
        hexagons = sum(len(shape._lattice.tiles[cell[2]]) == 6 for cell in shape)
        rings = Rings(pe.Piece(shape, "free", None)).unbalanced
        assert (rings is None) == (hexagons == 1)


@some("polykite", "herringbone", "truncated-square", "snub-square", "polyknight", "bishops")
def test_superforms_are_the_least_shapes_that_hold_all(family):
    given = list(pe.catalog(3, family=family)[:3])
    for order in itertools.count(3):
        every = pe.generate(order, family=family)
        if found := {big for big in every if all(map(big.contains, given))}:
            break
    assert set(pe.superforms(given)) == found


def test_superforms_refuses_shapes_that_cannot_touch():
    with pytest.raises(ValueError, match="can touch"):
        pe.superforms(pe.generate(1, "fixed", family="kisrhombille"), "fixed")


@some("polykite", "herringbone", "polyknight")
def test_multiples_and_rectangles(family):
    one, two = (pe.catalog(n, family=family)[0] for n in (1, 2))
    by_one, by_two = pe.common_multiple(one, two)
    assert by_one.board == by_two.board
    assert pe.Polyform(by_two.board.cells, family).canonical() == two
    assert pe.rectangles(one, 2) == [(1, 1), (2, 1), (2, 2)]


@each(TILINGS)
def test_labels_and_highlights_lie_inside_their_tiles(family):
    lattice = lattice_of(family)
    for site in ((2, -1, 0, cls) for cls in range(lattice.classes)):
        tile, (centre, radius) = polygon(lattice, site), painter_of(lattice).room_on(site)
        assert tile.contains(shapely.Point(centre).buffer(0.999 * radius))
        assert tile.buffer(-1.1 * radius).is_empty
        assert tile.contains(shapely.Polygon(*painter_of(lattice).insets([site])))


@each(TILINGS)
def test_outlines_and_prisms_are_those_of_the_tiles(family):
    lattice = lattice_of(family)
    cell = pe.catalog(1, family=family)[0]
    for shape in [cell, *pe.sample(14, family=family, size=3, seed=1)]:
        tiles = shapely.union_all([polygon(lattice, site) for site in shape._sites()])
        outline = shapely.geometry.shape(shape)
        assert outline.is_valid
        assert outline.symmetric_difference(tiles).area < 1e-4
        for clearance in (0, 0.3):
            write_stl(shape, file := io.BytesIO(), clearance_mm=clearance)
            mesh = trimesh.load_mesh(io.BytesIO(file.getvalue()), "stl")
            base = outline.buffer(-clearance / 10, join_style="mitre", mitre_limit=99).area * 100
            assert mesh.is_volume
            assert mesh.volume == pytest.approx(base * (10 - 2 * clearance), rel=2e-3)
            top = mesh.area_faces[mesh.face_normals[:, 2] > 0.5].sum()
            assert top == pytest.approx(base, rel=2e-3)


def test_the_outer_ring_comes_first_where_a_hole_touches_it():
    lattice = lattice_of("kisrhombille")
    for cls in range(lattice.classes):
        hole = (0, 0, 0, cls)
        for corner in lattice.tiles[cls]:
            ring = lattice.sharing(cls, set(lattice.tiles[cls]) - {corner}, 1)
            outer, inner = pe.Polyform(map(lattice.cell_of, ring), "kisrhombille").outline()
            assert shapely.Polygon(inner).area == pytest.approx(polygon(lattice, hole).area)
            assert shapely.LinearRing(outer).is_ccw


def test_a_clearance_that_eats_a_tile_is_refused():
    with pytest.raises(ValueError, match="clearance_mm is too large"):
        write_stl(pe.catalog(1, family="triakis-triangular"), io.BytesIO(), clearance_mm=2)


def test_the_hat_has_the_published_sides():
    """Six of one length, six of that over the root of 3, and one of twice the shorter."""
    (ring,) = HAT.outline()
    sides = np.array(list(itertools.starmap(math.dist, itertools.pairwise(ring))))
    assert Counter(np.rint((sides / sides.min()) ** 2).tolist()) == {1: 6, 3: 6, 4: 1}
    assert HAT.symmetry_order == 1


@each(EVERY)
def test_everything_is_drawn(family):
    shapes = pe.catalog(2, family=family)
    is_flat = shapes._lattice.dimension == 2
    overlay = ["graph", "symmetry"] * is_flat
    assert pe.render(shapes, "svg", overlay=overlay, labels="order").count(">2<") == len(shapes)
    board = pe.Board.rectangle(width=2, height=2, family=family, torus=is_flat)
    tiling = pe.Puzzle(board, [*shapes, *pe.generate(1, family=family)], copies=None).solve()
    assert ">here<" in pe.render(tiling, "svg", cell_labels={board.cells[0]: "here"})
    assert len(str(tiling).splitlines()) >= min(len(tiling.placements), 20)
