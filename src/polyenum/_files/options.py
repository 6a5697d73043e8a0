"""What a caller asks of a text, and how each kind of picture is typed."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal, NamedTuple

import numpy as np

from polyenum._checks.advice import Option
from polyenum._checks.errors import ShapeError
from polyenum._files import families
from polyenum._lattices import FAMILIES, SQUARE, Lattice, Site
from polyenum._text.rows import TextError
from polyenum._validation import other_name

VERSION = 1
FORMATS = ("grid", "matrix", "coordinates", "letters", "rle", "cells", "heesch", "layers")
FILLED = (None, "grid", "matrix", "cells", "layers")  # the formats that take `filled`
CUBE = FAMILIES["polycube"]
GRID, MATRIX = Option("format", "grid"), Option("format", "matrix")
COORDINATES, LETTERS = Option("format", "coordinates"), Option("format", "letters")
LAYERS = Option("format", "layers")
CUBES = Option("family", "polycube")
READ = (
    "the forms that are read are grids of '#' and '.', 0/1 matrices, lettered tilings, coordinates,"
    " tables, JSON or Python lists, and Life patterns, and a comment starts with '!'"
)
# Keys and columns that plainly say nothing of a shape's cells or copies.
REMARKS = {"title", "label", "author", "by", "description", "color", "colour"}
REMARKS |= {word + s for word in ("note", "comment", "remark") for s in ("", "s")}


class Style(NamedTuple):
    """How people type a kind of picture."""

    grid: tuple[str, ...] = ()  # the goals that a plain grid or a matrix may serve
    labelled: bool = False  # whether a lone letter may be a name, as it is no sign of the family
    level: bool = True  # whether `str` gives all rows one width
    wordlike: bool = False  # whether a row of lettered pieces may look like a title, as "Ao" does
    signs: str = ""  # what people type besides the signs that `str` prints


_BOXES = Style(("shapes", "shape", "board"), labelled=True)
STYLES = {
    "squares": _BOXES,
    "solids": _BOXES,
    "hexagons": Style(("board",), level=False),
    "triangles": Style(),
    "checkers": Style(),
    "sticks": Style(level=False, wordlike=True, signs="+X*"),
    None: Style(),
}

# The records of shapes; or, for a board, each site and its mark: '#' for a plain cell,
# '?' for an optional one, or the letter of the piece that lies on it.
Found = list[Any]


class UndecidedError(TextError):
    """Text with two sensible readings, so that no third one may be taken in silence."""


@dataclass(frozen=True)
class ReadOptions:
    goal: Literal["shapes", "shape", "board"]
    family: Lattice | None = None
    format: str | None = None
    filled: str | None = None
    exact: bool = False  # the text is polyenum's own, so every letter is a piece
    first: Site | None = None  # of a board, if its last line gives it

    @property
    def lattice(self) -> Lattice:
        return self.family or SQUARE

    @property
    def style(self) -> Style:
        return STYLES[self.lattice.picture]

    @property
    def takes_pictures(self) -> bool:
        return self.goal in self.style.grid

    def adding(self, option: Option) -> ReadOptions | None:
        """These options with one more, if the caller could give it."""
        if getattr(self, option.name) or (option == LAYERS and self.family not in (None, CUBE)):
            return None
        if option.name == "family":
            return replace(self, family=FAMILIES[str(option.value)])
        if option.name == "filled":
            return replace(self, filled=option.value) if self.format in FILLED else None
        family = CUBE if option == LAYERS else self.family
        fits = not self.filled or option.value in FILLED
        return replace(self, format=option.value, family=family) if fits else None

    def of_family(self, line: int, family: Any) -> ReadOptions:
        """The options for a text that names or describes its own family."""
        try:
            lattice = families.from_data(family)
            self.check_family(lattice)
        except ValueError as error:
            raise TextError(line, *error.args) from None
        return replace(self, family=lattice)

    def check_family(self, lattice: Lattice) -> None:
        if self.family not in (None, lattice):
            wanted = other_name(lattice, self.lattice)
            raise ShapeError(f"the family here is {lattice.family}, not {wanted}")


@cache
def cell_shape(lattice: Lattice) -> tuple[int, ...]:
    """How the numbers of a written cell nest: (2,) for a square, and (2, 2) for a stick."""
    return np.shape(lattice.cell_of((0, 0, 0, 0)))


def check_version(line: int, version: str) -> None:
    if version.removesuffix(".0") != str(VERSION):
        newer = version.isdecimal() and version.strip("0")
        fault = "needs a newer polyenum" if newer else "is not a version of polyenum's files"
        raise TextError(line, f"version {version[:20]} {fault}")


def quoted(text: str) -> str:
    return repr(text if len(text) <= 40 else text[:37] + "...")


def not_understood(line: int, text: str, cause: str = "") -> TextError:
    row = quoted(text[:100].strip().partition("\n")[0])
    return TextError(line, f"{cause or f'{row} is neither a shape nor plainly a title'}; {READ}")


def either(
    line: int, readings: Iterable[Callable[[], Found]], doubt: str, ways: Iterable[Option] = ()
) -> Found:
    """What the readings that fit agree on. If none fits, the first one's fault is raised."""
    found: list[Found] = []
    faults = []
    for read in readings:
        try:
            found += filter(None, [read()])
        except UndecidedError:
            raise
        except TextError as fault:
            faults.append(fault)
    if not found:
        raise faults[0] if faults else TextError(line, "there are no cells here")
    if any(other != found[0] for other in found[1:]):
        raise UndecidedError(line, doubt, ways=ways)
    return found[0]
