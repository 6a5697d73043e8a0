"""The groups of flags. The library checks the values, so both give the same errors."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from typing import Any

from polyenum._cli import values
from polyenum._files.options import FORMATS as INPUT_FORMATS
from polyenum._lattices import FAMILIES, NAMED
from polyenum._lattices.symmetry import HexSymmetry, Kind, Symmetry
from polyenum._properties.table import PROPERTIES
from polyenum._rendering.api import FORMATS

_Flags = argparse._ActionsContainer
FAMILIES_HELP = (
    f"{', '.join([*FAMILIES, *NAMED])}; or a JSON file with tiles and periods, or with steps"
)
KINDS_HELP = f"{', '.join(Kind)}; among hexagons and triangles, also {', '.join(HexSymmetry)}"
_SHAPES_HELP = (
    "a file (- or nothing is stdin), a set such as hexominoes, pentomino letters, "
    "rows of # and . parted by /, as in '.##/##./.#.', or a list "
    "of cells, as in '[[0,0],[1,0]]'"
)


def output_flags(parser: _Flags) -> _Flags:
    """The group of flags that choose the output, with `--json` in it."""
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--json", action="store_true", help="print one JSON document")
    return group


def add_classify_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shapes", nargs="*", metavar="FILE | SHAPE", help=_SHAPES_HELP)
    output_flags(parser).add_argument("--csv", action="store_true", help="print CSV")
    parser.add_argument("--repeats", action="store_true", help="print the shapes given again")
    parser.add_argument(
        "--missing", action="store_true", help="print the shapes that the complete set has besides"
    )
    parser.add_argument(
        "--order",
        type=values.numbers,
        metavar="N",
        help="of the complete set, as in 5 or 1-5 (default: every order that is given)",
    )
    _add_reading_flags(parser)


def add_draw_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "shapes", nargs="*", metavar="ORDER | FILE | SHAPE", help=f"a number, {_SHAPES_HELP}"
    )
    _add_picture_flags(parser, parser.add_mutually_exclusive_group(), ".svg, .png, .pdf or .stl")
    parser.add_argument("--color-by", metavar="PROPERTY", help="colour the shapes; add a legend")
    parser.add_argument("--group-by", metavar="PROPERTY", help="sort the shapes under headings")
    parser.add_argument("--columns", type=int, metavar="N", help="shapes in each row")
    _add_marking_flags(parser)
    parser.add_argument(
        "--overlay",
        action="extend",
        type=values.words,
        metavar="WHAT",
        help="graph, symmetry or graph,symmetry",
    )
    _add_reading_flags(parser)


def _add_marking_flags(parser: _Flags) -> None:
    parser.add_argument(
        "--marks", action="store_true", default=None, help="mark cells with their kind's symmetry"
    )
    parser.add_argument(
        "--highlight", action="extend", type=values.cells, metavar="CELLS", help="as in '0,0 1,0'"
    )


def _add_picture_flags(parser: _Flags, output: _Flags, suffixes: str) -> None:
    output.add_argument("--format", help=f"{', '.join(FORMATS)} (default: text)")
    output.add_argument("-o", "--output", metavar="FILE", help=f"write an {suffixes} file")
    parser.add_argument(
        "--cell-mm", type=float, metavar="MM", help="a cell's side: SVG to cut, PDF to scale, STL"
    )
    parser.add_argument(
        "--clearance-mm", type=float, metavar="MM", help="of an STL: how far each face moves in"
    )
    parser.add_argument(
        "--text-as-paths",
        action="store_true",
        default=None,
        help="of an SVG: outline the labels, for a cutter that ignores text",
    )
    parser.add_argument("--labels", metavar="WHAT", help="name, code, order, index or a property")
    parser.add_argument("--title", metavar="TEXT", help="text above the picture")
    parser.add_argument("--paper", help="of a PDF: a4 or letter (default: a4)")


def _add_reading_flags(parser: _Flags) -> None:
    parser.add_argument(
        "--input-format", metavar="FORMAT", help=f"of files: {', '.join(INPUT_FORMATS)}"
    )
    parser.add_argument("--filled", metavar="MARKS", help="what marks a cell in files")


def add_study_flags(parser: argparse.ArgumentParser, searches: bool, draws: bool) -> None:
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=_SHAPES_HELP)
    _add_reading_flags(parser)
    if draws:
        _add_picture_flags(parser, output_flags(parser), ".svg, .png or .pdf")
    elif searches:
        output_flags(parser)
    if searches:
        _add_timeout_flag(parser)
        _add_running_flags(parser)


def add_heesch_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "shapes", nargs="*", metavar="ORDER | FILE | SHAPE", help=f"a number, {_SHAPES_HELP}"
    )
    parser.add_argument(
        "--timeout",
        dest="seconds",  # `timeout` would limit the whole command
        type=float,
        metavar="SECONDS",
        help="for each shape; if any runs out, the rest go on, and the status is 124",
    )
    parser.add_argument(
        "--coronas",
        type=int,
        metavar="N",
        help="draw so many (default: as many as there are, if --format or --output asks for any)",
    )
    parser.add_argument(
        "--outer-holes", action="store_true", help="the last corona that is drawn may have holes"
    )
    output = output_flags(parser)
    output.add_argument("--csv", action="store_true", help="print CSV")
    _add_picture_flags(parser, output, ".svg, .png, .pdf or .json file, or the table as a .heesch")
    _add_reading_flags(parser)


def _add_timeout_flag(parser: _Flags) -> None:
    parser.add_argument(
        "--timeout", type=float, metavar="SECONDS", help="end the command then, with status 124"
    )


def add_sample_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--size", type=int, default=1, metavar="N", help="how many (default: 1)")
    parser.add_argument("--seed", type=int, metavar="N", help="gives the same shapes every time")
    output_flags(parser).add_argument(
        "-o", "--output", metavar="FILE", help="write data or a picture, by the suffix"
    )
    _add_running_flags(parser)


def add_tile_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "board",
        metavar="BOARD",
        help="WIDTHxHEIGHT, WIDTHxHEIGHTxDEPTH, hexagon-SIDE, a file of rows of #, ., ? and the "
        "letters of placed pieces (- is stdin), or a whole puzzle as .json or .xmpuzzle",
    )
    # With nargs="*", a flag between the board and the pieces would leave the pieces unread.
    parser.add_argument(
        "pieces",
        nargs="+",
        metavar="PIECES",
        help="orders as in 5 or 2-4, a set such as pentominoes, hexiamonds or soma, pentomino "
        "letters as in LPU, a shape as in '.##/##./.#.' or '[[0,0],[1,0]]', or a file of shapes",
    ).required = False
    _add_puzzle_flags(parser.add_argument_group("the puzzle", "CELLS are as in '0,0 1,0'."))
    _add_question_flags(parser.add_argument_group("the question", "By default, one tiling."))
    output = parser.add_argument_group("output")
    _add_picture_flags(output, output_flags(output), ".svg, .png, .pdf, .stl, .json or .xmpuzzle")
    _add_marking_flags(output)
    each: dict[str, Any] = {"action": "extend", "type": values.words}
    output.add_argument("--names", **each, metavar="A,B", help="of the pieces, in their order")
    output.add_argument("--colors", **each, metavar="A,B", help="likewise, as in teal,#ffd700")
    output.add_argument(
        "--cell-label",
        dest="cell_labels",
        action="append",
        type=values.cell_label,
        metavar="CELL=TEXT",
        help="text on a cell, as in 3,4=Oct; may be repeated",
    )
    output.add_argument(
        "--verbose",
        action=argparse.BooleanOptionalAction,
        help="say on stderr what was read, and why a count is 0 (default: in a terminal; always "
        "for a file)",
    )
    running = parser.add_argument_group("running", "The first three are for --count.")
    add_long_run_flags(running)
    _add_running_flags(running)


def _add_puzzle_flags(group: _Flags) -> None:
    group.add_argument(
        "--family",
        help=f"{FAMILIES_HELP} (default: that of the board or of a set, or else polyomino)",
    )
    group.add_argument(
        "--kind",
        help=f"how pieces may move: {KINDS_HELP} (default: free, or one-sided for solids)",
    )
    group.add_argument(
        "--copies",
        default=argparse.SUPPRESS,
        type=values.copies,
        metavar="N",
        help="of each piece: a number, a range as in 0-2, or any (default: 1)",
    )
    cells: dict[str, Any] = {"type": values.cells, "metavar": "CELLS", "default": []}
    group.add_argument("--remove", action="extend", **cells, help="take these off the board")
    group.add_argument(
        "--placed", action="append", **cells, help="a piece already lies there; may be repeated"
    )
    group.add_argument(
        "--clue",
        action="append",
        type=values.cell_label,
        default=[],
        metavar="CELL=PIECE",
        help="the piece of that name, letter or shape covers the cell; may be repeated",
    )
    group.add_argument("--problem", type=int, metavar="N", help="of an .xmpuzzle file, from 1")
    _add_reading_flags(group)
    group.add_argument("--board-format", metavar="FORMAT", help="--input-format, for the board")
    group.add_argument("--board-filled", metavar="MARKS", help="--filled, for the board")


def _add_question_flags(group: _Flags) -> None:
    mode = group.add_mutually_exclusive_group()
    mode.add_argument("--count", action="store_true", help="print the number of tilings")
    mode.add_argument("--all", action="store_true", help="print every tiling")
    mode.add_argument("--seed", type=int, metavar="N", help="vary the one tiling that is printed")
    mode.add_argument("--unsolved", action="store_true", help="draw the puzzle as it is set")
    mode.add_argument("--tray", action="store_true", help="write the board's tray, as SVG or STL")
    group.add_argument(
        "--maximize",
        nargs="?",
        const="cells",
        metavar="cells",
        help="cover as many cells as can be, proved best",
    )
    group.add_argument(
        "--minimize",
        nargs="?",
        const="pieces",
        metavar="pieces",
        help="use as few pieces as can be, proved least",
    )
    group.add_argument(
        "--distinct",
        nargs="?",
        default=False,
        const=True,
        metavar="one-sided",
        help="with --count or --all: up to symmetry; one-sided keeps mirror images apart",
    )
    group.add_argument(
        "--limit", type=int, metavar="N", help="with --count or --all: stop at so many tilings"
    )
    _add_timeout_flag(group)


def add_long_run_flags(parser: _Flags) -> None:
    parser.add_argument(
        "--checkpoint", metavar="FILE", help="record finished work there, and resume from it"
    )
    parser.add_argument(
        "--max-memory",
        type=values.size,
        metavar="SIZE",
        help="bytes, or with a unit as in 2GB (default: most of what is free)",
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def _add_running_flags(parser: _Flags) -> None:
    parser.add_argument("--workers", type=int, metavar="N", help="threads (default: every CPU)")
    parser.add_argument(
        "--progress",
        action=argparse.BooleanOptionalAction,
        help="show a bar on stderr (default: for long work in a terminal)",
    )


def add_search_flags(parser: argparse.ArgumentParser) -> None:
    _add_running_flags(parser)
    group = parser.add_argument_group(
        "filters",
        "N is a number, a range with both ends included, or a list of them: 0, 1-3, 1-, 2,4-6. "
        f"CLASS is one or more of {', '.join(Symmetry)}; among hexagons and triangles, of "
        f"{', '.join(HexSymmetry)}.",
    )
    readers: dict[type, tuple[Callable[[str], object], str]] = {
        int: (values.numbers, "N"),
        bool: (values.truth, "true|false"),
        Symmetry: (values.words, "CLASS"),
    }
    for name, prop in PROPERTIES.items():
        reader, metavar = readers[prop.type]
        summary = " ".join((prop.__doc__ or "").split("\n\n")[0].split())
        group.add_argument(
            "--" + name.replace("_", "-"),
            action="extend",
            type=reader,
            metavar=metavar,
            help=summary.replace("%", "%%").replace("`", ""),
        )
