"""Lists shapes that must have some symmetry by growing orbits."""

from __future__ import annotations

import itertools
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyenum import _engine
from polyenum._caching import cached_property
from polyenum._lattices import Lattice
from polyenum._lattices.symmetry import AnyKind, Group, Matrix, product, subgroups
from polyenum._packing import records as _records
from polyenum._packing.records import Records
from polyenum._properties import feasibility
from polyenum._properties.table import (
    PROPERTIES,
    SETTLED,
    Filters,
    Passing,
    settled_by,
)
from polyenum._running import Control, Runner, Task, new_control
from polyenum._running.shares import Share
from polyenum._trees.orbits import OrbitTree, most_symmetric_order
from polyenum._trees.shapes import EmptyTree, ShapeTree, TightTree

SHORT = 0.4  # of a family's highest order: up to there a search ends before orbits are set up
SAMPLED_FROM = 16  # shares of a tree, from which one is walked beforehand to size the catalog


def _least_groups(lattice: Lattice, filters: Filters) -> list[Group]:
    """Groups of two or more moves, one of which leaves each passing shape unchanged; else none."""
    wanted = [(name, passing) for name, passing in filters if name in SETTLED]
    groups = [
        group
        for group in (subgroups(lattice.group) if wanted else ())
        if all(settled_by(lattice, group)[name] in passing for name, passing in wanted)
    ]
    return [each for each in groups if len(each) > 1 and not any(g < each for g in groups)]


def choose_trees(
    order: Any, lattice: Lattice, kind: AnyKind, filters: Filters
) -> list[ShapeTree | SymmetricListing]:
    """One for each of a user's orders at which a shape may pass. Orbits are grown if only
    symmetric shapes do, and that pays."""
    short = SHORT * lattice.most_order
    groups = [] if isinstance(order, int) and order <= short else _least_groups(lattice, filters)
    visited = feasibility.most_order(lattice, kind, filters)
    grown = most_symmetric_order(lattice, groups) if groups else 0
    trees: list[ShapeTree | SymmetricListing] = []
    for size in feasibility.read_orders(order, lattice, kind, filters, max(visited, grown)):
        whole = ShapeTree.of(lattice, size, kind, filters)
        if not isinstance(whole, EmptyTree):
            grows = short < size <= grown and not (size <= visited and whole.is_short())
            trees.append(SymmetricListing(whole) if grows else whole)
    return trees


@cache
def _rivals(moves: Group, group: Group) -> tuple[Matrix, ...]:
    """One of a kind's moves for each other orientation of a shape with that symmetry."""
    return tuple(
        sorted({min(product(move, own) for own in group & moves) for move in moves - group})
    )


@dataclass(frozen=True)
class SymmetricListing:
    """Stands in for a search whose filters pass only symmetric shapes."""

    whole: ShapeTree

    @property
    def lattice(self) -> Lattice:
        return self.whole.lattice

    @property
    def kind(self) -> AnyKind:
        return self.whole.kind

    @cached_property
    def record_length(self) -> int:
        return _records.longest(self.lattice, self.whole.order)

    @cached_property
    def _trees(self) -> dict[OrbitTree, list[tuple[Share, float]]]:
        lattice, order, filters = self.lattice, self.whole.order, self.whole.filters
        limits = dict(filters)
        if isinstance(self.whole, TightTree):  # other filters, too, may limit the box
            sides = zip(*feasibility.boxes(lattice, order, self.kind, filters), strict=True)
            limits.update(zip(feasibility.SIDES, map(Passing.of, map(set, sides)), strict=False))
        return {
            tree: tree.shares()
            for group in _least_groups(lattice, filters)
            for tree in OrbitTree.each(lattice, group, order, tuple(limits.items()))
        }

    def _passing(
        self, tree: OrbitTree, share: Share, control: Control
    ) -> list[tuple[Records, list[int]]]:
        """Batches of the canonical forms in a share that pass. With each come the rows that have
        more symmetry than the tree's, and so may be in another tree too."""
        found = []

        def measured(records: Records, name: str) -> NDArray[np.integer]:
            return _engine.measure(self.lattice, records, PROPERTIES[name], control)

        def keep(records: Records, _orders: Records) -> None:
            for name, passing in self.whole.filters:  # there is one, so the lent rows are copied
                numbers = measured(records, name)
                kept = [number for number in set(numbers.tolist()) if number in passing]
                records = records[np.isin(numbers, kept)]
            shared = measured(records, "symmetry_order") > len(tree.moves)
            found.append((records, np.flatnonzero(shared).tolist()))

        rivals = _rivals(self.lattice.kinds[self.kind], frozenset(tree.moves))
        tree.visit(self.whole.order, keep, share, control, rivals)
        return found

    def expected_shapes(self) -> float:
        """An estimate that leaves out the small trees."""
        return sum(
            len(shares) * len(records)
            for tree, shares in self._trees.items()
            if len(shares) >= SAMPLED_FROM
            for records, _ in self._passing(tree, shares[-1][0], new_control())
        )

    def chunks(self, runner: Runner) -> Generator[Records, None, None]:
        """The records, tree by tree."""
        tasks = [
            Task(self._passing, (tree, share), weight)
            for tree, shares in self._trees.items()
            for share, weight in shares
        ]
        seen: set[bytes] = set()  # about the square root of all that are listed
        with closing(runner.stream(tasks, sum(task.weight for task in tasks))) as results:
            for records, shared in itertools.chain.from_iterable(results):
                repeats = [row for row in shared if records[row].tobytes() in seen]
                seen.update(records[row].tobytes() for row in shared)
                if len(records) > len(repeats):
                    yield np.delete(records, repeats, axis=0)
