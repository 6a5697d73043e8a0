"""Shapes as rows of characters, where a grid of characters can show them."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from functools import cache
from typing import NamedTuple

from polyenum._lattices import Lattice, Site

Place = tuple[int, int]  # a column and a row; rows count upwards
Marks = dict[Place, str]
# Characters for some cells, in place of the lattice's own.
Letters = Mapping[Site, str]
_NONE: Letters = {}
END = "o"
DARK, LIGHT = "#o"


class Stroke(NamedTuple):
    """The character of one cell, the places that hold it, and for a stick those of its ends."""

    sign: str
    places: list[Place]
    ends: list[Place]


def rows(lattice: Lattice, sites: Collection[Site], letters: Letters = _NONE) -> list[str] | None:
    """The rows, top first, without trailing spaces; None if the lattice has no such picture."""
    if lattice.of_sticks:
        marks = _sticks(lattice, sites, letters) if lattice.dimension == 2 else None
    elif is_boxes(lattice):
        marks = _layers(sites, letters)
    else:
        marks = _offset_rows(lattice, sites, letters) if lattice.dimension == 2 else None
    if marks is None:
        return None
    across, up = _span([x for x, _ in marks]), _span([y for _, y in marks])
    return ["".join(marks.get((x, y), " ") for x in across).rstrip() for y in reversed(up)]


def is_boxes(lattice: Lattice) -> bool:
    """Whether the cells are the squares or cubes of the integer grid."""
    tile = lattice.tiles[0]
    unit = all(set(vertex) <= {0, 1} for vertex in tile)
    return unit and lattice.classes == 1 and len(tile) == 2**lattice.dimension


def _span(numbers: Collection[int]) -> range:
    return range(min(numbers), max(numbers) + 1)


def _layers(sites: Collection[Site], letters: Letters) -> Marks:
    """Grids of `#` and `.`, from the least z on the left, parted by `|`."""
    cells = {site[:3]: letters.get(site, "#") for site in sites}
    xs, ys, zs = (_span([cell[axis] for cell in cells]) for axis in range(3))
    marks = {}
    for layer, z in enumerate(zs):
        for y in ys:
            start = layer * (len(xs) + 1)
            if layer:
                marks[start - 1, y] = "|"
            for column, x in enumerate(xs, start):
                marks[column, y] = cells.get((x, y, z), ".")
    return marks


def _offset_rows(lattice: Lattice, sites: Collection[Site], letters: Letters) -> Marks | None:
    """Each row is half a period to the right of the one below, and a column is half a period."""
    signs = _signs(lattice)
    if signs is None:
        return None
    strokes = ((site, stroke(lattice, site)) for site in sites)
    cells = {places[0]: letters.get(site, sign) for site, (sign, places, _) in strokes}
    across, up = _span([x for x, _ in cells]), _span([y for _, y in cells])
    return {(x, y): "." for x in across for y in up if (x - y) % 2 < len(signs)} | cells


@cache
def _signs(lattice: Lattice) -> str | None:
    """A character for each class of cell, if the cells lie in level, offset rows."""
    if lattice.is_checkered:
        return DARK + LIGHT
    (step, slope), (offset, _) = map(lattice.position, lattice.periods)
    if lattice.of_sticks or not (_whole(slope) == 0 and math.isclose(step, 2 * offset)):
        return None
    signs, starts = "", set()
    for cls, tile in enumerate(lattice.tiles):
        xs, ys = zip(*map(lattice.position, tile), strict=True)
        starts.add((round(min(xs) - cls * offset, 6), round(min(ys), 6)))
        points_up = 2 * sum(ys) < len(ys) * (min(ys) + max(ys))
        signs += "#" if len(tile) > 3 else "^" if points_up else "v"
    return signs if len(starts) == 1 else None


def _sticks(lattice: Lattice, sites: Collection[Site], letters: Letters) -> Marks | None:
    """End points are `o`, so that sticks that only cross, at an `X`, do not look joined."""
    if _units(lattice) is None:
        return None
    scale, crossing = scale_of(lattice, bool(letters)), "*" if letters else "X"
    marks: Marks = {}
    for site in sites:
        sign, places, ends = stroke(lattice, site, scale)
        for place in places:
            marks[place] = crossing if place in marks else letters.get(site, sign)
        marks.update(dict.fromkeys(ends, END))
    return marks


def scale_of(lattice: Lattice, lettered: bool) -> int:
    """Where sticks cross, a letter needs a place on each side of the crossing."""
    return 2 if lettered and any(lattice.crossings) else 1


def stroke(lattice: Lattice, site: Site, scale: int = 1) -> Stroke:
    """How a hexagon, a triangle or a stick is drawn. The reader of pictures inverts this."""
    if signs := _signs(lattice):
        x, y, _, cls = site
        return Stroke(signs[cls], [(2 * x + y + cls, y)], [])
    (x, y), (end_x, end_y) = (
        [scale * round(a / unit) for a, unit in zip(point, _units(lattice) or (), strict=True)]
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
    if is_boxes(lattice):
        return "#"
    signs = "".join(stroke(lattice, (0, 0, 0, cls)).sign for cls in range(lattice.classes))
    return signs + END * lattice.of_sticks


@cache
def _units(lattice: Lattice) -> tuple[float, float] | None:
    """The width and height of a character, if every stick then runs in one of eight directions."""
    spans = [
        [abs(a - b) for a, b in zip(*map(lattice.position, tile), strict=True)]
        for tile in lattice.tiles
    ]
    width, height = (
        min(length for length in lengths if _whole(length) != 0) / 2
        for lengths in zip(*spans, strict=True)
    )
    for dx, dy in spans:
        across, up = _whole(dx / width), _whole(dy / height)
        if across is None or up is None or (across and up and across != up):
            return None
    return width, height


def _whole(number: float) -> int | None:
    return round(number) if abs(number - round(number)) < 1e-6 else None
