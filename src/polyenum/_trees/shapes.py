"""The tree of a Redelmeier search that visits shapes: its size, and its division into tasks."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from polyenum import _engine
from polyenum._caching import cached_property
from polyenum._kernels.constants import STOP, VALUES, WORK
from polyenum._lattices import Lattice
from polyenum._lattices.symmetry import AnyKind
from polyenum._packing import records as _records
from polyenum._properties import feasibility
from polyenum._properties.table import PROPERTIES, Filters
from polyenum._running import Control, Task, new_control
from polyenum._running.kinds import TaskKind, digest
from polyenum._running.shares import Share, divide

# Nodes of the tree, all at one depth: each row is the path to one.
Paths = NDArray[np.uint16]

ROOT: Paths = np.zeros((1, 0), np.uint16)
SAMPLE = 2000  # nodes kept at each depth while the tree is sized
SUBTREE = 1000  # at most about this many nodes hang below each path of a chunk
CHUNK = 200_000  # nodes that one call of the kernel visits, on average
CHUNK_BYTES = 1 << 26  # or fewer nodes, if their records would take more than this
SHARE = 50 * CHUNK
# A tight search pays up to these, for each cell of the shape. Polyominoes leave the tuned kernel
# for it, so it must cut more of their tree.
BOX_CELLS, POLYOMINO_BOX_CELLS = 1.4, 1.25
PERIMETER = 1.4
FEW_FILLINGS = 200_000  # of its boxes, which a tight search visits before orbits are even set up
# Seconds for a node: in the polyominoes' kernel, in the general one, and in a tight search.
TUNED_NODE, NODE, TIGHT_NODE = 3e-8, 1.2e-7, 4e-7
SIZING = 7e-5  # seconds to take a sample one level down from the root


def count_rows(columns: Sequence[NDArray[np.integer]]) -> dict[tuple[int, ...], int]:
    """How often each row occurs, in columns of small numbers."""
    sizes = [int(column.max()) + 1 for column in columns]
    found, counts = np.unique(np.ravel_multi_index(columns, sizes), return_counts=True)
    values = np.transpose(np.unravel_index(found, sizes)).tolist()
    return dict(zip(map(tuple, values), counts.tolist(), strict=True))


@dataclass(frozen=True)
class ShapeTree:
    lattice: Lattice
    order: int
    kind: AnyKind
    filters: Filters

    @staticmethod
    def of(lattice: Lattice, order: int, kind: AnyKind, filters: Filters) -> ShapeTree:
        """The search with the smallest tree. All give the same shapes in the same order."""
        if not feasibility.can_pass(lattice, order, kind, filters):
            return EmptyTree(lattice, order, kind, filters)
        _records.check_searchable(lattice, order)
        tight = TightTree(lattice, order, kind, filters)
        tight._check_values(dict(filters))
        return tight if tight.pays() else ShapeTree(lattice, order, kind, filters)

    @cached_property
    def _boxes(self) -> list[feasibility.Box]:
        return list(feasibility.boxes(self.lattice, self.order, self.kind, self.filters))

    @cached_property
    def _sides(self) -> tuple[int, ...]:
        """The longest that pass. A limit on one side, or on the perimeter, may bound the others."""
        limited = self._room or {*feasibility.SIDES, "perimeter"} & set(dict(self.filters))
        return tuple(map(max, zip(*self._boxes, strict=True))) if limited else ()

    @property
    def _room(self) -> _engine.Room | None:
        return None

    @property
    def _task_kind(self) -> TaskKind[list[list[int]]]:
        return VISIT

    @property
    def _fillings(self) -> float:
        """The ways to choose the cells in its boxes, if the search keeps to those."""
        return math.inf

    def is_short(self) -> bool:
        """Whether it is known to end so soon that no other way to list is worth planning."""
        return self._fillings <= FEW_FILLINGS

    @property
    def record_length(self) -> int:
        return _records.longest(self.lattice, self.order)

    def _check_values(self, names: Iterable[str]) -> None:
        """The kernels hold a property in a byte. Past a family's order, the box is small enough."""

        def fits(name: str, order: int) -> bool:
            return max(PROPERTIES[name].values(self.lattice, order), default=0) < VALUES

        for name in names:
            if self.order <= self.lattice.most_order and not fits(name, self.order):
                most = next(n for n in range(self.order, 0, -1) if fits(name, n))
                raise ValueError(
                    f"a search takes the {name} of a {self.lattice.family} only up to order {most},"
                    f" since it must be under {VALUES}; read it from a catalog or from batches"
                )

    def _walk(
        self, paths: Paths, depth: int, length: int, keys: tuple[str, ...], control: Control
    ) -> memoryview | int:
        moves = self.lattice.kinds[self.kind]
        walker = _engine.walker(
            self.lattice, self.order, moves, self.filters, self._sides, self._room
        )
        return walker.walk(np.ascontiguousarray(paths), depth, length, keys, control)

    def _rows(
        self, paths: Paths, depth: int, length: int, keys: tuple[str, ...], control: Control
    ) -> NDArray[np.uint8]:
        rows = self._walk(paths, depth, length, keys, control)
        assert isinstance(rows, memoryview)
        return np.frombuffer(rows, np.uint8).reshape(-1, length)

    def _descend(self, paths: Paths, depth: int) -> Paths:
        if depth == paths.shape[1]:
            return paths
        return self._rows(paths, depth, 2 * depth, (), new_control()).view(np.uint16)

    def records(self, paths: Paths, control: Control) -> NDArray[np.uint8]:
        return self._rows(paths, self.order, self.record_length, (), control)

    def _count(self, paths: Paths, control: Control) -> int:
        return int(self._walk(paths, self.order, 0, (), control))

    @cached_property
    def _estimate(self) -> tuple[list[float], Paths]:
        """About how many nodes each depth has, and a sample of the deepest.

        Each level is thinned to an even sample before the next is grown from it.
        """
        levels, paths = [1.0], ROOT
        for depth in range(1, self.order):
            children = self._descend(paths, depth)
            levels.append(levels[-1] * len(children) / max(1, len(paths)))
            kept = min(SAMPLE, len(children))
            paths = children[(2 * np.arange(kept) + 1) * len(children) // max(1, 2 * kept)]
        return levels, paths

    def expected_shapes(self) -> float:
        """An estimate of the number of shapes found, or 0 if they are too rare to tell."""
        levels, sample = self._estimate
        found = self._count(sample, new_control())
        return found * levels[-1] / len(sample) if found >= 20 else 0.0

    def _nodes_below(self, depth: int) -> float:
        levels, _ = self._estimate
        last = levels[-1] * levels[-1] / max(1.0, levels[-2:][0])
        return (sum(levels[depth:]) + last) / max(1.0, levels[depth])

    @cached_property
    def _chunking(self) -> tuple[int, int]:
        """The depth at which the tree is cut into chunks, and the paths in a chunk."""
        levels, _ = self._estimate
        # Past a depth where the sample died out, nothing is known of the tree.
        known = [depth for depth in range(self.order) if levels[depth]]
        depth = next((depth for depth in known if self._nodes_below(depth) <= SUBTREE), known[-1])
        nodes = min(CHUNK, CHUNK_BYTES // self.record_length)
        return depth, math.ceil(nodes / max(SUBTREE / 8, self._nodes_below(depth)))

    def _chunks(self, paths: Paths) -> Iterator[Paths]:
        """The chunks below some paths, in the order of the search, in flat memory."""
        depth, size = self._chunking
        for start in range(0, len(paths), size):
            part = paths[start : start + size]
            if paths.shape[1] >= depth:
                yield part
            else:
                # Short steps come first, so that the last one fills its chunks.
                yield from self._chunks(
                    self._descend(part, paths.shape[1] + 1 + (depth - paths.shape[1] - 1) % 3)
                )

    def listing(self) -> tuple[Iterator[Task[NDArray[np.uint8]]], float]:
        """Tasks that give the records in order, and about their total weight."""
        brief = not self.filters  # a filter may search, or make the tree uneven
        chunks = self._chunks(ROOT)
        tasks = (Task(self.records, (chunk,), len(chunk), brief=brief) for chunk in chunks)
        return tasks, self._estimate[0][self._chunking[0]]

    def tallying(self, keys: tuple[str, ...]) -> list[Task[list[list[int]]]]:
        """Tasks of about equal cost whose tallies add up."""
        self._check_values(keys)
        levels, _ = self._estimate
        nodes = self._nodes_below(0)
        shares = divide(levels[: self._chunking[0] + 1], nodes, SHARE)
        return [Task(self._task_kind, (self, keys, share), nodes / len(shares)) for share in shares]

    def cost_of_sizing(self) -> float:
        """About the seconds that `cost` itself takes."""
        return SIZING * (self.order + min(self.order**2, self._fillings))

    def cost(self, keys: tuple[str, ...]) -> float:
        """About the seconds that `tallying` takes."""
        pace = TIGHT_NODE if self._room else TUNED_NODE if _engine.is_tuned(self.lattice) else NODE
        return pace * sum(task.weight for task in self.tallying(keys))

    def digest(self, depth: int) -> str:
        """Of the paths to a depth, the steps that give them meaning, and some canonical forms."""
        small = ShapeTree(self.lattice, 5, self.kind, ()).records(ROOT, new_control())
        return digest(self._descend(ROOT, depth).tolist(), self.lattice.neighbours, small.tolist())

    def _tally(self, keys: tuple[str, ...], share: Share, control: Control) -> list[list[int]]:
        """Rows of the keys' values and their count."""
        totals: Counter[tuple[int, ...]] = Counter()
        for chunk in self._chunks(self._descend(ROOT, share.depth)[share.number :: share.shares]):
            if control[STOP]:
                break
            control[WORK] += round(len(chunk) * self._nodes_below(chunk.shape[1]))
            if not keys:
                totals[()] += self._count(chunk, control)
            elif len(rows := self._rows(chunk, self.order, len(keys), keys, control)):
                totals.update(count_rows(list(rows.T)))
        return [[*values, count] for values, count in totals.items()]


class EmptyTree(ShapeTree):
    """For filters that no shape can pass."""

    @property
    def _fillings(self) -> float:
        return 0

    def expected_shapes(self) -> float:
        return 0.0

    def listing(self) -> tuple[Iterator[Task[NDArray[np.uint8]]], float]:
        return iter(()), 0.0

    def tallying(self, keys: tuple[str, ...]) -> list[Task[list[list[int]]]]:
        return []


class TightTree(ShapeTree):
    """For shapes that nearly fill their box or are convex. It cuts branches with too many gaps.

    So its shares hold other nodes than those of a plain search, and are tasks of another kind.
    """

    @cached_property
    def _room(self) -> _engine.Room:
        left = feasibility.values_left(self.lattice, self.order, self.filters)
        perimeter = max(left.get("perimeter", [0]))
        return _engine.Room(
            cells=max(feasibility.cells_in(self.lattice, box) for box in self._boxes),
            perimeter=perimeter if perimeter <= PERIMETER * self.order else 0,
            convex=left.get("is_convex") == {True},
        )

    @property
    def _task_kind(self) -> TaskKind[list[list[int]]]:
        return VISIT_TIGHT

    def pays(self) -> bool:
        if self.lattice.leans:  # gaps are counted in a record's box, which leans
            return False
        # Only the tuned kernel can fold a cube.
        if (
            not self.filters
            or not self._boxes
            or (_engine.is_tuned(self.lattice) and self.order <= 6)
        ):
            return False
        if self.order > self.lattice.most_order or self._room.convex or self._room.perimeter:
            return True
        share = POLYOMINO_BOX_CELLS if _engine.is_tuned(self.lattice) else BOX_CELLS
        return self._room.cells <= share * self.order

    @property
    def _fillings(self) -> float:
        sizes = (feasibility.cells_in(self.lattice, box) for box in self._boxes)
        return sum(math.comb(cells, self.order) for cells in sizes)

    @cached_property
    def record_length(self) -> int:
        places = max(math.prod(s + self.lattice.margin for s in box) for box in self._boxes)
        return _records.length(places * self.lattice.classes)


_digest = lru_cache(maxsize=64)(ShapeTree.digest)


def _fingerprint(search: ShapeTree, _keys: tuple[str, ...], share: Share) -> str | None:
    return _digest(search, share.depth) if share.shares > 1 else None


VISIT = TaskKind("visit", 1, ShapeTree._tally, _fingerprint)
VISIT_TIGHT = TaskKind("visit-tight", 1, ShapeTree._tally, _fingerprint)
