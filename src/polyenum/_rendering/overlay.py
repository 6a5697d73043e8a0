"""What may be drawn over a flat shape: its adjacency graph, and its mirrors and centre."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from polyenum._rendering.figure import boxed, in_picture, path_of
from polyenum._rendering.painters import painter_of
from polyenum._rendering.palette import INK, PAPER
from polyenum._rendering.scene import (
    Dots,
    Item,
    Path,
    Point,
    Polygon,
    Polylines,
    Scene,
    mix,
)
from polyenum._shape import Polyform

_JUT = 0.45  # of a mirror line, past the shape
_DASH = 0.32  # with its gap
_MARK = 0.26  # the radius of the mark at a centre


def overlaid(
    shape: Polyform, fill: str, overlay: Sequence[str], text: Iterable[Item] = ()
) -> Scene:
    painter, piece = painter_of(shape._lattice), (shape._sites(), fill)
    if painter.hides_cells:
        family = shape._lattice.family
        raise ValueError(f"overlay is for flat shapes: a {family} would hide a part of it")
    if "graph" in overlay:
        drawn = [*painter.under_graph(piece), *_graph(shape)]
    else:
        drawn = painter.items([piece])
    drawn += text
    if "symmetry" not in overlay:
        return boxed(drawn)
    lines, centre, turns = symmetries(shape)
    if lines:
        dashes = Polylines(tuple(dash for line in lines for dash in _dashes(*line)), INK, 0.06)
        drawn.insert(0 if painter.is_stroked else len(drawn), dashes)
    if turns > 1:
        mark = tuple((centre[0] + _MARK * x, centre[1] + _MARK * y) for x, y in _mark(turns))
        drawn.append(Polygon((mark,), PAPER, INK, 0.05))
    return boxed(drawn).padded(_JUT)


def _graph(shape: Polyform) -> Iterator[Item]:
    """A node on each cell, and a line for each pair in `shape.edges()`."""
    painter, sites = painter_of(shape._lattice), shape._sites()
    nodes = tuple(map(painter.centre, sites))
    rooms = (painter.room_on((0, 0, 0, cls))[1] for cls in range(shape._lattice.classes))
    size = 1.0 if min(rooms) > 0.4 else 0.7
    if edges := painter.links(sites):
        yield from painter.graph_edges(edges, size)
    yield Dots(nodes, 0.18 * size, INK)
    yield Dots(nodes, 0.135 * size, PAPER)


def symmetries(shape: Polyform) -> tuple[tuple[Path, ...], Point, int]:
    """Return the mirror lines, the point that every symmetry fixes, and the number of turns."""
    lattice = shape._lattice
    vertices = sorted({vertex for site in shape._sites() for vertex in lattice.vertices(site)})
    points = np.array(path_of(lattice, vertices))
    centre = points.mean(axis=0)
    moves = [move for move in sorted(lattice.group) if shape._moved(move) == shape]
    lines = []
    for u, is_mirror in (in_picture(lattice, move) for move in moves):
        if is_mirror:  # it takes the x axis to twice the angle of its line
            angle = math.atan2(round(u.imag, 9) + 0.0, u.real) / 2
            along = np.array([math.cos(angle), math.sin(angle)])
            reach = (points - centre) @ along
            ends = (centre + along * end for end in (reach.min() - _JUT, reach.max() + _JUT))
            lines.append(tuple((float(x), float(y)) for x, y in ends))
    return tuple(lines), (float(centre[0]), float(centre[1])), len(moves) - len(lines)


def _dashes(a: Point, b: Point) -> Iterator[Path]:
    count = max(2, round(math.dist(a, b) / _DASH))
    whole = count - 0.35  # a dash at each end
    return ((mix(a, b, i / whole), mix(a, b, (i + 0.65) / whole)) for i in range(count))


def _mark(turns: int) -> Path:
    """Crystallographers' marks: a lens for a half turn, or a polygon with a side for each turn."""
    if turns == 2:
        side = [(0.55 * (1 - (i / 4) ** 2), 1.1 * i / 4) for i in range(-4, 4)]
        return (*side, *((-x, -y) for x, y in side))
    angles = (math.tau * (i / turns + 0.25) for i in range(turns))
    return tuple((math.cos(angle), math.sin(angle)) for angle in angles)
