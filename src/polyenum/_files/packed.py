"""Catalogs as NumPy `.npz` files: the arrays `version`, `family`, `kind` and `records`.

Checking that each record is a shape takes far longer than reading it. So polyenum signs what it
writes, in the archive's comment, and trusts the archive's checksums for a signed file. NumPy
writes no comment, so a file that was made or changed with it is checked in full.
"""

from __future__ import annotations

import math
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any, BinaryIO

import numpy as np
from numpy.lib import format as npy

from polyenum._catalog import Catalog
from polyenum._checks.errors import ShapeError
from polyenum._files import families, limits
from polyenum._lattices import Lattice
from polyenum._lattices.symmetry import AnyKind, Kind
from polyenum._packing import records as _records
from polyenum._packing.records import Records
from polyenum._running import require_memory
from polyenum._shape import Polyform
from polyenum._validation import check_records

VERSION = 1
SIGNATURE = b"written by polyenum"
MOST_LABEL = 1 << 26  # bytes in any array but the records; the longest describes a tiling


def write_packed(parts: Iterable[Catalog], file: BinaryIO) -> None:
    """Write one or more catalogs of a family as one, holding a single part at a time."""
    # An array's header gives its size, which a stream knows only at its end.
    with tempfile.TemporaryFile(dir=Path(file.name).parent) as spool:
        steps, kinds = [], set()
        for part in parts:
            family = part._lattice.stored
            kinds.add(part.kind)
            for step in part._steps():
                spool.write(part._records[step].tobytes())
                steps.append(part._records[step].shape)
        spool.seek(0)
        width = max((width for _, width in steps), default=_records.length(1))
        kind = kinds.pop() if len(kinds) == 1 else Kind.FIXED
        with zipfile.ZipFile(file, "w") as archive:
            archive.comment = SIGNATURE
            for name, value in [("version", VERSION), ("family", family), ("kind", str(kind))]:
                with _member(archive, name) as member:
                    np.save(member, np.array(value), allow_pickle=False)
            with _member(archive, "records") as member:
                size = sum(rows for rows, _ in steps), width
                header = {"descr": "|u1", "fortran_order": False, "shape": size}
                npy.write_array_header_1_0(member, header)
                member.writelines(_widened(spool, steps, width))


def _member(archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    # ZipInfo has a fixed date, so equal shapes give equal files.
    return archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True)


def _widened(spool: IO[bytes], steps: list[tuple[int, ...]], width: int) -> Iterator[bytes]:
    for rows, length in steps:
        if length == width:
            yield spool.read(rows * length)
        else:
            yield from (spool.read(length).ljust(width, b"\0") for _ in range(rows))


def read_packed(file: BinaryIO, name: str) -> Catalog:
    """The catalog in a seekable file. Errors call it by `name`."""
    try:
        with zipfile.ZipFile(file) as archive:
            return _catalog(archive)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError) as error:
        raise ShapeError(f"{name} is not an .npz file, or is damaged: {error}") from None
    except (ValueError, TypeError) as error:
        raise ShapeError(f"{name}: {error}") from None


def _catalog(archive: zipfile.ZipFile) -> Catalog:
    version = _label(archive, "version")
    if version != VERSION:
        raise ValueError(f"it has format {version!r}, and needs a newer polyenum")
    lattice = families.from_data(_label(archive, "family"))
    kind = lattice.kind(_label(archive, "kind"))
    with _open(archive, "records") as member:
        size, dtype = _header(archive, "records", member)
        if dtype != np.uint8 or len(size) != 2 or size[1] < _records.length(1):
            raise ValueError("'records' is not an array of bytes with one row a shape")
        require_memory(math.prod(size), "the catalog", "save it in parts")
        shapes = Catalog._trusted(lattice, kind, np.empty((size[0], size[1]), np.uint8))
        for step in shapes._steps():
            rows = shapes._records[step]
            rows[:] = np.frombuffer(member.read(rows.size), np.uint8).reshape(rows.shape)
            if archive.comment != SIGNATURE:
                _check(lattice, kind, rows, step.start)
    return shapes


def _open(archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    if f"{name}.npy" not in archive.namelist():
        raise ValueError(
            f"it has no array {name!r}, so polyenum did not save it; for a 0/1 matrix, use"
            " Polyomino.from_array or an .npy file, and save a spreadsheet as CSV"
        )
    info = archive.getinfo(f"{name}.npy")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or info.flag_bits & 1:
        raise ValueError("it is encrypted, or compressed in a way that NumPy does not use")
    if info.file_size > max(limits.MOST_UNPACKED, info.compress_size):
        raise ValueError(f"a compressed array unpacks to at most {limits.MOST_UNPACKED:,} bytes")
    return archive.open(info)


def _header(
    archive: zipfile.ZipFile, name: str, member: IO[bytes]
) -> tuple[tuple[int, ...], np.dtype[Any]]:
    length = archive.getinfo(f"{name}.npy").file_size
    size, by_columns, dtype = _array_header(member, length, f"the array {name!r}")
    if by_columns:
        raise ValueError(f"the array {name!r} is in Fortran order")
    return size, dtype


def _array_header(
    file: IO[bytes], length: int, what: str
) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    """An array's size, whether it is in Fortran order, and its type, if they fit its `length`."""
    readers = {(1, 0): npy.read_array_header_1_0, (2, 0): npy.read_array_header_2_0}
    readers[3, 0] = readers[2, 0]  # which differs only in the names of fields
    try:
        size, by_columns, dtype = readers[npy.read_magic(file)](file)
    except Exception:  # NumPy lets the errors of Python's parser through
        raise ShapeError(f"the header of {what} is damaged") from None
    if dtype.hasobject:
        raise ShapeError(f"{what} is pickled, and opening it could run any code")
    if min(size, default=0) < 0 or math.prod(size) * dtype.itemsize != length - file.tell():
        raise ShapeError(f"{what} is not as long as its header says")
    return size, by_columns, dtype


def _label(archive: zipfile.ZipFile, name: str) -> Any:
    with _open(archive, name) as member:
        size, dtype = _header(archive, name, member)
        if size or dtype.itemsize > MOST_LABEL or dtype.kind not in "iuU":
            raise ValueError(f"the array {name!r} is not a single word or number")
        data = member.read()
        if dtype.kind == "U":  # NumPy fails with a SystemError on a number that is no character
            return data.decode("utf-32-be" if dtype.str[0] == ">" else "utf-32-le").rstrip("\0")
        return np.frombuffer(data, dtype).item()


def _check(lattice: Lattice, kind: AnyKind, rows: Records, start: int) -> None:
    for number, record in enumerate(_records.split(rows), start):
        try:
            check_records(lattice, [record], rows.shape[1])
            shape = Polyform._trusted(lattice, record)
            if kind != Kind.FIXED and shape != shape.canonical(kind):
                raise ShapeError(f"it is not in the canonical form of the kind {kind}")
        except ShapeError as error:
            raise ShapeError(f"record {number} is no shape: {error}") from None
