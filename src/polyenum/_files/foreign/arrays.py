"""Plain `.npy` arrays: one shape or a stack of them, as 0/1 matrices or as lists of cells.

An array does not say which it is, so every reading that its dimensions allow is tried, and two
sound ones that differ raise a doubt.
"""

from __future__ import annotations

import io
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyenum._checks.advice import Message, Option
from polyenum._checks.errors import ShapeError
from polyenum._files.foreign.binary import check_cells, check_count, checked
from polyenum._files.options import CUBE, ReadOptions, cell_shape
from polyenum._lattices import SQUARE, Lattice
from polyenum._packing import records as _records

_FORMATS = ("matrix", "coordinates")


def read_npy(data: bytes, options: ReadOptions) -> tuple[Lattice, list[bytes]]:
    array = _array(data)
    if options.format not in (None, *_FORMATS):
        raise ShapeError(f"an array is a matrix or coordinates, not the format {options.format}")
    sound, faults = [], []
    for format in [options.format] if options.format else _FORMATS:
        for lattice in [options.family] if options.family else [SQUARE, CUBE]:
            stack = _stack(array, format, lattice, options)
            try:
                if stack is not None:
                    sound.append((format, lattice, _read(stack, format, lattice, options.filled)))
            except ShapeError as error:
                faults.append(error)
    if not sound:
        sides = " x ".join(map(str, array.shape)) or "one number"
        what = f"{options.lattice.family} {options.format or ' or '.join(_FORMATS)}"
        raise faults[0] if faults else ShapeError(f"an array of {sides} is no {what}")
    format, lattice, records = sound[0]
    # The layers of a broken solid may each be a shape, and a stack with a bad shape a sound solid.
    layered = format == "matrix" and array.ndim == 3 and not options.family
    if layered or any(other[1:] != (lattice, records) for other in sound):
        parts: list[str | Option] = ["an array does not say what it holds"]
        for format, lattice, records in sound:
            parts += [f"; for {len(records):,} shape{'s' * (len(records) != 1)} pass "]
            parts += [Option("family", lattice.family), " and ", Option("format", format)]
        raise ShapeError(Message(*parts))
    return lattice, records


def _array(data: bytes) -> NDArray[Any]:
    file = io.BytesIO(data)
    try:
        array: NDArray[Any] = np.load(file, allow_pickle=False)
    except Exception as error:  # NumPy lets the errors of Python's parser through
        if "pickle" in str(error) and data.startswith(b"\x93NUMPY"):
            raise ShapeError("the array is pickled, and opening it could run any code") from None
        raise ShapeError("the array is damaged, or not as long as its header says") from None
    if file.read(1):
        raise ShapeError("more follows the array; save one array in a file")
    if array.dtype.kind not in "biuf":
        raise ShapeError(f"the array holds values of type {array.dtype}, not numbers")
    if not array.size:
        raise ShapeError("the array is empty")
    if array.ndim > 4:
        raise ShapeError(f"an array of shapes has at most 4 dimensions, not {array.ndim}")
    return array


def _stack(array: NDArray[Any], format: str, lattice: Lattice, options: ReadOptions) -> Any:
    """The array with a first axis for its shapes, or None if it cannot be read in this way."""
    if format == "coordinates":
        axes, fits = 2, array.shape[-1:] == (lattice.numbers_in_cell,)
        fits &= array.dtype.kind != "b" and not options.filled
    else:
        if options.family and 2 == array.ndim < lattice.dimension:
            array = array[None]  # one layer
        axes, fits = lattice.dimension, lattice.classes == 1
    if not fits or array.ndim not in (axes, axes + 1):
        return None
    return array.reshape(-1, *array.shape[-axes:])


def _read(stack: NDArray[Any], format: str, lattice: Lattice, filled: str | None) -> list[bytes]:
    check_count(len(stack))
    records = []
    for number, each in enumerate(stack, 1):
        try:
            if format == "coordinates":
                records.append(_from_cells(each, lattice))
            else:
                cells = _records.marked(each) if filled is None else _equal(each, filled)
                records.append(_records.from_block(cells.reshape(-1, *each.shape[-2:])[:, ::-1]))
        except ShapeError as error:
            raise ShapeError(f"shape {number}: {error}") from None
    return checked(lattice, records)


def _equal(matrix: NDArray[Any], filled: str) -> NDArray[np.bool_]:
    try:
        cells: NDArray[np.bool_] = matrix == np.float64(filled)
    except ValueError:
        raise ShapeError(Message(Option("filled", filled), " is not a number")) from None
    return cells


def _from_cells(cells: NDArray[Any], lattice: Lattice) -> bytes:
    check_cells(len(cells))
    if not np.isfinite(cells).all() or (cells % 1).any():
        raise ShapeError("a coordinate is not a whole number")
    rows = cells.reshape(-1, *cell_shape(lattice))
    # One at a time, so that a long list is refused at its first fault.
    whole: Any = np.frompyfunc(int, 1, 1)
    return _records.pack(lattice, lattice.distinct_sites(whole(row).tolist() for row in rows))
