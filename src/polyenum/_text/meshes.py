"""Hexagons, triangles and sticks, read by matching a picture with what `str` would print.

The characters of a family repeat with its periods, so a picture can lie on the lattice in only a
few ways, its phases. Each is tried, and a wrong one fails within the first few characters.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from polyenum._lattices import Lattice, Site
from polyenum._text import characters
from polyenum._text.characters import END, Marks, Place
from polyenum._text.rows import Row, TextError

_ADVICE = {
    "hexagons": "hexagons have a space between them, and each row is one column off the next",
    "triangles": "^ and v take turns along each row and each column",
}


def marked_sites(lattice: Lattice, rows: list[Row], first: Site | None) -> dict[Site, str]:
    """Each site, with `#`, `?` or its letter. The class of the `first` one settles a doubt."""
    top = rows[0].line
    marks = {
        (x, -y): mark
        for y, row in enumerate(rows)
        for x, mark in enumerate(row.text)
        if mark not in " ."
    }
    readings, faults = [], []
    for mesh in _meshes(lattice):
        for phase in mesh.phases:
            try:
                readings.append(mesh.read(marks, phase))
            except _MisfitError as misfit:
                faults.append(misfit.args)
    if not readings:
        _, (x, y) = max(faults, key=lambda fault: fault[0])
        line = rows[min(max(-y, 0), len(rows) - 1)].line
        what = f"{marks[x, y]!r} is out of line" if (x, y) in marks else "a stick is unfinished"
        raise TextError(line, f"{what} at column {max(x, 0) + 1}; {how_to_type(lattice)}")
    if not readings[0]:
        return {}
    if first:
        readings = [
            r for r in readings if min(r, key=lambda s: (s[1], s[0], s[3]))[3] == first[3]
        ] or readings[:1]
    if len(readings) > 1:
        raise TextError(top, "these triangles could point either way; write one as ^ or v")
    return _against_the_axes(readings[0])


def how_to_type(lattice: Lattice) -> str:
    if advice := _ADVICE.get(str(lattice.picture)):
        return advice
    level = characters.rows(lattice, [(0, 0, 0, cls) for cls in range(lattice.classes)]) or []
    example = next((row.strip() for row in level if "-" in row), None)
    lengths = f"a level one is {example[: example.index(END, 1) + 1]}" if example else None
    return f"sticks run between two {END}, and {lengths or 'an upright one is three | long'}"


def _against_the_axes(found: dict[Site, str]) -> dict[Site, str]:
    left, bottom = (min(site[axis] for site in found) for axis in (0, 1))
    return {(x - left, y - bottom, z, cls): mark for (x, y, z, cls), mark in found.items()}


class _MisfitError(Exception):
    """How many characters fitted, and the place of the fault."""


@cache
def _meshes(lattice: Lattice) -> list[_Mesh]:
    scales = {characters.scale_of(lattice, lettered) for lettered in (False, True)}
    return [_Mesh(lattice, scale) for scale in sorted(scales)]


class _Mesh:
    """The inverse of `characters.stroke`: which cells may draw on each place."""

    def __init__(self, lattice: Lattice, scale: int) -> None:
        self.lattice, self.scale = lattice, scale
        self.strokes = [
            characters.stroke(lattice, (0, 0, 0, cls), scale) for cls in range(lattice.classes)
        ]
        (x, y), (right, _), (shift, up) = (
            characters.stroke(lattice, (*steps, 0, 0), scale).places[0]
            for steps in [(0, 0), (1, 0), (0, 1)]
        )
        self.width, self.shift, self.height = right - x, shift - x, up - y
        self.phases = [(x, y) for x in range(self.width) for y in range(self.height)]
        self.ends = {self._divided(*end)[0] for stroke in self.strokes for end in stroke.ends}
        self.owners: dict[Place, list[tuple[int, int, int]]] = {}
        for cls, stroke in enumerate(self.strokes):
            for place in stroke.places:
                rest, x, y = self._divided(*place)
                self.owners.setdefault(rest, []).append((-x, -y, cls))

    def _divided(self, column: int, row: int) -> tuple[Place, int, int]:
        """What is left of a place after whole steps along x and y, and those steps."""
        y, row = divmod(row, self.height)
        x, column = divmod(column - y * self.shift, self.width)
        return (column, row), x, y

    def _places(self, site: Site, phase: Place, places: list[Place]) -> Iterator[Place]:
        right = site[0] * self.width + site[1] * self.shift - phase[0]
        up = site[1] * self.height - phase[1]
        return ((x + right, y + up) for x, y in places)

    def read(self, marks: Marks, phase: Place) -> dict[Site, str]:
        found: dict[Site, str] = {}
        for fitted, (place, mark) in enumerate(marks.items()):
            rest, x, y = self._divided(place[0] + phase[0], place[1] + phase[1])
            if rest in self.ends and mark in END + "+":
                continue
            sites = [(x + dx, y + dy, 0, cls) for dx, dy, cls in self.owners.get(rest, ())]
            if len(sites) > 1 and self.scale > 1:
                # A crossing has no letter. Its sticks were found from their letters above it.
                sites = [site for site in sites if site in found]
                if sites and (len(sites) > 1) == (mark == "*"):
                    continue
                raise _MisfitError(fitted, place)
            if len(sites) > 1 and mark in "Xx":
                named = dict.fromkeys(sites, "#")
            else:
                named = {site: "#" for site in sites if self.strokes[site[3]].sign == mark}
                if not named and len(sites) == 1 and self._is_name(mark):
                    named = {sites[0]: mark}
            if not named:
                raise _MisfitError(fitted, place)
            for site, name in named.items():
                if site not in found and (fault := self._fault(marks, site, phase, mark)):
                    raise _MisfitError(fitted + 0.5, fault)
                found[site] = name
        return found

    def _is_name(self, mark: str) -> bool:
        return mark in "#?" or (mark.isalpha() and mark not in characters.signs_of(self.lattice))

    def _fault(self, marks: Marks, site: Site, phase: Place, mark: str) -> Place | None:
        """A place where a stick is not drawn to its end."""
        stroke = self.strokes[site[3]]
        if not stroke.ends:
            return None
        for place in self._places(site, phase, stroke.places):
            if marks.get(place) not in (mark, "*"):
                return place
        ends = self._places(site, phase, stroke.ends)
        return next((end for end in ends if marks.get(end) not in (END, "+")), None)
