"""The text that `str` gives a shape or a board, and its inverse.

The readers return None for any other text, and for letters, which may be pieces or words. `_files`
reads those, and explains any fault.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from itertools import pairwise
from typing import Any

from polyenum._lattices import Cell, Lattice, Site
from polyenum._lattices.torus import Torus
from polyenum._packing import records as _records
from polyenum._text import characters, checkers, layers, meshes
from polyenum._text.rows import CAPITALISED, PIECE_LETTER, WORD, Row, TextError

# The inverse of each picture. It gives each site with `#`, `?` or its letter.
PARSERS: dict[str | None, Callable[[Lattice, list[Row], Site | None], dict[Site, str]]] = {
    "squares": layers.abreast,
    "solids": layers.abreast,
    "checkers": checkers.marked_sites,
    "hexagons": meshes.marked_sites,
    "triangles": meshes.marked_sites,
    "sticks": meshes.marked_sites,
}
# The last line of a board's text, for what its picture cannot show.
_LAST_LINE = re.compile(
    r"^[ \t]*(?=first=|torus=)(?:first=(?P<first>\([-\d(), ]{1,99}\)))?[ ,]*"
    r"(?:torus=\( *(?P<torus>\d{1,9}, *\d{1,9}(?:, *-?\d{1,9})?) *\))?\s*\Z",
    re.M,
)
_LONGEST_LINE = 1000
_LONGEST_TEXT = 100_000  # `_files` has the limits that a longer one needs
_SPARE_SIGNS = {"squares": "", "solids": "|", "checkers": "", "sticks": " X"}
# Pictures that do not show which cells they mean: hexagons that pass for a grid along the axes,
# and triangles that could point either way.
_UNCLEAR = {"hexagons": re.compile(r"[^ ]{2,}"), "triangles": re.compile(r"[^^v]+")}
# A first row of single letters, above one with no `#`, `?` or piece, passes for labels.
_LABELS = re.compile(r" *[A-Za-z](?: +[A-Za-z])*\n+[^#?A-NP-WYZa-np-wyz\n]+$", re.M)


def shape_text(lattice: Lattice, record: bytes) -> str:
    if characters.is_grid(lattice):
        return "\n".join(_records.rows(record))
    return "\n".join(characters.rows(lattice, _records.unpack(lattice, record)))


def read_shape(lattice: Lattice, text: str) -> bytes | None:
    """The record of a plain picture. Its box and its connection are still to be checked."""
    with suppress(TextError, ValueError):
        if characters.is_grid(lattice):
            rows = _plain_rows(lattice, text if "\n" in text else text.replace("/", "\n"), "")
            return _records.from_rows(rows) if len(set(map(len, rows))) == 1 else None
        marks = _parsed(lattice, _plain_rows(lattice, text, ""), None)
        return _records.pack(lattice, marks) if set(marks.values()) == {"#"} else None
    return None


def board_text(
    lattice: Lattice, sites: Collection[Site], marks: Mapping[Site, str], torus: object
) -> str | None:
    """The picture, and under it whatever else it takes to give the board back.

    `marks` has `?` for each optional site, and the letter of each site of a placed piece.
    """
    if lattice.picture and not characters.fits(lattice, sites):
        return None
    picture = "\n".join(characters.rows(lattice, sites, marks))
    last = [f"torus={torus}"] if torus else []
    if lattice.picture and not (
        touches_axes(lattice, sites) and _is_clear(lattice, picture, set(marks.values()))
    ):
        last.insert(0, f"first={lattice.cell_of(_first_site(sites))}")
    return f"{picture}\n{' '.join(last)}" if last else picture


def touches_axes(lattice: Lattice, sites: Iterable[Site]) -> bool:
    return not any(map(min, zip(*characters.unskewed(lattice, sites), strict=True)))


def _is_clear(lattice: Lattice, picture: str, marks: set[str]) -> bool:
    """Whether a picture has one reading. After `first=`, every letter is taken for a piece."""
    if (unclear := _UNCLEAR.get(str(lattice.picture))) and unclear.fullmatch(picture):
        return False
    if not (letters := marks - {"?"}):
        return True
    has_free_cell = not set(picture).isdisjoint("#?" + characters.signs_of(lattice))
    # X and O alone pass for plain cells, but among sticks X is a crossing.
    named = PIECE_LETTER.search("".join(letters)) or letters <= set(_spare_signs(lattice))
    if not (has_free_cell and named) or (characters.is_boxes(lattice) and _LABELS.match(picture)):
        return False
    pairs = [(above, row) for above, row in pairwise(["", *picture.split("\n")]) if row]
    belows = [*(row for _, row in pairs[1:]), ""]
    return not any(_passes_for_words(*pair, b) for pair, b in zip(pairs, belows, strict=True))


def _spare_signs(lattice: Lattice) -> str:
    """What `str` may print besides the signs of cells and dots."""
    return _SPARE_SIGNS.get(str(lattice.picture), " ")


def _passes_for_words(above: str, row: str, below: str) -> bool:
    """Whether `_files` could take a row of lettered cells for a title or a comment."""
    head = row.strip()
    if not (CAPITALISED.search(head) or WORD.search(head)):
        return False
    if "LAYER" in head.upper() or "SLICE" in head.upper():
        return True
    if head[0] in "#.?|^":
        return bool(re.match(r"#[^#.?/|^]", head) and not re.fullmatch(r"[A-Z#.?|]*", head))
    if CAPITALISED.search(head) or not re.fullmatch(r"[A-Za-z .#?|/]+", head):
        return True
    among_letters = above or (not head.islower() and (not below or PIECE_LETTER.search(below)))
    return len(row) != len(below) and not (
        among_letters and not re.search(r"\w\w \w|\w \w\w", head)
    )


def read_board(lattice: Lattice, text: str) -> tuple[dict[Site, str], Torus | None] | None:
    """The `#` or `?` of each site of a plain picture, and its torus."""

    def read(picture: str, first: Cell | None) -> tuple[Lattice, dict[Site, str]]:
        picture = picture.removesuffix("\n")
        rows = _plain_rows(lattice, picture, "?")
        if not (first or _is_clear(lattice, picture, set())):
            raise ValueError("this picture has two readings")
        return lattice, _parsed(lattice, rows, lattice.site_of(first) if first else None)

    with suppress(TextError, ValueError):
        _, marks, torus = read_placed(text, read)
        if marks and set(marks.values()) <= {"#", "?"}:
            return marks, torus
    return None


def read_placed(
    text: str, read: Callable[[str, Any], tuple[Lattice, dict[Site, str]]]
) -> tuple[Lattice, dict[Site, str], Torus | None]:
    """A board whose last line may give its first cell and its torus. `read` takes the rest."""
    last = _LAST_LINE.search(text, max(len(text) - _LONGEST_LINE, 0))
    if not last:
        return *read(text, None), None
    text = text[: last.start()]
    try:
        cell = last["first"] and json.loads(last["first"].replace("(", "[").replace(")", "]"))
        lattice, marks = read(text, cell or None)
        if last["first"]:
            first, own = lattice.site_of(cell), _first_site(marks)
            if first[3] != own[3]:
                raise ValueError(f"the lowest row does not start with a cell like {last['first']}")
            dx, dy, dz = (a - b for a, b in zip(first[:3], own[:3], strict=True))
            marks = {(x + dx, y + dy, z + dz, cls): m for (x, y, z, cls), m in marks.items()}
        sides = tuple(map(int, last["torus"].split(","))) if last["torus"] else None
        if torus := Torus.read(lattice, sides):
            wrapped = {(torus.wrap(lattice, x, y, cls), cls) for x, y, _, cls in marks}
            if len(wrapped) < len(marks):
                raise ValueError(f"the picture goes more than once round the torus {sides}")
    except json.JSONDecodeError:
        raise TextError(text.count("\n") + 1, f"{last['first']} is not a cell") from None
    except (TypeError, ValueError) as error:
        raise TextError(text.count("\n") + 1, *error.args) from None
    return lattice, marks, torus


def _plain_rows(lattice: Lattice, picture: str, more: str) -> list[str]:
    """The rows, if they have no margin, and only the characters that `str` uses and some `more`."""
    if lattice.picture is None or len(picture) > _LONGEST_TEXT:
        raise ValueError("this is no plain picture")
    allowed = characters.signs_of(lattice) + _spare_signs(lattice) + more
    rows = picture.split("\n")
    blank = not all(map(str.strip, rows)) or all(row[0] == " " for row in rows)
    if blank or picture.strip(allowed + ".\n"):
        raise ValueError("this is no plain picture")
    return rows


def _parsed(lattice: Lattice, rows: list[str], first: Site | None) -> dict[Site, str]:
    return PARSERS[lattice.picture](lattice, [Row(*row) for row in enumerate(rows, 1)], first)


def _first_site(sites: Iterable[Site]) -> Site:
    """The first site of the lowest row of the first layer."""
    return min(sites, key=lambda site: (site[2], site[1], site[0], site[3]))
