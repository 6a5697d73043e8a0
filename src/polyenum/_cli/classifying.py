"""The `classify` command: a row for each shape, or for each fault of a set."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterator
from itertools import chain
from typing import Any

import polyenum as pe
from polyenum._cli.printing import long_numbers, print_csv, print_json, print_table
from polyenum._cli.reading import read_shapes
from polyenum._files.texts import one_line
from polyenum._listing import sets as _sets
from polyenum._shape import Polyomino, shape_class


def classify(arguments: Namespace) -> None:
    checking = arguments.repeats or arguments.missing
    if arguments.order and not arguments.missing:
        raise ValueError("--order gives the complete set for --missing")
    parts = list(read_shapes(arguments))
    lattice = parts[0]._lattice
    if any(part._lattice is not lattice for part in parts):
        raise ValueError("the shapes must be of one family")
    if shape_class(lattice) is not Polyomino and arguments.kind is not None and not checking:
        raise ValueError(f"--kind chooses the code of a polyomino; a {lattice.family} has no code")
    kind = lattice.kind("free" if arguments.kind is None else arguments.kind)
    fields = ["problem", "number", "same_as"] * checking + _sets.fields(lattice)
    rows = _faults(parts, kind, arguments) if checking else _sets.rows(parts, kind)
    records = (row | {"shape": one_line(row["shape"])} for row in rows)
    with long_numbers():
        if arguments.json:
            print_json(records)
        elif arguments.csv:
            print_csv(fields, records)
        elif not checking:
            print_table(fields, records)
        elif table := list(records):
            print_table(fields[: fields.index("order") + 1], table)
        else:
            passed = ["repeated"] * arguments.repeats + ["missing"] * arguments.missing
            print(f"No shape is {' or '.join(passed)}.")


def _faults(parts: list[pe.Catalog], kind: str, arguments: Namespace) -> Iterator[dict[str, Any]]:
    """Shapes are numbered from 1, in the order given. Errors come before the first row."""
    groups = pe.repeats(parts, kind) if arguments.repeats else []
    lacking = pe.missing(parts, kind, order=arguments.order) if arguments.missing else pe.Catalog()
    shapes = list(chain.from_iterable(parts))
    found: list[tuple[int, str, int | None]] = [
        (other + 1, "repeated", first + 1) for first, *others in groups for other in others
    ]
    if orders := set(arguments.order or ()):
        found += [(n, "extra", None) for n, s in enumerate(shapes, 1) if len(s) not in orders]
    found.sort()
    given = _sets.rows([shapes[number - 1] for number, _, _ in found], kind) if found else []
    return chain(
        (
            {"problem": problem, "number": number, "same_as": first, **row}
            for (number, problem, first), row in zip(found, given, strict=True)
        ),
        (
            {"problem": "missing", "number": None, "same_as": None, **row}
            for row in _sets.rows(lacking, kind)
        ),
    )
