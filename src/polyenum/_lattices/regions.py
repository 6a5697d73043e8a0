"""The sites of the usual boards: rectangles, boxes, hexagons, and the sticks along cells."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable
from functools import cache
from typing import Any

from polyenum._checks.arguments import integer
from polyenum._checks.errors import ShapeError
from polyenum._lattices import FAMILIES, Lattice, Point, Site
from polyenum._lattices.sticks import Sticks

MOST_BOARD_CELLS = 250_000


def limited(things: Iterable[Any]) -> list[Any]:
    found = list(itertools.islice(things, MOST_BOARD_CELLS + 1))
    _check_size(len(found))
    return found


def _check_size(cells: int) -> None:
    if cells > MOST_BOARD_CELLS:
        raise ValueError(f"a board has at most {MOST_BOARD_CELLS:,} cells")


def block(lattice: Lattice, *sides: int) -> list[Site]:
    _check_size(math.prod(sides) * lattice.classes)
    return limited(itertools.product(*map(range, sides), range(lattice.classes)))


def rectangle(lattice: Lattice, sides: tuple[int, int], wraps: bool) -> list[Site]:
    _check_size(math.prod(sides))
    return limited(lattice.rectangle(*sides, wraps))


def hexagon(lattice: Lattice, side: int) -> list[Site]:
    if lattice not in (fit := [each for each in FAMILIES.values() if len(each.turns) == 6]):
        names = ", ".join(each.family for each in fit)
        raise ValueError(f"the cells of a {lattice.family} make no hexagon; these do: {names}")
    _check_size(3 * side * (side - 1))
    tiles = next(t for t in fit if t.axes == lattice.axes and not isinstance(t, Sticks))
    # A rhombus without its two sharp corners.
    across = 2 * side - (tiles.classes == 1)
    rhombus = itertools.product(range(across), range(across), [0], range(tiles.classes))
    least, most = side - (tiles.classes == 1), across + side - 2 + (tiles.classes - 1)
    sites = limited(s for s in rhombus if least <= s[0] + s[1] + s[3] <= most)
    if tiles is not lattice:
        sites = list({stick for site in sites for stick in sides_of(tiles, site)})
        left, bottom = (min(site[axis] for site in sites) for axis in (0, 1))
        sites = [(x - left, y - bottom, z, kind) for x, y, z, kind in sites]
    return sites


def sticks_between(lattice: Lattice, points: Iterable[Iterable[int]]) -> list[tuple[Point, Point]]:
    if not isinstance(lattice, Sticks):
        raise ValueError(f"the cells of a {lattice.family} are not sticks")
    ends = {tuple(integer("a coordinate", n) for n in point) for point in limited(points)}
    if any(len(point) != 2 for point in ends):
        raise ShapeError("a point is a pair of integers")
    steps = {(b[0] - a[0], b[1] - a[1]) for a, b in lattice.tiles}
    pairs = (((x, y), (x + dx, y + dy)) for x, y in ends for dx, dy in steps)
    return [pair for pair in pairs if pair[1] in ends and lattice.site_at(pair)]


def stick_lattice(tiles: Lattice) -> Lattice:
    for other in () if isinstance(tiles, Sticks) else FAMILIES.values():
        if isinstance(other, Sticks) and (other.axes, other.periods) == (tiles.axes, tiles.periods):
            return other
    raise ValueError(f"the cells of a {tiles.family} board have no sticks for sides")


def sides_of(tiles: Lattice, site: Site) -> list[Site]:
    """The sticks round a cell, as sites of its `stick_lattice`."""
    x, y, z, cls = site
    return [(x + dx, y + dy, z + dz, stick) for dx, dy, dz, stick in _sides_at_origin(tiles, cls)]


@cache
def _sides_at_origin(tiles: Lattice, cls: int) -> tuple[Site, ...]:
    corners = tiles.tiles[cls]
    ends = itertools.pairwise(corners + corners[:1])
    return tuple(filter(None, map(stick_lattice(tiles).site_at, ends)))
