"""Packing and checking many records at once."""

from __future__ import annotations

import functools
import itertools
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from polyenum._checks.errors import ShapeError
from polyenum._lattices import Lattice
from polyenum._lattices.lattice import MOST_COORDINATE
from polyenum._lattices.parts import first_in_part
from polyenum._lattices.tables import longest_step
from polyenum._packing import records as _records
from polyenum._packing.records import BOX

_MOST_DIGITS = 1 << 26  # in all the boxes of a batch
_SMALL = 4096  # sites in a box whose masks are worth keeping


def pack(lattice: Lattice, shapes: list[list[int]]) -> list[bytes] | None:
    """The records of many lists of cells, connected or not; None if any is at fault, or huge."""
    counts, odd = np.divmod([len(numbers) for numbers in shapes], lattice.numbers_in_cell)
    try:
        numbers = np.fromiter(itertools.chain.from_iterable(shapes), np.int64)
    except OverflowError:
        return None
    if odd.any() or not counts.all() or max(-int(numbers.min()), numbers.max()) > MOST_COORDINATE:
        return None
    sites = lattice.site_columns(numbers.reshape(counts.sum(), -1).T)
    if sites[3].min() < 0 or sites[3].max() >= lattice.classes:
        return None
    starts = np.cumsum(counts) - counts
    steps, classes = sites[:3], sites[3]
    steps -= np.minimum.reduceat(steps, starts, axis=1).repeat(counts, axis=1)
    far = steps + np.array(lattice.reach).T[:, classes] if lattice.margin else steps
    boxes = np.maximum.reduceat(far, starts, axis=1) + 1
    if boxes.max() > _records.MOST_SIDE or boxes.prod(axis=0).max() > _records.MOST_SITES:
        return None
    room = boxes.prod(axis=0) * lattice.classes
    ends = np.cumsum(room)
    if ends[-1] > _MOST_DIGITS:
        return None
    (x, y, z), (width, height, _) = steps, boxes.repeat(counts, axis=1)
    index = ((z * height + y) * width + x) * lattice.classes + classes
    cells = np.zeros(ends[-1], np.bool_)
    cells[(ends - room).repeat(counts) + index] = True
    if np.count_nonzero(cells) < len(classes):
        return None
    digits = _records.digits_of(cells)
    each = (digits[start:end] for start, end in itertools.pairwise([0, *ends.tolist()]))
    return list(map(_records.from_digits, each, *boxes.tolist()))


def by_box(records: Iterable[bytes]) -> Iterable[list[bytes]]:
    groups = defaultdict(list)
    for record in records:
        groups[record[: BOX.size]].append(record)
    return groups.values()


def check_box(lattice: Lattice, records: list[bytes], room: float) -> None:
    """Refuse records of one box unless each has a cell on every face of it, and none outside."""
    width, height, depth = box = BOX.unpack_from(records[0].ljust(BOX.size, b"\0"))
    sites = width * height * depth * lattice.classes
    if not sites or _records.length(sites) > room:
        raise ShapeError("its box does not fit its bytes")
    if depth > 1 and lattice.dimension == 2:
        raise ShapeError("it is not flat")
    _records.check_box(width, height, depth, lattice.classes)
    cells = [int.from_bytes(record[BOX.size :], "little") for record in records]
    if not all(cells):
        raise ShapeError("a shape needs at least one cell")
    inside, *faces = (_masks if sites <= _SMALL else _masks.__wrapped__)(lattice, box)
    if any(map((~inside).__and__, cells)) or not all(all(map(f.__and__, cells)) for f in faces):
        raise ShapeError("its cells do not fit its box")


@functools.lru_cache(4096)
def _masks(lattice: Lattice, box: tuple[int, int, int]) -> list[int]:
    """The bits of the sites whose cells lie within a box, and of those at each of its faces."""
    z, y, x, cls = np.indices((*box[::-1], lattice.classes), sparse=True)
    inside, faces = cls >= 0, []
    for axis, near in enumerate((x, y, z)):
        left = box[axis] - 1 - near - np.array(lattice.reach)[cls, axis]
        inside = inside & (left >= 0)
        faces += [near == 0, left == 0] * (axis < lattice.dimension)
    digits = (_records.digits_of(inside & face) for face in (inside, *faces))
    return [int(each[::-1], 2) for each in digits]


def are_connected(lattice: Lattice, records: list[bytes]) -> bool:
    """Whether each of some records of one box is one part. They are laid end to end, apart."""
    box, classes = BOX.unpack_from(records[0]), lattice.classes
    packed = _records.stack(lattice, records)[:, BOX.size :]
    bits = np.unpackbits(packed, axis=1, count=np.prod(box) * classes, bitorder="little")
    margin = longest_step(lattice)
    width, height, depth = (side + margin * (i < lattice.dimension) for i, side in enumerate(box))
    cells = np.zeros((len(records), depth, height, width, classes), np.bool_)
    cells[:, : box[2], : box[1], : box[0]] = bits.reshape(-1, *box[::-1], classes)
    places = np.flatnonzero(cells)
    ends = []
    for cls, neighbours in enumerate(lattice.neighbours):
        own = np.flatnonzero(places % classes == cls)
        for x, y, z, other in neighbours:
            if (step := ((z * height + y) * width + x) * classes + other - cls) > 0:
                joined = own[cells.take(places[own] + step, mode="clip")]
                ends.append(np.stack([joined, places.searchsorted(places[joined] + step)], axis=1))
    firsts = first_in_part(len(places), np.concatenate(ends))
    return int(np.count_nonzero(firsts == np.arange(len(places)))) == len(records)
