"""Users' text made fit to show, and the room that it takes."""

from __future__ import annotations

import re
import unicodedata

from polyenum._lattices.symmetry import AnySymmetry

MOST_LABEL = 1000

# Control characters, lone surrogates and the rest of what XML forbids or a terminal obeys.
_UNFIT = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_EMS = dict.fromkeys(" !'(),-./:;I[]fijlrt|", 0.4) | dict.fromkeys("%@MWmw", 1.0)


def wording(value: object) -> str:
    """Return a value as it is shown, with a newline between lines and no other control."""
    if value is None:
        return ""
    # Python refuses to write the code of a large shape, and it would not fit anyway.
    endless = isinstance(value, int) and value.bit_length() > 4 * MOST_LABEL
    if endless or len(text := str(value)) > MOST_LABEL:
        raise ValueError(f"a label holds at most {MOST_LABEL:,} characters")
    if isinstance(value, bool | AnySymmetry):
        return text.lower()
    return "\n".join(_UNFIT.sub("\ufffd", line) for line in text.replace("\t", " ").splitlines())


def columns_of(line: str) -> int:
    """Return the width of a line in a terminal."""
    return len(line) if line.isascii() else sum(map(_columns, line))


def ems_of(line: str) -> float:
    """Return the width of a line in font sizes. The font is the viewer's, so this errs wide."""
    return sum(map(_ems, line))


def folded(line: str, ems: float) -> list[str]:
    """Break a line into lines of at most some width, at spaces where it has them."""
    lines, start, width = [], 0, 0.0
    for i, character in enumerate(line):
        width += _ems(character)
        while width > ems and i > start:
            space = line.rfind(" ", start + 1, i + 1)
            lines.append(line[start : i if space < 0 else space])
            start = i if space < 0 else space + 1
            width = ems_of(line[start : i + 1])
    return [*lines, line[start:]]


def _columns(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def _ems(character: str) -> float:
    if character.isascii():
        return _EMS.get(character, 0.64 if character.islower() or character.isdigit() else 0.8)
    return (0.0, 0.9, 1.15)[_columns(character)]
