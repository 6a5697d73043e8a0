"""Reading the shapes of a file."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from polyenum._catalog import Catalog
from polyenum._checks.advice import Message, Option, printable
from polyenum._checks.errors import ShapeError
from polyenum._files.decoding import decode, read_all
from polyenum._files.options import CUBE, ReadOptions
from polyenum._files.packed import read_packed
from polyenum._files.reading import read_options, read_records
from polyenum._lattices import SQUARE, FamilyLike, Lattice
from polyenum._lattices.symmetry import Kind
from polyenum._packing import records as _records
from polyenum._running import require_memory

Source = str | os.PathLike[str] | IO[bytes] | IO[str]

_ZIP = b"PK\x03\x04"
_VALUE = re.compile(r'"format"\s*:\s*"polyenum-(puzzle|tiling)"')
_OPENINGS = {
    ".npy": re.compile(rb"\x93NUMPY"),
    ".pcube": re.compile(rb"\xcb\xec\xcb\xec"),
    ".xmpuzzle": re.compile(rb"\x1f\x8b|(\xef\xbb\xbf)?\s*<(\?xml|puzzle)\s"),
}


def load(
    path: str | os.PathLike[str] | IO[bytes] | IO[str],
    *,
    family: FamilyLike | None = None,
    format: str | None = None,
    filled: str | None = None,
) -> Catalog:
    """Read the shapes of a file, in its order, with their orientations and repeats.

    The file may hold grids, matrices, coordinates, a lettered tiling, a Life pattern, or anything
    that `save` writes as data; or be BurrTools' `.xmpuzzle`, opencubes' `.pcube` or NumPy's `.npy`.
    A bad or ambiguous file raises `ShapeError` with the line.

    Args:
        path: The file's name, or a file that is open in binary or text mode.
        family: The family of the shapes. By default it is what the file says, or polyomino.
        format: `"grid"`, `"matrix"`, `"coordinates"`, `"letters"`, `"rle"`, `"cells"`,
            `"heesch"` or, for solids drawn layer by layer, `"layers"`, where the text leaves a
            doubt.
        filled: The characters, or the entry of a table, that mark cells. Any other is a gap.

    Examples:
        >>> import io
        >>> from polyenum import load
        >>> [shape.name for shape in load(io.StringIO("##  .#.\\n##  ###"))]
        ['O', 'T']
    """
    options = read_options("shapes", family, format, filled)  # reported before any waiting
    with opened(path) as (file, name):
        return _load(file, name, options)


@contextmanager
def opened(path: Source) -> Iterator[tuple[IO[Any], str]]:
    if isinstance(path, str | os.PathLike):
        path = os.path.expanduser(path)
        with open(path, "rb") as file:
            yield file, os.fsdecode(path)
        return
    if not hasattr(path, "read"):
        raise TypeError(f"path must be a file name or an open file, not {type(path).__name__}")
    name = getattr(path, "name", None)
    yield path, os.fsdecode(name) if isinstance(name, str | bytes | os.PathLike) else "the file"


@contextmanager
def called(name: str) -> Iterator[None]:
    try:
        yield
    except ShapeError as error:
        raise ShapeError(Message(f"{name}: ", error.args[0])) from None


def _load(file: IO[Any], name: str, options: ReadOptions) -> Catalog:
    name = printable(name)
    family = options.family.public if options.family else None
    suffix = os.path.splitext(name)[1].lower()
    if (
        isinstance(file, io.BufferedReader)
        and file.seekable()
        and file.tell() == 0
        and (suffix == ".npz" or file.peek(len(_ZIP)).startswith(_ZIP))
    ):
        return _packed(file, name, options)
    data = read_all(file, name)
    if isinstance(data, str) and suffix in (".npz", ".npy", ".pcube"):
        raise ShapeError(f"{name}: a packed file must be opened in binary mode")
    if isinstance(data, bytes) and (suffix == ".npz" or data.startswith(_ZIP)):
        return _packed(io.BytesIO(data), name, options)
    if form := _form_of(data, suffix):
        with called(name):
            lattice, records = _foreign(data, form, options)
            if not records:
                raise ShapeError("it holds no shape")
    else:
        data = decode(data)
        if not data or data.isspace():
            raise ShapeError(f"{name}: the file is empty")
        if value := _VALUE.search(data):
            kind = value[1].title()
            raise ShapeError(
                f"{name}: this is a {value[1]}, not a list of shapes; {kind}.load reads it"
            )
        lattice, records = read_records(
            data, name=name, family=family, format=options.format, filled=options.filled
        )
    del data
    size = len(records) * max(map(len, records), default=0)
    advice = "each shape takes as much room as the largest, so keep large ones in their own file"
    require_memory(size, f"the catalog of {name}", advice)
    return Catalog._trusted(lattice, Kind.FIXED, _records.stack(lattice, records))


def _form_of(data: bytes | str, suffix: str) -> str | None:
    """The suffix of another program's format, by a file's first bytes or else by its name."""
    start = data[:1024] if isinstance(data, bytes) else data[:1024].encode(errors="replace")
    found = (form for form, opening in _OPENINGS.items() if opening.match(start))
    return next(found, suffix if suffix in _OPENINGS else None)


def _foreign(data: Any, form: str, options: ReadOptions) -> tuple[Lattice, list[bytes]]:
    from polyenum._files.foreign import arrays, burrtools, opencubes

    if form == ".npy":
        return arrays.read_npy(data, options)
    if options.format or options.filled:
        option = Option("format" if options.format else "filled")
        raise ShapeError(Message(option, f" does not apply to a {form} file"))
    records = opencubes.read_pcube(data) if form == ".pcube" else burrtools.read_shapes(data)
    lattice = options.family or CUBE
    # A flat polycube has the record of its polyomino.
    flat = lattice is SQUARE and all(_records.BOX.unpack_from(r)[2] == 1 for r in records)
    if lattice is not CUBE and not flat:
        raise ShapeError(f"the family here is polycube, not {lattice.family}")
    return lattice, records


def _packed(file: Any, name: str, options: ReadOptions) -> Catalog:
    catalog = read_packed(file, name)
    with called(name):
        options.check_family(catalog._lattice)
    return catalog
