import math
from collections import Counter

import numpy as np
import pytest

import polyenum as pe
from polyenum._lattices import FAMILIES
from polyenum._rendering.figure import path_of
from polyenum._rendering.overlay import _graph, overlaid, symmetries
from polyenum._rendering.scene import Polylines

FLAT = [family for family, lattice in FAMILIES.items() if lattice.dimension == 2]


def cells(shape, move=lambda point: point):
    """The cells as sets of rounded points of the complex plane, after a move."""
    paths = (path_of(shape._lattice, shape._lattice.vertices(site)) for site in shape._sites())
    return {frozenset(np.round([move(complex(*point)) for point in path], 5)) for path in paths}


@pytest.mark.parametrize("family", FLAT)
def test_the_marks_are_all_the_true_symmetries(family):
    for order in range(1, 4 if "stick" in family and family != "polystick" else 5):
        for shape in pe.generate(order, "fixed", family=family):
            lines, centre, turns = symmetries(shape)
            assert len(lines) + turns == shape.symmetry_order
            assert len(lines) == (0 if shape.is_chiral else turns)
            c, turn = complex(*centre), np.exp(1j * math.tau / turns)
            assert cells(shape, lambda z, c=c, turn=turn: c + (z - c) * turn) == cells(shape)
            for a, b in ((complex(*a), complex(*b)) for a, b in lines):
                image = cells(shape, lambda z, a=a, d=b - a: a + d * ((z - a) / d).conjugate())
                assert image == cells(shape)


@pytest.mark.parametrize("family", FLAT)
def test_the_graph_is_that_of_edges(family):
    for shape in pe.generate(4, family=family):
        *lines, nodes = _graph(shape)
        cell = dict(zip(nodes.centres, map(shape._lattice.cell_of, shape._sites()), strict=True))
        assert len(cell) == 4
        assert (
            sorted(tuple(sorted(map(cell.get, line))) for line in lines[0].paths) == shape.edges()
        )


@pytest.mark.parametrize("family", FLAT)
def test_overlays_stay_in_their_box(family):
    for shape in [*pe.generate(1, family=family), *pe.generate(3, family=family)]:
        scene = overlaid(shape, "#ff0000", ("graph", "symmetry"))
        lines = [item for item in scene.items if isinstance(item, Polylines)]
        for x, y in (point for item in lines for path in item.paths for point in path):
            assert -1e-9 <= x <= scene.width + 1e-9
            assert -1e-9 <= y <= scene.height + 1e-9


def test_overlays_combine_in_any_order():
    def drawn(overlay):
        svg = pe.render(pe.PENTOMINOES["X"], "svg", overlay=overlay)
        return Counter(word for word in svg.replace("<", " <").split() if word.startswith("<"))

    plain, both = drawn(()), drawn(["symmetry", "graph", "graph"])
    assert both == drawn("graph") + drawn("symmetry") - plain
    assert drawn("graph") != plain != drawn("symmetry")


@pytest.mark.parametrize("overlay", ["graph", "symmetry"])
def test_cubes_are_refused(overlay):
    with pytest.raises(ValueError, match="flat shapes"):
        pe.render(pe.generate(2, family="polycube"), "svg", overlay=overlay)
