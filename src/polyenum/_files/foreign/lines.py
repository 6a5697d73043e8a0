"""Which lines are rows, and which are plainly titles or comments."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import IntEnum
from itertools import chain
from typing import NamedTuple

from polyenum._files.options import GRID, LAYERS, LETTERS, ReadOptions, not_understood, quoted
from polyenum._files.texts import in_steps
from polyenum._text.rows import CAPITALISED, PIECE_LETTER, WORD, Row, TextError

COMMENT = re.compile(r"[ \t\"]*(?:[!%]|//(?![#.])|```|sep=|Hc *= *\d+ +Hh *= *\d+)")
NAME = re.compile(r"^ *[^\W\d][\w' -]{0,40}?[:=] *(?=\S)")  # before a shape on one line
REMARK = re.compile(r"\s+(?:#|//|!) *[A-Za-z]{2}.*")  # and after it
SPACE = ' \t,;"'
# Lines that can only be rows, or else any one line.
_LINES = re.compile(r"((?:[#.][#./]*+\n)++|(?:-?\d[-\d ]*+\n)++)|.*\n")
_NEXT = re.compile(r"^[ \t,;\"]*[^\s,;\"].*", re.M)
_SENTENCE = re.compile(r"\b[a-z]{2,},? [a-z]+,? [a-z]{3}")
_DATA = re.compile(
    r"[#\u2588]{2}|[#.]/[#.]|\.#|#\.|\bXX|[:=] *[#X]$"
    r"|(?<![\w:.-])-?\d{1,3}[ ,;\t]+-?\d{1,3}(?![\w:-])"
)
_COUNT = re.compile(
    r"(?i)(?<!\d )(?<!\w)[x\xd7*] ?\d+\b|\b\d+ ?[x\xd7](?!\w| \d)|\(\d{1,2}\)"
    r"|\d ?(copies|times|pcs)\b|\b(copies|count|amount|qty|quantity|use)\W*\d"
)
_BOARD = re.compile(r"(?i)\W*(the )?(board|target|goal|result|box|tray)[\W\dx]*")
_HEADING = re.compile(
    r"(?i)\W*(?:(?:layer|level|floor|slice)\b\W*\w*|(?:layer|level|z)\W*\d+"
    r"|\w+ (?:layer|level|floor|slice)|top|middle|bottom|front|back|upper|lower)\W*"
)
_LABEL = re.compile(r"(?!x\d)[A-Za-z]\d*'?|\d+[.)]")
_MOST_TITLES, _LONGEST_TITLE = 10, 200  # more than this is prose


class Break(IntEnum):
    """What lies above a block of rows, from the weakest to the strongest."""

    COMMENT = 1  # and nothing else
    BLANK = 2  # or a heading such as "Layer 2"
    BLANKS = 3
    RULE = 4
    TITLE = 5


class Block(NamedTuple):
    line: int
    text: str  # whole lines, each with its newline
    above: Break
    noted: bool  # more than blank lines lie above it

    def lines(self) -> Iterator[tuple[int, str]]:
        steps = (step.split("\n")[:-1] for step in in_steps(self.text, 0, len(self.text)))
        return enumerate(chain.from_iterable(steps), self.line)

    def rows(self) -> list[Row]:
        return [Row(line, text.rstrip()) for line, text in self.lines()]


def blocks(text: str, options: ReadOptions) -> Iterator[Block]:
    """The runs of rows in a text that ends with a newline."""
    line, start, first, titles = 1, -1, 0, 0
    above: Break | None = (blank := Break.BLANK)
    noted = titled = labelled = False
    last = opening = before = ""  # the kind of the last line, the first heading, the last comment
    for found in _LINES.finditer(text):
        row = found[0]
        if row == "\n" and start >= 0:  # by far the most common end of a block
            yield Block(first, text[start : found.start()], above or Break.COMMENT, noted)
            start, above, noted, last, line = -1, blank, False, "blank", line + 1
            continue
        kind = "row" if found[1] else "blank" if row == "\n" else _kind(line, found, last, options)
        if kind == "row":
            if start < 0:
                if last == "comment" and before[0] == "#" and re.match(r"#\n(?!#\n)", row):
                    _doubt(line, "this '#' could be a cell or an empty comment", options)
                if labelled and above != Break.TITLE and re.fullmatch(r"\s*[A-Z]\s*", row):
                    _doubt(line, "this could be a row or a name; start a name with '!'", options)
                start, first, titled, titles = found.start(), line, titles > 0, 0
            line += row.count("\n")
            last = kind
            continue
        if start >= 0:
            if kind == "title" and not titled and _NEXT.match(text, found.end()):
                raise TextError(line, "a title lies between two rows; put a blank line before it")
            if (
                kind == "comment"
                and row[0] == "#"
                and not text[start : found.start() - 1].strip("#")
            ):
                _doubt(first, "this could be a row or the top of a comment", options)
            yield Block(first, text[start : found.start()], above or Break.COMMENT, noted)
            start, above, noted = -1, None, False
        if kind == "blank":
            own = Break.BLANKS if last == "blank" else Break.BLANK
        elif kind == "heading":  # a solid starts where the count of layers does
            opening = opening or row
            own, noted = Break.TITLE if row == opening else Break.BLANK, True
        else:
            own = {"comment": Break.COMMENT, "rule": Break.RULE}.get(kind, Break.TITLE)
            noted, before = True, row
            labelled |= kind == "label"
            if own == Break.TITLE and (titles := titles + 1) > _MOST_TITLES:
                raise not_understood(line, row, "there are many lines of words here, and no shape")
        if above is None or own > above:
            above = own
        last, line = kind, line + 1
    if start >= 0:
        yield Block(first, text[start:], above or Break.COMMENT, noted)


def is_note(row: str, options: ReadOptions) -> bool:
    """Whether a line by itself is plainly a title or a comment."""
    try:
        return not any(blocks(row + "\n", options))
    except TextError:
        return False


def _doubt(line: int, cause: str, options: ReadOptions) -> None:
    if not options.format:
        raise TextError(line, cause, ways=[GRID])


def _kind(line: int, found: re.Match[str], last: str, options: ReadOptions) -> str:
    row = found[0].rstrip()
    if not (bare := row.strip(SPACE)):
        return "blank"
    if COMMENT.match(row) and bare[0] not in (options.filled or ""):
        return "comment"
    following = _NEXT.search(found.string, found.end())
    below = following[0].rstrip() if following else ""
    head, board = bare[: _LONGEST_TITLE + 1], options.goal == "board"
    if options.exact:  # letters may spell anything, but not in a row of another width
        alone = options.first and not below
        title = (
            last != "row" and re.fullmatch(r"[A-Z][a-z]+( \w+)*", head) and len(row) != len(below)
        )
        return "title" if title and not options.style.wordlike and not alone else "row"
    if re.fullmatch(r"={3,}|-{3,}", bare) and not (board or options.filled or "-" in below):
        return "rule"
    if _HEADING.fullmatch(head):
        if options.format == "layers":
            return "heading"
        if re.search(r"(?i)layer|slice|z\W*\d", head):
            raise TextError(line, f"{quoted(bare)} heads a layer of a solid", ways=[LAYERS])
    head = REMARK.sub("", head) if head[0] in "-0123456789" else head
    entries, under = _entries(row), _entries(below)
    if re.match(r"#[A-Z/]{3}\S*[,;\t]", head):
        return "row"  # with a spreadsheet's error in it
    strong, word = CAPITALISED.search(head), WORD.search(head)
    if re.match(r"#(?![#.?/|^,;\t])", head) and not re.fullmatch(r"#[A-Z#.?|]*", head):
        numeric = re.match(r"# +\S", head) and "#" not in head[1:] + below
        if strong or word or re.fullmatch(r"# +[-\d ,.]*[1-9][-\d ,.]*", head):
            return "comment"
        if numeric and re.search(r"[\d(\[]", below):
            return "comment"
    if word and _SENTENCE.search(head) and _SENTENCE.search(below[:_LONGEST_TITLE]):
        entries, strong = [row], word  # prose is no table, and no tiling
    if last != "row" and _are_labels(row, below, options):
        return "label"
    if not (strong or word) or head[0] in "#.?|^" or len(entries) == len(under) > 1:
        return "row"
    if len(entries) > 1 and (
        not entries[0] or last == "row" or {"TRUE", "FALSE"} & {*map(str.upper, entries)}
    ):
        return "row"
    if re.fullmatch(r"(?i)((true|false) *)+", head) or (options.filled or "\n") in head.split():
        return "row"
    if _DATA.search(head) or len(bare) > _LONGEST_TITLE:
        if NAME.match(row) or not (strong or " " in head):
            return "row"
        raise not_understood(line, row)
    if not strong and re.fullmatch(r"[A-Za-z .#?|/]+", head):  # letters that may be pieces
        lettered = last == "row" or PIECE_LETTER.search(below)
        if len(row) == len(below) and (lettered or board):
            return "row"
        if (lettered or not below) and not re.search(r"\w\w \w|\w \w\w", head):
            if head.islower() and last != "row" and not (options.format or options.filled):
                raise TextError(line, f"{quoted(bare)} could be pieces or a word", ways=[LETTERS])
            return "row"
    if _COUNT.search(head) or (not board and _BOARD.fullmatch(head)):
        fault = f"{quoted(bare)} could give a count or a board, which is not read here"
        raise TextError(line, f"{fault}; if it is a title, start it with '!'")
    return "title"


def _entries(row: str) -> list[str]:
    """The entries of a spreadsheet's row; or just one, if it has no more."""
    entries = [each.strip(SPACE) for each in re.split("[,;\t]", row[:10_000].rstrip(SPACE))]
    return entries if sum(map(bool, entries)) > 1 else [row]


def _are_labels(row: str, below: str, options: ReadOptions) -> bool:
    """Whether a line names the pieces or the columns below it, in marks that they do not use."""
    labels = re.split(r"[ ,;\t\"]+", row[:10_000].strip(' "').rstrip(SPACE).removeprefix("# "))
    if not all(map(_LABEL.fullmatch, labels)) or len(set(labels)) < len(labels):
        return False
    if options.goal == "board" and re.search("[#?]", below) and row.lstrip()[0] != "#":
        return False  # a letter on a board is a piece
    lettered = PIECE_LETTER.search(re.sub(r"(?i)true|false|e[+-]\d", "", below))
    apart = labels[0][0] not in below + (options.filled or "")
    return bool(below) and apart and not lettered and options.style.labelled


def lone_block(text: str, options: ReadOptions) -> Block | None:
    """All the rows of a board, with the empty ones among them."""
    parts: list[str] = []
    first, line = None, 0
    for block in blocks(text, options):
        if first and block.noted:
            raise TextError(
                block.line, "a board is one grid, with no title or comment among its rows"
            )
        parts += ["\n" * (block.line - line if first else 0), block.text]
        first, line = first or block, block.line + block.text.count("\n")
    return first and first._replace(text="".join(parts))


def check_parted(block: Block) -> None:
    if block.above == Break.COMMENT:
        fault = "a comment between two rows could part two shapes or lie in one"
        raise TextError(block.line - 1, f"{fault}; put a blank line before it, or take it out")
