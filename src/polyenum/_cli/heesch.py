"""The `heesch` command: a row of Heesch numbers for each shape, or one shape's coronas."""

from __future__ import annotations

import json
import math
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import polyenum as pe
from polyenum._atomic import check_writable, replacing
from polyenum._checks.arguments import seconds
from polyenum._cli.commands import given_shapes
from polyenum._cli.guards import OutOfTime
from polyenum._cli.printing import picture_options, print_json, row_printer, show
from polyenum._cli.tiling import NoSolutionError, record_of
from polyenum._files.heesch import write
from polyenum._files.texts import one_line
from polyenum._properties.table import properties_of
from polyenum._running import Control, Runner, Task
from polyenum._running.processes import processes
from polyenum._studies.heesch import heesch_numbers
from polyenum._studies.rings import checked_piece

FIELDS = "number", "hc", "hh", "note", "shape"
QUEUED = 4  # shapes for each worker, so that none idles between two


class _Result(NamedTuple):
    hc: float | str  # or else "inf", or the coronas found in time, as in "3+"
    hh: float | str
    note: str | None
    record: bytes


def heesch(arguments: Namespace) -> None:
    if arguments.seconds is not None:
        seconds("--timeout", arguments.seconds)
    output = arguments.output and Path(arguments.output)
    keeps_records = bool(output) and output.suffix.lower() == ".heesch"
    draws = arguments.format or arguments.coronas is not None or (output and not keeps_records)
    options = picture_options(arguments, "labels")
    if draws and arguments.csv:
        raise ValueError("--csv is for the table, not for coronas")
    if not draws and (unused := [*options, *["outer_holes"] * arguments.outer_holes]):
        flag = unused[0].replace("_", "-")
        raise ValueError(f"--{flag} is for coronas: add --format, --output or --coronas")
    if output:
        check_writable(output)
    shapes = list(given_shapes(arguments))
    arguments.kind = "free" if arguments.kind is None else arguments.kind
    for shape in shapes:
        checked_piece(shape, arguments.kind)
        if keeps_records and shape._lattice.kind(arguments.kind) != "free":
            raise ValueError("a .heesch file cannot say how copies may move, so it takes no --kind")
    if keeps_records:
        _records(shapes)  # refuses, before the work, what the format cannot hold
    if not draws:
        _tabulate(shapes, arguments)
    elif len(shapes) == 1:
        _draw(shapes[0], arguments, options)
    else:
        raise ValueError(f"give one shape to draw its coronas, not {len(shapes):,}")


def _records(things: Sequence[pe.Polyform | pe.HeeschRecord]) -> bytes:
    return "".join(write(things)).encode()


def _tabulate(shapes: Sequence[pe.Polyform], arguments: Namespace) -> None:
    """Rows keep the order of the shapes. However the work ends, every result is given out."""
    workers = min(Runner(arguments.workers).workers, len(shapes) or 1)
    results: dict[int, _Result] = {}
    widths = max(len(FIELDS[0]), len(str(len(shapes)))), 3, 3, len("timeout"), 0
    print_row = None if arguments.json else row_printer(FIELDS, None if arguments.csv else widths)
    printed = 0

    def row(index: int) -> tuple[object, ...]:
        return index + 1, *results[index][:3], one_line(shapes[index])

    def keep(index: int, result: _Result) -> None:
        nonlocal printed
        results[index] = result
        while print_row and printed in results:
            print_row(row(printed))
            printed += 1

    asked = arguments.kind, arguments.seconds, bool(arguments.output)
    try:
        with processes(workers) as pool:  # an easy shape spends most of its time in Python
            runner = Runner(QUEUED * workers, arguments.progress, pool)
            runner.each([Task(_classify, (shape, *asked)) for shape in shapes], keep)
    finally:
        if arguments.output:  # a shape that was not reached is written as unclassified
            with replacing(Path(arguments.output), keep=True) as file:
                for index, shape in enumerate(shapes):
                    file.write(results[index].record if index in results else _records([shape]))
        waiting = [row(index) for index in sorted(results) if index >= printed]
        if print_row:
            for values in waiting:
                print_row(values)
        else:
            print_json(dict(zip(FIELDS, values, strict=True)) for values in waiting)
    if late := sum(result.note == "timeout" for result in results.values()):
        raise OutOfTime(
            f"no answer within {arguments.seconds:g} seconds for {late:,} of {len(shapes):,} shapes"
        )


def _classify(
    shape: pe.Polyform, kind: str, timeout: float | None, keeps_record: bool, _: Control
) -> _Result:
    note = "hole" if "holes" in properties_of(shape._lattice) and shape.holes else None
    hc = hh = None
    entries: list[float | str]
    try:
        found = heesch_numbers(shape, kind, Runner(1, progress=False, timeout=timeout))
    except TimeoutError as error:
        entries, note = [f"{vars(error)['coronas']}+"] * 2, "timeout"
        patches = list(filter(None, [vars(error)["tiling"]]))
    else:
        hc, hh = found.hc, found.hh
        entries = ["inf", "inf"] if hc == math.inf else [hc, hh]
        patches = [found.hc_tiling] * (0 < hc < math.inf) + [found.hh_tiling] * (hh > hc)
    record = _records([pe.HeeschRecord.of(shape, hc, hh, patches)]) if keeps_record else b""
    return _Result(entries[0], entries[1], note, record)


def _draw(shape: pe.Polyform, arguments: Namespace, options: dict[str, Any]) -> None:
    def give(tiling: Any) -> None:
        if arguments.json:
            print(json.dumps({"numbers": tiling.numbers, **record_of(tiling)}))
        else:
            show(tiling, arguments, options)

    number, holes = arguments.coronas, arguments.outer_holes
    running = {name: getattr(arguments, name) for name in ("workers", "progress")}
    running["timeout"] = arguments.seconds
    try:
        if number is not None:
            tiling = pe.coronas(shape, number, arguments.kind, outer_holes=holes, **running)
        elif (found := heesch_numbers(shape, arguments.kind, Runner(**running))).hc < math.inf:
            tiling = found.hh_tiling if holes else found.hc_tiling
        else:
            raise ValueError("this shape tiles the plane: say with --coronas how many to draw")
    except TimeoutError as error:
        if tiling := vars(error)["tiling"]:
            give(tiling)
        raise OutOfTime(str(error)) from None
    if tiling is None:
        raise NoSolutionError(f"{number} corona{'s' * (number > 1)} cannot be laid round it.")
    give(tiling)
