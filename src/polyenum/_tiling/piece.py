"""A shape with the moves that it may make and the number of its copies."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from types import EllipsisType
from typing import Any

from polyenum._checks.arguments import whole_number
from polyenum._checks.colors import hex_color
from polyenum._checks.pickles import PICKLE_VERSION, check_version
from polyenum._lattices.regions import MOST_BOARD_CELLS
from polyenum._lattices.symmetry import AnyKind
from polyenum._shape import Pictured, Polyform
from polyenum._tiling.coloring import (
    NEUTRAL,
    CellColors,
    Coloring,
    GivenColors,
    colored_image,
    read_cell_colors,
)

Copies = int | tuple[int, int | None] | None
MOST_PIECES = 100_000


@dataclass(frozen=True, init=False, eq=False)
class Piece(Pictured):
    """A shape to be placed. Pieces of one kind are equal if that kind makes their shapes the same.

    A piece takes from its puzzle the kind and the copies that it does not state. Until then, or if
    the puzzle states none, there is one copy, which moves as a real piece can.

    Args:
        shape: The shape.
        kind: The moves that it may make. A real piece is `"free"` if flat, `"one-sided"` if solid.
        copies: How many are used: a number, `(least, most)`, or None for any number. A most of
            None sets no limit.
        name: What pictures call it, in place of a letter.
        color: What pictures fill it with, such as `"teal"` or `"#008080"`. Neither a name nor this
            colour makes a piece differ from another.
        cell_colors: A colour for some of `shape.cells`, which the rule `Colors` matches with the
            board's. These turn with the piece, and pieces that differ in them are different.

    Examples:
        >>> from polyenum import TETROMINOES, Piece
        >>> Piece(TETROMINOES["L"]) == Piece(TETROMINOES["J"])
        True
        >>> Piece(TETROMINOES["L"], "one-sided") == Piece(TETROMINOES["J"], "one-sided")
        False
    """

    __module__ = "polyenum"

    shape: Polyform
    kind: AnyKind
    copies: Copies
    name: str | None
    color: str | None
    cell_colors: CellColors
    _stated: dict[str, Any] = field(init=False)  # those of kind and copies that were given

    def __init__(
        self,
        shape: Polyform,
        kind: str | None = None,
        copies: Copies | EllipsisType = ...,
        *,
        name: str | None = None,
        color: str | None = None,
        cell_colors: GivenColors = (),
    ) -> None:
        _checked(shape)
        stated: dict[str, Any] = {} if kind is None else {"kind": shape._lattice.kind(kind)}
        if copies is not ...:
            stated["copies"] = read_copies(copies)
        usual = {"kind": shape._lattice.physical_kind, "copies": 1}
        vars(self).update(usual | stated, shape=shape, name=name, color=color, _stated=stated)
        for label, text in ("name", name), ("color", color):
            if not (text is None or isinstance(text, str)):
                raise TypeError(f"a piece's {label} is a string, not {type(text).__name__}")
            if text == "":
                raise ValueError(f"a piece's {label} cannot be empty")
        if color is not None:
            hex_color(color)  # so that a bad one fails here, and not in a picture
        colored = () if cell_colors == () else read_cell_colors(cell_colors, shape._lattice)
        if colored and (astray := dict(colored).keys() - set(shape.cells)):
            raise ValueError(f"the coloured cell {min(astray)} is not among the shape's cells")
        object.__setattr__(self, "cell_colors", colored)

    def _but(self, **changes: Any) -> Piece:
        return Piece(self.shape, **self._stated | self._extras | changes)

    @property
    def _extras(self) -> dict[str, Any]:
        """The keyword-only arguments that were given."""
        return {**self._looks, "cell_colors": self.cell_colors} if self.cell_colors else self._looks

    @property
    def _coloring(self) -> Coloring:
        """In the order of the shape's sites."""
        if not self.cell_colors:
            return ()
        colors, cell_of = dict(self.cell_colors), self.shape._lattice.cell_of
        return tuple(colors.get(cell_of(site), NEUTRAL) for site in self.shape._sites())

    @property
    def _looks(self) -> dict[str, str]:
        looks = {"name": self.name, "color": self.color}
        return {label: text for label, text in looks.items() if text is not None}

    @property
    def _range(self) -> tuple[int, int | None]:
        if isinstance(self.copies, int):
            return self.copies, self.copies
        return self.copies or (0, None)

    def _identity(self) -> tuple[object, ...]:
        return _canonical(self.shape, self.kind, self._coloring), self.kind

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Piece):
            return NotImplemented
        return (self._identity(), self._range) == (other._identity(), other._range)

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        stated = self._stated | self._extras
        shown = (f", {k}={(str(v) if k == 'kind' else v)!r}" for k, v in stated.items())
        return f"Piece({self.shape!r}{''.join(shown)})"

    def __reduce__(self) -> tuple[Any, ...]:
        kind = str(self.kind) if "kind" in self._stated else None
        copies = self._stated.get("copies", ...)
        return restore, (PICKLE_VERSION, self.shape, kind, copies, self._extras)


def _checked(shape: object) -> Polyform:
    if not isinstance(shape, Polyform):
        advice = "; Polyomino.parse reads text" * isinstance(shape, str)
        raise TypeError(f"a piece is made of a shape, not {type(shape).__name__}{advice}")
    return shape


@lru_cache(maxsize=1024)
def _canonical(shape: Polyform, kind: AnyKind, coloring: Coloring) -> object:
    if not coloring:
        return shape.canonical(kind)
    lattice, sites = shape._lattice, shape._sites()
    return lattice, min(colored_image(lattice, m, sites, coloring) for m in lattice.kinds[kind])


def restore(
    version: int,
    shape: Polyform,
    kind: str | None,
    copies: Any,
    extras: dict[str, Any] | None = None,
) -> Piece:
    """Stored pickles call this function by name, so it must stay here."""
    check_version(version)
    return Piece(shape, kind, copies, **(extras or {}))


def read_copies(copies: Any) -> Copies:
    if copies is None:
        return None
    if not isinstance(copies, tuple | list):
        return whole_number("copies", copies, 0)
    if len(copies) != 2:
        raise ValueError(f"copies must be a number, (least, most) or None, not {copies!r}")
    least = whole_number("the least of copies", copies[0], 0)
    return least, None if copies[1] is None else whole_number("the most", copies[1], least)


def resolved(pieces: Any, kind: str | None = None, copies: Copies = 1) -> tuple[Piece, ...]:
    """A shape, a piece, or an iterable or mapping of them, as a puzzle holds them.

    The kind and the copies go to those that state none, and a mapping's keys to those with no name.
    """
    if isinstance(pieces, Polyform | Piece):
        pieces = [pieces]
    given = pieces.items() if isinstance(pieces, Mapping) else zip(itertools.repeat(None), pieces)
    listed = list(itertools.islice(given, MOST_PIECES + 1))
    if len(listed) > MOST_PIECES:
        raise ValueError(f"a puzzle has at most {MOST_PIECES:,} pieces")
    found = []
    for key, each in listed:
        shape = each.shape if isinstance(each, Piece) else _checked(each)
        if len(shape) > MOST_BOARD_CELLS:
            raise ValueError(f"a piece has at most {MOST_BOARD_CELLS:,} cells")
        name, usual = key if key and isinstance(key, str) else None, shape._lattice.physical_kind
        offered: dict[str, Any] = {"kind": kind or usual, "copies": copies, "name": name}
        if isinstance(each, Piece):
            offered.update(each._stated, **each._extras)
        found.append(Piece(shape, **offered))
    return tuple(found)


def handed_out(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """Interchangeable pieces, one for each copy: first those that must be used."""
    for piece in pieces:
        yield from (piece for _ in range(piece._range[0]))
    for piece in pieces:
        least, most = piece._range
        yield from (piece for _ in (itertools.count() if most is None else range(least, most)))
