"""From a block of typed rows to one character for each place: `#`, `.`, `?` or a piece's letter."""

from __future__ import annotations

import csv
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from string import ascii_letters

from polyenum._checks.advice import Option
from polyenum._files import limits
from polyenum._files.foreign.lines import NAME, REMARK, SPACE, Block, check_parted
from polyenum._files.foreign.pictures import Picture
from polyenum._files.options import GRID, LAYERS, LETTERS, MATRIX, READ, ReadOptions, quoted
from polyenum._text.rows import TextError

BLOCKS = "\u2588\u2593\u2592\u25a0\u25aa\u25fc\u25fe\u2b1b"
CELLS = "#1XxOo*" + BLOCKS
GAPS = ". 0-_\u2591\u25a1\u25ab\u25fb\u25fd\u2b1c\xb7\u2219"
_VALUE = re.compile(r"(?i)([01])(?:[.,]0*)?(?:e[+-]?0+)?|(true)|false")


def pictures(blocks: Iterable[Block], options: ReadOptions) -> Iterator[Picture]:
    """The pictures of squares in a text, which all use one mark for a cell."""
    marks: set[str] = set()
    starts: set[tuple[int, bool]] = set()  # of lone rows: the indentation, and whether it has gaps
    first, count, thin, paired, wide = 0, 0, True, True, False
    halves: list[list[str]] = []
    usual = not options.filled and options.format != "letters"
    for block in blocks:
        first, count, text = first or block.line, count + 1, block.text
        listed = ("/" in text or ":" in text) and not re.search("/ *\n.", text)
        listed = listed or (options.exact and not options.format)
        if block.noted and not listed:
            check_parted(block)
        for line, typed in _listed(block) if listed else ((block.line, text),):
            if usual and not typed.strip("#.\n"):
                rows, mark = _split(line, typed), "#"
            else:
                rows, mark = picture(line, typed, options)
                wide |= mark in BLOCKS[:3] or "\n  " in "\n" + textwrap.dedent(typed)
            if mark not in marks:
                marks.add(mark)
                if len({"A" if each.isalpha() else each for each in marks - {"."}}) > 1:
                    raise TextError(
                        line, "this picture has another mark for a cell than those above"
                    )
            if thin := thin and len(rows) == 1 and not listed and not (block.noted and count > 1):
                starts.add((len(text) - len(text.lstrip()), "." in rows[0]))
            paired = paired and all(row[::2] == row[1::2] for row in rows)
            if count < 3 and not listed and mark != "A":
                halves.append(rows)
            yield Picture(line, rows, listed, mark == "A")
    if not options.format and thin and count > 1 and (len(starts) > 1 or starts.pop()[1]):
        raise TextError(
            first, "a blank line follows every row, so this could be one shape", ways=[GRID]
        )
    if (
        not options.format
        and count == len(halves) == 2
        and not block.noted
        and _are_halves(*halves)
    ):
        fault = "an empty row could part two shapes or lie in one"
        raise TextError(block.line - 1, fault, ways=[GRID, MATRIX])
    if not options.format and paired and wide:
        fault = "this could be drawn with two characters for each cell, and should have one"
        raise TextError(first, fault, ways=[GRID])


def _are_halves(top: list[str], bottom: list[str]) -> bool:
    """Whether two pictures would join, and have margins that only the whole has need of."""
    level = len(set(map(len, top + bottom))) == 1 and len(top) != len(bottom)
    loose = any(
        all(row[x : x + 1 or None] == "." for row in rows)
        for rows in (top, bottom)
        for x in (0, -1)
    )
    return level and loose and ("#", "#") in zip(top[-1], bottom[0], strict=True)


def picture(line: int, text: str, options: ReadOptions) -> tuple[list[str], str]:
    rows = tight(line, text, options)
    whole = len(rows) == text.rstrip("\n").count("\n") + 1
    return marked(line, rows, options, lines=range(line, line + len(rows)) if whole else ())


def _listed(block: Block) -> Iterator[tuple[int, str]]:
    """Lines that are a shape each, perhaps after a name."""
    several = block.text.count("\n") > 1
    for line, text in (
        block._replace(text=textwrap.dedent(block.text)) if several else block
    ).lines():
        text = REMARK.sub("", NAME.sub("", text)).rstrip(SPACE)
        if several and "/" not in text and "." in text:
            raise TextError(line, "this is not a whole shape; put a blank line before a grid")
        yield line, text


def _split(line: int, text: str) -> list[str]:
    if text.count("\n") > limits.MOST_ROWS:
        raise TextError(line, f"a grid has at most {limits.MOST_ROWS:,} lines")
    return text.removesuffix("\n").split("\n")


def tight(line: int, text: str, options: ReadOptions) -> list[str]:
    """The rows of one picture, with nothing between their entries."""
    if "/" not in text or "." in text or "\n" in text.rstrip():  # or else spaces are the gaps
        text = textwrap.dedent(text)
    rows = [row.rstrip(" \t/") for row in _split(line, text)]
    if all(row[:1] == row[-1:] == "|" for row in rows):
        rows = [row[1:-1] for row in rows]
        bars = "|" if len(rows) > 1 and not re.search(r"[^|\s]{2}", text) else ""
    else:
        bars = "|" * (options.format == "matrix")
    if "|" in "".join(rows) and not bars and (len(rows) > 1 or "/" in text):
        raise TextError(line, "these bars could part layers or entries", ways=[LAYERS, MATRIX])
    ends = "[/;]" if len(rows) == 1 and re.search(r"[ ,]\S+;", text) else "/" if bars else "[/|]"
    if len(parts := [part for row in rows for part in re.split(ends, row)]) > len(rows):
        padded = (
            all(part[:1] == " " for part in parts[1:]) and len({len(p.strip()) for p in parts}) == 1
        )
        rows = [part.strip() if padded else part.rstrip() for part in parts]
    rows = [row.rstrip(",;\t") for row in rows]
    whole = "\n".join(rows)
    if delimiter := next((each for each in bars + "\t;," if each in whole), None):
        try:
            return joined(line, list(csv.reader(rows, delimiter=delimiter)), options)
        except csv.Error as error:
            raise TextError(line, str(error)) from None
    rows = [row.replace('"', "") for row in rows]
    return rows if options.format == "grid" else _unspaced(line, rows, options)


def _unspaced(line: int, rows: list[str], options: ReadOptions) -> list[str]:
    """Spaces part entries if no two marks touch. Otherwise they are gaps."""
    entries = [row.split() for row in rows]
    words = {entry for row in entries for entry in row}
    long = {word for word in words if len(word) > 1}
    valued = long and all(_VALUE.fullmatch(word) and len(word) > 2 for word in long)
    if valued or options.filled in long or _is_frame(entries):
        return joined(line, entries, options)
    if long or max(map(len, entries)) < 2:
        return rows
    blank = words.isdisjoint(GAPS)  # so a gap is more spaces
    columns = {tuple(m.start() for m in re.finditer(r"\S", row)) for row in rows if row}
    stepped = not any(row[1::2].strip() for row in rows)
    if blank and not options.format and len(words) == 1 and words <= set(CELLS) - {"1"}:
        if stepped and any(b - a == 2 for row in columns for a, b in pairwise(row)):
            raise TextError(line, "spaces could part entries or be gaps", ways=[MATRIX, GRID])
        return rows
    if len(columns) == 1 or (not blank and len({len(row) for row in entries if row}) == 1):
        return ["".join(row) for row in entries]
    if stepped:
        return [row[::2] for row in rows]
    if not blank and not any(row.startswith(" ") for row in rows):
        return ["".join(row) for row in entries]
    raise TextError(line, "the spaces between these entries are uneven", ways=[GRID])


def _is_frame(entries: list[list[str]]) -> bool:
    """Whether the first row numbers three columns or more, as pandas does."""
    head = [entry.removesuffix(".0") for entry in entries[0] if entry]
    return len(head) > 2 and len(entries) > 1 and head == list(map(str, range(len(head))))


def joined(line: int, entries: list[list[str]], options: ReadOptions) -> list[str]:
    entries = [[entry.strip(SPACE).removesuffix(".0") for entry in row] for row in entries]
    head, index = entries[0], [row[0] for row in entries[1:] if row]
    counted = any(index == [str(n + start) for n in range(len(index))] for start in (0, 1))
    named = len(head) > 2 and not head[0] and len(set(head)) == len(head)
    if (
        len(index) > 1
        and counted
        and (named or (_is_frame(entries) and len(entries[1]) > len(head)))
    ):
        if set(head) <= {"", "0", "1"} and len(index) == 2 and not options.format:
            raise TextError(line, "these could be cells or the labels of a table", ways=[MATRIX])
        entries, line = [row[1:] for row in entries[1:]], line + 1
    elif _is_frame(entries) and not options.filled:
        entries, line = entries[1:], line + 1
    whole = any(options.filled in row for row in entries)  # or else it lists characters

    def mark(entry: str, at: int) -> str:
        if whole and options.filled:
            return options.filled[0] if entry == options.filled else " "
        if value := _VALUE.fullmatch(entry):
            return value[1] or ("1" if value[2] else "0")
        if len(entry) > 1:
            fault = f"the entry {quoted(entry)} is neither a cell nor a gap"
            raise TextError(at, fault, ways=[Option("filled", entry)] * entry.isdigit())
        return entry or " "

    return ["".join(mark(entry, at) for entry in row) for at, row in enumerate(entries, line)]


def marked(
    line: int, rows: list[str], options: ReadOptions, signs: str = "", lines: Sequence[int] = ()
) -> tuple[list[str], str]:
    """The rows in the usual marks, and the mark that they had for a cell, or `A` for letters.

    A family's own `signs` stay as they are. The rows lie on `lines`, or else all on one `line`.
    """
    text, board = "\n".join(rows), options.goal == "board"
    present = set(text) - set(signs + "\n" + "?" * board)
    marks = present - set(GAPS)
    letters = marks & set(ascii_letters)

    def fault(mark: str, cause: str, *ways: Option) -> TextError:
        row = text.count("\n", 0, text.index(mark))
        place = f"row {row + 1}, column {rows[row].index(mark) + 1}"
        return TextError(lines[row] if lines else line, f"{mark!r} at {place} {cause}", ways=ways)

    if "\ufffd" in present:
        raise fault("\ufffd", "stands for bytes that are not UTF-8; save the file as UTF-8")
    said = options.format == "letters" or options.exact
    if options.filled:
        cells, letters = set(options.filled), set()
    elif said and not board and "#" not in marks:
        cells, letters = set(), {mark for mark in present if mark.isalnum()} - {"0"} or letters
        letters |= present & {"0"} if options.exact or marks & set("123456789") else set()
    elif board and said and not options.exact and not set("#?" + signs) & set(text):
        cells, letters = {mark for mark in marks if mark.isalnum()}, set()
    elif board and (said or (letters - set(CELLS) and set("#?" + signs) & set(text))):
        cells = {"#"}
    elif (
        not board and letters - set(CELLS) and marks - {"?"} == letters and options.format != "grid"
    ):
        cells = set()
    else:
        cells, letters = marks & set(CELLS), set()
    ordered = sorted(marks, key=text.index)
    named = [Option("filled", mark) for mark in ordered[: 2 * (len(marks) < 3)]]
    if not options.filled:
        if odd := [m for m in ordered if m not in cells | letters and (m != "?" or not letters)]:
            if board and odd[0].isalpha() and "." in present:
                raise fault(
                    odd[0], "could be a cell or a placed piece; write '#' for each free cell"
                )
            digits = [Option("filled", "".join(sorted(marks)))] * "".join(marks).isdigit()
            slip = re.search("[A-Za-z]{2}", "".join(odd)) or (cells and text.count(odd[0]) == 1)
            ways = [] if slip else digits or named
            raise fault(
                odd[0], f"is neither a cell nor a gap; {READ}", *ways, *[LETTERS] * bool(digits)
            )
        if len(cells) > 1 and not said:
            if lone := [mark for mark in ordered if mark in rows and text.count(mark) == 1]:
                raise fault(lone[0], "could be a cell, or part layers or shapes; use a blank line")
            cause = f"and {ordered[0]!r} could both be the cells"
            raise fault(ordered[1], cause, *named, *[LETTERS] * (board and "#" in cells))
        gaps = sorted(present & set(GAPS) - {" "})
        if board and gaps and ("-" in gaps or (not said and cells - set("#1" + BLOCKS))):
            gap = "-" if "-" in gaps else gaps[0]
            raise fault(gap, "could be a gap or a free cell", *named, Option("filled", gap))
    if letters and options.style.level and not (said and not board):
        _check_level(line, rows, letters, board)
    table = dict.fromkeys(present - letters, ".") | dict.fromkeys(cells, "#")
    mark = "A" if letters else min(cells, default=".")
    return text.translate(str.maketrans(table)).split("\n"), mark


def _check_level(line: int, rows: list[str], letters: set[str], board: bool) -> None:
    """Letters are pieces only in a picture that could not be words, or have a name above it."""
    ragged = len({len(row) for row in rows if row}) > 1
    if (ragged and (board or len(letters) > 1)) or (len(rows[0]) == 1 and ragged):
        fault = "these letters could be pieces or words, as the rows differ in width"
        raise TextError(line, fault, ways=[LETTERS])
    if not board and len(rows[0]) > 4 and not any(row[1::2].strip(GAPS) for row in rows):
        raise TextError(line, "the marks between these letters could be gaps", ways=[LETTERS])
