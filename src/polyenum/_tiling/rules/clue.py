"""The rule that says which piece covers a cell."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from polyenum._board import Board
from polyenum._checks.advice import printable
from polyenum._lattices import Cell
from polyenum._shape import Polyform
from polyenum._tiling.coloring import on_board, read_cell
from polyenum._tiling.exact.cover import Cover
from polyenum._tiling.exact.limits import paced
from polyenum._tiling.explain import _name
from polyenum._tiling.layout import Layout, pools
from polyenum._tiling.piece import Piece, resolved
from polyenum._tiling.rules.base import Rule
from polyenum._tiling.tiling import Placement

MOST_LISTED = 30  # names in a message


@dataclass(frozen=True)
class Clue(Rule):
    """This piece, or a copy of it, covers this cell, even if the cell is optional.

    Attributes:
        cell: A cell of the board.
        piece: A piece, whatever its copies; a shape, for any piece that can take it; or a piece's
            name, or if it has none its shape's. In a puzzle's `rules`, a name has become the piece
            that bears it.

    Examples:
        >>> import polyenum as pe
        >>> board = pe.Board.rectangle(width=20, height=3)
        >>> pe.Puzzle(board, pe.PENTOMINOES, rules=[Clue((0, 0), "U")]).count()
        4
    """

    __module__ = "polyenum"

    cell: Cell
    piece: Piece | Polyform | str

    def __post_init__(self) -> None:
        object.__setattr__(self, "cell", read_cell(self.cell))
        if not isinstance(self.piece, Piece | Polyform | str):
            given = type(self.piece).__name__
            raise TypeError(f"a clue's piece is a shape, a Piece or a name, not {given}")

    def _resolved(self, kind: str | None) -> Clue:
        is_piece = isinstance(self.piece, Piece)
        return Clue(self.cell, resolved(self.piece, kind)[0]) if is_piece else self

    def _within(self, board: Board, pieces: Sequence[Piece]) -> Clue:
        piece = _bearer(self.piece, pieces) if isinstance(self.piece, str) else self.piece
        if isinstance(piece, Piece):  # the puzzle's own, with no name that was not given
            own = [each for each in pieces if each._identity() == piece._identity()]
            unnamed = (own[0] if own else piece)._but(name=None)
            piece = next((each for each in own if each.name == piece.name), unnamed)
        return Clue(on_board(self.cell, board, "the clue's cell"), piece)

    def _chosen(self, layout: Layout) -> set[int]:
        assert not isinstance(self.piece, str)
        return layout.matching(self.piece)

    def _shown(self, layout: Layout, pieces: Sequence[Piece]) -> Piece:
        """The one of a puzzle's pieces by whose name and colour a picture shows the clue."""
        pool = pools(pieces, layout.lattice)[min(self._chosen(layout))]
        name = self.piece.name if isinstance(self.piece, Piece) else None
        return max(pool, key=lambda piece: piece.name == name)

    def _constrain(self, layout: Layout, cover: Cover) -> Cover:
        chosen, cell = self._chosen(layout), layout.number[layout.lattice.site_of(self.cell)]
        laid = ((o, *layout.placements[o.placements[0]]) for o in paced(cover.options))
        kept = [option for option, piece, cells in laid if piece in chosen or cell not in cells]
        result = cover.with_options(kept)
        if result.bounds:
            result.bounds[cell] = 1, 1
        return result

    def _objection(self, layout: Layout, rules: Sequence[Rule]) -> str | None:
        chosen, cell = self._chosen(layout), layout.number[layout.lattice.site_of(self.cell)]
        here = (rule for rule in rules if isinstance(rule, Clue) and rule.cell == self.cell)
        if any(chosen.isdisjoint(rule._chosen(layout)) for rule in here):
            return f"Two clues put different pieces on the cell {self.cell}."
        if any(piece in chosen and cell in cells for piece, cells in paced(layout.placements)):
            return None
        name = _name(self.piece if isinstance(self.piece, Piece) else layout.pieces[min(chosen)])
        return f"A clue puts the piece {name} on the cell {self.cell}, where it does not fit."


def named_by_clues(laid: Sequence[Placement], rules: Sequence[Rule]) -> tuple[Placement, ...]:
    """Of pieces that differ only in name, the one that a clue names goes to the clue's cell."""
    pieces, settled = [piece for piece, _ in laid], set()
    for rule in rules:
        if isinstance(rule, Clue) and isinstance(wanted := rule.piece, Piece) and wanted.name:
            free = [i for i in range(len(laid)) if i not in settled]
            for here in (i for i in free if rule.cell in laid[i].cells):
                is_wanted = [p.name == wanted.name and p == wanted for p in pieces]
                used = [i for i in (here, *range(len(laid))) if is_wanted[i]]
                if (there := next((i for i in used if i not in settled), None)) is not None:
                    pieces[here], pieces[there] = wanted, pieces[here]
                elif len(used) != wanted._range[1]:
                    pieces[here] = wanted
                settled.add(here)
    return tuple(Placement(piece, cells) for piece, (_, cells) in zip(pieces, laid, strict=True))


def _bearer(name: str, pieces: Sequence[Piece]) -> Piece:
    """A piece with no name answers to the letter of its shape."""
    called = [piece.name or getattr(piece.shape, "name", None) for piece in pieces]
    found = [piece for piece in pieces if piece.name == name]
    found = found or [piece for piece, own in zip(pieces, called, strict=True) if own == name]
    if len({piece._identity() for piece in found}) > 1:
        raise ValueError(f"different pieces are called {name!r}, so a clue cannot name one")
    if not found:
        names = [*dict.fromkeys(map(printable, filter(None, called)))]
        listed = ", ".join(names[:MOST_LISTED]) + ", ..." * (len(names) > MOST_LISTED)
        known = f"the names are {listed}" if names else "none has a name"
        raise ValueError(f"no piece is called {name!r}; {known}")
    return found[0]
