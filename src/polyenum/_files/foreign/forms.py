"""Choosing the form of a text, and handing it to that form's reader."""

from __future__ import annotations

import re
from dataclasses import replace

from polyenum._checks.advice import Message, Option
from polyenum._files.decoding import plain
from polyenum._files.foreign import coordinates, drawn, life, lists, tables
from polyenum._files.foreign.lines import blocks
from polyenum._files.foreign.pictures import from_pictures
from polyenum._files.request import READ, Found, Request, TextError, check_version, quoted

_HEADER = re.compile(r"^[ \t\"]*(!|#C)[ \t]*polyenum[ \t]+(\d+)[ \t]+([^\n,;\"]*)", re.M)
_HEESCH = re.compile(r"^[ \t\"]*[A-Za-z]\?[ ,;\t]+-?\d+[ ,;\t]+-?\d", re.M)
_HEAD = 20_000  # characters within which a form shows itself


def read(text: str, request: Request, suffix: str = "") -> tuple[Request, Found]:
    """What a text holds, and the request with the family that the text turned out to have.

    A fault names an option only if the text can be read with it.
    """
    text = plain(text)
    try:
        return _read(text, request, suffix)
    except TextError as error:
        fault = error.with_traceback(None)  # frees what the first reading held
    ways = [way for way in dict.fromkeys(fault.ways) if _helps(way, text, request, suffix)]
    advice = [part for way in ways for part in (" or ", way)][1:]
    raise TextError(fault.line, fault.message, "; give " * bool(ways), Message(*advice))


def _helps(way: Option, text: str, request: Request, suffix: str) -> bool:
    try:
        return bool((trial := request.adding(way)) and _read(text, trial, suffix)[1])
    except TextError:
        return False


def _read(text: str, request: Request, suffix: str) -> tuple[Request, Found]:
    request, content, start = declared(text, request)
    head, format = text[:_HEAD], request.format
    if content is not None:  # the header settles the form
        format = "coordinates" if "[" in text else "letters" if content == "letters" else None
        request = replace(request, format=format, filled=None, exact=True)
        text = "\n" * text.count("\n", 0, start) + text[start:]
        if not any(blocks(text, request)):
            return request, []
        return lists.read(text, request) if "[" in text else (request, drawn.read(text, request))
    if format == "rle" or (not format and life.is_rle(head)):
        found = from_pictures(life.patterns(text), request)
    elif format == "cells" or (not format and life.is_cells(head, suffix)):
        found = from_pictures(life.cells(text, request), request)
    elif format == "heesch" or (not format and _HEESCH.search(head)):
        request, found = coordinates.read_heesch(text, request)
    elif table := tables.find(head, request):
        found = tables.read(text, table, request, lambda entry, own: _read(entry, own, "")[1])
    elif lists.OPENING.search(head) and not set(request.filled or "") & set("[("):
        return lists.read(text, request)
    elif format == "coordinates" or (not format and coordinates.are_numbers(text, request)):
        found = coordinates.read(text, request, lambda: drawn.read(text, request))
    else:
        found = drawn.read(text, request)
    if not found:
        marked = f"no cell is marked {request.filled!r}" if request.filled else ""
        ways = [Option("filled", mark) for mark in ".-" if request.goal == "board"]
        raise TextError(1, marked or f"there are no cells here; {READ}", ways=ways)
    return request, found


def declared(text: str, request: Request) -> tuple[Request, str | None, int]:
    """The family and the content that polyenum's own header names, and where it starts."""
    seen: dict[tuple[str, ...], tuple[str | None, int]] = {}
    for found in _HEADER.finditer(text) if "polyenum" in text else ():
        family, *rest = found[3].split() or [""]
        if (key := (found[1], found[2], family, *rest)) in seen:
            continue
        content = " ".join(rest) if found[1] == "!" else None
        line = text.count("\n", 0, found.start()) + 1
        check_version(line, found[2])
        request = request.of_family(line, family)
        if content not in (None, "", "letters", "board"):
            raise TextError(line, f"{quoted(content)} is not letters or board")
        if seen:
            raise TextError(line, "this header differs from the one before")
        if content == "board" and request.goal != "board":
            raise TextError(line, "this is a board, not a list of shapes; Board.parse reads it")
        if content is not None and any(blocks(text[: found.start()], request)):
            raise TextError(line, "only titles and comments may come before polyenum's header")
        seen[key] = content, found.start()
    return request, *next(iter(seen.values()), (None, 0))
