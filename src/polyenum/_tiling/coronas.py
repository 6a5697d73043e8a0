"""A shape with coronas of its copies round it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyenum._caching import cached_property
from polyenum._lattices import Cell, CellType, Lattice
from polyenum._tiling import tiling
from polyenum._tiling.piece import Piece
from polyenum._tiling.tiling import Tiling


@dataclass(frozen=True, repr=False)
class Coronas(Tiling):
    """Its board is what the copies cover. It draws with a colour for each corona."""

    center: Cell = ()  # the first cell of the copy in the middle

    @classmethod
    def _round(cls, lattice: Lattice, piece: Piece, copies: NDArray[np.int64]) -> Coronas:
        """From the sites of each copy, with the one in the middle first."""
        plain = Tiling._of(lattice, piece, copies)
        center = min(lattice.cell_of(tuple(site)) for site in copies[0].tolist())
        return cls(plain.board, plain.placements, center=center)

    @classmethod
    def _checked(cls, plain: Tiling, center: Any) -> Coronas:
        """From stored data. Raises ValueError unless the pieces lie in coronas."""
        lattice = plain.board._lattice
        if lattice.cell_type is not CellType.TILE or plain.board.torus:
            raise ValueError("coronas lie in the plane, and are made of flat cells")
        center = lattice.cell_of(lattice.site_of(center))
        found = cls(plain.board, plain.placements, plain.tours, center)
        _ = found.numbers
        return found

    @cached_property
    def numbers(self) -> tuple[int, ...]:
        """The corona of each placement, from 0 for the copy in the middle."""
        lattice = self.board._lattice
        touching = lattice.touching
        copies = [[*map(lattice.site_of, cells)] for _, cells in self.placements]
        owners = {site: i for i, sites in enumerate(copies) for site in sites}
        numbers = {i: 0 for i, (_, cells) in enumerate(self.placements) if cells[0] == self.center}
        if not numbers:
            raise ValueError(f"the center {self.center} is not the first cell of a placement")
        last, number = set(numbers), 0
        while len(numbers) < len(copies):
            sites = (site for i in last for site in copies[i])
            near = {(x + i, y + j, z, k) for x, y, z, c in sites for i, j, _, k in touching[c]}
            number += 1
            if gaps := near.difference(owners):
                raise ValueError(f"corona {number} lacks the cell {lattice.cell_of(min(gaps))}")
            if not (last := {owners[site] for site in near}.difference(numbers)):
                raise ValueError("some placement is in no corona")
            numbers.update(dict.fromkeys(last, number))
        return tuple(numbers[i] for i in range(len(copies)))

    def __repr__(self) -> str:
        most = max(self.numbers)
        pieces = f"{len(self.placements)} piece" + "s" * (len(self.placements) != 1)
        return f"<Tiling of {most} corona{'s' * (most != 1)}, with {pieces}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return restore, (self.center, *super().__reduce__()[1])


def restore(center: Cell, *state: Any) -> Coronas:
    """Stored pickles call this function by name, so it must stay here."""
    return Coronas._checked(tiling.restore(*state), center)
