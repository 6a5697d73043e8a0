"""Choosing the form of a text, and handing it to that form's reader."""

from __future__ import annotations

import re
from dataclasses import replace

from polyenum._checks.advice import Message, Option
from polyenum._files import heesch
from polyenum._files.decoding import plain
from polyenum._files.foreign import coordinates, drawn, life, lists, tables
from polyenum._files.foreign.lines import blocks
from polyenum._files.foreign.pictures import from_pictures
from polyenum._files.options import READ, Found, ReadOptions, check_version, quoted
from polyenum._text import listed
from polyenum._text.rows import TextError

_HEADER = re.compile(
    r"^[ \t\"]*(!|#C)[ \t]*polyenum[ \t]+(\d+)[ \t]+(\{[^\n}]*\}?|[^\s,;\"]*)([^\n,;\"]*)", re.M
)
_UNCLASSIFIED = re.compile(r"^[ \t\"]*[A-Za-z]\?[ ,;\t]+-?\d+[ ,;\t]+-?\d", re.M)
# The first line that is a letter and numbers, and any verdict below it.
_LETTERED = re.compile(
    r"^[ \t\"]*[A-Za-z](?:[ ,;\t]+-?\d+){2,}+[^\n]*\n[\s,;\"]*"
    r"((?:[?O!$]|[I#][ ,;\t]+\d+|~(?:[ ,;\t]+\d+){2})[ ,;\t]+\d[ ,;\t\"]*$)?",
    re.M,
)
_HEAD = 20_000  # characters within which a form shows itself


def read(text: str, options: ReadOptions, suffix: str = "") -> tuple[ReadOptions, Found]:
    """What a text holds, and the options with the family that the text turned out to have.

    A fault names an option only if the text can be read with it.
    """
    text = plain(text)
    try:
        return _read(text, options, suffix)
    except TextError as error:
        fault = error.with_traceback(None)  # frees what the first reading held
    ways = [way for way in dict.fromkeys(fault.ways) if _helps(way, text, options, suffix)]
    advice = [part for way in ways for part in (" or ", way)][1:]
    raise TextError(fault.line, fault.message, "; give " * bool(ways), Message(*advice))


def _helps(way: Option, text: str, options: ReadOptions, suffix: str) -> bool:
    try:
        return bool((trial := options.adding(way)) and _read(text, trial, suffix)[1])
    except TextError:
        return False


def _read(text: str, options: ReadOptions, suffix: str) -> tuple[ReadOptions, Found]:
    options, content, start = declared(text, options)
    head, format = text[:_HEAD], options.format
    if options.lattice.picture is None and listed.MARKED.search(text):
        return options, drawn.read_listed(text, options)
    if content is not None:  # the header settles the form
        format = "coordinates" if "[" in text else "letters" if content == "letters" else None
        options = replace(options, format=format, filled=None, exact=True)
        text = "\n" * text.count("\n", 0, start) + text[start:]
        if not any(blocks(text, options)):
            return options, []
        return lists.read(text, options) if "[" in text else (options, drawn.read(text, options))
    if format == "rle" or (not format and life.is_rle(head)):
        found = from_pictures(life.patterns(text), options)
    elif format == "cells" or (not format and life.is_cells(head, suffix)):
        found = from_pictures(life.cells(text, options), options)
    elif format == "heesch" or (not format and _is_heesch(head, suffix)):
        options, found, _ = heesch.read(text, options)
    elif table := tables.find(head, options):
        found = tables.read(text, table, options, lambda entry, own: _read(entry, own, "")[1])
    elif lists.OPENING.search(head) and not set(options.filled or "") & set("[("):
        return lists.read(text, options)
    elif format == "coordinates" or (not format and coordinates.are_numbers(text, options)):
        found = coordinates.read(text, options, lambda: drawn.read(text, options))
    else:
        found = drawn.read(text, options)
    if not found:
        marked = f"no cell is marked {options.filled!r}" if options.filled else ""
        ways = [Option("filled", mark) for mark in ".-" if options.goal == "board"]
        raise TextError(1, marked or f"there are no cells here; {READ}", ways=ways)
    return options, found


def _is_heesch(head: str, suffix: str) -> bool:
    lettered = _LETTERED.search(head)
    return suffix == ".heesch" or bool(_UNCLASSIFIED.search(head) or (lettered and lettered[1]))


def declared(text: str, options: ReadOptions) -> tuple[ReadOptions, str | None, int]:
    """The family and the content that polyenum's own header names, and where it starts."""
    seen: dict[tuple[str, ...], tuple[str | None, int]] = {}
    for found in _HEADER.finditer(text) if "polyenum" in text else ():
        family, rest = found[3], found[4].split()
        if (key := (found[1], found[2], family, *rest)) in seen:
            continue
        content = " ".join(rest) if found[1] == "!" else None
        line = text.count("\n", 0, found.start()) + 1
        check_version(line, found[2])
        options = options.of_family(line, family)
        if content not in (None, "", "letters", "board"):
            raise TextError(line, f"{quoted(content)} is not letters or board")
        if seen:
            raise TextError(line, "this header differs from the one before")
        if content == "board" and options.goal != "board":
            raise TextError(line, "this is a board, not a list of shapes; Board.parse reads it")
        if content is not None and any(blocks(text[: found.start()], options)):
            raise TextError(line, "only titles and comments may come before polyenum's header")
        seen[key] = content, found.start()
    return options, *next(iter(seen.values()), (None, 0))
