"""Sheets: figures over their labels, set in a grid under headings, with a legend below.

Gaps and letters have one size, in units of a cell's side. A picture whose cells have a size of
their own zooms its figures instead, so that a unit is always `UNIT_MM` on paper.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from polyenum._rendering.board import board_figure, ink_over, inlays
from polyenum._rendering.contents import FEW_LEFT, Contents, Entry
from polyenum._rendering.cutting import piece_figure, tray_figure
from polyenum._rendering.figure import GRID_LINE, boxed
from polyenum._rendering.inscribing import on_cell
from polyenum._rendering.lettering import ems_of, folded
from polyenum._rendering.marks import Mark, marked, stamp
from polyenum._rendering.options import Options
from polyenum._rendering.overlay import overlaid
from polyenum._rendering.painters import painter_of
from polyenum._rendering.palette import ENGRAVE, INK
from polyenum._rendering.scene import LEADING, Item, Polygon, Scene, Text
from polyenum._shape import Polyform
from polyenum._tiling.tiling import Tiling

UNIT_MM = 5.0
MARGIN = 0.5
GAP = 1.0
LABEL_GAP = 0.25
FONT = 0.7
_HEADING = 0.85
_TITLE = 1.0
_BOLDEST_MM = 8  # lines grow with the cells only up to this size, to be cut along
_ASPECT = 1.6


class Card(NamedTuple):
    figure: Scene
    label: Scene

    @property
    def width(self) -> float:
        return max(self.figure.width, self.label.width)

    def zoomed(self, zoom: float) -> Card:
        return Card(self.figure.zoomed(zoom), self.label)


# Cards under their heading.
Group = tuple[str, Sequence[Card]]


def sheet(contents: Contents, options: Options, caption: str = "") -> Scene:
    """Lay shapes, boards and tilings out row by row from the top left."""
    zoom = (options.cell_mm or UNIT_MM) / UNIT_MM
    groups = [
        (heading, [card.zoomed(zoom) for card in cards])
        for heading, cards in groups_of(contents, options)
    ]
    return arranged(groups, contents, options, caption)


def groups_of(contents: Contents, options: Options, room: float = math.inf) -> list[Group]:
    """A puzzle's pieces stand under its board. They join its card, so that puzzles can stand side
    by side, unless they may need several pages: then they follow it as a group."""
    groups: list[Group] = []
    for heading, entries in contents.groups:
        cards: list[Card] = []
        for entry in entries:
            own, left = card(entry, options, room), [card(e, options, room) for e in entry.left]
            if entry.unshown:
                more = f"and {entry.unshown:,} more" if left else f"{entry.unshown:,} not shown"
                left.append(Card(words(""), words(more, room=room)))
            is_long = options.format == "pdf" and len(entry.left) > FEW_LEFT
            if is_long or (left and options.cell_mm is not None):
                groups += [(heading, [*cards, own]), ("", left)]
                heading, cards = "", []
            else:
                cards.append(_over(own, left) if left else own)
        groups += [(heading, cards)] * bool(cards)
    return groups


def _over(own: Card, pieces: Sequence[Card]) -> Card:
    """The pieces take the board's width, or more if they are many."""
    board = row([own], [own.width])
    area = sum((piece.width + GAP) * (row_height([piece]) + GAP) for piece in pieces)
    lines = _lines(pieces, max(board.width, _ASPECT * math.sqrt(area)))
    whole = stack([board, *lines], GAP)
    return Card(replace(whole, floor=whole.height - board.height), words(""))


def _lines(cards: Sequence[Card], width: float) -> list[Scene]:
    """Set cards like words in lines of the given width."""
    lines: list[list[Card]] = [[]]
    x = 0.0
    for each in cards:
        if lines[-1] and x + each.width > width:
            lines.append([])
            x = 0.0
        lines[-1].append(each)
        x += each.width + GAP
    return [row(line, [each.width for each in line]) for line in lines if line]


def arranged(
    groups: Sequence[Group], contents: Contents, options: Options, caption: str = ""
) -> Scene:
    parts = [masthead(options)] * bool(options.title)
    if groups:
        columns = options.columns or _columns(groups)
        widths = column_widths([[card.width for card in cards] for _, cards in groups], columns)
        for heading, cards in groups:
            if heading:
                parts.append(group_heading(heading, ink=_ink(options)))
            for line in (cards[i : i + columns] for i in range(0, len(cards), columns)):
                # Material costs money, so pieces to cut close up.
                parts.append(row(line, [card.width for card in line] if options.cuts else widths))
    floor = groups[0][1][0].figure.floor if sum(len(cards) for _, cards in groups) == 1 else 0.0
    if contents.legend:
        parts.append(legend(contents, max(part.width for part in parts)))
        if options.color_by is None:  # names must not move a tiling on its axes
            floor += parts[-1].height + GAP
    if caption:
        parts.append(words(caption))
    return replace(stack(parts, GAP, MARGIN), floor=floor)


def card(entry: Entry, options: Options, room: float = math.inf) -> Card:
    """Draw an entry, with its label folded to some width."""
    subject, label, fill = entry.subject, entry.label, entry.fill
    thing, painter, cell_labels = subject.drawn, painter_of(subject.lattice), subject.cell_labels
    if options.cuts:
        assert options.cell_mm is not None
        assert not isinstance(thing, Tiling)
        if isinstance(thing, Polyform):
            drawn, label = piece_figure(thing, label, cell_labels, options.cell_mm), ""
        else:
            drawn = tray_figure(thing, cell_labels, options.cell_mm)
    elif not isinstance(thing, Polyform):
        chart = entry.chart()
        drawn = board_figure(chart, chart.colors(), subject, entry.marks)
    elif options.overlay:
        drawn = overlaid(thing, fill, options.overlay, _inscribed(entry))
    elif painter.hides_cells and (cell_labels or subject.highlight or subject.cell_colors):
        drawn = board_figure(entry.chart(), [fill], subject)
    else:
        drawn = boxed([*painter.alone(thing._sites(), fill), *_inscribed(entry)])
    mm = options.cell_mm or 0
    if options.format == "pdf" and mm > _BOLDEST_MM and not painter.is_stroked:
        drawn = drawn.thinned(_BOLDEST_MM / mm)
    return Card(drawn, words(label, room=room, centred=True, ink=_ink(options)))


def _inscribed(entry: Entry) -> Iterator[Item]:
    subject, fill = entry.subject, entry.fill
    lattice, highlight, labels = subject.lattice, subject.highlight, subject.cell_labels
    yield from inlays(painter_of(lattice), subject)
    for mark in entry.marks:
        assert isinstance(subject.drawn, Polyform)
        yield from marked(lattice, subject.drawn._sites(), mark, fill, highlight, labels)
    for site, text in labels.items():
        yield from on_cell(lattice, site, text, ink_over(subject, site, fill))


def _ink(options: Options) -> str:
    return ENGRAVE if options.cuts else INK


def _columns(groups: Sequence[Group]) -> int:
    cards = [card for _, cards in groups for card in cards]
    across = sum(card.width + GAP for card in cards)
    down = sum(row_height([card]) + GAP for card in cards)
    rows = max(1, round(math.sqrt(len(cards) * across / down / _ASPECT)))
    return math.ceil(len(cards) / rows)


def column_widths(groups: Sequence[Sequence[float]], columns: int) -> list[float]:
    """Return the widest in each column, where each group starts a new row."""
    used = range(min(columns, max(map(len, groups))))
    return [max(width for group in groups for width in group[i::columns]) for i in used]


def row_height(cards: Sequence[Card]) -> float:
    below = max(card.label.height for card in cards)
    return max(card.figure.height for card in cards) + (below and below + LABEL_GAP)


def row(cards: Sequence[Card], widths: Iterable[float]) -> Scene:
    """Centre each card in a slot of the given width; slots left over stay empty."""
    height = row_height(cards)
    floor = height - max(card.figure.height for card in cards)
    items: list[Item] = []
    x = 0.0
    for (drawn, label), width in zip(cards, widths, strict=False):
        # A figure stands on its label, or else floats in the middle of its row.
        y = floor or (height - drawn.height) / 2
        items += drawn.at(x + (width - drawn.width) / 2, y)
        items += label.at(x + (width - label.width) / 2, floor - LABEL_GAP - label.height)
        x += width + GAP
    return Scene(x - GAP, height, tuple(items))


def stack(scenes: Sequence[Scene], gap: float, margin: float = 0) -> Scene:
    """Set scenes one below another, flush left."""
    height = y = max(0, sum(scene.height + gap for scene in scenes) - gap)
    items: list[Item] = []
    for scene in scenes:
        items += scene.at(margin, margin + y - scene.height)
        y -= scene.height + gap
    width = max((scene.width for scene in scenes), default=0)
    return Scene(width + 2 * margin, height + 2 * margin, tuple(items))


def legend(contents: Contents, width: float, room: float = math.inf) -> Scene:
    """Set keys like words in lines of the given width. A key folds only past `room`."""
    keys = (
        words(text) if sample is None else _key(text, sample, room)
        for text, sample in contents.legend
    )
    return stack(_lines([Card(key, words("")) for key in keys], width), FONT / 2)


def words(
    text: str, size: float = FONT, *, room: float = math.inf, centred: bool = False, ink: str = INK
) -> Scene:
    lines = [part for line in text.splitlines() for part in folded(line, room / size)]
    if not lines:
        return Scene(0, 0, ())
    width = size * max(map(ems_of, lines))
    height = size * (1 + LEADING * (len(lines) - 1))
    items = tuple(
        Text(line, centred * width / 2, height - size * (0.85 + LEADING * i), size, ink, centred)
        for i, line in enumerate(lines)
        if line
    )
    return Scene(width, height, items)


def group_heading(text: str, room: float = math.inf, ink: str = INK) -> Scene:
    """A heading hangs low in its box, nearer to its own group than to the one before."""
    line = words(text, _HEADING, room=room, ink=ink)
    return Scene(line.width, line.height, tuple(line.at(0, -0.3 * GAP)))


def masthead(options: Options, room: float = math.inf) -> Scene:
    return words(options.title, _TITLE, room=room, ink=_ink(options))


def _key(text: str, sample: str | Mark, room: float) -> Scene:
    indent = 1.5 * FONT
    label = words(text, room=room - indent)
    top = max(FONT, label.height)
    square = ((0.0, top - FONT), (FONT, top - FONT), (FONT, top), (0.0, top))
    if isinstance(sample, str):
        swatch = Polygon((square,), sample, INK, GRID_LINE)
    else:
        swatch = stamp(sample, FONT / 2, top - FONT / 2, FONT / 2, INK)
    return Scene(indent + label.width, top, (swatch, *label.at(indent, 0)))
