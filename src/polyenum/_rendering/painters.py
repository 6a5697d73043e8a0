"""How each type of cell is drawn: tiles as outlines, sticks as strokes, cubes as shaded faces.

`painter_of` is the one switch on the type. Cells are sites, so pieces keep their places among each
other, with the lattice's origin at (0, 0).
"""

from __future__ import annotations

import cmath
import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING

from polyenum._geometry.outline import Vertex, split_edges, trace
from polyenum._lattices import CellType, Lattice, Site
from polyenum._rendering.figure import GRID_LINE, OUTLINE, is_convex, path_of, room_in
from polyenum._rendering.palette import (
    EMPTY,
    FAINT,
    HIGHLIGHT,
    INK,
    PAPER,
    checkers,
    ink_on,
    line_on,
    shaded,
)
from polyenum._rendering.routes import BEND, bend, cased, joined, stick_steps, tile_steps, towards
from polyenum._rendering.scene import Dots, Item, Path, Point, Polygon, Polylines, middle, mix
from polyenum._rendering.viewpoint import best_view

if TYPE_CHECKING:
    from polyenum._rendering.chart import Chart
    from polyenum._rendering.subjects import CellLabels

Filled = tuple[Collection[Site], str]  # some cells, and their colour

_LIGHT = (0.8, 0.62, 1.0)  # on the faces towards x, y and z


class Painter:
    """Draws tiles. The painters of other cells override what differs."""

    hides_cells = False  # if so, nothing lies on a figure, and a board is drawn layer by layer
    is_stroked = False  # if so, thinner lines would thin the cells, and a line on one hides it
    inset = 0.78  # the share of a cell that a highlight takes
    label_size, mark_size, mark_rise, spot_size = 0.8, 0.62, 0.7, 0.62  # in radii of `room_on`

    def __init__(self, lattice: Lattice) -> None:
        self.lattice = lattice
        self._has_dark = any(lattice.is_dark((0, 0, 0, cls)) for cls in range(lattice.classes))

    def corners(self, site: Site) -> Path:
        return path_of(self.lattice, self.lattice.vertices(site))

    def alone(self, sites: Sequence[Site], fill: str) -> list[Item]:
        """A shape by itself."""
        return [*self.items([(sites, fill)]), *self._ties([sites])]

    def _ties(self, pieces: Sequence[Sequence[Site]]) -> Iterator[Item]:
        """Cells that are joined by steps may lie apart, so lines tie them, short of any labels."""
        links = [link for sites in pieces if self.lattice.steps for link in self.links(sites)]
        if ties := tuple((towards(a, b, 0.3), towards(b, a, 0.3)) for a, b in links):
            yield Polylines(ties, INK, 1.5 * GRID_LINE, round_ends=True)

    def links(self, sites: Sequence[Site]) -> tuple[Path, ...]:
        """A line for each pair of cells that are joined."""
        nodes = {site: self.centre(site) for site in sites}
        return tuple(
            (nodes[site], nodes[other])
            for site in nodes
            for other in self.lattice.around(site)
            if site < other and other in nodes
        )

    def items(self, pieces: Sequence[Filled]) -> list[Item]:
        return [item for sites, fill in pieces if sites for item in self._piece(sites, fill)]

    def _piece(self, sites: Collection[Site], fill: str) -> Iterator[Item]:
        """A single polygon, and faint lines between its cells."""
        lattice = self.lattice
        boundary, inner = split_edges(map(lattice.vertices, sites))
        loops, ink = trace(boundary, lattice.position), line_on(fill)
        outline = tuple(path_of(lattice, loop) for loop in loops)
        yield Polygon(outline, self._shades(fill)[0], ink, OUTLINE)
        for dark in self._dark_cells(sites, fill):
            yield dark
            yield Polygon(outline, "none", ink, OUTLINE)  # the dark cells cover half of the first
        if inner:
            yield Polylines(tuple(path_of(lattice, e) for e in inner), ink, GRID_LINE, opacity=0.3)

    def _shades(self, fill: str) -> tuple[str, str]:
        """The colours of a piece's light and dark cells."""
        return checkers(fill) if self._has_dark else (fill, fill)

    def _dark_cells(self, sites: Iterable[Site], fill: str) -> Iterator[Item]:
        if dark := tuple(map(self.corners, filter(self.lattice.is_dark, sites))):
            yield Polygon(dark, self._shades(fill)[1], "none", 0)

    def board(self, chart: Chart, colors: Sequence[str], labels: CellLabels) -> Iterator[Item]:
        yield from self.empty(chart.empty, labels)
        pieces = list(zip(chart.pieces, colors, strict=True))
        yield from self.items(pieces)
        for sites, color in pieces if chart.board.torus else ():
            yield from self._seams(chart, sites, color)
        yield from self._ties(chart.pieces[: len(chart.looks)])

    def empty(self, sites: Sequence[Site], labelled: Collection[Site]) -> Iterator[Item]:
        """Pale cells with a dot, which neither a piece nor a hole has. A label takes its place."""
        if sites:
            yield Polygon(tuple(map(self.corners, sites)), EMPTY, FAINT, GRID_LINE)
            yield from self._dark_cells(sites, EMPTY)
            yield Dots(tuple(self.centre(s) for s in sites if s not in labelled), 0.08, FAINT)

    def _seams(self, chart: Chart, sites: Sequence[Site], color: str) -> Iterator[Item]:
        """Break a piece's outline where it goes on at the other side of the torus."""

        def wrapped(a: Vertex, b: Vertex) -> tuple[Vertex, int, int]:
            return chart.board._wrap_vertex(a), b[0] - a[0], b[1] - a[1]

        lattice = chart.lattice
        boundary, _ = split_edges(map(lattice.vertices, sites))
        known = {wrapped(a, b) for a, b in boundary}
        dark = set(split_edges(map(lattice.vertices, filter(lattice.is_dark, sites)))[0])
        gaps: dict[str, list[Path]] = {}
        for edge in boundary:
            if wrapped(edge[1], edge[0]) in known:
                a, b = path_of(lattice, edge)
                fill = self._shades(color)[edge in dark]
                gaps.setdefault(fill, []).append((towards(a, b, 0.1), towards(b, a, 0.1)))
        for fill, paths in gaps.items():
            yield Polylines(tuple(paths), fill, 1.5 * OUTLINE)

    def tour(self, chart: Chart, tour: Sequence[Vertex]) -> Iterator[Item]:
        return cased(joined(tile_steps(chart, tour)))

    def centre(self, site: Site) -> Point:
        return room_in(self.lattice, site)[0]

    def room_on(self, site: Site) -> tuple[Point, float]:
        """The centre and radius of the circle that holds a cell's text or mark."""
        return room_in(self.lattice, site)

    def backing(self, centre: Point, radius: float) -> list[Item]:
        """What lies under text or a mark."""
        return []

    def ink_at(self, site: Site, fill: str, highlight: Collection[Site]) -> str:
        """The ink that shows on a cell of a piece of some colour."""
        shade = self._shades(fill)[self.lattice.is_dark(site)]
        return ink_on(HIGHLIGHT if site in highlight else shade)

    def insets(self, sites: Iterable[Site]) -> tuple[Path, ...]:
        """The cells, each shrunk about its middle so that its own colour shows round it."""
        return tuple(map(self._inset, sorted(sites)))

    def _inset(self, site: Site) -> Path:
        """A concave tile would not hold its shrunken self, so it gets a disc."""
        centre, radius = room_in(self.lattice, site)
        rim = self.corners(site)
        if not is_convex(self.lattice, site[3]):
            spokes = (cmath.rect(radius, math.tau * i / 16) for i in range(16))
            rim = tuple((centre[0] + z.real, centre[1] + z.imag) for z in spokes)
        return tuple(mix(centre, at, self.inset) for at in rim)

    def spots(self, colors: Mapping[Site, str]) -> Iterator[Item]:
        """A disc on each coloured cell, with a dark edge that shows on a piece of its colour."""
        for site, color in colors.items():
            centre, radius = self.room_on(site)
            yield Dots((centre,), self.spot_size * radius + GRID_LINE, INK)
            yield Dots((centre,), self.spot_size * radius, color)

    def highlighted(self, sites: Iterable[Site], fill: str = HIGHLIGHT) -> Iterator[Item]:
        """A bright inlay in each cell, with a dark edge that shows on any colour."""
        if inlays := self.insets(sites):
            yield Polygon(inlays, fill, INK, 1.25 * GRID_LINE)

    def under_graph(self, piece: Filled) -> list[Item]:
        return self.items([piece])

    def graph_edges(self, edges: tuple[Path, ...], size: float) -> list[Item]:
        return [Polylines(edges, INK, 0.15 * size), Polylines(edges, PAPER, 0.08 * size)]


class _StickPainter(Painter):
    is_stroked = True
    inset = 0.55
    label_size, mark_size, mark_rise, spot_size = 1.2, 0.85, 1.6, 1.3

    def items(self, pieces: Sequence[Filled]) -> list[Item]:
        """Sticks of one class never cross. Each class's dark casing bridges those before it."""
        lattice = self.lattice
        drawn: list[Item] = []
        ends: set[Vertex] = set()
        for sites, fill in pieces:
            for cls in sorted({site[3] for site in sites}):
                sticks = sorted(lattice.vertices(site) for site in sites if site[3] == cls)
                paths = tuple(path_of(lattice, stick) for stick in sticks)
                drawn += Polylines(paths, INK, 0.26), Polylines(paths, fill, 0.16)
                ends.update(*sticks)
        return [*drawn, Dots(path_of(lattice, sorted(ends)), 0.17, INK)] if ends else []

    def board(self, chart: Chart, colors: Sequence[str], labels: CellLabels) -> Iterator[Item]:
        """Pieces round their corners and stop short of shared vertices, so each can be followed."""
        lattice, wrap = chart.lattice, chart.board._wrap_vertex
        if chart.empty:
            empty = tuple(map(self.corners, chart.empty))
            yield Polylines(empty, FAINT, 1.5 * GRID_LINE)
        vertices = {vertex for site in chart.board._sites for vertex in lattice.vertices(site)}
        yield Dots(path_of(lattice, sorted(vertices)), 0.07, FAINT)
        pieces = list(zip(chart.pieces, colors, strict=True))
        yield from self.items(pieces[len(chart.looks) :])
        for sites, color in pieces[: len(chart.looks)]:
            arms: dict[Vertex, list[Point]] = {}
            bodies: dict[int, list[Path]] = {}
            for site in sites:
                ends = lattice.vertices(site)
                a, b = path_of(lattice, ends)
                body = towards(a, b, BEND), towards(b, a, BEND)
                bodies.setdefault(site[3], []).append(body)
                for end, point in zip(ends, body, strict=True):
                    arms.setdefault(end, []).append(point)
            places = Counter(map(wrap, arms))
            paths = [body for group in bodies.values() for body in group]
            for vertex, points in arms.items():
                (centre,) = path_of(lattice, [vertex])
                if len(points) == 2:
                    paths.append(bend(points[0], centre, points[1]))
                elif len(points) > 2 or places[wrap(vertex)] > 1:
                    paths += [(point, centre) for point in points]
                else:
                    paths.append((points[0], towards(centre, points[0], 0.8 * BEND)))
            casing, width = 0.25, 0.17
            yield Polylines(tuple(paths), INK, casing, round_ends=True)
            yield Polylines(tuple(paths), color, width, round_ends=True)
            for cls, group in bodies.items():
                if lattice.crossings[cls]:  # a piece that crosses itself is not joined there
                    yield Polylines(tuple(group), INK, casing)
                    yield Polylines(tuple(group), color, width, round_ends=True)

    def tour(self, chart: Chart, tour: Sequence[Vertex]) -> Iterator[Item]:
        yield Polylines(joined(stick_steps(chart, tour)), INK, GRID_LINE, round_ends=True)

    def centre(self, site: Site) -> Point:
        """Sticks that cross have the same middle, so theirs is off it."""
        a, b = self.corners(site)
        return mix(a, b, 0.3 if self.lattice.crossings[site[3]] else 0.5)

    def room_on(self, site: Site) -> tuple[Point, float]:
        return self.centre(site), 0.22 * (0.7 if any(self.lattice.crossings) else 1)

    def _inset(self, site: Site) -> Path:
        ends = self.corners(site)
        return tuple(mix(middle(ends), end, self.inset) for end in ends)

    def backing(self, centre: Point, radius: float) -> list[Item]:
        return [Dots((centre,), radius + GRID_LINE / 2, INK), Dots((centre,), radius, PAPER)]

    def ink_at(self, site: Site, fill: str, highlight: Collection[Site]) -> str:
        return INK

    def highlighted(self, sites: Iterable[Site], fill: str = HIGHLIGHT) -> Iterator[Item]:
        if inlays := self.insets(sites):
            yield Polylines(inlays, INK, 0.34, round_ends=True)
            yield Polylines(inlays, fill, 0.24, round_ends=True)

    def under_graph(self, piece: Filled) -> list[Item]:
        """With no casing, which would drown the graph."""
        sticks, fill = tuple(map(self.corners, piece[0])), piece[1]
        ends = tuple(sorted({end for stick in sticks for end in stick}))
        return [Polylines(sticks, fill, 0.14), Dots(ends, 0.13, fill)]

    def graph_edges(self, edges: tuple[Path, ...], size: float) -> list[Item]:
        return [Polylines(edges, INK, 0.04)]


class _SolidPainter(Painter):
    hides_cells = True

    def alone(self, sites: Sequence[Site], fill: str) -> list[Item]:
        """It is turned to show as much as it can."""
        return self.items([(best_view(sites), fill)])

    def items(self, pieces: Sequence[Filled]) -> list[Item]:
        """The faces that show at all, the farthest first.

        Each face covers two triangles of one grid, and a triangle shows the nearest cube over it.
        """
        cubes = [
            (max(self.lattice.vertices(site)), fill) for sites, fill in pieces for site in sites
        ]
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
                    loop = tuple(_projected(*self.lattice.position(corner)) for corner in corners)
                    shade = shaded(fill, light)
                    faces.append(Polygon((loop,), shade, line_on(fill), 1.5 * GRID_LINE))
        return faces[::-1]


_PAINTERS = {CellType.TILE: Painter, CellType.STICK: _StickPainter, CellType.SOLID: _SolidPainter}


@cache
def painter_of(lattice: Lattice) -> Painter:
    return _PAINTERS[lattice.cell_type](lattice)


def _projected(x: float, y: float, z: float) -> Point:
    """Space is seen along (1, 1, 1) with z up, x to the lower left and y to the lower right."""
    return (y - x) * math.sqrt(3) / 2, z - (x + y) / 2
