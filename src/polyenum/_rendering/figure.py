"""Where cells and moves lie in a picture, and the box round a figure."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from polyenum._geometry.outline import Vertex
from polyenum._lattices import Lattice
from polyenum._lattices.symmetry import Matrix
from polyenum._rendering.scene import Dots, Item, Path, Point, Polygon, Scene, middle

GRID_LINE = 0.04
OUTLINE = 0.08


def boxed(drawn: Sequence[Item]) -> Scene:
    """Put items in their bounding box."""
    points = [point for item in drawn for point in _points(item)]
    if not points:
        return Scene(0, 0, ())
    xs, ys = zip(*points, strict=True)
    left, bottom = min(xs), min(ys)
    moved = tuple(item.moved(-left, -bottom) for item in drawn)
    return Scene(max(xs) - left, max(ys) - bottom, moved)


def _points(item: Item) -> Iterable[Point]:
    if isinstance(item, Polygon):
        return (point for loop in item.loops for point in loop)
    return item.centres if isinstance(item, Dots) else ()  # lines stay within these


def path_of(lattice: Lattice, vertices: Iterable[Vertex]) -> Path:
    return tuple((x, y) for x, y in map(lattice.position, vertices))


@cache
def steps_of(lattice: Lattice) -> NDArray[np.float64]:
    """A row for each axis of the sites: how far one step along it goes in a picture."""
    return np.array(path_of(lattice, lattice.periods))


def in_picture(lattice: Lattice, move: Matrix) -> tuple[complex, bool]:
    """A move as (u, is it a mirror). It takes the point z to u z, or to u times z's conjugate."""
    steps = steps_of(lattice).T
    linear = steps @ lattice.site_maps[move][0][:2, :2] @ np.linalg.inv(steps)
    return complex(*linear[:, 0]), bool(np.linalg.det(linear) < 0)


def inradius(tile: Path) -> float:
    """Of a regular polygon."""
    return math.dist(middle(tile), middle(tile[:2]))
