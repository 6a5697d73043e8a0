"""Beam searches for one tiling, each wider than the last, and what they learn of the pieces.

The first attempts measure how easily each piece fits, and a piece that an attempt leaves over
counts as more awkward from then on. Turns are measured in the kernel's steps and every choice
follows from the seed, so the result does not depend on the machine.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyenum._caching import cached_property
from polyenum._kernels.beam import _beam
from polyenum._running import Control, Runner, Task
from polyenum._tiling.beam.tables import Grid, Tables
from polyenum._tiling.exact.search import ENDLESS
from polyenum._tiling.layout import Layout, Placed

MANY_PIECES = 20  # different ones; with fewer, the exhaustive methods are quick
LEAST_WORK = 50_000  # as for MOST_WORK; with less, they are set up before a beam would be
MOST_STEPS = 20_000_000  # of all ways together
MOST_GRID = 1 << 23  # cells, with the padding
MEMORY = 1 << 29  # about the most bytes that a search takes
PACE = 5_000  # its steps for each node of a race's turn, so that it has about half of the time

BIT = 64  # the units of a score in a halving of the tilings to be expected
NARROWEST, WIDEST = 16, 1 << 17  # positions in a level
ENDGAME = 16  # the last pieces, whose levels have the full width
MEASURING = 3  # attempts
CAREFREE = 3  # attempts that take the pieces of a large pool at random, for variety
SCARCE = 50  # a piece is, if it shuts in a dead pocket in all but one of so many fits


class Plan(NamedTuple):
    """Of one attempt."""

    order: NDArray[np.int32]  # in which the cells are filled
    widths: NDArray[np.int32]  # of a level, by the number of empty cells
    scarce: NDArray[np.int32]  # the pieces to lay first
    edge_cost: int  # for each unit of the empty region's perimeter
    noise: int  # a mask of the random bits that are added to a score
    salt: int
    measures: bool


def suits(layout: Layout) -> bool:
    """Whether a beam search can take a puzzle with no rules, and may be the quickest."""
    if len(layout.pieces) < MANY_PIECES or layout.work < LEAST_WORK:
        return False
    if layout.board.torus or layout.is_colored:
        return False
    stacks = [shapes for _, shapes in layout.stacks]
    longest = max((shapes.shape[1] for shapes in stacks), default=0)
    return (
        0 < longest <= _beam.MOST_CELLS
        and longest * sum(len(shapes) * shapes.shape[1] for shapes in stacks) <= MOST_STEPS
        and Grid(layout).size <= MOST_GRID
        and all(len(pieces) == 1 for pieces in layout.fitting_placed.values())
        and sum(map(len, layout.placed)) < len(layout.sites)
    )


class BeamSearch:
    """Its tables are made when it first runs. The pieces' areas must suit the board's."""

    def __init__(self, layout: Layout, seed: int | None) -> None:
        self._layout = layout
        self.tiling: list[Placed] | None = None  # if it has an answer and this is None, none exists
        self._random = np.random.default_rng([seed is None, seed or 0])
        self._beam: _beam.Beam | None = None
        self._plans, self._until = self._planned(), 0

    def run_alone(self, runner: Runner, steps: int | None) -> bool:
        """Whether it comes to an answer within about so many steps."""
        task = Task(self._run, (ENDLESS if steps is None else steps,), memory=MEMORY)
        (answered,) = runner.gather([task])
        return answered

    def turn(self, nodes: int) -> Task[bool]:
        """Its task in a round of a race."""
        return Task(self._run, (PACE * nodes,), memory=MEMORY)

    def _run(self, steps: int, control: Control) -> bool:
        if self._beam is None:
            self._beam = _beam.Beam(self._tables, control)
            self._beam.restart(next(self._plans))
        beam = self._beam
        self._until += steps
        while True:
            found, laid = beam.advance(self._until, control)
            if found:
                self.tiling = self._placements(laid)
                return True
            if not beam.is_over:
                return False
            if beam.is_whole:
                return True
            self._learn(laid)
            beam.restart(next(self._plans))

    @cached_property
    def _tables(self) -> Tables:
        return Tables(Grid(self._layout))

    def _placements(self, laid: list[tuple[int, int]]) -> list[Placed]:
        tables = self._tables
        number = {cell: index for index, cell in enumerate(tables.cells.tolist())}
        found = [(piece, cells) for cells, (piece,) in self._layout.fitting_placed.items()]
        for way, anchor in laid:
            if (piece := int(tables.owners[way])) != tables.gap:
                steps = tables.steps[way, : tables.stocks["size"][piece]].tolist()
                found.append((piece, tuple(sorted(number[anchor + step] for step in steps))))
        return found

    def _learn(self, laid: list[tuple[int, int]]) -> None:
        """Pieces that were left over are harder than they seemed."""
        tables, stocks = self._tables, self._tables.stocks
        used = np.bincount(tables.owners[[way for way, _ in laid]], minlength=len(stocks))
        tables.tallies[used < stocks["left"] - stocks["spare"], 0] /= 2

    def _planned(self) -> Iterator[Plan]:
        layout, stocks = self._layout, self._tables.stocks
        taken = {*itertools.chain(*layout.placed)}
        parts = layout.lattice.parts(s for i, s in enumerate(layout.sites) if i not in taken)
        numbers = sorted(sorted(map(layout.number.__getitem__, part)) for part in parts)
        numbers.sort(key=len)  # the largest part is the easiest to end in
        area, endgame = sum(map(len, numbers)), ENDGAME * int(stocks["size"].max())
        is_pool = stocks["spare"] @ stocks["size"] >= 2 * area
        first = CAREFREE if is_pool else 0
        left = np.arange(area + 1).clip(endgame)
        for attempt in itertools.count(-first):
            width = min(WIDEST, NARROWEST << min(max(attempt, 0), WIDEST.bit_length()))
            least = min(NARROWEST + width // 256, max(NARROWEST, 16 * WIDEST // area))
            self._weigh(is_pool)
            _, fits, dead = self._tables.tallies.T
            is_scarce = (SCARCE * (fits - dead) < fits) & (stocks["left"] > stocks["spare"])
            yield Plan(
                np.concatenate([self._ordered(part) for part in numbers]).astype(np.int32),
                (width * endgame**2 // left**2).clip(least).astype(np.int32),
                np.flatnonzero(is_scarce).astype(np.int32),
                edge_cost=0 if attempt < 0 else BIT,
                noise=8 * BIT - 1 if attempt < 0 else BIT - 1,
                salt=int(self._random.integers(1 << 63)),
                measures=0 <= attempt < MEASURING,
            )

    def _weigh(self, is_pool: bool) -> None:
        """Give each piece its worth, and the easiest, which are left at the end, a group each."""
        stocks = self._tables.stocks
        ease = np.array([_log(each) for each in self._tables.tallies[:, 0].tolist()])
        chance = self._random.integers(BIT, size=len(ease))
        stocks["worth"] = ease.max() - ease + BIT * stocks["size"] + chance
        if is_pool:  # nothing is gained by using up pieces that may be left over
            stocks["worth"][stocks["left"] == stocks["spare"]] = 0
        rank = np.argsort(np.argsort(-ease, kind="stable"))
        stocks["group"] = np.where(rank < 48, rank, 48 + rank % 16)

    def _ordered(self, part: list[int]) -> NDArray[np.int64]:
        """Across the short side, until what is left is a square that shrinks to a random corner."""
        sites = self._layout.array[part, :3] * self._random.choice([-1, 1], 3)
        sites -= sites.min(axis=0)
        return self._tables.cells[part][np.lexsort([-sites.sum(axis=1), -sites.max(axis=1)])]


def _log(value: float) -> int:
    """To base 2, in the units of a score. A library's logarithm may differ between machines."""
    return int((1 + int(value * 2**16)) ** BIT).bit_length()
