"""Figures of cells in true geometry: tiles as outlines, sticks as strokes, cubes as shaded faces.

Cells are sites in the lattice's own coordinates, so pieces keep their places among each other.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator, Sequence

from polyenum._geometry.outline import Vertex, split_edges, trace
from polyenum._lattices import Lattice, Site
from polyenum._rendering.palette import INK, checkers, line_on, shaded
from polyenum._rendering.scene import Dots, Item, Path, Point, Polygon, Polylines, Scene

# Some cells, and their colour.
Piece = tuple[Collection[Site], str]

GRID_LINE = 0.04
OUTLINE = 0.08
_STICK = 0.16
_CASING = 0.26
_END_POINT = 0.17
_LIGHT = (0.8, 0.62, 1.0)  # on the faces towards x, y and z


def figure(lattice: Lattice, pieces: Sequence[Piece]) -> Scene:
    """Draw pieces in their common bounding box."""
    return boxed(items(lattice, pieces))


def boxed(drawn: Sequence[Item]) -> Scene:
    """Put items in their bounding box."""
    points = [point for item in drawn for point in _points(item)]
    if not points:
        return Scene(0, 0, ())
    xs, ys = zip(*points, strict=True)
    left, bottom = min(xs), min(ys)
    moved = tuple(item.moved(-left, -bottom) for item in drawn)
    return Scene(max(xs) - left, max(ys) - bottom, moved)


def items(lattice: Lattice, pieces: Sequence[Piece]) -> list[Item]:
    """Draw pieces where they lie, with the lattice's origin at (0, 0)."""
    if lattice.of_sticks:
        return list(_sticks(lattice, pieces))
    if lattice.dimension == 3:
        return _cubes(lattice, pieces)
    return [item for sites, fill in pieces if sites for item in _tiles(lattice, sites, fill)]


def _points(item: Item) -> Iterable[Point]:
    if isinstance(item, Polygon):
        return (point for loop in item.loops for point in loop)
    return item.centres if isinstance(item, Dots) else ()  # lines stay within these


def path_of(lattice: Lattice, vertices: Iterable[Vertex]) -> Path:
    """Space is seen along (1, 1, 1) with z up, x to the lower left and y to the lower right."""
    points = map(lattice.position, vertices)
    if lattice.dimension == 3:
        return tuple(((y - x) * math.sqrt(3) / 2, z - (x + y) / 2) for x, y, z in points)
    return tuple((x, y) for x, y in points)


def cell_color(lattice: Lattice, site: Site, fill: str) -> str:
    return checkers(fill)[lattice.is_dark(site)] if lattice.is_checkered else fill


def dark_cells(lattice: Lattice, sites: Iterable[Site], fill: str) -> Iterator[Item]:
    if dark := tuple(path_of(lattice, lattice.vertices(s)) for s in sites if lattice.is_dark(s)):
        yield Polygon(dark, checkers(fill)[1], "none", 0)


def _tiles(lattice: Lattice, sites: Collection[Site], fill: str) -> Iterator[Item]:
    """A single polygon, and faint lines between its cells."""
    boundary, inner = split_edges(map(lattice.vertices, sites))
    loops, ink = trace(boundary, lattice.position), line_on(fill)
    outline = tuple(path_of(lattice, loop) for loop in loops)
    yield Polygon(outline, checkers(fill)[0] if lattice.is_checkered else fill, ink, OUTLINE)
    for dark in dark_cells(lattice, sites, fill):
        yield dark
        yield Polygon(outline, "none", ink, OUTLINE)  # the dark cells cover half of the first
    if inner:
        yield Polylines(
            tuple(path_of(lattice, edge) for edge in inner), ink, GRID_LINE, opacity=0.3
        )


def _sticks(lattice: Lattice, pieces: Sequence[Piece]) -> Iterator[Item]:
    """Sticks of one class never cross. Each class's dark casing bridges the classes before it."""
    ends: set[Vertex] = set()
    for sites, fill in pieces:
        for cls in sorted({site[3] for site in sites}):
            sticks = sorted(lattice.vertices(site) for site in sites if site[3] == cls)
            paths = tuple(path_of(lattice, stick) for stick in sticks)
            yield Polylines(paths, INK, _CASING)
            yield Polylines(paths, fill, _STICK)
            ends.update(*sticks)
    if ends:
        yield Dots(path_of(lattice, sorted(ends)), _END_POINT, INK)


def _cubes(lattice: Lattice, pieces: Sequence[Piece]) -> list[Item]:
    """The faces that show at all, the farthest first.

    Each face covers two triangles of one grid, and a triangle shows the nearest cube over it.
    """
    cubes = [(max(lattice.vertices(site)), fill) for sites, fill in pieces for site in sites]
    covered: set[frozenset[tuple[int, int]]] = set()
    faces: list[Item] = []
    for near, fill in sorted(cubes, key=lambda cube: (sum(cube[0]), cube[0]), reverse=True):
        for axis, light in enumerate(_LIGHT):
            u, v = (axis + 1) % 3, (axis + 2) % 3
            corners = [
                tuple(number - (i in back) for i, number in enumerate(near))
                for back in ((), (u,), (u, v), (v,))
            ]
            a, b, c, d = ((x - z, y - z) for x, y, z in corners)
            halves = {frozenset((a, b, c)), frozenset((a, c, d))}
            if not halves <= covered:
                covered |= halves
                loop = path_of(lattice, corners)
                faces.append(Polygon((loop,), shaded(fill, light), line_on(fill), 1.5 * GRID_LINE))
    return faces[::-1]
