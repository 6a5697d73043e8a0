"""The outline of a shape on any plane lattice, traced from the polygons of its cells.

Each cell gives its edges counter-clockwise. An edge between two cells comes once in each
direction; the rest are the boundary, with the shape on their left and a gap on their right.
Vertices are integer points, so matching them is exact. Those of a tiling were rounded to a fine
grid, so a straight side may bend a little at one.
"""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from polyenum._lattices import Lattice, Site

Vertex = tuple[int, ...]
Edge = tuple[Vertex, Vertex]
Position = Callable[[Vertex], Sequence[float]]
Ring = tuple[tuple[float, ...], ...]

_STRAIGHT = 10_000  # a side that bends by less than one part in so many


def regions(lattice: Lattice, sites: Iterable[Site]) -> list[list[Site]]:
    """The parts that hold together by whole sides."""
    return _by_sides(lattice).parts(sites)


def joins_by_sides(lattice: Lattice) -> bool:
    """Whether cells are joined just where they share a side, so that every shape is one region."""
    return _by_sides(lattice).neighbours == lattice.neighbours


@cache
def _by_sides(lattice: Lattice) -> Lattice:
    return dataclasses.replace(lattice, contact=2 ** (lattice.dimension - 1), steps=())


def polygons(lattice: Lattice, sites: Iterable[Site]) -> list[list[Ring]]:
    """For each region its closed rings, as they lie in a picture: the outer one, then the holes."""
    found = []
    for region in regions(lattice, sites):
        boundary, _ = split_edges(map(lattice.vertices, region))
        loops = trace(boundary, lattice.position, touching=True)
        found.append([tuple(map(lattice.position, [loop[-1], *loop])) for loop in loops])
    return found


def split_edges(tiles: Iterable[Sequence[Vertex]]) -> tuple[list[Edge], list[Edge]]:
    """Return the directed edges of the boundary, and the edges between two cells, both sorted."""
    edges = {(tile[i - 1], vertex) for tile in tiles for i, vertex in enumerate(tile)}
    boundary = sorted((a, b) for a, b in edges if (b, a) not in edges)
    inner = sorted((a, b) for a, b in edges if a < b and (b, a) in edges)
    return boundary, inner


def trace(
    boundary: Sequence[Edge], position: Position, touching: bool = False
) -> list[list[Vertex]]:
    """Join a sorted boundary into loops of corners: the outer one, then one for each hole.

    Where cells meet at a point only, the walk takes the sharpest turn to the right. That keeps it
    beside the same gap, so two gaps that touch at a corner get a loop each. With `touching`,
    such a point is listed even on a straight side, so that rounding cannot make the loops cross.
    """
    exits: dict[Vertex, list[Vertex]] = {}
    for a, b in boundary:
        exits.setdefault(a, []).append(b)

    def follow(a: Vertex, b: Vertex) -> Vertex:
        if len(exits[b]) == 1:
            return exits[b][0]
        return min(exits[b], key=lambda c: _turn(position(a), position(b), position(c)))

    loops = []
    unused = set(boundary)
    for a, b in boundary:
        corners = []
        while (a, b) in unused:
            unused.remove((a, b))
            c = follow(a, b)
            ux, uy, vx, vy = b[0] - a[0], b[1] - a[1], c[0] - b[0], c[1] - b[1]
            bends = _STRAIGHT * abs(ux * vy - uy * vx) > ux * vx + uy * vy
            if bends or (touching and len(exits[b]) > 1):
                corners.append(b)
            a, b = b, c
        if corners:
            loops.append(corners)
    if boundary and len(exits[boundary[0][0]]) > 1:  # a hole may start at the first vertex too
        loops.sort(key=lambda loop: area(list(map(position, loop))) < 0)
    return loops


def area(loop: Sequence[Sequence[float]]) -> float:
    """It is negative if the loop runs clockwise."""
    return sum(loop[i - 1][0] * y - loop[i - 1][1] * x for i, (x, y) in enumerate(loop)) / 2


def _turn(a: Sequence[float], b: Sequence[float], c: Sequence[float]) -> float:
    """Return the angle turned at b on the way from a to c; right turns are negative."""
    ux, uy, vx, vy = b[0] - a[0], b[1] - a[1], c[0] - b[0], c[1] - b[1]
    return math.atan2(ux * vy - uy * vx, ux * vx + uy * vy)
