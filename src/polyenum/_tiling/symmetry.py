"""The symmetries of a board, as maps of a puzzle's placements.

Two tilings are one if a symmetry maps one to the other, each piece to a piece of its own kind. The
image of a tiling need not be a tiling: a mirror image may not be on offer, or not often enough, and
a placed piece or a rule may be in the way. A symmetry is *total* if it is sure to map every tiling
to a tiling. The total ones form a group; the others are *partial*.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from polyenum._caching import cached_property
from polyenum._kernels.constants import STOP
from polyenum._lattices.symmetry import Group, Matrix
from polyenum._running import Control
from polyenum._tiling.coloring import Coloring
from polyenum._tiling.exact.cover import Cover
from polyenum._tiling.exact.limits import paced, reserve
from polyenum._tiling.layout import BATCH, Layout

Array = NDArray[np.int64]

MOST_IMAGES = 20_000_000  # placements times symmetries, that are worth keeping to save time


class Symmetries:
    """Those among some moves. `keeps` says whether a map of the pieces leaves the rules alone, and
    each of `marks` marks some cells, which a symmetry must take to cells with the same mark.

    A placement is an orientation at an anchor, the cell of its first site. So its image is looked
    up from one cell, and the many shifts of a torus need no tables of their own.
    """

    def __init__(
        self,
        layout: Layout,
        cover: Cover,
        moves: Group,
        keeps: Callable[[Array], bool],
        marks: Sequence[Mapping[int, str]] = (),
    ) -> None:
        self._layout, self._cover, self._keeps = layout, cover, keeps
        reserve(4 * len(layout.owners) * len(layout.sites) + 200 * len(layout.placements))
        keys = zip(layout.placements, layout.colorings, strict=True)
        number = dict(zip(keys, paced(range(len(layout.placements))), strict=True))
        # The last row stands for an orientation that is not on offer.
        self._at = np.full((len(layout.owners) + 1, len(layout.sites)), -1, np.int32)
        self._laid = np.zeros((len(number), 2), np.int64)  # each one's orientation and anchor
        for batch in layout.laid():
            laid = np.column_stack(batch.ways_and_anchors())
            keys = zip(batch.placements, layout.colorings_of(batch), strict=True)
            numbers = np.array([number.get(each, -1) for each in keys], np.int64)
            self._at[laid[:, 0], laid[:, 1]] = numbers
            self._laid[numbers[numbers >= 0]] = laid[numbers >= 0]
        self._pieces = layout.owners[self._laid[:, 0]]
        self._once = [piece for piece, copies in enumerate(layout.ranges) if copies == (1, 1)]
        # An image keeps its label: its kind, and a rank among pieces of that kind that lie alike,
        # as a flat one-sided piece and its mirror image do in a box.
        self._labels: dict[int, tuple[str, int]] = {}
        self._offered: dict[tuple[str, int, bytes, Coloring], int] = {}
        for own, shapes in layout.stacks:
            for index, sites in zip(own.tolist(), map(np.ndarray.tobytes, shapes), strict=True):
                kind, rank = layout.pieces[layout.owners[index]].kind, 0
                colors = layout.site_colors[index]
                while self._offered.setdefault((kind, rank, sites, colors), index) != index:
                    rank += 1
                self._labels[index] = kind, rank
        sorts = _sorts(layout, marks)
        self._moves = [
            (move, shifts, *self._turned(move))
            for move in sorted(moves)
            if len(shifts := _shifts(layout, move, sorts))
        ]
        self._table: Array | None = None
        size = len(number) * sum(len(shifts) for _, shifts, _, _ in self._moves)
        if size <= MOST_IMAGES:
            reserve(8 * size)
            self._table = np.concatenate([*self.images(np.arange(len(number)))])
        self._weights = self._breaking()

    def _turned(self, move: Matrix) -> tuple[Array, Array]:
        """Each orientation's image, and the step from its anchor to the image's."""
        layout, count = self._layout, len(self._layout.owners)
        images, steps = np.full(count, -1), np.zeros((count, 4), np.int64)
        for own, shapes in paced(layout.stacks, 1):
            moved = layout.lattice.moved(move, shapes.reshape(-1, 4)).reshape(shapes.shape)
            moved[..., :3] -= moved[..., :3].min(axis=1, keepdims=True)
            order, rows = np.lexsort(moved.transpose(2, 0, 1)[::-1]), np.arange(len(own))
            steps[own] = shapes[rows, order[:, 0]] - shapes[:, 0]
            for index, sites in zip(own.tolist(), moved[rows[:, None], order], strict=True):
                if colors := layout.site_colors[index]:
                    colors = tuple(colors[site] for site in order[own.searchsorted(index)])
                key = *self._labels[index], sites.tobytes(), colors
                images[index] = self._offered.get(key, -1)
        if layout.board.torus:
            # Orientations that wrap onto the same cells are one, so they must move as one.
            least = self._at[:-1].view(np.uint32).min(axis=1).tolist()
            alike: defaultdict[int, set[int]] = defaultdict(set)
            for index, placement in enumerate(least):
                alike[placement].add(index)
            for same in map(list, alike.values()):
                if set(images[same].tolist()) != alike[least[images[same[0]]]]:
                    images[same] = -1
        return images, steps

    def images(self, placements: Array) -> Iterator[Array]:
        """Blocks with a row for each symmetry: the images of some placements, or -1 for none."""
        if self._table is not None:
            yield self._table[:, placements]
            return
        layout, (own, anchors) = self._layout, self._laid[placements].T
        for move, shifts, turned, steps in self._moves:
            sites = layout.lattice.moved(move, layout.array[anchors] + steps[own])
            for some in _batches(shifts, len(sites)):
                yield self._at[turned[own], layout.numbers(sites + some[:, None])].astype(np.int64)

    def maps(self) -> Iterator[Array]:
        """For each symmetry, the images of all placements."""
        for block in self.images(np.arange(len(self._laid))):
            yield from (block[row] for row in paced(range(len(block)), 1))

    def is_total(self, images: Array) -> bool:
        pieces, ranges = np.arange(len(self._layout.pieces)), self._layout.ranges
        if images.min(initial=0) < 0:
            return False
        pieces[self._pieces] = self._pieces[images]
        return (
            np.array_equal(pieces[self._pieces], self._pieces[images])
            and [ranges[piece] for piece in pieces] == ranges
            and set(images[self._placed].tolist()) == set(self._placed)
            and {frozenset(images[[*own]].tolist()) for own in self._demands} == self._demands
            and np.array_equal(self._allowed[images], self._allowed)
            and self._keeps(pieces)
        )

    def may_fix(self, images: Array) -> bool:
        """False if a piece that is used once maps to itself, and none of its placements does."""
        moves = (images >= 0) & (self._pieces[images] != self._pieces)
        hopeful = set(self._pieces[moves | (images == np.arange(len(images)))].tolist())
        return hopeful.issuperset(self._once)

    @cached_property
    def _placed(self) -> list[int]:
        placed, placements = self._layout.placed, self._layout.placements
        return [i for i, (_, cells) in enumerate(placements if placed else ()) if cells in placed]

    @cached_property
    def _allowed(self) -> NDArray[np.bool_]:
        """For each placement, whether the rules have left it."""
        allowed = np.full(len(self._laid), len(self._cover.options) == len(self._laid))
        if not allowed.all():
            allowed[[*self._cover.option_of]] = True
        return allowed

    @cached_property
    def _demands(self) -> set[frozenset[int]]:
        """For each optional cell that a rule wants covered, the placements over it."""
        layout, bounds = self._layout, self._cover.bounds
        wanted = (
            cell for cell in map(layout.number.__getitem__, layout.optional) if bounds[cell][0]
        )
        return {
            frozenset(i for i, (_, cells) in enumerate(paced(layout.placements)) if cell in cells)
            for cell in wanted
        }

    def _breaking(self) -> Array:
        """Keeps one placement from each orbit of a piece that is used exactly once, weighed by the
        orbit's size. The others weigh 0, as does the extra one at the end, which -1 finds."""
        weights = ones = np.append(np.ones(len(self._laid), np.int64), 0)
        if self._table is None or not self._once:
            return weights
        group, best = np.flatnonzero([self.is_total(each) for each in self.maps()]), (0, 0)
        for piece in paced(self._once, 1):
            own = np.flatnonzero(self._pieces == piece)
            images = self._table[group[:, None], own]
            orbits = images[(self._pieces[images] == piece).all(axis=1)].min(axis=0)
            if len(firsts := own[orbits == own]) == len(own):
                continue
            # The greatest saving, roughly; and then the piece that the search will place first.
            if (score := (round(len(own) / len(firsts)), -len(firsts))) > best:
                best, weights = score, ones.copy()
                weights[own], weights[firsts] = 0, np.bincount(orbits)[firsts]
        return weights

    def broken(self, cover: Cover, weighed: bool = True) -> Cover:
        """The problem with fewer solutions, each of which stands for as many as it weighs."""
        weights = (self._weights if weighed else np.sign(self._weights)).tolist()
        options = []
        for option in paced(cover.options):
            weight = weights[option.placements[0]] if option.placements else 1
            if weight:
                options.append(option if weight == 1 else option._replace(weight=weight))
        return replace(cover, options=options)

    def is_first(self, placements: Sequence[int], control: Control) -> bool:
        """Whether a solution is the least of its images that solve the broken problem too."""
        chosen = np.array(placements, np.int64)
        for images in self.images(chosen) if placements else ():
            images.sort(axis=1)
            differing = (images != chosen).argmax(axis=1)
            less = images[images[np.arange(len(images)), differing] < chosen[differing]]
            less = less[self._weights[less].all(axis=1)]
            if control[STOP] or any(self._cover.is_solved_by(row.tolist()) for row in less):
                return False
        return True


def _batches(shifts: Array, sites: int) -> Iterator[Array]:
    step = 1 + BATCH // (1 + sites)
    return (shifts[start : start + step] for start in paced(range(0, len(shifts), step), 1))


def _sorts(layout: Layout, marks: Sequence[Mapping[int, str]]) -> Array:
    """A number for each cell, equal for those alike in marks and in being optional; then -1,
    which a site off the board finds."""
    sorts = [int(site in layout.board._optional) for site in layout.sites]
    for own in filter(None, marks):
        seen: dict[tuple[int, str | None], int] = {}
        sorts = [seen.setdefault((n, own.get(cell)), len(seen)) for cell, n in enumerate(sorts)]
    return np.array([*sorts, -1])


def _shifts(layout: Layout, move: Matrix, sorts: Array) -> Array:
    """Those that lay the moved board on itself, with each cell on one of its own sort."""
    sites, torus = layout.array, layout.board._torus
    moved = layout.lattice.moved(move, sites)
    if torus is None:
        shifts = (sites.min(axis=0) - moved.min(axis=0))[None] * (1, 1, 1, 0)
    elif not torus.is_kept_by(layout.lattice, move):
        return sites[:0]
    else:
        shifts = sites[sites[:, 3] == moved[0, 3]] - moved[0]
        is_whole = len(sites) == torus.width * torus.height * layout.lattice.classes
        if is_whole and not np.ptp(sorts[:-1]):
            return np.asarray(shifts)
    kept = (
        some[(sorts[layout.numbers(moved + some[:, None])] == sorts[:-1]).all(axis=1)]
        for some in _batches(shifts, len(sites))
    )
    return np.concatenate([sites[:0], *kept])
