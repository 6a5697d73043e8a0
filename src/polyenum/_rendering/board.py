"""Figures of boards and tilings: the pieces where they lie, and what is written on them."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator, Sequence

from polyenum._checks.colors import hex_color
from polyenum._lattices import SQUARE, Site
from polyenum._rendering.chart import Chart
from polyenum._rendering.figure import boxed, path_of
from polyenum._rendering.inscribing import on_cell
from polyenum._rendering.marks import Mark, marked
from polyenum._rendering.names import Look
from polyenum._rendering.painters import Painter, painter_of
from polyenum._rendering.palette import EMPTY, INK, ink_on
from polyenum._rendering.routes import cased
from polyenum._rendering.scene import Dots, Item, Path, Scene, Text, middle
from polyenum._rendering.subjects import CellLabels, Subject

_LETTER = 0.55


def board_figure(
    chart: Chart, colors: Sequence[str], subject: Subject, marks: Sequence[Mark] = ()
) -> Scene:
    lattice, painter = chart.lattice, painter_of(chart.lattice)
    labels, highlight = dict(subject.cell_labels), subject.highlight
    for site, piece in subject.clues.items():
        letter = chart.inscription(Look.of(piece).name or "")
        labels[site] = f"{labels[site]}\n{letter}" if site in labels else letter
    if painter.hides_cells:
        return _layers(chart, colors, labels, subject)
    drawn = [*painter.board(chart, colors, labels), *inlays(painter, subject)]
    names = dict(_names(chart, labels))
    written = {**labels, **names}
    for sites, mark, color in zip(chart.pieces, marks, colors, strict=False):
        drawn += marked(lattice, sites, mark, color, highlight, written)
    for tour in chart.tours:
        drawn += painter.tour(chart, tour)
    for site, text in written.items():
        ink = _ink(chart, colors, site, subject)
        drawn += on_cell(lattice, site, text, ink, large=site in names or site in subject.clues)
    return boxed(drawn)


def inlays(
    painter: Painter, subject: Subject, where: Callable[[Site], Site] = lambda site: site
) -> Iterator[Item]:
    """What lies in cells, under any text: highlights, the colours of clues, and the cells' own."""
    yield from painter.highlighted(map(where, subject.highlight))
    for site, piece in subject.clues.items():
        yield from painter.highlighted([where(site)], Look.of(piece).fill or EMPTY)
    yield from painter.spots({where(site): hex_color(c) for site, c in subject.cell_colors.items()})


def ink_over(subject: Subject, site: Site, fill: str) -> str:
    """The ink for text on a cell of a piece of some colour, over any inlays."""
    painter = painter_of(subject.lattice)
    clue = Look.of(subject.clues[site]).fill if site in subject.clues else None
    if (inlay := subject.cell_colors.get(site, clue)) and not painter.is_stroked:
        return ink_on(hex_color(inlay))
    return painter.ink_at(site, fill, subject.highlight)


def _names(chart: Chart, labels: CellLabels) -> Iterator[tuple[Site, str]]:
    """Each piece's name, on the roomiest bare cell, and of those the nearest to its middle."""
    lattice, painter = chart.lattice, painter_of(chart.lattice)
    for sites, (name, _) in zip(chart.pieces, chart.looks, strict=False):
        if name and not chart.tours:  # a tour runs through the middle of every cell
            centres = {site: middle(path_of(lattice, lattice.vertices(site))) for site in sites}
            centre = middle(tuple(centres.values()))
            bare = [
                (-round(painter.room_on(s)[1], 1), round(math.dist(centres[s], centre), 6), s)
                for s in sites
                if s not in labels
            ]
            if bare:
                yield min(bare)[-1], chart.inscription(name)


def _ink(chart: Chart, colors: Sequence[str], site: Site, subject: Subject) -> str:
    fill = colors[chart.owner[site]] if site in chart.owner else EMPTY
    return ink_over(subject, site, fill)


def _layers(chart: Chart, colors: Sequence[str], labels: CellLabels, subject: Subject) -> Scene:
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

    squares, pieces = painter_of(SQUARE), zip(chart.pieces, colors, strict=True)
    drawn = list(squares.empty(list(map(flat, chart.empty)), set(map(flat, labels))))
    drawn += squares.items([([flat(site) for site in sites], color) for sites, color in pieces])
    drawn += inlays(squares, subject, flat)
    for tour in chart.tours:
        sites = [chart.lattice.site_of(cell) for cell in tour]
        runs = [
            tuple(middle(square(site)) for site in run)
            for _, run in itertools.groupby(sites, key=lambda site: site[2])
        ]
        drawn += cased(runs)
        changes = (pair for pair in itertools.pairwise(sites) if pair[0][2] != pair[1][2])
        drawn.append(Dots(tuple(middle(square(s)) for pair in changes for s in pair), 0.15, INK))
    for site, text in labels.items():
        ink = _ink(chart, colors, site, subject)
        drawn += on_cell(SQUARE, flat(site), text, ink, large=site in subject.clues)
    for site, letter in chart.letters(None).items():
        if site in chart.owner:
            x, y, _, _ = flat(site)
            ink = _ink(chart, colors, site, subject)
            if chart.tours or site in labels:  # the middle is taken
                drawn.append(Text(letter, x + 0.19, y + 0.69, 0.5 * _LETTER, ink, centred=True))
            else:
                drawn += on_cell(SQUARE, flat(site), letter, ink, large=True)
    drawn += [Text(f"z = {z}", x + left, -0.8, _LETTER, INK) for z, x in start.items()]
    scene = Scene(0, 0, tuple(drawn))
    return Scene(len(start) * step - 1, height + 0.9, tuple(scene.at(0, 0.9)))
