"""The `.xmpuzzle` files of BurrTools, on its grid of cubes.

A file is XML, usually gzipped. Each `voxel` element is a shape: its box, and for each site, with x
varying fastest and z slowest, `#` (filled), `+` (variable) or `_` (empty), and then any colour as
a number. A `problem` names one shape as the result, and others as pieces with their counts. A
piece may be turned in space but not mirrored. Colours count from 1 in a voxel, where 0 is neutral,
but from 0 in the `pair` elements that say which may lie on which.

What changes no count but has no place in the format, such as a flat board's family or a piece's
`color`, is kept by writing the puzzle's JSON as the file's comment.
"""

from __future__ import annotations

import gzip
import html
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, BinaryIO
from xml.parsers import expat

import numpy as np
from numpy.typing import NDArray

from polyenum._board import Board
from polyenum._catalog import in_catalogs
from polyenum._checks.advice import Message, Option, printable
from polyenum._checks.arguments import whole_number
from polyenum._checks.colors import hex_color
from polyenum._checks.errors import ShapeError
from polyenum._files import limits
from polyenum._files.copies import each_copy
from polyenum._files.foreign.binary import check_length, checked, inflated
from polyenum._files.options import CUBE, quoted
from polyenum._files.puzzles import read_puzzle, to_json
from polyenum._lattices import SQUARE, Cell
from polyenum._lattices.regions import MOST_BOARD_CELLS
from polyenum._packing import records as _records
from polyenum._shape import Polyform
from polyenum._tiling import Piece, Puzzle
from polyenum._tiling.coloring import CellColors
from polyenum._tiling.layout import ways_of
from polyenum._tiling.rules import Colors

GZIP = b"\x1f\x8b"
MOST_ID = 2**16 - 1  # BurrTools holds a shape's number and its count in 16 bits
MOST_COLORS = 63  # and a voxel's colour in 6
CHANNELS = "red", "green", "blue"
GRIDS = {1: "triangular prisms", 2: "spheres", 3: "rhombic tetrahedra", 4: "tetrahedra-octahedra"}
FILLED, VARIABLE, EMPTY = b"#+_"
_CONTROLS = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

Attributes = Mapping[str, str]


@dataclass
class _Voxels:
    attributes: Attributes
    text: list[str] = field(default_factory=list)

    def marks(self) -> NDArray[np.uint8]:
        """The mark of each site, indexed by z, y and x."""
        width, height, depth = (_number(self.attributes, side) for side in "xyz")
        _records.check_box(width, height, depth)
        marks = "".join(self.text).encode().translate(None, b"0123456789 \t\r\n")
        if _number(self.attributes, "type", 0) or marks.translate(None, b"#+_"):
            raise ShapeError("its voxels are not written as #, + and _")
        if len(marks) != width * height * depth:
            raise ShapeError(f"it has {len(marks):,} voxels, not {width} x {height} x {depth}")
        return np.frombuffer(marks, np.uint8).reshape(depth, height, width)


@dataclass
class _Problem:
    attributes: Attributes
    result: Attributes = field(default_factory=dict)
    pieces: list[Attributes] = field(default_factory=list)
    pairs: set[tuple[int, int]] = field(default_factory=set)  # a piece's colour, and a result's


class _File:
    """The elements that matter, gathered in one pass, so that stored solutions take no memory."""

    def __init__(self, data: bytes | str) -> None:
        self.shapes: list[_Voxels] = []
        self.problems: list[_Problem] = []
        self.comment: list[str] = []
        self.colors: list[Attributes] = []
        self._path: list[str] = []
        if isinstance(data, bytes) and data.startswith(GZIP):
            data = inflated(data)
        check_length(len(data))
        # BurrTools writes comments in the encoding of the designer's machine, and writes raw the
        # control characters that XML forbids.
        text = data if isinstance(data, str) else data.decode(json.detect_encoding(data), "replace")
        text = _CONTROLS.sub("\ufffd", text).lstrip("\ufeff \t\r\n")
        if not text.startswith("<"):
            raise ShapeError("it is no BurrTools puzzle; unpack any other compressed file first")
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartDoctypeDeclHandler = self._doctype
        parser.StartElementHandler = self._start
        parser.EndElementHandler = lambda _: self._path.pop()
        parser.CharacterDataHandler = self._text
        try:
            parser.Parse(text, True)
        except (expat.ExpatError, UnicodeError) as error:
            raise ShapeError(f"its XML is damaged: {error}") from None

    def _doctype(self, *_: object) -> None:
        raise ShapeError("an .xmpuzzle has no DOCTYPE and declares no entities")

    def _start(self, tag: str, attributes: Attributes) -> None:
        self._path.append(tag)
        match self._path:
            case ["puzzle"]:
                if (version := _number(attributes, "version")) not in (1, 2):
                    raise ShapeError(f"it has version {version} of .xmpuzzle; 1 and 2 are read")
            case [_]:
                raise ShapeError(f"it is XML of {quoted(tag)}, not a BurrTools puzzle")
            case [_, "gridType"]:
                if grid := _number(attributes, "type"):
                    name = GRIDS.get(grid, f"type {grid}")
                    raise ShapeError(f"its grid is of {name}; only the grid of cubes is read")
            case [_, "colors", "color"]:
                _add(self.colors, attributes, "colours")
            case [_, "shapes", "voxel"]:
                _add(self.shapes, _Voxels(attributes), "shapes")
            case [_, "problems", "problem"]:
                _add(self.problems, _Problem(attributes), "problems")
            case [_, "problems", "problem", "result"]:
                self.problems[-1].result = attributes
            case [_, "problems", "problem", "shapes", "shape"]:
                _add(self.problems[-1].pieces, attributes, "pieces in a problem")
            case [_, "problems", "problem", "bitmap", "pair"]:
                pair = _number(attributes, "piece") + 1, _number(attributes, "result") + 1
                self.problems[-1].pairs.add(pair)
            case path if len(path) > limits.MOST_DEPTH:
                raise ShapeError(f"its elements are nested over {limits.MOST_DEPTH} deep")

    def _text(self, text: str) -> None:
        if self._path[1:] == ["shapes", "voxel"]:
            self.shapes[-1].text.append(text)
        elif self._path[1:] == ["comment"]:
            self.comment.append(text)

    def label(self, index: int) -> str:
        """What BurrTools calls a shape."""
        name = self.shapes[index].attributes.get("name")
        return f"shape S{index + 1}" + (f" ({quoted(name)})" if name else "")

    def marks(self, index: int) -> NDArray[np.uint8]:
        if index >= len(self.shapes):
            raise ShapeError(f"the problem names a shape that is not among the {len(self.shapes)}")
        try:
            return self.shapes[index].marks()
        except ShapeError as error:
            raise ShapeError(f"{self.label(index)}: {error}") from None

    def palette(self) -> dict[int, str]:
        """BurrTools tells colours apart by number, so one that repeats another is nudged."""
        codes: dict[int, int] = {}
        for number, color in enumerate(self.colors[:MOST_COLORS], 1):
            code = int.from_bytes(bytes(_number(color, name, 0) % 256 for name in CHANNELS))
            codes[number] = next(
                c for step in range(256) if (c := code ^ step) not in codes.values()
            )
        return {number: f"#{code:06x}" for number, code in codes.items()}

    def cell_colors(self, index: int, *, pushed: bool) -> dict[Cell, str]:
        """Where they are in the shape's box, or once the shape is pushed against the axes."""
        text = "".join("".join(self.shapes[index].text).split())
        if not re.search("[#+]0*[1-9]", text):
            return {}
        places = np.argwhere(self.marks(index) != EMPTY)[:, ::-1]
        cells = map(tuple, (places - pushed * places.min(axis=0)).tolist())
        palette = {str(number): color for number, color in self.palette().items()}
        numbers = dict(zip(cells, re.findall("[#+]0*([0-9]*)", text), strict=True))
        if unknown := set(numbers.values()).difference(palette, [""]):
            raise ShapeError(
                f"{self.label(index)} has the colour {quoted(min(unknown))}, which is not among"
                f" the file's {len(palette)}"
            )
        return {cell: palette[number] for cell, number in numbers.items() if number}

    def records(self, indices: list[int]) -> list[bytes]:
        for index in indices:
            if (self.marks(index) == EMPTY).all():
                raise ShapeError(f"{self.label(index)} is empty")
        records = [_records.from_block(self.marks(index) != EMPTY) for index in indices]
        return checked(CUBE, records, lambda number: self.label(indices[number - 1]))


def _add(things: list[Any], thing: object, what: str) -> None:
    if len(things) > MOST_ID:
        raise ShapeError(f"an .xmpuzzle has at most {MOST_ID + 1:,} {what}")
    things.append(thing)


def _number(attributes: Attributes, name: str, default: int | None = None) -> int:
    text = attributes.get(name, "" if default is None else str(default)).strip()
    if not re.fullmatch(r"[0-9]{1,10}", text):
        raise ShapeError(f"the attribute {name} must be a whole number, not {quoted(text)}")
    return int(text)


def read_shapes(data: bytes | str) -> list[bytes]:
    """Every shape that has a cell, be it a piece or a result."""
    file = _File(data)
    try:
        return file.records([i for i in range(len(file.shapes)) if (file.marks(i) != EMPTY).any()])
    except ShapeError as error:
        raise ShapeError(
            f"{error}{'; Puzzle.load reads a problem' * bool(file.problems)}"
        ) from None


def read_problem(data: bytes | str, number: int | None) -> Puzzle:
    file = _File(data)
    puzzle = _problem(file, number)
    if (comment := "".join(file.comment)).startswith('{"format":"polyenum-puzzle"'):
        saved = read_puzzle(comment)
        if to_json(_as_held(saved)) == to_json(puzzle):  # or else it was edited since
            return saved
    return puzzle


def _problem(file: _File, number: int | None) -> Puzzle:
    if not (count := len(file.problems)):
        raise ShapeError("it has shapes but no problem")
    if number is None and count > 1:
        raise ShapeError(Message(f"it has {count} problems; choose one with ", Option("problem")))
    problem = file.problems[whole_number("problem", 1 if number is None else number, 1, count) - 1]
    if not problem.result or (result := _number(problem.result, "id")) >= len(file.shapes):
        raise ShapeError("the problem has no result shape")
    board = _board(file.marks(result))
    indices = [_number(entry, "id") for entry in problem.pieces]
    distinct = list(dict.fromkeys(indices))
    shapes = dict(zip(distinct, file.records(distinct), strict=True))
    for index in distinct:
        if (file.marks(index) == VARIABLE).any():
            raise ShapeError(f"{file.label(index)} is a piece with variable voxels")
    colors = {index: file.cell_colors(index, pushed=True) for index in distinct}
    pieces = []
    seen: dict[object, int] = {}
    for index, entry in zip(indices, problem.pieces, strict=True):
        shape, name = (
            Polyform._trusted(CUBE, shapes[index]),
            file.shapes[index].attributes.get("name"),
        )
        pieces.append(
            Piece(shape, "one-sided", _copies(entry), name=name or None, cell_colors=colors[index])
        )
        if pieces[-1].copies:
            if (identity := pieces[-1]._identity()) in seen:
                raise ShapeError(
                    f"{file.label(seen[identity])} and {file.label(index)} are the same piece."
                    " BurrTools counts two entries apart, which a Puzzle cannot: list it once,"
                    " with its count"
                )
            seen[identity] = index
    if not pieces:
        raise ShapeError("the problem has no pieces")
    # BurrTools heeds this limit only where the counts do not settle the number of holes.
    ranged = any(isinstance(piece.copies, tuple) for piece in pieces)
    if ranged and _number(problem.attributes, "maxHoles", len(board)) < len(board._optional):
        raise ShapeError("the problem limits its number of holes, which a Puzzle cannot")
    palette, under = file.palette(), file.cell_colors(result, pushed=False)
    pairs = [(palette[a], palette[b]) for a, b in problem.pairs if a in palette and b in palette]
    return Puzzle(board, pieces, rules=[Colors(under, pairs)] if under else [])


def _board(marks: NDArray[np.uint8]) -> Board:
    if np.count_nonzero(marks != EMPTY) > MOST_BOARD_CELLS:
        raise ShapeError(f"a board has at most {MOST_BOARD_CELLS:,} cells")
    filled, variable = (
        [(x, y, z, 0) for z, y, x in np.argwhere(marks == mark).tolist()]
        for mark in (FILLED, VARIABLE)
    )
    return Board._of(CUBE, filled, variable)


def _copies(entry: Attributes) -> int | tuple[int, int]:
    if "count" in entry or not ("min" in entry and "max" in entry):
        return _number(entry, "count", 1)
    least, most = _number(entry, "min"), _number(entry, "max")
    if least > most:
        raise ShapeError(f"a piece has at least {least} copies, but at most {most}")
    return least if least == most else (least, most)


def write_xmpuzzle(thing: Any, file: BinaryIO) -> None:
    """Write shapes, under their keys if they are a mapping; or a puzzle, as one problem."""
    if isinstance(thing, Puzzle):
        whole = to_json(thing)
        lines = _lines(*_puzzle_elements(thing), "" if to_json(_as_held(thing)) == whole else whole)
    else:
        each = ((name, in_catalogs([item])) for name, item in each_copy(thing))
        lines = _lines(_shape_element(s, name) for name, parts in each for s in next(parts))
    # No name and no time in the header, so that equal puzzles give equal files.
    with gzip.GzipFile("", "wb", fileobj=file, mtime=0) as packed:
        for line in lines:
            packed.write(line.encode() + b"\n")
            check_length(packed.tell())


def _as_held(puzzle: Puzzle) -> Puzzle:
    """What the format itself holds of a puzzle."""
    return _problem(_File("".join(_lines(*_puzzle_elements(puzzle)))), None)


def _lines(
    shapes: Iterable[str], problem: str = "", palette: Iterable[str] = (), comment: str = ""
) -> Iterator[str]:
    yield '<?xml version="1.0"?>\n<puzzle version="2">\n<gridType type="0"/>'
    yield _parent("colors", map(_color_element, palette))
    yield "<shapes>"
    for index, shape in enumerate(shapes):
        if index > MOST_ID:
            raise ValueError(f"an .xmpuzzle has at most {MOST_ID + 1:,} shapes")
        yield shape
    yield f"</shapes>\n<problems>{problem}</problems>"
    yield f"<comment>{html.escape(comment, quote=False)}</comment>" if comment else "<comment/>"
    yield "</puzzle>"


def _puzzle_elements(puzzle: Puzzle) -> tuple[Iterable[str], str, Iterable[str]]:
    """The shapes, the problem and the colours."""
    layout = puzzle._layout
    board = layout.board
    _check_family(board)
    rule = next((rule for rule in puzzle.rules if isinstance(rule, Colors)), Colors({}))
    others = set(puzzle.rules) - {rule}
    extras = {
        "a torus": board.torus,
        "rules beside one of Colors": others,
        "placed pieces": layout.placed,
    }
    for what, present in extras.items():
        if present:
            raise ValueError(f"an .xmpuzzle cannot hold {what}")
    used = chain(rule.cells, *(piece.cell_colors for piece in layout.pieces))
    names = sorted({color for _, color in used}.union(*rule.pairs))
    if len(names) > MOST_COLORS:
        raise ValueError(f"an .xmpuzzle has at most {MOST_COLORS} colours")
    palette = {color: number for number, color in enumerate(names, 1)}
    shapes, counts = [], []
    for index, piece in enumerate(layout.pieces):
        shapes.append(
            _shape_element(
                piece.shape, piece.name, _numbers(piece.shape.cells, piece.cell_colors, palette)
            )
        )
        # Turning in space flips a piece on a flat board.
        lattice, kind = board._lattice, board._lattice.physical_kind.value
        if len(ways_of(piece._but(kind=kind), lattice)[0]) != len(layout.orientations[index]):
            raise ValueError(
                Message(
                    f"BurrTools turns pieces every way in space and never mirrors them, so piece"
                    f" {index + 1} cannot be {piece.kind}; use ",
                    Option("kind", kind),
                )
            )
        least, most = layout.ranges[index]
        if most > MOST_ID:
            raise ValueError(f"an .xmpuzzle has at most {MOST_ID:,} copies of a piece")
        copies = f'count="{most}"' if least == most else f'min="{least}" max="{most}"'
        counts.append(f'<shape id="{index}" {copies}/>\n')
    pairs = (f'<pair piece="{palette[a] - 1}" result="{palette[b] - 1}"/>' for a, b in rule.pairs)
    problem = (
        f'\n<problem state="0">\n<shapes>\n{"".join(counts)}</shapes>\n'
        f'<result id="{len(shapes)}"/>\n{_parent("bitmap", pairs)}\n</problem>\n'
    )
    return (
        [*shapes, _board_element(board, _numbers(board.cells, rule.cells, palette))],
        problem,
        names,
    )


def _numbers(cells: Iterable[Cell], colors: CellColors, palette: Mapping[str, int]) -> list[int]:
    """The colour of each cell in the order of voxels, or nothing if none has one."""
    numbers = {cell: palette[color] for cell, color in colors}
    return [numbers.get(c, 0) for c in sorted(cells, key=lambda c: c[::-1])] if colors else []


def _parent(tag: str, children: Iterable[str]) -> str:
    return f"<{tag}>{inner}</{tag}>" if (inner := "".join(children)) else f"<{tag}/>"


def _color_element(color: str) -> str:
    levels = zip(CHANNELS, bytes.fromhex(hex_color(color)[1:]), strict=True)
    return "<color" + "".join(f' {name}="{level}"' for name, level in levels) + "/>"


def _check_family(thing: Polyform | Board) -> None:
    if thing._lattice not in (SQUARE, CUBE):
        raise ValueError(
            f"an .xmpuzzle holds polycubes and polyominoes, not a {thing._lattice.family}"
        )


def _shape_element(shape: Polyform, name: object, colors: Iterable[int] = ()) -> str:
    _check_family(shape)
    cells = _records.to_matrix(shape._record)[:, ::-1]
    return _element(np.where(cells, np.uint8(FILLED), np.uint8(EMPTY)), name, colors)


def _board_element(board: Board, colors: Iterable[int]) -> str:
    places = np.array(board._sites)[:, 2::-1]
    places -= places.min(axis=0)
    depth, height, width = (places.max(axis=0) + 1).tolist()
    _records.check_box(width, height, depth)
    marks = np.full((depth, height, width), EMPTY, np.uint8)
    marks[*places.T] = [VARIABLE if site in board._optional else FILLED for site in board._sites]
    return _element(marks, "Board", colors)


def _element(marks: NDArray[np.uint8], name: object, colors: Iterable[int]) -> str:
    depth, height, width = marks.shape
    named = "" if name is None else f' name="{html.escape(printable(str(name)))}"'
    text, numbers = marks.tobytes().decode(), iter(colors)
    if colors:
        text = re.sub("[#+]", lambda mark: f"{mark[0]}{next(numbers) or ''}", text)
    return f'<voxel x="{width}" y="{height}" z="{depth}"{named} type="0">{text}</voxel>'
