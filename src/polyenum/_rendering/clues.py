"""What a puzzle's picture shows besides its board: the pieces that are left to place."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from polyenum._tiling import Piece, Puzzle


def pieces_left(puzzle: Puzzle) -> Iterator[tuple[Piece, int, int | None]]:
    """Each with the least and the most copies still to place. Equal ones with no name are one."""
    # Equal pieces may differ in name, so they are told apart as objects.
    used = Counter(id(piece) for piece, _ in puzzle._clues().placements)
    for index, pool in enumerate(puzzle._layout.pieces):
        for piece in puzzle._named.get(index, [pool]):
            (least, most), gone = piece._range, used[id(piece)]
            if most is None or most > gone:
                yield piece, max(0, least - gone), most and most - gone
