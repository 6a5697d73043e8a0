"""The smallest shapes that contain each of a set.

One shape, the root, is held still. For each order in turn, `_kernels/superforms/` looks for the
unions of the root with a placement of each other shape, which need not overlap.

No superform has a cell that only joins the rest, if any two shapes can be moved to touch: the parts
of the union without it could be moved together, and would make a smaller superform. On a tiling
with many classes of cell two shapes may never touch, and those are refused.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyenum import _engine
from polyenum._catalog import Catalog, in_catalogs
from polyenum._kernels.constants import STOP
from polyenum._kernels.superforms import _superforms
from polyenum._packing import records as _records
from polyenum._running import Control, Runner, Task, require_memory
from polyenum._running.shares import Share, deal
from polyenum._shape import Polyform
from polyenum._studies.numbering import Numbering, Sites

MOST_CELLS = 32  # in a given shape
MOST_SHAPES = 5000  # that differ
_MOST_SHARES = 256
_PLACEMENTS_EACH = 1000  # for each share, since fewer make too small a search to divide

# These are as in _kernels/superforms/search.pxd.
_BANNED = 255
_PLACEMENT = np.dtype(
    [("site", "i4"), ("start", "i4"), ("size", "i2"), ("leads", "i2"), ("lacks", "i4")]
)


def superforms(
    shapes: Iterable[Polyform] | Mapping[Any, Polyform],
    kind: str = "free",
    *,
    workers: int | None = None,
    progress: bool | None = None,
    timeout: float | None = None,
) -> Catalog:
    """All the smallest shapes that contain each of some shapes, in canonical form and sorted.

    Args:
        shapes: Up to 5,000 different shapes of one family, of up to 32 cells each.
        kind: The moves by which a shape may be fitted in, and under which superforms are the same.
        workers: Threads; by default, one for each processor.
        progress: Whether to show a bar for each size that is tried, as for `count`.
        timeout: Seconds after which to raise `TimeoutError`.

    Examples:
        >>> from polyenum import generate, superforms
        >>> [len(shape) for shape in superforms(generate(5))]
        [9, 9]
    """
    runner = Runner(workers, progress, timeout=timeout)
    given = _distinct(shapes, kind)
    _check_touching(given, kind)
    root = max(given, key=lambda shape: (len(shape), _spread(shape), shape))
    (images,) = runner.here().gather([Task(_images, (given, kind))])
    for order in itertools.count(len(root)):
        search = _SuperformSearch(root, images, kind, order)
        (placements,) = runner.here().gather([Task(search.place, (runner.workers,))])
        shares = deal(1, min(_MOST_SHARES, 1 + placements // _PLACEMENTS_EACH))
        if found := set().union(*runner.gather([Task(search.walk, (each,)) for each in shares])):
            break
    lattice = root._lattice
    records = _records.stack(lattice, [shape._record for shape in sorted(found)])
    return Catalog._trusted(lattice, lattice.kind(kind), records)


def _distinct(shapes: Any, kind: str) -> list[Polyform]:
    distinct: set[Polyform] = set()
    for shape in itertools.chain.from_iterable(in_catalogs(shapes)):
        if len(shape) > MOST_CELLS:
            raise ValueError(
                f"superforms takes shapes of at most {MOST_CELLS} cells, not {len(shape):,}"
            )
        distinct.add(shape.canonical(kind))
        if len(distinct) > MOST_SHAPES:
            raise ValueError(f"superforms takes at most {MOST_SHAPES:,} different shapes")
    if not distinct:
        raise ValueError("superforms needs at least one shape")
    return sorted(distinct)


def _check_touching(shapes: list[Polyform], kind: str) -> None:
    lattice = shapes[0]._lattice
    images = np.array([lattice.site_maps[move][1][:, 3] for move in lattice.moves(kind)])
    near = [{cls, *(site[3] for site in own)} for cls, own in enumerate(lattice.neighbours)]
    if all(len(own) == lattice.classes for own in near):
        return
    by_classes = {frozenset(images[:, [s[3] for s in each._sites()]].flat): each for each in shapes}
    for classes, shape in by_classes.items():
        reached = set[int]().union(*(near[cls] for cls in classes))
        if apart := next(filter(reached.isdisjoint, by_classes), None):
            raise ValueError(
                f"superforms needs shapes that can touch, and no {kind} copies of"
                f" {list(shape)} and {list(by_classes[apart])} do"
            )


def _spread(shape: Polyform) -> float:
    """A long shape overlaps the others least, so as the root it leaves the fewest choices."""
    lattice = shape._lattice
    corners = [lattice.position(each) for site in shape._sites() for each in lattice.vertices(site)]
    return float(np.var(corners, axis=0).sum())


def _images(shapes: list[Polyform], kind: str, control: Control) -> list[list[Sites]]:
    wanted = itertools.takewhile(lambda _: not control[STOP], shapes)
    return [[np.array(image._sites()) for image in shape.orientations(kind)] for shape in wanted]


class _SuperformSearch:
    """The tables for one order. Sites are numbered in a box with the root at its middle."""

    def __init__(self, root: Polyform, images: list[list[Sites]], kind: str, order: int) -> None:
        lattice = root._lattice
        self.lattice, self.images, self.kind, self.order = lattice, images, kind, order
        self.spare = order - len(root)
        step = np.abs(np.concatenate(lattice.neighbours))[:, :3].max(axis=0)
        span = np.ptp(np.concatenate([np.concatenate(own) for own in images])[:, :3], axis=0)
        margin = (self.spare + 1) * step + span
        self.root = np.array(root._sites())
        self.root[:, :3] += margin - self.root[:, :3].min(axis=0)
        self.box = Numbering(2 * margin + span + 1, lattice.classes)

    def _distances(self) -> NDArray[np.int16]:
        """From the root. Any that is too far for a cell of a superform is given as the order."""
        neighbours = [np.array(own) for own in self.lattice.neighbours]
        degree = max(map(len, neighbours))
        steps = np.array(
            [np.resize(self.box.numbers(own) - cls, degree) for cls, own in enumerate(neighbours)]
        )
        distances = np.full(self.box.size, self.order, np.int16)
        ring = self.box.numbers(self.root)
        for distance in range(self.spare + 1):
            distances[ring] = distance
            ring = np.unique(ring[:, None] + steps[ring % self.lattice.classes])
            ring = ring[distances[ring] == self.order]
        return distances

    def _symmetries(self, near: Sites) -> list[Sites]:
        """For each move that keeps the root in place, the images of the sites near it."""
        found, sites, own = [], self.box.sites(near), set(self.box.numbers(self.root))
        for move in self.lattice.moves(self.kind):
            image = self.lattice.moved(move, self.root)
            shift = np.append((self.root.min(axis=0) - image.min(axis=0))[:3], 0)
            if set(self.box.numbers(image + shift)) == own:
                found.append(self.box.numbers(self.lattice.moved(move, sites) + shift))
        return found

    def place(self, workers: int, control: Control) -> int:
        """List the placements that could join the root with the cells to spare, and count them."""
        distances = self._distances()
        near = np.flatnonzero(distances <= self.spare)
        symmetries = self._symmetries(near)
        self.grid = np.where(distances > self.spare, np.uint8(_BANNED), distances > 0)
        offsets: list[int] = []
        tables: list[NDArray[Any]] = []
        total = 0
        for own in self.images:
            rows, keys = [], []
            for image in own:
                if control[STOP]:
                    return 0
                steps = self.box.numbers(image - image[0])
                cells = near[near % self.lattice.classes == image[0, 3], None] + steps
                away = distances[cells]
                cost = np.count_nonzero(away, axis=1) + np.maximum(away.min(axis=1) - 1, 0)
                cells = cells[(cost <= self.spare) & (away.max(axis=1) <= self.spare)]
                key, among = cells.sum(axis=1), np.searchsorted(near, cells)
                row = np.zeros(len(cells), _PLACEMENT)
                row["site"], row["start"], row["size"] = cells[:, 0], len(offsets), len(image)
                row["leads"] = key == np.min([to[among].sum(axis=1) for to in symmetries], axis=0)
                offsets += steps.tolist()
                rows.append(row)
                keys.append(key)
            tables.append(np.concatenate(rows)[np.argsort(np.concatenate(keys), kind="stable")])
            total += len(tables[-1])
            # A worker has room for every placement, twice, at each depth.
            each = 2 * (self.spare + 2) * total * _PLACEMENT.itemsize + len(self.grid)
            require_memory(min(workers, _MOST_SHARES) * each, "the search", "use fewer workers")
        self.offsets = np.array(offsets, np.int32)
        self.placements = np.concatenate(tables).view(np.uint8)
        self.ends = np.cumsum([len(table) for table in tables], dtype=np.int64)
        return total

    def walk(self, share: Share, control: Control) -> set[Polyform]:
        root = self.box.numbers(self.root).astype(np.int32)
        tables = self.grid, root, self.offsets, self.placements, self.ends
        found = set()
        for cells in _superforms.unions(*tables, self.order, *share, control):
            if control[STOP]:
                break
            record = _records.pack(self.lattice, self.box.sites(cells).tolist())
            if _engine.is_connected(self.lattice, record):
                found.add(Polyform._trusted(self.lattice, record).canonical(self.kind))
        return found
