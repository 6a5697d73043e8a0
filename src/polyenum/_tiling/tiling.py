"""A solution of a puzzle."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from polyenum import _upward
from polyenum._board import Board
from polyenum._checks.pickles import PICKLE_VERSION, check_version
from polyenum._lattices import Cell, Lattice, Site
from polyenum._lattices.regions import sides_of, stick_lattice
from polyenum._lattices.torus import Torus
from polyenum._shape import Pictured
from polyenum._tiling.coloring import CellColors, read_cell_colors
from polyenum._tiling.piece import Piece


class Placement(NamedTuple):
    """A piece, and the cells of the board that it covers, sorted.

    Examples:
        >>> from polyenum import Board, Puzzle, generate
        >>> Puzzle(Board([(5, 7), (6, 7)]), generate(2)).solve().placements[0].cells
        ((5, 7), (6, 7))
    """

    piece: Piece
    cells: tuple[Cell, ...]


Placement.__module__ = "polyenum"


@dataclass(frozen=True, repr=False)
class Tiling(Pictured):
    """Pieces placed on a board, as a puzzle returns them.

    Attributes:
        board: The board.
        placements: Where each piece lies, in the order of their first cells.
        tours: For a puzzle with a `Tour` or a `Chain`, routes that keep the rule: cells, or for
            sticks vertices. A closed route ends where it starts.
        cell_colors: Each cell on which a coloured cell of a piece lies, with that colour.

    Examples:
        >>> from polyenum import Board, Puzzle, generate
        >>> tiling = Puzzle(Board.rectangle(width=3, height=2), generate(3), copies=None).solve()
        >>> len(tiling.placements)
        2
    """

    __module__ = "polyenum"

    board: Board
    placements: tuple[Placement, ...]
    tours: tuple[tuple[Cell, ...], ...] = field(default=(), compare=False)
    cell_colors: CellColors = field(default=(), kw_only=True)

    @staticmethod
    def load(path: str | os.PathLike[str]) -> Tiling:
        """Read a tiling that `save` wrote as JSON.

        Examples:
            >>> import polyenum as pe
            >>> tiling = pe.Puzzle(pe.Board.parse("##/##"), pe.generate(2), copies=2).solve()
            >>> _ = pe.save(tiling, "answer.json")
            >>> pe.Tiling.load("answer.json") == tiling
            True
        """
        tiling: Tiling = _upward.puzzle_files().load_tiling(path)
        return tiling

    @classmethod
    def _of(
        cls, lattice: Lattice, piece: Piece, copies: NDArray[np.int64], torus: Torus | None = None
    ) -> Self:
        """From the sites of each copy of one piece. The board is what they cover."""
        sites = [[*map(tuple, own)] for own in copies.tolist()]
        board = Board._of(lattice, (site for own in sites for site in own), (), torus)
        laid = (tuple(sorted(lattice.cell_of(board._wrap(s)) for s in own)) for own in sites)
        return cls(board, tuple(Placement(piece, cells) for cells in sorted(laid)))

    def borders(self) -> Board:
        """The board of sticks that outline the pieces.

        Examples:
            >>> from polyenum import Board, Puzzle, generate
            >>> len(Puzzle(Board.rectangle(width=2, height=1), generate(2)).solve().borders())
            6
        """
        board, lattice = self.board, stick_lattice(self.board._lattice)
        outlines = [side for sides in self._sides() for side, cells in sides.items() if cells == 1]
        return Board._of(lattice, outlines, torus=board._torus)

    def _sides(self) -> Iterator[Counter[Site]]:
        """For each piece, how many of its cells have each stick for a side."""
        board, lattice = self.board, self.board._lattice
        for _, cells in self.placements:
            sites = map(lattice.site_of, cells)
            yield Counter(board._wrap(side) for site in sites for side in sides_of(lattice, site))

    def to_array(self) -> NDArray[np.int64]:
        """At each cell the index of its placement, and -1 where no piece lies.

        The array lies as that of `Board.to_array` does, top row first.

        Examples:
            >>> from polyenum import Board, Puzzle, generate
            >>> Puzzle(Board.parse("#../###"), generate(2), copies=2).solve().to_array()
            array([[ 0, -1, -1],
                   [ 0,  1,  1]])
        """
        site_of = self.board._lattice.site_of
        indices = {
            site_of(cell): index
            for index, placement in enumerate(self.placements)
            for cell in placement.cells
        }
        return self.board._array(indices, -1)

    def __str__(self) -> str:
        try:
            return str(_upward.rendering().render(self))
        except ValueError:
            return repr(self)

    def __repr__(self) -> str:
        return f"<Tiling of {len(self.board)} cells by {len(self.placements)} pieces>"

    def __reduce__(self) -> tuple[Any, ...]:
        state = PICKLE_VERSION, self.board, [*map(tuple, self.placements)], self.tours
        return restore, (*state, self.cell_colors) if self.cell_colors else state


def restore(
    version: int, board: Board, placements: list[Any], tours: Any, cell_colors: Any = ()
) -> Tiling:
    """Stored pickles call this function by name, so it must stay here."""
    check_version(version)
    placed = tuple(Placement(*placement) for placement in placements)
    if not (isinstance(board, Board) and all(isinstance(piece, Piece) for piece, _ in placed)):
        raise TypeError("this pickle is damaged: a tiling is made of a Board and Pieces")
    for _, cells in placed:
        for cell in cells:
            board._lattice.site_of(cell)  # refuses what is no cell of the board's family
    return Tiling(board, placed, tours, cell_colors=read_cell_colors(cell_colors, board._lattice))
