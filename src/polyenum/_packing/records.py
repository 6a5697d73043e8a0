"""Packing sites into records and back. `_kernels/common/record.pxd` describes the layout."""

from __future__ import annotations

import math
import struct
from collections.abc import Collection
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from polyenum._checks.errors import ShapeError
from polyenum._lattices import Lattice, Site

Records = NDArray[np.uint8]  # one in each row

BOX = struct.Struct("<3H")
MOST_SIDE = 4096
MOST_SITES = MOST_SIDE**2
MOST_BITS = 1 << 27  # of a record, as in the kernels
MOST_SEARCHED = 1 << 17  # bytes in each record of a search, which holds thousands at a time
ZERO, ONE = b"01"

_BITS_OF = [tuple(bit for bit in range(8) if byte >> bit & 1) for byte in range(256)]
_MARKS = str.maketrans("01", ".#")
_DIGITS = bytes.maketrans(b".#", b"01")
_CELLS_FIRST = bytes(255 - int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def length(sites: int) -> int:
    """The bytes in a record whose box has this many sites."""
    return BOX.size + (sites + 7) // 8


def _largest_box(lattice: Lattice, order: int) -> list[int]:
    """No shape's box has more places, or a side that is longer than all of these together."""
    reach = max(map(sum, lattice.reach))
    step = max(sum(map(abs, site[:3])) for sites in lattice.neighbours for site in sites)
    # Each cell adds at most so much to the sum of the sides, and the most even box is largest.
    total = lattice.dimension + (reach * order if reach else step * (order - 1))
    even = [(total + axis) // lattice.dimension for axis in range(lattice.dimension)]
    if lattice.picture:  # the names of stored tasks depend on the lengths of these families
        return even
    # With many classes, few links lead out of a period. No side is longer than a walk can go.
    links = np.array([(*site, cls) for cls, own in enumerate(lattice.neighbours) for site in own])
    farthest = np.zeros((lattice.classes, 3), np.int64)
    for _ in range(order - 1):
        np.maximum.at(farthest, links[:, 4], links[:, :3] + farthest[links[:, 3]])
    walked: list[int] = (farthest.max(axis=0) + 1).tolist()
    return min(even, walked, key=math.prod)


@cache
def longest(lattice: Lattice, order: int) -> int:
    """The bytes that hold any shape of an order."""
    return length(math.prod(_largest_box(lattice, order)) * lattice.classes)


@cache
def is_searchable(lattice: Lattice, order: int) -> bool:
    """Whether a search can write the record of every shape of an order."""
    return (
        longest(lattice, order) <= MOST_SEARCHED and sum(_largest_box(lattice, order)) < MOST_SIDE
    )


def check_searchable(lattice: Lattice, order: int) -> None:
    if not is_searchable(lattice, order):
        most = next(n for n in range(order, 0, -1) if is_searchable(lattice, n))
        raise ValueError(
            f"the steps of a {lattice.family} are so long that shapes are visited only up to"
            f" order {most}, not {order}"
        )


def check_box(width: int, height: int, depth: int = 1, classes: int = 1) -> None:
    most = min(MOST_SITES, MOST_BITS // classes)
    if max(width, height, depth) > MOST_SIDE or width * height * depth > most:
        sides = f"{width} x {height}" + (f" x {depth}" if depth > 1 else "")
        raise ShapeError(
            f"the cells span {sides}; a shape spans at most {MOST_SIDE} each way,"
            f" and {most:,} in all"
        )


def from_digits(digits: str | bytes | bytearray, width: int, height: int, depth: int = 1) -> bytes:
    """The record of a box that `check_box` has passed, from a 0 or a 1 for each site in order."""
    bits = int(digits[::-1], 2).to_bytes((len(digits) + 7) // 8, "little")
    return BOX.pack(width, height, depth) + bits


def digits_of(cells: NDArray[np.bool_]) -> bytes:
    return np.where(cells, np.uint8(ONE), np.uint8(ZERO)).tobytes()


def pack(lattice: Lattice, sites: Collection[Site]) -> bytes:
    """The record of some sites, pushed against the axes."""
    if not sites:
        raise ShapeError("a shape needs at least one cell")
    xs, ys, zs, _ = zip(*sites, strict=True)
    x0, y0, z0 = min(xs), min(ys), min(zs)
    if any(map(any, lattice.reach)):
        xs, ys = (tuple(s[axis] + lattice.reach[s[3]][axis] for s in sites) for axis in (0, 1))
    width, height, depth = max(xs) - x0 + 1, max(ys) - y0 + 1, max(zs) - z0 + 1
    classes = lattice.classes
    check_box(width, height, depth, classes)
    digits = bytearray(b"0") * (width * height * depth * classes)
    for x, y, z, cls in sites:
        digits[(((z - z0) * height + y - y0) * width + x - x0) * classes + cls] = ONE
    return from_digits(digits, width, height, depth)


def unpack(lattice: Lattice, record: bytes) -> list[Site]:
    """The sites of a record, in the order of their bits."""
    width, height, _ = BOX.unpack_from(record)
    classes = lattice.classes
    sites = []
    for index, byte in enumerate(record[BOX.size :]):
        for bit in _BITS_OF[byte]:
            place, cls = divmod(8 * index + bit, classes)
            row, x = divmod(place, width)
            sites.append((x, row % height, row // height, cls))
    return lattice.in_place(sites)


def rank(record: bytes) -> tuple[int, int, int, bytes]:
    """Sorts records with equally many cells: by box, then the one whose cells come first."""
    width, height, depth = BOX.unpack_from(record)
    return depth, height, width, record[BOX.size :].translate(_CELLS_FIRST)


def marked(array: NDArray[Any]) -> NDArray[np.bool_]:
    """Where an array of 0 and 1, or of 0 and 255, has cells. Its last axes are rows and columns."""
    if array.dtype.kind not in "biuf":
        raise TypeError(f"a matrix holds the numbers 0 and 1, not values of type {array.dtype}")
    mark = 255 if array.size and array.max().item() == 255 else 1
    cells: NDArray[np.bool_] = array == mark
    others = ~cells & (array != 0)
    if others.any():
        at = np.unravel_index(others.argmax(), others.shape)
        raise ShapeError(f"row {at[-2] + 1}, column {at[-1] + 1}: {array[at]} is not 0 or {mark}")
    framed = mark == 255 and cells[..., [0, -1], :].all() and cells[..., [0, -1]].all()
    if framed and not cells.all():
        raise ShapeError(
            "255 lies all round the edge, so it may be a frame or white paper; say which are"
            " cells with array == 255 or array == 0"
        )
    return cells


def from_matrix(entries: ArrayLike) -> bytes:
    """The record of a square-lattice picture, top row first, less its empty margins."""
    try:
        array = np.asarray(entries)
    except ValueError:
        raise ShapeError("the rows of the matrix differ in length") from None
    if array.ndim != 2 and array.dtype.kind in "biuf":
        raise ShapeError(f"a matrix has 2 dimensions, not {array.ndim}")
    return from_block(marked(array)[None, ::-1])


def from_block(cells: NDArray[np.bool_]) -> bytes:
    """The record of an array that is indexed by z, y and x, less its empty margins."""
    used = [np.flatnonzero(cells.any(axis=others)) for others in [(1, 2), (0, 2), (0, 1)]]
    if not len(used[0]):
        raise ShapeError("a shape needs at least one cell")
    box = cells[tuple(slice(each[0], each[-1] + 1) for each in used)]
    depth, height, width = box.shape
    check_box(width, height, depth)
    return BOX.pack(width, height, depth) + np.packbits(box, bitorder="little").tobytes()


def to_matrix(record: bytes) -> NDArray[np.bool_]:
    """The layers of a lattice with one class of cell, each with its top row first."""
    width, height, depth = BOX.unpack_from(record)
    packed = np.frombuffer(record, np.uint8, offset=BOX.size)
    bits = np.unpackbits(packed, count=width * height * depth, bitorder="little")
    return bits.reshape(depth, height, width)[:, ::-1].astype(np.bool_)


def rows(record: bytes) -> list[str]:
    """A flat picture of squares as rows of `#` and `.`, top row first."""
    width, height, _ = BOX.unpack_from(record)
    bits = int.from_bytes(record[BOX.size :], "little")
    marks = f"{bits:0{width * height}b}"[::-1].translate(_MARKS)
    return [marks[start : start + width] for start in range(width * (height - 1), -1, -width)]


def from_rows(rows: list[str]) -> bytes:
    """The inverse of `rows`."""
    width, height = len(rows[0]), len(rows)
    check_box(width, height)
    return from_digits("".join(rows[::-1]).encode().translate(_DIGITS), width, height)


def check_has_matrix(lattice: Lattice) -> None:
    if lattice.classes > 1:
        raise ValueError(f"a {lattice.family} has no 0/1 matrix; use its cells")


def boxes(records: Records) -> NDArray[np.int64]:
    """The width, height and depth of each row of an array of records."""
    return np.ascontiguousarray(records[:, : BOX.size]).view("<u2").astype(np.int64)


def as_strings(records: Records) -> NDArray[np.bytes_]:
    """An array of records as byte strings, which NumPy reads without their trailing zeros."""
    return np.ascontiguousarray(records).view(f"S{records.shape[1]}").ravel()


def split(records: Records) -> list[bytes]:
    rows: list[bytes] = as_strings(records).tolist()
    return rows


def padded(lattice: Lattice, record: bytes) -> bytes:
    """A record with the trailing zeros that fill its box."""
    width, height, depth = BOX.unpack_from(record)
    return record.ljust(length(width * height * depth * lattice.classes), b"\0")


def joined(arrays: Collection[Records]) -> Records:
    """Arrays of records, one after another."""
    strings = np.concatenate([np.empty(0, f"S{length(1)}"), *map(as_strings, arrays)])
    return strings.view(np.uint8).reshape(-1, strings.itemsize)


def stack(lattice: Lattice, records: Collection[bytes]) -> Records:
    """Records as the rows of one array."""
    distinct_boxes = {record[: BOX.size] for record in records}
    width = max((len(padded(lattice, box)) for box in distinct_boxes), default=length(1))
    return np.array(records, dtype=f"S{width}").view(np.uint8).reshape(-1, width)
