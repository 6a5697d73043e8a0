"""Squares in two colours, whose cells users write as they do plain squares.

A period is two squares along a row, or one along a diagonal. So the site (x, y, 0, class) is the
cell (2 x + y + class, y), and class 0 is dark.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyenum._lattices.lattice import Cell, Lattice, Site


class Checkered(Lattice):
    numbers_in_cell = 2
    leans = True

    def is_dark(self, site: Site) -> bool:
        return site[3] == 0

    def site_of(self, cell: Any) -> Site:
        column, y = self._point(cell, 2, cell)
        x, cls = divmod(column - y, 2)
        return x, y, 0, cls

    def cell_of(self, site: Site) -> Cell:
        x, y, _, cls = site
        return 2 * x + y + cls, y

    def site_columns(self, cells: NDArray[np.int64]) -> NDArray[np.int64]:
        x, cls = np.divmod(cells[0] - cells[1], 2)
        return np.array([x, cells[1], np.zeros_like(x), cls])

    def in_place(self, sites: list[Site]) -> list[Site]:
        """So that the least x of a cell is 0 or 1."""
        slide = min(self.cell_of(site)[0] for site in sites) // 2
        return [(x - slide, y, z, cls) for x, y, z, cls in sites]

    def rectangle(self, width: int, height: int, wraps: bool) -> Iterable[Site]:
        return (self.site_of((x, y)) for x in range(width) for y in range(height))

    def torus_in_steps(self, width: int, height: int, shift: int) -> tuple[int, int, int]:
        if width % 2 or (shift + height) % 2:
            torus = (width, height, shift) if shift else (width, height)
            raise ValueError(
                f"the colours do not match across the torus {torus}:"
                " its width must be even, and so must its height plus its shift"
            )
        return width // 2, height, (shift - height) // 2

    def torus_as_written(self, width: int, height: int, shift: int) -> tuple[int, int, int]:
        return 2 * width, height, (2 * shift + height) % (2 * width)

    def lean(self, y: Any, cls: Any) -> Any:
        return (y + cls) // 2
