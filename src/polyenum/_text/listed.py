"""The text of a family that has no picture: its cells, as JSON.

Those of a piece follow its letter, on a line of their own. Optional cells follow a `?`.
"""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterable, Mapping

from polyenum._lattices import Cell, Lattice, Site
from polyenum._text.rows import Row, TextError

MARKED = re.compile(r"^[ \t]*([A-Za-z0-9?])[ \t]+(?=\[)", re.M)
_BRACKETS = str.maketrans("()", "[]")


def rows(lattice: Lattice, sites: Collection[Site], letters: Mapping[Site, str]) -> list[str]:
    cells: dict[str, list[Cell]] = {}
    for site in sorted(sites):
        cells.setdefault(letters.get(site, ""), []).append(lattice.cell_of(site))
    return [
        f"{mark} {json.dumps(own, separators=(',', ':'))}".lstrip()
        for mark, own in sorted(cells.items())
    ]


def marked_sites(lattice: Lattice, rows: Iterable[Row]) -> dict[Site, str]:
    marks: dict[Site, str] = {}
    for line, text in rows:
        marked = MARKED.match(text)
        try:
            cells = json.loads(text[marked.end() if marked else 0 :].translate(_BRACKETS))
            sites = lattice.distinct_sites(cells)
        except (json.JSONDecodeError, RecursionError):
            raise TextError(line, "a line is a list of cells, after any letter or '?'") from None
        except (TypeError, ValueError) as error:
            raise TextError(line, *error.args) from None
        if twice := sites.keys() & marks.keys():
            raise TextError(line, f"the cell {lattice.cell_of(min(twice))} is given twice")
        marks |= dict.fromkeys(sites, marked[1] if marked else "#")
    return marks
