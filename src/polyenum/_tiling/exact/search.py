"""Searches for the solutions of an exact-cover problem, which can be paused and resumed."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np

from polyenum._kernels.constants import STOP
from polyenum._kernels.cover import _cover
from polyenum._running import Control
from polyenum._running.shares import WHOLE_TREE, Share
from polyenum._tiling.exact.cover import Cover
from polyenum._tiling.exact.sweep import sweeper

# Says whether the placements of a solution keep the rules that the search does not know.
Check = Callable[[Sequence[int], Control], bool]

BATCH = 128  # solutions between looks at a search
FRONTIER_MEMORY = 1 << 30  # bytes: the kernel's largest table of dead states, while it grows
ENDLESS = 1 << 62


class ExactSearch:
    """Its kernel is made when it first runs. A seed shuffles the options."""

    def __init__(self, cover: Cover, seed: Sequence[int] | None = None) -> None:
        self.cover, self._seed = cover, seed
        self.finished, self.share_done, self.nodes = False, 0.0, 0
        self._order: list[int] = []
        self._kernel: _cover.Solver | _cover.Sweep | None = None

    @property
    def memory(self) -> int:
        """About the bytes that it takes."""
        raise NotImplementedError

    def _make(
        self, control: Control, random: np.random.Generator | None
    ) -> tuple[_cover.Solver | _cover.Sweep, list[int]]:
        raise NotImplementedError

    def _begun(self, control: Control) -> _cover.Solver | _cover.Sweep:
        if self._kernel is None:
            random = None if self._seed is None else np.random.default_rng(self._seed)
            self._kernel, self._order = self._make(control, random)
        return self._kernel

    def _note(self, kernel: _cover.Solver | _cover.Sweep) -> None:
        self.finished, self.nodes = kernel.finished, kernel.nodes
        self.share_done = kernel.share_done

    def find(self, most: int, nodes: int, control: Control) -> list[list[int]]:
        """The options of each of the next solutions."""
        kernel = self._begun(control)
        found = kernel.find(most, nodes, control)
        self._note(kernel)
        return [[self._order[index] for index in chosen] for chosen in found]

    def passing(
        self, check: Check | None, most: int, nodes: int, control: Control
    ) -> list[list[int]]:
        found = self.find(most, nodes, control)
        if check is None:
            return found
        placements = self.cover.placements
        return [each for each in found if not control[STOP] and check(placements(each), control)]

    def first(self, check: Check | None, nodes: int, control: Control) -> list[int] | None:
        last = self.nodes + nodes
        while not (self.finished or control[STOP] or self.nodes >= last):
            if found := self.passing(check, 1, last - self.nodes, control):
                return found[0]
        return None

    def tally(self, check: Check | None, most: int, nodes: int, control: Control) -> int:
        """The weight of the next solutions that pass, stopping soon after it reaches `most`."""
        total, last, options = 0, self.nodes + nodes, self.cover.options
        while not (self.finished or control[STOP] or self.nodes >= last or total >= most):
            for chosen in self.passing(check, min(BATCH, most - total), last - self.nodes, control):
                total += math.prod(options[index].weight for index in chosen)
        return total


class Backtracker(ExactSearch):
    """Backtracks on the item with the fewest options."""

    def __init__(
        self, cover: Cover, share: Share = WHOLE_TREE, seed: Sequence[int] | None = None
    ) -> None:
        super().__init__(cover, seed)
        self._share = share

    @property
    def memory(self) -> int:
        return self.cover.memory

    def _make(
        self, control: Control, random: np.random.Generator | None
    ) -> tuple[_cover.Solver, list[int]]:
        solver, order = self.cover.solver(control, random)
        solver.deal(*self._share)
        return solver, order

    def count(self, nodes: int, control: Control, quickly: bool = False) -> int:
        """Counting `quickly` may run far past the nodes, and then no solution can be found."""
        is_new, solver = self._kernel is None, self._begun(control)
        assert isinstance(solver, _cover.Solver)
        if quickly and is_new:
            solver.use_endgames()
        found = solver.count(nodes, control)
        self._note(solver)
        return found


class FrontierSearch(ExactSearch):
    """Takes the sweep's steps depth first, and remembers the states that led nowhere."""

    def __init__(self, cover: Cover, seed: Sequence[int] | None = None) -> None:
        super().__init__(cover, seed)
        self.finished = cover.is_hopeless

    @property
    def memory(self) -> int:
        return FRONTIER_MEMORY

    def _make(
        self, control: Control, random: np.random.Generator | None
    ) -> tuple[_cover.Sweep, list[int]]:
        return sweeper(self.cover, control, random)


def first_solution(cover: Cover, control: Control) -> list[int] | None:
    """The options of one solution, found on the calling thread."""
    return Backtracker(cover).first(None, ENDLESS, control)
