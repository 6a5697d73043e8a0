"""From lists of coordinates to records, or to the sites of a board.

Shapes go through NumPy a batch at a time. A batch with any fault is done again a cell at a time,
which finds the place and the words for it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from polyenum._checks.errors import ShapeError
from polyenum._files import limits
from polyenum._files.collecting import collect
from polyenum._files.foreign.lines import NAME, REMARK, SPACE, blocks
from polyenum._files.options import (
    COORDINATES,
    CUBE,
    CUBES,
    MATRIX,
    READ,
    Found,
    ReadOptions,
    cell_shape,
    either,
    quoted,
)
from polyenum._lattices import Lattice, Site
from polyenum._lattices.regions import MOST_BOARD_CELLS
from polyenum._packing import batches
from polyenum._packing import records as _records
from polyenum._text.rows import TextError
from polyenum._validation import check_connected, connected

# The line of a shape, and the numbers of all its cells in a row.
Listing = tuple[int, list[int]]

_BATCH = 1 << 16  # numbers
_FEW = 64  # numbers, which are quicker without NumPy
_NUMBERS = re.compile(r"[-+\d.eE ,;\t\"]*\d[\" ]*[ ,;\t][-+\d.eE ,;\t\"]*\d[\d.,;\t\"]*")


def are_numbers(text: str, options: ReadOptions) -> bool:
    """Whether the first row is numbers with something between them."""
    block = next(blocks(text, options), None) if not (options.filled or options.first) else None
    return bool(
        block and _NUMBERS.fullmatch(_bare(block.text[:1000].partition("\n")[0]).rstrip(" -e+"))
    )


def _lines(text: str, options: ReadOptions) -> Iterator[tuple[int, str]]:
    return chain.from_iterable(block.lines() for block in blocks(text, options))


def _bare(text: str) -> str:
    return REMARK.sub("", NAME.sub("", text))


def read(text: str, options: ReadOptions, as_matrix: Callable[[], Found]) -> Found:
    """Lines of numbers: a shape on each, a cell on each, or the rows of a matrix."""

    def as_cells(options: ReadOptions) -> Found:
        size, columns = options.lattice.numbers_in_cell, list[Listing]()
        last = -1
        for line, row in _lines(text, options):
            if len(numbers := numbers_of(line, row)) != size:
                return from_listings(_whole(_lines(text, options), size), options)
            if line > last + 1:
                columns.append((line, []))
            columns[-1][1].extend(numbers)
            last = line
        return from_columns(columns, options)

    if options.format or not options.takes_pictures:
        return as_cells(options)
    head = list(islice(_lines(text, options), 200))
    line, rows = head[0][0], [re.split("[ ,;\t]+", row[:2000].strip(SPACE)) for _, row in head]

    def as_picture() -> Found:
        found = as_matrix()  # one row is no sheet
        return [] if len(rows) == 1 < len(found) and options.goal != "board" else found

    return cells_or_matrix(line, rows, as_cells, as_picture, options)


def cells_or_matrix(
    line: int,
    rows: Sequence[Any],
    as_cells: Callable[[ReadOptions], Found],
    as_matrix: Callable[[], Found],
    options: ReadOptions,
) -> Found:
    """The one sound reading of some rows of numbers."""
    lists = [[str(entry) for entry in row] for row in rows if isinstance(row, list | tuple)]
    origin, solid = ["0"] * 3 in lists, []
    with suppress(TextError):  # a matrix has no need of an empty row, but cells have an origin
        if options.lattice.picture != "squares" and (origin or options.lattice.picture != "solids"):
            return as_cells(options)
        if origin and not options.family:
            solid = as_cells(replace(options, goal="shapes", family=CUBE))
    if solid:
        raise TextError(
            line, "this could be a matrix or the cells of a solid", ways=[MATRIX, CUBES]
        )
    if options.lattice.picture == "solids" and ["0"] * 2 in lists and set(map(len, lists)) == {2}:
        raise TextError(line, "this could be a matrix or the cells of a flat piece", ways=[MATRIX])
    readings = [as_matrix, lambda: as_cells(options)]
    if re.search(r"[2-9]|-\d", " ".join(chain(*lists))):  # no matrix, unless pandas numbered it
        head = [entry.removesuffix(".0") for entry in lists[0]]
        readings = readings[::-1][: 1 + (head == list(map(str, range(len(head)))))]
    doubt = "this could be a 0/1 matrix or a list of coordinates"
    return either(line, readings, doubt, [MATRIX, COORDINATES])


def numbers_of(line: int, text: str) -> list[int]:
    if len(text) > limits.MOST_NUMBERS and sum(map(text.count, " ,;\t")) >= limits.MOST_NUMBERS:
        raise TextError(line, f"a shape has at most {limits.MOST_NUMBERS:,} numbers")
    try:
        return list(map(int, text.split()))
    except ValueError:
        return integers(line, re.split(r" *[,;\t] *| +", _bare(text).replace('"', "").strip(SPACE)))


def integers(line: int, words: list[str]) -> list[int]:
    for word in words:
        if not re.fullmatch(r"[-+]?\d{1,18}(\.\d*)?([eE][-+]?\d\d?)?", word) or float(word) % 1:
            fault = f"{quoted(word)} is not a whole number" if word else "a number is missing"
            raise TextError(line, f"{fault}; {READ}")
    return [int(float(word)) for word in words]


def _whole(lines: Iterable[tuple[int, str]], size: int) -> Iterator[Listing]:
    """Lines that are a shape each. One cell away from the origin is more likely a size."""
    for line, text in lines:
        count = len(numbers := numbers_of(line, text))
        if count % size or (count == size and any(numbers)):
            cause = f"{quoted(text)} is not a whole shape, with {size} numbers for each cell"
            raise TextError(line, f"{cause}; {READ}", ways=[CUBES])
        yield line, numbers


def from_columns(listings: list[Listing], options: ReadOptions) -> Found:
    """Runs of rows with a cell in each, parted by empty rows."""
    if len(listings) < 2:
        return from_listings(listings, options)
    joined = [(listings[0][0], [number for _, numbers in listings for number in numbers])]
    readings = [lambda: from_listings(listings, options), lambda: from_listings(joined, options)]
    doubt = "empty rows could part shapes or lie in one; take them out, or add a column piece"
    return either(listings[1][0] - 1, readings, doubt)


def from_listings(listings: Iterable[Listing], options: ReadOptions) -> Found:
    lattice = options.lattice
    if options.goal != "board":
        return collect(_shapes(listings, lattice), options)
    found: Found = []
    for count, (line, numbers) in enumerate(listings):
        if count:
            raise TextError(line, "a second list of cells starts here, and a board is one")
        if len(numbers) > MOST_BOARD_CELLS * lattice.numbers_in_cell:
            raise TextError(line, f"a board has at most {MOST_BOARD_CELLS:,} cells")
        try:
            found = [(site, "#") for site in sorted(_sites(lattice, numbers))]
        except ShapeError as error:
            raise TextError(line, str(error)) from None
    return found


def _shapes(listings: Iterable[Listing], lattice: Lattice) -> Iterator[tuple[int, bytes]]:
    batch: list[Listing] = []
    size = 0
    for listing in listings:
        batch.append(listing)
        size += len(listing[1]) + 1
        if size >= _BATCH:
            yield from _batch(lattice, batch)
            batch, size = [], 0
    yield from _batch(lattice, batch)


def _batch(lattice: Lattice, batch: list[Listing]) -> Iterator[tuple[int, bytes]]:
    shapes = [numbers for _, numbers in batch]
    if sum(map(len, shapes)) > _FEW and (
        records := connected(lattice, batches.pack(lattice, shapes))
    ):
        yield from zip((line for line, _ in batch), records, strict=True)
        return
    for line, numbers in batch:
        try:
            sites = _sites(lattice, numbers)
            record = _records.pack(lattice, sites)
            check_connected(lattice, record, sites)
        except ShapeError as error:
            raise TextError(line, str(error)) from None
        yield line, record


def _sites(lattice: Lattice, numbers: list[int]) -> dict[Site, None]:
    size = lattice.numbers_in_cell
    if len(numbers) % size:
        raise ShapeError(f"{len(numbers)} numbers do not make {lattice.family} cells of {size}")
    cells = zip(*[iter(numbers)] * size, strict=True)
    paired = len(cell_shape(lattice)) == 2
    return lattice.distinct_sites((c[:2], c[2:]) if paired else c for c in cells)
