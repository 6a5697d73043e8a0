"""The `tile` command: answer a question about a puzzle, and say what it rests on."""

from __future__ import annotations

import io
import json
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

import polyenum as pe
from polyenum._atomic import check_writable
from polyenum._checks.advice import printable
from polyenum._checks.arguments import one_of, whole_number
from polyenum._cli.cluster import long_run_options
from polyenum._cli.guards import OutOfTime
from polyenum._cli.printing import long_numbers, picture_options, print_json, print_picture
from polyenum._cli.puzzles import describe, is_from_files, read_board, read_puzzle
from polyenum._files.saving import PICTURES
from polyenum._files.stl import write_stl
from polyenum._files.texts import one_line
from polyenum._rendering import write_picture
from polyenum._rendering.api import FORMATS
from polyenum._running.progress import is_watched

_SUFFIXES = (*PICTURES, ".stl", ".json", ".xmpuzzle")
_QUESTIONS = ("count", "all", "unsolved", "tray")
# The questions that each flag serves. None is the usual one, of one tiling.
_SERVES = {
    "distinct": ("count", "all"),
    "limit": ("count", "all"),
    "maximize": (None,),
    "minimize": (None,),
    "checkpoint": ("count",),
    "max_memory": ("count",),
    "scheduler": ("count",),
    "json": (None, "count", "all"),
}


class NoSolutionError(Exception):
    """The puzzle was well put, and has no tiling. The message says why."""


def tile(arguments: Namespace) -> None:
    format = one_of("--format", "text" if arguments.format is None else arguments.format, FORMATS)
    suffix = None if arguments.output is None else Path(arguments.output).suffix.lower()
    _check_flags(arguments, suffix)
    options = picture_options(arguments, "labels", "cell_labels", "highlight", "marks")
    if arguments.tray:
        board = read_board(arguments)[0]
        pe.save(_bare(board, board._torus), arguments.output, **options)
        return
    puzzle = read_puzzle(arguments)
    if isinstance(arguments.distinct, str):
        kinds = puzzle.board._lattice.kind_names
        arguments.distinct = one_of("--distinct", arguments.distinct, kinds)
    # A file may not hold what its owner thinks, so a script's log is told too.
    verbose = is_watched() if arguments.verbose is None else arguments.verbose
    if verbose := verbose or is_from_files(arguments):
        _say(describe(puzzle))

    if arguments.count:
        if not _count(puzzle, arguments) and verbose:
            with suppress(OutOfTime):  # the answer is out
                _say(puzzle.explain())
    elif suffix == ".xmpuzzle" or (suffix and arguments.unsolved):
        pe.save(puzzle, arguments.output, **options)
    elif arguments.unsolved:
        print_picture(pe.render(puzzle, format, **options))
    else:
        _try_output(puzzle.board, arguments, suffix or format, options)
        try:
            tilings = _tilings(puzzle, arguments)
        except (OutOfTime, TimeoutError) as error:
            if (best := vars(error).get("tiling")) is None:
                raise OutOfTime(str(error)) from None
            _write(iter([best]), arguments, format, options)
            raise OutOfTime(_unproved(best, arguments.timeout)) from None
        _write(tilings, arguments, format, options)


def _unproved(tiling: pe.Tiling, timeout: float) -> str:
    pieces, cells = len(tiling.placements), sum(len(each.cells) for each in tiling.placements)
    return (
        f"the best tiling found within {timeout:g} seconds has {pieces} piece{'s' * (pieces != 1)}"
        f" on {cells} cell{'s' * (cells != 1)}; it is not proved best"
    )


def _bare(board: pe.Board, torus: Sequence[int] | None = None) -> pe.Board:
    """The cells, without the pieces that lie on them."""
    return pe.Board._of(board._lattice, board._sites, torus=torus)


def _say(sentence: str) -> None:
    sys.stdout.flush()
    print(printable(sentence), file=sys.stderr)


def _check_flags(arguments: Namespace, suffix: str | None) -> None:
    question = next((name for name in _QUESTIONS if getattr(arguments, name)), None)
    for name, questions in _SERVES.items():
        value, flag = getattr(arguments, name), "--" + name.replace("_", "-")
        if value is None or value is False or question in questions:
            continue
        if None in questions:
            raise ValueError(f"{flag} is not allowed with --{question}")
        raise ValueError(f"{flag} needs {' or '.join(f'--{each}' for each in questions)}")
    if arguments.limit is not None:
        whole_number("--limit", arguments.limit, 1)
    for name in ("format", "output"):
        if arguments.count and getattr(arguments, name) is not None:
            raise ValueError(f"--count prints a number, which has no --{name}")
    if arguments.tray and suffix != ".stl" and (suffix != ".svg" or arguments.cell_mm is None):
        raise ValueError("--tray needs --output with an .stl file, or an .svg file and --cell-mm")
    if suffix not in (None, *_SUFFIXES):
        raise ValueError(f"tile writes {', '.join(_SUFFIXES)}; redirect stdout for text")
    if suffix in (".stl", ".json") and arguments.all:
        raise ValueError(f"a {suffix} file holds one tiling, so it takes no --all")
    searches = (
        arguments.all or arguments.maximize or arguments.minimize or arguments.seed is not None
    )
    if suffix == ".xmpuzzle" and searches:
        raise ValueError("an .xmpuzzle file holds the puzzle, and none of its tilings")


def _running(arguments: Namespace) -> dict[str, Any]:
    return {"workers": arguments.workers, "progress": arguments.progress}


def _count(puzzle: pe.Puzzle, arguments: Namespace) -> int:
    with long_run_options(arguments) as long_run:
        options = long_run | _running(arguments)
        number = puzzle.count(arguments.distinct, limit=arguments.limit, **options)
    with long_numbers():
        record = {"distinct": arguments.distinct, "count": number}
        print(json.dumps(record) if arguments.json else number)
    return number


def _try_output(board: pe.Board, arguments: Namespace, form: str, options: dict[str, Any]) -> None:
    """What cannot show the board is refused before a long search. It has no pieces to label yet."""
    trial = {name: value for name, value in options.items() if name != "labels"}
    if form in ("svg", ".svg") and "cell_mm" in trial:
        board = _bare(board)  # the pieces of a tiling can be cut even where a tray cannot
    if form in PICTURES:
        write_picture(board, io.BytesIO(), form[1:], **trial)
    elif form == ".stl":
        write_stl(pe.catalog(1, family=board.family), io.BytesIO(), **trial)
    if arguments.output is not None:
        check_writable(Path(arguments.output))
    elif not arguments.json:
        pe.render(board, form, **trial)


def _tilings(puzzle: pe.Puzzle, arguments: Namespace) -> Iterator[pe.Tiling]:
    """Those to be shown, of which the first has been found."""
    rest: Iterator[pe.Tiling] = iter(())
    if arguments.all:
        # A bar would be drawn among the tilings.
        bar = False if arguments.progress is None and sys.stdout.isatty() else arguments.progress
        every = puzzle.solutions(arguments.distinct, workers=arguments.workers, progress=bar)
        rest = islice(every, min(arguments.limit or sys.maxsize, sys.maxsize))
        first = next(rest, None)
    else:
        asked = {name: getattr(arguments, name) for name in ("maximize", "minimize", "timeout")}
        first = puzzle.solve(arguments.seed, **asked, **_running(arguments))
        is_exact = all(isinstance(piece.copies, int) for piece in puzzle.pieces)
        if first is None and arguments.minimize and is_exact:  # `explain` would use every piece
            raise NoSolutionError("There is no tiling, whichever pieces are used.")
    if first is None:
        raise NoSolutionError(puzzle.explain())
    return chain([first], rest)


def _write(
    tilings: Iterator[pe.Tiling], arguments: Namespace, format: str, options: dict[str, Any]
) -> None:
    if arguments.output is not None:
        pe.save(tilings if arguments.all else next(tilings), arguments.output, **options)
    elif arguments.json and arguments.all:
        print_json(map(record_of, tilings))
    elif arguments.json:
        print(json.dumps(record_of(next(tilings))))
    elif format == "svg":
        print_picture(pe.render(tilings, format, **options))
    else:
        for number, tiling in enumerate(tilings):
            print_picture("\n" * (number > 0) + pe.render(tiling, format, **options))


def record_of(tiling: pe.Tiling) -> dict[str, object]:
    placements = [
        {"shape": one_line(each.piece.shape), "cells": each.cells, **each.piece._looks}
        for each in tiling.placements
    ]
    colors = {"cell_colors": tiling.cell_colors} if tiling.cell_colors else {}
    return {"placements": placements, **colors}
