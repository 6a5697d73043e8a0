"""The rectangles that copies of a shape tile."""

from __future__ import annotations

import itertools

from polyenum._board import Board
from polyenum._checks.arguments import whole_number
from polyenum._lattices import CellType
from polyenum._running import Runner
from polyenum._shape import Polyform
from polyenum._tiling import Piece, Puzzle
from polyenum._tiling.puzzle import has_tiling

MOST_SIDE = 200


def rectangles(
    shape: Polyform,
    most_side: int = 16,
    *,
    kind: str = "free",
    timeout: float | None = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> list[tuple[int, int]]:
    """Each `(width, height)`, with width >= height, that copies of a flat shape tile, sorted.

    The rectangles are those of `Board.rectangle`, so for hexagons and triangles they are
    parallelograms, and for a tiling blocks of periods. One is listed if it is tiled lying or
    standing.

    Args:
        shape: The shape.
        most_side: The longest side to try, up to 200.
        kind: The moves that the copies may make.
        timeout: The seconds after which to raise `TimeoutError`.
        workers: The number of threads; by default, one for each CPU that the process may use.
        progress: Whether to show a bar; by default, for long work in a terminal or a notebook.

    Examples:
        >>> from polyenum import PENTOMINOES, rectangles
        >>> rectangles(PENTOMINOES["Y"], most_side=10)
        [(10, 5), (10, 10)]
    """
    piece, lattice = Piece(shape, kind, None), shape._lattice
    most_side = whole_number("most_side", most_side, 1, MOST_SIDE)
    if lattice.cell_type is CellType.SOLID:
        raise ValueError(f"rectangles are for flat shapes, not a {lattice.family}")
    runner = Runner(workers, progress, timeout=timeout)

    def board(width: int, height: int) -> Board:
        return Board.rectangle(width=width, height=height, family=shape.family)

    # Where a rectangle is whole periods of the lattice, two that are tiled make a third.
    joins = len(board(2, 2)) == 4 * lattice.classes
    swaps = any(lattice.site_maps[move][0][0, 0] == 0 for move in lattice.kinds[piece.kind])
    stands_alike = joins and swaps and lattice.classes == 1 and lattice.has_box
    tiled: set[tuple[int, int]] = set()

    def is_tiled(width: int, height: int) -> bool:
        if stands_alike and width < height:
            return (height, width) in tiled
        beside = ({(cut, height), (width - cut, height)} for cut in range(1, width))
        above = ({(width, cut), (width, height - cut)} for cut in range(1, height))
        if joins and any(parts <= tiled for parts in itertools.chain(beside, above)):
            return True
        if width == height == lattice.margin:
            return False  # one vertex has no sticks
        region = board(width, height)
        return len(region) % len(shape) == 0 and has_tiling(Puzzle(region, [piece]), runner.quiet())

    sides = [(w, h) for w in range(1, most_side + 1) for h in range(1, w + 1)]
    with runner.bar(len(sides)) as bar:
        for done, (width, height) in enumerate(sides):
            bar.show(done)
            for size in dict.fromkeys([(width, height), (height, width)]):
                if is_tiled(*size):
                    tiled.add(size)
    return [(w, h) for w, h in sides if (w, h) in tiled or (h, w) in tiled]
