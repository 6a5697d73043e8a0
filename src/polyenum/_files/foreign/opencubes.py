"""The `.pcube` files of the opencubes project.

Four magic bytes, a byte that says whether the shapes are canonical, a byte for the compression,
and the number of shapes in LEB128, or 0 if it was not known. The rest may be gzipped. A shape is
the three sides of its box, a byte each, and a bit for each site, with the last side varying
fastest. The first side is x, which in a record varies fastest.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from polyenum._checks.errors import ShapeError
from polyenum._files.foreign.binary import check_count, check_length, checked, inflated
from polyenum._files.options import CUBE
from polyenum._packing.batches import by_box
from polyenum._packing.records import BOX

_HEADER = re.compile(rb"\xcb\xec\xcb\xec.(.)([\x80-\xff]{0,9}[\x00-\x7f])", re.DOTALL)
_STEP = 1024  # shapes unpacked at once


def read_pcube(data: bytes) -> list[bytes]:
    if not (header := _HEADER.match(data)):
        raise ShapeError("it has no .pcube header, so it is damaged or was left unfinished")
    compression = header[1][0]
    if compression > 1:
        raise ShapeError(f"its compression is number {compression}, which is not gzip")
    promised = sum((byte & 127) << 7 * place for place, byte in enumerate(header[2]))
    check_count(promised)
    data = data[header.end() :]
    if compression:
        data = inflated(data)
    check_length(len(data))
    records: list[bytes] = []
    end = 0
    while end < len(data):
        start = end + 3
        width, height, depth = data[end:start].ljust(3, b"\1")
        end = start + (width * height * depth + 7) // 8
        if end > len(data):
            raise ShapeError(f"it is cut short in shape {len(records) + 1}")
        if end == start:
            raise ShapeError(f"shape {len(records) + 1}: its box has a side of 0")
        if promised and len(records) == promised:
            raise ShapeError(f"it goes on after the {promised:,} shapes that its header gives")
        records.append(BOX.pack(width, height, depth) + data[start:end])
    if len(records) < promised:
        raise ShapeError(f"it is cut short after {len(records):,} of its {promised:,} shapes")
    turned = {alike[0][: BOX.size]: _transposed(alike) for alike in by_box(records)}
    return checked(CUBE, [next(turned[each[: BOX.size]]) for each in records])


def _transposed(alike: list[bytes]) -> Iterator[bytes]:
    """The records of some shapes of one box, from their bits in the file's order."""
    box, (x, y, z) = alike[0][: BOX.size], BOX.unpack_from(alike[0])
    for some in (alike[at : at + _STEP] for at in range(0, len(alike), _STEP)):
        packed = np.frombuffer(b"".join(some), np.uint8).reshape(len(some), -1)[:, BOX.size :]
        bits = np.unpackbits(packed, axis=1, count=x * y * z, bitorder="little")
        bits = bits.reshape(-1, x, y, z).transpose(0, 3, 2, 1).reshape(len(some), -1)
        yield from (box + row.tobytes() for row in np.packbits(bits, axis=1, bitorder="little"))
