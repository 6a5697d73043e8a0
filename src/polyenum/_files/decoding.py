"""From bytes, as any editor saves them, to text with plain spaces and newlines."""

from __future__ import annotations

import io
import json
import re
from typing import IO, Any

from polyenum._files import limits
from polyenum._text.rows import TextError

_PLAIN = {
    **dict.fromkeys(["\r\r\n", "\r\n", "\r", "\v", "\x85", "\u2028", "\u2029"], "\n"),
    **dict.fromkeys("\u200b\u200e\u200f\u2060\ufe0f\x1a", ""),
    **dict.fromkeys("\xa0\u2002\u2003\u2007\u2009\u202f\u3000", " "),
    **dict.fromkeys("\u2212\u2013", "-"),
    **dict.fromkeys("\u201c\u201d", '"'),
    **dict.fromkeys("\u2018\u2019", "'"),
    "\u2026": "...",  # a word processor's change to three gaps
}


def read_text(file: IO[Any], name: str) -> str:
    """The rest of an open file, if it is within the size limit."""
    return decode(read_all(file, name))


def read_all(file: IO[Any], name: str) -> bytes | str:
    too_long = TextError(0, f"a file has at most {limits.MOST_BYTES:,} bytes").public(name)
    if isinstance(file, io.BufferedReader | io.FileIO) and file.seekable():
        start = file.tell()
        size = file.seek(0, io.SEEK_END) - start
        file.seek(start)
        if size > limits.MOST_BYTES:
            raise too_long
    pieces, size = [], 0
    try:
        while piece := file.read(1 << 20):
            pieces.append(piece)
            size += len(piece)
            if size > limits.MOST_BYTES:
                raise too_long
    except UnicodeError as error:
        raise TextError(0, f"{error}; open the file in binary mode").public(name) from None
    return "".join(pieces) if pieces and isinstance(pieces[0], str) else b"".join(pieces)


def decode(data: bytes | str) -> str:
    return data if isinstance(data, str) else data.decode(json.detect_encoding(data), "replace")


def plain(text: str) -> str:
    if len(text) > limits.MOST_BYTES:
        raise TextError(0, f"a text has at most {limits.MOST_BYTES:,} characters")
    for odd, usual in _PLAIN.items():
        if odd[0] in text:
            text = text.replace(odd, usual)
    if "\0" in text:
        raise TextError(text.count("\n", 0, text.index("\0")) + 1, "this is not text")
    if "\f" in text or "\ufeff" in text:  # where pages or files were joined
        text = re.sub(r"(?m)(?:\A|(?<=\n\n))[\f\ufeff]+|^[\f\ufeff]+(?=$|!)", "", text)
        if seam := re.search(r"[\f\ufeff]", text):
            fault = "a form feed or a byte-order mark could part two shapes or lie in one"
            line = text.count("\n", 0, seam.start()) + 1
            raise TextError(line, f"{fault}; put a blank line in its place, or take it out")
    return text if text.endswith("\n") else text + "\n"
