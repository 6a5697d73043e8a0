"""The side from which to draw a solid. It is only ever turned, so it keeps its hand."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from polyenum._lattices import Site

# Seen along (1, 1, 1), a cube covers six triangles of a grid: (u, v, which of a rhombus's two).
_HEXAGON = ((0, 0, 0), (0, 0, 1), (-1, 0, 0), (-1, -1, 0), (-1, -1, 1), (0, -1, 1))


def best_view(cubes: Sequence[Site]) -> Sequence[Site]:
    """Turn a solid so that the fewest cubes are hidden.

    Among equals it stays upright, and has the fewest cubes that show only half a face. Among
    those it stays as it lies.
    """
    best, least = cubes, (len(cubes), False, 0)
    for i, turned in enumerate(_views(cubes)):
        shown = _triangles_shown(turned)
        hidden = len(cubes) - len(shown), i >= 4, sum(count == 1 for count in shown.values())
        if hidden < least:
            best, least = turned, hidden
        if not any(least):
            break
    return best


def _views(cubes: Sequence[Site]) -> Iterator[Sequence[Site]]:
    """From each corner of the box, the upper four first. Other turns only spin these pictures."""
    for _ in range(2):
        for _ in range(4):
            yield cubes
            cubes = [(-y, x, z, cls) for x, y, z, cls in cubes]
        cubes = [(y, x, -z, cls) for x, y, z, cls in cubes]


def _triangles_shown(cubes: Sequence[Site]) -> Counter[Site]:
    nearest = {(cube[0] - cube[2], cube[1] - cube[2]): cube for cube in sorted(cubes, key=sum)}
    cover = {
        (u + du, v + dv, half): cube
        for (u, v), cube in sorted(nearest.items(), key=lambda item: sum(item[1]))
        for du, dv, half in _HEXAGON
    }
    return Counter(cover.values())
