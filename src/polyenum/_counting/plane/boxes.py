"""The boxes, in the columns and rows of a grid, of the shapes that may pass a count's filters."""

from __future__ import annotations

import itertools
from functools import cache, lru_cache

from polyenum._counting.plane.grids import Face, Grid
from polyenum._kernels.sweep._plane import NO_LIMIT
from polyenum._properties.table import Filters

OUTLINES = ("perimeter", "site_perimeter")

Boxes = dict[int, list[int]]  # for each number of columns, those of rows: rising, and none less


def outline_limits(filters: Filters, needs: tuple[str, ...]) -> dict[str, int]:
    """The most that passes, of each perimeter that states carry and that a filter limits."""
    own = (each for each in filters if each[0] in OUTLINES and each[0] in needs)
    limits = {name: passing.highest for name, passing in own}
    return {name: most for name, most in limits.items() if most < NO_LIMIT}


@cache
def _strides(grid: Grid) -> dict[str, int]:
    """The most that one step round a shape adds to the columns and rows together, in halves."""

    def sides(corner: Face) -> list[Face]:
        return [(a, b) for a, b in itertools.combinations(corner, 2) if b in grid.beside(a)]

    corners = [corner for cell in grid.period for corner in grid.corners(cell)]
    middles = [[(a[0] + b[0], a[1] + b[1]) for a, b in sides(corner)] for corner in corners]
    rings = corners
    if not grid.lattice.joins_by_sides:  # then a shape would slip through a corner of its ring
        rings = [pair for corner in corners for pair in sides(corner)]
    return {
        name: scale * max(abs(a[0] - b[0]) + abs(a[1] - b[1]) for x in near for a in x for b in x)
        for name, scale, near in (("perimeter", 1, middles), ("site_perimeter", 2, rings))
    }


def _span(grid: Grid, name: str, length: int) -> int:
    """The most columns and rows together, since a way round the shape passes each of them twice.
    The empty cells lie a column or a row further out."""
    return length * _strides(grid)[name] // 4 - 2 * (name == "site_perimeter")


@lru_cache(maxsize=64)
def boxes(grid: Grid, filters: Filters, needs: tuple[str, ...], most: int) -> Boxes:
    """Those with no side above `most` that may pass as they are or transposed."""
    passing, margin = dict(filters), grid.lattice.margin
    across, up = (
        {side + margin for side in passing[name].below(most + 1 - margin)}
        if name in passing
        else set(range(most + 1))
        for name in ("width", "height")
    )
    limits = outline_limits(filters, needs).items()
    span = min([2 * most, *(_span(grid, *each) for each in limits)])
    found = {}
    for width in range(1, min(most, span // 2) + 1):
        rows = (up if width in across else set()) | (across if width in up else set())
        if rows := rows.intersection(range(width, span - width + 1)):
            found[width] = sorted(rows)
    return found


def tallest(found: Boxes) -> int:
    return max((rows[-1] for rows in found.values()), default=0)
