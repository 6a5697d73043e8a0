"""Layers that lie side by side in a block of rows, and the sites of some layers."""

from __future__ import annotations

import re

from polyenum._lattices import Lattice, Site
from polyenum._text.rows import Row, TextError, cut_at_slashes, dedented

_SPACED = re.compile(r"(?:  )*\S(?: (?:  )*\S)*|")


Layer = list[Row]


def has_bars(rows: list[Row]) -> bool:
    return any("|" in text for _, text in _unframed(rows))


def _unframed(rows: list[Row]) -> list[Row]:
    framed = all(text.lstrip().startswith("|") for _, text in rows)
    return [Row(line, (text.lstrip()[1:] if framed else text).rstrip("|/ ")) for line, text in rows]


def side_by_side(rows: list[Row]) -> list[Layer]:
    """The layers of one block: parted by bars, or else by slashes, or else by empty columns."""
    rows = [Row(line, text.replace("//", "|")) for line, text in _unframed(rows)]
    if any("|" in text for _, text in rows):
        line, text = rows[0]
        if len(rows) > 1 and (slashed := [line for line, text in rows if "/" in text]):
            raise TextError(slashed[0], "a solid with '/' and '|' takes a line between blank ones")
        if 0 <= text.find("/") < text.find("|"):  # layer after layer
            return _alike([cut_at_slashes([Row(line, part)]) for part in text.split("|")])
        return _parted(cut_at_slashes(rows), "|")
    if any("/" in text for _, text in rows):
        if len(rows) > 1:
            return _parted(rows, "/")
        rows = cut_at_slashes(rows)
        return [[Row(line, text.strip()) for line, text in rows] if "." in rows[0].text else rows]
    return in_columns(rows)


def could_be_abreast(rows: list[Row]) -> bool:
    try:
        return len(side_by_side(rows)) > 1
    except TextError:
        return False


def in_columns(rows: list[Row]) -> list[Layer]:
    """The parts of a block between its empty columns, but for those between spaced entries."""
    if not any(" " in text.strip() for _, text in rows):
        return [rows]
    used = bytearray(b" ") * max(len(text) for _, text in rows)
    for _, text in rows:
        for run in re.finditer(r"\S+", text):
            used[run.start() : run.end()] = b"#" * len(run[0])
    spans = [found.span() for found in re.finditer(rb"#+" if b"##" in used else rb"#(?: #)*", used)]
    if len(spans) == 1:
        return [rows]
    ragged = any(len(text) <= spans[-1][0] for _, text in rows)
    if ragged or len({stop - start for start, stop in spans}) > 1:
        raise TextError(rows[0].line, "these layers differ in width; put '|' between them")
    return [[Row(line, text[start:stop]) for line, text in rows] for start, stop in spans]


def _parted(rows: list[Row], mark: str) -> list[Layer]:
    count = rows[0].text.count(mark) + 1
    for line, text in rows:
        if (own := text.count(mark) + 1) != count:
            raise TextError(line, f"this row crosses {own} layers, and the first one {count}")
    parts = ([Row(line, part) for part in text.split(mark)] for line, text in rows)
    return _alike([list(layer) for layer in zip(*parts, strict=True)])


def _alike(layers: list[Layer]) -> list[Layer]:
    """Spaces beside a bar are no gaps, so only rows of one width show where their cells lie."""
    layers = [[Row(line, text.strip()) for line, text in layer] for layer in layers]
    width = len(layers[0][0].text)
    if odd := [row.line for layer in layers for row in layer if len(row.text) != width]:
        raise TextError(min(odd), "the rows of these layers differ in width; fill gaps with '.'")
    return layers


def stacked(layers: list[Layer]) -> list[Row]:
    """The rows of all the layers in turn, less any single spaces between their entries."""
    height = len(layers[0])
    for layer in layers:
        if len(layer) != height:
            fault = f"this layer has {len(layer)} rows, and the first one {height}"
            raise TextError(layer[0].line, f"{fault}; fill it up with rows of '.'")
    rows = dedented([Row(line, text.rstrip()) for layer in layers for line, text in layer])
    spaced = all(_SPACED.fullmatch(text) for _, text in rows)
    return [Row(line, text[::2]) for line, text in rows] if spaced else rows


def abreast(lattice: Lattice, rows: list[Row], first: Site | None) -> dict[Site, str]:
    """Each site of one grid, or of layers that are parted by bars, with its mark."""
    return marked_sites([row for layer in _parted(rows, "|") for row in layer], len(rows))


def marked_sites(rows: list[Row], height: int) -> dict[Site, str]:
    """Each site of some stacked layers, with its mark."""
    return {
        (x, height - 1 - index % height, index // height, 0): mark
        for index, (_, text) in enumerate(rows)
        for x, mark in enumerate(text)
        if mark not in " ."
    }
