"""What a picture shows, before any layout: things with their labels, colours and groups."""

from __future__ import annotations

import numbers
from collections.abc import Hashable, Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from polyenum._board import Board
from polyenum._checks.colors import hex_color
from polyenum._properties.table import properties_of
from polyenum._rendering.chart import Chart
from polyenum._rendering.clues import crossed_colors, pieces_left
from polyenum._rendering.cutting import parts_to_cut
from polyenum._rendering.lettering import wording
from polyenum._rendering.marks import Mark, mark_of
from polyenum._rendering.names import SHORT, Alphabet, Look, in_reading_order
from polyenum._rendering.options import Key, Options
from polyenum._rendering.painters import painter_of
from polyenum._rendering.palette import DISTINCT, colors_for, in_order
from polyenum._rendering.subjects import (
    Subject,
    Thing,
    cells_of,
    copies_to_make,
    subjects_of,
    with_highlights,
)
from polyenum._shape import Polyform, Polyomino
from polyenum._tiling import Piece, Puzzle, Tiling

Things = Thing | Iterable[Thing] | Mapping[Any, Thing]
# Words with their colour or their mark. A title has neither.
LegendEntry = tuple[str, str | Mark | None]

MOST_SHEET = 100_000
# Of the pieces under one puzzle. A larger pool would bury its board, so only a few are drawn.
MOST_LEFT, FEW_LEFT, _MOST_CELLS_LEFT = 400, 24, 20_000
_TOO_MANY = f"a sheet holds at most {MOST_SHEET:,} shapes: draw a slice or use a filter"


class Entry(NamedTuple):
    subject: Subject
    label: str
    fill: str
    alphabet: Alphabet
    marks: Sequence[Mark] = ()  # of a shape, or of each placed piece
    left: Sequence[Entry] = ()  # of a puzzle, the pieces to place
    unshown: int = 0  # how many more there are

    def chart(self) -> Chart:
        drawn = self.subject.drawn
        if isinstance(drawn, Polyform):
            drawn = Board._of(drawn._lattice, drawn._sites())
        return Chart.of(drawn, self.alphabet, isinstance(self.subject.given, Puzzle))


@dataclass(frozen=True)
class Contents:
    groups: Sequence[tuple[str, Sequence[Entry]]]  # under their headings; none is empty
    legend: Sequence[LegendEntry] = ()

    @classmethod
    def of(cls, given: Sequence[Thing], options: Options, most_left: int = MOST_LEFT) -> Contents:
        things = subjects_of(given, options.cell_labels or {})
        things = with_highlights(things, options.highlight)
        if options.cuts:
            things = list(islice(parts_to_cut(things), MOST_SHEET + 1))
            if len(things) > MOST_SHEET:
                raise ValueError(_TOO_MANY)
        for name in ("color_by", "overlay"):
            shapes_only = getattr(options, name) not in (None, ())
            if shapes_only and not all(isinstance(thing.drawn, Polyform) for thing in things):
                raise ValueError(f"{name} is for shapes, not for a board or a tiling")
        labels = _labels(things, options)
        if not things:
            return cls([])
        color_by, group_by = options.color_by, options.group_by
        fills = [(options.colored and thing.look.fill) or DISTINCT[0] for thing in things]
        legend: list[LegendEntry] = []
        if color_by is not None:
            values = _values(things, "color_by", color_by)
            colors = colors_for(values)
            fills = [colors[value] for value in values]
            if color_by != group_by:  # or else the headings say it all
                legend = [(f"{color_by}:", None)] if isinstance(color_by, str) else []
                legend += [(_shown(value), color) for value, color in colors.items()]
        names = (Look.of(piece).name for thing in things for piece in thing.pieces)
        alphabet = Alphabet(filter(None, names))
        entries = [Entry(*each, alphabet) for each in zip(things, labels, fills, strict=True)]
        if alphabet.letters:
            legend = _key(entries, alphabet, options)
        if options.colored:
            puzzles = (thing for thing in given if isinstance(thing, Puzzle))
            pairs = sorted({pair for puzzle in puzzles for pair in crossed_colors(puzzle)})
            legend += [(f"{own} may lie on {under}", hex_color(own)) for own, under in pairs]
        if not (options.colored or options.cuts):
            legend += [(line, None) for thing in things for line in _clues_in_words(thing)]
        else:
            most_left = min(most_left, MOST_SHEET // len(entries))
            entries = [_with_pieces(entry, options, most_left) for entry in entries]
        if options.marks is not False:
            entries, key = _with_marks(entries, options.marks)
            legend += key
        groups: dict[Hashable, list[Entry]] = {}
        values = [""] * len(things) if group_by is None else _values(things, "group_by", group_by)
        every = zip(values, entries, strict=True)
        copies = ((value, copy) for value, entry in every for copy in _copies(entry, options))
        for number, (value, entry) in enumerate(copies):
            if number == MOST_SHEET:
                raise ValueError(_TOO_MANY)
            groups.setdefault(value, []).append(entry)
        if group_by is None:
            return cls([("", group) for group in groups.values()], legend)
        title = f"{group_by}: " if isinstance(group_by, str) else ""
        return cls([(title + _shown(value), groups[value]) for value in in_order(groups)], legend)


def _copies(entry: Entry, options: Options) -> Iterable[Entry]:
    """At true scale each copy of a piece is drawn. Elsewhere its label gives their number."""
    piece = entry.subject.given
    if not isinstance(piece, Piece) or piece._range == (1, 1):
        return [entry]
    if options.cell_mm is not None:
        return (entry for _ in range(copies_to_make(piece)))
    return [entry._replace(label=_counted(entry.label, *piece._range))]


def _counted(label: str, least: int, most: int | None) -> str:
    number = f"{least}" if least == most else f"{least}+" if most is None else f"{least}-{most}"
    return label if number == "1" else f"{label} x{number}".lstrip()


def _with_pieces(entry: Entry, options: Options, most_left: int) -> Entry:
    """A picture has the first of a puzzle's pieces, and a cutter gets enough for any tiling."""
    puzzle = entry.subject.given
    if not isinstance(puzzle, Puzzle):
        return entry
    clued = {piece._identity(): Look.of(piece) for piece in entry.subject.clues.values()}
    pieces = [*pieces_left(puzzle)]
    if len(pieces) > most_left:
        most_left = min(most_left, FEW_LEFT)
        pieces.sort(key=lambda each: each[0]._identity() not in clued)
    left: list[Entry] = []
    cells = 0
    for piece, least, most in pieces:
        [subject] = subjects_of([piece], {})
        if options.cuts:
            fits = len(puzzle.board) // len(piece.shape)
            copies = min(most or fits, fits)
            cells += copies * len(piece.shape)
            if cells > _MOST_CELLS_LEFT:
                raise ValueError(
                    f"a puzzle is cut with at most {_MOST_CELLS_LEFT:,} cells of pieces:"
                    " save its board for the tray, and a tiling for the pieces"
                )
            [subject] = parts_to_cut([subject])
            left += [Entry(subject, "", "", entry.alphabet)] * copies
            continue
        cells += len(piece.shape)
        if len(left) == most_left or cells > _MOST_CELLS_LEFT:
            return entry._replace(left=left, unshown=len(pieces) - len(left))
        look = subject.look if subject.look.name else clued.get(piece._identity(), subject.look)
        label = _counted(look.name or "", least, most)
        left.append(Entry(subject, label, look.fill or DISTINCT[0], entry.alphabet))
    return entry._replace(left=left)


def _with_marks(
    entries: Sequence[Entry], bare: bool | str
) -> tuple[list[Entry], list[LegendEntry]]:
    """Mark each piece by its kind and each bare shape as `bare`, and make the key."""
    key: dict[LegendEntry, None] = {}
    result = []
    for entry in entries:
        given, drawn, lattice = entry.subject.given, entry.subject.drawn, entry.subject.lattice
        kinds = [lattice.kind(bare)] if isinstance(bare, str) else []
        if isinstance(given, Piece):
            kinds = [given.kind]
        elif not isinstance(drawn, Polyform):
            kinds = [piece.kind for piece, _ in getattr(drawn, "placements", ())]
        elif not kinds:
            raise ValueError("a bare shape has no kind: name one, as in marks='one-sided'")
        marks = [mark_of(lattice, kind) for kind in kinds]
        key.update(dict.fromkeys(zip(map(str, kinds), marks, strict=True)))
        is_flat = not painter_of(lattice).hides_cells
        left, more = _with_marks(entry.left, bare) if is_flat and entry.left else (entry.left, [])
        key.update(dict.fromkeys(more))
        result.append(entry._replace(marks=marks, left=left))
    return result, sorted((each for each in key if each[1]), key=lambda each: each[0])


def _key(entries: Sequence[Entry], alphabet: Alphabet, options: Options) -> list[LegendEntry]:
    """The named pieces on all the boards. Text leaves out a name that is its own letter."""
    looks: set[Look] = set()
    lettered: set[str] = set()
    for entry in entries:
        if isinstance(entry.subject.drawn, Tiling):
            chart = entry.chart()
            looks.update(chart.looks)
            clued = map(Look.of, entry.subject.clues.values())
            looks.update(look for look in clued if len(look.name or "") > SHORT and options.colored)
            if not options.colored or painter_of(chart.lattice).hides_cells:
                # This also gives the alphabet the letters of every copy.
                lettered.update(chart.looks[i].name or "" for i in chart.named_letters)
    named = {(look.name, look.fill if options.colored else None) for look in looks if look.name}
    key: list[LegendEntry] = []
    for name, fill in sorted(named, key=lambda each: (in_reading_order(each[0]), each[1])):
        words = alphabet.explained(name) if name in lettered or len(name) > SHORT else name
        if options.colored or words != name:
            key.append((words, fill))
    return key


def _clues_in_words(subject: Subject) -> Iterable[str]:
    """A letter in a text's grid would read as a placed piece."""
    names = {piece.name for piece in subject.pieces} if subject.clues else set()
    for site, piece in subject.clues.items():
        name = Look.of(piece).name if piece.name in names else repr(piece.shape)
        yield f"{name} covers {subject.lattice.cell_of(site)}"


def things_in(thing: object) -> list[Thing]:
    """Return what a user asked to draw as a list."""
    if isinstance(thing, Thing):
        return [thing]
    if isinstance(thing, Mapping):
        thing = thing.values()
    if isinstance(thing, str):
        raise TypeError("cannot draw a str: read it with Polyomino.parse first")
    if not isinstance(thing, Iterable):
        raise TypeError(
            "expected a shape, piece, board, puzzle, tiling or iterable of them,"
            f" not {type(thing).__name__}"
            + "; if solve() gave it, explain() says why"
            * (thing is None)
        )
    if isinstance(thing, Sized) and len(thing) > MOST_SHEET:
        raise ValueError(_TOO_MANY)
    things: list[Thing] = []
    for item in islice(thing, MOST_SHEET + 1):
        if not isinstance(item, Thing):
            raise TypeError(
                f"item {len(things)} must be a shape, piece, board, puzzle or tiling,"
                f" not {type(item).__name__}"
            )
        things.append(item)
    if len(things) > MOST_SHEET:
        raise ValueError(_TOO_MANY)
    return things


def cells_in(thing: Thing) -> int:
    return len(cells_of(thing))


def _labels(things: Sequence[Subject], options: Options) -> list[str]:
    labels = options.labels
    if labels is None:  # nothing is engraved unasked
        return ["" if options.cuts else thing.look.name or "" for thing in things]
    if isinstance(labels, str) and labels == "index":
        return [str(i + 1) for i in range(len(things))]
    if isinstance(labels, str) or callable(labels):
        return [wording(_value(thing, "labels", labels)) for thing in things]
    given = [_plain(label) for label in islice(labels, MOST_SHEET + 1)]
    if len(given) != len(things):
        found = f"{len(given):,}" if len(given) <= MOST_SHEET else "more"
        raise ValueError(f"labels must have one for each of {len(things):,} drawn, not {found}")
    for i, label in enumerate(given):
        if not isinstance(label, str | numbers.Number | None):
            raise TypeError(f"label {i} must be a string, not {type(label).__name__}")
    return list(map(wording, given))


def _values(things: Sequence[Subject], option: str, key: Key) -> list[Hashable]:
    values = [_value(thing, option, key) for thing in things]
    for value in values:
        if not isinstance(value, Hashable):
            raise TypeError(f"{option} must give hashable values, not {type(value).__name__}")
    return values


def _value(subject: Subject, option: str, key: Key) -> Any:
    if callable(key):
        return _plain(key(subject.given))
    if key == "name" and subject.look.name:
        return subject.look.name
    thing = subject.drawn
    if not isinstance(thing, Polyform):
        raise ValueError(f"a board or a tiling has no {key}: give {option} a function")
    if key == "order":
        return len(thing)
    if key in ("name", "code") and not isinstance(thing, Polyomino):
        names = ", ".join([*properties_of(thing._lattice), "order"])
        raise ValueError(f"a {thing._lattice.family} has no {key}; it has {names}")
    value = getattr(thing, key)
    return value() if key == "code" else value


def _plain(value: object) -> object:
    return value.item() if isinstance(value, np.generic) else value


def _shown(value: object) -> str:
    return "none" if value is None else wording(value)
