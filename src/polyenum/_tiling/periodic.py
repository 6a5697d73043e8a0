"""A tiling of a torus that stands for a periodic tiling of the plane."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from polyenum._board import Board
from polyenum._lattices import Site
from polyenum._lattices.regions import sides_of
from polyenum._tiling import tiling
from polyenum._tiling.layout import Sites, orientations_of
from polyenum._tiling.piece import Piece
from polyenum._tiling.tiling import Tiling


class PlaneTiling(Tiling):
    """One period of a tiling of the plane. It draws as a patch of whole pieces."""

    def _unwrapped(self) -> list[Sites]:
        """The sites of each piece as it lies in the plane.

        On a small torus a piece touches itself, so its cells alone do not say how it lies. Any
        orientation that wraps onto them will do, since its repeats cover the same cells.
        """
        return [_unwrapped(self.board, *placement) for placement in self.placements]

    def _sides(self) -> Iterator[Counter[Site]]:
        # Unwrapped, since a piece has a border with its own repeat.
        for sites in self._unwrapped():
            yield Counter(side for site in sites for side in sides_of(self.board._lattice, site))

    def __repr__(self) -> str:
        pieces = f"{len(self.placements)} piece" + "s" * (len(self.placements) != 1)
        return f"<Tiling of the plane, with {pieces} on the torus {self.board.torus}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return restore, super().__reduce__()[1]


def _unwrapped(board: Board, piece: Piece, cells: Sequence[Any]) -> Sites:
    lattice = board._lattice
    own = {board._wrap(lattice.site_of(cell)) for cell in cells}
    for sites in orientations_of(piece.shape, piece.kind, lattice):
        left, bottom, _, first = sites[0]
        for x, y, _, cls in sorted(own) if len(sites) == len(own) else ():
            dx, dy = x - left, y - bottom
            if cls == first and all(
                board._wrap((a + dx, b + dy, 0, c)) in own for a, b, _, c in sites
            ):
                laid = tuple((a + dx, b + dy, 0, c) for a, b, _, c in sites)
                if set(map(board._wrap, laid)) == own:
                    return laid
    raise ValueError(f"{piece.shape!r} cannot lie on the cells {cells}")


def restore(*state: Any) -> PlaneTiling:
    """Stored pickles call this function by name, so it must stay here."""
    plain = tiling.restore(*state)
    if plain.board.torus is None:
        raise ValueError("this pickle is damaged: a tiling of the plane lies on a torus")
    return PlaneTiling(plain.board, plain.placements)
