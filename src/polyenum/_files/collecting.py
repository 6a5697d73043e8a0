"""Gathering the records of a text, within the limits."""

from __future__ import annotations

from collections.abc import Iterable

from polyenum._files import limits
from polyenum._files.options import ReadOptions
from polyenum._text.rows import TextError


def collect(shapes: Iterable[tuple[int, bytes]], options: ReadOptions) -> list[bytes]:
    """The records of some shapes, each given after its line."""
    records: list[bytes] = []
    most, room = 1 if options.goal == "shape" else limits.MOST_SHAPES, limits.MOST_UNPACKED
    for line, record in shapes:
        if len(records) == most:
            if options.goal == "shape":
                raise TextError(line, "this is a second shape, where one is wanted")
            raise TextError(line, f"a text holds at most {most:,} shapes")
        room -= len(record)
        if room < 0:
            raise TextError(line, f"the shapes unpack to over {limits.MOST_UNPACKED:,} bytes")
        records.append(record)
    return records
