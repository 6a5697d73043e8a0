"""The lattice of any periodic tiling by polygons."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyenum._caching import cached_property
from polyenum._lattices import polygons
from polyenum._lattices.lattice import FINE, Lattice, Point, Site, searchable_order
from polyenum._lattices.polygons import Floats, Integers, Isometry, Pattern
from polyenum._lattices.symmetry import Matrix, determinant

MOST_CLASSES, MOST_VERTICES = 64, 32
PERIOD = 1 << 24  # units of a vertex along each period


@dataclass(frozen=True, eq=False, repr=False)
class Tiles(Lattice):
    """Vertices are rounded to a fine grid. That tells them apart and places them in a picture, but
    moves act only on sites, since they need fix no point of it."""

    isometries: tuple[Isometry, ...] = field(kw_only=True)
    rough_middles: Floats = field(kw_only=True)  # in periods, as the isometries have them

    given: tuple[list[Floats], Floats] = field(kw_only=True)  # tiles and periods, in users' units

    has_box = False

    @classmethod
    def of(
        cls, family: str, tiles: Sequence[Floats], periods: Floats, description: str | None
    ) -> Tiles:
        unit = math.sqrt(np.mean([abs(polygons.area(tile)) for tile in tiles])) or 1.0
        origin, periods = tiles[0][0], periods / unit
        if abs(polygons.cross(*periods)) <= polygons.APART * max(1, *np.hypot(*periods.T)):
            raise ValueError("the two periods are parallel, or far too short for the tiles")
        corners = [polygons.corners((tile - origin) / unit, n) for n, tile in enumerate(tiles)]
        given = Pattern(corners, polygons.reduced(periods), range(len(tiles)))
        given.with_junctions()  # overlaps are refused before they can pass for translations
        pattern = given.primitive()
        if len(pattern.tiles) > MOST_CLASSES:
            raise ValueError(
                f"a tiling has at most {MOST_CLASSES} tiles in its least period,"
                f" not {len(pattern.tiles)}"
            )
        split, moves = pattern.with_junctions(), pattern.symmetries()
        edges = np.concatenate([np.roll(tile, 1, axis=0) - tile for tile in split])
        axes = pattern.periods / PERIOD / np.hypot(*edges.T).mean()
        vertices = _rounded(split, pattern)
        lattice = cls(
            family,
            vertices,
            2,
            ((PERIOD, 0), (0, PERIOD)),
            tuple(_matrix(move) for move in sorted(moves, key=lambda m: _turn(m, pattern))),
            tuple(map(tuple, axes.tolist())),
            0,
            isometries=tuple(moves),
            rough_middles=pattern.middles,
            given=([tile * unit + origin for tile in pattern.tiles], pattern.periods * unit),
            description=description,
        )
        _check(lattice, pattern.numbers)
        return replace(lattice, most_order=searchable_order(lattice.neighbours))

    @cached_property
    def _span(self) -> int:
        """The most periods between two tiles that touch."""
        return int(np.ptp(np.concatenate(self.tiles), axis=0).max()) // PERIOD + 1

    @cached_property
    def across_sides(self) -> tuple[tuple[Site, ...], ...]:
        def located(a: Point, b: Point) -> tuple[tuple[int, ...], Point]:
            (x, u), (y, v) = divmod(a[0], PERIOD), divmod(a[1], PERIOD)
            return (u, v, b[0] - a[0], b[1] - a[1]), (x, y)

        edges = [list(itertools.pairwise(tile + tile[:1])) for tile in self.tiles]
        owners = {
            edge: (steps, cls)
            for cls, own in enumerate(edges)
            for edge, steps in itertools.starmap(located, own)
        }
        return tuple(
            tuple(
                (x - owners[edge][0][0], y - owners[edge][0][1], 0, owners[edge][1])
                for edge, (x, y) in (located(b, a) for a, b in own)
                if edge in owners
            )
            for own in edges
        )

    @cached_property
    def neighbours(self) -> tuple[tuple[Site, ...], ...]:
        return tuple(tuple(sorted(set(own))) for own in self.across_sides)

    @cached_property
    def joins_by_sides(self) -> bool:
        return list(map(len, self.neighbours)) == list(map(len, self.tiles))

    @cached_property
    def crossings(self) -> tuple[tuple[Site, ...], ...]:
        return ((),) * self.classes

    @cached_property
    def symmetry_classes(self) -> Any:
        return {}

    @cached_property
    def site_maps(self) -> dict[Matrix, tuple[NDArray[np.int64], NDArray[np.int64]]]:
        maps = {}
        for move in self.isometries:
            linear = np.eye(3, dtype=np.int64)
            linear[:2, :2] = move.linear
            maps[_matrix(move)] = linear, np.insert(move.images, 2, 0, axis=1)
        return maps

    @cached_property
    def middles(self) -> Integers:
        """Seen from a centre of the finest turn, or a point of a mirror's or a glide's line, every
        move shifts by whole twelfths. One tile of each orbit gets the nearest point that its own
        symmetries keep, and the others get the images."""
        by_turn = {_matrix(move): move for move in self.isometries}
        moves = [by_turn[each] for each in self.generators]
        first = moves[0] if len(self.turns) > 1 else moves[-1]
        orbit = [np.zeros(2)]
        for _ in range(max(len(self.turns), 2) - 1):
            orbit.append(first.linear @ orbit[-1] + first.shift)
        origin = np.mean(orbit, axis=0)
        linears = np.array([move.linear for move in moves])
        shifts = np.rint([FINE * (m.linear @ origin + m.shift - origin) for m in moves])
        middles: dict[int, Floats] = {}
        for cls, middle in enumerate(FINE * (self.rough_middles - origin)):
            if cls in middles:
                continue
            images = np.array([move.images[cls] for move in moves])
            points = np.rint(middle) + list(itertools.product(range(-2, 3), repeat=2))
            moved = points @ linears.swapaxes(1, 2) + (shifts - FINE * images[:, :2])[:, None]
            kept = (moved[images[:, 2] == cls] == points).all(axis=(0, 2))
            best = np.flatnonzero(kept)[np.hypot(*(points[kept] - middle).T).round(3).argmin()]
            middles.update(zip(images[:, 2].tolist(), moved[:, best], strict=True))
        return np.array([[*middles[cls], 0] for cls in range(self.classes)], np.int64)


def _matrix(move: Isometry) -> Matrix:
    return tuple(map(tuple, move.linear.tolist()))


def _turn(move: Isometry, pattern: Pattern) -> float:
    """Sorts the least left turn first, then the other turns, the identity and the mirrors."""
    first, image = pattern.periods[0], move.linear[:, 0] @ pattern.periods
    angle = (math.atan2(polygons.cross(first, image), first @ image) - 0.1) % math.tau
    return angle + math.tau * (determinant(_matrix(move)) < 0)


def _rounded(tiles: Sequence[Floats], pattern: Pattern) -> tuple[tuple[Point, ...], ...]:
    """Vertices that are one, but for whole periods, get the same point of the grid."""
    points = np.concatenate(tiles) @ pattern.inverse
    apart = points[:, None] - points
    same = (abs((apart - np.rint(apart)) @ pattern.periods) < polygons.APART / 2).all(axis=2)
    firsts = points[same.argmax(axis=1)]
    rounded = (np.rint(PERIOD * firsts) + PERIOD * np.rint(points - firsts)).astype(np.int64)
    ends = np.cumsum(list(map(len, tiles)))[:-1]
    return tuple(tuple(map(tuple, tile.tolist())) for tile in np.split(rounded, ends))


def _check(lattice: Tiles, numbers: Sequence[int]) -> None:
    for number, tile in zip(numbers, lattice.tiles, strict=True):
        if len(tile) > MOST_VERTICES:
            raise ValueError(
                f"tile {number} has {len(tile)} sides and neighbours, and may have {MOST_VERTICES}"
            )
    # Lift the graph of classes along a tree. The other links must then span all the periods.
    places, loops = {0: np.zeros(2, np.int64)}, []
    for cls in (waiting := [0]):
        for x, y, _, other in lattice.neighbours[cls]:
            if other not in places:
                places[other] = places[cls] + (x, y)
                waiting.append(other)
            loops.append(places[cls] + (x, y) - places[other])
    if apart := [str(number) for cls, number in enumerate(numbers) if cls not in places]:
        names = f"tile{'s' * (len(apart) > 1)} {', '.join(apart)}"
        raise ValueError(f"the tiling falls apart: no edges join tile {numbers[0]} to {names}")
    steps = {tuple(loop.tolist()) for loop in loops}
    if math.gcd(*(a * d - b * c for (a, b), (c, d) in itertools.combinations(steps, 2))) != 1:
        raise ValueError(
            f"the tiling falls apart: no edges join tile {numbers[0]} to all its copies"
        )
