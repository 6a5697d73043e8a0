"""JSON and Python values: lists of cells, matrices and rows, and objects that hold them."""

from __future__ import annotations

import ast
import json
import re
import textwrap
import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from polyenum._files import families, limits
from polyenum._files.foreign import coordinates, drawn, grids
from polyenum._files.foreign.lines import blocks
from polyenum._files.foreign.pictures import Picture, from_pictures
from polyenum._files.foreign.tables import MEASURES, check_family
from polyenum._files.options import (
    CUBES,
    LAYERS,
    MATRIX,
    REMARKS,
    Found,
    ReadOptions,
    UndecidedError,
    cell_shape,
    check_version,
    not_understood,
    quoted,
)
from polyenum._running import require_memory
from polyenum._text.rows import Row, TextError

OPENING = re.compile(r"^[ \t]*(?:\w+ *[=:] *)?[\w.]*[\[({]", re.M)
_COMMENT = re.compile(r"^[ \t]*(?:[!%]|//|```|# *[A-Za-z]).*", re.M)
_MORE = re.compile(r"[^\s,]")
_CALLS = {"array", "np.array", "numpy.array", "Polyomino", "Polyomino.parse", "Polyform", "Board"}
_FAMILY_CALLS = {"Family.from_tiles": ("tiles", "periods"), "Family.from_steps": ("steps",)}
_MANY = {"shapes", "pieces"}
_ONE = ("cells", "coordinates", "coords", "rows", "grid", "matrix", "shape", "board")
_BESIDE = {*REMARKS, *MEASURES, "name", "id", "family", "format", "version"}
Item = tuple[int, Any]  # a line, and one shape


class _Object(list[tuple[Any, Any]]):
    """The pairs of an object, which a dict would lose if a key came twice."""


def read(text: str, options: ReadOptions) -> tuple[ReadOptions, Found]:
    start = opening.start() if (opening := OPENING.search(text)) else 0
    line = text.count("\n", 0, start) + 1
    for block in blocks(text[:start], options):
        raise not_understood(block.line, block.text)
    require_memory(16 * len(text), "reading these lists", "save the shapes as .npz, or a line each")
    walk = _Walk(options)
    values = _values(_COMMENT.sub("", text[start:]), line)
    if len(values) > 1 and all(_depth(value) == 1 for _, value in values):
        values = [(line, [value for _, value in values])]  # the outer brackets were left out
    items = [item for line, value in values for item in walk.items(line, value)]
    options = walk.options
    if not (walk.ours or any(any(item) for _, item in items)):
        raise not_understood(line, "", "there are no cells in these brackets")

    size = options.lattice.numbers_in_cell
    pairs = [item for _, item in items if _depth(item) == 2 and len(item[0]) == size]
    mixed = 0 < len(pairs) < len(items) and options.goal == "shapes"
    # Among matrices, a narrow one is a matrix too, unless it has tuples or the origin.
    if not (mixed and any(isinstance(item[0], tuple) or [0] * size in item for item in pairs)):
        try:
            return options, _read(items, options)
        except TextError as fault:
            if isinstance(fault, UndecidedError) or not mixed:
                raise
    return options, [record for item in items for record in _read([item], options)]


def _read(items: list[Item], options: ReadOptions) -> Found:
    """Shapes that are all cells, or all pictures."""

    def as_cells(options: ReadOptions) -> Found:
        return coordinates.from_listings((_listing(*item, options) for item in items), options)

    rows = [row for _, item in items[:1000] if not isinstance(item, str) for row in item]
    if options.format == "coordinates" or not items:
        return as_cells(options)
    if options.format or options.filled or not rows or _depth(rows) == 1:
        return _pictures(items, options)
    size = options.lattice.numbers_in_cell
    named = all(isinstance(r, _Object) or (isinstance(r, tuple) and len(r) == size) for r in rows)
    if named or not options.takes_pictures:
        return as_cells(options)
    return coordinates.cells_or_matrix(
        items[0][0], rows, as_cells, lambda: _pictures(items, options), options
    )


def _values(text: str, line: int) -> list[Item]:
    """The values of a text, each with its line: as JSON, or else as Python."""
    values, at, first = [], len(text) - len(text.lstrip()), line
    decoder = json.JSONDecoder(object_pairs_hook=_Object)
    try:
        while at < len(text):
            value, end = decoder.raw_decode(text, at)
            values.append((line, value))
            end = more.start() if (more := _MORE.search(text, end)) else len(text)
            line, at = line + text.count("\n", at, end), end
    except (ValueError, RecursionError) as error:
        line = first - 1 + min(getattr(error, "lineno", 1), text.count("\n"))
    else:
        return values
    if len(text) > limits.MOST_PYTHON:
        raise TextError(
            line, f"this is not JSON, and Python has at most {limits.MOST_PYTHON:,} characters"
        )
    text, values = textwrap.dedent(text), []
    if not re.search("[\"']", text):  # NumPy prints no commas, and people leave them out
        text = re.sub(r"(?<=[\d.e\])])(?= +[-\d\[(TF]| *\n +\[)", ",", text)
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(text).body
        for statement in body:
            line = first - 1 + statement.lineno
            values.append((line, _literal(statement)))
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError) as error:
        line = max(line, first - 1 + (getattr(error, "lineno", 1) or 1))
        raise not_understood(line, "", "this is not JSON or a plain Python value") from None
    return values


def _literal(node: ast.AST) -> Any:
    """As `ast.literal_eval`, but a name and a call that changes no cell are objects."""
    match node:
        case ast.Expr(ast.Tuple([value])) | ast.Expr(value):
            return _literal(value)
        case ast.Assign([ast.Name(name)], value):
            return _Object([(name, _literal(value))])
        case ast.Dict(keys, values) if None not in keys:
            return _Object(
                zip(map(_literal, filter(None, keys)), map(_literal, values), strict=True)
            )
        case ast.List(items):
            return list(map(_literal, items))
        case ast.Call(function, [value], keywords) if ast.unparse(function) in _CALLS:
            more = [(each.arg, _literal(each.value)) for each in keywords if each.arg != "dtype"]
            return _Object([("cells", _literal(value)), *more])
        case ast.Call(function, values, []) if parts := _FAMILY_CALLS.get(ast.unparse(function)):
            return _Object(zip(parts, map(_literal, values), strict=True))
        case ast.Set(items) if all(isinstance(item, ast.Tuple) for item in items):
            return list(map(_literal, items))
    return ast.literal_eval(node)


def _depth(value: Any) -> int:
    """How many lists lie round the first entry. A cell with named coordinates counts as one."""
    depth = 0
    while isinstance(value, list | tuple) and depth <= limits.MOST_DEPTH:
        if isinstance(value, _Object):
            return depth + 1 if {"x", "y"} <= {str(key) for key, _ in value} else limits.MOST_DEPTH
        value, depth = value[0] if value else None, depth + 1
    return depth


class _Walk:
    """Finds the shapes in values, and learns the family from them."""

    def __init__(self, options: ReadOptions) -> None:
        self.options, self.ours = options, False

    def items(self, line: int, value: Any, many: bool = True, level: int = 0) -> Iterator[Item]:
        if level > limits.MOST_DEPTH:
            raise TextError(line, f"brackets are at most {limits.MOST_DEPTH} deep")
        if isinstance(value, _Object):
            yield from self._object(line, value, level)
            return
        if not isinstance(value, list | tuple | str):
            raise TextError(line, f"{quoted(str(value))} is not a shape")
        depth = _depth(value)
        if value and depth and isinstance(value[0], str):
            several = any("/" in str(row) for row in value)
        elif depth == 2 and value[0] and isinstance(value[0][0], str):
            several = max(map(len, map(str, value[0]))) > 1 and self.options.filled not in value[0]
        else:
            layered = self.options.format == "layers" and depth == 3 and not self.ours
            several = depth > 1 + len(cell_shape(self.options.lattice)) and not layered
        if many and (several or not value):
            if depth == 3 and len(value) > 1 and self.options.lattice.picture == "solids":
                self._check_flat(line, value)
            for item in value:
                yield from self.items(line, item, False, level + 1)
        else:
            yield line, value

    def _check_flat(self, line: int, value: Any) -> None:
        level = len({len(item) if isinstance(item, list) else 0 for item in value}) == 1
        if level and not self.options.format and _depth(value[0][0]) == 1 and len(value[0][0]) != 3:
            raise TextError(line, "these could be flat pieces or layers", ways=[MATRIX, LAYERS])

    def _object(self, line: int, pairs: _Object, level: int) -> Iterator[Item]:
        fields = {str(key).lower(): value for key, value in pairs}
        if fields.get("format") == "polyenum":
            check_version(line, str(fields.get("version")))
            self.options, self.ours = replace(self.options, format="coordinates", filled=None), True
        if "family" in fields:
            self.options = self.options.of_family(line, _family(line, fields["family"]))
        board = self.options.goal == "board"
        held = [key for key in (*_MANY, *_ONE) if key in fields]
        if "cells" in held and isinstance(fields.get("shape"), str):  # as `list --json` prints
            held.remove("shape")
            check_family(line, fields["shape"], self.options)
            self.options = replace(self.options, format="coordinates")
        if "board" in held and (len(held) > 1 or not board):
            fault = "the key 'board' holds a board; put the board and the pieces in a file each"
            raise TextError(line, fault)
        for key, value in pairs:
            name = str(key).lower()
            if held[:1] == [name]:
                yield from self.items(line, value, name in _MANY, level + 1)
            elif name in _BESIDE or (name == "shape" and name not in held):
                if not held and name not in ("color", "colour") and _depth(value):
                    raise TextError(line, f"the key {quoted(name)} could hold a shape")
            elif held or not isinstance(value, list | tuple | str) or name in ("target", "goal"):
                fault = f"the key {quoted(str(key))} is not understood; an object has shapes, cells"
                raise TextError(line, f"{fault} or rows, and perhaps a name, a colour and a note")
            else:
                yield from self.items(line, value, False, level + 1)


def _family(line: int, value: Any) -> Any:
    try:
        return families.once_each(value) if isinstance(value, _Object) else str(value)
    except ValueError as error:
        raise TextError(line, *error.args) from None


def _listing(line: int, item: Any, options: ReadOptions) -> coordinates.Listing:
    numbers, size = list[Any](), options.lattice.numbers_in_cell
    paired = len(cell_shape(options.lattice)) == 2
    for cell in item:
        own = cell
        if isinstance(cell, _Object):
            named = sorted((str(key).lower(), value) for key, value in cell if _depth(value) == 0)
            fits = "".join(key for key, _ in named) == "xyz"[: len(cell)]
            own = [value for _, value in named] if fits else None
        elif paired and _depth(cell) == 2:
            own = [n for end in cell for n in (end if _depth(end) and len(end) == 2 else [None])]
        if not isinstance(own, list | tuple) or len(own) != size:
            fault = f"{quoted(str(cell))} is not a cell of a {options.lattice.family}"
            raise TextError(line, fault, ways=[CUBES])
        numbers += own
    whole = all(type(number) is int for number in numbers)
    return line, numbers if whole else coordinates.integers(line, list(map(str, numbers)))


def _pictures(items: list[Item], options: ReadOptions) -> Found:
    def rows(line: int, item: Any) -> list[str]:
        if not item or not isinstance(item, str | list | tuple):
            raise TextError(line, "a shape needs at least one cell")
        if isinstance(item, str) or all(isinstance(row, str) for row in item):
            text = item if isinstance(item, str) else "\n".join(item)
            return grids.tight(line, text.strip("\n"), options)
        if not all(_depth(row) == 1 and not isinstance(row, _Object) for row in item):
            fault = "this is not a list of cells or rows; it could be layers, or several shapes"
            raise TextError(line, fault, ways=[LAYERS])
        if len(set(map(len, item))) > 1:
            raise TextError(line, "the rows of this matrix differ in length")
        return grids.joined(line, [[str(entry) for entry in row] for row in item], options)

    if options.format == "layers":
        deep = [(n, x if _depth(x) > 2 or _is_rows(x) else [x]) for n, x in items]
        solids = ([[Row(n, row) for row in rows(n, layer)] for layer in x] for n, x in deep)
        return drawn.found((drawn.solid_of(solid, options) for solid in solids), options)
    marked = ((line, *grids.marked(line, rows(line, item), options)) for line, item in items)
    pictures = (
        Picture(line, rows, mark != "A" and not options.format, mark == "A")
        for line, rows, mark in marked
    )
    return from_pictures(pictures, options)


def _is_rows(item: Any) -> bool:
    """Whether an item is layers whose rows are strings."""
    return _depth(item) == 2 and any(isinstance(row, str) and len(row) > 1 for row in item[0])
