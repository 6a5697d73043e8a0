"""Squares in two colours, whose cells users write as they do plain squares.

A period is two squares along a row, or one along a diagonal. So the site (x, y, 0, class) is the
cell (2 x + y + class, y), and class 0 is dark.
"""

from __future__ import annotations

from typing import Any

from polyenum._lattices.lattice import Cell, Lattice, Site


class Checkered(Lattice):
    numbers_in_cell = 2

    @property
    def is_checkered(self) -> bool:
        return True

    def is_dark(self, site: Site) -> bool:
        return site[3] == 0

    def site_of(self, cell: Any) -> Site:
        column, y = self._point(cell, 2, cell)
        x, cls = divmod(column - y, 2)
        return x, y, 0, cls

    def cell_of(self, site: Site) -> Cell:
        x, y, _, cls = site
        return 2 * x + y + cls, y
