"""STL files, as trimesh reads them."""

import itertools
import math

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from shapely.geometry import shape as geometry

import polyenum as pe
from polyenum._files.stl import MOST_CELLS
from polyenum._lattices import lattice_of

from mesh_oracle import mesh_of
from support import FORMATS


def block_less(side, *gaps):
    return pe.Polyform(set(np.ndindex(side, side, side)) - set(gaps), "polycube")


AWKWARD = {
    "cubes meet along an edge": block_less(2, (0, 0, 1), (1, 1, 1)),
    "gaps meet at a corner": block_less(2, (0, 0, 0), (1, 1, 1)),
    "cubes meet at a corner": pe.Polyform(
        [(1, 1, 1), (0, 1, 1), (0, 1, 2), (0, 1, 3), (1, 1, 3), (2, 1, 3), (2, 2, 3), (2, 2, 2)],
        "polycube",
    ),
    "tunnel": block_less(3, (1, 1, 0), (1, 1, 1), (1, 1, 2)),
    "cavity": block_less(3, (1, 1, 1)),
    "cavities meet along an edge": block_less(4, (1, 1, 1), (2, 2, 1)),
    "cavity meets the outside at a corner": block_less(3, (1, 1, 1), (0, 0, 0)),
    "hole meets the outside at a corner": pe.Polyomino.parse("###/#.#/##."),
}


def shrunk_volume(shape, side, clearance):
    """Each box of touching cubes adds its core, joint, edge or corner."""
    cubes = {(*cell, 0)[:3] for cell in shape.cells}
    return sum(
        math.prod(2 * clearance if wide else side - 2 * clearance for wide in box)
        for cube in cubes
        for box in np.ndindex(2, 2, 2)
        if all(tuple(np.add(cube, step)) in cubes for step in np.ndindex(*np.add(box, 1)))
    )


def bodies(mesh):
    parts = trimesh.graph.connected_components(mesh.edges, engine="networkx")
    return [(mesh.vertices[list(p)].min(axis=0), mesh.vertices[list(p)].max(axis=0)) for p in parts]


@pytest.mark.parametrize("clearance", [0, 1e-9, 0.2, 3])
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_solids_are_closed(name, clearance):
    mesh = mesh_of(AWKWARD[name], cell_mm=15, clearance_mm=clearance)
    assert mesh.volume == pytest.approx(shrunk_volume(AWKWARD[name], 15, clearance), rel=1e-4)


@pytest.mark.parametrize("family", ["polycube", "polyomino", "polyhex", "polyiamond"])
@settings(max_examples=10, derandomize=True, deadline=None)
@given(seed=st.integers(0, 2**32), clearance=st.sampled_from([0, 0.3, 2]))
def test_a_block_with_random_gaps(family, seed, clearance):
    lattice, random = lattice_of(family), np.random.default_rng(seed)
    block = (3, 3, 3) if family == "polycube" else (4, 4, 1)
    sites = [s for s in np.ndindex(*block, lattice.classes) if random.random() < 0.75]
    shape = pe.Polyform(map(lattice.cell_of, max(lattice.parts(sites), key=len)), family)
    mesh = mesh_of(shape, clearance_mm=clearance)
    if family == "polycube":
        assert mesh.volume == pytest.approx(shrunk_volume(shape, 10, clearance), rel=1e-4)
        return
    top = mesh.area_faces[mesh.face_normals[:, 2] > 0.5].sum()  # more, if a triangle turned over
    assert mesh.volume == pytest.approx(top * (10 - 2 * clearance), rel=1e-4)
    inner = geometry(shape).buffer(-clearance / 10, join_style="mitre")
    # Where two holes touch, Shapely also trims the tiles beyond the point.
    assert top == pytest.approx(100 * inner.area, rel=1e-4 if not shape.holes else 0.02)


def test_soma_pieces_lie_apart_on_the_bed():
    mesh = mesh_of(pe.SOMA, cell_mm=15, clearance_mm=0.2)
    assert mesh.volume == pytest.approx(sum(shrunk_volume(s, 15, 0.2) for s in pe.SOMA.values()))
    boxes = bodies(mesh)
    assert [low[2] for low, _ in boxes] == [0] * 7
    assert sorted(round(high[2], 3) for _, high in boxes) == [14.6] * 4 + [29.6] * 3
    for (a, b), (c, d) in itertools.combinations(boxes, 2):
        assert max(*(c - b)[:2], *(a - d)[:2]) > 7
    assert not (mesh.triangles_center[mesh.face_normals[:, 2] < -0.5, 2] > 0).any()  # no overhang


@pytest.mark.parametrize("letter", "AB")
def test_a_piece_is_turned_to_lie_well_but_never_mirrored(letter):
    for shape in pe.SOMA[letter].orientations("one-sided"):
        mesh = mesh_of(shape, cell_mm=1)
        inside = np.floor(mesh.triangles_center - mesh.face_normals / 2).astype(int)
        found = pe.Polyform(set(map(tuple, inside.tolist())), "polycube")
        assert found in shape.orientations("one-sided")


def test_a_tiling_and_a_puzzle_give_each_copy():
    puzzle = pe.Puzzle(pe.Board.box(width=2, height=2, depth=2), pe.generate(2), copies=4)
    for thing in (puzzle, puzzle.solve(), [pe.Piece(pe.Polyomino.parse("##"), copies=(1, 4))]):
        mesh = mesh_of(thing)
        assert (len(bodies(mesh)), round(mesh.volume)) == (4, 8000)


def test_the_stored_file(tmp_path):
    pe.save(pe.SOMA["A"], tmp_path / "a.STL", cell_mm=15, clearance_mm=0.2)
    assert (tmp_path / "a.STL").read_bytes() == (FORMATS / "screw-1.stl").read_bytes()


@pytest.mark.parametrize(
    ("thing", "options", "error", "words"),
    [
        (pe.SOMA, {"clearance_mm": 2.1}, ValueError, "from 0 to 2,"),
        (pe.SOMA, {"clearance_mm": math.nan}, ValueError, "from 0 to 2,"),
        (pe.SOMA, {"clearance_mm": 10**400}, ValueError, "from 0 to 2,"),
        (pe.SOMA, {"clearance_mm": "1"}, TypeError, "must be a number"),
        (pe.SOMA, {"cell_mm": 0}, ValueError, "cell_mm must be from"),
        (pe.SOMA, {"labels": "name"}, TypeError, "not labels"),
        ([], {}, ValueError, "at least one piece"),
        (None, {}, TypeError, "not NoneType"),
        ([pe.Board.parse("##")], {}, TypeError, "not Board"),
        (pe.catalog(2, family="polystick"), {}, ValueError, "no thickness"),
        (pe.catalog(2, family="polyking"), {}, ValueError, "fall apart"),
        (pe.Piece(pe.SOMA["V"], copies=None), {}, ValueError, "any number of copies"),
        (pe.Piece(pe.SOMA["V"], copies=MOST_CELLS), {}, ValueError, f"{MOST_CELLS:,} cells"),
    ],
)
def test_what_cannot_be_printed(tmp_path, thing, options, error, words):
    with pytest.raises(error, match=words):
        pe.save(thing, tmp_path / "x.stl", **options)
    assert not list(tmp_path.iterdir())
