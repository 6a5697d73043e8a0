"""Whatever a user may draw, brought to a shape, a board or a tiling with its names and text."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import Any, NamedTuple

from polyenum._board import Board
from polyenum._lattices import Lattice, Site
from polyenum._rendering.clues import clues_of
from polyenum._rendering.names import Look
from polyenum._rendering.options import Highlight, cells_to_highlight
from polyenum._rendering.patch import patch_of
from polyenum._shape import Polyform
from polyenum._tiling import Piece, Puzzle, Tiling
from polyenum._tiling.periodic import PlaneTiling
from polyenum._tiling.piece import MOST_PIECES
from polyenum._tiling.rules import Colors

Thing = Polyform | Piece | Board | Tiling | Puzzle
CellLabels = Mapping[Site, str]


class Subject(NamedTuple):
    given: Thing  # what a user's function is called with
    drawn: Polyform | Board | Tiling
    look: Look = Look()
    cell_labels: CellLabels = MappingProxyType({})
    highlight: frozenset[Site] = frozenset()
    clues: Mapping[Site, Piece] = MappingProxyType({})
    cell_colors: Mapping[Site, str] = MappingProxyType({})

    @property
    def lattice(self) -> Lattice:
        return cells_of(self.drawn)._lattice

    @property
    def pieces(self) -> Sequence[Piece]:
        """A puzzle counts those not yet placed, so that its clues have its answer's letters."""
        if isinstance(self.given, Puzzle):
            return self.given.pieces
        return [piece for piece, _ in getattr(self.drawn, "placements", ())]


def cells_of(thing: Thing) -> Polyform | Board:
    if isinstance(thing, Piece):
        return thing.shape
    return thing.board if isinstance(thing, Tiling | Puzzle) else thing


def copies_to_make(piece: Piece) -> int:
    """Enough for any tiling."""
    if (most := piece._range[1]) is None:
        raise ValueError(
            "a piece with any number of copies cannot be printed or cut; save a tiling"
        )
    if most > MOST_PIECES:
        raise ValueError(f"a file holds at most {MOST_PIECES:,} copies of a piece")
    return most


def subjects_of(things: Sequence[Thing], cell_labels: Mapping[Any, str]) -> list[Subject]:
    """Each takes the labels of its cells, and a board those of its gaps. Any other is a mistake."""
    subjects = list(map(_subject, things))
    if not cell_labels:
        return subjects
    unused = dict.fromkeys(cell_labels)
    sites: dict[Lattice, dict[Any, Site]] = {}
    for i, subject in enumerate(subjects):
        whole, lattice = cells_of(subject.drawn), subject.lattice
        if lattice not in sites:
            sites[lattice] = {cell: lattice.site_of(cell) for cell in cell_labels}
        if isinstance(whole, Board):
            whole = _with_windows(whole, sites[lattice].values())
            drawn = subject.drawn
            subject = subject._replace(
                drawn=replace(drawn, board=whole) if isinstance(drawn, Tiling) else whole
            )
        own = {}
        for cell, site in _within(whole, sites[lattice]).items():
            unused.pop(cell, None)
            own[site] = cell_labels[cell]
        subjects[i] = subject._replace(cell_labels={s: text for s, text in own.items() if text})
    if subjects and unused:
        raise _no_cell("cell_labels", next(iter(unused)))
    return subjects


def with_highlights(subjects: Sequence[Subject], highlight: Highlight) -> list[Subject]:
    """Each takes those of the cells that it has. A function gives each its own."""
    if callable(highlight):
        return [
            with_highlights([subject], cells_to_highlight(highlight(subject.given)))[0]
            for subject in subjects
        ]
    if not (cells := list(highlight)):
        return list(subjects)
    lattices = {subject.lattice for subject in subjects}
    sites = {lattice: dict(enumerate(map(lattice.site_of, cells))) for lattice in lattices}
    found = [_within(cells_of(subject.drawn), sites[subject.lattice]) for subject in subjects]
    if subjects and (unused := set(range(len(cells))).difference(*found)):
        raise _no_cell("highlight", cells[min(unused)])
    pairs = zip(subjects, found, strict=True)
    return [subject._replace(highlight=frozenset(own.values())) for subject, own in pairs]


def _within(whole: Polyform | Board, sites: Mapping[Any, Site]) -> dict[Any, Site]:
    members: Collection[Site]
    if isinstance(whole, Board):
        members, sites = whole._members, {key: whole._wrap(site) for key, site in sites.items()}
    else:
        members = set(whole._sites())
    return {key: site for key, site in sites.items() if site in members}


def _no_cell(option: str, cell: object) -> ValueError:
    return ValueError(
        f"{option} has {cell}, which is no cell of what is drawn;"
        " x runs right and y up, as in its `cells`"
    )


def _with_windows(board: Board, labelled: Iterable[Site]) -> Board:
    """The board with an empty cell at each labelled gap in its box, as for a calendar's date."""
    gaps = set(map(board._wrap, labelled)) - board._members
    for axis in range(3) if gaps else ():
        own = [site[axis] for site in board._sites]
        least, most = min(own), max(own)
        gaps = {site for site in gaps if least <= site[axis] <= most}
    if not gaps:
        return board
    optional = board._optional | gaps
    return Board._of(board._lattice, board._sites, optional, board._torus, board._letters())


def _subject(thing: Thing) -> Subject:
    if isinstance(thing, Piece):
        return _colored(Subject(thing, thing.shape, Look.of(thing)), thing.cell_colors)
    if isinstance(thing, Puzzle):
        colors = (each for rule in thing.rules if isinstance(rule, Colors) for each in rule.cells)
        return _colored(Subject(thing, thing._clues(), clues=clues_of(thing)), colors)
    if isinstance(thing, PlaneTiling):
        return Subject(thing, patch_of(thing))
    subject = Subject(thing, thing)
    return _colored(subject, thing.cell_colors) if isinstance(thing, Tiling) else subject


def _colored(subject: Subject, colors: Iterable[tuple[Any, str]]) -> Subject:
    site_of = subject.lattice.site_of
    return subject._replace(cell_colors={site_of(cell): color for cell, color in colors})
