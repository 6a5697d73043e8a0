"""The smallest figure that each of two shapes tiles."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from polyenum._board import Board
from polyenum._checks.arguments import whole_number
from polyenum._kernels.multiples import _multiples
from polyenum._lattices import Lattice, Site
from polyenum._running import Control, Runner, Task
from polyenum._running.shares import WHOLE_TREE, Share, deal
from polyenum._shape import Polyform
from polyenum._tiling import Piece, Placement, Tiling

MOST_COPIES = 64
MOST_CELLS = 100  # of each shape
MOST_NUMBERS = 1 << 28  # bytes in the kernel's window
SHARES = 16  # of a search, whatever the workers, so that its result is always the same
FEW_COPIES = 6  # in both layers: a search that is over in a moment, and so is not divided

Layers = list[list[int]]


def common_multiple(
    a: Polyform,
    b: Polyform,
    most_copies: int = 4,
    *,
    kind: str | None = None,
    timeout: float | None = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> tuple[Tiling, Tiling] | None:
    """A tiling by `a` and one by `b` of a smallest figure that both tile. It may have holes.

    Args:
        a: A shape of at most 100 cells.
        b: Another, of the same family.
        most_copies: Of either shape, up to 64. The result is None if no figure has so few.
        kind: The moves that the copies may make; by default, those of a real piece.
        timeout: The seconds after which to raise `TimeoutError`.
        workers: The number of threads; by default, one for each CPU that the process may use.
        progress: Whether to show a bar; by default, for long work in a terminal or a notebook.

    Examples:
        >>> from polyenum import PENTOMINOES, common_multiple
        >>> by_l, by_t = common_multiple(PENTOMINOES["L"], PENTOMINOES["T"])
        >>> by_l.board == by_t.board, len(by_l.placements)
        (True, 2)
        >>> print(common_multiple(PENTOMINOES["I"], PENTOMINOES["X"]))
        None
    """
    pieces = Piece(a, kind, None), Piece(b, kind, None)
    most_copies = whole_number("most_copies", most_copies, 1, MOST_COPIES)
    if a.family != b.family:
        raise ValueError(f"the shapes must be of one family, not a {a.family} and a {b.family}")
    if max(len(a), len(b)) > MOST_CELLS:
        raise ValueError(f"common_multiple takes shapes of at most {MOST_CELLS} cells")
    runner, unit = Runner(workers, progress, timeout=timeout), math.lcm(len(a), len(b))
    areas = range(unit, most_copies * min(len(a), len(b)) + 1, unit)
    window = _Window(pieces, max(areas, default=0))

    def rounds() -> Iterator[tuple[list[Task[Layers | None]], float]]:
        for area in areas:
            is_small = area // len(a) + area // len(b) <= FEW_COPIES
            shares = [WHOLE_TREE] if is_small else deal(2, SHARES)
            for first in range(0, len(shares), runner.workers):
                some = shares[first : first + runner.workers]
                tasks = [Task(window.search, (area, s), memory=window.numbers) for s in some]
                # Each area takes far longer than all before it.
                yield tasks, first / len(shares) * (area == areas[-1])

    found = next(filter(None, runner.rounds(rounds())), None)
    return None if found is None else window.tilings(found)


class _Window:
    """Numbers the sites within reach of the first copy, so that a step is an addition."""

    def __init__(self, pieces: tuple[Piece, Piece], area: int) -> None:
        self._pieces, self._lattice = pieces, pieces[0].shape._lattice
        self._forms = [[form._sites() for form in p.shape.orientations(p.kind)] for p in pieces]
        spans = [int(np.ptp(np.array(forms)[..., :3])) for forms in self._forms]
        copies = [area // len(piece.shape) + 1 for piece in pieces]  # with one that is tried
        self._reach = sum(span * number for span, number in zip(spans, copies, strict=True))
        self._classes = 1 << (self._lattice.classes - 1).bit_length()
        self._shape = (*[2 * self._reach + 1] * self._lattice.dimension, self._classes)
        if math.prod(self._shape) > MOST_NUMBERS:
            raise ValueError("so many copies of these shapes reach too far; lower most_copies")
        self.numbers = 1 << (math.prod(self._shape) - 1).bit_length()
        self._tables = [self._table(forms) for forms in self._forms]

    def _number(self, sites: Sequence[Site]) -> NDArray[np.intp]:
        *axes, classes = np.array(sites).T
        places = (*(axis + self._reach for axis in axes[: self._lattice.dimension]), classes)
        return np.asarray(np.ravel_multi_index(places, self._shape))

    def _table(self, forms: list[list[Site]]) -> tuple[NDArray[np.int32], NDArray[np.uint32]]:
        """Each way to cover a cell, by its class."""
        cells = np.array([self._number(sites) for sites in forms])
        steps = (cells[:, None] - cells[..., None]).reshape(cells.size, -1)
        classes = cells.ravel() % self._classes
        starts = np.append(0, np.cumsum(np.bincount(classes, minlength=self._classes)))
        return starts.astype(np.int32), steps[np.argsort(classes, kind="stable")].astype(np.uint32)

    def search(self, area: int, share: Share, control: Control) -> Layers | None:
        # The first copy may lie in any one way, since both shapes have the same moves.
        (origin,) = self._number([(0, 0, 0, self._forms[0][0][0][3])]).tolist()
        return _multiples.search(
            self._tables, self.numbers, self._classes, origin, area, share, control
        )

    def tilings(self, layers: Layers) -> tuple[Tiling, Tiling]:
        lattice, sites = self._lattice, np.zeros((2, len(layers[0]), 4), np.int64)
        *axes, sites[..., 3] = np.unravel_index(layers, self._shape)
        for number, axis in enumerate(axes):
            sites[..., number] = axis - axis.min()
        board = Board._of(lattice, map(tuple, sites[0].tolist()))
        first, second = (
            _tiling(board, lattice, piece, own.reshape(-1, len(piece.shape), 4).tolist())
            for piece, own in zip(self._pieces, sites, strict=True)
        )
        return first, second


def _tiling(board: Board, lattice: Lattice, piece: Piece, copies: list[list[list[int]]]) -> Tiling:
    cells = (tuple(sorted(lattice.cell_of((x, y, z, c)) for x, y, z, c in own)) for own in copies)
    return Tiling(board, tuple(Placement(piece, own) for own in sorted(cells)))
