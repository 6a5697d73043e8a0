"""The values that a property can take at an order, and the orders at which it can be small.

Each function may allow a value that no shape has, but never leaves one out: a filter that passes
none of them is answered without a search. A family with no theorem here gets a trivial bound.
"""

from __future__ import annotations

import bisect
import itertools
import math
import sys
from collections.abc import Callable, Iterable
from functools import cache, partial

import numpy as np

from polyenum._lattices import CellType, Lattice, polygons
from polyenum._lattices.tables import around_vertices, side_counts

CUBE_FACES = 6
FARTHEST = 4096  # cells, past which no bound is worked out


def _root(number: int) -> int:
    """The square root, rounded up."""
    return math.isqrt(number - 1) + 1


# The least perimeter of any n tiles (Harary and Harborth, 1976).
def _around_squares(n: int) -> int:
    return 2 * _root(4 * n)


def _around_hexagons(n: int) -> int:
    return 2 * _root(12 * n - 3)


def _around_triangles(n: int) -> int:
    return _root(6 * n) + (_root(6 * n) - n) % 2


def _touching_squares(n: int) -> int:
    return _root(8 * n - 4) + 2


def _touching_triangles(n: int) -> int:
    return next(p for p in itertools.count(3) if 2 * (p * (p - 6) // 12) + p >= n)


def _shadow(n: int, shadows: int = 1, d: int = 3) -> int:
    """So many shadows of n cubes in d dimensions have n**(1 - 1/d) squares each, on average
    (Loomis and Whitney)."""
    return bisect.bisect_left(range(shadows * n), shadows**d * n ** (d - 1), key=lambda s: s**d)


def _touching_cubes(n: int) -> int:
    # An empty cell touches each column of the largest shadow at both ends, and one lies in each
    # column beside it.
    return 2 * _shadow(n) + _touching_squares(_shadow(n))


# How cells meet, which is all that the theorems ask: the vertices of a cell, the cells at each
# vertex, and the neighbours of a cell.
Mesh = tuple[int, ...]
_SQUARES, _KINGS, _HEXAGONS, _TRIANGLES = (4, 4, 4), (4, 4, 8), (6, 3, 6), (3, 6, 3)
_CUBES = 8, 8, 6
# For sticks the last is the number of their classes, as unlike grids have equal valences.
_SQUARE_GRID, _TRIANGULAR_GRID, _HEXAGONAL_GRID = (2, 4, 2), (2, 6, 3), (2, 3, 3)
_KING_GRID = 2, 8, 4

_LEAST_PERIMETER: dict[Mesh, Callable[[int], int]] = {
    _SQUARES: _around_squares,
    _KINGS: _around_squares,
    _HEXAGONS: _around_hexagons,
    _TRIANGLES: _around_triangles,
    _CUBES: lambda n: 2 * _shadow(n, 3),
}
# The fewest edges of a grid that lead out of n vertices: the perimeter of tiles of the dual grid.
_LEAST_LEAVING: dict[Mesh, Callable[[int], int]] = {
    _SQUARE_GRID: _around_squares,
    _TRIANGULAR_GRID: _around_hexagons,
    _HEXAGONAL_GRID: _around_triangles,
    _KING_GRID: lambda n: 2 * _root(28 * n - 12),  # Brass, 1996
}
_LEAST_TOUCHING: dict[Mesh, Callable[[int], int]] = {
    _SQUARES: _touching_squares,  # Sieben, 2008
    _HEXAGONS: lambda n: _root(12 * n - 3) + 3,  # Vainsencher and Bruckstein, 2008
    _TRIANGLES: _touching_triangles,  # Fülep and Sieben, 2010
    _KINGS: lambda n: _around_squares(n) + 4,  # two a row, two a column and four corners
    _CUBES: _touching_cubes,
}


@cache
def _mesh(lattice: Lattice) -> Mesh:
    """The theorems are about the regular grids, which are those with a picture. Other families may
    have the same numbers, with gaps between their tiles or long steps, and so get none."""
    if not lattice.picture:
        return ()
    last = (
        [lattice.classes]
        if lattice.cell_type is CellType.STICK
        else set(map(len, lattice.neighbours))
    )
    return (*set(map(len, lattice.tiles)), *_valences(lattice), *last)


def _least(table: dict[Mesh, Callable[[int], int]], lattice: Lattice, number: int) -> int:
    return table[_mesh(lattice)](number) if _mesh(lattice) in table else 0


def sides(lattice: Lattice, order: int) -> range:
    return range(1 - lattice.margin, order + 1)


def corners_join(lattice: Lattice) -> bool:
    """Whether tiles that share a corner are known to be neighbours."""
    return _mesh(lattice) in (_KINGS, _HEXAGONS)


def joins_evenly(lattice: Lattice) -> bool:
    """Whether all cells have equally many sides, with another neighbour across each."""
    return lattice.joins_by_sides and len(set(map(len, lattice.neighbours))) == 1


def tree_perimeter(lattice: Lattice, order: int) -> int:
    """Of tiles with the most sides, that share a side just `order - 1` times."""
    return max(side_counts(lattice)) * order - 2 * (order - 1)


def perimeters(lattice: Lattice, order: int) -> range:
    # Each shared side hides two, and tiles that join by corners need share none.
    most = tree_perimeter(lattice, order) + 2 * (order - 1) * (lattice.contact == 1)
    step = 2 if len({sides % 2 for sides in side_counts(lattice)}) == 1 else 1
    return range(most, _least(_LEAST_PERIMETER, lattice, order) - 1, -step)


@cache
def least_perimeter(lattice: Lattice, order: int, holes: int) -> int:
    """Each hole has at least a tile's sides, and the outline encloses the holes too."""
    if not _mesh(lattice):
        return 3 * (holes + 1)  # a hole may be a gap, or several tiles with fewer sides than each
    enclosed = order + holes  # or more; one more triangle can shorten an outline, but two cannot
    outline = min(_least(_LEAST_PERIMETER, lattice, enclosed + more) for more in (0, 1))
    return outline + holes * len(lattice.across_sides[0])


def _most_sticks(lattice: Lattice, vertices: int) -> int:
    return (_valence(lattice) * vertices - _least(_LEAST_LEAVING, lattice, vertices)) // 2


def _valences(lattice: Lattice) -> set[int]:
    return {len(others) + 1 for own in around_vertices(lattice) for others in own}


@cache
def _valence(lattice: Lattice) -> int:
    """The most sticks at a vertex."""
    return max(_valences(lattice))


def _vertices(lattice: Lattice, order: int) -> list[int]:
    return [number for number in range(2, order + 2) if _most_sticks(lattice, number) >= order]


def holes(lattice: Lattice, order: int) -> Iterable[int]:
    if lattice.cell_type is CellType.STICK:
        return [order + 1 - vertices for vertices in _vertices(lattice, order)]  # Euler's formula
    most = max(perimeters(lattice, order))
    return [number for number in range(most) if least_perimeter(lattice, order, number) <= most]


@cache
def _most_added(lattice: Lattice) -> int:
    """To the site perimeter by one cell: its neighbours, less those of the cell that it joins,
    less that cell and itself."""
    return max(
        len(set(lattice.around(new)).difference(others)) - 2
        for others in lattice.neighbours
        for new in others
    )


def site_perimeters(lattice: Lattice, order: int) -> range:
    least = _least(_LEAST_TOUCHING, lattice, order)
    if _mesh(lattice) in _LEAST_LEAVING:
        # The edges at its vertices are the shape and what touches it.
        least = min(
            _valence(lattice) * vertices - _most_sticks(lattice, vertices) - order
            for vertices in _vertices(lattice, order)
        )
    return range(least, max(map(len, lattice.neighbours)) + _most_added(lattice) * (order - 1) + 1)


def _last(least: Callable[[int], int], value: int) -> int:
    """The last n whose `least` is at most the value. That may fall, but not in two steps."""
    found = bisect.bisect(range(1, FARTHEST), value, key=lambda n: min(least(n), least(n + 1)))
    return found if found < FARTHEST - 1 else sys.maxsize


def _polygons(lattice: Lattice) -> tuple[list[list[float]], float]:
    """The lengths of each tile's sides, and the least area of a tile."""
    tiles = [np.array(list(map(lattice.position, tile))) for tile in lattice.tiles]
    sides = [np.hypot(*(tile - np.roll(tile, 1, axis=0)).T).tolist() for tile in tiles]
    return sides, min(abs(polygons.area(tile)) for tile in tiles)


def _enclosed(parts: int, length: float, area: float) -> int:
    """The most tiles within a curve of so many parts: no curve holds more than a circle. A
    hundredth is added, since vertices are rounded."""
    return int(1.01 * (min(parts, sys.maxsize) * length) ** 2 / (4 * math.pi * area))


def most_cells_by_perimeter(lattice: Lattice, perimeter: int) -> int:
    if _mesh(lattice):
        return _last(_LEAST_PERIMETER[_mesh(lattice)], perimeter)
    if lattice.steps:  # hypercubes: each line along an axis has a face at both ends
        return _last(lambda n: 2 * _shadow(n, lattice.dimension, lattice.dimension), perimeter)
    sides, area = _polygons(lattice)
    return _enclosed(perimeter, max(map(max, sides)), area)


def most_cells_by_site_perimeter(lattice: Lattice, sites: int) -> int | None:
    """None for tiles with gaps between them, where no bound is known."""
    if _mesh(lattice) in _LEAST_LEAVING:  # each stick that leads out of the vertices touches
        vertices = _last(_LEAST_LEAVING[_mesh(lattice)], sites)
        if vertices > FARTHEST:
            return vertices
        return max(map(partial(_most_sticks, lattice), range(1, vertices + 1)), default=0)
    if _mesh(lattice):
        return _last(_LEAST_TOUCHING[_mesh(lattice)], sites)
    if lattice.steps:  # an empty cell touches each line along a step at both ends
        return _last(lambda n: 2 * _shadow(n, 1, lattice.dimension), sites)
    if list(map(len, lattice.across_sides)) != side_counts(lattice):
        return None
    # A line through the shape passes through a touching tile at both ends. So by Crofton's formula
    # their outlines are at least twice as long as that of the shape's convex hull.
    sides, area = _polygons(lattice)
    return _enclosed(sites, max(map(sum, sides)) / 2, area)


def symmetry_orders(lattice: Lattice, _order: int) -> list[int]:
    """By Lagrange's theorem."""
    moves = len(lattice.group)
    return [size for size in range(1, moves + 1) if moves % size == 0]


def cube_nets(_lattice: Lattice, order: int) -> range:
    return range(2 if order == CUBE_FACES else 1)
