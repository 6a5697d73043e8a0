"""Pictures of checkered squares, in which `#` is dark and `o` is light."""

from __future__ import annotations

from polyenum._lattices import Lattice, Site
from polyenum._text.characters import DARK, LIGHT
from polyenum._text.rows import Row, TextError


def marked_sites(lattice: Lattice, rows: list[Row], first: Site | None) -> dict[Site, str]:
    """Each site, with `#`, `?` or its letter.

    The lower left place is (0, 0), or (1, 0) if it is light. The colours follow from an `o`, or
    else from the `first` cell; with neither, that place is dark.
    """
    marks = {
        (x, y): mark
        for y, row in enumerate(reversed(rows))
        for x, mark in enumerate(row.text)
        if mark not in " ."
    }
    lights = [place for place, mark in marks.items() if mark == LIGHT]
    if lights:
        shift = (sum(lights[0]) + 1) % 2
    else:
        shift = (sum(next(iter(marks))) + first[3]) % 2 if first and marks else 0
    found = {}
    for (x, y), mark in marks.items():
        site = lattice.site_of((x + shift, y))
        other_colour = LIGHT if lattice.is_dark(site) else DARK
        if (lights and mark == other_colour) or not (mark in "#?" or mark.isalpha()):
            raise TextError(
                rows[-1 - y].line,
                f"{mark!r} is out of line at column {x + 1}; dark squares {DARK} and light ones"
                f" {LIGHT} take turns along each row and each column",
            )
        found[site] = DARK if mark == LIGHT else mark
    return found
