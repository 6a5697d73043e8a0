"""Text for `load`, `parse` and the command line: ours as written, or else anyone's."""

from __future__ import annotations

import os.path
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Literal

from polyenum._checks.arguments import one_of
from polyenum._files.options import CUBE, FILLED, FORMATS, Found, ReadOptions
from polyenum._files.texts import read_ours
from polyenum._lattices import Cell, FamilyLike, Lattice, Site, lattice_of
from polyenum._lattices.torus import Torus
from polyenum._text.plain import read_placed
from polyenum._text.rows import TextError


def read_records(
    text: str,
    *,
    name: str | None = None,
    family: FamilyLike | None = None,
    format: str | None = None,
    filled: str | None = None,
    one: bool = False,
) -> tuple[Lattice, list[bytes]]:
    """The family and the checked records of a text's shapes, of which there may have to be `one`.

    The `name` of its file is for errors, and its suffix is a hint.
    """
    options = read_options("shape" if one else "shapes", family, format, filled)
    with _reading(text, name):
        return _read(text, name, options)


def read_board(
    text: str,
    *,
    name: str | None = None,
    family: FamilyLike | None = None,
    format: str | None = None,
    filled: str | None = None,
) -> tuple[Lattice, dict[Site, str], Torus | None]:
    """A board's family, the `#`, `?` or letter of each of its sites, and its torus."""
    options = read_options("board", family, format, filled)

    def read(picture: str, first: Cell | None) -> tuple[Lattice, dict[Site, str]]:
        lattice, found = _read(picture, name, options, first)
        return lattice, dict(found)

    with _reading(text, name):
        return read_placed(text, read)


def read_options(
    goal: Literal["shapes", "shape", "board"],
    family: FamilyLike | None,
    format: str | None,
    filled: str | None,
) -> ReadOptions:
    format = None if format is None else one_of("format", format, FORMATS)
    if filled is not None:
        if not isinstance(filled, str):
            raise TypeError(f"filled must be a string, not {type(filled).__name__}")
        if not filled or any(mark.isspace() or mark in "/|\0" for mark in filled):
            raise ValueError(f"filled must be marks other than spaces, / and |, not {filled!r}")
        if format not in FILLED:
            raise ValueError(f"filled is for a grid or a matrix, not for the format {format}")
    if format == "layers":
        family = CUBE.family if family is None else family
        if (lattice := lattice_of(family)).picture != "solids":
            raise ValueError(f"layers are for the family polycube, not {lattice.family}")
    return ReadOptions(goal, None if family is None else lattice_of(family), format, filled)


@contextmanager
def _reading(text: str, name: str | None) -> Iterator[None]:
    if not isinstance(text, str):
        raise TypeError(f"text must be a string, not {type(text).__name__}")
    try:
        yield
    except TextError as fault:
        raise fault.public(name) from None


def _read(
    text: str, name: str | None, options: ReadOptions, first: Cell | None = None
) -> tuple[Lattice, Found]:
    if ours := read_ours(text, options):
        return ours
    from polyenum._files.foreign import forms

    suffix = os.path.splitext(name)[1].lower() if name else ""
    if first is not None:
        options = forms.declared(text, options)[0]
        options = replace(options, exact=True, first=options.lattice.site_of(first))
    options, found = forms.read(text, options, suffix)
    if not found and options.goal != "shapes":
        raise TextError(0, f"a {options.goal} needs at least one cell")
    return options.lattice, found
