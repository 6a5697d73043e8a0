"""The rule that keeps pieces from touching."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from polyenum._shape import Polyform
from polyenum._tiling.exact.cover import Cover
from polyenum._tiling.exact.limits import paced
from polyenum._tiling.layout import Layout
from polyenum._tiling.piece import Piece, resolved
from polyenum._tiling.rules.base import Rule


@dataclass(frozen=True, init=False)
class Apart(Rule):
    """No two of these pieces touch, nor two copies of one. The default is all pieces.

    Pieces touch where their cells would be joined in one shape: for polyominoes, along an edge.

    Examples:
        >>> import polyenum as pe
        >>> board = pe.Board.rectangle(width=5, height=1, optional=True)
        >>> dominoes = [pe.Piece(pe.Polyomino.parse("##"), copies=2)]
        >>> pe.Puzzle(board, dominoes).count(), pe.Puzzle(board, dominoes, rules=[Apart()]).count()
        (3, 1)
    """

    __module__ = "polyenum"

    pieces: tuple[Piece | Polyform, ...] | None

    def __init__(self, pieces: Iterable[Piece | Polyform] | Piece | Polyform | None = None) -> None:
        if isinstance(pieces, Piece | Polyform):
            pieces = [pieces]
        if not (pieces is None or isinstance(pieces, Iterable)):
            raise TypeError(f"pieces must be shapes or Pieces, not {type(pieces).__name__}")
        listed = None if pieces is None else tuple(pieces)
        for piece in listed or ():
            if not isinstance(piece, Piece | Polyform):
                raise TypeError(f"pieces must be shapes or Pieces, not {type(piece).__name__}")
        object.__setattr__(self, "pieces", listed)

    def _resolved(self, kind: str | None) -> Apart:
        if self.pieces is None:
            return self
        return Apart(resolved(p, kind)[0] if isinstance(p, Piece) else p for p in self.pieces)

    def _chosen(self, layout: Layout) -> set[int]:
        if self.pieces is None:
            return set(range(len(layout.pieces)))
        return {index for piece in self.pieces for index in layout.matching(piece)}

    def _constrain(self, layout: Layout, cover: Cover) -> Cover:
        # Each border between two cells is an item, which only one of its sides may claim.
        chosen = self._chosen(layout)
        around = [
            [layout.number[s] for s in layout.board._around(site)] for site in paced(layout.sites)
        ]
        result = cover.with_options(())
        borders: dict[tuple[int, int], int] = defaultdict(lambda: result.add_item(0, 1))
        for option in paced(cover.options):
            piece, cells = layout.placements[option.placements[0]]
            if piece in chosen:
                claims = {
                    borders[min(cell, other), max(cell, other)]: 1
                    for cell in cells
                    for other in around[cell]
                    if other not in cells
                }
                result.options.append(option._replace(uses={**option.uses, **claims}))
            else:
                result.options.append(option)
        return result

    def _keeps(self, layout: Layout, images: Sequence[int], rules: Sequence[Rule]) -> bool:
        moved = {images[piece] for piece in self._chosen(layout)}
        return any(isinstance(rule, Apart) and rule._chosen(layout) == moved for rule in rules)
