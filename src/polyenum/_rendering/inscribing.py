"""Text on cells and pieces, as large as fits."""

from __future__ import annotations

import itertools
import math
import textwrap
from collections.abc import Iterator, Sequence

from polyenum._lattices import Lattice, Site
from polyenum._rendering.figure import path_of, room_in
from polyenum._rendering.lettering import ems_of
from polyenum._rendering.painters import painter_of
from polyenum._rendering.scene import LEADING, Item, Point, Text


def on_cell(lattice: Lattice, site: Site, text: str, ink: str, large: bool = False) -> list[Item]:
    """Short labels all have one size, as on a calendar. A piece's letter is `large`."""
    painter = painter_of(lattice)
    centre, radius = painter.room_on(site)
    drawn, most = painter.backing(centre, radius), (1.2 if large else painter.label_size) * radius
    width, height = 1.7 * radius, 1.5 * radius
    lines = max(_foldings(text), key=lambda lines: min(most, _size(lines, width, height)))
    return [*drawn, *_block(lines, centre, min(most, _size(lines, width, height)), ink)]


def on_longest_row(lattice: Lattice, sites: Sequence[Site], text: str, ink: str) -> list[Text]:
    ordered = sorted(sites, key=lambda site: (site[1], site[0], site[3]))
    places = itertools.count()
    runs = itertools.groupby(
        ordered, key=lambda site: (site[1], site[0] * lattice.classes + site[3] - next(places))
    )
    run = max((list(run) for _, run in runs), key=len)
    if lattice.picture is None:  # a tiling's cells need not lie in rows
        run = [max(ordered, key=lambda site: round(room_in(lattice, site)[1], 3))]
    # This box lies within the circles that fit the cells, and the band that joins them.
    ((left, y), radius), ((right, _), _) = room_in(lattice, run[0]), room_in(lattice, run[-1])
    width, height = right - left + 1.4 * radius, min(1.4 * radius, 0.8)
    if len(run) > 1 and lattice.classes > 1:  # triangles zigzag, and their rows end aslant
        first = path_of(lattice, lattice.vertices(run[0]))
        y = (min(y for _, y in first) + max(y for _, y in first)) / 2
        width -= radius / 2
    lines = text.split("\n")
    return _block(lines, ((left + right) / 2, y), _size(lines, width, height), ink)


def _foldings(text: str) -> Iterator[list[str]]:
    """The lines as given, and then broken at spaces into ever more."""
    lines = text.split("\n")
    yield lines
    if len(lines) == 1 and " " in text.strip():
        for parts in (1.5, 2, 3, 4, 6):
            yield textwrap.wrap(text, math.ceil(len(text) / parts), break_long_words=False)


def _size(lines: Sequence[str], width: float, height: float) -> float:
    return min(height / (LEADING * len(lines)), width / max(1.0, *map(ems_of, lines)))


def _block(lines: Sequence[str], centre: Point, size: float, ink: str) -> list[Text]:
    x, y = centre
    top = y + size * (LEADING * (len(lines) - 1) / 2 - 0.35)  # capitals are 0.7 high
    return [
        Text(line, x, top - i * LEADING * size, size, ink, centred=True)
        for i, line in enumerate(lines)
        if line
    ]
