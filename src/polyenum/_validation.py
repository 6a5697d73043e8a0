"""Whether records that come from outside are shapes."""

from __future__ import annotations

import math
from collections.abc import Iterable

from polyenum import _engine
from polyenum._checks.errors import ShapeError
from polyenum._lattices import Lattice, Site
from polyenum._packing import batches
from polyenum._packing import records as _records

_FEW = 4  # records, which are quicker to check one at a time, as any number are on a tuned lattice


def other_name(lattice: Lattice, other: Lattice) -> str:
    """What a message calls a second family. Those of users share a name."""
    return "another " * (other.family == lattice.family) + other.family


def an_other(lattice: Lattice, other: Lattice) -> str:
    return "a " * (other.family != lattice.family) + other_name(lattice, other)


def check_alike(lattice: Lattice, other: Lattice) -> None:
    if other is not lattice:
        names = f"{lattice.family} or {other_name(lattice, other)}"
        raise ValueError(f"the shapes must be of one family: {names}")


def check_connected(lattice: Lattice, record: bytes, given: Iterable[Site] = ()) -> None:
    """Refuse a record of several parts. The error speaks of the `given` sites."""
    if not _engine.is_connected(lattice, record):
        parts = lattice.parts(given or _records.unpack(lattice, record))
        first, second = (lattice.cell_of(part[0]) for part in parts[:2])
        raise ShapeError(f"the cells form {len(parts)} parts: {second} is not joined to {first}")


def check_records(lattice: Lattice, records: Iterable[bytes], room: float = math.inf) -> None:
    """Refuse any record that is not a shape in a tight box, which must fit in `room` bytes."""
    for alike in batches.by_box(records):
        batches.check_box(lattice, alike, room)
        if (
            _engine.is_tuned(lattice)
            or len(alike) < _FEW
            or not batches.are_connected(lattice, alike)
        ):
            for record in alike:
                check_connected(lattice, record)


def connected(lattice: Lattice, records: list[bytes] | None) -> list[bytes] | None:
    """Freshly packed records, if each is one part."""
    if records is None or _engine.is_tuned(lattice):
        return records if all(_engine.is_connected(lattice, r) for r in records or ()) else None
    whole = all(batches.are_connected(lattice, alike) for alike in batches.by_box(records))
    return records if whole else None
