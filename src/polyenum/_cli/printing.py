"""Results on stdout: JSON, CSV, tables, b-files and pictures. Errors and warnings on stderr."""

from __future__ import annotations

import csv
import io
import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

import polyenum as pe
from polyenum._atomic import check_writable, replacing
from polyenum._checks.advice import Option, printable, spell
from polyenum._files.saving import DATA

_SHARED = ("title", "cell_mm", "clearance_mm", "paper", "text_as_paths")


def report(message: BaseException | str, level: str = "error") -> None:
    """Print one line on stderr, with the library's options spelt as flags."""
    lines = spell(message, _flag).splitlines()
    print(f"polyenum: {level}:", *map(printable, lines), file=sys.stderr)


def _flag(option: Option) -> str:
    # The library's advice is on reading, and in `draw` and `tile` --format is that of the picture.
    name = "input-format" if option.name == "format" else option.name.replace("_", "-")
    return f"--{name}" if option.value is None else f"--{name} {option.value!r}"


@contextmanager
def long_numbers() -> Iterator[None]:
    """A code or a count can have more digits than Python prints by default."""
    digits = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        yield
    finally:
        sys.set_int_max_str_digits(digits)


def picture_options(arguments: Namespace, *names: str) -> dict[str, Any]:
    """The keywords for `render` or `save` of the flags that were given."""
    suffix = None if arguments.output is None else Path(arguments.output).suffix.lower()
    given = {name: getattr(arguments, name) for name in (*names, *_SHARED)}
    options = {name: value for name, value in given.items() if value is not None}
    if "cell_labels" in options:
        options["cell_labels"] = dict(options["cell_labels"])
    if "paper" in options and suffix != ".pdf":
        raise ValueError("--paper needs --output with a .pdf file")
    if "clearance_mm" in options and suffix != ".stl":
        raise ValueError("--clearance-mm needs --output with an .stl file")
    if suffix in (*DATA, ".stl"):
        for name in options:
            if suffix != ".stl" or not name.endswith("_mm"):
                flag = name.replace("_", "-").replace("cell-labels", "cell-label")
                raise ValueError(f"--{flag} is for a picture, not for a {suffix} file")
    return options


def show(thing: Any, arguments: Namespace, options: Mapping[str, Any]) -> None:
    """Write to `--output`, or else print in `--format`."""
    if arguments.output is None:
        print_picture(pe.render(thing, arguments.format or "text", **options))
    else:
        pe.save(thing, arguments.output, **options)


def print_picture(picture: str) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.encoding != "utf-8":
        sys.stdout.reconfigure(encoding="utf-8")  # the locale's may lack box-drawing characters
    if picture:
        print(picture)


def print_json(records: Iterable[Mapping[str, object]]) -> None:
    """Print one array, a record a line, without holding it in memory."""
    empty = True
    for record in records:
        sys.stdout.write(("[\n" if empty else ",\n") + json.dumps(record))
        empty = False
    print("[]" if empty else "\n]")


@contextmanager
def printing_to(path: str | None) -> Iterator[None]:
    """Send stdout to a file, if one is given, which is replaced only when all is printed."""
    if path is None:
        yield
        return
    check_writable(Path(path))
    with redirect_stdout(io.StringIO()) as text:
        yield
    with replacing(Path(path), keep=True) as file:
        file.write(text.getvalue().encode())


def print_b_file(terms: Mapping[int, int]) -> None:
    _end_lines_with_lf()
    sys.stdout.writelines(f"{n} {term}\n" for n, term in terms.items())


def print_csv(fields: Sequence[str], records: Iterable[Mapping[str, object]]) -> None:
    _end_lines_with_lf()
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(fields)
    writer.writerows([_word(record[field], "") for field in fields] for record in records)


def _end_lines_with_lf() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(newline="\n")


def print_table(fields: Sequence[str], records: Iterable[Mapping[str, object]]) -> None:
    rows = [list(fields), *([_word(record[field]) for field in fields] for record in records)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def row_printer(fields: Sequence[str], widths: Sequence[int] | None) -> Callable[[Any], None]:
    """Print a heading, and return what prints a row at once. With no widths, they are CSV."""
    _end_lines_with_lf()
    writer = csv.writer(sys.stdout, lineterminator="\n")

    def print_row(values: Iterable[object]) -> None:
        if widths is None:
            writer.writerow(values)
        else:
            print("  ".join(map(str.ljust, map(_word, values), widths)))
        sys.stdout.flush()

    print_row(fields)
    return print_row


def _word(value: object, nothing: str = "-") -> str:
    """Spell a value as the flags do, and by default never as "", so that a table splits."""
    if isinstance(value, bool):
        return str(value).lower()
    return nothing if value is None else str(value)
