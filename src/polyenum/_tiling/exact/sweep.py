"""Lays a problem's states out as bits, for the kernel's sweep."""

from __future__ import annotations

import heapq

import numpy as np
from numpy.typing import NDArray

from polyenum._kernels.constants import MEMORY
from polyenum._kernels.cover import _cover
from polyenum._running import Control
from polyenum._tiling.exact.cover import Cover

Array = NDArray[np.int64]
Masks = NDArray[np.uint64]


class _Fields:
    """Where each item is in a state: a bit while it matters, or a counter throughout."""

    def __init__(self, cover: Cover, step_of: Array) -> None:
        arrays, items = cover.arrays, len(cover.bounds)
        least, most = arrays.bounds.T
        self.owner = np.repeat(np.arange(len(step_of)), np.diff(arrays.starts))  # of each use
        self.item, self.units = arrays.uses[:-1].T.astype(np.int64)
        self.opens, self.closes = np.full(items, cover.swept), np.full(items, -1)
        np.minimum.at(self.opens, self.item, step_of[self.owner])
        np.maximum.at(self.closes, self.item, step_of[self.owner])
        sizes = np.bincount(self.owner[self.item < cover.swept], minlength=len(step_of))
        possible = np.zeros(items, np.int64)  # the most of an item that any cover could use
        np.maximum.at(possible, self.item, cover.swept * self.units // sizes[self.owner])

        met = self.closes >= 0
        self.is_bit = met & (most == 1)
        counted = met & (most > 1) & ((least > 0) | (most < possible))
        self.shift = np.full(items, -1)
        self.first = self.guard = self.slack = used = 0
        for item in np.flatnonzero(counted).tolist():
            # It starts so high that one unit past the most sets the guard bit above it.
            low, high = cover.bounds[item]
            length = high.bit_length()
            self.shift[item] = used = used if used % 64 + length < 64 else used + -used % 64
            self.first |= ((1 << length) - 1 - high) << used
            self.slack |= (high + 1 - low) << used
            self.guard |= 1 << (used + length)
            used += length + 1
        self.words = self._share_bits(used) // 64 + 1

    def _share_bits(self, used: int) -> int:
        """Give each item a bit that is free while it is open. Return the bits in a state."""
        items = np.flatnonzero(self.is_bit)
        items = items[np.argsort(self.opens[items], kind="stable")]
        free: list[tuple[int, int]] = []  # bits, by the step after which they may be used again
        shifts = []
        for opens, closes in zip(
            self.opens[items].tolist(), self.closes[items].tolist(), strict=True
        ):
            if free and free[0][0] < opens:
                shifts.append(heapq.heappop(free)[1])
            else:
                shifts.append(used)
                used += 1
            heapq.heappush(free, (closes, shifts[-1]))
        self.shift[items] = shifts
        return used

    def add(self, masks: Masks, rows: Array, items: Array, units: Array | int = 1) -> None:
        """Add units of each item to its row's mask."""
        word, shift = np.divmod(self.shift[items], 64)
        np.add.at(masks, (rows, word), (np.asarray(units) << shift).astype(np.uint64))


def sweeper(
    cover: Cover, control: Control, random: np.random.Generator | None = None
) -> tuple[_cover.Sweep, list[int]]:
    """A new sweep, perhaps shuffled, and the option that each of its numbers stands for.

    The problem must have no links, and must not be hopeless.
    """
    arrays, steps, count = cover.arrays, cover.swept, len(cover.options)
    step_of = np.minimum.reduceat(arrays.uses[:-1, 0], arrays.starts[:-1]).astype(np.int64)
    fields = _Fields(cover, step_of)
    size = 8 * fields.words * (2 * count + 6 * steps)
    if size > control[MEMORY]:
        raise MemoryError("the board is too wide to sweep")

    order = np.arange(count) if random is None else random.permutation(count)
    order = order[np.argsort(step_of[order], kind="stable")]
    row_of = np.empty(count, np.int64)
    row_of[order] = np.arange(count) + step_of[order]  # each step ends with a row of zeros
    starts = np.append(0, np.cumsum(np.bincount(step_of, minlength=steps) + 1)).astype(np.int32)
    options = np.zeros((count + steps, 2, fields.words), np.uint64)
    for mask, kept in enumerate((fields.is_bit[fields.item], fields.shift[fields.item] >= 0)):
        rows = row_of[fields.owner[kept]]
        fields.add(options[:, mask], rows, fields.item[kept], fields.units[kept])

    masks = np.zeros((steps, 4, fields.words), np.uint64)
    must_be_set, forget, in_use, wanted = masks.transpose(1, 0, 2)
    for closing, lasting, chosen in (
        (forget, in_use, fields.is_bit),
        (must_be_set, wanted, fields.is_bit & (arrays.bounds[:, 0] > 0)),
    ):
        items = np.flatnonzero(chosen)
        fields.add(closing, fields.closes[items], items)
        fields.add(lasting, fields.opens[items], items)
        np.bitwise_xor.accumulate(lasting ^ closing, out=lasting)

    numbers = fields.first, fields.guard, fields.slack
    data = b"".join(number.to_bytes(8 * fields.words, "little") for number in numbers)
    whole = np.frombuffer(data, np.uint64).reshape(3, -1)
    option_of = np.full(count + steps, -1)
    option_of[row_of] = np.arange(count)
    sweep = _cover.Sweep(options, starts, masks, whole, int(control[MEMORY]) - size)
    return sweep, option_of.tolist()
