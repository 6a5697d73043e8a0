"""The strips that a count needs, and the limits that its filters put on them."""

from __future__ import annotations

import dataclasses
import math
from functools import cache

import numpy as np
from numpy.typing import NDArray

from polyenum._counting import forecast
from polyenum._counting.plan import Plan, Statistics
from polyenum._counting.plane.grids import Grid, cells_are_edges, is_regular, sweeps
from polyenum._counting.plane.statistics import carried
from polyenum._counting.plane.strip import Form, PlaneStrip
from polyenum._kernels.sweep import _plane
from polyenum._lattices import Lattice
from polyenum._lattices.symmetry import HALF_TURN, Group, Matrix, generated, identity
from polyenum._trees.quotient import placements

MOST_ORDER = 56
MOST_TREES = 128 << 20  # bytes for one strip
UNLIMITED = 250  # cycles or holes; no shape that a sweep reaches has so many


def most_order(lattice: Lattice, names: tuple[str, ...]) -> int:
    """The highest order at which the widest strip's slots, and its open faces, fit 64 bits. It is
    0 if the lattice has no grid."""
    needs = carried(lattice, names)
    if not is_regular(lattice):
        return min(map(_most_columns, sweeps(lattice)), default=0)
    if sweeps(lattice, "box" in needs)[0].sparseness > 1:
        return MOST_ORDER
    return 26 if "site_perimeter" in needs else 50


@cache
def _most_columns(grid: Grid) -> int:
    """Of a strip that is sure to fit a key, and whose Steiner trees fit `MOST_TREES`."""

    def before(left: int, row: int) -> NDArray[np.int64]:
        """How many of a row's vertices lie before each column."""
        return np.cumsum([0, *(len(grid.at(left + c, row)) for c in range(MOST_ORDER + 1))])

    slots = np.zeros(MOST_ORDER, np.int64)  # by width, from 1
    for left, row in grid.origins:
        older, newer = before(left, row - 1), before(left, row)
        # An old vertex may be needed until the next column is done.
        shifts = np.maximum.accumulate(np.maximum(1, newer[2:] - older[:-2]))
        slots = np.maximum(slots, shifts + older[1:-1])
    phases = len(grid.origins) * (1 + grid.has_half_turn)
    sizes = (_plane.tree_bytes(phases, int(n), width + 1) for width, n in enumerate(slots, 1))
    return sum(size is not None and size <= MOST_TREES for size in sizes)


def setup(lattice: Lattice) -> float:
    """About how many times as long as on a regular tiling its tables take to build."""
    return max(1, sum(len(grid.origins) + grid.graph.classes for grid in sweeps(lattice)) / 8)


def is_swept(lattice: Lattice, group: Group, names: tuple[str, ...]) -> bool:
    """Whether `plan` serves the shapes that a group leaves unchanged. The others are so few that
    growing them is enough."""
    if len(group) != 2 or "is_snake" in names:
        return len(group) == 1
    return is_regular(lattice) or (HALF_TURN in group and sweeps(lattice)[0].has_half_turn)


def _limits(lattice: Lattice, order: int, statistics: Statistics) -> tuple[int, int]:
    """The most cycles and holes of a shape that may pass the filters."""
    passing = {name: each.below(1 << 10) for name, each in statistics.filters}
    holes = min(UNLIMITED, max(passing.get("holes", [UNLIMITED]), default=0))
    cycles = holes if cells_are_edges(lattice) else UNLIMITED  # each cycle of sticks is a hole
    if passing.get("is_tree") == [1] or "is_snake" in statistics.names:
        cycles = 0
    tree_perimeter = order * (len(lattice.tiles[0]) - 2) + 2
    least_perimeter = min(passing.get("perimeter", [-2 * UNLIMITED]), default=tree_perimeter)
    return min(cycles, max(0, (tree_perimeter - least_perimeter) // 2)), holes


def _least_rows(lattice: Lattice, width: int, statistics: Statistics) -> int | None:
    """The fewest rows, no fewer than `width`, with which a box or its transpose may pass the
    filters. None if there is no such box."""
    filters = dict(statistics.filters)

    def passes(across: int, up: int) -> bool:
        sides = {"width": across - lattice.margin, "height": up - lattice.margin}
        return all(side in filters[name] for name, side in sides.items() if name in filters)

    return next((n for n in range(width, 100) if passes(width, n) or passes(n, width)), None)


@cache
def forms(lattice: Lattice, move: Matrix, needs: tuple[str, ...]) -> list[Form]:
    form = Form(lattice, move, 0, needs)
    if form.is_mirror:
        count = len(placements(lattice, generated([move])))
    else:
        count = len(sweeps(lattice, "box" in needs)) * form.moves
    return [dataclasses.replace(form, placement=number) for number in range(count)]


def widest(form: Form, order: int) -> int:
    """The most columns that a shape can span, if it spans at least as many rows."""
    vertices = order + form.grid.cells_are_edges  # a tree has one vertex more than edges
    return vertices if any(c and r for c, r in form.grid.steps) else (vertices + 1) // 2


def plan(lattice: Lattice, group: Group, orders: range, statistics: Statistics) -> Plan:
    """The group has one or two moves. If `is_snake` is a statistic, only snakes are counted."""
    move = max(group, key=lambda move: move != identity(2))
    needs = tuple(sorted(carried(lattice, statistics.names)))
    return [
        task for form in forms(lattice, move, needs) for task in _plan(form, orders[-1], statistics)
    ]


def _boxes(form: Form, order: int, statistics: Statistics) -> dict[int, int]:
    """For each width that may pass the filters, the fewest rows with which it may."""
    widths = range(1, widest(form, order) + 1)
    rows = {width: _least_rows(form.lattice, width, statistics) for width in widths}
    return {width: least for width, least in rows.items() if least and least <= order + 1}


def _plan(form: Form, order: int, statistics: Statistics) -> Plan:
    rest = (*_limits(form.lattice, order, statistics), statistics.names)
    if form.is_mirror:
        return forecast.plan(
            lambda n: [PlaneStrip(form, n, n // 2, 0, *rest)], order, symmetric=True
        )
    boxes = _boxes(form, order, statistics)

    def strips(lower: int) -> list[PlaneStrip]:
        # Boxes shrink with the order. In the full ones, a low order would have few shapes or none.
        scale, most = lower / order, widest(form, lower)
        shrunk = {
            math.ceil(width * scale): math.ceil(rows * scale) for width, rows in boxes.items()
        }
        return [  # the first of two sweeps has the square boxes
            PlaneStrip(form, lower, width, rows + form.sweep, *rest)
            for width, rows in shrunk.items()
            if width <= most and form.regions(width)
        ]

    # Rounding the sides of the trials' boxes makes their growth uneven, and so do long periods.
    uneven = not is_regular(form.lattice) or boxes != _boxes(form, order, Statistics())
    return forecast.plan(strips, order, symmetric=form.moves > 1, uneven=uneven)
