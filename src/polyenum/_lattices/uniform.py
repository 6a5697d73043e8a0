"""The polygons of the eight Archimedean tilings, and of their duals, the Laves tilings."""

from __future__ import annotations

import cmath
import itertools
import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from polyenum._lattices.polygons import Floats

_2, _3 = math.sqrt(2), math.sqrt(3)


def _at(distance: float, degrees: float) -> complex:
    return cmath.rect(distance, math.radians(degrees))


class Uniform(NamedTuple):
    """Regular polygons with sides of 1, and their images under a turn about the origin."""

    turns: int  # which make a whole one
    period: complex
    polygons: list[tuple[int, complex, float]]  # the sides, the centre, and degrees to a corner
    other_period: complex | None = None  # by default, the first one turned

    @property
    def periods(self) -> tuple[complex, complex]:
        return self.period, self.other_period or self.period * _at(1, 360 / self.turns)

    def _reduced(self, point: complex) -> tuple[float, ...]:
        """Equal for points that differ by periods."""
        steps = np.linalg.solve(_floats([*self.periods]).T, [point.real, point.imag])
        return tuple(np.round((steps + 0.1234567) % 1, 5))  # no point lies at that offset

    def _tiles(self) -> list[list[complex]]:
        found: dict[tuple[float, ...], list[complex]] = {}
        for (sides, centre, degrees), n in itertools.product(self.polygons, range(self.turns)):
            radius, turn = 0.5 / math.sin(math.pi / sides), _at(1, 360 * n / self.turns)
            corners = [centre + _at(radius, degrees + 360 * k / sides) for k in range(sides)]
            found.setdefault(self._reduced(centre * turn), [each * turn for each in corners])
        return list(found.values())

    def _gathered(self, tiles: list[list[complex]]) -> list[list[complex]]:
        """Slid by periods until edges join them, so that a rectangle of periods is in one piece."""
        a, b = self.periods
        slides = sorted((x * a + y * b for x in range(-2, 3) for y in range(-2, 3)), key=abs)
        placed = {0: tiles[0]}
        while len(placed) < len(tiles):
            placed.update(
                next(
                    {number: moved}
                    for slide, (number, tile) in itertools.product(slides, enumerate(tiles))
                    for moved in [[corner + slide for corner in tile]]
                    if number not in placed
                    and any(_share_a_side(moved, other) for other in placed.values())
                )
            )
        return [placed[number] for number in range(len(tiles))]

    def tiles(self) -> tuple[list[Floats], Floats]:
        return list(map(_floats, self._tiles())), _floats([*self.periods])

    def dual(self) -> tuple[list[Floats], Floats]:
        """A tile for each vertex, through the centres of the polygons round it."""
        spokes: dict[tuple[float, ...], list[complex]] = {}
        vertices: dict[tuple[float, ...], complex] = {}
        for tile in self._tiles():
            for corner in tile:
                vertices.setdefault(key := self._reduced(corner), corner)
                spokes.setdefault(key, []).append(sum(tile) / len(tile) - corner)
        tiles = (
            [vertices[key] + spoke for spoke in sorted(own, key=cmath.phase)]
            for key, own in spokes.items()
        )
        return list(map(_floats, self._gathered(list(tiles)))), _floats([*self.periods])


def _share_a_side(a: list[complex], b: list[complex]) -> bool:
    return sum(abs(p - q) < 1e-6 for p in a for q in b) > 1


def _floats(points: list[complex]) -> Floats:
    return np.array([(point.real, point.imag) for point in points])


_SNUB = math.sqrt(2 + _3)
# By the names of each tiling and of its dual.
ARCHIMEDEAN = {
    ("trihexagonal", "rhombille"): Uniform(6, 2, [(6, 0, 0), (3, _at(2 / _3, 30), 30)]),
    ("truncated-square", "tetrakis-square"): Uniform(
        4, 1 + _2, [(8, 0, 22.5), (4, _at(1 + _2 / 2, 45), 0)]
    ),
    ("snub-square", "cairo"): Uniform(
        4, _SNUB, [(4, 0, 60), (4, _at(_SNUB / _2, 45), 30), (3, _at(0.5 + _3 / 6, 15), 15)]
    ),
    ("truncated-hexagonal", "triakis-triangular"): Uniform(
        6, 2 + _3, [(12, 0, 15), (3, _at(1 + 2 / _3, 30), 30)]
    ),
    ("rhombitrihexagonal", "polykite"): Uniform(
        6, 1 + _3, [(6, 0, 30), (4, (1 + _3) / 2, 45), (3, _at(1 + 1 / _3, 30), 90)]
    ),
    ("truncated-trihexagonal", "kisrhombille"): Uniform(
        6, 3 + _3, [(12, 0, 15), (4, (3 + _3) / 2, 45), (6, _at(1 + _3, 30), 0)]
    ),
    ("snub-trihexagonal", "floret-pentagonal"): Uniform(
        6, 2 + _at(1, 60), [(6, 0, 0), (3, _at(2 / _3, 30), 30), (3, 1 + 2j / _3, 90)]
    ),
    ("elongated-triangular", "prismatic-pentagonal"): Uniform(
        2, 1, [(4, 0, 45), (3, _at(0.5 + _3 / 6, 90), 90)], 1j + _at(1, 60)
    ),
}
