"""What a puzzle's picture shows besides its board: its clues, and the pieces left to place."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterator

from polyenum._lattices import Site
from polyenum._rendering.names import Look
from polyenum._tiling import Piece, Puzzle
from polyenum._tiling.rules import Clue, Colors


def clues_of(puzzle: Puzzle) -> dict[Site, Piece]:
    """The piece that each clue asks for. One with no name gets a number to go by."""
    site_of, rules = puzzle.board._lattice.site_of, puzzle.rules
    names = {Look.of(piece).name for piece in puzzle.pieces}
    spare = (name for name in map(str, itertools.count(1)) if name not in names)
    numbered: dict[object, Piece] = {}
    found = {}
    for clue in (rule for rule in rules if isinstance(rule, Clue)):
        piece = clue._shown(puzzle._layout, puzzle.pieces)
        if Look.of(piece).name is None:
            if (key := piece._identity()) not in numbered:
                numbered[key] = piece._but(name=next(spare))
            piece = numbered[key]
        found[site_of(clue.cell)] = piece
    return found


def crossed_colors(puzzle: Puzzle) -> list[tuple[str, str]]:
    """The pairs of colours that need a key, as they do not just let each lie on itself."""
    rules = (rule for rule in puzzle.rules if isinstance(rule, Colors))
    return [pair for rule in rules if any(a != b for a, b in rule.pairs) for pair in rule.pairs]


def pieces_left(puzzle: Puzzle) -> Iterator[tuple[Piece, int, int | None]]:
    """Each with the least and the most copies still to place. Equal ones with no name are one."""
    # Equal pieces may differ in name, so they are told apart as objects.
    used = Counter(id(piece) for piece, _ in puzzle._clues().placements)
    for index, pool in enumerate(puzzle._layout.pieces):
        for piece in puzzle._named.get(index, [pool]):
            (least, most), gone = piece._range, used[id(piece)]
            if most is None or most > gone:
                yield piece, max(0, least - gone), most and most - gone
