"""Shapes as rows of characters, where a grid of characters can show them."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from typing import NamedTuple

from polyenum._lattices import Lattice, Site
from polyenum._text import listed

Place = tuple[int, int]  # a column and a row; rows count upwards
Marks = dict[Place, str]
# Characters for some cells, in place of the lattice's own.
Letters = Mapping[Site, str]
_NONE: Letters = {}
END = "o"
DARK, LIGHT = "#o"
MOST_TEXT_CELLS = 4_000_000
# A character for each class of cell. Those of sticks follow from their directions.
_SIGNS: dict[str | None, str] = {
    "squares": "#",
    "solids": "#",
    "checkers": DARK + LIGHT,
    "hexagons": "#",
    "triangles": "^v",
}


class Stroke(NamedTuple):
    """The character of one cell, the places that hold it, and for a stick those of its ends."""

    sign: str
    places: list[Place]
    ends: list[Place]


def rows(lattice: Lattice, sites: Collection[Site], letters: Letters = _NONE) -> list[str]:
    """The rows, top first, without trailing spaces."""
    return _DRAW[lattice.picture](lattice, sites, letters)


def is_boxes(lattice: Lattice) -> bool:
    """Whether the cells are the squares or cubes of the integer grid."""
    return lattice.picture in ("squares", "solids")


def is_grid(lattice: Lattice) -> bool:
    """Whether the cells are plain squares, so that a picture is one grid of `#` and `.`."""
    return lattice.picture == "squares"


def unskewed(lattice: Lattice, sites: Iterable[Site]) -> list[tuple[int, ...]]:
    """The x, y and z of sites. Where users write no class, as on a chessboard, they are theirs."""
    if lattice.classes > 1 and lattice.numbers_in_cell == lattice.dimension:
        return [(*lattice.cell_of(site), 0)[:3] for site in sites]
    return [site[:3] for site in sites]


def fits(lattice: Lattice, sites: Iterable[Site]) -> bool:
    """Whether the box round some sites is small enough to print."""
    spans = [len(_span(axis)) for axis in zip(*unskewed(lattice, sites), strict=True)]
    if lattice.axes[1][0]:
        spans[0] += spans[1]  # each row starts further along
    return math.prod(spans) <= MOST_TEXT_CELLS


def _joined(marks: Marks) -> list[str]:
    across, up = _span([x for x, _ in marks]), _span([y for _, y in marks])
    return ["".join(marks.get((x, y), " ") for x in across).rstrip() for y in reversed(up)]


def _span(numbers: Collection[int]) -> range:
    return range(min(numbers), max(numbers) + 1)


def _layers(lattice: Lattice, sites: Collection[Site], letters: Letters) -> list[str]:
    """Grids of `#` and `.`, from the least z on the left, parted by `|`."""
    xs, ys, zs, _ = map(_span, zip(*sites, strict=True))
    grid = [[["."] * len(xs) for _ in zs] for _ in ys]
    for site in sites:
        grid[site[1] - ys.start][site[2] - zs.start][site[0] - xs.start] = letters.get(site, "#")
    return ["|".join(map("".join, row)) for row in reversed(grid)]


def _offset_rows(lattice: Lattice, sites: Collection[Site], letters: Letters) -> list[str]:
    """Each row is half a period to the right of the one below, and a column is half a period."""
    strokes = ((site, stroke(lattice, site)) for site in sites)
    cells = {places[0]: letters.get(site, sign) for site, (sign, places, _) in strokes}
    across, up = _span([x for x, _ in cells]), _span([y for _, y in cells])
    gaps = {(x, y): "." for x in across for y in up if (x - y) % 2 < lattice.classes}
    return _joined(gaps | cells)


def _sticks(lattice: Lattice, sites: Collection[Site], letters: Letters) -> list[str]:
    """End points are `o`, so that sticks that only cross, at an `X`, do not look joined."""
    scale, crossing = scale_of(lattice, bool(letters)), "*" if letters else "X"
    marks: Marks = {}
    for site in sites:
        sign, places, ends = stroke(lattice, site, scale)
        for place in places:
            marks[place] = crossing if place in marks else letters.get(site, sign)
        marks.update(dict.fromkeys(ends, END))
    return _joined(marks)


_DRAW = {
    "squares": _layers,
    "solids": _layers,
    "checkers": _offset_rows,
    "hexagons": _offset_rows,
    "triangles": _offset_rows,
    "sticks": _sticks,
    None: listed.rows,
}


def scale_of(lattice: Lattice, lettered: bool) -> int:
    """Where sticks cross, a letter needs a place on each side of the crossing."""
    return 2 if lettered and any(lattice.crossings) else 1


def stroke(lattice: Lattice, site: Site, scale: int = 1) -> Stroke:
    """How a hexagon, a triangle or a stick is drawn. The reader of pictures inverts this."""
    if signs := _SIGNS.get(lattice.picture):
        x, y, _, cls = site
        return Stroke(signs[cls], [(2 * x + y + cls, y)], [])
    (x, y), (end_x, end_y) = (
        [scale * round(a / unit) for a, unit in zip(point, _units(lattice), strict=True)]
        for point in map(lattice.position, lattice.vertices(site))
    )
    steps = max(abs(end_x - x), abs(end_y - y))
    dx, dy = (end_x - x) // steps, (end_y - y) // steps
    sign = "-" if not dy else "|" if not dx else "/" if dx == dy else "\\"
    places = [(x + step * dx, y + step * dy) for step in range(1, steps)]
    return Stroke(sign, places, [(x, y), (end_x, end_y)])


@cache
def signs_of(lattice: Lattice) -> str:
    """The characters that draw a family's cells, and so are no letters of pieces."""
    if signs := _SIGNS.get(lattice.picture):
        return signs
    return "".join(stroke(lattice, (0, 0, 0, cls)).sign for cls in range(lattice.classes)) + END


@cache
def _units(lattice: Lattice) -> list[float]:
    """The width and height of a character: half the least that any stick runs each way."""
    spans = [
        [abs(a - b) for a, b in zip(*map(lattice.position, tile), strict=True)]
        for tile in lattice.tiles
    ]
    return [min(run for run in runs if run > 1e-6) / 2 for runs in zip(*spans, strict=True)]
