"""From rows of `#` and `.` to records, or to the sites of a board."""

from __future__ import annotations

import itertools
import json
import re
from array import array
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from polyenum import _engine
from polyenum._checks.advice import Option
from polyenum._checks.errors import ShapeError
from polyenum._files import limits
from polyenum._files.collecting import collect
from polyenum._files.options import GRID, LETTERS, MATRIX, Found, ReadOptions
from polyenum._lattices import SQUARE
from polyenum._lattices.parts import first_in_part
from polyenum._lattices.regions import MOST_BOARD_CELLS
from polyenum._packing import records as _records
from polyenum._text.rows import TextError

_RUN = re.compile(r"#+")
_LETTER_RUN = re.compile(r"([^.])\1{0,4096}")  # capped, as the matcher stacks up each repeat
_KINGS = Option("family", "polyking")
_SMALL = 1 << 16  # places in a picture that is worth thickening


class Picture(NamedTuple):
    line: int
    rows: list[str]  # top row first: '.' is a gap, '#' a cell and '?' an optional one
    single: bool = False  # several parts are an error, not a sheet
    lettered: bool = False  # any other character is a cell, and joins only its like


def from_pictures(pictures: Iterable[Picture], options: ReadOptions) -> Found:
    if not options.takes_pictures:
        example = json.dumps([options.lattice.cell_of((0, 0, 0, 0))], separators=(",", ":"))
        fault = (
            f"a {options.lattice.family} is a list of cells, as in {example}, or as str draws it"
        )
        raise TextError(1, fault)
    if options.goal == "board":
        return _board(pictures)
    return collect(_shapes(pictures, options), options)


def _board(pictures: Iterable[Picture]) -> Found:
    found: Found = []
    for count, (line, rows, _, _) in enumerate(pictures):
        if count:
            raise TextError(line, "a second grid starts here, and a board is one")
        if sum(len(row) - row.count(".") for row in rows) > MOST_BOARD_CELLS:
            raise TextError(line, f"a board has at most {MOST_BOARD_CELLS:,} cells")
        for y, row in enumerate(reversed(rows)):
            found += [((c.start(), y, 0, 0), c[0]) for c in re.finditer("[^.]", row)]
    return sorted(found)


def _shapes(pictures: Iterable[Picture], options: ReadOptions) -> Iterator[tuple[int, bytes]]:
    kings = options.lattice.contact == 1  # squares join at a corner
    for line, rows, single, lettered in pictures:
        try:
            if (width := max(map(len, rows), default=0)) * len(rows) > limits.MOST_AREA:
                raise ShapeError(f"a grid has at most {limits.MOST_AREA:,} places")
            if not lettered:
                single = single or options.goal == "shape"
                bits, width = _cropped(rows, width)
                if not bits:
                    if single:
                        raise ShapeError("a shape needs at least one cell")
                    continue
                height = len(bits) // width
                if single:
                    _records.check_box(width, height)
                if width <= _records.MOST_SIDE >= height:
                    bits = bits.replace(".", "0").replace("#", "1")
                    record = _records.from_digits(bits, width, height)
                    # A quick test, which may miss a large polyking; `_Parts` then finds it whole.
                    king = kings and len(bits) <= _SMALL
                    if _engine.is_connected(SQUARE, _thickened(bits, width) if king else record):
                        yield line, record
                        continue
            parts = _Parts(rows, kings, lettered)
            if single and len(parts) > 1:
                raise TextError(line, parts.fault(), ways=[_KINGS])
            records = list(parts.records())
            if not options.format:
                _check_parts(line, rows, records, lettered)
            yield from ((line, record) for record in records)
        except ShapeError as error:
            raise TextError(line, *error.args) from None


def _check_parts(line: int, rows: list[str], records: list[bytes], lettered: bool) -> None:
    """Refuse a picture that is more likely a slip of the hand, or words, than so many shapes."""
    if lettered:
        singles = records.count(_records.from_rows(["#"]))
        if singles == len(records) or (singles > 1 and 3 * singles >= len(records)):
            raise TextError(line, "these letters could be pieces or words", ways=[LETTERS])
    elif len(_Parts(rows, True, False)) < len(records):
        fault = "squares that touch only at a corner could be one shape or two"
        raise TextError(line, fault, ways=[GRID, MATRIX, _KINGS])


def _cropped(rows: list[str], width: int) -> tuple[str, int]:
    """The marks of the box round the cells, bottom row first, and its width."""
    bits = "".join(rows[::-1])
    if len(bits) < width * len(rows):
        bits = "".join([row.ljust(width, ".") for row in reversed(rows)])
    if "#" not in bits:
        return "", 0
    if "#" in rows[0] and "#" in rows[-1] and "#" in bits[::width] and "#" in bits[::-width]:
        return bits, width
    used = [y for y, row in enumerate(rows) if "#" in row]
    left = min(rows[y].index("#") for y in used)
    right = max(rows[y].rindex("#") for y in used) + 1
    box = [row[left:right].ljust(right - left, ".") for row in rows[used[0] : used[-1] + 1]]
    return "".join(reversed(box)), right - left


def _thickened(bits: str, width: int) -> bytes:
    """Each cell as a 3 x 3 block, two places from the next: those that met at a corner overlap."""
    rows = ["0".join(bits[start : start + width]) + "00" for start in range(0, len(bits), width)]
    width, height = 2 * width + 1, 2 * len(rows) + 1
    cells = int(("0" * width).join(rows)[::-1], 2)
    cells |= cells << 1 | cells << 2
    cells |= cells << width | cells << 2 * width
    return _records.from_digits(f"{cells:0{width * height}b}"[::-1], width, height)


class _Parts:
    """The connected parts of a picture, as a graph whose nodes are runs of cells."""

    def __init__(self, rows: list[str], corners: bool, lettered: bool) -> None:
        self.lettered, self.height = lettered, len(rows)
        self.ys, self.starts, self.ends = ys, starts, ends = array("i"), array("i"), array("i")
        above, joins = 0, array("i")
        for y, row in enumerate(rows):
            stop = len(ys)
            for found in (_LETTER_RUN if lettered else _RUN).finditer(row):
                start, end = found.span()
                _records.check_box(end - start, 1)
                own = len(ys)
                ys.append(y)
                starts.append(start)
                ends.append(end)
                while above < stop and ends[above] + corners <= start:
                    above += 1
                for other in range(above, stop):
                    if starts[other] >= end + corners:
                        break
                    if rows[y - 1][starts[other]] == row[start]:
                        joins.extend((other, own))
            above = stop
        firsts = first_in_part(len(ys), joins).data
        # Each run links to the part's next one.
        self.firsts, self.links = array("i"), array("i", [0]) * len(ys)
        for run in reversed(range(len(ys))):
            if (first := firsts[run]) == run:
                self.firsts.append(run)
            else:
                self.links[run], self.links[first] = self.links[first], run
        self.firsts.reverse()

    def __len__(self) -> int:
        return len(self.firsts)

    def _runs(self, run: int) -> Iterator[int]:
        yield run
        while run := self.links[run]:
            yield run

    def fault(self) -> str:
        first, second = (
            f"row {self.ys[run] + 1}, column {self.starts[run] + 1}" for run in self.firsts[:2]
        )
        return f"the cells form {len(self)} parts: {second} is not joined to {first}"

    def records(self) -> Iterator[bytes]:
        """Pieces of a tiling in reading order; a sheet band by band, each from left to right."""
        if len(self) > limits.MOST_SHAPES:
            raise ShapeError(f"a text holds at most {limits.MOST_SHAPES:,} shapes")
        firsts: Iterable[int] = self.firsts
        if not self.lettered:
            used = set(self.ys)
            bands = list(itertools.accumulate(y not in used for y in range(self.height)))
            start = self.starts.__getitem__
            firsts = sorted(
                firsts, key=lambda r: (bands[self.ys[r]], min(map(start, self._runs(r))))
            )
        for first in firsts:
            runs = array("i", self._runs(first))
            left = min(map(self.starts.__getitem__, runs))
            width = max(map(self.ends.__getitem__, runs)) - left
            bottom = self.ys[runs[-1]]
            height = bottom - self.ys[first] + 1
            _records.check_box(width, height)
            bits = bytearray(b"0") * (width * height)
            for run in runs:
                place = (bottom - self.ys[run]) * width + self.starts[run] - left
                length = self.ends[run] - self.starts[run]
                bits[place : place + length] = b"1" * length
            yield _records.from_digits(bits, width, height)
