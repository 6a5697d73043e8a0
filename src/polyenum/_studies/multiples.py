"""The smallest figure that each of two shapes tiles."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from polyenum._checks.arguments import whole_number
from polyenum._kernels.multiples import _multiples
from polyenum._lattices import Site
from polyenum._running import Control, Runner, Task
from polyenum._running.shares import WHOLE_TREE, Share, deal
from polyenum._shape import Polyform
from polyenum._studies.numbering import Numbering
from polyenum._tiling import Piece, Tiling
from polyenum._validation import check_alike

MOST_COPIES = 64
MOST_CELLS = 100  # of each shape
MOST_NUMBERS = 1 << 28  # sites in the kernel's box, at a byte each
SHARES = 16  # of a search, whatever the workers, so that its result is always the same
FEW_COPIES = 6  # in both tilings: a search that is over in a moment, and so is not divided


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
    check_alike(a._lattice, b._lattice)
    if max(len(a), len(b)) > MOST_CELLS:
        raise ValueError(f"common_multiple takes shapes of at most {MOST_CELLS} cells")
    runner, unit = Runner(workers, progress, timeout=timeout), math.lcm(len(a), len(b))
    areas = range(unit, most_copies * min(len(a), len(b)) + 1, unit)
    search = _MultipleSearch(pieces, max(areas, default=0))

    with runner.bar(1.0) as bar:
        for area in areas:
            is_small = area // len(a) + area // len(b) <= FEW_COPIES
            shares = [WHOLE_TREE] if is_small else deal(2, SHARES)
            tasks = [Task(search.run, (area, share), memory=search.numbers) for share in shares]
            for found, done in runner.batches(tasks):
                if found:
                    return found
                bar.show(done * (area == areas[-1]))  # each area takes far longer than all before
    return None


class _MultipleSearch:
    """The kernel's tables, for a box that holds every site within reach of the first copy."""

    def __init__(self, pieces: tuple[Piece, Piece], area: int) -> None:
        self._pieces, self._lattice = pieces, pieces[0].shape._lattice
        self._forms = [[form._sites() for form in p.shape.orientations(p.kind)] for p in pieces]
        spans = [int(np.ptp(np.array(forms)[..., :3])) for forms in self._forms]
        copies = [area // len(piece.shape) + 1 for piece in pieces]  # with one that is tried
        reach = sum(span * number for span, number in zip(spans, copies, strict=True))
        self._middle = reach * (np.arange(3) < self._lattice.dimension)
        self._classes = 1 << (self._lattice.classes - 1).bit_length()
        self._box = Numbering(2 * self._middle + 1, self._classes)
        if self._box.size > MOST_NUMBERS:
            raise ValueError("so many copies of these shapes reach too far; lower most_copies")
        self.numbers = 1 << (self._box.size - 1).bit_length()
        self._tables = [self._table(forms) for forms in self._forms]

    def _table(self, forms: list[list[Site]]) -> tuple[NDArray[np.int32], NDArray[np.uint32]]:
        """Each way to cover a cell, by its class."""
        cells = self._box.numbers(forms)
        steps = (cells[:, None] - cells[..., None]).reshape(cells.size, -1)
        classes = cells.ravel() % self._classes
        starts = np.append(0, np.cumsum(np.bincount(classes, minlength=self._classes)))
        return starts.astype(np.int32), steps[np.argsort(classes, kind="stable")].astype(np.uint32)

    def run(self, area: int, share: Share, control: Control) -> tuple[Tiling, Tiling] | None:
        # The first copy may lie in any one way, since both shapes have the same moves.
        origin = int(self._box.numbers([*self._middle, self._forms[0][0][0][3]]))
        found = _multiples.search(
            self._tables, self.numbers, self._classes, origin, area, share, control
        )
        if found is None:
            return None
        sites = self._box.sites(found)
        sites[..., :3] -= sites[0, :, :3].min(axis=0)
        first, second = (
            Tiling._of(self._lattice, piece, own.reshape(-1, len(piece.shape), 4))
            for piece, own in zip(self._pieces, sites, strict=True)
        )
        return first, second
