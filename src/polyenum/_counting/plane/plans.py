"""The strips that a count needs, and the limits that its filters put on them."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from polyenum._counting import forecast, redelmeier
from polyenum._counting.plan import Plan, Statistics
from polyenum._counting.plane.boxes import Boxes, boxes, outline_limits, tallest
from polyenum._counting.plane.grids import Grid, cells_are_edges, is_regular, sweeps
from polyenum._counting.plane.statistics import carried
from polyenum._counting.plane.strip import Form, PlaneStrip
from polyenum._kernels.sweep import _plane
from polyenum._lattices import Lattice
from polyenum._lattices.symmetry import HALF_TURN, Group, Matrix, generated, identity
from polyenum._properties.extremes import joins_evenly, perimeters, tree_perimeter
from polyenum._trees.quotient import placements

MOST_ORDER = 56
MOST_TREES = 128 << 20  # bytes for one strip
UNLIMITED = 250  # holes; no shape that a sweep reaches has so many
COLUMN = 4e-4  # seconds to build the tables for a column of a strip
SHORT = 0.8  # a perimeter below this share of a tree's is worth carrying

Needs = tuple[str, ...]


def most_order(lattice: Lattice, statistics: Statistics) -> int:
    """It is 0 if the lattice has no grid."""
    return max(_most_order(lattice, statistics, needs) for needs in _choices(lattice, statistics))


def _choices(lattice: Lattice, statistics: Statistics) -> list[Needs]:
    """What states may carry: as usual, and then what suits a short perimeter."""
    outlined = is_regular(lattice) and bool(outline_limits(statistics.filters, ("perimeter",)))
    return [carried(lattice, statistics.names, each) for each in (False, True)[: 1 + outlined]]


def _most_order(lattice: Lattice, statistics: Statistics, needs: Needs) -> int:
    """The highest order at which the widest strip's slots, and its open faces, fit 64 bits."""
    if not is_regular(lattice):
        return min(map(_most_columns, sweeps(lattice)), default=0)
    grid = sweeps(lattice, "box" in needs)[0]
    most = MOST_ORDER if grid.sparseness > 1 else 26 if "site_perimeter" in needs else 50
    if statistics.filters:
        passing = boxes(grid, statistics.filters, needs, _plane.SIZE_LIMIT + 1)
        if max(passing, default=0) <= most // 2:  # so no strip is wider than at that order
            return _plane.ROW_LIMIT if tallest(passing) > _plane.ROW_LIMIT else _plane.SIZE_LIMIT
    return most


def _needs(lattice: Lattice, order: int, statistics: Statistics) -> Needs:
    choices = _choices(lattice, statistics)
    if len(choices) > 1:
        longest = outline_limits(statistics.filters, ("perimeter",))["perimeter"]
        choices = choices[::-1] if longest < SHORT * perimeters(lattice, order)[0] else choices
        choices.sort(key=lambda needs: order > _most_order(lattice, statistics, needs))
    return choices[0]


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
    cycles = max(UNLIMITED, 3 * order)  # no cell has more than four earlier neighbours
    if cells_are_edges(lattice) and "holes" in passing:
        cycles = holes  # each cycle of sticks is a hole
    if passing.get("is_tree") == [1] or "is_snake" in statistics.names:
        cycles = 0
    if "perimeter" in passing and joins_evenly(lattice):
        of_tree = tree_perimeter(lattice, order)
        cycles = min(cycles, max(0, (of_tree - min(passing["perimeter"], default=of_tree)) // 2))
    return cycles, holes


@cache
def forms(lattice: Lattice, move: Matrix, needs: Needs) -> list[Form]:
    form = Form(lattice, move, 0, needs)
    if form.is_mirror:
        count = len(placements(lattice, generated([move])))
    else:
        count = len(sweeps(lattice, "box" in needs)) * form.moves
    return [replace(form, placement=number) for number in range(count)]


def widest(form: Form, order: int) -> int:
    """The most columns that a shape can span, if it spans at least as many rows."""
    vertices = order + form.grid.cells_are_edges  # a tree has one vertex more than edges
    return vertices if any(c and r for c, r in form.grid.steps) else (vertices + 1) // 2


def _forms(lattice: Lattice, group: Group, order: int, statistics: Statistics) -> list[Form]:
    move = max(group, key=lambda move: move != identity(2))
    return forms(lattice, move, _needs(lattice, order, statistics))


def plan(lattice: Lattice, group: Group, orders: range, statistics: Statistics) -> Plan:
    """The group has one or two moves. If `is_snake` is a statistic, only snakes are counted."""
    order = orders[-1]
    own = _forms(lattice, group, order, statistics)
    return [task for form in own for task in _plan(form, order, statistics)]


def _plan(form: Form, order: int, statistics: Statistics) -> Plan:
    wanted = strips(form, order, statistics)
    if _is_confined(form, statistics):  # lower orders would tell nothing of its cost
        return forecast.weighed(wanted, list(map(_visits, wanted)))
    most_cycles, most_holes = _limits(form.lattice, order, statistics)

    def trial(lower: int) -> list[PlaneStrip]:
        return [
            replace(strip, most_cycles=most_cycles, most_holes=most_holes)
            for strip in strips(form, lower, Statistics(statistics.names))
        ]

    # Long periods make the growth of the trials uneven.
    uneven = not is_regular(form.lattice)
    return forecast.plan(trial, order, symmetric=form.moves > 1, uneven=uneven)


def _is_confined(form: Form, statistics: Statistics) -> bool:
    sides = {"width", "height", "is_convex"}.intersection(dict(statistics.filters))
    return bool(sides or outline_limits(statistics.filters, form.needs))


def strips(form: Form, order: int, statistics: Statistics) -> list[PlaneStrip]:
    lattice, confined = form.lattice, _is_confined(form, statistics)
    plain = PlaneStrip(form, order, 0, 0, *_limits(lattice, order, statistics), statistics.names)
    if form.is_side and not confined:
        return [replace(plain, width=order // 2)]
    outlines = tuple(outline_limits(statistics.filters, form.needs).items())
    convex = 0 not in dict(statistics.filters).get("is_convex", [0])
    plain = replace(plain, outlines=outlines, convex=convex)
    others = carried(lattice, {*statistics.names} - {"is_tree"}, "perimeter" in form.needs)
    if confined and "cycles" in form.needs and "cycles" not in others and plain.most_cycles:
        plain = replace(plain, most_cycles=1, saturates=True)  # a full box has very many
    passing = boxes(form.grid, statistics.filters, form.needs, order + form.grid.cells_are_edges)
    return _sides(plain, passing) if form.is_side else _widths(plain, passing)


def _widths(plain: PlaneStrip, passing: Boxes) -> list[PlaneStrip]:
    """A strip for each width of the boxes."""
    form, found = plain.form, []
    for width, heights in passing.items():
        least = next((rows for rows in heights if rows >= width + form.sweep), None)
        most = heights[-1] * (heights[-1] < plain.order + form.grid.cells_are_edges)
        if least and width <= widest(form, plain.order) and form.regions(width):
            found.append(replace(plain, width=width, least_rows=least, most_rows=most))
    return found


def _sides(plain: PlaneStrip, passing: Boxes) -> list[PlaneStrip]:
    """The strip beside a mirror's axis, and any that run away from it."""
    if not passing:
        return []
    form, steps, across, rows, flat = plain.form, max(passing), 0, tallest(passing), False
    if form.is_upright:
        flat = rows > 2 * max(passing)  # then a sweep away from the axis has fewer slots
        across = max(passing) if flat else rows
        steps = (across - 1) // 2
    elif "box" in form.needs:  # a diagonal mirror makes the box square
        across = rows = max((side for side in passing if side in passing[side]), default=1)
        steps = across - 1
    steps = min(steps, plain.order // 2)
    side = replace(plain, width=steps, most_rows=rows, most_across=across, only_tall=flat)
    away = replace(plain, form=replace(form, across=True))
    return [side, *_widths(away, passing)] if flat else [side]


def _visits(strip: PlaneStrip) -> float:
    """Roughly: those of a strip that only the order prunes, or of one whose states all live."""
    form, lattice = strip.form, strip.form.lattice
    known = min(strip.order, lattice.most_order)
    digits = math.log10(redelmeier.expected_shapes(lattice, known)) * strip.order / known
    each = 1 if form.is_side else 3 / widest(form, strip.order)
    pruned = 100 * each * 10 ** (digits / (2 + form.moves))
    slots = (strip.width + form.is_side) / form.grid.sparseness
    rows = (strip.most_rows or strip.order) / (1 if form.is_side else form.moves)
    whole = (3 + form.grid.cells_are_edges) ** min(slots, 60) * slots * rows / 4
    if strip.convex:
        whole = min(whole, slots**3 * rows)
    return 1 + float(min(pruned, whole) * 3 ** len({*form.needs} - {"box"}))


def cost(lattice: Lattice, group: Group, orders: range, statistics: Statistics) -> float:
    """In rough seconds, to build the tables and to sweep."""
    own = [
        strip
        for form in _forms(lattice, group, orders[-1], statistics)
        for strip in strips(form, orders[-1], statistics)
    ]
    return sum(
        forecast.PACE * _visits(strip) + COLUMN * setup(lattice) * (strip.width + 4)
        for strip in own
    )
