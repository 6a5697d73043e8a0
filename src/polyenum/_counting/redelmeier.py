"""Plans that count by Redelmeier's method the fixed shapes that a group leaves unchanged."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from polyenum import _engine
from polyenum._counting.plan import Plan, Rows, Statistics, Tally
from polyenum._kernels.constants import STOP
from polyenum._kernels.orbits import _orbits
from polyenum._lattices import Lattice
from polyenum._lattices.symmetry import Group
from polyenum._packing.records import Records
from polyenum._properties.table import PROPERTIES
from polyenum._running import Control, Task, new_control
from polyenum._running.kinds import TaskKind, digest
from polyenum._running.shares import WHOLE_TREE, Share, deal, divide
from polyenum._trees.orbits import OrbitTree, most_symmetric_order
from polyenum._trees.quotient import placements, quotient
from polyenum._trees.shapes import count_rows

MOST_POLYOMINO_ORDER = 32
SHARE = 250_000  # nodes in a task, until there are the most shares


def most_order(lattice: Lattice, groups: Iterable[Group] = ()) -> int:
    """For a count that needs only the shapes which these groups leave unchanged."""
    usual = MOST_POLYOMINO_ORDER if _engine.is_tuned(lattice) else lattice.most_order
    return max(usual, most_symmetric_order(lattice, groups))


def expected_shapes(lattice: Lattice, order: int) -> float:
    """About how many fixed shapes there are."""
    return _levels(lattice)[order]


def plan(lattice: Lattice, group: Group, orders: range, statistics: Statistics) -> Plan:
    """Tasks whose rows are an order, the number of each named property, and a count.

    Statistics need a group of two or more moves.
    """
    if statistics.names or statistics.filters:
        assert len(group) > 1
        return [
            Task(MEASURED, (tree, orders[0], statistics.names, share), weight)
            for tree in OrbitTree.each(lattice, group, orders[-1], statistics.filters)
            for share, weight in tree.shares()
        ]
    if len(group) == 1:
        return [
            Task(FIXED, (lattice, order, share), weight)
            for order in orders
            for share, weight in _shares(lattice, order - _engine.levels_by_formula(lattice))
        ]
    return [
        Task(SYMMETRIC, (lattice, tuple(sorted(group)), index, orders[-1], share), weight)
        for index in range(len(placements(lattice, group)))
        for share, weight in _shares(lattice, orders[-1] // len(group) + 2, earlier=2)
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


def _shares(lattice: Lattice, depth: int, earlier: int = 0) -> list[tuple[Share, float]]:
    """The shares of a tree of that depth, each with its nodes. A tree of orbits has several
    roots, so it has enough nodes to deal some levels `earlier`."""
    levels = _levels(lattice)
    nodes = levels[max(depth, 1)]
    shares = divide(levels[earlier:], nodes, SHARE) if nodes > SHARE else [WHOLE_TREE]
    return [(share, nodes / len(shares)) for share in shares]


def _count_fixed(lattice: Lattice, order: int, share: Share, control: Control) -> Rows:
    return [[order, _engine.count_fixed(lattice, order, *share, control)]]


def _count_symmetric(
    lattice: Lattice, moves: Group, placement: int, order: int, share: Share, control: Control
) -> Rows:
    graph, _ = quotient(lattice, frozenset(moves), placement, order)
    found = _orbits.Walker(*graph, order).walk(*share, control)
    return [[size, count] for size, count in enumerate(found) if count]


def _tally_symmetric(
    tree: OrbitTree, least: int, names: tuple[str, ...], share: Share, control: Control
) -> Rows:
    if tree.settled.issuperset(names):
        counts = enumerate(tree.count(share, control))
        return [[n, *[1] * len(names), count] for n, count in counts if count and n >= least]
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


def _symmetric_fingerprint(
    lattice: Lattice, moves: Group, placement: int, order: int, share: Share
) -> list[object]:
    group = frozenset(moves)
    dealt = placements(lattice, group)[placement][0].tolist()
    if share.shares > 1:
        dealt.append(_symmetric_digest(lattice, group, placement, order, share.depth))
    return list(dealt)


@cache
def _fixed_digest(lattice: Lattice, depth: int) -> str:
    """Of the steps, and of what the kernel finds just below the nodes that it deals out."""
    order = depth + _engine.levels_by_formula(lattice)
    found = [_engine.count_fixed(lattice, order, *s, new_control()) for s in deal(depth, 7)]
    return digest(lattice.neighbours, found)


@cache
def _symmetric_digest(
    lattice: Lattice, group: Group, placement: int, order: int, depth: int
) -> str:
    """Of the graph, and of what the kernel finds below a few of the nodes that it deals out."""
    graph, cells = quotient(lattice, group, placement, order)
    shares = [Share(depth, number, 100_003) for number in range(1, 30, 7)]
    found = [_orbits.Walker(*graph, order).walk(*share, new_control()) for share in shares]
    return digest([table.tolist() for table in (*graph, cells)], found)


def _measured_fingerprint(
    tree: OrbitTree, _least: int, _names: tuple[str, ...], share: Share
) -> list[object]:
    centre, _ = placements(tree.lattice, frozenset(tree.moves))[tree.placement]
    return [*centre.tolist(), _tree_digest(tree, share.depth) if share.shares > 1 else None]


@lru_cache(maxsize=256)
def _tree_digest(tree: OrbitTree, depth: int) -> str:
    """As `_symmetric_digest`, with the tree's limits."""
    graph, cells = quotient(*tree.placed)
    found = [tree.count(Share(depth, n, 100_003), new_control()) for n in range(1, 30, 7)]
    return digest([table.tolist() for table in (*graph, cells)], found)


FIXED = TaskKind("fixed", 1, _count_fixed, _fixed_fingerprint)
SYMMETRIC = TaskKind("symmetric", 1, _count_symmetric, _symmetric_fingerprint)
MEASURED = TaskKind("measured-symmetric", 1, _tally_symmetric, _measured_fingerprint)
