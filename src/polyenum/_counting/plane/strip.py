"""One strip of the general automaton: how it is set up, and what its shapes stand for."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from polyenum._caching import cached_property
from polyenum._counting.plane.boxes import OUTLINES
from polyenum._counting.plane.grids import Grid, Vertex, grids, sweeps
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
    _: KW_ONLY
    across: bool = False  # whether the sweep runs away from a mirror's axis, and not along it

    @property
    def moves(self) -> int:
        """How many moves its group has."""
        return 1 if self.move == identity(2) else 2

    @property
    def is_mirror(self) -> bool:
        return determinant(self.move) < 0

    @property
    def is_side(self) -> bool:
        """Whether its regions are each a `Side`, and not a `Box`."""
        return self.is_mirror and not self.across

    @cached_property
    def is_upright(self) -> bool:
        """Whether it has a mirror whose axis is parallel to a side of the shape's box."""
        straight = self.is_mirror and "box" in self.needs
        return straight and not _mirror_grid(self.lattice, self.move, True).axis(self.move)[0]

    def box(self, across: int, along: int) -> tuple[int, int]:
        """The width and height, from the sides across and along an upright axis."""
        is_vertical = _mirror_grid(self.lattice, self.move, True).translations[0][0]
        return (across, along) if is_vertical else (along, across)

    @property
    def sweep(self) -> int:
        """The number of its grid among the lattice's `sweeps`. A second has no square boxes."""
        return int(self.across) if self.is_mirror else self.placement // self.moves

    @property
    def centre(self) -> int:
        """Of a symmetric shape's `Box`."""
        return _mirror(self)((0, 0, 0))[1] % 2 if self.across else self.placement % self.moves

    @property
    def grid(self) -> Grid:
        straight = "box" in self.needs
        if self.is_mirror:
            return _mirror_grid(self.lattice, self.move, straight, self.across)
        return sweeps(self.lattice, straight)[self.sweep]

    def regions(self, width: int) -> list[Region]:
        """One for each way to start a strip. A side's `width` is the most steps from its axis."""
        grid = self.grid
        if self.is_mirror:
            axis = _mirror_grid(self.lattice, self.move, "box" in self.needs).axis(self.move)
            if self.across:
                row = (_mirror(self)((0, 0, 0))[1] + 1) // 2
                return [Box(grid, (c, row), width, self.centre, True) for c in range(axis[1])]
            return [Side(grid, first, _mirror(self), axis, width) for first in range(axis[1])]
        if self.moves == 1:
            return [Box(grid, corner, width) for corner in grid.origins]
        return [
            Box(grid, (c, r), width, self.centre)
            for c, r in grid.origins
            if grid.turns_about((2 * c + width - 1, 2 * r - self.centre))
        ]


@cache
def _mirror(form: Form) -> Callable[[Vertex], Vertex]:
    _, shifts = placements(form.lattice, generated([form.move]))[form.placement]
    return form.grid.mapping(form.move, shifts[1, :2].tolist())


@cache
def _mirror_grid(lattice: Lattice, move: Matrix, straight: bool, across: bool = False) -> Grid:
    found = grids(lattice, straight)
    if across:
        return next(grid for grid in found if not grid.axis(move)[1])
    # The axis must not drift right. Its cells weigh less, and the bound assumes that no bridge
    # between frontier cells can use them.
    slopes = {grid: -c / r for grid in found for c, r in [grid.axis(move)] if c <= 0 < r}
    return min(slopes, key=slopes.__getitem__)


@lru_cache(maxsize=256)
def _digest(form: Form, width: int) -> str:
    tables = _phases(form, width)
    steps = [  # the shared sides give no key its meaning
        [{name: value for name, value in step.items() if name[:5] != "side_"} for step in own]
        for own in tables.steps
    ]
    return digest(repr((tables.tables, steps)))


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
    _: KW_ONLY
    most_rows: int = 0  # that a whole shape may have; here and below, 0 is no limit
    most_across: int = 0  # the side of a mirrored shape's box that its reach gives
    only_tall: bool = False  # whether the boxes wider than that axis is long are swept `across`
    outlines: tuple[tuple[str, int], ...] = ()  # the most of each perimeter that has a limit
    convex: bool = False  # whether only convex shapes are wanted
    saturates: bool = False  # whether shapes with more cycles count as having `most_cycles`

    def automaton(self) -> _plane.Plane:
        form, lattice = self.form, self.form.lattice
        tables = _phases(form, self.width)
        rows, most_rows = self.least_rows, self.most_rows
        if form.moves > 1 and not form.is_side:
            rows, most_rows = (rows + 2 - form.centre) // 2, (most_rows + 1 - form.centre) // 2
            most_rows = max(most_rows, self.most_rows > 0)
        rows = min(rows, _plane.ROW_LIMIT) * (not form.is_side)
        most_reach = self.most_across or _plane.NO_LIMIT
        if form.is_side and form.is_upright:
            most_reach = (most_reach - 2 + tables.on_vertices) // 2
        options = {
            "moves": form.moves,
            "width": 0 if form.is_side else self.width,
            "cells_are_edges": form.grid.cells_are_edges,
            "sides": len(lattice.tiles[0]),
            "pinch": self._pinch() if "holes" in form.needs else 0,
            "most_cycles": self.most_cycles if {"cycles", "degrees"} & {*form.needs} else -1,
            "saturates": self.saturates,
            "most_holes": self.most_holes if "holes" in form.needs else -1,
            "snakes": "degrees" in form.needs,
            "convex": self.convex,
            "reach": form.is_side and "box" in form.needs,
            "most_reach": most_reach,
            "slack": tables.falls * max(map(len, lattice.neighbours)),
            "straight": "box" in form.needs,
        }
        for name in OUTLINES:
            most = dict(self.outlines).get(name, _plane.NO_LIMIT)
            options[f"most_{name}"] = most if name in form.needs else -1
        automaton = _plane.Plane(self.order, rows, most_rows, tables, options)
        for number, table in enumerate(tables.tables):
            if rows and table["trees"] == number:
                automaton.grow_trees(number, *_future(tables, number, self.width, rows))
        return automaton

    def _pinch(self) -> int:
        """The most cells that it takes to join two which share a corner; -1 if they are joined."""
        grid = self.form.grid
        return len(grid.corners(grid.period[0])[0]) - 3 if grid.lattice.joins_by_sides else -1

    def fingerprint(self) -> str:
        return _digest(self.form, self.width)

    def shapes(self, rows: int, found: int, size: int) -> list[tuple[tuple[int, ...], int]]:
        form, ways = self.form, derivations(self.form.lattice)
        cycles, holes, sites, reach, perimeter = (found >> 12 * i & 0xFFF for i in range(5))
        cycles, holes = cycles - form.moves + 1, holes - form.moves + 1
        if "perimeter" not in form.needs:
            perimeter = size * len(form.lattice.tiles[0]) - 2 * (size - 1 + cycles)
        keys = []
        for box in self._boxes(rows, reach):
            width, height = (side - form.lattice.margin for side in box)
            shape = SweptShape(cycles, holes, perimeter, sites, width, height, True)
            keys.append((size, *(int(ways[name].value(shape)) for name in self.names)))
        return [(key, 1) for key in keys]

    def _boxes(self, rows: int, reach: int) -> Iterator[tuple[int, int]]:
        """The columns and rows of each whole shape that one swept shape stands for."""
        form = self.form
        if not form.is_side:
            rows = rows if form.moves == 1 else 2 * rows - 1 + form.centre
            if rows >= self.least_rows and form.across:
                yield form.box(rows, self.width)
            elif rows >= self.least_rows:
                yield self.width, rows
                if form.grid.pair.swaps and rows != self.width:
                    yield rows, self.width
        elif not form.is_upright:
            yield reach, reach
        else:
            across = 2 * reach + 2 - _phases(form, self.width).on_vertices
            if across <= rows or not self.only_tall:
                yield form.box(across, rows)
