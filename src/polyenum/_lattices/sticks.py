"""The edges of a tiling as cells, which users write as their two end points."""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Iterable
from operator import sub
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyenum._caching import cached_property
from polyenum._checks.errors import ShapeError
from polyenum._lattices.lattice import Cell, CellType, Lattice, Point, Site
from polyenum._lattices.symmetry import identity


class Sticks(Lattice):
    cell_type = CellType.STICK
    margin = 1  # a box holds both ends of each stick

    @classmethod
    def of(cls, family: str, tiling: Lattice, most_order: int, diagonals: bool = False) -> Sticks:
        """The sides of a tiling's tiles, or all the lines between two corners of one."""
        edges: Iterable[tuple[Point, Point]] = (
            pair
            for tile in tiling.tiles
            for pair in (
                itertools.combinations(tile, 2)
                if diagonals
                else itertools.pairwise(tile + tile[:1])
            )
        )
        shared = tiling.periods, tiling.generators, tiling.axes
        sticks = cls(family, (), 1, *shared, most_order, "sticks")
        for edge in sorted(tuple(sorted(pair)) for pair in edges):
            if sticks.site_at(edge) is None:
                sticks = dataclasses.replace(sticks, tiles=(*sticks.tiles, edge))
        return sticks

    @cached_property
    def graph(self) -> Lattice:
        steps = {tuple(map(sub, a, b)) for ends in self.tiles for a, b in (ends, ends[::-1])}
        shared = self.periods, self.generators, self.axes, self.most_order
        points = Lattice(f"vertex of a {self.family}", (), 0, *shared, steps=tuple(sorted(steps)))
        for end in itertools.chain(*self.tiles):
            if points.site_at([end]) is None:
                points = dataclasses.replace(points, tiles=(*points.tiles, (end,)))
        return points

    @cached_property
    def numbers_in_cell(self) -> int:
        return 2 * self.dimension

    @cached_property
    def reach(self) -> tuple[Point, ...]:
        """Where vertices are sites, a box holds both ends of each stick, so it turns with them."""
        if self.periods != identity(self.dimension):
            return ((0, 0, 0),) * self.classes
        return tuple((*map(max, *tile), 0)[:3] for tile in self.tiles)

    def site_of(self, cell: Any) -> Site:
        ends = [self._point(end, self.dimension, cell) for end in self._parts(cell, 2, cell)]
        if (site := self.site_at(ends)) is None:
            raise ShapeError(f"{cell!r} is not an edge of the grid of a {self.family}")
        return site

    def cell_of(self, site: Site) -> Cell:
        return self.vertices(site)

    def site_columns(self, cells: NDArray[np.int64]) -> NDArray[np.int64]:
        sites = np.zeros((4, cells.shape[1]), np.int64)
        sites[3] = -1
        basis = np.array(self.periods).T
        for cls, tile in enumerate(np.array(self.tiles)[..., None]):
            for first, second in (tile, tile[::-1]):
                shift = cells[:2] - first
                steps = np.rint(np.linalg.inv(basis) @ shift).astype(np.int64)
                fits = ((basis @ steps == shift) & (cells[2:] - second == shift)).all(axis=0)
                sites[:2, fits], sites[3, fits] = steps[:, fits], cls
        return sites

    def rectangle(self, width: int, height: int, wraps: bool) -> Iterable[Site]:
        return (
            (x, y, z, cls)
            for x, y, z, cls in super().rectangle(width, height, wraps)
            if wraps or (x + self.reach[cls][0] < width and y + self.reach[cls][1] < height)
        )

    def _spelling(self, length: int) -> str:
        return "a pair of points"
