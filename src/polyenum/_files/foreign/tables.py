"""Tables with named columns: a cell in each row, or a whole shape."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from polyenum._checks.advice import Option
from polyenum._files.collecting import collect
from polyenum._files.foreign import coordinates
from polyenum._files.foreign.lines import COMMENT, SPACE, blocks
from polyenum._files.options import CUBES, REMARKS, Found, ReadOptions, quoted
from polyenum._properties.table import PROPERTIES
from polyenum._text.rows import TextError

MEASURES = {*PROPERTIES, "order", "code"}  # what `classify` prints beside a shape
_GROUPS = {"piece", "part", "shape", "rotation", "piece name", "piece id", "id", "name"}
_AXES = {"x": 0, "y": 1, "z": 2, "q": 0, "r": 1}
_KNOWN = {*_AXES, *_GROUPS, *REMARKS, *MEASURES, "cells", ""}


class Table(NamedTuple):
    line: int  # of the header
    delimiter: str
    names: list[str]


def find(head: str, options: ReadOptions) -> Table | None:
    """The header of a table, if only titles and comments come before it."""
    if options.filled or options.format not in (None, "coordinates"):
        return None
    for found in islice(re.finditer(r"(?im)^.*\b(?:[xq]|shape|cells|row)\b.*", head), 20):
        row = found[0].strip("# ")
        delimiter = next((each for each in "\t;,|" if each in row), " ")
        names = _names(re.split(" +" if delimiter == " " else re.escape(delimiter), row))
        present = set(names) - {""}
        if re.search(r"(?i)^(\w*\W)?row\W+col(umn)?\W*$", row):
            line = head.count("\n", 0, found.start()) + 1
            raise TextError(line, "rows could count up or down; name the columns x, then y")
        cells = present >= {"x", "y"} or present >= {"q", "r"}
        if not (cells or (present & {"shape", "cells"} and len(present) > 1)) or COMMENT.match(row):
            continue
        below = head[found.end() :].lstrip().partition("\n")[0]
        if delimiter == " " and not present <= _KNOWN and not (cells or "name" in present):
            continue
        if (delimiter == " " or "#" in found[0]) and len(re.split("[ ,;\t]+", below)) != len(names):
            continue
        if "#" in found[0]:  # `np.savetxt` does not give its header the rows' delimiter
            delimiter = next((each for each in "\t;," if each in below), " ")
        if not any(blocks(head[: found.start()], options)):
            return Table(head.count("\n", 0, found.start()) + 1, delimiter, names)
    return None


def _names(entries: list[str]) -> list[str]:
    return [entry.strip(SPACE).lower() for entry in entries]


def _rows(text: str, table: Table) -> Iterator[tuple[int, list[str]]]:
    """The rows under the header, with no entries for an empty one."""
    lines = (line.strip(" \n") + "\n" for line in islice(io.StringIO(text), table.line, None))
    reader = csv.reader(lines, delimiter=table.delimiter, skipinitialspace=True)
    try:
        for entries in reader:
            line, row = table.line + reader.line_num, [entry.strip() for entry in entries]
            whole = " ".join(row)
            if COMMENT.match(whole) or re.match(r"# [A-Za-z]{2}.* |# [A-Z][a-z]|[-: ]*---", whole):
                continue
            if any(row[len(table.names) :]):
                raise TextError(line, "this row has more entries than the header has names")
            empty = not any(row) or _names(row) == table.names
            yield line, [] if empty else row + [""] * (len(table.names) - len(row))
    except csv.Error as error:
        raise TextError(table.line + reader.line_num, str(error)) from None


def read(
    text: str, table: Table, options: ReadOptions, one: Callable[[str, ReadOptions], Found]
) -> Found:
    """The shapes of a table. `one` reads an entry that is a whole shape."""
    names = table.names
    for at, name in enumerate(names):
        if name not in _KNOWN or (name and name in names[:at]):
            raise TextError(
                table.line,
                f"the column {quoted(name)} is not understood; a table has x, y and piece, or a"
                " shape in each row, and perhaps a name, a colour and a note",
            )
    rows = list(_rows(text, table))
    for at in (at for at, name in enumerate(names) if not name):
        entries = [row[at] for _, row in rows if row]
        if any(entries) and (at or not all(map(str.isdigit, entries))):
            raise TextError(table.line, f"column {at + 1} has entries and no name")
    if _AXES.keys() & set(names):
        return _cells(rows, table, options)
    column = names.index("cells" if "cells" in names else "shape")

    def shapes() -> Iterator[tuple[int, bytes]]:
        for line, row in (each for each in rows if each[1]):
            check_family(line, row[column], options)
            format = "coordinates" if "[" in row[column] else None
            try:
                yield (
                    line,
                    one(row[column] + "\n", replace(options, goal="shape", format=format))[0],
                )
            except TextError as fault:
                raise TextError(line, fault.message, ways=fault.ways) from None

    if options.goal == "board":
        raise TextError(table.line, "this is a table of shapes, and a board is one grid")
    return collect(shapes(), options)


def check_family(line: int, shape: str, options: ReadOptions) -> None:
    """Polyenum prints a shape as a list only if it is no polyomino."""
    if re.match(r"\[\[+\d+,\d", shape) and not (options.family or options.format):
        raise TextError(line, "these cells do not say their family; give ", Option("family"))


def _cells(rows: list[tuple[int, list[str]]], table: Table, options: ReadOptions) -> Found:
    names, full = table.names, [row for _, row in rows if row]
    axes = sorted((at for at, n in enumerate(names) if n in _AXES), key=lambda a: _AXES[names[a]])
    if [_AXES[names[at]] for at in axes] != list(range(options.lattice.numbers_in_cell)):
        given = ", ".join(names[at] for at in axes)
        fault = f"the columns {given} are not those of a {options.lattice.family}"
        raise TextError(table.line, fault, ways=[CUBES])
    kinds = [len({row[at] for row in full}) for at in range(len(names))]
    groups = [at for at, name in enumerate(names) if name in _GROUPS]
    groups = [at for at in groups if names[at] not in ("id", "name") or kinds[at] < len(full)]
    for at, name in enumerate(names):
        if not groups and at not in axes and name and 1 < kinds[at] < len(full):
            fault = (
                f"the column {quoted(name)} could tell pieces apart; name it piece, or take it out"
            )
            raise TextError(table.line, fault)
    shapes: dict[object, coordinates.Listing] = {}
    key, empty = [""] * len(groups), 0
    for line, row in rows:
        if not row:
            empty += 1
            continue
        key = [row[at].removesuffix(".0") or old for at, old in zip(groups, key, strict=True)]
        if {"", "nan", "n/a", "#n/a", "total", "sum"} & set(_names(key)):
            raise TextError(line, "this cell has no piece")
        numbers = shapes.setdefault(tuple(key) or empty, (line, []))[1]
        numbers += coordinates.integers(line, [row[at] for at in axes])
    listings = list(shapes.values())
    return (coordinates.from_listings if groups else coordinates.from_columns)(listings, options)
