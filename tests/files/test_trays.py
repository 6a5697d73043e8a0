"""Trays for the printer and the cutter, measured by trimesh and shapely."""

import io
import re
from functools import reduce
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from shapely.affinity import scale, translate

import polyenum as pe
from polyenum._files.stl import write_stl
from polyenum._lattices import FAMILIES, CellType, lattice_of
from polyenum._lattices.family import NAMED

from mesh_oracle import mesh_of
from tiling_families import SIEVE

TILES = [name for name in (*FAMILIES, *NAMED) if lattice_of(name).cell_type is CellType.TILE]
AWKWARD = ["###/#.#/###", "##..#/##..#", "#./.#", ".#./#.#/.#.", "###/#.#/##.", "#?"]
AWKWARD += ["#####/#...#/#.#.#/#...#/#####", "#......./......../.......#"]
MITRED = {"join_style": "mitre", "mitre_limit": 99}


def facing_up(mesh, height):
    faces = mesh.triangles[np.isclose(mesh.triangles[..., 2], height).all(axis=1)]
    return shapely.union_all(shapely.polygons(faces[..., :2]))


def region_of(board, side):
    lattice = board._lattice
    tiles = [[*map(lattice.position, lattice.vertices(site))] for site in board._sites]
    return scale(shapely.union_all([*map(shapely.Polygon, tiles)]), side, side, origin=(0, 0))


def cornered(region):
    return translate(region, -region.bounds[0], -region.bounds[1])


def assert_alike(a, b):
    assert cornered(a).symmetric_difference(cornered(b)).area < 5e-3 * b.length


def check_printed(board, clearance):
    mesh = mesh_of(board, cell_mm=20, clearance_mm=clearance)
    assert len(trimesh.graph.connected_components(mesh.edges, engine="networkx")) == 1
    floor, walls = facing_up(mesh, 5), facing_up(mesh, 25)
    region = region_of(board, 20)
    box = region.envelope.buffer(50)
    gaps = shapely.get_parts(box - region)
    kept = shapely.union_all([gap.buffer(-clearance, **MITRED) for gap in gaps])
    assert_alike(floor, box.buffer(-10) - kept)
    assert mesh.volume == pytest.approx(5 * floor.area + 25 * walls.area, rel=1e-5)
    assert facing_up(mesh, 0).contains(floor.buffer(1))


def check_cut(board):
    root = ElementTree.fromstring(pe.render(board, "svg", cell_mm=20))
    loops = {"#ff0000": [], "#0000ff": []}
    for path in root.findall("{*}path"):
        if path.get("d").count("M") == 1:
            points = np.array(re.findall(r"[\d.]+", path.get("d")), float).reshape(-1, 2)
            loops[path.get("stroke")].append(shapely.Polygon(points * (1, -1)))
    *cuts, frame, base = loops["#ff0000"]
    opening = reduce(shapely.symmetric_difference, cuts)
    assert_alike(opening, region_of(board, 20))
    assert_alike(frame, base)
    assert frame.distance(base) == pytest.approx(5, abs=1e-3)
    assert frame.contains(opening.buffer(19))
    assert not any(a.contains(b) for i, a in enumerate(cuts) for b in cuts[i + 1 :])
    step = base.bounds[0] - frame.bounds[0]
    for cut, guide in zip(cuts, loops["#0000ff"][: len(cuts)], strict=True):
        assert translate(cut, step).hausdorff_distance(guide) < 1e-3


@pytest.mark.parametrize("text", AWKWARD)
def test_islands_and_parts_are_kept(text):
    board = pe.Board.parse(text)
    check_cut(board)
    for clearance in (0, 0.3, 4):
        check_printed(board, clearance)


@pytest.mark.parametrize("family", TILES)
@settings(max_examples=2, derandomize=True, deadline=None)
@given(rng=st.randoms(use_true_random=True))
def test_any_board_of_any_flat_family(family, rng):
    cells = pe.Board.rectangle(width=3, height=2, family=family).cells
    board = pe.Board(rng.sample(cells, rng.randint(1, len(cells))), family)
    check_cut(board)
    check_printed(board, rng.choice([0, 0.2]))


@pytest.mark.parametrize("family", ["polyomino", "polyhex", "polyiamond"])
def test_a_printed_piece_has_twice_the_clearance_to_its_tray(family):
    shape = pe.catalog(5, family=family)[-2]
    piece = facing_up(mesh_of(shape, cell_mm=20, clearance_mm=0.25), 19.5)
    tray = mesh_of(pe.Board(shape.cells, family), cell_mm=20, clearance_mm=0.25)
    assert_alike(piece.buffer(0.5, **MITRED), facing_up(tray, 5))


def test_a_puzzle_is_printed_as_its_pieces_even_if_they_are_coloured():
    domino = pe.Polyomino.parse("##")
    puzzle = pe.Puzzle(domino, pe.Piece(domino, cell_colors={(0, 0): "red"}))
    assert mesh_of(puzzle).volume == pytest.approx(2000)


def test_a_box_is_open_at_the_top():
    mesh = mesh_of(pe.Board.box(width=5, height=4, depth=3), cell_mm=20, clearance_mm=0.5)
    assert mesh.extents.tolist() == [120, 100, 65]
    assert mesh.volume == pytest.approx(120 * 100 * 65 - 101 * 81 * 60)


def test_a_board_far_from_the_origin():
    near, far = (mesh_of(pe.Board([(n, n)], "polyhex"), clearance_mm=0.1) for n in (0, 10**9))
    assert np.array_equal(near.triangles, far.triangles)


@pytest.mark.parametrize(
    ("board", "words"),
    [
        (pe.Board.parse("##|#.", "polycube"), "layers are alike"),
        (pe.Board([(0, 0, 0), (0, 0, 2)], "polycube"), "layers are alike"),
        (pe.Board.rectangle(width=2, height=2, torus=True), "torus has no tray"),
        (pe.Board.parse("##").sticks(), "no thickness"),
        (pe.Board([(0, 0, 0)], pe.Family.from_tiles(*SIEVE)), "leave gaps"),
        (pe.Board.parse("AA##"), "would lose"),
        (pe.Board([(0, 0), (10**9, 10**9)]), "spans at most"),
    ],
)
def test_what_has_no_tray(board, words):
    with pytest.raises(ValueError, match=words):
        write_stl(board, io.BytesIO())
