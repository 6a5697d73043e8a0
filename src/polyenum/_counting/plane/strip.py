"""One strip of the general automaton: how it is set up, and what its shapes stand for."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from polyenum._counting.plane.grids import Grid, grids, sweeps
from polyenum._counting.plane.phases import Phases, phases
from polyenum._counting.plane.regions import Box, Region, Side
from polyenum._counting.plane.statistics import SweptShape, derivations
from polyenum._kernels.sweep import _plane
from polyenum._lattices import Lattice
from polyenum._lattices.symmetry import Matrix, determinant, generated, identity
from polyenum._running.kinds import digest
from polyenum._trees.quotient import placements


@dataclass(frozen=True)
class Form:
    """The shapes of a family that one move, placed in one way, leaves unchanged."""

    lattice: Lattice
    move: Matrix
    # The number of a mirror's placement, or else of a `sweep` and a `centre` together.
    placement: int
    needs: tuple[str, ...]  # the statistics that states carry

    @property
    def moves(self) -> int:
        """How many moves its group has."""
        return 1 if self.move == identity(2) else 2

    @property
    def is_mirror(self) -> bool:
        return determinant(self.move) < 0

    @property
    def sweep(self) -> int:
        """The number of its grid among the lattice's `sweeps`."""
        return self.placement // self.moves

    @property
    def centre(self) -> int:
        """Of a half turn's `Box`."""
        return self.placement % self.moves

    @property
    def grid(self) -> Grid:
        straight = "box" in self.needs
        if self.is_mirror:
            return _mirror_grid(self.lattice, self.move, straight)
        return sweeps(self.lattice, straight)[self.sweep]

    def regions(self, width: int) -> list[Region]:
        """One for each way to start a strip. A mirror's `width` is the most steps from its axis."""
        grid = self.grid
        if self.is_mirror:
            _, shifts = placements(self.lattice, generated([self.move]))[self.placement]
            image, axis = grid.mapping(self.move, shifts[1, :2].tolist()), grid.axis(self.move)
            return [Side(grid, first, image, axis, width) for first in range(axis[1])]
        if self.moves == 1:
            return [Box(grid, corner, width) for corner in grid.origins]
        return [
            Box(grid, (c, r), width, self.centre)
            for c, r in grid.origins
            if grid.turns_about((2 * c + width - 1, 2 * r - self.centre))
        ]


@cache
def _mirror_grid(lattice: Lattice, move: Matrix, straight: bool) -> Grid:
    found = grids(lattice, straight)
    # The axis must not drift right. Its cells weigh less, and the bound assumes that no bridge
    # between frontier cells can use them.
    slopes = {grid: -c / r for grid in found for c, r in [grid.axis(move)] if c <= 0 < r}
    return min(slopes, key=slopes.__getitem__)


@lru_cache(maxsize=256)
def _digest(form: Form, width: int) -> str:
    tables = _phases(form, width)
    return digest(repr((tables.tables, tables.steps)))


@lru_cache(maxsize=32)
def _phases(form: Form, width: int) -> Phases:
    face_kinds = {"holes": Grid.corners, "site_perimeter": Grid.neighbourhoods}
    wanted = [faces if need in form.needs else None for need, faces in face_kinds.items()]
    return phases(form.regions(width), wanted)


def _along(columns: list[int]) -> list[tuple[int, int, int]]:
    """Links from each vertex of a row to the earlier ones in its column and the last before it."""
    before = {later: column for column, later in itertools.pairwise(sorted({-1, *columns}))}
    pairs = itertools.combinations(range(len(columns)), 2)
    return [(j, 1, i) for i, j in pairs if columns[i] >= before[columns[j]]]


def _future(
    tables: Phases, number: int, width: int, rows: int
) -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
    """The graph in which a phase's Steiner trees are found, from the row before it: the links, and
    the walls that each vertex lies on. A tree might pass through rows beyond those needed, so one
    last row, linked from wall to wall, stands for them all."""
    stride, parts = tables.slots, []
    columns = np.full((rows + 2, stride), -1)
    for row in range(1, rows + 2):
        links, (older, newer) = tables.graphs[number]["links"], tables.graphs[number]["columns"]
        columns[row - 1, : len(older)], columns[row, : len(newer)] = older, newer
        if row == rows + 1:
            links = links + _along(newer)
        later, beside, earlier = np.array(links, np.int32).reshape(-1, 3).T
        parts.append(np.column_stack([later, earlier + (beside - 1) * stride]) + row * stride)
        number = tables.tables[number]["following"]
    walls = _plane.LEFT_WALL * (columns == 0) | _plane.RIGHT_WALL * (columns == width - 1)
    walls[-1, 0] |= _plane.LEFT_WALL
    walls[-1, len(newer) - 1] |= _plane.RIGHT_WALL
    # Each link comes twice, in order upward and in order rightward, so that few passes are needed.
    upward = np.concatenate(parts)
    rightward = np.take_along_axis(upward, np.argsort(-columns.flat[upward]), axis=1)
    rightward = rightward[np.argsort(columns.flat[rightward[:, 0]], kind="stable")]
    return np.concatenate([upward, rightward]), walls.astype(np.uint8).ravel()


@dataclass(frozen=True)
class PlaneStrip:
    """A `strips.Strip` for the shapes of a form that are exactly `width` columns wide."""

    form: Form
    order: int
    width: int
    least_rows: int  # that a whole shape must have
    most_cycles: int
    most_holes: int
    names: tuple[str, ...]  # the properties that follow the size in a key of the tally

    def automaton(self) -> _plane.Plane:
        form, lattice = self.form, self.form.lattice
        tables = _phases(form, self.width)
        rows = self.least_rows if form.moves == 1 else (self.least_rows + 2 - form.centre) // 2
        rows *= not form.is_mirror
        cell = form.grid.vertex((0, 0, 0, 0))
        options = {
            "moves": form.moves,
            "width": 0 if form.is_mirror else self.width,
            "cells_are_edges": form.grid.cells_are_edges,
            "sides": len(lattice.tiles[0]),
            "pinch": len(form.grid.corners(cell)[0]) - 3 if "holes" in form.needs else 0,
            "most_cycles": self.most_cycles if {"cycles", "degrees"} & {*form.needs} else -1,
            "most_holes": self.most_holes if "holes" in form.needs else -1,
            "site_perimeter": "site_perimeter" in form.needs,
            "snakes": "degrees" in form.needs,
            "reach": form.is_mirror and "box" in form.needs,
        }
        automaton = _plane.Plane(self.order, rows, tables, options)
        for number, table in enumerate(tables.tables):
            if rows and table["trees"] == number:
                automaton.grow_trees(number, *_future(tables, number, self.width, rows))
        return automaton

    def fingerprint(self) -> str:
        return _digest(self.form, self.width)

    def shapes(self, rows: int, found: int, size: int) -> list[tuple[tuple[int, ...], int]]:
        form, ways = self.form, derivations(self.form.lattice)
        cycles, holes, site_perimeter, reach = (found >> 16 * i & 0xFFFF for i in range(4))
        cycles, holes = cycles - form.moves + 1, holes - form.moves + 1
        keys = []
        for box in self._boxes(rows, reach):
            width, height = (side - form.lattice.margin for side in box)
            shape = SweptShape(
                form.lattice, size, cycles, holes, site_perimeter, width, height, True
            )
            keys.append((size, *(int(ways[name].value(shape)) for name in self.names)))
        return [(key, 1) for key in keys]

    def _boxes(self, rows: int, reach: int) -> Iterator[tuple[int, int]]:
        """The columns and rows of each whole shape that one swept shape stands for."""
        form = self.form
        if not form.is_mirror:
            rows = rows if form.moves == 1 else 2 * rows - 1 + form.centre
            if rows >= self.least_rows:
                yield self.width, rows
                if form.grid.pair.swaps and rows != self.width:
                    yield rows, self.width
        elif "box" not in form.needs or form.grid.axis(form.move)[0]:
            yield reach, reach
        else:
            across = 2 * reach + 2 - _phases(form, self.width).on_vertices
            yield (across, rows) if form.grid.translations[0][0] else (rows, across)
