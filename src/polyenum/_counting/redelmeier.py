"""Plans that count by Redelmeier's method the fixed shapes that a group leaves unchanged."""

from __future__ import annotations

import dataclasses
import math
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from polyenum import _engine
from polyenum._counting import cycles
from polyenum._counting.plan import Plan, Rows, Statistics, Tally
from polyenum._kernels.constants import STOP
from polyenum._lattices import Lattice
from polyenum._lattices.symmetry import Group, axis_dimension
from polyenum._packing.records import Records
from polyenum._properties.table import PROPERTIES
from polyenum._running import Control, Task, new_control
from polyenum._running.kinds import TaskKind, digest
from polyenum._running.shares import WHOLE_TREE, Share, deal, divide
from polyenum._trees.orbits import OrbitTree, most_symmetric_order
from polyenum._trees.quotient import alike_placements, placements, quotient
from polyenum._trees.shapes import count_rows

MOST_POLYOMINO_ORDER = 32
SHARE = 250_000  # nodes in a task, until there are the most shares
# Seconds: for a node that counts its last levels by formula; to set up a group's trees; and for
# each orbit of a shape in those, if it is only counted and if it is measured.
FORMULA, TREE, ORBIT, MEASURING = 5e-8, 0.007, 1.5e-7, 5e-7
SIZING = 0.05  # seconds, from which it pays to size the trees themselves


def most_order(lattice: Lattice, groups: Iterable[Group] = ()) -> int:
    """For a count that needs only the shapes which these groups leave unchanged."""
    usual = MOST_POLYOMINO_ORDER if _engine.is_tuned(lattice) else lattice.most_order
    return max(usual, most_symmetric_order(lattice, groups))


def expected_shapes(lattice: Lattice, order: int) -> float:
    """About how many fixed shapes there are."""
    if lattice.dimension > 3:  # no search counts the first levels
        return float((1.6 * len(lattice.neighbours[0])) ** (order - 1) / order**2)
    levels = _levels(lattice)
    return levels[order] if order < len(levels) else math.inf


def cost(lattice: Lattice, group: Group, orders: range, statistics: Statistics) -> float:
    """About the seconds that `plan` and its tasks take."""
    if len(group) == 1 and not statistics.names and lattice.is_listed:
        depth = max(1, orders[-1] - _engine.levels_by_formula(lattice))
        return TREE + FORMULA * expected_shapes(lattice, depth)
    # Each orbit has the group's size, except in a plane that it keeps, where any shape may lie.
    kept = axis_dimension(group)
    orbits = orders[-1] * max(1 / len(group), kept / lattice.dimension * (kept > 1))
    pace = ORBIT if cycles.settles(lattice, statistics.names) else MEASURING
    seconds = pace * orbits * expected_shapes(lattice, math.ceil(orbits))
    if seconds > SIZING and statistics.filters:  # which may confine the trees
        trees = OrbitTree.each(lattice, group, orders[-1], statistics.filters)
        if all(tree.box or tree.outline or tree.hereditary for tree in trees):
            seconds = min(seconds, pace * sum(w for tree in trees for _, w in tree.shares()))
    return TREE + seconds


def plan(lattice: Lattice, group: Group, orders: range, statistics: Statistics) -> Plan:
    """Tasks whose rows are an order, the number of each named property, and a count."""
    if len(group) > 1 or statistics.names or not lattice.is_listed:
        placed = range(len(placements(lattice, group)))
        return plan_orbits(lattice, group, orders, statistics, placed)
    return [
        Task(FIXED, (lattice, order, share), weight)
        for order in orders
        for share, weight in _shares(lattice, order - _engine.levels_by_formula(lattice))
    ]


def plan_orbits(
    lattice: Lattice, group: Group, orders: range, statistics: Statistics, placed: Iterable[int]
) -> Plan:
    """As `plan`, for some placements of the group."""
    trees = OrbitTree.each(lattice, group, orders[-1], statistics.filters)
    copies = dict.fromkeys(range(len(trees)), 1)
    if cycles.settles(lattice, statistics.names):  # so no move changes a statistic
        copies = alike_placements(lattice, group)
        most = cycles.most(lattice, orders[-1], statistics) if statistics.names else None
        trees = [dataclasses.replace(tree, most_cycles=most) for tree in trees]
    return [
        Task(SYMMETRIC, (trees[number], orders[0], statistics.names, copies[number], share), weight)
        for number in placed
        if number in copies and trees[number].may_have(orders)
        for share, weight in trees[number].shares()
    ]


@cache
def _levels(lattice: Lattice) -> list[float]:
    """About how many nodes each depth of the tree has: counted at first, then extrapolated."""
    levels = [1.0]
    while levels[-1] < 100_000:
        levels.append(_engine.count_fixed(lattice, len(levels), *WHOLE_TREE, new_control()))
    # Counts go as growth**n / n**power, and some lattices alternate from odd to even.
    known, power = len(levels) - 1, lattice.dimension / 2
    growth = math.sqrt(levels[-1] / levels[-3] * (known / (known - 2)) ** power)
    for depth in range(known + 1, 2 * most_order(lattice)):
        levels.append(levels[-1] * growth * (1 - 1 / depth) ** power)
    return levels


def _shares(lattice: Lattice, depth: int) -> list[tuple[Share, float]]:
    """The shares of a tree of that depth, each with its nodes."""
    levels = _levels(lattice)
    nodes = levels[max(depth, 1)]
    shares = divide(levels, nodes, SHARE) if nodes > SHARE else [WHOLE_TREE]
    return [(share, nodes / len(shares)) for share in shares]


def _count_fixed(lattice: Lattice, order: int, share: Share, control: Control) -> Rows:
    return [[order, _engine.count_fixed(lattice, order, *share, control)]]


def _count_symmetric(
    tree: OrbitTree, least: int, names: tuple[str, ...], copies: int, share: Share, control: Control
) -> Rows:
    """The tree stands for so many `copies`, which other placements have."""
    rows = _tally_symmetric(tree, least, names, share, control)
    return [[*key, copies * count] for *key, count in rows]


def _tally_symmetric(
    tree: OrbitTree, least: int, names: tuple[str, ...], share: Share, control: Control
) -> Rows:
    if tree.settled.issuperset(names):
        counts = enumerate(tree.count(share, control))
        return [[n, *[1] * len(names), count] for n, count in counts if count and n >= least]
    if cycles.settles(tree.lattice, names):
        found = tree.count_by_cycles(share, control)
        return [
            [n, *cycles.numbers(tree.lattice, names, n, c), int(found[n, c])]
            for n, c in np.argwhere(found).tolist()
            if n >= least
        ]
    if tree.box and names == ("width", "height") and tree.lattice.dimension == 2:
        return [row for row in tree.count_by_box(share, control) if row[0] >= least]
    totals: Tally = Counter()

    def add(records: Records, orders: Records) -> None:
        columns: list[NDArray[np.integer]] = [orders]
        columns += [
            np.ones(len(records), np.int32)
            if name in tree.settled
            else _engine.measure(tree.lattice, records, PROPERTIES[name], control)
            for name in names
        ]
        if not control[STOP]:  # or else the columns are unfinished
            totals.update(count_rows(columns))

    tree.visit(least, add, share, control)
    return [[*values, count] for values, count in totals.items()]


def _fixed_fingerprint(lattice: Lattice, order: int, share: Share) -> str | None:
    return _fixed_digest(lattice, share.depth) if share.shares > 1 else None


@cache
def _fixed_digest(lattice: Lattice, depth: int) -> str:
    """Of the steps, and of what the kernel finds just below the nodes that it deals out."""
    order = depth + _engine.levels_by_formula(lattice)
    found = [_engine.count_fixed(lattice, order, *s, new_control()) for s in deal(depth, 7)]
    return digest(lattice.neighbours, found)


def _symmetric_fingerprint(
    tree: OrbitTree, _least: int, _names: tuple[str, ...], _copies: int, share: Share
) -> list[object]:
    centre, _ = placements(tree.lattice, frozenset(tree.moves))[tree.placement]
    return [*centre.tolist(), _tree_digest(tree, share.depth) if share.shares > 1 else None]


@lru_cache(maxsize=256)
def _tree_digest(tree: OrbitTree, depth: int) -> str:
    """Of the graph, and of what the kernel finds below a few of the nodes that it deals out."""
    graph, cells = quotient(*tree.placed)
    found = [tree.count(Share(depth, n, 100_003), new_control()) for n in range(1, 30, 7)]
    return digest([table.tolist() for table in (*graph, cells)], found)


FIXED = TaskKind("fixed", 1, _count_fixed, _fixed_fingerprint)
SYMMETRIC = TaskKind("measured-symmetric", 2, _count_symmetric, _symmetric_fingerprint)
