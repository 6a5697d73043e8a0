"""Where cells and moves lie in a picture, and the box round a figure."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from polyenum._geometry.outline import Vertex
from polyenum._lattices import Lattice, Site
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


def room_in(lattice: Lattice, site: Site) -> tuple[Point, float]:
    """The centre and radius of a large circle within a tile."""
    (dx, dy), radius = _room(lattice, site[3])
    x, y = middle(path_of(lattice, lattice.vertices(site)))
    return (x + dx, y + dy), radius


@cache
def _room(lattice: Lattice, cls: int) -> tuple[Point, float]:
    """From the mean of its vertices. Ever finer grids look for the deepest point, and of several
    for the one nearest the centroid."""
    a = np.array(path_of(lattice, lattice.tiles[cls])) @ (1, 1j)
    a -= a.mean()
    b = np.roll(a, -1)
    areas = (a.conj() * b).imag
    best = centroid = np.round((a + b) @ areas / (3 * areas.sum()), 9)
    steps = np.linspace(-1, 1, 25)
    grid = 2 * abs(a).max() * (steps[:, None] + 1j * steps).ravel()
    for zoom in (1, 1 / 2, 1 / 8, 1 / 64):
        points = np.append(best, best + zoom * grid)[:, None]
        along = np.clip(((points - a) / (b - a)).real, 0, 1)
        depths = abs(a + along * (b - a) - points).min(axis=1)
        is_inside = np.angle((b - points) * (a - points).conj()).sum(axis=1) > math.pi
        chosen = (np.where(is_inside, depths, -depths) - abs(points[:, 0] - centroid) / 20).argmax()
        best = points[chosen, 0]
    return (float(best.real), float(best.imag)), float(depths[chosen])


@cache
def is_convex(lattice: Lattice, cls: int) -> bool:
    corners = np.array(path_of(lattice, lattice.tiles[cls])) @ (1, 1j)
    sides = corners - np.roll(corners, 1)
    return bool((np.angle(sides / np.roll(sides, 1)) > -1e-3).all())
