"""The polygons of a periodic tiling, as floats: their checks, their edges and their symmetries.

Lengths are in units of the mean tile's width. Two points nearer than SAME are one. Between that and
APART they might be two, or one that was typed with too few digits. Either guess could change a
count, so that is refused, and so is a symmetry that nearly holds.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyenum._caching import cached_property

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

SAME, APART = 1e-5, 1e-2
MOST_SPAN = 6  # periods, across one tile


class Isometry(NamedTuple):
    """In the coordinates of the periods."""

    linear: Integers
    shift: Floats
    images: Integers  # for each tile, the steps and the number of the tile that it becomes


def cross(a: Floats, b: Floats) -> Floats:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def area(polygon: Floats) -> float:
    return float(cross(polygon - polygon[0], np.roll(polygon, -1, axis=0) - polygon[0]).sum() / 2)


def _length(vectors: NDArray[Any]) -> Floats:
    lengths: Floats = np.hypot(vectors[..., 0], vectors[..., 1])
    return lengths


def _named(a: int, b: int) -> str:
    return f"tile {a} and its copies" if a == b else f"tiles {min(a, b)} and {max(a, b)}"


def _too_near(what: str) -> ValueError:
    return ValueError(f"{what}; give the numbers to full precision, or make the difference plain")


def corners(polygon: Floats, number: int) -> Floats:
    """Counter-clockwise, less repeated points and those at which it does not turn."""
    polygon = polygon[_length(polygon - np.roll(polygon, 1, axis=0)) > SAME]
    before, after = polygon - np.roll(polygon, 1, axis=0), np.roll(polygon, -1, axis=0) - polygon
    bulges = abs(cross(before, after)) / np.maximum(_length(before + after), SAME)
    straight = (bulges <= SAME) & ((before * after).sum(axis=1) > 0)
    if np.count_nonzero(~straight) < 3 or abs(area(polygon)) < APART**2:
        raise ValueError(f"tile {number} has no area, or crosses itself")
    if (bulges[~straight] < APART).any():
        raise _too_near(f"tile {number} has a corner too near to a straight line to tell apart")
    kept: Floats = polygon[~straight]
    return kept if area(kept) > 0 else kept[::-1]


def reduced(periods: Floats) -> Floats:
    """The two shortest periods, by Gauss's method. Those given are kept if they are such."""
    a, b = periods
    while True:
        if abs(a @ b) > (0.5 + SAME) * (a @ a):
            b = b - round(a @ b / (a @ a)) * a
        elif abs(a @ b) > (0.5 + SAME) * (b @ b):
            a = a - round(a @ b / (b @ b)) * b
        else:
            return np.array([a, b])


class Pattern:
    """Polygons that repeat with two reduced periods. `numbers` name them in errors."""

    def __init__(self, tiles: Sequence[Floats], periods: Floats, numbers: Sequence[int]) -> None:
        self.periods, self.inverse, self.numbers = periods, np.linalg.inv(periods), list(numbers)
        middles = np.array([tile.mean(axis=0) for tile in tiles]) @ self.inverse
        # Tiles stay where they were given, unless they lie far apart.
        slides = np.floor(middles - middles[0] + 0.5 + SAME) * (np.ptp(middles, axis=0).max() >= 2)
        self.tiles = [tile - slide @ periods for tile, slide in zip(tiles, slides, strict=True)]
        self.middles = middles - slides
        for number, tile in zip(numbers, tiles, strict=True):
            if np.ptp(tile @ self.inverse, axis=0).max() > MOST_SPAN:
                raise ValueError(f"tile {number} spans more than {MOST_SPAN} periods")

    def _nearby(self, own: int) -> Iterator[tuple[int, Floats]]:
        """The tiles whose boxes meet a tile's, with their numbers. That tile comes first."""
        yield own, self.tiles[own]
        low, high = self._boxes
        least = np.ceil(low[own] - high).astype(int)
        most = np.floor(high[own] - low).astype(int)
        for other in np.flatnonzero((least <= most).all(axis=1)).tolist():
            for steps in itertools.product(*map(range, least[other], most[other] + 1)):
                if other != own or any(steps):
                    yield other, self.tiles[other] + steps @ self.periods

    @cached_property
    def _boxes(self) -> tuple[Floats, Floats]:
        """The corners of each tile's box, in periods, with a margin."""
        margin = APART * _length(self.inverse.T)
        own = [tile @ self.inverse for tile in self.tiles]
        low, high = [each.min(axis=0) for each in own], [each.max(axis=0) for each in own]
        return np.array(low) - margin, np.array(high) + margin

    def with_junctions(self) -> list[Floats]:
        """The tiles, with a vertex wherever another's corner lies on a side. Refuses overlaps."""
        return [self._split(own) for own in range(len(self.tiles))]

    def _split(self, own: int) -> Floats:
        tile, nearby = self.tiles[own], list(self._nearby(own))
        owners = np.array([other for other, each in nearby for _ in each])
        starts = np.concatenate([each for _, each in nearby])
        ends = np.concatenate([np.roll(each, -1, axis=0) for _, each in nearby])

        def refuse(faults: Any, error: Any, text: str) -> None:
            if faults.any():
                other = self.numbers[owners[faults.any(axis=0).argmax()]]
                raise error(text.format(_named(self.numbers[own], other)))

        # A row for each side of the tile, and a column for each corner or side nearby.
        sides = (np.roll(tile, -1, axis=0) - tile)[:, None]
        lengths, offsets = _length(sides), starts - tile[:, None]
        along = (offsets * sides).sum(axis=2) / lengths
        left, left_end = (cross(sides, each - tile[:, None]) / lengths for each in (starts, ends))
        gaps, spans = np.hypot(left, along - np.clip(along, 0, lengths)), _length(offsets)
        doubtful = ((gaps > SAME) & (gaps < APART)) | ((spans > SAME) & (spans < APART))
        refuse(doubtful, _too_near, "{} have points too near to tell apart")
        others = ends - starts
        there = [cross(others, at - offsets) / _length(others) for at in (0, sides)]
        crossing = _opposite(left, left_end) & _opposite(*there)
        refuse(crossing, ValueError, "{} overlap")

        points = np.concatenate(
            [
                starts[on][np.unique(np.round(at[on] / APART), return_index=True)[1]]
                for at, on in zip(along, (gaps <= SAME) & (along < lengths - SAME), strict=True)
            ]
        )
        points = points[_length(points - np.roll(points, 1, axis=0)) > APART / 2]
        # No other tile may hold a point just inside this one's edges.
        edges = np.roll(points, -1, axis=0) - points
        inside = points + edges / 2 + 10 * SAME * edges[:, ::-1] * [-1, 1] / _length(edges)[:, None]
        to_start, to_end = starts - inside[:, None], ends - inside[:, None]
        angles = np.arctan2(cross(to_start, to_end), (to_start * to_end).sum(axis=2))
        firsts = np.cumsum([0, *(len(each) for _, each in nearby[:-1])])
        covered = np.zeros(angles.shape, np.bool_)
        covered[:, firsts[1:]] = np.add.reduceat(angles, firsts, axis=1)[:, 1:] > np.pi
        refuse(covered, ValueError, "{} overlap")
        return points

    def _misfit(self, linear: Integers, shift: Floats, count: int) -> tuple[float, int, Integers]:
        """How far a map is from taking the first tiles onto tiles, at which, and onto which."""
        apart = (self.middles[:count] @ linear.T + shift)[:, None] - self.middles
        distances = _length((apart - np.rint(apart)) @ self.periods)
        worst, images = (0.0, 0), []
        for own, row in enumerate(distances):
            moved = self.tiles[own] @ self.inverse @ linear.T + shift
            fits = []
            for other in np.flatnonzero(row < APART).tolist():  # tiles may share a middle
                steps, target = np.rint(apart[own, other]), self.tiles[other]
                pairs = _length(((moved - steps) @ self.periods)[:, None] - target)
                fits.append((max(pairs.min(axis=0).max(), pairs.min(axis=1).max()), *steps, other))
            misfit, *image = min(fits, default=(np.inf, 0, 0, 0))
            worst = max(worst, (misfit, own))
            images.append(image)
            if misfit >= APART:
                break
        return *worst, np.array(images, np.int64)

    def _isometries(self, linear: Integers) -> Iterator[Isometry]:
        """Those of the tiling that have this linear part, but for whole periods."""
        sides = np.array([*self.periods, self.periods.sum(axis=0)])
        turned = sides @ self.inverse @ linear.T @ self.periods
        stretch = abs(_length(turned) - _length(sides)).max()
        for shift in self.middles - linear @ self.middles[0] if stretch < APART else ():
            if self._misfit(linear, shift, 3)[0] < APART:
                misfit, own, images = self._misfit(linear, shift, len(self.tiles))
                if SAME < max(misfit, stretch) < APART:
                    pair = _named(self.numbers[own], self.numbers[images[own, 2]])
                    raise _too_near(f"{pair} are too near to a symmetry to tell")
                if misfit < APART:
                    yield Isometry(linear, shift, images)

    def primitive(self) -> Pattern:
        """The same tiling with its least periods, and the first tile of each class."""
        found = list(self._isometries(np.eye(2, dtype=np.int64)))
        if len(found) == 1:
            return self
        shifts = np.rint([len(found) * each.shift for each in found]) / len(found) % 1
        around = np.array(list(itertools.product((0, -1, 1), repeat=2)))
        steps = (shifts[:, None] + around).reshape(-1, 2) @ self.periods
        steps = steps[np.argsort(np.round(_length(steps) / APART), kind="stable")][1:]
        second = steps[abs(cross(steps[0], steps)) > APART][0]
        kept = np.unique(np.min([each.images[:, 2] for each in found], axis=0)).tolist()
        periods = reduced(np.array([steps[0], second]))
        return Pattern([self.tiles[n] for n in kept], periods, [self.numbers[n] for n in kept])

    def symmetries(self) -> list[Isometry]:
        """One for each linear part. With reduced periods, its entries are at most 1 in size."""
        linears = np.array(list(itertools.product((1, 0, -1), repeat=4))).reshape(-1, 2, 2)
        whole = linears[abs(cross(linears[:, 0], linears[:, 1])) == 1]
        return [each for linear in whole for each in self._isometries(linear)]


def _opposite(a: Floats, b: Floats) -> NDArray[np.bool_]:
    return (np.minimum(a, b) < -SAME) & (np.maximum(a, b) > SAME)
