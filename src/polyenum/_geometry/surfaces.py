"""Closed surfaces of pieces, with every face moved in by a clearance.

A surface is an array of triangles, each counter-clockwise from outside. A cell's side is 1.
Neighbouring triangles share whole edges, and no edge or corner belongs to two sheets.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from polyenum._geometry.outline import Edge, split_edges
from polyenum._lattices import Lattice, Site

Triangles = NDArray[np.float64]
Points = NDArray[np.int64]
Flat = tuple[complex, ...]  # the corners of a triangle or a side in the plane

_BASE = 1 << 15  # above twice any coordinate
_NOTHING = 2e-6  # a length that the rounding of a tiling's vertices may make
_TOO_THIN = "clearance_mm is too large for the thinnest or shortest parts of these cells"
_STEPS = np.array([1, _BASE, _BASE**2])
_CORNERS = np.array(list(itertools.product((0, 1), repeat=3)))


def of_cubes(cubes: Points, clearance: float) -> Triangles:
    """The surface of some cubes with coordinates from 0.

    Each axis is cut a clearance before and after every whole number, into the cores of cubes and
    the joints between them. A joint is solid if all the cubes round it are there. So cubes that
    meet only at an edge or a corner come apart. With no clearance they do not: see `is_pinched`.
    """
    boxes = cubes @ _STEPS
    if clearance:
        boxes *= 2
        for step in _STEPS:
            boxes = np.concatenate([boxes, boxes[np.isin(boxes + 2 * step, boxes)] + step])
    squares = []
    for axis, side in itertools.product(range(3), (0, 1)):
        bare = boxes[~np.isin(boxes + (2 * side - 1) * _STEPS[axis], boxes)]
        ring = np.roll([(side, 0, 0), (side, 1, 0), (side, 1, 1), (side, 0, 1)], axis, axis=1)
        squares.append(bare[:, None, None] // _STEPS % _BASE + ring[:: 2 * side - 1])
    cuts: Points = np.concatenate(squares)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3, 3)
    if not clearance:
        return cuts.astype(np.float64)
    corners: Triangles = np.where(cuts % 2, 1 - clearance, clearance)
    corners += cuts // 2
    return corners


def is_pinched(cubes: Points) -> bool:
    """Whether two cubes, or two gaps, meet only at an edge or a corner."""
    keys = cubes @ _STEPS
    blocks = np.unique(keys[:, None] - _CORNERS @ _STEPS)
    full = np.isin(blocks[:, None] + _CORNERS @ _STEPS, keys)
    # Of the eight cubes round a point, just two opposite ones differ from the rest.
    for odd in (full, ~full):
        if ((odd.sum(axis=1) == 2) & (odd & odd[:, ::-1]).any(axis=1)).any():
            return True
    for axis in (1, 2, 3):
        (a, b), (c, d) = np.moveaxis(full.reshape(-1, 2, 2, 2), (0, axis), (2, 3))
        if ((a == d) & (b == c) & (a != b)).any():
            return True
    return False


def lying_down(cubes: Points) -> Points:
    """The cubes, turned to have the fewest that overhang and then the least height."""

    def cost(turned: Points) -> tuple[int, int]:
        keys = turned @ _STEPS
        held = (turned[:, 2] == 0) | np.isin(keys - _STEPS[2], keys)
        return int(np.count_nonzero(~held)), turned[:, 2].max()

    turns = [
        np.roll(cubes, axis, axis=1) * (1, sign, sign) for sign in (1, -1) for axis in range(3)
    ]
    best: Points = min((turned - turned.min(axis=0) for turned in turns), key=cost)
    return best


def of_tiles(lattice: Lattice, sites: Sequence[Site], clearance: float) -> Triangles:
    """The surface of a prism, one side high, on some flat tiles that are joined by sides."""
    tops, sides = shrunk(lattice, sites, clearance)
    low, high = clearance, 1 - clearance
    under = [triangle[::-1] for triangle in tops]
    return np.concatenate(
        [level(tops, high), level(under, low), upright([*sides.values()], low, high)]
    )


def level(triangles: Sequence[Flat], height: float) -> Triangles:
    places = np.array(triangles)
    return np.stack([places.real, places.imag, np.full(places.shape, height)], axis=-1)


def upright(sides: Sequence[Flat], low: float, high: float) -> Triangles:
    """A wall on each side, with the solid on its left."""
    walls = level([half for a, b in sides for half in ((a, b, b), (a, b, a))], low)
    walls[::2, 2, 2] = walls[1::2, 1:, 2] = high
    return walls


def shrunk(
    lattice: Lattice, sites: Sequence[Site], clearance: float
) -> tuple[list[Flat], dict[Edge, Flat]]:
    """The triangles of some flat tiles, and where each edge of their boundary has moved to.

    Each corner on the boundary moves to where its two moved sides meet. A point at which the
    boundary touches itself is a corner of each fan of tiles there, and moves apart.
    """
    tiles = list(map(lattice.vertices, sites))
    points = {vertex: complex(*lattice.position(vertex)) for vertex in set().union(*tiles)}
    before = {(t[i - 1], t[i]): t[i - 2] for t in tiles for i in range(len(t))}
    starts = {edge: points[edge[0]] for edge in before}
    boundary, _ = split_edges(tiles)
    following: dict[Edge, Edge] = {}
    for corner, ahead in boundary:
        fan = [(corner, ahead)]
        while (corner, behind := before[fan[-1]]) in before:
            fan.append((corner, behind))
        following[behind, corner] = corner, ahead
        u, v = points[corner] - points[behind], points[ahead] - points[corner]
        u, v = u / abs(u), v / abs(v)
        inwards = 1j * (u + v) / (1 + (u.conjugate() * v).real)
        starts.update(dict.fromkeys(fan, points[corner] + clearance * inwards))
    sides: dict[Edge, Flat] = {}
    for edge, after in following.items():
        a, b = sides[edge] = starts[edge], starts[after]
        if ((b - a) / (points[edge[1]] - points[edge[0]])).real <= 0:
            raise ValueError(_TOO_THIN)
    rims = ([starts[edge] for edge in itertools.pairwise(tile + tile[:1])] for tile in tiles)
    return [triangle for rim in rims for triangle in _ears(rim)], sides


def _ears(corners: list[complex]) -> Iterator[tuple[complex, complex, complex]]:
    """The triangles of a polygon that may be concave: each cuts off a corner, and holds no other.

    A polygon that a clearance has turned inside out runs out of such corners.
    """
    while len(corners) > 2:
        for i in range(len(corners)):
            a, b, c, *others = corners[i:] + corners[:i]
            if _left_of(c, a, b) > _NOTHING and all(
                min(_left_of(a, b, p), _left_of(b, c, p), _left_of(c, a, p)) < -_NOTHING
                for p in others
            ):
                yield a, b, c
                corners = [a, c, *others]
                break
        else:
            raise ValueError(_TOO_THIN)


def _left_of(a: complex, b: complex, point: complex) -> float:
    """How far a point lies to the left of the line from a to b."""
    return ((point - a) * (b - a).conjugate()).imag / (abs(b - a) or 1)
