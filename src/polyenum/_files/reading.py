"""Text for `load`, `parse` and the command line: ours as written, or else anyone's."""

from __future__ import annotations

import json
import os.path
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Literal

from polyenum._board import first_site
from polyenum._checks.arguments import one_of
from polyenum._files.request import FILLED, FORMATS, Found, Request, TextError
from polyenum._files.texts import read_ours
from polyenum._lattices import Cell, Lattice, Site, lattice_of
from polyenum._lattices.torus import Torus

# The last line of a board's text, for what its picture cannot show.
_PLACE = re.compile(
    r"^[ \t]*(?=first=|torus=)(?:first=(?P<first>\([-\d(), ]{1,99}\)))?[ ,]*"
    r"(?:torus=\( *(?P<torus>\d{1,9}, *\d{1,9}(?:, *-?\d{1,9})?) *\))?\s*\Z",
    re.M,
)
_LAST_LINE = 1000  # characters


def read_records(
    text: str,
    *,
    name: str | None = None,
    family: str | None = None,
    format: str | None = None,
    filled: str | None = None,
    one: bool = False,
) -> tuple[Lattice, list[bytes]]:
    """The family and the checked records of a text's shapes, of which there may have to be `one`.

    The `name` of its file is for errors, and its suffix is a hint.
    """
    request = request_for("shape" if one else "shapes", family, format, filled)
    with _reading(text, name):
        return _read(text, name, request)


def read_board(
    text: str,
    *,
    name: str | None = None,
    family: str | None = None,
    format: str | None = None,
    filled: str | None = None,
) -> tuple[Lattice, list[Site], list[Site], Torus | None, dict[Site, str]]:
    """A board's family, its sites, those that may stay empty, its torus, and its placed letters."""
    request = request_for("board", family, format, filled)
    with _reading(text, name):
        place = _PLACE.search(text, max(len(text) - _LAST_LINE, 0))
        if not place:
            (lattice, found), torus = _read(text, name, request), None
        else:
            lattice, found, torus = _read_placed(place, name, request)
    sites = [site for site, _ in found]
    spare = [site for site, mark in found if mark in (True, "?")]
    letters = {site: mark for site, mark in found if mark not in (False, True, "#", "?")}
    return lattice, sites, spare, torus, letters


def _read_placed(
    place: re.Match[str], name: str | None, request: Request
) -> tuple[Lattice, Found, Torus | None]:
    """A board whose last line gives its first cell, its torus or both."""
    text = place.string[: place.start()]
    try:
        cell = place["first"] and json.loads(place["first"].replace("(", "[").replace(")", "]"))
        lattice, found = _read(text, name, request, cell or None)
        if place["first"]:
            first, own = lattice.site_of(cell), first_site(site for site, _ in found)
            if first[3] != own[3]:
                raise ValueError(f"the lowest row does not start with a cell like {place['first']}")
            dx, dy, dz = (a - b for a, b in zip(first[:3], own[:3], strict=True))
            found = [((x + dx, y + dy, z + dz, cls), mark) for (x, y, z, cls), mark in found]
        sides = tuple(map(int, place["torus"].split(","))) if place["torus"] else None
        if torus := Torus.read(lattice, sides):
            wrapped = {(torus.wrap(lattice, x, y, cls), cls) for (x, y, _, cls), _ in found}
            if len(wrapped) < len(found):
                raise ValueError(f"the picture goes more than once round the torus {sides}")
    except json.JSONDecodeError:
        raise TextError(text.count("\n") + 1, f"{place['first']} is not a cell") from None
    except (TypeError, ValueError) as error:
        raise TextError(text.count("\n") + 1, *error.args) from None
    return lattice, found, torus


def request_for(
    goal: Literal["shapes", "shape", "board"],
    family: str | None,
    format: str | None,
    filled: str | None,
) -> Request:
    format = None if format is None else one_of("format", format, FORMATS)
    if filled is not None:
        if not isinstance(filled, str):
            raise TypeError(f"filled must be a string, not {type(filled).__name__}")
        if not filled or any(mark.isspace() or mark in "/|\0" for mark in filled):
            raise ValueError(f"filled must be marks other than spaces, / and |, not {filled!r}")
        if format not in FILLED:
            raise ValueError(f"filled is for a grid or a matrix, not for the format {format}")
    if format == "layers":
        family = "polycube" if family is None else family
        if lattice_of(family).dimension != 3:
            raise ValueError(f"layers are for the family polycube, not {family}")
    return Request(goal, None if family is None else lattice_of(family), format, filled)


@contextmanager
def _reading(text: str, name: str | None) -> Iterator[None]:
    if not isinstance(text, str):
        raise TypeError(f"text must be a string, not {type(text).__name__}")
    try:
        yield
    except TextError as fault:
        raise fault.public(name) from None


def _read(
    text: str, name: str | None, request: Request, first: Cell | None = None
) -> tuple[Lattice, Found]:
    if ours := read_ours(text, request):
        return ours
    from polyenum._files.foreign import forms

    suffix = os.path.splitext(name)[1].lower() if name else ""
    if first is not None:
        request = forms.declared(text, request)[0]
        request = replace(request, exact=True, first=request.lattice.site_of(first))
    request, found = forms.read(text, request, suffix)
    if not found and request.goal != "shapes":
        raise TextError(0, f"a {request.goal} needs at least one cell")
    return request.lattice, found
