"""An exact-cover problem, with no geometry in it."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyenum._caching import cached_property
from polyenum._kernels.constants import MEMORY
from polyenum._kernels.cover import _cover
from polyenum._running import Control
from polyenum._running.kinds import Digested, as_json
from polyenum._tiling.exact.limits import paced

NO_LINK = (-1, -1)


class Option(NamedTuple):
    uses: dict[int, int]  # the units that it takes of each item
    placements: tuple[int, ...]  # that it stands for, by their numbers in the layout
    link: tuple[int, int] = NO_LINK  # two points that it joins, numbered from 0
    weight: int = 1  # how many solutions each one with this option stands for


class Arrays(NamedTuple):
    """A problem as kernels take it. All but the first end in a row of padding, as a kernel takes
    the address of each one's first row."""

    bounds: NDArray[np.int32]
    starts: NDArray[np.int32]  # of each option's uses
    uses: NDArray[np.int32]  # an item and its units a row
    weights: NDArray[np.int32]
    links: NDArray[np.int32]

    @staticmethod
    def plain(bounds: Sequence[tuple[int, int]], options: Sequence[Sequence[int]]) -> Arrays:
        """Each option uses one unit of each of its items, has no link and weighs 1."""
        rows = len(options) + 1
        starts = np.fromiter(accumulate(map(len, options), initial=0), np.int32, rows)
        uses = np.ones((starts[-1] + 1, 2), np.int32)
        uses[:-1, 0] = _joined(options)
        weights, links = np.ones(rows, np.int32), np.full((rows, 2), -1, np.int32)
        return Arrays(_joined(bounds).reshape(-1, 2), starts, uses, weights, links)


@dataclass(eq=False)
class Cover(Digested):
    """Choose options so that the use of each item is within its bounds.

    Every option must use an item whose most is 1, as a cell is. If `loops` is set, no point may
    end more than two chosen links, and a solution closes exactly that many loops of links, the
    last of them with its last option.
    """

    bounds: list[tuple[int, int]] = field(default_factory=list)  # each item's least and most
    options: list[Option] = field(default_factory=list)
    loops: int | None = None
    swept: int = 0  # the first items, which a sweep takes in order: each option has one of them

    def add_item(self, least: int, most: int) -> int:
        self.bounds.append((least, most))
        return len(self.bounds) - 1

    def with_options(self, options: Sequence[Option]) -> Cover:
        """The same items with other options, less any that overflow an item alone."""
        most = [most for _, most in self.bounds]
        fitting = [o for o in paced(options) if all(n <= most[item] for item, n in o.uses.items())]
        return replace(self, bounds=list(self.bounds), options=fitting)

    def merged(self, groups: Sequence[Sequence[int]]) -> Cover:
        """The problem whose options are whole groups of these. It does not follow links."""
        options = []
        for group in paced(groups):
            uses: Counter[int] = Counter()
            for index in group:
                uses.update(self.options[index].uses)
            options.append(Option(uses, self.placements(group)))
        return replace(self.with_options(options), loops=None)

    def with_gaps(self, most: int) -> Cover:
        """The problem in which at most so many of the swept items stay unused.

        Each gap is an option, so that a search sees a hole as soon as it is made.
        """
        spare = [item for item in range(self.swept) if not self.bounds[item][0]]
        if most >= len(spare):
            return self
        gap = len(self.bounds)
        gaps = [Option({item: 1, gap: 1}, ()) for item in spare if most]
        bounds = [(1, 1)] * self.swept + self.bounds[self.swept :] + [(0, most)]
        return replace(self, bounds=bounds, options=self.options + gaps)

    def placements(self, chosen: Iterable[int]) -> tuple[int, ...]:
        return tuple(sorted(chain.from_iterable(self.options[i].placements for i in chosen)))

    @cached_property
    def option_of(self) -> dict[int, Option]:
        """For a problem in which each option is one placement."""
        return {option.placements[0]: option for option in self.options}

    def is_solved_by(self, placements: Iterable[int]) -> bool:
        used = [0] * len(self.bounds)
        for option in map(self.option_of.get, placements):
            if option is None:
                return False
            for item, units in option.uses.items():
                used[item] += units
        return all(least <= n <= most for n, (least, most) in zip(used, self.bounds, strict=True))

    @cached_property
    def arrays(self) -> Arrays:
        """The problem must not change after this."""
        padded = [*self.options, Option({0: 0}, (), weight=0)]
        uses = [option.uses for option in padded]
        return Arrays(
            _joined(self.bounds).reshape(-1, 2),
            np.fromiter(accumulate(map(len, uses), initial=0), np.int32, len(uses)),
            np.column_stack([_joined(paced(uses)), _joined(map(dict.values, paced(uses)))]),
            np.array([option.weight for option in padded], np.int32),
            _joined([option.link for option in padded]).reshape(-1, 2),
        )

    @cached_property
    def digest(self) -> str:
        placements = [option.placements for option in self.options]  # which a check sees
        found = hashlib.sha256(
            as_json([self.loops, self.swept, len(self.bounds), placements]).encode()
        )
        for array in self.arrays:
            found.update(array.astype("<i4").tobytes())
        return found.hexdigest()[:32]

    @property
    def is_hopeless(self) -> bool:
        """Whether some wanted item is in no option."""
        uses = np.bincount(self.arrays.uses[:-1, 0], minlength=len(self.bounds))
        return bool(self.arrays.bounds[uses == 0, 0].any())

    @property
    def memory(self) -> int:
        """About the bytes that a search takes. Asking makes the arrays, where a timeout is seen."""
        return len(self.bounds) * len(self.arrays.weights) // 2

    def solver(
        self, control: Control, random: np.random.Generator | None = None
    ) -> tuple[_cover.Solver, list[int]]:
        """A new search, perhaps shuffled, and the option that each of its numbers stands for."""
        bounds, starts, uses, weights, links = self.arrays
        order = np.arange(len(self.options))
        if random is not None:
            order, items = random.permutation(order), random.permutation(len(bounds))
            lengths = np.diff(starts)[order]
            ends = np.cumsum(lengths)
            rows = np.repeat(starts[order] - ends + lengths, lengths) + np.arange(len(uses) - 1)
            starts, uses = np.append(0, ends).astype(np.int32), uses[np.append(rows, -1)]
            uses[:, 0], bounds = items[uses[:, 0]], bounds[np.argsort(items)]
            weights, links = weights[np.append(order, -1)], links[np.append(order, -1)]
        loops = -1 if self.loops is None else self.loops
        solver = _cover.Solver(bounds, starts, uses, weights, links, loops, int(control[MEMORY]))
        return solver, order.tolist()


def _joined(rows: Iterable[Iterable[int]]) -> NDArray[np.int32]:
    return np.fromiter(chain.from_iterable(rows), np.int32)
