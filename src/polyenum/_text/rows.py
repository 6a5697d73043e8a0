"""The numbered rows of a text, and a fault in one of them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from polyenum._checks.advice import Message, Option
from polyenum._checks.errors import ShapeError

# What tells words from the letters of pieces. People also type X and O for plain cells.
CAPITALISED = re.compile(r"\b(?![XO][xo]+\b)[A-Z][a-z]+\b|[^\W\d_A-Za-z]|^\w+ *= *\d+$|^\w+:$")
WORD = re.compile(r"(?i)\b(?![a-z]*([a-z])\1\1|[xo]+\b)(?=[a-z]*[aeiouy])[a-z]{3,}")
PIECE_LETTER = re.compile(r"(?![XxOo])[A-Za-z]")


class Row(NamedTuple):
    line: int
    text: str


class TextError(Exception):
    """A fault at a line, or at line 0 for the whole text. Callers see it as a ShapeError.

    Its `ways` are options that may settle it, to be tried before they are named.
    """

    def __init__(self, line: int, *parts: str | Option, ways: Iterable[Option] = ()) -> None:
        self.line, self.message, self.ways = line, Message(*parts), list(ways)

    def public(self, name: str | None) -> ShapeError:
        place = [name] * bool(name) + [f"line {self.line}"] * bool(self.line)
        return ShapeError(Message(", ".join(map(str, place)), ": " * bool(place), self.message))


def dedented(rows: list[Row]) -> list[Row]:
    indent = min((len(text) - len(text.lstrip()) for _, text in rows if text), default=0)
    return [Row(line, text[indent:]) for line, text in rows]


def cut_at_slashes(rows: list[Row]) -> list[Row]:
    return [Row(line, part) for line, text in rows for part in text.split("/")]
