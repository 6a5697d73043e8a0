"""A sheet dealt out on pages of paper, at one scale, without splitting a figure."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from polyenum._rendering.contents import Contents
from polyenum._rendering.options import PAPERS, Options
from polyenum._rendering.scene import Scene
from polyenum._rendering.sheet import (
    FONT,
    GAP,
    LABEL_GAP,
    UNIT_MM,
    Card,
    Group,
    arranged,
    column_widths,
    group_heading,
    groups_of,
    legend,
    masthead,
    row,
    row_height,
    stack,
    words,
)

_MARGIN = 12 / UNIT_MM  # the page number lies within it
_CONTINUED = " (continued)"
_SLACK = 1e-9
_STRETCHES = (3, 2.5, 2, 1.8, 1.6, 1.4, 1.2)  # of the cells, to fill a single page
_SQUEEZES = (0.9, 0.8, 0.7)  # of the cells, if that brings a sheet on to one page


def pages(contents: Contents, options: Options) -> Iterator[Scene]:
    """Return the pages. Unless a size is asked for, a single one is cropped to its picture."""
    width, height = (side / UNIT_MM - 2 * _MARGIN for side in PAPERS[options.paper or "a4"])
    columns = min(options.columns or 1, max((len(e) for _, e in contents.groups), default=1))
    slot = (width + GAP) / columns - GAP
    if slot < FONT:
        raise ValueError(f"{columns:,} columns do not fit the paper")
    groups = groups_of(contents, options, slot)
    wanted = (options.cell_mm or UNIT_MM) / UNIT_MM

    def most_zoom(width: float, height: float, wanted: float) -> float:
        room = height - _with_gap(masthead(options, width))
        return _most_zoom(groups, contents, columns, width, room, wanted)

    zoom = most_zoom(width, height, wanted)
    if options.cell_mm is not None and zoom < wanted:
        turned = most_zoom(height, width, wanted)
        if turned < wanted:
            most = int(max(zoom, turned) * UNIT_MM * 10 + 1e-6) / 10
            raise ValueError(
                f"cell_mm={options.cell_mm:g} does not fit {options.paper or 'a4'} paper"
                f"{f' in {columns} columns' * (columns > 1)}: the most is {most:g}"
            )
        width, height, zoom = height, width, turned
    if not zoom:
        raise ValueError("the labels, headings and legend leave no room on the page")
    keys, top = legend(contents, width, width), masthead(options, width)
    room = height - _with_gap(keys) - _with_gap(top)

    def dealt(zoom: float) -> tuple[list[Group], list[list[Scene]]]:
        zoomed: list[Group] = [(text, [card.zoomed(zoom) for card in g]) for text, g in groups]
        bodies = _bodies(zoomed, options, width, room)
        return zoomed, [[top] * bool(top.height) + body for body in bodies]

    zoomed, bodies = dealt(zoom)
    if options.cell_mm is None and len(bodies) <= 2:
        shares = _SQUEEZES if len(bodies) == 2 else _STRETCHES if options.paper else ()
        tries = (dealt(most_zoom(width, height, share * zoom)) for share in shares)
        zoomed, bodies = next((each for each in tries if len(each[1]) == 1), (zoomed, bodies))
    if len(bodies) == 1 and options.paper is None and options.cell_mm is None:
        return iter([arranged(zoomed, contents, options)])
    return (
        _page(stack(body, GAP), keys, f"{i} / {len(bodies)}" * (len(bodies) > 1), width, height)
        for i, body in enumerate(bodies, 1)
    )


def _with_gap(scene: Scene) -> float:
    return scene.height and scene.height + GAP


def _heading(text: str, width: float, continued: bool) -> Scene:
    return group_heading(text and text + _CONTINUED * continued, width)


def _most_zoom(
    groups: Sequence[Group],
    contents: Contents,
    columns: int,
    width: float,
    height: float,
    wanted: float,
) -> float:
    """The zoom up to `wanted` at which any row fits a page with its heading and the legend."""
    if not groups:
        return wanted
    cards = [card for _, cards in groups for card in cards]
    height -= _with_gap(legend(contents, width, width))
    height -= max(_with_gap(_heading(heading, width, True)) for heading, _ in groups)
    height -= max(card.label.height and card.label.height + LABEL_GAP for card in cards)
    tallest = max(card.figure.height for card in cards)
    figures = column_widths([[card.figure.width for card in g] for _, g in groups], columns)
    labels = column_widths([[card.label.width for card in g] for _, g in groups], columns)

    def fits(zoom: float) -> bool:
        across = sum(max(zoom * a, b) + GAP for a, b in zip(figures, labels, strict=True))
        return across - GAP <= width + _SLACK and zoom * tallest <= height + _SLACK

    if fits(wanted):
        return wanted
    low, high = 0.0, wanted
    for _ in range(60):
        half = (low + high) / 2
        low, high = (half, high) if fits(half) else (low, half)
    return low


def _bodies(
    groups: Sequence[Group], options: Options, width: float, height: float
) -> Iterator[list[Scene]]:
    """The headings and rows of each page. A heading is never the last thing on one."""
    body: list[Scene] = []
    left = height
    for heading, cards in groups:
        done, headed = 0, False
        while done < len(cards):
            top = _heading("" if headed else heading, width, done > 0)
            rows, widths = _block(cards, done, options, width, left - _with_gap(top))
            if not rows:
                assert body, "the zoom lets any row fit an empty page"
                yield body
                body, left, headed = [], height, False
                continue
            parts = [top] * bool(top.height) + [row(part, widths) for part in rows]
            body += parts
            left -= sum(part.height + GAP for part in parts)
            done, headed = done + sum(map(len, rows)), True
    yield body


def _block(
    cards: Sequence[Card], start: int, options: Options, width: float, height: float
) -> tuple[list[Sequence[Card]], list[float]]:
    """The rows from `start` that fit a box, in as many columns as fit, and their widths."""
    most, across = 0, -GAP
    while start + most < len(cards) and across <= width + 2 * _SLACK:
        across += cards[start + most].width + GAP
        most += 1
    # Pieces to cut out are large, so each row takes as many as it can.
    ragged = options.cell_mm is not None and options.columns is None
    for columns in [options.columns] if options.columns else range(most, 0, -1):
        rows: list[Sequence[Card]] = []
        down = -GAP
        for i in range(start, start + 1 if ragged else len(cards), columns):
            down += row_height(cards[i : i + columns]) + GAP
            if down > height + 2 * _SLACK:
                break
            rows.append(cards[i : i + columns])
        # The first row is measured even if it is too high, lest a page end in a short one.
        measured = rows or [cards[start : start + columns]]
        widths = column_widths([[card.width for card in part] for part in measured], columns)
        if sum(widths) + GAP * (len(widths) - 1) <= width + 2 * _SLACK:
            break
    return rows, widths


def _page(body: Scene, keys: Scene, number: str, width: float, height: float) -> Scene:
    folio = words(number, 0.8 * FONT, centred=True)
    items = (
        *body.at(_MARGIN, _MARGIN + height - body.height),
        *keys.at(_MARGIN, _MARGIN),
        *folio.at(_MARGIN + (width - folio.width) / 2, _MARGIN - 0.5 - folio.height),
    )
    return Scene(width + 2 * _MARGIN, height + 2 * _MARGIN, items)
