"""A plane lattice as a graph on columns and rows, in which a step changes each by at most 1.

Tiles are the graph's vertices. Sticks are its edges, and their ends are the vertices. Here are the
neighbours o of a vertex X in some grids:

    squares, straight    squares, diagonal    hexagons    triangles
          . o .               o . o             . o o       o . o
          o X o               . X .             o X o       . X .
          . o .               o . o             o o .       . . o

A *place* is a column and a row. It need have no vertex, and on other tilings it may have several.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable
from functools import cache

import numpy as np

from polyenum._caching import cached_property
from polyenum._counting.plane.gradings import Pair, best_pairs
from polyenum._lattices import FAMILIES
from polyenum._lattices.lattice import CellType, Lattice, Point, Site
from polyenum._lattices.symmetry import HALF_TURN, Matrix, apply, determinant

Place = tuple[int, int]  # column, row
Vertex = tuple[int, int, int]  # its place, and its number among the vertices there
Face = tuple[Vertex, ...]

# The one choice that a sweep makes by the type of cell. A type that is not here cannot be swept.
_CELLS_ARE_EDGES = {CellType.TILE: False, CellType.STICK: True}


def cells_are_edges(lattice: Lattice) -> bool:
    """Whether the cells are the edges of the graph that is swept, and not its vertices."""
    return _CELLS_ARE_EDGES[lattice.cell_type]


def is_regular(lattice: Lattice) -> bool:
    """Whether it is one of the families on a regular tiling. There a place has at most one vertex,
    mirrors keep the grid, and faces are small."""
    return lattice.stored in FAMILIES


class Grid:
    """A graph with a place for each vertex. It repeats without end."""

    def __init__(self, lattice: Lattice, pair: Pair) -> None:
        self.lattice, self.graph, self.pair = lattice, lattice.graph, pair
        self.cells_are_edges = cells_are_edges(lattice)
        self.neighbours, self.opposite = cache(self._neighbours), cache(self._opposite)
        # What each period adds to a place. The same translations are made by `_up` rows, and by
        # `_across` columns with `_skew` rows.
        self.translations: Matrix = tuple(zip(pair.columns.slope, pair.rows.slope, strict=True))
        self._area = determinant(self.translations)
        self._across = math.gcd(*pair.columns.slope)
        self._up = abs(self._area) // self._across
        self._skew = next(r for r in range(self._up) if self._is_translation((self._across, r)))
        # The places for a box's corner, no two of which differ by a translation.
        self.origins = list(itertools.product(range(self._across), range(self._up)))
        self._classes: dict[Place, list[int]] = {origin: [] for origin in self.origins}
        for cls, place in enumerate(zip(pair.columns.offsets, pair.rows.offsets, strict=True)):
            self._classes[self.reduced(place)].append(cls)

    def _is_translation(self, step: Point) -> bool:
        return all(determinant((step, other)) % self._area == 0 for other in self.translations)

    def reduced(self, place: Point) -> Place:
        """The origin that a translation takes a place to."""
        slides, column = divmod(place[0], self._across)
        return column, (place[1] - slides * self._skew) % self._up

    def at(self, column: int, row: int) -> list[Vertex]:
        return [(column, row, n) for n in range(len(self._classes[self.reduced((column, row))]))]

    def vertex(self, site: Site) -> Vertex:
        place = self.pair.columns.at(site), self.pair.rows.at(site)
        return *place, self._classes[self.reduced(place)].index(site[3])

    def site(self, vertex: Vertex) -> Site:
        cls = self._classes[self.reduced(vertex)][vertex[2]]
        c, r = vertex[0] - self.pair.columns.offsets[cls], vertex[1] - self.pair.rows.offsets[cls]
        (a, b), (d, e) = self.translations
        return (c * e - r * d) // self._area, (a * r - b * c) // self._area, 0, cls

    def _neighbours(self, vertex: Vertex) -> Face:
        return tuple(map(self.vertex, self.graph.around(self.site(vertex))))

    def beside(self, cell: Vertex) -> list[Vertex]:
        """The cells that share a side with it."""
        x, y, _, cls = self.site(cell)
        sites = self.lattice.across_sides[cls]
        return [self.vertex((x + dx, y + dy, 0, other)) for dx, dy, _, other in sites]

    @cached_property
    def _corners(self) -> list[list[list[Site]]]:
        """For each class and each corner of its tile at the origin, the tiles there."""
        return [
            [[(0, 0, 0, cls), *self.graph.sharing(cls, [corner], 1)] for corner in tile]
            for cls, tile in enumerate(self.graph.tiles)
        ]

    def corners(self, cell: Vertex) -> list[Face]:
        """For each corner of a cell, all the cells that have it."""
        x, y, _, cls = self.site(cell)
        return [
            tuple([self.vertex((x + dx, y + dy, 0, other)) for dx, dy, _, other in sites])
            for sites in self._corners[cls]
        ]

    def neighbourhoods(self, cell: Vertex) -> list[Face]:
        """For a cell and for each of its neighbours, that one and the cells beside it."""
        return [(each, *self.neighbours(each)) for each in (cell, *self.neighbours(cell))]

    @cached_property
    def period(self) -> list[Vertex]:
        """A vertex of each class."""
        return [vertex for origin in self.origins for vertex in self.at(*origin)]

    @cached_property
    def steps(self) -> set[Place]:
        return {(c - v[0], r - v[1]) for v in self.period for c, r, _ in self.neighbours(v)}

    @property
    def sparseness(self) -> float:
        """How many places there are for each vertex."""
        return len(self.origins) / self.graph.classes

    @cached_property
    def has_half_turn(self) -> bool:
        """Whether the lattice has one, and it reverses the columns and the rows."""
        return HALF_TURN in self.graph.group and all(
            each.after(self.graph, HALF_TURN) == -each for each in self.pair[:2]
        )

    @cached_property
    def turned(self) -> Callable[[Vertex], Vertex]:
        """One of those half turns. The others differ from it by translations."""
        return self.mapping(HALF_TURN, (0, 0))

    def turns_about(self, doubled: Place) -> bool:
        """Whether a half turn has its centre at half of that column and row."""
        c, r, _ = self.turned(self.vertex((0, 0, 0, 0)))
        return self._is_translation((doubled[0] - c, doubled[1] - r))

    def _reflects(self, a: Place, b: Place) -> bool:
        """Whether the graph and its colours are unchanged by the map that takes `a` to `b` and
        reverses each row."""

        def images(c: int, r: int) -> list[Vertex]:
            return self.at(b[0] + a[0] - c, b[1] + r - a[1])[::-1]

        def image(vertex: Vertex) -> Vertex:
            return images(*vertex[:2])[vertex[2]]

        return (
            all(self._is_translation((-c, r)) for c, r in self.translations)
            and all(len(images(*origin)) == len(self.at(*origin)) for origin in self.origins)
            and all(
                self.graph.is_dark(self.site(image(own))) == self.graph.is_dark(self.site(own))
                and set(self.neighbours(image(own))) == set(map(image, self.neighbours(own)))
                for own in self.period
            )
        )

    def _opposite(self, place: Place) -> Place | None:
        """An origin that a place goes to under a map that `_reflects` the rows, if there is one."""
        return next((each for each in self.origins if self._reflects(place, each)), None)

    def mapping(self, move: Matrix, shift: Point) -> Callable[[Vertex], Vertex]:
        """What a move does to vertices, when it is followed by so many of each period."""

        @cache
        def image(vertex: Vertex) -> Vertex:
            moved = self.graph.moved(move, np.array([self.site(vertex)]))
            return self.vertex((moved[0] + (*shift, 0, 0)).tolist())

        return image

    def axis(self, mirror: Matrix) -> Place:
        """The least translation along a mirror's axis that does not go down."""
        linear = self.graph.site_maps[mirror][0][:2, :2].tolist()
        along = [s for s in itertools.product(range(-2, 3), repeat=2) if apply(linear, s) == s]
        found = (np.array(along) @ self.translations).tolist()
        return min(((c, r) for c, r in found if r >= 0 and (c or r)), key=lambda s: (s[1], s[0]))


@cache
def grids(lattice: Lattice, straight: bool = False) -> list[Grid]:
    """The sparsest grids, with the best first; or the `straight` ones, which follow the axes."""
    return [Grid(lattice, pair) for pair in best_pairs(lattice.graph, straight)]


@cache
def sweeps(lattice: Lattice, straight: bool = False) -> list[Grid]:
    """The best grid, for boxes with at least as many rows as columns. Unless a move swaps those
    with the other boxes, its transpose follows, for boxes that there have more rows."""
    best = grids(lattice, straight)[:1]
    pairs = [grid.pair for grid in best if not grid.pair.swaps]
    return best + [Grid(lattice, Pair(rows, columns, False)) for columns, rows, _ in pairs]
