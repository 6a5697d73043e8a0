"""A layout as the tables of the beam search, which `_kernels/beam/position.pxd` describes."""

from __future__ import annotations

import itertools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyenum._kernels.beam import _beam
from polyenum._tiling.layout import Layout

STOCK = np.dtype(
    [
        *((name, "i8") for name in ("left", "spare", "size", "perimeter", "worth", "group")),
        ("swing", "i8", 3),
    ]
)
Stack = tuple[NDArray[np.int64], NDArray[np.int64]]  # the piece and the sites of some orientations


class Grid:
    """Numbers the sites in and round a board, so that no piece reaches from one side to another."""

    def __init__(self, layout: Layout) -> None:
        self.layout, lattice = layout, layout.lattice
        near = np.abs([*itertools.chain(*lattice.neighbours)]).max(axis=0)
        spans = [np.ptp(shapes, axis=1).max(axis=0) for _, shapes in layout.stacks]
        reach = np.max([near, *spans], axis=0)[:3].tolist()
        sides = [int(np.ptp(layout.array[:, axis])) + 1 + reach[axis] for axis in range(3)]
        self.classes = 1 << (lattice.classes - 1).bit_length()
        self.strides = [self.classes * math.prod(sides[:axis]) for axis in range(3)] + [1]
        self.margin = sum(a * b for a, b in zip([*reach, self.classes], self.strides, strict=True))
        self.size = self.classes * math.prod(sides) + 2 * self.margin

    def cells(self) -> NDArray[np.int64]:
        """The number of each of the layout's sites."""
        sites = self.layout.array
        return np.asarray((sites - [*sites.min(axis=0)[:3], 0]) @ self.strides + self.margin)

    def around(self) -> NDArray[np.int32]:
        neighbours = self.layout.lattice.neighbours
        steps = np.zeros((self.classes, max(map(len, neighbours))), np.int32)
        for cls, sites in enumerate(neighbours):
            steps[cls, : len(sites)] = np.array(sites) @ self.strides - cls
        return steps

    def colours(self, sites: NDArray[np.int64]) -> NDArray[np.int64]:
        """A chessboard, or the like by class, and stripes along two axes."""
        x, y, z, cls = np.moveaxis(sites, -1, 0)
        parities = np.stack([cls if self.classes > 1 else x + y + z, x, y], axis=-1) & 1
        return np.where(parities, -1, 1)


class Tables:
    """Pieces that are already placed are taken off the board and out of the stocks. An optional
    cell that stays empty is covered by a *gap*, one more piece."""

    def __init__(self, grid: Grid) -> None:
        layout, self.cells, self.around = grid.layout, grid.cells(), grid.around()
        self.gap = len(layout.pieces) if layout.optional else -1
        stacks = [(layout.owners[own], shapes) for own, shapes in layout.stacks]
        if layout.optional:
            singles = np.array([[(0, 0, 0, cls)] for cls in range(layout.lattice.classes)])
            stacks.append((np.full(len(singles), self.gap), singles))
        self.steps, self.owners, self.firsts = _ways(grid, stacks)
        self.roots = np.zeros_like(self.firsts)

        self.stocks = _stocks(layout)
        are_whole = _describe(grid, stacks, self.stocks)
        sizes = set(self.stocks["size"][self.stocks["left"] > 0].tolist())
        # A piece in several parts may lie partly in a pocket.
        self.fillable = _sums(sizes if are_whole else {1})
        # For each piece: its ease, how often it fitted, and how often that shut in a dead pocket.
        self.tallies = np.zeros((len(self.stocks), 3))

        empty = np.delete(self.cells, [*itertools.chain(*layout.placed)])
        self.walls = np.full(grid.size, _beam.OFF_BOARD, np.uint8)
        self.walls[empty] = 0
        near = empty[:, None] + self.around[empty % grid.classes]
        self.walls[empty] = np.count_nonzero(self.walls[near], axis=1)
        self.optional = np.zeros(grid.size, np.uint8)
        self.optional[self.cells] = [site in layout.optional for site in layout.sites]
        self.colours = np.zeros((grid.size, 3), np.int8)
        self.colours[self.cells] = grid.colours(layout.array)


def _ways(grid: Grid, stacks: list[Stack]) -> tuple[NDArray[np.int32], ...]:
    """The steps and the piece of each way, in the trie's order, and where each class starts."""
    longest = max(shapes.shape[1] for _, shapes in stacks)
    span, blocks, owners, classes = 2 * grid.margin + 1, [], [], []
    for pieces, shapes in stacks:
        cells, size = shapes @ grid.strides, shapes.shape[1]
        for anchor in range(size):
            far = sum(np.abs(shapes[..., a] - shapes[:, anchor, None, a]) for a in range(3))
            far += np.arange(size) != anchor
            keys = np.sort(far * span + (cells - cells[:, anchor, None] + grid.margin), axis=1)
            blocks.append(np.zeros((len(pieces), longest), np.int32))
            blocks[-1][:, :size] = keys % span - grid.margin
            owners.append(pieces)
            classes.append(shapes[:, anchor, 3])
    steps, cls = np.concatenate(blocks), np.concatenate(classes)
    order = np.argsort(steps.view(f"V{4 * longest}").ravel(), kind="stable")
    order = order[np.argsort(cls[order], kind="stable")]
    firsts = np.searchsorted(cls[order], np.arange(grid.classes + 1))
    return steps[order], np.concatenate(owners)[order].astype(np.int32), firsts.astype(np.int32)


def _stocks(layout: Layout) -> NDArray[Any]:
    """With the copies of each piece."""
    ranges, cells = list(layout.ranges), len(layout.sites)
    if layout.optional:
        areas = np.array([len(piece.shape) for piece in layout.pieces]) @ np.array(ranges)
        ranges.append((max(0, cells - areas[1]), min(len(layout.optional), cells - areas[0])))
    least, most = np.array(ranges).T
    for (piece,) in layout.fitting_placed.values():
        least[piece], most[piece] = max(0, least[piece] - 1), most[piece] - 1
    stocks = np.zeros(len(ranges), STOCK)
    stocks["left"], stocks["spare"] = most, most - least
    return stocks


def _describe(grid: Grid, stacks: list[Stack], stocks: NDArray[Any]) -> bool:
    """Fill in each piece's size, perimeter and swing. Return whether all are connected."""
    around, are_whole = grid.around(), True
    for pieces, shapes in stacks:
        size, one = shapes.shape[1], np.unique(pieces, return_index=True)[1]
        cells = shapes[one] @ grid.strides
        near = cells[..., None] + around[shapes[one, :, 3]]
        meets = near[..., None] == cells[:, None, None, :]
        stocks["size"][pieces] = size
        stocks["perimeter"][pieces[one]] = (~meets.any(axis=3)).sum(axis=(1, 2))
        np.add.at(stocks["swing"], pieces, 16 * grid.colours(shapes).sum(axis=1) ** 2)
        joined, reached = meets.any(axis=2), cells == cells[:, :1]
        for _ in range(size):
            reached |= (joined & reached[:, None, :]).any(axis=2)
        are_whole &= bool(reached.all())
    owners = np.concatenate([pieces for pieces, _ in stacks])
    stocks["swing"] //= np.bincount(owners, minlength=len(stocks)).clip(1)[:, None]
    return are_whole


def _sums(sizes: set[int]) -> NDArray[np.uint8]:
    """For each size of pocket, whether pieces of these sizes can add up to it."""
    made = [True]
    for area in range(1, _beam.MOST_POCKET + 1):
        made.append(any(made[area - size] for size in sizes if size <= area))
    return np.array(made, np.uint8)
