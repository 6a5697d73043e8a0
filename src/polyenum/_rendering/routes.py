"""The lines of tours, with rounded corners, and broken where they go round a torus."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from polyenum._geometry.outline import Vertex
from polyenum._lattices import Site
from polyenum._rendering.figure import path_of, room_in
from polyenum._rendering.palette import INK, PAPER
from polyenum._rendering.scene import Item, Path, Point, Polylines, middle, mix

if TYPE_CHECKING:
    from polyenum._rendering.chart import Chart

BEND = 0.3  # how far from a corner a line starts to turn


def joined(steps: Iterable[Path]) -> tuple[Path, ...]:
    """One rounded line for each run of steps that meet end to end."""
    runs: list[list[Point]] = []
    for a, b in steps:
        if runs and math.dist(runs[-1][-1], a) < 1e-6:
            runs[-1].append(b)
        else:
            runs.append([a, b])
    return tuple(map(_rounded, runs))


def cased(paths: Sequence[Path]) -> Iterator[Item]:
    """White lines with dark edges, which show on any colour."""
    yield Polylines(tuple(paths), INK, 0.2, round_ends=True)
    yield Polylines(tuple(paths), PAPER, 0.11, round_ends=True)


def tile_steps(chart: Chart, tour: Sequence[Vertex]) -> Iterator[Path]:
    """From middle to middle. A step over a seam is two halves, one at each side."""
    lattice, torus = chart.lattice, chart.board._torus

    def shifts(gap: int) -> list[tuple[int, int]]:
        """The periods that may close a gap along x, those of fewest laps first."""
        if torus is None:
            return [(0, 0)]
        near = itertools.product((-1, 0, 1), repeat=2)
        laps = [(round((gap - up * torus.shift) / torus.width) + i, up) for i, up in near]
        laps.sort(key=lambda lap: [(abs(n), n) for n in lap])
        return [torus.period(*lap) for lap in laps]

    def centre(site: Site, dx: int = 0, dy: int = 0) -> Point:
        return room_in(lattice, (site[0] + dx, site[1] + dy, *site[2:]))[0]

    def distance(here: Site, there: Site, dx: int, dy: int) -> tuple[int, float]:
        """On a tiling, a nearer cell need not share a side or a corner."""
        corners = lattice.vertices((there[0] + dx, there[1] + dy, *there[2:]))
        shared = len(set(corners).intersection(lattice.vertices(here)))
        return -min(shared, 2), round(math.dist(centre(here), centre(there, dx, dy)), 6)

    for here, there in itertools.pairwise(map(lattice.site_of, tour)):
        a, b = centre(here), centre(there)
        dx, dy = min(shifts(here[0] - there[0]), key=lambda shift: distance(here, there, *shift))
        if dx or dy:
            yield a, middle((a, centre(there, dx, dy)))
            yield middle((centre(here, -dx, -dy), b)), b
        else:
            yield a, b


def stick_steps(chart: Chart, tour: Sequence[Vertex]) -> Iterator[Path]:
    """Along the sticks as they are drawn, which on a torus may be at the other side."""
    wrap = chart.board._wrap_vertex
    sticks: dict[tuple[Vertex, Vertex], list[Sequence[Vertex]]] = {}
    for site in chart.owner:
        a, b = chart.lattice.vertices(site)
        sticks.setdefault((wrap(a), wrap(b)), []).append((a, b))
        sticks.setdefault((wrap(b), wrap(a)), []).append((b, a))
    for a, b in itertools.pairwise(map(wrap, tour)):
        # A narrow torus has two sticks between one pair of vertices.
        ends = (sticks.get((a, b)) or [(a, b)]).pop()
        if (back := tuple(reversed(ends))) in sticks.get((b, a), ()):
            sticks[b, a].remove(back)
        yield path_of(chart.lattice, ends)


def _rounded(run: Sequence[Point]) -> Path:
    closed = len(run) > 3 and math.dist(run[0], run[-1]) < 1e-6
    points = [*run, run[1]] if closed else run
    corners = [
        point
        for a, b, c in zip(points, points[1:], points[2:], strict=False)
        for point in bend(towards(b, a, BEND), b, towards(b, c, BEND))
    ]
    return (*corners, corners[0]) if closed else (run[0], *corners, run[-1])


def bend(a: Point, corner: Point, b: Point) -> Path:
    """A parabola from a to b, whose tangents meet at the corner."""
    if math.dist(middle((a, b)), corner) < 1e-6:
        return a, b
    return tuple(mix(mix(a, corner, i / 4), mix(corner, b, i / 4), i / 4) for i in range(5))


def towards(a: Point, b: Point, length: float) -> Point:
    return a if a == b else mix(a, b, length / math.dist(a, b))
