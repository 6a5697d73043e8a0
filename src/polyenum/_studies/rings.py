"""Rings of copies round a shape: the proof that it does not tile, and its coronas.

A ring is the copies that touch what is already laid, and it covers every cell that does. Rings may
leave holes. Coronas are rings that leave none, though the last may be allowed to.

Searches here are generators, which yield the kernel's work after each step, so that they can take
turns with others.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Generator, Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from polyenum._caching import cached_property
from polyenum._kernels.constants import STOP
from polyenum._kernels.rings._rings import Surrounder
from polyenum._lattices import CellType, Lattice, Site
from polyenum._running import Control
from polyenum._running.task import new_control
from polyenum._shape import Polyform
from polyenum._tiling import Piece

MOST_CELLS = 100
FIRST_WORK = 1 << 21  # of a search, before it pays to test pairs of copies
PAIRS_WORK = 8  # for each unit of a search that did not end
CALL_WORK = 1 << 14  # what a call of the kernel costs beside its search

Copy = tuple[int, int, int]  # its translation, and the number of its orientation or form
FIRST = (0, 0, 0)
FlatSite = tuple[int, int, int]  # x, y and class
Patch = list[tuple[int, int, int, int]]  # each copy, and its ring


def checked_piece(shape: Polyform, kind: str) -> Piece:
    piece = Piece(shape, kind, None)
    if shape._lattice.cell_type is not CellType.TILE:
        family = shape._lattice.family
        raise ValueError(f"the plane is covered by flat shapes of cells, not a {family}")
    if len(shape) > MOST_CELLS:
        raise ValueError(f"a shape to cover the plane with has at most {MOST_CELLS} cells")
    return piece


class Rings:
    """Lays one ring after another, up to `most`. The first copy may lie in any one way, since a
    move of a patch is a patch.

    Coronas are laid alongside for each of `outer_holes`: the numbers, in rising order, of last
    rings that may leave holes.
    """

    def __init__(
        self, piece: Piece, outer_holes: Sequence[int] = (), most: float = math.inf
    ) -> None:
        self.piece, self.lattice = piece, piece.shape._lattice
        sites = np.array([form._sites() for form in piece.shape.orientations(piece.kind)])
        sites[..., :2] -= sites[..., :2].min(axis=1, keepdims=True)
        self.sites, self.forms = sites, np.ascontiguousarray(sites[..., [0, 1, 3]], np.int32)
        self.bans = np.zeros((len(sites), 0, 3), np.int32)  # for each form, at any rank
        self.laid, self.is_stuck = 0, False  # stuck if no more rings can be laid
        self.coronas = {holes: [(*FIRST, 0)] for holes in outer_holes}  # the most so far
        self._most = most
        self._banned: set[Copy] = set()
        self._kept: dict[Copy, int] = {}  # the most rings that were laid with each neighbour
        self._control, self._steps = new_control(), self._climb()

    def advance(self, most: float, work: int, control: Control) -> None:
        """Go on towards `most` rings, for about so much work."""
        self._control, most, banned = control, min(most, self._most), len(self._banned)
        while work > 0 and self.laid < most and not self.is_stuck and not control[STOP]:
            work -= next(self._steps, 0)
        if len(self._banned) > banned:
            pairs = np.unique(np.concatenate([self._pairs[n] for n in self._banned]), axis=0)
            self.bans = np.ascontiguousarray(pairs[:, 1:]).reshape(len(self.forms), -1, 3)

    def count(self, outer_holes: int) -> int:
        """The most coronas so far."""
        return max(ring for *_, ring in self.coronas[outer_holes])

    def has_all_coronas(self) -> bool:
        return self.is_stuck or all(self.count(holes) < self.laid for holes in self.coronas)

    def _climb(self) -> Iterator[int]:
        while (yield from self._lay(self.laid + 1, self.laid + 1)):
            for holes in self.coronas:
                if self.count(holes) == self.laid and (
                    patch := (yield from self._lay(self.laid + 1, holes))
                ):
                    self.coronas.update({more: patch for more in self.coronas if more >= holes})
            self.laid += 1
            yield 0
        self.is_stuck = True

    def _lay(self, rings: int, outer_holes: int) -> Generator[int, None, Patch]:
        """A patch of so many rings, which is empty if there is none."""
        work = FIRST_WORK
        while (patch := (yield from self._search([FIRST], rings, outer_holes, work))) is None:
            for rank in range(1, rings + 1):
                patch = yield from self._test_pairs(rank, PAIRS_WORK * work)
            if patch and outer_holes == rings:
                break
            work *= 2
        return patch

    def _search(
        self, fixed: list[Copy], rings: int, outer_holes: int, work: int
    ) -> Generator[int, None, Patch | None]:
        patch, spent = self.surrounder.surround(fixed, rings, outer_holes, work, self._control)
        for x, y, form, ring in patch or ():
            if ring == 1:
                self._kept[x, y, form] = max(rings, self._kept.get((x, y, form), 0))
        yield spent + CALL_WORK
        return patch

    def _test_pairs(self, rank: int, work: int) -> Generator[int, None, Patch]:
        """Ban the neighbours with which the first copy cannot have `rank` rings, as far as about
        so much work shows. The ban holds wherever a copy needs so many. Gives any patch found."""

        def is_open(copy: Copy) -> bool:
            return copy not in self._banned and self._kept.get(copy, 0) < rank

        left, found = [*filter(is_open, self._pairs)], []
        for copy in filter(is_open, left):
            patch = yield from self._search([FIRST, copy], rank, rank, work // len(left))
            if patch:
                found = patch
            elif patch is not None:
                self.surrounder.ban(rank, self._pairs[copy])
                self._banned.add(copy)
        return found

    @cached_property
    def halos(self) -> list[list[FlatSite]]:
        """For each form, the cells that touch it."""
        owns = ({*map(tuple, form)} for form in self.forms.tolist())
        return [sorted(_touched(self.lattice, own)) for own in owns]

    @cached_property
    def surrounder(self) -> Surrounder:
        return Surrounder(self.forms, np.array(self.halos, np.int32), *_sides(self.lattice))

    def form_of(self, sites: NDArray[np.int64]) -> Copy:
        """The copy that has these sites."""
        x, y = sites[:, :2].min(axis=0).tolist()
        return x, y, self._numbers[frozenset(map(tuple, (sites - (x, y, 0, 0)).tolist()))]

    @cached_property
    def _numbers(self) -> dict[frozenset[Site], int]:
        return {frozenset(map(tuple, form)): f for f, form in enumerate(self.sites.tolist())}

    @cached_property
    def _pairs(self) -> dict[Copy, NDArray[np.int32]]:
        """For each copy that touches the first, the images of the two by every move: the first
        one's form, and where the other then lies from it."""
        lattice, forms = self.lattice, self.forms.tolist()
        sites = [(f, *site) for f, form in enumerate(forms) for site in form]

        def meeting(cells: list[FlatSite]) -> set[Copy]:
            return {(x - i, y - j, f) for x, y, own in cells for f, i, j, k in sites if k == own}

        neighbours = sorted(meeting(self.halos[0]) - meeting(forms[0]))
        places, own = np.array(neighbours)[:, :2], np.array(neighbours)[:, 2]
        images = []
        for move in lattice.kinds[self.piece.kind]:
            moved = np.array([self.form_of(lattice.moved(move, form)) for form in self.sites])
            shifts = places @ lattice.site_maps[move][0][:2, :2].T + moved[own, :2] - moved[0, :2]
            images.append(np.c_[np.full(len(own), moved[0, 2]), shifts, moved[own, 2]])
        return dict(zip(neighbours, np.stack(images, axis=1).astype(np.int32), strict=True))

    @cached_property
    def unbalanced(self) -> int | None:
        """Rings that cannot be laid because every copy has too many cells of some classes.

        The moves permute the classes, so all copies have equally many cells of an orbit of them.
        Copies that cover the scarce cells in a block of m by m sites lie in a block that is two
        spans wider, which has too few of the others if m is large. A search is slow to see that.
        """
        lattice = self.lattice
        images = [lattice.site_maps[move][1][:, 3] for move in lattice.kinds[self.piece.kind]]
        orbits = np.min(images, axis=0)
        cells = np.bincount(orbits[self.forms[0, :, 2]], minlength=lattice.classes)
        shares = cells[orbits] / np.bincount(orbits)[orbits]  # of a copy, for each class
        few, many = math.sqrt(shares.min()), math.sqrt(shares.max())
        if few == many:
            return None
        side = math.floor(2 * int(self.forms[..., :2].max()) * few / (many - few)) + 2
        return 2 * side * _stride(lattice)


def _touched(lattice: Lattice, sites: set[FlatSite]) -> set[FlatSite]:
    """The other sites that touch some."""
    touching = lattice.touching
    return {(x + i, y + j, k) for x, y, own in sites for i, j, _, k in touching[own]} - sites


def _stride(lattice: Lattice) -> int:
    """Steps enough to take any cell to the next of its class along an axis, or to another class."""
    most, period = 2, {(0, 0, cls) for cls in range(lattice.classes)}
    for cls in range(lattice.classes):
        wanted, near = {(1, 0, cls), (0, 1, cls), *period}, {(0, 0, cls)}
        for steps in itertools.count(1):
            near |= _touched(lattice, near)
            if wanted <= near:
                most = max(most, steps)
                break
    return most


@cache
def _sides(lattice: Lattice) -> tuple[NDArray[np.int32], int]:
    """For each class, the sites across its sides, repeated so that all have as many; and the most
    steps along an axis between cells that touch."""
    most = max(map(len, lattice.across_sides))
    beside = np.array([np.resize(sites, (most, 4)) for sites in lattice.across_sides])
    reach = int(abs(np.concatenate(lattice.touching)[:, :2]).max())
    return np.ascontiguousarray(beside[..., [0, 1, 3]], np.int32), reach
