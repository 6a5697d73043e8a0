"""Whether copies of a shape tile the plane: a torus that they tile, or rings that they cannot lay.

No bound on either is known, so the two searches take turns. Their effort is counted in the
kernel's steps, not in seconds, so that the answer is always the same.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from polyenum._caching import cached_property
from polyenum._kernels.constants import STOP
from polyenum._kernels.torus import _torus
from polyenum._lattices import CellType, Lattice, Site
from polyenum._lattices.torus import Torus
from polyenum._running import Control, Runner, Task
from polyenum._shape import Polyform
from polyenum._tiling import Piece, Tiling
from polyenum._tiling.exact.search import ENDLESS
from polyenum._tiling.periodic import PlaneTiling

MOST_CELLS = 100
TORI = 128  # in one task
FIRST_WORK = 1 << 21  # of the kernel, on rings: some milliseconds
BANS_WORK = 1 << 25  # from which it pays to test pairs of copies

Copy = tuple[int, int, int]  # its translation, and the number of its orientation or form
FIRST = (0, 0, 0)
FlatSite = tuple[int, int, int]  # x, y and class


def tile_plane(
    shape: Polyform,
    kind: str = "free",
    *,
    timeout: float | None = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> Tiling | None:
    """A periodic tiling of the plane by copies of a shape, or None if no tiling can exist.

    The tiling's board is a torus, perhaps skew, with as few copies as any. None is a proof: some
    number of rings of copies cannot be laid round the shape. No method is known that decides every
    shape, so without a `timeout` the search may never end.

    Args:
        shape: A flat shape of at most 100 cells, not of sticks.
        kind: The moves that the copies may make.
        timeout: The seconds after which to raise `TimeoutError`.
        workers: The number of threads; by default, one for each CPU that the process may use.
        progress: Whether to show a bar; by default, for long work if stderr is a terminal.

    Examples:
        >>> from polyenum import PENTOMINOES, tile_plane
        >>> len(tile_plane(PENTOMINOES["U"]).placements)
        2
        >>> print(tile_plane(PENTOMINOES["U"], "fixed"))
        None
    """
    proof = decide_plane(shape, kind, timeout=timeout, workers=workers, progress=progress)
    return proof if isinstance(proof, Tiling) else None


def decide_plane(
    shape: Polyform,
    kind: str = "free",
    *,
    timeout: float | None = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> Tiling | int:
    """A tiling of a torus, or a number of rings that cannot be laid, not always the least."""
    piece = Piece(shape, kind, None)
    if shape._lattice.cell_type is not CellType.TILE:
        raise ValueError(f"tile_plane is for flat shapes of cells, not a {shape._lattice.family}")
    if len(shape) > MOST_CELLS:
        raise ValueError(f"tile_plane takes shapes of at most {MOST_CELLS} cells")
    runner, copies = Runner(workers, progress, timeout=timeout), _Copies(piece)
    quiet, spent, due = runner.quiet(), 0, FIRST_WORK
    with runner.bar(1.0) as bar:
        for number in itertools.count(1):
            tori = copies.tori(number)
            tasks = [Task(copies.tile, (tori[i : i + TORI],)) for i in range(0, len(tori), TORI)]
            for (tiling, work), done in runner.batches(tasks):
                if tiling is not None:
                    return tiling
                spent += work
                bar.show(1 - 1 / (number + done))  # the end is not known
            # Most shapes that tile need one or two copies. An unfinished ring starts afresh, so
            # it waits until it can have twice the work.
            if number == 2 or spent >= due:
                (rings,) = quiet.gather([Task(copies.surround, (2 * number, max(spent, due)))])
                if rings := rings or copies.unbalanced_rings():
                    return rings
                due = 2 * max(spent, due)
    raise AssertionError("the numbers of copies have no end")


class _Copies:
    """The first copy may lie in any one way, since a move of a tiling is a tiling."""

    def __init__(self, piece: Piece) -> None:
        self._piece, self._lattice = piece, piece.shape._lattice
        sites = np.array([form._sites() for form in piece.shape.orientations(piece.kind)])
        sites[..., :2] -= sites[..., :2].min(axis=1, keepdims=True)
        self._forms = np.ascontiguousarray(sites[..., [0, 1, 3]], np.int32)
        self._sites, self._span = sites, int(sites[..., :2].max())
        self._bans = np.zeros((len(sites), 0, 3), np.int32)  # neighbours that are in no tiling
        self._reach = 1  # the steps round a pair that are tested
        self._margin = 0  # the rings round a pair that the bans take for granted
        self._steps = 1  # the fewest that have not been covered

    def tori(self, copies: int) -> Sequence[Torus]:
        """Every torus with room for just so many."""
        area, rest = divmod(copies * len(self._piece.shape), self._lattice.classes)
        widths = [] if rest else [width for width in range(1, area + 1) if area % width == 0]
        widths.sort(key=lambda width: width + area // width)  # a plump one is easier to read
        return [Torus(width, area // width, shift) for width in widths for shift in range(width)]

    def tile(self, tori: Sequence[Torus], control: Control) -> tuple[Tiling | None, int]:
        """A tiling of the first torus that has one, and the work done."""
        spent, lattice = 0, self._lattice
        for torus in tori:
            wanted = np.ones((torus.height, torus.width, lattice.classes), np.uint8)
            found, work = _torus.cover(
                self._forms, wanted, torus.shift, [FIRST], self._bans, ENDLESS, control
            )
            spent += work
            if found:
                y, x, classes = np.unravel_index(found, wanted.shape)
                copies = np.stack([x, y, 0 * x, classes], axis=-1)
                return PlaneTiling._of(lattice, self._piece, copies, torus), spent
            if control[STOP]:
                break
        return None, spent

    def surround(self, most_steps: int, work: int, control: Control) -> int | None:
        """A number of rings that cannot be laid, if about so much work shows one.

        So many rings would cover every cell within so many steps of the first copy. The bans hold
        among those copies if the margin's rings lie round them too.
        """
        if work >= BANS_WORK:
            self._find_bans(8 * work, control)
        while self._steps <= most_steps:
            is_possible, spent = self._surrounds([FIRST], self._steps, work, control)
            if is_possible is None:
                break
            if not is_possible:
                return self._steps + self._margin
            self._steps, work = self._steps + 1, work - spent
        return None

    def _surrounds(
        self, fixed: list[Copy], steps: int, work: int, control: Control
    ) -> tuple[bool | None, int]:
        """Whether the cells within some steps of some copies can be covered; None if not known."""
        x, y, classes = np.array(list(self._near(fixed, steps))).T
        # The torus is so large that copies over those cells cannot touch round the back.
        apart = 1 + max(2, int(abs(np.concatenate(_touching(self._lattice))[:, :2]).max()))
        height, width = (int(np.ptp(axis)) + 2 * self._span + apart for axis in (y, x))
        wanted = np.zeros((height, width, self._lattice.classes), np.uint8)
        wanted[y % height, x % width, classes] = 1
        found, spent = _torus.cover(self._forms, wanted, 0, fixed, self._bans, work, control)
        return None if not found and (spent > work or control[STOP]) else bool(found), spent

    def _near(self, copies: list[Copy], steps: int) -> set[FlatSite]:
        own = {(x + i, y + j, k) for x, y, f in copies for i, j, k in self._forms[f].tolist()}
        return next(itertools.islice(_growing(self._lattice, own), steps, None))

    @cached_property
    def _neighbours(self) -> list[Copy]:
        """The copies that touch the first."""

        def meeting(cells: set[FlatSite]) -> set[Copy]:
            sites = [(f, *site) for f, form in enumerate(self._forms.tolist()) for site in form]
            return {(x - i, y - j, f) for x, y, own in cells for f, i, j, k in sites if k == own}

        return sorted(meeting(self._near([FIRST], 1)) - meeting(self._near([FIRST], 0)))

    def _find_bans(self, work: int, control: Control) -> None:
        """Ban each neighbour with which the first copy cannot be surrounded, pass after pass.

        When a pass has surrounded every pair that is left, the next looks one step further.
        """
        while work > 0:
            banned = set(map(tuple, self._bans[0].tolist()))
            left = [copy for copy in self._neighbours if copy not in banned]
            share = work // (len(left) + 1)
            if not left or share < 8 * self._forms.size * self._span**2:
                return  # too little even to list the placements
            answers = {}
            for copy in left:
                if control[STOP]:
                    return
                answers[copy], spent = self._surrounds([FIRST, copy], self._reach, share, control)
                work -= spent
            if found := [copy for copy in left if answers[copy] is False]:
                self._bans = self._moved([*banned, *found])
                self._margin, self._steps = self._margin + self._reach, 1
            elif None in answers.values():
                return
            else:
                self._reach += 1

    def _moved(self, neighbours: list[Copy]) -> NDArray[np.int32]:
        """For each form, the images of some neighbours of the first, by every move onto it."""
        lattice, copies = self._lattice, np.array(neighbours)
        numbers = {frozenset(map(tuple, form)): f for f, form in enumerate(self._sites.tolist())}
        images: list[set[Copy]] = [set() for _ in numbers]
        for move in lattice.kinds[self._piece.kind]:
            moved = np.array([lattice.moved(move, form) for form in self._sites])
            corners = moved[..., :2].min(axis=1)
            moved[..., :2] -= corners[:, None]
            forms = np.array([numbers[frozenset(map(tuple, form))] for form in moved.tolist()])
            places = copies[:, :2] @ lattice.site_maps[move][0][:2, :2].T
            places += corners[copies[:, 2]] - corners[0]
            images[forms[0]].update(map(tuple, np.c_[places, forms[copies[:, 2]]].tolist()))
        return np.array([sorted(each) for each in images], np.int32)

    def unbalanced_rings(self) -> int | None:
        """Rings that cannot be laid because every copy has too many cells of some classes.

        The moves permute the classes, so all copies have equally many cells of an orbit of them.
        Copies that cover the scarce cells in a block of m by m sites lie in a block that is two
        spans wider, which has too few of the others if m is large. A search is slow to see that.
        """
        lattice = self._lattice
        images = [lattice.site_maps[move][1][:, 3] for move in lattice.kinds[self._piece.kind]]
        orbits = np.min(images, axis=0)
        cells = np.bincount(orbits[self._forms[0, :, 2]], minlength=lattice.classes)
        shares = cells[orbits] / np.bincount(orbits)[orbits]  # of a copy, for each class
        few, many = math.sqrt(shares.min()), math.sqrt(shares.max())
        if few == many:
            return None
        side = math.floor(2 * self._span * few / (many - few)) + 2
        return 2 * side * _stride(lattice)


def _growing(lattice: Lattice, sites: set[FlatSite]) -> Iterator[set[FlatSite]]:
    """The sites within no steps of some, within one, and so on."""
    touching, edge = _touching(lattice), sites
    while True:
        yield sites
        edge = {(x + i, y + j, k) for x, y, own in edge for i, j, _, k in touching[own]} - sites
        sites = sites | edge


def _stride(lattice: Lattice) -> int:
    """Steps enough to take any cell to the next of its class along an axis, or to another class."""
    most, period = 2, {(0, 0, cls) for cls in range(lattice.classes)}
    for cls in range(lattice.classes):
        wanted = {(1, 0, cls), (0, 1, cls), *period}
        rings = enumerate(_growing(lattice, {(0, 0, cls)}))
        most = max(most, next(steps for steps, near in rings if wanted <= near))
    return most


@cache
def _touching(lattice: Lattice) -> list[tuple[Site, ...]]:
    """For each class, the sites that share a vertex with its cell at the origin."""
    return [lattice.sharing(cls, tile, 1) for cls, tile in enumerate(lattice.tiles)]
