"""A plane lattice as a graph on columns and rows, in which a step changes each by at most 1.

The vertices are the cells, or for sticks their ends. A *grading* numbers them so that neighbours
differ by at most 1. Two gradings that a mirror of the lattice swaps serve as column and row:

    squares, straight    squares, diagonal    hexagons    triangles
          . o .               o . o             . o o       o . o
          o X o               . X .             o X o       . X .
          . o .               o . o             o o .       . . o

The fewer points of the plane are vertices, the dearer it is to cross a column, and the fewer states
a sweep has. So the sparsest pair is best.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from polyenum._caching import cached_property
from polyenum._lattices.lattice import Lattice, Point, Site
from polyenum._lattices.symmetry import Matrix, apply, determinant

Vertex = tuple[int, int]  # column, row
Face = tuple[Vertex, ...]
Grading = dict[Point, int]
NEAR = 6  # periods from the origin, within which a lattice shows all that it does


def _minus(a: Point, b: Point) -> Vertex:
    return a[0] - b[0], a[1] - b[1]


class _Graph:
    """Points near the origin: the ends of sticks, or for cells the sums of their corners."""

    def __init__(self, lattice: Lattice) -> None:
        scale = 1 if lattice.of_sticks else len(lattice.tiles[0])
        self.periods = scale * np.array(lattice.periods)
        own = [(0, 0, 0, cls) for cls in range(lattice.classes)]

        def middle(site: Site) -> Point:
            return tuple(map(sum, zip(*lattice.vertices(site), strict=True)))

        if lattice.of_sticks:
            links = [ends for tile in lattice.tiles for ends in (tile, tile[::-1])]
        else:
            links = [(middle(site), middle(near)) for site in own for near in lattice.around(site)]
        shifts = list(itertools.product(range(-NEAR, NEAR + 1), repeat=2))
        self.sites: dict[Point, tuple[int, ...]] = {}  # the steps along each period, and the class
        self.firsts: list[Point] = []  # a point of each class
        for point, _ in links:
            if point not in self.sites:
                moved = map(tuple, (point + shifts @ self.periods).tolist())
                self.sites.update(zip(moved, [(*s, len(self.firsts)) for s in shifts], strict=True))
                self.firsts.append(point)
        self.steps: list[list[Point]] = [[] for _ in self.firsts]
        for point, other in links:
            self.steps[self.sites[point][2]].append(_minus(other, point))
        # For each class of cell, the cells round each of its corners.
        self.corners: list[list[list[Point]]] = [
            [[_minus(middle(near), middle(site)) for near in (site, *sharing)] for sharing in each]
            for site, tile in zip(own, lattice.tiles, strict=True)
            if (each := [lattice.sharing(site[3], [corner], 1) for corner in tile])
        ]

    def gradings(self) -> list[Grading]:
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
    lattice: Lattice
    graph: _Graph
    vertices: Mapping[Point, Vertex]  # of the graph's points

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
        """After which both columns and rows repeat."""
        return next(
            n for n in itertools.count(1) if all(map(self.is_translation, [(n, 0), (0, n)]))
        )

    @cached_property
    def origins(self) -> list[Vertex]:
        """Where a box may have its corner: one place for each class that translations make."""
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
        patterns: dict[Point, dict[str, list[Face]]] = {}
        for c, r in itertools.product(range(self.period), repeat=2):
            if point := self._points.get((c, r)):
                cls = self.graph.sites[point][2]
                faces = {"steps": [self.graph.steps[cls]]}
                if not self.lattice.of_sticks:
                    faces["corners"] = self.graph.corners[cls]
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
        """The places that there are for each vertex."""
        return self.period**2 // len(self._patterns)

    def _is_dark(self, vertex: Vertex) -> bool:
        x, y, cls = self.graph.sites[self._points[vertex[0] % self.period, vertex[1] % self.period]]
        return self.lattice.is_dark((x, y, 0, cls))

    def reflects(self, a: Vertex, b: Vertex, flip_rows: bool) -> bool:
        """Whether the graph and its colours are the same leftward of `a` as rightward of `b`, or
        upside down."""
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
