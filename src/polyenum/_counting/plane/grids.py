"""A plane lattice as a graph on columns and rows, in which a step changes each by at most 1.

Tiles are the graph's vertices. Sticks are its edges, and their ends are the vertices. A *grading*
gives each vertex a number, so that neighbours differ by at most 1. Two gradings that a mirror of
the lattice swaps serve as column and row. Here are the neighbours o of a vertex X in each grid:

    squares, straight    squares, diagonal    hexagons    triangles
          . o .               o . o             . o o       o . o
          o X o               . X .             o X o       . X .
          . o .               o . o             o o .       . . o

Not every pair of a column and a row need be a vertex. The fewer are, the fewer slots a strip of a
given width has, and the fewer states. So the sparsest grid is best.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from polyenum._caching import cached_property
from polyenum._lattices.lattice import CellType, Lattice, Point, Site
from polyenum._lattices.symmetry import Matrix, apply, determinant

Vertex = tuple[int, int]  # column, row
Face = tuple[Vertex, ...]
Grading = dict[Point, int]
NEAR = 6  # periods from the origin, within which every pattern of a lattice appears

# The one choice that a sweep makes by the type of cell. A type that is not here cannot be swept.
_CELLS_ARE_EDGES = {CellType.TILE: False, CellType.STICK: True}


def has_grid(lattice: Lattice) -> bool:
    return lattice.dimension == 2


def cells_are_edges(lattice: Lattice) -> bool:
    """Whether the cells are the edges of the graph that is swept, and not its vertices."""
    return _CELLS_ARE_EDGES[lattice.cell_type]


def _minus(a: Point, b: Point) -> Vertex:
    return a[0] - b[0], a[1] - b[1]


class _Graph:
    """The graph near the origin. A vertex is a stick's end, or the sum of a tile's corners."""

    def __init__(self, lattice: Lattice) -> None:
        own = [(0, 0, 0, cls) for cls in range(lattice.classes)]

        def middle(site: Site) -> Point:
            return tuple(map(sum, zip(*lattice.vertices(site), strict=True)))

        # For each class of vertex and each corner of its tile, the steps to the tiles there.
        self.corners: dict[int, list[list[Point]]] = {}
        if cells_are_edges(lattice):
            self.periods = np.array(lattice.periods)
            links = [ends for tile in lattice.tiles for ends in (tile, tile[::-1])]
        else:
            self.periods = len(lattice.tiles[0]) * np.array(lattice.periods)
            links = [(middle(site), middle(near)) for site in own for near in lattice.around(site)]
            for cls, site in enumerate(own):
                others = (lattice.sharing(cls, [corner], 1) for corner in lattice.tiles[cls])
                self.corners[cls] = [
                    [_minus(middle(near), middle(site)) for near in (site, *each)]
                    for each in others
                ]
        shifts = list(itertools.product(range(-NEAR, NEAR + 1), repeat=2))
        self.sites: dict[Point, tuple[int, ...]] = {}  # a point's periods along x and y, and class
        self.firsts: list[Point] = []  # a point of each class
        for point, _ in links:
            if point not in self.sites:
                moved = map(tuple, (point + shifts @ self.periods).tolist())
                self.sites.update(zip(moved, [(*s, len(self.firsts)) for s in shifts], strict=True))
                self.firsts.append(point)
        self.steps: list[list[Point]] = [[] for _ in self.firsts]
        for point, other in links:
            self.steps[self.sites[point][2]].append(_minus(other, point))

    def gradings(self) -> list[Grading]:
        """All with small coefficients: a x + b y, plus an offset for each class of vertex."""
        found = []
        for a, b, *offsets in itertools.product((1, 0, -1, 2, -2), repeat=1 + len(self.firsts)):
            grading = {p: a * x + b * y + [0, *offsets][k] for p, (x, y, k) in self.sites.items()}
            if (a or b) and all(
                abs(grading[x + dx, y + dy] - grading[x, y]) <= 1
                for (x, y), steps in zip(self.firsts, self.steps, strict=True)
                for dx, dy in steps
            ):
                found.append(grading)
        return found


@dataclass(frozen=True, eq=False)
class Grid:
    """A graph with a column and a row for each vertex. It repeats without end."""

    lattice: Lattice
    graph: _Graph
    vertices: Mapping[Point, Vertex]  # the column and row of each point of the graph

    @cached_property
    def cells_are_edges(self) -> bool:
        return cells_are_edges(self.lattice)

    @cached_property
    def translations(self) -> Matrix:
        """What each period of the lattice adds to a vertex."""
        first = self.graph.firsts[0]
        return tuple(self._seen_from(first, step) for step in self.graph.periods.tolist())

    def _seen_from(self, point: Point, step: Point) -> Vertex:
        return _minus(self.vertices[point[0] + step[0], point[1] + step[1]], self.vertices[point])

    def is_translation(self, step: Vertex) -> bool:
        whole = determinant(self.translations)
        return all(determinant((step, other)) % whole == 0 for other in self.translations)

    @cached_property
    def period(self) -> int:
        """The least number of columns, and of rows, after which the grid repeats."""
        return next(
            n for n in itertools.count(1) if all(map(self.is_translation, [(n, 0), (0, n)]))
        )

    @cached_property
    def origins(self) -> list[Vertex]:
        """The places for a box's corner, no two of which differ by a translation."""
        return sorted(set(map(self.reduced, itertools.product(range(self.period), repeat=2))))

    def reduced(self, place: Point) -> Vertex:
        """The origin that a translation takes a place to."""
        places = itertools.product(range(self.period), repeat=2)
        return next((c, r) for c, r in places if self.is_translation(_minus(place, (c, r))))

    @cached_property
    def _points(self) -> dict[Vertex, Point]:
        return {vertex: point for point, vertex in self.vertices.items()}

    @cached_property
    def _patterns(self) -> dict[Point, dict[str, list[Face]]]:
        """For each vertex of one period, the steps to its neighbours and round its corners."""
        patterns: dict[Point, dict[str, list[Face]]] = {}
        for c, r in itertools.product(range(self.period), repeat=2):
            if point := self._points.get((c, r)):
                cls = self.graph.sites[point][2]
                faces = {
                    "steps": [self.graph.steps[cls]],
                    "corners": self.graph.corners.get(cls, []),
                }
                patterns[c, r] = {
                    name: [tuple(self._seen_from(point, step) for step in face) for face in each]
                    for name, each in faces.items()
                }
        return patterns

    def has(self, vertex: Vertex) -> bool:
        return (vertex[0] % self.period, vertex[1] % self.period) in self._patterns

    def _around(self, name: str, vertex: Vertex) -> list[Face]:
        c, r = vertex
        faces = self._patterns[c % self.period, r % self.period][name]
        return [tuple([(c + dc, r + dr) for dc, dr in face]) for face in faces]

    def neighbours(self, vertex: Vertex) -> Face:
        return self._around("steps", vertex)[0]

    def corners(self, cell: Vertex) -> list[Face]:
        """For each corner of a cell, all the cells that have it."""
        return self._around("corners", cell)

    def neighbourhoods(self, cell: Vertex) -> list[Face]:
        """For a cell and for each of its neighbours, that one and the cells beside it."""
        return [(each, *self.neighbours(each)) for each in (cell, *self.neighbours(cell))]

    @cached_property
    def steps(self) -> set[Vertex]:
        return {step for patterns in self._patterns.values() for step in patterns["steps"][0]}

    @property
    def sparseness(self) -> int:
        """How many pairs of a column and a row there are for each vertex."""
        return self.period**2 // len(self._patterns)

    def _is_dark(self, vertex: Vertex) -> bool:
        x, y, cls = self.graph.sites[self._points[vertex[0] % self.period, vertex[1] % self.period]]
        return self.lattice.is_dark((x, y, 0, cls))

    def reflects(self, a: Vertex, b: Vertex, flip_rows: bool) -> bool:
        """Whether the graph and its colours are unchanged by the map that takes `a` to `b` and
        reverses the columns. With `flip_rows` it reverses the rows too, and so is a half turn."""
        up = -1 if flip_rows else 1

        def image(vertex: Vertex) -> Vertex:
            return b[0] + a[0] - vertex[0], b[1] + up * (vertex[1] - a[1])

        return all(
            self.has(image(own))
            and self._is_dark(image(own)) == self._is_dark(own)
            and set(self.neighbours(image(own))) == set(map(image, self.neighbours(own)))
            for own in ((c, r) for c, r in self._patterns)
        )

    def mapping(self, move: Matrix, shift: Point) -> Callable[[Vertex], Vertex]:
        """What a move does to vertices, when it is followed by so many of each period."""
        dx, dy = (np.array(shift) @ self.graph.periods).tolist()

        def near(c: int, r: int) -> Vertex:
            x, y = apply(move, self._points[c, r])
            return self.vertices[x + dx, y + dy]

        period, images = self.period, {(c, r): near(c, r) for c, r in self._patterns}
        (c, r), first = next(iter(images.items()))
        across, up = _minus(near(c + period, r), first), _minus(near(c, r + period), first)

        def image(vertex: Vertex) -> Vertex:
            (i, c), (j, r) = divmod(vertex[0], period), divmod(vertex[1], period)
            c, r = images[c, r]
            return c + i * across[0] + j * up[0], r + i * across[1] + j * up[1]

        return image

    def axis(self, mirror: Matrix) -> Vertex:
        """The least translation along a mirror's axis that does not go down."""
        steps = np.array(list(itertools.product(range(-2, 3), repeat=2)))
        along = [s for s in steps if apply(mirror, v := tuple(s @ self.graph.periods)) == v]
        found = [tuple((step @ np.array(self.translations)).tolist()) for step in along]
        return min(((c, r) for c, r in found if r >= 0 and (c or r)), key=lambda s: (s[1], s[0]))


@cache
def grids(lattice: Lattice, straight: bool = False) -> list[Grid]:
    """The sparsest grids, in each orientation; or the `straight` ones, which follow the axes."""
    graph, found = _Graph(lattice), []
    mirrors = [move for move in lattice.group if determinant(move) < 0]
    near = [point for point, (x, y, _) in graph.sites.items() if max(abs(x), abs(y)) <= 1]
    for column, row in itertools.permutations(graph.gradings(), 2):
        if any(len({column[p] - row[apply(move, p)] for p in near}) == 1 for move in mirrors):
            grid = Grid(lattice, graph, {point: (column[point], row[point]) for point in column})
            if determinant(grid.translations) and len(grid._points) == len(grid.vertices):
                found.append(grid)
    areas = [abs(determinant(grid.translations)) for grid in found]
    best = min(areas) if straight else max(areas)
    found = [grid for grid, area in zip(found, areas, strict=True) if area == best]
    # A vertex leaves the frontier sooner if no step goes up and to the right.
    return sorted(found, key=lambda grid: (1, 1) in grid.steps)
