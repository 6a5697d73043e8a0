"""Figures of boards and tilings: pieces where they lie, empty cells, seams and tours."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from polyenum._geometry.outline import Vertex, split_edges
from polyenum._lattices import SQUARE, Site
from polyenum._rendering.chart import Chart
from polyenum._rendering.figure import GRID_LINE, OUTLINE, boxed, dark_cells, items, path_of
from polyenum._rendering.inscribing import on_cell
from polyenum._rendering.marks import Mark, highlighted, ink_at, marked
from polyenum._rendering.palette import EMPTY, FAINT, INK, PAPER, checkers
from polyenum._rendering.scene import (
    Dots,
    Item,
    Path,
    Point,
    Polygon,
    Polylines,
    Scene,
    Text,
    middle,
    mix,
)
from polyenum._rendering.subjects import CellLabels

_BEND = 0.3  # how far from a vertex a stick starts to turn
_STICK = 0.17
_CASING = 0.25
_LETTER = 0.55


def board_figure(
    chart: Chart,
    colors: Sequence[str],
    labels: CellLabels,
    highlight: Collection[Site] = (),
    marks: Sequence[Mark] = (),
) -> Scene:
    lattice = chart.lattice
    if lattice.dimension == 3:
        return _layers(chart, colors, labels, highlight)
    drawn = list(_sticks(chart, colors) if lattice.of_sticks else _tiles(chart, colors, labels))
    drawn += highlighted(lattice, highlight)
    names = dict(_names(chart, labels))
    written = {**labels, **names}
    for sites, mark, color in zip(chart.pieces, marks, colors, strict=False):
        drawn += marked(lattice, sites, mark, color, highlight, written)
    drawn += _tours(chart)
    for site, text in written.items():
        ink = _ink(chart, colors, site, highlight)
        drawn += on_cell(lattice, site, text, ink, large=site in names)
    return boxed(drawn)


def _tiles(chart: Chart, colors: Sequence[str], labels: CellLabels) -> Iterator[Item]:
    lattice = chart.lattice
    yield from _empty(
        {s: path_of(lattice, lattice.vertices(s)) for s in chart.empty},
        labels,
        dark_cells(lattice, chart.empty, EMPTY),
    )
    yield from items(lattice, list(zip(chart.pieces, colors, strict=True)))
    if chart.board.torus:
        for sites, color in zip(chart.pieces, colors, strict=True):
            yield from _seams(chart, sites, color)


def _names(chart: Chart, labels: CellLabels) -> Iterator[tuple[Site, str]]:
    """Each piece's name, on the bare cell nearest its middle."""
    lattice = chart.lattice
    for sites, (name, _) in zip(chart.pieces, chart.looks, strict=False):
        if name and not chart.tours:  # a tour runs through the middle of every cell
            centres = {site: middle(path_of(lattice, lattice.vertices(site))) for site in sites}
            centre = middle(tuple(centres.values()))
            bare = [(round(math.dist(centres[s], centre), 6), s) for s in sites if s not in labels]
            if bare:
                yield min(bare)[1], chart.inscription(name)


def _ink(chart: Chart, colors: Sequence[str], site: Site, highlight: Collection[Site]) -> str:
    fill = colors[chart.owner[site]] if site in chart.owner else EMPTY
    return ink_at(chart.lattice, site, fill, highlight)


def _empty(
    cells: Mapping[Site, Path], labels: CellLabels, dark: Iterable[Item] = ()
) -> Iterator[Item]:
    """Pale cells with a dot, which neither a piece nor a hole has. A label takes its place."""
    if cells:
        yield Polygon(tuple(cells.values()), EMPTY, FAINT, GRID_LINE)
        yield from dark
        yield Dots(tuple(middle(loop) for s, loop in cells.items() if s not in labels), 0.08, FAINT)


def _seams(chart: Chart, sites: Sequence[Site], color: str) -> Iterator[Item]:
    """Break a piece's outline where it goes on at the other side of the torus."""

    def wrapped(a: Vertex, b: Vertex) -> tuple[Vertex, int, int]:
        return chart.board._wrap_vertex(a), b[0] - a[0], b[1] - a[1]

    lattice = chart.lattice
    boundary, _ = split_edges(map(lattice.vertices, sites))
    known = {wrapped(a, b) for a, b in boundary}
    dark = set(split_edges(map(lattice.vertices, filter(lattice.is_dark, sites)))[0])
    gaps: dict[str, list[Path]] = {}
    for edge in boundary:
        if wrapped(edge[1], edge[0]) in known:
            a, b = path_of(lattice, edge)
            fill = checkers(color)[edge in dark] if lattice.is_checkered else color
            gaps.setdefault(fill, []).append((_towards(a, b, 0.1), _towards(b, a, 0.1)))
    for fill, paths in gaps.items():
        yield Polylines(tuple(paths), fill, 1.5 * OUTLINE)


def _sticks(chart: Chart, colors: Sequence[str]) -> Iterator[Item]:
    """Pieces round their corners and stop short of shared vertices, so each can be followed."""
    lattice, wrap = chart.lattice, chart.board._wrap_vertex
    if chart.empty:
        empty = tuple(path_of(lattice, lattice.vertices(site)) for site in chart.empty)
        yield Polylines(empty, FAINT, 1.5 * GRID_LINE)
    vertices = {vertex for site in chart.board._sites for vertex in lattice.vertices(site)}
    yield Dots(path_of(lattice, sorted(vertices)), 0.07, FAINT)
    pieces = list(zip(chart.pieces, colors, strict=True))
    yield from items(lattice, pieces[len(chart.looks) :])
    for sites, color in pieces[: len(chart.looks)]:
        arms: dict[Vertex, list[Point]] = {}
        bodies: dict[int, list[Path]] = {}
        for site in sites:
            ends = lattice.vertices(site)
            a, b = path_of(lattice, ends)
            body = _towards(a, b, _BEND), _towards(b, a, _BEND)
            bodies.setdefault(site[3], []).append(body)
            for end, point in zip(ends, body, strict=True):
                arms.setdefault(end, []).append(point)
        places = Counter(map(wrap, arms))
        paths = [body for group in bodies.values() for body in group]
        for vertex, points in arms.items():
            (centre,) = path_of(lattice, [vertex])
            if len(points) == 2:
                paths.append(_bend(points[0], centre, points[1]))
            elif len(points) > 2 or places[wrap(vertex)] > 1:
                paths += [(point, centre) for point in points]
            else:
                paths.append((points[0], _towards(centre, points[0], 0.8 * _BEND)))
        yield Polylines(tuple(paths), INK, _CASING, round_ends=True)
        yield Polylines(tuple(paths), color, _STICK, round_ends=True)
        for cls, group in bodies.items():
            if lattice.crossings[cls]:  # a piece that crosses itself is not joined there
                yield Polylines(tuple(group), INK, _CASING)
                yield Polylines(tuple(group), color, _STICK, round_ends=True)


def _layers(
    chart: Chart, colors: Sequence[str], labels: CellLabels, highlight: Collection[Site]
) -> Scene:
    """A box hides its inside, so its layers stand side by side, and letters name the pieces."""
    xs, ys, zs, _ = zip(*chart.board._sites, strict=True)
    left, bottom = min(xs), min(ys)
    width, height = max(xs) - left + 1, max(ys) - bottom + 1
    step = max(width, 2) + 1
    start = {z: i * step - left for i, z in enumerate(sorted(set(zs)))}

    def flat(site: Site) -> Site:
        return site[0] + start[site[2]], site[1] - bottom, 0, 0

    def square(site: Site) -> Path:
        return path_of(SQUARE, SQUARE.vertices(flat(site)))

    pieces = zip(chart.pieces, colors, strict=True)
    drawn = list(_empty({site: square(site) for site in chart.empty}, labels))
    drawn += items(SQUARE, [([flat(site) for site in sites], color) for sites, color in pieces])
    drawn += highlighted(SQUARE, map(flat, highlight))
    for tour in chart.tours:
        sites = [chart.lattice.site_of(cell) for cell in tour]
        runs = [
            tuple(middle(square(site)) for site in run)
            for _, run in itertools.groupby(sites, key=lambda site: site[2])
        ]
        drawn += _route(runs)
        changes = (pair for pair in itertools.pairwise(sites) if pair[0][2] != pair[1][2])
        drawn.append(Dots(tuple(middle(square(s)) for pair in changes for s in pair), 0.15, INK))
    for site, text in labels.items():
        drawn += on_cell(SQUARE, flat(site), text, _ink(chart, colors, site, highlight))
    for site, letter in chart.letters(None).items():
        if site in chart.owner:
            x, y, _, _ = flat(site)
            ink = _ink(chart, colors, site, highlight)
            if chart.tours or site in labels:  # the middle is taken
                drawn.append(Text(letter, x + 0.19, y + 0.69, 0.5 * _LETTER, ink, centred=True))
            else:
                drawn += on_cell(SQUARE, flat(site), letter, ink, large=True)
    drawn += [Text(f"z = {z}", x + left, -0.8, _LETTER, INK) for z, x in start.items()]
    scene = Scene(0, 0, tuple(drawn))
    return Scene(len(start) * step - 1, height + 0.9, tuple(scene.at(0, 0.9)))


def _tours(chart: Chart) -> Iterator[Item]:
    for tour in chart.tours:
        runs: list[list[Point]] = []
        for a, b in _stick_steps(chart, tour) if chart.lattice.of_sticks else _steps(chart, tour):
            if runs and math.dist(runs[-1][-1], a) < 1e-6:
                runs[-1].append(b)
            else:
                runs.append([a, b])
        if chart.lattice.of_sticks:
            yield Polylines(tuple(map(_rounded, runs)), INK, GRID_LINE, round_ends=True)
        else:
            yield from _route([_rounded(run) for run in runs])


def _route(paths: Sequence[Path]) -> Iterator[Item]:
    yield Polylines(tuple(paths), INK, 0.2, round_ends=True)
    yield Polylines(tuple(paths), PAPER, 0.11, round_ends=True)


def _steps(chart: Chart, tour: Sequence[Vertex]) -> Iterator[Path]:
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
        return middle(path_of(lattice, lattice.vertices((site[0] + dx, site[1] + dy, *site[2:]))))

    for here, there in itertools.pairwise(map(lattice.site_of, tour)):
        a, b = centre(here), centre(there)
        _, _, dx, dy = min(
            (round(math.dist(a, centre(there, *shift)), 6), i, *shift)
            for i, shift in enumerate(shifts(here[0] - there[0]))
        )
        if dx or dy:
            yield a, middle((a, centre(there, dx, dy)))
            yield middle((centre(here, -dx, -dy), b)), b
        else:
            yield a, b


def _stick_steps(chart: Chart, tour: Sequence[Vertex]) -> Iterator[Path]:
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
        for point in _bend(_towards(b, a, _BEND), b, _towards(b, c, _BEND))
    ]
    return (*corners, corners[0]) if closed else (run[0], *corners, run[-1])


def _bend(a: Point, corner: Point, b: Point) -> Path:
    """A parabola from a to b, whose tangents meet at the corner."""
    if math.dist(middle((a, b)), corner) < 1e-6:
        return a, b
    return tuple(mix(mix(a, corner, i / 4), mix(corner, b, i / 4), i / 4) for i in range(5))


def _towards(a: Point, b: Point, length: float) -> Point:
    return a if a == b else mix(a, b, length / math.dist(a, b))
