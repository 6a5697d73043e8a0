"""The colours of single cells, on a piece, a board or a tiling."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from polyenum._board import Board
from polyenum._checks.arguments import integer
from polyenum._checks.colors import NAMED, hex_color
from polyenum._lattices import Cell, Lattice, Site, regions
from polyenum._lattices.symmetry import Matrix

CellColors = tuple[tuple[Cell, str], ...]  # sorted, and without the neutral cells
GivenColors = Mapping[Any, str | None] | Iterable[tuple[Any, str | None]]
Coloring = tuple[str, ...]  # the colour of each of some cells; () if all are neutral
NEUTRAL = ""

_NAMES = {code: name for name, code in reversed(NAMED.items())}


def read_color(color: object) -> str:
    """The one spelling of a colour: its CSS name, if it has one."""
    if not isinstance(color, str):
        raise TypeError(f"a cell's colour is a string such as 'red', not {type(color).__name__}")
    return _NAMES.get(code := hex_color(color), code)


def read_cell(cell: object) -> Cell:
    """As tuples, before any family is known. A stick is a pair of points."""
    if isinstance(cell, str | bytes) or not isinstance(cell, Iterable):
        raise TypeError(f"a cell is a tuple of integers, not {cell!r}")

    def point(numbers: Iterable[Any]) -> tuple[int, ...]:
        return tuple(integer("a coordinate", number) for number in numbers)

    parts = [*cell]
    return tuple(map(point, parts)) if all(isinstance(p, Iterable) for p in parts) else point(parts)


def read_pairs(given: object, what: str) -> list[Sequence[Any]]:
    """The items of a mapping, or of a list of pairs."""
    items = given.items() if isinstance(given, Mapping) else given
    if isinstance(items, Iterable) and not isinstance(items, str):
        listed = regions.limited(items)
        if all(isinstance(item, tuple | list) and len(item) == 2 for item in listed):
            return listed
    raise TypeError(f"{what} must be a mapping or a list of pairs")


def read_cell_colors(given: GivenColors, lattice: Lattice | None = None) -> CellColors:
    found: dict[Cell, str] = {}
    for cell, color in read_pairs(given, "the colours of cells"):
        cell = lattice.cell_of(lattice.site_of(cell)) if lattice else read_cell(cell)
        color = NEUTRAL if color is None else read_color(color)
        if found.setdefault(cell, color) != color:
            raise ValueError(f"the cell {cell} is given two colours")
    if len({type(part) for cell in found for part in cell}) > 1:
        raise TypeError("the coloured cells are of different families")
    return tuple(sorted((cell, color) for cell, color in found.items() if color))


def on_board(cell: Cell, board: Board, what: str) -> Cell:
    """The cell as the board writes it."""
    if (site := board._wrap(board._lattice.site_of(cell))) not in board._members:
        raise ValueError(f"{what} {cell} is not on the board")
    return board._lattice.cell_of(site)


def colored_image(
    lattice: Lattice, move: Matrix, sites: Sequence[Site], coloring: Coloring
) -> tuple[tuple[Site, ...], Coloring]:
    """Some sites after a move, sorted and pushed against the axes, and the colour of each."""
    moved = lattice.moved(move, np.array(sites))
    moved[:, :3] -= moved[:, :3].min(axis=0)
    image, colors = zip(
        *sorted(zip(map(tuple, moved.tolist()), coloring, strict=True)), strict=True
    )
    return image, colors
