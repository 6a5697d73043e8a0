"""Our own text formats: their writers, and a strict reader of what they write.

The reader takes a text only just as it was written, and guesses nothing. `foreign` reads one that
was edited since, and finds the line of any fault.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from polyenum._board import Board
from polyenum._files import families, limits
from polyenum._files.collecting import collect
from polyenum._files.options import VERSION, Found, ReadOptions
from polyenum._lattices import SQUARE, Lattice, Site
from polyenum._lattices.regions import MOST_BOARD_CELLS
from polyenum._packing import batches
from polyenum._packing import records as _records
from polyenum._rendering import letter_grid, render
from polyenum._shape import Polyform
from polyenum._text.characters import is_grid
from polyenum._text.plain import touches_axes
from polyenum._tiling import Tiling
from polyenum._validation import check_records, connected

RLE_LINE = 70
_SAVED_AS_GRIDS = ("squares", "checkers")  # the pictures of boards; any other is saved as cells

_OWN = r"\{[^\s{}]++\}"  # the description of a user's family
_HEADER = re.compile(
    rf"(?:! polyenum {VERSION} (?P<txt>[a-z-]+|{_OWN})|#C polyenum {VERSION} (?P<rle>[a-z-]+)|"
    rf"! polyenum {VERSION} (?:(?P<board>[a-z-]+|{_OWN}) board|(?P<letters>polyomino) letters)|"
    rf'\{{"format":"polyenum","version":{VERSION},"family":(?P<json>"[a-z-]+"|{_OWN}),'
    r'"shapes":\[)\n'
)
_RLE = re.compile(r"x = (\d{1,4}), y = (\d{1,4})\n((?:(?:[1-9]\d{0,3})?[bo$]\n?)++)!\n")
_RUN = re.compile(r"(\d*)([bo$])")
_STEP = 1 << 17  # characters read at once
_LONGEST_LIST = 1 << 24  # characters; `foreign` sees first whether a longer one fits in memory


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _mark(lattice: Lattice) -> str:
    return f"polyenum {VERSION} {lattice.stored}"


def one_line(shape: Polyform) -> str:
    """Rows parted by `/`, or else a JSON list of cells; without spaces, so that tables split."""
    if is_grid(shape._lattice):
        return "/".join(_records.rows(shape._record))
    return _compact(shape.cells)


def txt(lattice: Lattice, shapes: Iterable[Polyform]) -> Iterator[str]:
    yield f"! {_mark(lattice)}\n"
    for shape in shapes:
        yield one_line(shape) + "\n"


def json_(lattice: Lattice, shapes: Iterable[Polyform]) -> Iterator[str]:
    family = _compact(families.as_data(lattice))
    yield f'{{"format":"polyenum","version":{VERSION},"family":{family},"shapes":['
    for number, shape in enumerate(shapes):
        yield (",\n" if number else "\n") + _compact(shape.cells)
    yield "\n]}\n"


def rle(lattice: Lattice, shapes: Iterable[Polyform]) -> Iterator[str]:
    rest = iter(shapes)
    shape = next(rest, None)
    if shape is None or next(rest, None) is not None:
        raise ValueError("an .rle file holds exactly one shape; use .txt, .json or .npz")
    if not is_grid(lattice):
        raise ValueError(
            f"an .rle file holds squares that touch; save a {lattice.family} as .txt, .json or .npz"
        )
    rows = _records.rows(shape._record)
    tags = "$".join(row.rstrip(".") for row in rows).replace("#", "o").replace(".", "b") + "!"
    lines = [""]
    for tag, run in groupby(tags):
        word = tag if (length := len(list(run))) == 1 else f"{length}{tag}"
        if len(lines[-1] + word) > RLE_LINE:
            lines.append("")
        lines[-1] += word
    yield f"#C {_mark(lattice)}\nx = {len(rows[0])}, y = {len(rows)}\n"
    yield "\n".join(lines) + "\n"


def board_txt(board: Board) -> str:
    """A picture if pieces are placed or a grid keeps the coordinates, or else the cells."""
    grid = board._lattice.picture in _SAVED_AS_GRIDS and touches_axes(board._lattice, board._sites)
    if board._placed or board._lattice.picture is None:
        body = board._text() or render(board)
    else:
        body = render(board) if grid else _compact(board.cells)
    text = f"! {_mark(board._lattice)} board\n{body}\n"
    if Board.parse(text) != board:
        raise ValueError(
            "text cannot hold a torus, and holds optional cells only on squares that touch both"
            " axes; pickle this board instead"
        )
    return text


def tiling_txt(tiling: Tiling) -> str:
    """One letter a piece."""
    if tiling.board._lattice is not SQUARE or tiling.board.torus:
        raise ValueError("letters hold only a flat tiling by polyominoes; pickle this one instead")
    return f"! {_mark(SQUARE)} letters\n{letter_grid(tiling)}\n"


def read_ours(text: str, options: ReadOptions) -> tuple[Lattice, Found] | None:
    """The family and the records or sites of a text, if `save` could have written it."""
    header = _HEADER.match(text)
    if not header or len(text) > limits.MOST_BYTES:
        return None
    form = str(header.lastgroup)
    if options.goal != ("board" if form == "board" else "shapes"):
        return None
    if form == "rle" and options.format not in (None, "rle"):
        return None
    try:
        lattice = families.from_data(header[form].strip('"'))
        options.check_family(lattice)
        if form == "board":
            return lattice, _read_board(lattice, text[header.end() :])
        read = {"txt": _read_txt, "json": _read_json, "rle": _read_rle, "letters": _read_letters}[
            form
        ]
        return lattice, collect(enumerate(read(lattice, text, header.end()), 2), options)
    except ValueError:
        return None


def _expect(as_written: object) -> None:
    if not as_written:
        raise ValueError("this is not as polyenum writes it")


def in_steps(text: str, start: int, stop: int) -> Iterator[str]:
    """Some whole lines at a time."""
    while start < stop:
        end = text.find("\n", start + _STEP, stop) + 1 or stop
        yield text[start:end]
        start = end


def _read_txt(lattice: Lattice, text: str, start: int) -> Iterator[bytes]:
    for step in in_steps(text, start, len(text)):
        yield from (_from_grids if is_grid(lattice) else _from_lists)(lattice, step)


def _read_json(lattice: Lattice, text: str, start: int) -> Iterator[bytes]:
    stop = len(text) - len("]}\n")
    _expect(text.endswith("\n]}\n") and text.count("],\n[") == max(text.count("\n") - 3, 0))
    for step in in_steps(text, start, stop):
        yield from _from_lists(lattice, step.replace(",\n", "\n"))


def _read_rle(lattice: Lattice, text: str, start: int) -> list[bytes]:
    found = _RLE.fullmatch(text, start)
    if not found or not is_grid(lattice):
        raise ValueError("this is not a pattern of squares")
    width, height = int(found[1]), int(found[2])
    _records.check_box(width, height)
    tags = bytearray()
    for run in _RUN.finditer(found[3]):
        tags += run[2].encode() * int(run[1] or 1)
        _expect(len(tags) < (width + 1) * height)
    rows = tags.decode().replace("o", "#").replace("b", ".").split("$")
    _expect(len(rows) == height)
    return _from_grids(lattice, "/".join(row.ljust(width, ".") for row in rows) + "\n")


def _marked(grid: str, marks: str) -> list[tuple[Site, str]]:
    """The sites of a grid that are not dots, in reading order, each with its mark."""
    _expect(len(grid) <= 4 * MOST_BOARD_CELLS and re.fullmatch(rf"(?:[.{marks}]++\n)++", grid))
    rows = grid.split()
    _expect(len(set(map(len, rows))) == 1)
    return [
        ((x, len(rows) - 1 - down, 0, 0), mark)
        for down, row in enumerate(rows)
        for x, mark in enumerate(row)
        if mark != "."
    ]


def _read_board(lattice: Lattice, body: str) -> Found:
    """Each site, with `?` if it may stay empty."""
    if is_grid(lattice) and not body.startswith("["):
        found = _marked(body, "#?")
    else:
        _expect_lists(lattice, body)
        found = [(lattice.site_of(cell), "#") for cell in json.loads(body)]
    _expect(0 < len(found) == len(set(found)) <= MOST_BOARD_CELLS)
    return sorted(found)


def _read_letters(lattice: Lattice, text: str, start: int) -> list[bytes]:
    """The pieces of a tiling, in the reading order of their first cells."""
    letters = dict(_marked(text[start:], "A-Za-z0-9"))
    _expect(letters)
    alike = groupby(sorted(letters, key=letters.__getitem__), letters.__getitem__)
    pieces = [part for _, sites in alike for part in lattice.parts(sites)]
    pieces.sort(key=lambda piece: (-piece[0][1], piece[0][0]))
    return [_records.pack(lattice, piece) for piece in pieces]


def _from_grids(lattice: Lattice, lines: str) -> list[bytes]:
    _expect(re.fullmatch(r"[#./\n]*\n", lines))
    records = []
    for line in lines.split():
        rows = line.split("/", _records.MOST_SIDE)
        _expect(len(set(map(len, rows))) == 1)
        records.append(_records.from_rows(rows))
    check_records(lattice, records)
    return records


def _expect_lists(lattice: Lattice, lines: str) -> None:
    example = _compact(lattice.cell_of((0, 0, 0, 0)))
    cell = re.sub(r"-?\d+", r"-?\\d++", example.replace("[", r"\["))
    _expect(len(lines) < _LONGEST_LIST and re.fullmatch(rf"(?:\[{cell}(?:,{cell})*+]\n)++", lines))


def _from_lists(lattice: Lattice, lines: str) -> list[bytes]:
    _expect_lists(lattice, lines)
    numbers = lines.rstrip().replace("[", "").replace("]", "").replace("\n", "],[")
    records = connected(lattice, batches.pack(lattice, json.loads(f"[[{numbers}]]")))
    _expect(records)
    return records or []
