"""Pictures of every family: which parser reads them, and what they give."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from polyenum._checks.errors import ShapeError
from polyenum._files import limits
from polyenum._files.collecting import collect
from polyenum._files.foreign import grids
from polyenum._files.foreign.lines import Block, Break, blocks, check_parted, lone_block
from polyenum._files.foreign.pictures import Picture, from_pictures
from polyenum._files.options import GRID, LAYERS, MATRIX, Found, ReadOptions
from polyenum._lattices import SQUARE, Site
from polyenum._lattices.regions import MOST_BOARD_CELLS
from polyenum._packing import records as _records
from polyenum._text import layers, listed
from polyenum._text.characters import signs_of
from polyenum._text.plain import PARSERS
from polyenum._text.rows import Row, TextError, cut_at_slashes, dedented
from polyenum._validation import check_connected

Drawing = tuple[int, dict[Site, str]]  # a line, and each site with '#', '?' or its letter


def read(text: str, options: ReadOptions) -> Found:
    return _READERS[options.lattice.picture](text, options)


def read_listed(text: str, options: ReadOptions) -> Found:
    """Lists of cells after their marks, which stand for a picture where a family has none."""
    lines = (Row(*row) for row in enumerate(text.split("\n"), 1))
    rows = [row for row in lines if row.text.strip()[:1] not in ("", "!")]
    marks = listed.marked_sites(options.lattice, rows)
    if options.goal == "board" and any(map(str.isdigit, marks.values())):
        raise TextError(rows[0].line, "a placed piece has a letter, not a digit")
    if options.goal != "board" and "?" in marks.values():
        raise TextError(rows[0].line, "only a board has optional cells")
    return found([(rows[0].line, marks)], options)


def _blocks(text: str, options: ReadOptions) -> Iterable[Block]:
    if options.goal != "board":
        return blocks(text, options)
    return [block] if (block := lone_block(text, options)) else []


def _squares(text: str, options: ReadOptions) -> Found:
    if options.goal != "board":
        return from_pictures(grids.pictures(blocks(text, options), options), options)
    pictures = (
        Picture(line, grids.picture(line, rows, options)[0])
        for line, rows, _, _ in _blocks(text, options)
    )
    return from_pictures(pictures, options)


def _hexagons(text: str, options: ReadOptions) -> Found:
    """A board with no spaces is a grid along the two axes."""
    if options.goal == "board" and not options.first and (block := lone_block(text, options)):
        rows = dedented(cut_at_slashes(block.rows()))
        spaced = any(" " in text for _, text in rows) and not re.search(r"[^\s/]{2}|\d", block.text)
        if options.format in ("grid", "matrix") or not spaced:
            return _squares(text, options)
    return _meshes(text, options)


def _meshes(text: str, options: ReadOptions) -> Found:
    lattice, style, parse = options.lattice, options.style, PARSERS[options.lattice.picture]
    signs = signs_of(lattice).replace("#", "") + style.signs

    def drawings() -> Iterator[Drawing]:
        for block in _blocks(text, options):
            check_parted(block)
            pictures = [block.rows()]
            if "/" not in signs:
                listed = options.goal == "shapes" and "/" in block.text
                pictures = [[row] for row in pictures[0]] if listed else pictures
                pictures = list(map(cut_at_slashes, pictures))
            for rows in pictures:
                rows = _marked(dedented(rows), options, signs)
                yield rows[0].line, parse(lattice, rows, options.first)

    return found(drawings(), options)


def _marked(rows: list[Row], options: ReadOptions, signs: str) -> list[Row]:
    line = rows[0].line
    if sum(len(text) - sum(map(text.count, " .")) for _, text in rows) > limits.MOST_MARKS:
        raise TextError(line, f"such a picture has at most {limits.MOST_MARKS:,} marks")
    texts, _ = grids.marked(
        line, [text for _, text in rows], options, signs, [row.line for row in rows]
    )
    return [Row(row.line, text) for row, text in zip(rows, texts, strict=True)]


def _solids(text: str, options: ReadOptions) -> Found:
    """Layers need bars between them, or the caller's word."""
    every = list(blocks(text, options))
    said = options.format == "layers" or options.first
    if not said and (options.format or not any(layers.has_bars(b.rows()) for b in every)):
        if not options.format:
            _check_flat(every, options)
        return _squares(text, replace(options, family=SQUARE))  # a flat polycube has that record
    solids = []
    for block in every:
        check_parted(block)
        rows = block.rows()
        if re.search("[,;\t]", block.text):
            texts = grids.tight(block.line, block.text, options)
            rows = [Row(line, text) for line, text in enumerate(texts, block.line)]
        solids.append(layers.side_by_side(rows))
    if said and all(len(solid) == 1 for solid in solids):
        flat = (layer for (layer,) in solids)
        solids = [[next(flat) for _ in stack] for stack in _stacks(every, options)]
    return found((solid_of(solid, options) for solid in solids), options)


def solid_of(solid: list[layers.Layer], options: ReadOptions) -> Drawing:
    rows = _marked(layers.stacked(solid), options, "")
    return rows[0].line, layers.marked_sites(rows, len(solid[0]))


def _stacks(every: list[Block], options: ReadOptions) -> list[list[Block]]:
    """The blocks of each solid. Titles part solids, and so does the stronger of two breaks."""
    breaks = {block.above for block in every[1:]}
    parting = max([b for b in breaks if min(breaks) < b < Break.TITLE] or [Break.TITLE])
    if Break.TITLE in breaks and parting < Break.RULE:
        parting = Break.TITLE
    stacks: list[list[Block]] = []
    for block in every:
        if not stacks or block.above >= (parting if options.goal == "shapes" else Break.TITLE):
            stacks.append([])
        stacks[-1].append(block)
    return stacks


def _check_flat(every: list[Block], options: ReadOptions) -> None:
    """Refuse pictures that could be the layers of a solid, however carelessly they were typed."""
    for stack in _stacks(every, options):
        pictures = [re.split("[\n/]", block.text.rstrip()) for block in stack]
        boxes = [(len(rows), max(map(len, rows))) for rows in pictures]
        within = all(height <= boxes[0][0] and width <= boxes[0][1] for height, width in boxes)
        alike = any(
            a == b and (_is_loose(one) or _is_loose(other))
            for (a, one), (b, other) in pairwise(zip(boxes, pictures, strict=True))
        )
        level = len({height for height, _ in boxes}) == 1 or options.goal != "shapes"
        abreast = any(layers.could_be_abreast(block.rows()) for block in stack)
        if abreast or (len(stack) > 1 and (within or alike or level)):
            flat = MATRIX if re.search(r"\w[ ,;\t]\w", stack[0].text) else GRID
            raise TextError(
                stack[0].line, "this could be drawn flat or in layers", ways=[flat, LAYERS]
            )


def _is_loose(rows: list[str]) -> bool:
    """Whether a picture has a row or a column of gaps, as a flat piece has no need of."""
    rows = [re.sub("[ ,;\t]", "", row) for row in rows]
    used = {x for row in rows for x, mark in enumerate(row) if mark not in grids.GAPS}
    return len(used) < max(map(len, rows)) or not all(row.strip(grids.GAPS) for row in rows)


def found(drawings: Iterable[Drawing], options: ReadOptions) -> Found:
    if options.goal != "board":
        return collect(_shapes(drawings, options), options)
    sites: Found = []
    for count, (line, marks) in enumerate(drawings):
        if count or len(marks) > MOST_BOARD_CELLS:
            raise TextError(line, f"a board is one picture, of at most {MOST_BOARD_CELLS:,} cells")
        sites = sorted(marks.items())
    return sites


def _shapes(drawings: Iterable[Drawing], options: ReadOptions) -> Iterator[tuple[int, bytes]]:
    """A picture is one shape, unless letters tell its pieces apart."""
    lattice = options.lattice
    for line, marks in drawings:
        pieces: dict[str, list[Site]] = {}
        for site, mark in marks.items():
            pieces.setdefault(mark, []).append(site)
        try:
            if "#" in pieces and len(pieces) > 1:
                raise ShapeError("either each cell has the letter of its piece, or none has")
            for sites in list(pieces.values()) or [[]]:
                for part in lattice.parts(sites) if len(pieces) > 1 else [sites]:
                    record = _records.pack(lattice, part)
                    check_connected(lattice, record, part)
                    yield line, record
        except ShapeError as error:
            raise TextError(line, *error.args) from None


_READERS: dict[str | None, Callable[[str, ReadOptions], Found]] = {
    "squares": _squares,
    "solids": _solids,
    "hexagons": _hexagons,
    "checkers": _meshes,
    "triangles": _meshes,
    "sticks": _meshes,
    None: lambda text, options: from_pictures((), options),  # which refuses
}
