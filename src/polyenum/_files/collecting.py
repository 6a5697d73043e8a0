"""Gathering the records of a text, within the limits."""

from __future__ import annotations

from collections.abc import Iterable

from polyenum import _engine
from polyenum._files import limits
from polyenum._files.request import Request, TextError
from polyenum._lattices import SQUARE, Lattice
from polyenum._packing import batches


def collect(shapes: Iterable[tuple[int, bytes]], request: Request) -> list[bytes]:
    """The records of some shapes, each given after its line."""
    records: list[bytes] = []
    most, room = 1 if request.goal == "shape" else limits.MOST_SHAPES, limits.MOST_UNPACKED
    for line, record in shapes:
        if len(records) == most:
            if request.goal == "shape":
                raise TextError(line, "this is a second shape, where one is wanted")
            raise TextError(line, f"a text holds at most {most:,} shapes")
        room -= len(record)
        if room < 0:
            raise TextError(line, f"the shapes unpack to over {limits.MOST_UNPACKED:,} bytes")
        records.append(record)
    return records


def connected(lattice: Lattice, records: list[bytes] | None) -> list[bytes] | None:
    """Freshly packed records, if each is one part."""
    if records is None or lattice is SQUARE:
        return records if all(_engine.is_connected(lattice, r) for r in records or ()) else None
    whole = all(batches.are_connected(lattice, alike) for alike in batches.by_box(records))
    return records if whole else None
