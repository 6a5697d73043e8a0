"""The values of flags, from their text."""

from __future__ import annotations

import argparse
import json
import re
from typing import Any

from polyenum._checks.arguments import byte_size

_MOST_FILTER_VALUE = 99_999
_CELL = r"-?[0-9]{1,18}(?:,-?[0-9]{1,18})+"


def words(text: str) -> list[str]:
    return [word.strip() for word in text.split(",")]


def truth(text: str) -> list[bool]:
    if text.lower() not in ("true", "false"):
        raise argparse.ArgumentTypeError(f"expected true or false, not {text!r}")
    return [text.lower() == "true"]


def copies(text: str) -> int | tuple[int, int] | None:
    if text.lower() == "any":
        return None
    match = re.fullmatch(r"([0-9]+)(?:-([0-9]+))?", text)
    if not match:
        raise argparse.ArgumentTypeError(
            f"expected a number, a range like 0-2 or any, not {text!r}"
        )
    return (int(match[1]), int(match[2])) if match[2] else int(match[1])


def orders(text: str) -> int | range | None:
    if text.lower() == "any":
        return None
    if match := re.fullmatch(r"([0-9]+)-([0-9]+)", text):
        if int(match[1]) > int(match[2]):
            raise argparse.ArgumentTypeError(f"the range {text} runs backwards")
        return range(int(match[1]), int(match[2]) + 1)
    try:
        return int(text)
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"expected a number, a range like 1-20 or any, not {text!r}"
        ) from None


def size(text: str) -> int:
    try:
        return byte_size("the value", text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def numbers(text: str) -> list[int]:
    found: list[int] = []
    for word in words(text):
        match = re.fullmatch(r"([0-9]+)(?:-([0-9]*))?", word)
        if not match:
            raise argparse.ArgumentTypeError(f"expected numbers like 0, 1-3 or 2,4-6, not {text!r}")
        first = int(match[1])
        last = max(first, _MOST_FILTER_VALUE) if match[2] == "" else int(match[2] or first)
        if first > last:
            raise argparse.ArgumentTypeError(f"the range {word} runs backwards")
        if last > _MOST_FILTER_VALUE:
            raise argparse.ArgumentTypeError(f"{last} is over the limit of {_MOST_FILTER_VALUE}")
        found += range(first, last + 1)
    return found


def cells(text: str) -> list[tuple[Any, ...]]:
    """Cells as in `0,0 1,0`, or as a JSON list, which sticks need. The board checks them."""
    try:
        if text.lstrip().startswith("["):
            found = [_nested_tuples(cell) for cell in json.loads(text)]
        else:
            found = [_cell(word) for word in re.sub(r"\s*,\s*", ",", text).split()]
    except (ValueError, TypeError, RecursionError):
        found = []
    if not found:
        raise argparse.ArgumentTypeError(
            f"expected cells like '0,0 1,0' or '[[0,0],[1,0]]', not {text!r}"
        )
    return found


def cell_label(text: str) -> tuple[tuple[Any, ...], str]:
    place, equals, label = text.partition("=")
    if equals and len(found := cells(f"[{place}]" if "[" in place else place)) == 1:
        return found[0], label
    raise argparse.ArgumentTypeError(f"expected a cell and its text, like 3,4=Oct, not {text!r}")


def _cell(word: str) -> tuple[int, ...]:
    if not re.fullmatch(_CELL, word):
        raise ValueError(word)
    return tuple(map(int, word.split(",")))


def _nested_tuples(cell: Any) -> tuple[Any, ...]:
    if not isinstance(cell, list):
        raise TypeError(cell)
    return tuple(part if type(part) is int else _nested_tuples(part) for part in cell)
