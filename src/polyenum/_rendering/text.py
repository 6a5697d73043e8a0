"""Pictures made of characters."""

from __future__ import annotations

import itertools
import math
from collections.abc import Collection, Mapping, Sequence

from polyenum._geometry.outline import split_edges
from polyenum._lattices import SQUARE, Lattice, Site
from polyenum._rendering.chart import Chart
from polyenum._rendering.contents import Contents, Entry
from polyenum._rendering.lettering import columns_of
from polyenum._rendering.options import Options
from polyenum._rendering.subjects import CellLabels
from polyenum._shape import Polyform
from polyenum._text import characters
from polyenum._tiling import Tiling

_PAGE_WIDTH = 80
_GAP = "  "

_WIDEST_CELL = 20
_STAND_INS = 0x10000  # the first of a million characters that no grid uses

# A box-drawing character is indexed by the sum of its arms.
_ARM = {(1, 0): 1, (0, 1): 2, (-1, 0): 4, (0, -1): 8}
_BOX = " ╶╵└╴─┘┴╷┌│├┐┬┤┼"
_STICKS = str.maketrans("o-|/\\X", "\u25cf\u2500\u2502\u2571\u2572\u2573")


def letter_grid(tiling: Tiling) -> str:
    """Return the text of a tiling without its key."""
    return "\n".join(chart_grid_rows(Chart.of(tiling), {}))


def chart_grid_rows(
    chart: Chart, labels: CellLabels, strokes: Mapping[int, int] | None = None
) -> list[str]:
    """Return a letter for each piece and `?` for an empty cell. A board's cells are a shape's."""
    if chart.lattice.picture:
        _check_size(chart)
    elif labels:
        raise ValueError(f"the text of a {chart.lattice.family} has no room for labels: use svg")
    letters = chart.letters(None)
    # One character stands in for each label, and then all characters widen alike.
    texts, width = _one_line(labels)
    signs = {text: chr(_STAND_INS + i) for i, text in enumerate(set(texts.values()))}
    wide = {sign: text for text, sign in signs.items()}
    letters |= {site: signs[text] for site, text in texts.items()}
    rows = characters.rows(chart.lattice, chart.board._sites, letters)
    rows = [row.translate(strokes or {}) for row in rows]
    if not labels:
        return rows
    return [
        (" " * (width > 1)).join(_centred(wide.get(c, c), width) for c in row).rstrip()
        for row in rows
    ]


def _boxed_rows(chart: Chart, labels: CellLabels, shades: str) -> list[str]:
    """The outlines of the pieces around their letters, layer by layer.

    A covered cell with no letter shows one of the two `shades`, the second if it is dark.
    """
    lattice = chart.lattice
    _check_size(chart)
    xs, ys, zs, _ = zip(*(_unskewed(lattice, site) for site in chart.board._sites), strict=True)
    left, bottom, front, step = min(xs), min(ys), min(zs), max(xs) - min(xs) + 2

    def flat(site: Site) -> Site:
        x, y, z, _ = _unskewed(lattice, site)
        return x - left + (z - front) * step, y - bottom, 0, 0

    grid = _outlines([list(map(flat, sites)) for sites in (*chart.pieces, chart.empty)], 2)
    texts, width = _one_line(labels)
    width = max(3, width)
    for row in grid:  # the three columns inside a cell become one wide one
        row[:] = [c * width if x % 4 == 2 else c * (x % 4 == 0) for x, c in enumerate(row)]
    bare = {site: shades[lattice.is_dark(site)] for site in chart.owner}
    for site, text in (bare | chart.letters(None) | texts).items():
        x, y, _, _ = flat(site)
        grid[2 * y + 1][4 * x + 2] = _centred(text, width)
    return ["".join(row) for row in reversed(grid)]


def _unskewed(lattice: Lattice, site: Site) -> Site:
    """A checkered square, as the plain square that lies there."""
    return SQUARE.site_of(lattice.cell_of(site)) if lattice.picture == "checkers" else site


def _one_line(labels: CellLabels) -> tuple[dict[Site, str], int]:
    """The labels without their line breaks, and the columns of the widest."""
    texts = {site: text.replace("\n", " ") for site, text in labels.items()}
    width = max([1, *map(columns_of, texts.values())])
    if width > _WIDEST_CELL:
        raise ValueError(f"in text a cell's label takes at most {_WIDEST_CELL} columns: use svg")
    return texts, width


def _centred(text: str, width: int) -> str:
    spare = width - columns_of(text)
    return " " * (spare - spare // 2) + text + " " * (spare // 2)


def _check_size(chart: Chart) -> None:
    axes = list(zip(*(_unskewed(chart.lattice, s) for s in chart.board._sites), strict=True))
    spans = [max(axis) - min(axis) + 1 for axis in axes[:3]]
    if not chart.lattice.has_box:
        spans[0] += spans[1]  # each row starts further along
    if math.prod(spans) > characters.MOST_TEXT_CELLS:
        raise ValueError(
            f"text spans at most {characters.MOST_TEXT_CELLS:,} cells: use the svg format"
        )


def _outline_rows(sites: Collection[Site]) -> list[str]:
    left, bottom = min(site[0] for site in sites), min(site[1] for site in sites)
    grid = _outlines([[(x - left, y - bottom, z, cls) for x, y, z, cls in sites]], 1)
    return ["".join(row) for row in reversed(grid)]


def _outlines(pieces: Sequence[Collection[Site]], size: int) -> list[list[str]]:
    """Rows from the bottom. A cell is `size` rows high and twice as wide, to look square."""
    edges = [edge for sites in pieces for edge in split_edges(map(SQUARE.vertices, sites))[0]]
    right = max(a[0] for a, _ in edges)
    top = max(a[1] for a, _ in edges)
    arms = [bytearray(2 * size * right + 1) for _ in range(size * top + 1)]
    for a, b in edges:
        dx, dy = b[0] - a[0], b[1] - a[1]
        x, y = 2 * size * a[0], size * a[1]
        for _ in range(2 * size if dx else size):
            arms[y][x] |= _ARM[dx, dy]
            x, y = x + dx, y + dy
            arms[y][x] |= _ARM[-dx, -dy]
    return [[_BOX[code] for code in row] for row in arms]


def text_sheet(contents: Contents, options: Options) -> str:
    """Set pictures side by side under their labels, with a blank line between bands of them."""
    groups = [
        (heading, [(entry.label.splitlines(), _rows(entry, options.format)) for entry in group])
        for heading, group in contents.groups
    ]
    parts = (part for _, cards in groups for card in cards for part in card)
    width = max((columns_of(row) for part in parts for row in part), default=0)
    columns = options.columns or max(1, (_PAGE_WIDTH + len(_GAP)) // (width + len(_GAP)))
    lines = [options.title, ""] if options.title else []
    for heading, cards in groups:
        if heading:
            lines += [heading, "-" * max(map(columns_of, heading.split("\n")))]
        for start in range(0, len(cards), columns):
            for band in zip(*cards[start : start + columns], strict=True):
                for slots in itertools.zip_longest(*band, fillvalue=""):
                    padded = (slot + " " * (width - columns_of(slot)) for slot in slots)
                    lines.append(_GAP.join(padded).rstrip())
            lines.append("")
    key = [words for words, _ in contents.legend]
    return "\n".join(lines + key if key else lines[:-1])


def _rows(entry: Entry, format: str) -> list[str]:
    """The one switch on a lattice's text picture. A shape with no labels needs no chart."""
    thing, lattice, labels = entry.subject.drawn, entry.subject.lattice, entry.subject.cell_labels
    sites = thing._sites() if isinstance(thing, Polyform) and not labels else []
    if format == "text":
        return characters.rows(lattice, sites) if sites else chart_grid_rows(entry.chart(), labels)
    match lattice.picture:
        case "sticks" if sites:
            return [row.translate(_STICKS) for row in characters.rows(lattice, sites)]
        case "sticks":
            chart = entry.chart()  # a piece's letter may be an X, which is also a crossing
            signs = {a: b for a, b in _STICKS.items() if not chart.looks or a != ord("X")}
            return chart_grid_rows(chart, labels, signs)
        case "squares" if sites:
            return _outline_rows(sites)
        case "squares" | "solids" if not sites:
            return _boxed_rows(entry.chart(), labels, " " if labels else "#")
        case "checkers":
            return _boxed_rows(entry.chart(), labels, characters.LIGHT + characters.DARK)
    raise ValueError(f"the unicode format cannot show a {lattice.family}: use svg or text")
