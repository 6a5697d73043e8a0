"""A patch of a periodic tiling: whole pieces that cover a rectangle round one period."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from polyenum._board import Board
from polyenum._geometry.outline import regions
from polyenum._lattices import Site
from polyenum._lattices.regions import MOST_BOARD_CELLS
from polyenum._rendering.figure import steps_of
from polyenum._tiling.periodic import PlaneTiling
from polyenum._tiling.tiling import Placement, Tiling

_LEAST_REACH = 4  # from the middle to a side, in cells


@dataclass(frozen=True, repr=False)
class Patch(Tiling):
    period: int = 0  # so many of the first placements make one period


class _Copy(NamedTuple):
    """A placement of the torus, moved by a period."""

    placement: int
    dx: int
    dy: int


class _Repeats:
    def __init__(self, tiling: PlaneTiling) -> None:
        self.board, self.lattice = tiling.board, tiling.board._lattice
        self.pieces = tiling._unwrapped()
        self.owners = {
            self.board._wrap(site): (i, site) for i, own in enumerate(self.pieces) for site in own
        }
        self.steps = steps_of(self.lattice)

    def copy_at(self, site: Site) -> _Copy:
        i, (x, y, _, _) = self.owners[self.board._wrap(site)]
        return _Copy(i, site[0] - x, site[1] - y)

    def sites(self, *copies: _Copy) -> list[Site]:
        return [(x + dx, y + dy, z, c) for i, dx, dy in copies for x, y, z, c in self.pieces[i]]

    def around(self, site: Site) -> list[Site]:
        """Steps may leave out the cells beside one, and never reach some of the pieces."""
        if not self.lattice.steps:
            return self.lattice.around(site)
        x, y, z, cls = site
        return [(x + dx, y + dy, z, other) for dx, dy, _, other in self.lattice.across_sides[cls]]

    def period(self) -> list[_Copy]:
        """A copy of each placement, chosen in turn to share most sides with those before."""
        contacts = Counter([_Copy(0, 0, 0)])
        chosen: dict[int, _Copy] = {}
        while contacts:
            ((copy, _),) = contacts.most_common(1)
            chosen[copy.placement] = copy
            for site in self.sites(copy):
                contacts.update(map(self.copy_at, self.around(site)))
            contacts = Counter({c: n for c, n in contacts.items() if c.placement not in chosen})
        return list(chosen.values())

    def window(self, period: Sequence[_Copy]) -> list[Site]:
        """The sites of a rectangle that holds the period and its nearest repeats on every side."""
        torus = self.board._torus
        assert torus
        u, v = np.array([torus.period(1, 0), torus.period(0, 1)]) @ self.steps
        # The two shortest periods, by Lagrange's reduction.
        while np.hypot(*(v := v - round(u @ v / (u @ u)) * u)) < np.hypot(*u) - 1e-6:
            u, v = v, u
        points = np.array(self.sites(*period))[:, :2] @ self.steps
        middle = (points.min(axis=0) + points.max(axis=0)) / 2
        reach = np.maximum(np.ptp(points, axis=0) / 2 + np.maximum(abs(u), abs(v)), _LEAST_REACH)
        reach = np.maximum(reach, reach.max() / 2) + 1e-6
        corners = middle + reach * [(-1, -1), (-1, 1), (1, -1), (1, 1)]
        sites = np.array(list(self._box(np.rint(corners @ np.linalg.inv(self.steps)).tolist())))
        inside = (abs(sites[:, :2] @ self.steps - middle) <= reach).all(axis=1)
        return list(map(tuple, sites[inside].tolist()))

    def enclosed(self, sites: Sequence[Site]) -> list[Site]:
        """The holes among some sites, which would look like gaps in the tiling."""
        box = set(self._box(sites))
        gaps = regions(self.lattice, sorted(box.difference(sites)))
        holes = (gap for gap in gaps if all(box.issuperset(self.around(site)) for site in gap))
        return [site for hole in holes for site in hole]

    def _box(self, points: Sequence[Sequence[float]]) -> Iterator[Site]:
        """The sites round some points, with a margin."""
        xs, ys, *_ = zip(*points, strict=True)
        across, up = (range(int(min(axis)) - 2, int(max(axis)) + 3) for axis in (xs, ys))
        if len(across) * len(up) * self.lattice.classes > MOST_BOARD_CELLS:
            raise ValueError(f"a patch of the plane spans at most {MOST_BOARD_CELLS:,} cells")
        return itertools.product(across, up, [0], range(self.lattice.classes))


def patch_of(tiling: PlaneTiling) -> Patch:
    plane = _Repeats(tiling)
    period = plane.period()
    copies = set(map(plane.copy_at, plane.window(period)))
    copies.update(map(plane.copy_at, plane.enclosed(plane.sites(*copies))))
    laid = [*period, *sorted(copies.difference(period))]
    placements = tuple(
        Placement(
            tiling.placements[copy.placement].piece,
            tuple(sorted(map(plane.lattice.cell_of, plane.sites(copy)))),
        )
        for copy in laid
    )
    return Patch(Board._of(plane.lattice, plane.sites(*laid)), placements, period=len(period))
