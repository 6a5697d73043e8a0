"""The part of a grid that one sweep fills: a box, or one half of a symmetric shape's."""

from __future__ import annotations

import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cache

from polyenum._counting.plane.grids import Grid, Place, Vertex

SETTLED = 8  # so many rows after the first, no face or link reaches back to it


class Region(ABC):
    """The rows from `first` up. A symmetric shape has the `image` of each of its vertices too."""

    def __init__(self, grid: Grid, first: int, image: Callable[[Vertex], Vertex] | None) -> None:
        self.grid, self.first, self.image = grid, first, image
        self.row = cache(self._row)
        self.places = cache(self._places)

    @abstractmethod
    def columns(self, row: int) -> range: ...

    @abstractmethod
    def pattern(self, row: int) -> Place:
        """A value that two rows share if the grid looks the same from their first columns."""

    @abstractmethod
    def settled(self, row: int) -> tuple[Region, int]:
        """A region and a row of it that has this row's pattern, but lies far above the first."""

    def _row(self, row: int) -> dict[Vertex, int]:
        """Its vertices, numbered from the left."""
        found = [vertex for column in self.columns(row) for vertex in self.grid.at(column, row)]
        return {vertex: i for i, vertex in enumerate(found if row >= self.first else [])}

    def orbit(self, vertex: Vertex) -> set[Vertex]:
        return {vertex, self.image(vertex)} if self.image else {vertex}

    def _places(self, vertex: Vertex) -> list[tuple[Vertex, bool]]:
        """Those of a vertex and its image that lie in the region, and so stand for it in a sweep.
        Each comes with whether it is the image."""
        both = [(vertex, False), *([(self.image(vertex), True)] if self.image else [])]
        return [(each, odd) for each, odd in both if each in self.row(each[1])]


class Box(Region):
    """A strip of `width` columns. With a `centre`, it is the upper half of a box that has a half
    turn, whose centre is on the first row (0) or half a row below it (1). If it `flips`, the
    box has a mirror along that row instead."""

    def __init__(
        self, grid: Grid, corner: Place, width: int, centre: int | None = None, flips: bool = False
    ) -> None:
        self.left, self.width, self.centre, self.flips = corner[0], width, centre, flips
        across, up = 2 * corner[0] + width - 1, 2 * corner[1] - (centre or 0)

        def image(vertex: Vertex) -> Vertex:
            if flips:
                return vertex[0], up - vertex[1], 0
            return across - vertex[0], up - vertex[1], grid.turned(vertex)[2]

        super().__init__(grid, corner[1], None if centre is None else image)

    def columns(self, row: int) -> range:
        return range(self.left, self.left + self.width)

    def pattern(self, row: int) -> Place:
        return self.grid.reduced((self.left, row))

    def settled(self, row: int) -> tuple[Region, int]:
        return Box(self.grid, (self.left, row - SETTLED), self.width, self.centre, self.flips), row

    def mirrored(self, row: int) -> Box | None:
        """A box whose first row is the mirror image of this row, if the grid has such a mirror."""
        right = self.left + self.width - 1, row
        corner = self.grid.opposite(self.grid.reduced(right))
        return corner and Box(self.grid, corner, self.width, self.centre, self.flips)


class Side(Region):
    """The vertices right of a mirror, up to so many `steps` from its axis. `axis` is the least
    translation along the mirror. It goes up, and either straight or to the left."""

    def __init__(
        self, grid: Grid, first: int, image: Callable[[Vertex], Vertex], axis: Place, steps: int
    ) -> None:
        super().__init__(grid, first, image)
        self.axis, self.steps, self._mirror = axis, steps, image
        nearby = itertools.product(range(axis[1]), range(-4 * SETTLED, 4 * SETTLED))
        inside = [vertex for r, c in nearby for vertex in grid.at(c, r) if self._holds(vertex)]
        self._lefts = [min(c for c, r, _ in inside if r == row) for row in range(axis[1])]
        reached = edge = set(filter(self.is_on_axis, inside))
        for _ in range(steps):
            beside = (each for vertex in edge for each in grid.neighbours(vertex))
            edge = {self._slid(each) for each in beside if self._holds(each)} - reached
            reached = reached | edge
        self._width = 1 + max(c - self._lefts[r] for c, r, _ in reached)

    def _holds(self, vertex: Vertex) -> bool:
        return vertex[0] >= self._mirror(vertex)[0]

    def _slid(self, vertex: Vertex) -> Vertex:
        """The vertex, moved along the axis into the first rows."""
        slides, row = divmod(vertex[1], self.axis[1])
        return vertex[0] - slides * self.axis[0], row, 0

    def is_on_axis(self, vertex: Vertex) -> bool:
        """Whether it has a neighbour across the mirror, or is its own image."""
        neighbours = self.grid.neighbours(vertex)
        return self._mirror(vertex) == vertex or not all(map(self._holds, neighbours))

    def columns(self, row: int) -> range:
        slides, rest = divmod(row, self.axis[1])
        left = self._lefts[rest] + slides * self.axis[0]
        return range(left, left + self._width)

    def pattern(self, row: int) -> Place:
        return 0, row % self.axis[1]

    def settled(self, row: int) -> tuple[Region, int]:
        return self, row + SETTLED * self.axis[1]
