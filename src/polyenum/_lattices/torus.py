"""A flat lattice that wraps round, after two periods that may be skew."""

from __future__ import annotations

from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from polyenum._checks.arguments import integer, whole_number
from polyenum._lattices import Lattice, Point
from polyenum._lattices.regions import MOST_BOARD_CELLS
from polyenum._lattices.symmetry import Matrix

Steps = TypeVar("Steps", int, NDArray[np.int64])


class Torus(NamedTuple):
    """The periods (width, 0) and (shift, height), in steps of sites. Any two have this form."""

    width: int
    height: int
    shift: int

    @classmethod
    def of(cls, width: int, height: int, shift: int = 0) -> Torus:
        return cls(width, height, shift % width)

    @classmethod
    def read(cls, lattice: Lattice, torus: Any) -> Torus | None:
        """From the numbers that users write, which on a checkered board count squares."""
        if torus is None:
            return None
        if lattice.dimension != 2:
            raise ValueError("only a flat board can be a torus")
        if not isinstance(torus, tuple | list) or len(torus) not in (2, 3):
            raise TypeError(
                f"torus must be a pair (width, height), or (width, height, shift), not {torus!r}"
            )
        width, height = (
            whole_number("a side of a torus", n, 1, MOST_BOARD_CELLS) for n in torus[:2]
        )
        shift = integer("the shift of a torus", torus[2]) if len(torus) == 3 else 0
        return cls.of(*lattice.torus_in_steps(width, height, shift))

    def written(self, lattice: Lattice) -> tuple[int, ...]:
        """As `read` takes it, without a shift of 0."""
        width, height, shift = lattice.torus_as_written(*self)
        return (width, height, shift) if shift else (width, height)

    def period(self, across: int, up: int) -> tuple[int, int]:
        """So many laps each way."""
        return across * self.width + up * self.shift, up * self.height

    def wrap(self, lattice: Lattice, x: Steps, y: Steps, cls: Steps) -> tuple[Steps, Steps]:
        """The steps of the same site, or sites, whose cell lies within the width and the height."""
        x, y = x - y // self.height * self.shift, y % self.height
        lean = lattice.lean(y, cls)
        return (x + lean) % self.width - lean, y

    def wrap_vertex(self, lattice: Lattice, vertex: Point) -> Point:
        (a, b), (c, d) = lattice.periods
        u, v = vertex
        x, y = (u * d - v * c) // (a * d - b * c), (v * a - u * b) // (a * d - b * c)
        to_x, to_y = self.wrap(lattice, x, y, 0)
        return u + (to_x - x) * a + (to_y - y) * c, v + (to_x - x) * b + (to_y - y) * d

    def is_kept_by(self, lattice: Lattice, move: Matrix) -> bool:
        """Whether a move takes periods to periods."""
        x, y = (
            lattice.site_maps[move][0][:2, :2] @ np.array([self.period(1, 0), self.period(0, 1)]).T
        )
        return not np.any(self.wrap(lattice, x, y, np.zeros_like(x)))
