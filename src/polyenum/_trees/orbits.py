"""The tree in which the shapes that one placed group leaves unchanged grow, as orbits of cells."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import NDArray

from polyenum._kernels.orbits import _orbits
from polyenum._lattices import CellType, Lattice
from polyenum._lattices.symmetry import Group, Matrix, identity
from polyenum._packing import records as _records
from polyenum._packing.records import Records
from polyenum._properties.feasibility import SIDES
from polyenum._properties.table import Filters, properties_of
from polyenum._running import Control, new_control
from polyenum._running.shares import MOST_SHARES, NODES_EACH, WHOLE_TREE, Share, divide
from polyenum._trees.quotient import joints, placements, quotient, views

MOST_ORDERS = {
    2: 76,
    3: 40,
    4: 24,
    5: 20,
}  # by dimension: the graph of orbits fills a ball of that radius
BATCH = 1 << 20  # bytes of records that the kernel hands over at a time: they stay in the cache
UNLIMITED = 1 << 20  # above any perimeter
COUNTED = 30_000  # nodes, past which the size of a tree is extrapolated
SHARE = 2_000_000  # nodes in a task, until there are the most shares


def most_symmetric_order(lattice: Lattice, groups: Iterable[Group]) -> int:
    """Two moves reach the order of the family's search, and more moves further in proportion."""
    moves = max(2, min(map(len, groups), default=2))
    return min(lattice.most_order * moves // 2, MOST_ORDERS[lattice.dimension])


@dataclass(frozen=True)
class OrbitTree:
    lattice: Lattice
    moves: tuple[Matrix, ...]  # the group, sorted
    placement: int
    order: int  # the most cells
    box: tuple[int, ...] | None  # the rising sides of a box that a record must fit, if turned
    hereditary: str | None  # "is_tree" or "is_snake", if only such shapes are grown
    most_cycles: int | None = None  # if shapes are counted by their cycles
    _: KW_ONLY
    outline: tuple[int, int] | None = None  # the most perimeter and site perimeter

    @classmethod
    def each(cls, lattice: Lattice, group: Group, order: int, filters: Filters) -> list[OrbitTree]:
        """A tree for each placement, less branches in which no orientation passes the filters."""
        passing = dict(filters)
        hereditary = next(
            (n for n in ("is_snake", "is_tree") if n in passing and 0 not in passing[n]), None
        )
        sides = [
            max(passing[side].below(order + 1), default=0) if side in passing else order
            for side in SIDES[: lattice.dimension]
        ]
        perimeter, sites = (
            min(UNLIMITED, passing[name].highest) if name in passing else UNLIMITED
            for name in ("perimeter", "site_perimeter")
        )
        if lattice.dimension == 2 and {"width", "perimeter"} <= set(properties_of(lattice)):
            # Each row and each column of squares has two ends, and kings touch four corners too.
            ends = perimeter if lattice.joins_by_sides else min(perimeter, sites - 4)
            longest = min(ends, sites) // 2 - 1
            sides = [min(*sides, ends // 4, longest), min(max(sides), longest)]
        if not lattice.joins_by_sides:
            perimeter = UNLIMITED  # a link to an empty cell need not cross a side
        outline = (perimeter, sites) if min(perimeter, sites) < UNLIMITED else None
        if lattice.dimension == 2 and any(move[0][0] == 0 for move in group):
            sides = [min(sides)] * 2  # the box is square
        flat = [1] * (3 - lattice.dimension)
        box = (*flat, *sorted(side + lattice.margin for side in sides))
        limits = box if min(sides) < order else None, hereditary, 0 if hereditary else None
        return [
            cls(lattice, tuple(sorted(group)), placement, order, *limits, outline=outline)
            for placement in range(len(placements(lattice, group)))
        ]

    @property
    def settled(self) -> set[str]:
        """The properties that are true of every shape in the tree."""
        return {self.hereditary, "is_tree"} if self.hereditary else set()

    @property
    def placed(self) -> tuple[Lattice, Group, int, int]:
        return self.lattice, frozenset(self.moves), self.placement, self.order

    def may_have(self, orders: range) -> bool:
        """False if the sizes of its orbits add up to none of the orders."""
        divisor = int(np.gcd.reduce(quotient(*self.placed)[0].sizes))
        return divisor > 0 and any(order % divisor == 0 for order in orders)

    def _views(self, rivals: tuple[Matrix, ...]) -> tuple[NDArray[np.int16], NDArray[np.int16]]:
        return views(*self.placed, (identity(self.lattice.dimension), *rivals))

    def _extents(self) -> NDArray[np.int16]:
        """The corners of each orbit's box."""
        sites, extents = (table[0] for table in self._views(()))
        if self.lattice.leans:  # the box of a record is not the one that filters speak of
            periods, corners = np.array(self.lattice.periods), np.min(self.lattice.tiles, axis=1)
            cells = (sites[..., :2] @ periods + corners[sites[..., 3]]) // np.gcd.reduce(
                periods, None
            )
            extents = np.zeros_like(extents)
            extents[:, :2], extents[:, 4:6] = cells.min(axis=1), cells.max(axis=1)
        return extents  # type: ignore[no-any-return]

    def _walker(self, order: int, by_cycles: NDArray[np.uint64] | None = None) -> _orbits.Walker:
        graph, first = quotient(*self.placed)
        walker = _orbits.Walker(*graph, order)
        if self.box:
            walker.keep_in_box(self._extents(), self.box)
        if self.outline:
            walker.keep_outline(*self.outline)
        if self.most_cycles is not None:
            # Sticks make a path just when their own graph of neighbours is one.
            snakes = self.hereditary == "is_snake"
            by_class = joints(self.lattice, self.lattice.cell_type is CellType.STICK and not snakes)
            counts = self._no_counts() if by_cycles is None else by_cycles
            walker.count_cycles(by_class[first[:, -1]], snakes, counts)
        return walker

    def _no_counts(self) -> NDArray[np.uint64]:
        return np.zeros((self.order + 1, 1 + (self.most_cycles or 0)), np.uint64)

    def _nodes(self) -> float:
        """About how many: counted for shapes of fewer cells, then extrapolated."""
        step, earlier = min(len(self.moves), 12), 1
        for order in range(self.order % step or step, self.order + 1, step):
            nodes = self._walker(order).nodes(new_control())
            if nodes > COUNTED and order > 2 * step:
                break
            earlier = max(nodes, 1)
        steps = (self.order - order) // step
        most = [math.log1p(nodes) + steps * math.log(max(1, nodes / earlier))]
        # The first levels feel no limit. Each orbit of a box or an outline is at most one choice.
        if self.box:
            most.append(0.62 * math.prod(self.box) * self.lattice.classes / len(self.moves))
        if self.outline:
            most.append(4 + 1.2 * min(self.outline) / len(self.moves))
        return math.exp(min(most))

    def shares(self) -> list[tuple[Share, float]]:
        """Shares of about equal cost, each with about its nodes."""
        nodes = self._nodes()
        if nodes <= SHARE:
            return [(WHOLE_TREE, nodes + 1)]
        walker, levels = self._walker(self.order), [1]
        while 0 < levels[-1] < NODES_EACH * min(MOST_SHARES, nodes / SHARE + 1):
            levels.append(walker.nodes_at(len(levels), new_control()))
        # A tree that its limits keep thin is dealt where it is widest.
        shares = divide(levels[: 2 + int(np.argmax(levels[1:]))], nodes, SHARE)
        return [(share, nodes / len(shares)) for share in shares]

    def count(self, share: Share, control: Control) -> list[int]:
        """The shapes of each order from 0."""
        return self._walker(self.order).walk(*share, control)

    def count_by_cycles(self, share: Share, control: Control) -> NDArray[np.uint64]:
        """The shapes of each order and each number of cycles, from 0."""
        counts = self._no_counts()
        self._walker(self.order, counts).walk(*share, control)
        return counts

    def count_by_box(self, share: Share, control: Control) -> list[list[int]]:
        """Rows of an order, a width, a height and a count, for flat shapes that have a `box`."""
        assert self.box
        counts = np.zeros((self.order + 1, *[max(self.box) + 1] * 2), np.uint64)
        walker, margin = self._walker(self.order), self.lattice.margin
        walker.count_boxes(counts)
        walker.walk(*share, control)
        found = np.argwhere(counts).tolist()
        return [[n, w - margin, h - margin, int(counts[n, w, h])] for n, w, h in found]

    def visit(
        self,
        least: int,
        take: Callable[[Records, Records], None],
        share: Share,
        control: Control,
        rivals: tuple[Matrix, ...] = (),
    ) -> None:
        """Lend `take` the records and orders of the shapes with at least so many cells, in batches.

        A shape is left out if one of the moves `rivals` gives it an earlier orientation.
        """
        _records.check_searchable(self.lattice, self.order)
        length = _records.longest(self.lattice, self.order)
        rows = np.empty((BATCH // length + 1, length), np.uint8)
        orders = np.empty(len(rows), np.uint8)
        walker = self._walker(self.order)
        tables = (*self._views(rivals), self.lattice.classes)
        walker.draw(*tables, least, rows, orders, lambda found: take(rows[:found], orders[:found]))
        walker.walk(*share, control)
