"""What the readers of binary files share."""

from __future__ import annotations

import gzip
import io
import zlib
from collections.abc import Callable, Sequence

from polyenum._checks.errors import ShapeError
from polyenum._engine import is_tuned
from polyenum._files import limits
from polyenum._lattices import Lattice
from polyenum._packing import records as _records
from polyenum._validation import check_records

_BATCH = 1 << 18  # bytes of records that are checked at once


def inflated(data: bytes) -> bytes:
    """Gzipped data, or enough of it for `check_length` to refuse."""
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            return file.read(limits.MOST_INFLATED + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise ShapeError(f"its compressed data is damaged: {error}") from None


def check_length(length: int) -> None:
    if length > limits.MOST_INFLATED:
        raise ShapeError(f"such a file has at most {limits.MOST_INFLATED:,} bytes, unpacked")


def check_count(shapes: int) -> None:
    if shapes > limits.MOST_SHAPES:
        raise ShapeError(f"a file holds at most {limits.MOST_SHAPES:,} shapes")


def check_cells(cells: int) -> None:
    if cells > limits.MOST_CELLS:
        raise ShapeError(f"a shape in such a file has at most {limits.MOST_CELLS:,} cells")


def checked(
    lattice: Lattice, records: Sequence[bytes], label: Callable[[int], str] = "shape {}".format
) -> list[bytes]:
    """Records less any empty margins, if each is a shape. Errors `label` one by its number."""
    for record in () if is_tuned(lattice) else records:
        if 8 * len(record) > limits.MOST_CELLS:
            check_cells(int.from_bytes(record[_records.BOX.size :]).bit_count())
    found: list[bytes] = []
    step = 1 + _BATCH // max(map(len, records), default=1)
    for start in range(0, len(records), step):
        batch = records[start : start + step]
        try:
            check_records(lattice, batch)
            found += batch
        except ShapeError:
            for record in batch:
                try:
                    tight = _records.from_block(_records.to_matrix(record)[:, ::-1])
                    check_records(lattice, [tight])
                except ShapeError as error:
                    raise ShapeError(f"{label(len(found) + 1)}: {error}") from None
                found.append(tight)
    return found
