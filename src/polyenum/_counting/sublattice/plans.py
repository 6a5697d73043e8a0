"""The tasks of a count: dark sets with their images merged, dealt out to be grown."""

from __future__ import annotations

import hashlib
import math
from collections import Counter
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyenum._counting import cycles, redelmeier
from polyenum._counting.plan import Plan, Rows, Statistics
from polyenum._counting.sublattice.tables import Tables, colouring, keeps_colours, most_dark
from polyenum._kernels.sublattice import _sublattice
from polyenum._lattices import Lattice
from polyenum._lattices.symmetry import Group, Matrix, axis_dimension
from polyenum._running import Control, Task
from polyenum._running.kinds import TaskKind
from polyenum._running.shares import MOST_SHARES, NODES_EACH
from polyenum._trees.quotient import placements

MOST_DARK = 16  # the kernel's masks hold no more
MOST_MERGED = 300_000  # sets in a level that is merged: a second's work
FEW_REPEATS = 1.5  # children for each set of a level, below which merging more does not pay
SHARE = 2_000_000  # sets of the last level in a task, until there are the most shares
POWER = 0.7  # the dark sets number about this power of the shapes
TABLES, SET = 0.01, 2e-8  # seconds to set up a walk, and for each of those sets
CLASSES = 6  # times as long with several classes of cell, where each colour is walked


class Level(NamedTuple):
    """One dark set for each class of images, among those with equally many orbits."""

    paths: NDArray[np.int32]
    weights: NDArray[np.int32]  # the sets that each stands for


def serves(lattice: Lattice, names: tuple[str, ...]) -> bool:
    return cycles.settles(lattice, names) and colouring(lattice.graph) is not None


@cache
def most_order(lattice: Lattice) -> int:
    """At which the shapes of any one dark set still number less than 2**64."""
    degree, of_sticks = max(map(len, lattice.graph.neighbours)), lattice.graph is not lattice

    def fits(order: int) -> bool:
        # A shape chooses its light cells, or its sticks, among those that touch its dark cells.
        sizes = range(1, most_dark(lattice, order) + 1)
        choices = (math.comb(degree * k, order - k * (not of_sticks)) for k in sizes)
        return most_dark(lattice, order) <= MOST_DARK and max(choices) < 2**64

    return next(order for order in range(1, 3 * MOST_DARK) if not fits(order)) - 1


def cost(lattice: Lattice, group: Group, orders: range, statistics: Statistics) -> float:
    """About the seconds that `plan` and its tasks take."""
    if axis_dimension(group) < 2:
        return redelmeier.cost(lattice, group, orders, statistics)
    orbits = (2 * most_dark(lattice, orders[-1]) + 1) * axis_dimension(group) // lattice.dimension
    sets = redelmeier.expected_shapes(lattice.graph, orbits) ** POWER / len(lattice.group)
    return TABLES + SET * float(sets) * (CLASSES if lattice.graph.classes > 1 else 1)


def plan(lattice: Lattice, group: Group, orders: range, statistics: Statistics) -> Plan:
    """Tasks whose rows are an order, the statistics and a count, which may be a fraction.

    Where a group's moves swap the colours or keep no plane, few cells are their own images. Shapes
    then have about half as many orbits as cells, and those are simply grown.
    """
    placed = range(len(placements(lattice, group)))
    walked = [
        n for n in placed if axis_dimension(group) > 1 and keeps_colours(lattice.graph, group, n)
    ]
    grown = [n for n in placed if n not in walked]
    tasks = redelmeier.plan_orbits(lattice, group, orders, statistics, grown)
    if not walked:
        return tasks
    moves, order = tuple(sorted(group)), orders[-1]
    _, levels, below = _merged(lattice, moves, order)
    sets = len(levels[-1].paths)
    shares = max(1, min(MOST_SHARES, math.ceil(sets * below / SHARE), 8 * sets // NODES_EACH))
    most_cycles = cycles.most(lattice, order, statistics) if statistics.names else None
    arguments = lattice, moves, orders, statistics.names, most_cycles
    return tasks + [
        Task(WALK, (*arguments, number, shares), sets * below / shares + 1)
        for number in range(shares)
    ]


@lru_cache(maxsize=64)
def _merged(
    lattice: Lattice, moves: tuple[Matrix, ...], order: int
) -> tuple[Tables, list[Level], int]:
    """The top levels of the walk, and about how many of the largest sets hang below each set of
    the last of them."""
    tables = Tables(lattice, frozenset(moves), order)
    walker = _sublattice.Walker(tables, order, order, 1, False)
    found: list[tuple[tuple[int, ...], bytes, int]]
    found = [((number,), *walker.root(number)) for number in range(len(tables.roots))]
    levels: list[Level] = []
    while True:
        classes = {key: (path, images) for path, key, images in found}
        paths = np.array([path for path, _ in classes.values()], np.int32).reshape(
            -1, len(levels) + 1
        )
        levels.append(Level(paths, np.array([images for _, images in classes.values()], np.int32)))
        growth = len(paths) / len(levels[-2].paths) if levels[1:] else 1
        left = tables.most - len(levels)
        repeats = len(found) > FEW_REPEATS * len(paths)
        if left <= 3 - repeats or not 0 < len(paths) * growth <= MOST_MERGED:
            return tables, levels, math.ceil(growth**left)
        found = [
            ((*path, end), key, images)
            for (path, _), row in zip(classes.values(), paths, strict=True)
            for end, key, images in walker.children(row)
        ]


def _walk(
    lattice: Lattice,
    moves: tuple[Matrix, ...],
    orders: range,
    names: tuple[str, ...],
    most_cycles: int | None,
    number: int,
    shares: int,
    control: Control,
) -> Rows:
    """One share of every level. Only the last level is grown further."""
    tables, levels, below = _merged(lattice, moves, orders[-1])
    if tables.of_sticks and most_cycles is None:  # the order then depends on the cycles
        most_cycles = orders[-1]
    rows = 1 + (most_cycles or 0)
    walker = _sublattice.Walker(tables, orders[0], orders[-1], rows, most_cycles is not None)
    totals: Counter[tuple[int, ...]] = Counter()
    fractions: dict[tuple[int, ...], Fraction] = {}
    for level in levels:
        paths, weights = (np.ascontiguousarray(each[number::shares]) for each in level)
        is_last = level is levels[-1]
        for order, found, twice, denominator in walker.count(
            paths, weights, is_last, below * is_last, control
        ):
            totals[denominator, order, *cycles.numbers(lattice, names, order, found)] += twice
    for (denominator, *key), twice in totals.items():
        fractions[*key,] = fractions.get(tuple(key), 0) + Fraction(twice, 2 * denominator)
    return [[*key, str(count)] for key, count in fractions.items()]


@lru_cache(maxsize=64)
def _digest(lattice: Lattice, moves: tuple[Matrix, ...], order: int) -> str:
    tables, levels, _ = _merged(lattice, moves, order)
    arrays = [tables.near_places, tables.roots, *(level.paths for level in levels)]
    return hashlib.sha256(b"".join(each.tobytes() for each in arrays)).hexdigest()[:16]


def _fingerprint(lattice: Lattice, moves: tuple[Matrix, ...], orders: range, *_: object) -> str:
    return _digest(lattice, moves, orders[-1])


WALK = TaskKind("sublattice", 1, _walk, _fingerprint)
