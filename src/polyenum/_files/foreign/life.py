"""The patterns of Life programs: run-length encoded, or plain `.cells`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from polyenum._files import limits
from polyenum._files.foreign import grids
from polyenum._files.foreign.lines import COMMENT, blocks
from polyenum._files.foreign.pictures import Picture
from polyenum._files.options import ReadOptions, not_understood
from polyenum._packing.records import MOST_SIDE
from polyenum._text.rows import TextError

_HEADER = r"^[ \t\"]*[xX][ \t]*=[ \t]*-?\d+[ \t]*[,;]?[ \t]*[yY][ \t]*=.*"
_BARE = r"^[ \t]*(?=[\d$]*[bo])(?:[\dbo$]+!|[\dbo]*\$[\dbo$]*)[ \t]*$"
_START = re.compile(f"({_HEADER})|(?={_BARE})", re.M)
_RULE = re.compile(r"(?i)rule[ \t]*=[ \t]*([^\s:\"]+)")
_TWO_STATES = re.compile(r"(?i)life|[bs]?[\dcekainyqjrtwz-]*[/_]?[bs]?[\dcekainyqjrtwz-]*[hv]?")
_RUN = re.compile(r"^[ \t]*(?:#|```).*|(\d[\d\s]*)?([^\s\",;])", re.M)
_MARKS = {"b": ".", ".": ".", "o": "#", "A": "#"}  # Golly takes either pair


def is_rle(head: str) -> bool:
    if re.match(r"\s*#Life 1\.0", head):
        raise TextError(1, "Life 1.05 and 1.06 are not read; save the pattern as RLE")
    return bool(_START.search(head))


def is_cells(head: str, suffix: str) -> bool:
    return suffix == ".cells" or bool(re.match(r"\s*! ?Name:", head))


def cells(text: str, options: ReadOptions) -> Iterator[Picture]:
    """One pattern, in which a blank line is an empty row."""
    lines = [n for block in blocks(text, options) for n, _ in block.lines()]
    if lines:
        rows = [row for row in text.split("\n")[lines[0] - 1 : lines[-1]] if not COMMENT.match(row)]
        rows = grids.tight(lines[0], re.sub("[Oo*]", "#", "\n".join(rows)), options)
        yield Picture(lines[0], grids.marked(lines[0], rows, options)[0], True)


def patterns(text: str) -> Iterator[Picture]:
    """Each pattern of a text. The sizes in a header are often wrong, so they are not used."""
    at, line = 0, 1
    while (start := _START.search(text, at)) or not at:
        begin, end = start.span() if start else (0, 0)
        # What follows a pattern's '!' is a comment, by the custom of Life programs.
        above = re.sub(r"(?m)^[ \t\"]*#[A-Za-z].*", "", text[:begin]) if not at else ""
        for block in blocks(above, ReadOptions("shapes")):
            raise not_understood(block.line, block.text)
        if start and "$" in start[0]:
            raise TextError(line, "the cells start on the line after the header")
        line += text.count("\n", at, begin)
        if at and start and not start[1] and re.search(_HEADER, text[:at], re.M):
            raise TextError(line, "this could be a comment after the '!' or a second pattern")
        rule = _RULE.search(start[0][:200]) if start else None
        rows, at = _decoded(text, end, not rule or bool(_TWO_STATES.fullmatch(rule[1])))
        yield Picture(line, rows, True)
        line += text.count("\n", begin, at)


def _decoded(text: str, start: int, two_states: bool) -> tuple[list[str], int]:
    """The rows of the pattern at `start`, and where it ends."""
    rows, end = [""], len(text)

    def fault(cause: str) -> TextError:
        return TextError(text.count("\n", 0, run.end()) + 1, cause)

    for run in _RUN.finditer(text, start):
        digits, tag = "".join((run[1] or "1").split()), run[2]
        if tag == "!" and not run[1]:
            end = run.end()
            break
        if not tag:
            continue
        if not 0 < (count := int(digits[:20])) <= limits.MOST_RUN:
            raise fault(f"a run is 1 to {limits.MOST_RUN} long, not {digits[:20]}")
        if tag == "$":
            rows += [""] * count
        elif mark := _MARKS.get(tag.lower() if two_states and tag == "O" else tag):
            rows[-1] += mark * count
        elif tag == "B" and two_states and not re.search("[Aob]", text[start : start + 1000]):
            rows[-1] += "." * count  # the whole pattern is in capitals
        else:
            raise fault(
                f"{tag!r} is not b, o, '.', A or $ after a count; two states are read, no more"
            )
        if len(rows[-1]) > MOST_SIDE or len(rows) > MOST_SIDE + 1:
            raise fault(f"a pattern spans at most {MOST_SIDE} each way")
    return rows if rows[-1] else rows[:-1], end
