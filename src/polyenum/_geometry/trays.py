"""The surface of a tray: a floor under a board, and walls on the tiles round it and in its gaps.

Seen from above, the tray is cut into the tiles of its walls, those of the board, and a strip
wherever a clearance has moved a wall back. The underside repeats all three, so edges match.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence

import numpy as np

from polyenum._geometry.outline import area, regions, split_edges
from polyenum._geometry.surfaces import Triangles, level, shrunk, upright
from polyenum._lattices import Lattice, Site

FLOOR = 0.25  # its thickness, in sides of a cell
_DIRECTIONS = np.exp(1j * np.linspace(0, math.tau, 24, endpoint=False))
_NEAR = 1e-3


def site_ranges(lattice: Lattice, board: Sequence[Site]) -> list[range]:
    """Along each axis of the sites, those that may belong to the tray."""
    xs, ys, _, _ = zip(*board, strict=True)
    across = (range(min(own) - lattice._span, max(own) + lattice._span + 1) for own in (xs, ys))
    return [*across, range(1), range(lattice.classes)]


def walls_round(lattice: Lattice, board: Sequence[Site]) -> list[Site]:
    """The other tiles that touch the board's convex hull, so that its parts share one tray."""

    def along(points: Sequence[tuple[int, ...]]) -> Triangles:
        places = np.array([complex(*lattice.position(point)) for point in points])
        return np.outer(places, _DIRECTIONS).real

    covered = sum(map(area, lattice.tiles)) / np.linalg.det(lattice.periods)
    if abs(covered) < 1 - _NEAR:
        raise ValueError("these tiles leave gaps, so they make no walls to print: cut the tray")
    steps, tiles = along(lattice.periods), list(map(along, lattice.tiles))
    least, most = (np.array([end(tile, axis=0) for tile in tiles]) for end in (np.min, np.max))
    own, near = np.array(board), np.array([*itertools.product(*site_ranges(lattice, board))])
    hull = (own[:, :2] @ steps + most[own[:, 3]]).max(axis=0)
    touches = (near[:, :2] @ steps + least[near[:, 3]] <= hull + _NEAR).all(axis=1)
    base = max(regions(lattice, map(tuple, near[touches].tolist())), key=len)
    return sorted(set(base).difference(board))


def of_tray(
    lattice: Lattice, board: Sequence[Site], walls: Sequence[Site], depth: int, clearance: float
) -> Triangles:
    """The walls stand `depth` high on the floor, and give way by the clearance, as pieces do."""
    tops, sides = shrunk(lattice, walls, clearance)
    floor, _ = shrunk(lattice, board, 0)
    opening = set(split_edges(map(lattice.vertices, board))[0])
    inner, outer = [], []
    for (start, end), (a, b) in sides.items():
        if (end, start) not in opening:
            outer.append((a, b))
            continue
        inner.append((a, b))
        if clearance:
            p, q = (complex(*lattice.position(vertex)) for vertex in (start, end))
            floor += [(p, q, b), (p, b, a)]
    top = FLOOR + depth
    under = [triangle[::-1] for triangle in tops + floor]
    faces = level(tops, top), level(floor, FLOOR), level(under, 0)
    return np.concatenate([*faces, upright(inner, FLOOR, top), upright(outer, 0, top)])
