"""Shapes and boards from the command line's arguments, files and stdin."""

from __future__ import annotations

import glob
import io
import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import polyenum as pe
from polyenum._checks.advice import printable
from polyenum._files.decoding import plain, read_text
from polyenum._files.families import described
from polyenum._files.limits import MOST_BYTES
from polyenum._files.loading import called
from polyenum._files.reading import read_board, read_records
from polyenum._lattices import FAMILIES, NAMED, ONLY_COUNTED, FamilyLike, lattice_of
from polyenum._text.rows import TextError

_SHELL_EXPANDS = os.name != "nt"
# Rows of a grid, or a list of cells. Any other word names a file.
_SHAPE = re.compile(
    r"[-#XxO*01?._/|^vo+\\\s\u2580-\u25a0]+|\s*[\[(].*|[^.]*#.*|(?=.*#)[A-Za-z.#?/|]+", re.DOTALL
)
_OURS = re.compile(rb'PK\x03\x04|(\xef\xbb\xbf)?(! |#C |{\s*"format":\s*")polyenum\b')
_STEMS = ("mon", "d", "tr", "tetr", "pent", "hex", "hept", "oct")
_PREFIXES = ("mono", "di", "tri", "tetra", "penta", "hexa", "hepta", "octa")
# The family and order of each set, by its name in the singular and the plural.
_SETS = {
    prefix + noun + ending: ("poly" + noun, order)
    for prefixes, noun, plural in [
        (_STEMS, "omino", "es"),
        (_STEMS, "iamond", "s"),
        (_PREFIXES, "hex", "es"),
        (_PREFIXES, "cube", "s"),
        (_PREFIXES, "king", "s"),
        (_PREFIXES, "stick", "s"),
    ]
    for order, prefix in enumerate(prefixes, 1)
    for ending in ("", plural)
}


def read_family(word: str) -> FamilyLike:
    """A name, which the library checks, or else a description in a file or in the word itself."""
    if word.lstrip().startswith("{"):
        return described(word).public
    path = os.path.expanduser(word)
    is_file = os.path.exists(path) or word.lower().endswith(".json")
    if word in {*FAMILIES, *NAMED, *ONLY_COUNTED} or not is_file:
        return word
    with opened(path, "a family") as file:
        text = read_text(file, printable(word))
    try:
        with called(printable(word)):
            return described(plain(text)).public
    except TextError as fault:
        raise fault.public(printable(word)) from None


def is_shape(word: str) -> bool:
    is_path = word == "-" or word.startswith(("./", "../")) or os.path.exists(word)
    return not is_path and _SHAPE.fullmatch(word) is not None


def expanded(words: Iterable[str]) -> Iterator[str]:
    """Put the files that match in place of a word such as `*.txt`, where the shell does not."""
    for word in words:
        if _SHELL_EXPANDS or is_shape(word) or not {"*", "?"} & set(word):
            yield word
        else:
            yield from sorted(glob.glob(os.path.expanduser(word).replace("[", "[[]"))) or [word]


def family_of_set(word: str) -> str | None:
    """The family of a word such as `tetrahexes` or `soma`, unless a file has that name."""
    if os.path.isfile(word):
        return None
    return "polycube" if word.lower() == "soma" else _SETS.get(word.lower(), (None,))[0]


def named_shapes(word: str, kind: str | None) -> pe.Catalog | None:
    """The shapes of a word such as `hexominoes`, `soma` or `FIL`, unless a file has that name."""
    if os.path.isfile(word):
        return None
    if word.lower() == "soma":
        return pe.Catalog(pe.SOMA.values())
    if word.lower() in _SETS:
        family, order = _SETS[word.lower()]
        return pe.catalog(order, kind or lattice_of(family).physical_kind, family=family)
    if word and set(word.upper()) <= set(pe.PENTOMINOES):
        return pe.Catalog(pe.PENTOMINOES[letter] for letter in word.upper())
    return None


def read_shapes(arguments: Namespace) -> Iterator[pe.Catalog]:
    """Yield the shapes of each argument or, with none, of stdin.

    Nothing is read until the first is asked for, so that a bad flag is reported without waiting.
    Then all are read, so that a bad shape is reported before any output.
    """
    if not arguments.shapes and (sys.stdin is None or sys.stdin.isatty()):
        raise ValueError("give shapes such as '.##/##./.#.' or files, as arguments or on stdin")
    options = {"family": arguments.family, **reading_options(arguments)}

    def read(number: int, word: str) -> pe.Catalog:
        fits = arguments.family in (None, family_of_set(word))
        if fits and (named := named_shapes(word, arguments.kind)):
            return named
        if is_shape(word):
            return parse_shape(word, f"shape {number}", **options)
        return load_shapes(word, **options)

    words = expanded(arguments.shapes or ["-"])
    yield from [read(number, word) for number, word in enumerate(words, 1)]


def reading_options(arguments: Namespace) -> dict[str, Any]:
    return {"format": arguments.input_format, "filled": arguments.filled}


def parse_shape(word: str, name: str, **options: Any) -> pe.Catalog:
    lattice, records = read_records(word, name=name, one=True, **options)
    return pe.Catalog([pe.Polyform._trusted(lattice, record) for record in records])


def load_shapes(word: str, **options: Any) -> pe.Catalog:
    with opened(word, "a shape") as file:
        return pe.load(file, **options)


def load_for_box(word: str, **options: Any) -> pe.Catalog:
    """The solids of a file, unless it is one of ours, which names its family."""
    with opened(word, "a shape") as source:
        file = io.BytesIO(data := source.read(MOST_BYTES + 1))
        file.name = source.name
    shapes = pe.load(file, family=None if _OURS.match(data) else "polycube", **options)
    if shapes.family == "polycube" and (shapes.depth == 1).all():  # flat ones keep their letters
        return pe.Catalog(pe.Polyomino(cell[:2] for cell in shape) for shape in shapes)
    return shapes


def load_board(word: str, family: FamilyLike | None, **options: Any) -> pe.Board:
    if is_shape(word):
        return pe.Board._marked(*read_board(word, name="the board", family=family, **options))
    name = "<stdin>" if word == "-" else word
    with opened(word, "a size such as 10x6") as file:
        return pe.Board._marked(
            *read_board(read_text(file, name), name=name, family=family, **options)
        )


@contextmanager
def opened(word: str, other_meaning: str) -> Iterator[BinaryIO]:
    if word == "-":
        if sys.stdin is None:
            raise ValueError("there is no stdin to read")
        yield sys.stdin.buffer
    elif not os.path.exists(word) or os.path.isdir(word):
        raise ValueError(f"{word!r} is neither a file nor {other_meaning}")
    else:
        with open(word, "rb") as file:
            yield file
