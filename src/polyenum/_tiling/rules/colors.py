"""The rule by which colours limit where pieces lie."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from polyenum._board import Board
from polyenum._tiling.coloring import (
    CellColors,
    GivenColors,
    on_board,
    read_cell_colors,
    read_color,
    read_pairs,
)
from polyenum._tiling.exact.cover import Cover
from polyenum._tiling.exact.limits import paced
from polyenum._tiling.explain import _name
from polyenum._tiling.layout import Layout
from polyenum._tiling.piece import Piece
from polyenum._tiling.rules.base import Rule


@dataclass(frozen=True, init=False)
class Colors(Rule):
    """Colours the board, and so limits where pieces with `cell_colors` lie.

    A cell with no colour is neutral: on a piece it lies anywhere, and on the board it takes any.
    `distinct` uses only the symmetries of the board that keep its colours.

    Args:
        cells: The colour of each cell of the board that has one, such as `"red"` or `"#ff0000"`.
        pairs: Each colour of a piece's cell with a colour of the board on which it may lie. By
            default, each lies on itself alone.

    Examples:
        >>> import polyenum as pe
        >>> board = pe.Board.rectangle(width=2, height=2)
        >>> domino = pe.Piece(pe.Polyomino.parse("##"), copies=2, cell_colors={(0, 0): "red"})
        >>> pe.Puzzle(board, domino).count()
        8
        >>> pe.Puzzle(board, domino, rules=[Colors({(0, 0): "blue", (1, 1): "blue"})]).count()
        2
    """

    __module__ = "polyenum"

    cells: CellColors
    pairs: tuple[tuple[str, str], ...]

    def __init__(
        self, cells: GivenColors, pairs: Mapping[str, str] | Iterable[tuple[str, str]] | None = None
    ) -> None:
        colored = read_cell_colors(cells)
        if pairs is None:
            found = {(color, color) for _, color in colored}
        else:
            found = {(read_color(a), read_color(b)) for a, b in read_pairs(pairs, "pairs")}
        vars(self).update(cells=colored, pairs=tuple(sorted(found)))

    def _within(self, board: Board, pieces: Sequence[Piece]) -> Colors:
        cells = [(on_board(cell, board, "the coloured cell"), color) for cell, color in self.cells]
        return Colors(cells, self.pairs)

    def _marks(self, layout: Layout) -> dict[int, str]:
        return {layout.number[layout.lattice.site_of(cell)]: color for cell, color in self.cells}

    def _test(self, layout: Layout) -> Callable[[int], bool]:
        """Whether the colours allow the placement of some number."""
        under, pairs = self._marks(layout), set(self.pairs)

        def allows(number: int) -> bool:
            colors = zip(layout.placements[number][1], layout.colorings[number], strict=False)
            return all((own, under[cell]) in pairs for cell, own in colors if own and cell in under)

        return allows

    def _constrain(self, layout: Layout, cover: Cover) -> Cover:
        allows = self._test(layout)
        return cover.with_options([o for o in paced(cover.options) if allows(o.placements[0])])

    def _objection(self, layout: Layout, rules: Sequence[Rule]) -> str | None:
        numbers = filter(self._test(layout), paced(range(len(layout.placements))))
        allowed = [layout.placements[number] for number in numbers]
        fitting = {piece for piece, _ in allowed}
        for index, piece in enumerate(layout.pieces):
            if layout.ranges[index][0] and index not in fitting:
                return f"The colours let the piece {_name(piece)} lie nowhere."
        covered = {cell for _, cells in paced(allowed) for cell in cells}
        for number, site in enumerate(layout.sites):
            if number not in covered and site not in layout.optional:
                return f"The colours let no piece lie on the cell {layout.lattice.cell_of(site)}."
        return None
