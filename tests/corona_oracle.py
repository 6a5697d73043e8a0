"""Checks a set of coronas by Kaplan's definitions (arXiv:2105.09438), from polygons alone.

The shape is corona 0. Each later corona is the copies that touch the patch so far, even at a
corner, and it covers every cell that touches that patch. No corona leaves a hole, but for Hh
the last one may. A hole is a bounded set of empty cells, joined by their sides.
"""

import itertools
from functools import cache

import polyenum as pe
from polyenum._lattices import lattice_of

from polygon_oracle import NEAR, Polygons

UP = 0.75**0.5
SQUARES = [[(0, 0), (1, 0), (1, 1), (0, 1)]], [(1, 0), (0, 1)]
GRIDS = {
    "polyomino": SQUARES,
    "polyking": SQUARES,
    "polyknight": SQUARES,
    "checkered-polyomino": SQUARES,
    "polyhex": (
        [[(UP, 0.5), (0, 1), (-UP, 0.5), (-UP, -0.5), (0, -1), (UP, -0.5)]],
        [(2 * UP, 0), (UP, 1.5)],
    ),
    "polyiamond": (
        [[(0, 0), (1, 0), (0.5, UP)], [(1, 0), (1.5, UP), (0.5, UP)]],
        [(1, 0), (0.5, UP)],
    ),
}


class Grid(Polygons):
    def __init__(self, tiles, periods):
        super().__init__(tiles, periods, span=3)
        cells = list(itertools.product(range(-3, 4), range(-3, 4), range(len(tiles))))
        self.meeting = [
            [cell for cell in cells if self.polygon(own).distance(self.polygon(cell)) < NEAR]
            for own in self.first_cells
        ]

    def halo(self, cells):
        """The other cells that share a point with some."""
        return {(x + i, y + j, k) for x, y, own in cells for i, j, k in self.meeting[own]} - cells

    def has_hole(self, cells):
        xs, ys, _ = zip(*cells, strict=True)
        spans = (range(min(axis) - 4, max(axis) + 5) for axis in (xs, ys))
        empty = set(itertools.product(*spans, range(len(self.tiles)))) - cells
        outside = [cell for cell in empty if not min(xs) <= cell[0] <= max(xs)]
        outside += [cell for cell in empty if not min(ys) <= cell[1] <= max(ys)]
        empty.difference_update(outside)
        while outside:
            reached = empty.intersection(self.around(outside.pop()))
            empty -= reached
            outside += reached
        return bool(empty)


@cache
def grid_of(family):
    if family in GRIDS:
        return Grid(*GRIDS[family])
    described = pe.Family._of(lattice_of(family))
    if described.steps:
        return Grid(*SQUARES)
    return Grid(described.tiles, described.periods)


def with_classes(cells):
    return frozenset((*cell, 0)[:3] for cell in cells)


def check_copies(coronas, shape, kind="free", outer_holes=False):
    """`coronas` has a list of copies for each corona from 0, and a copy is a list of cells."""
    grid = grid_of(shape.family)
    geometric = kind in ("free", "one-sided", "fixed")
    forms = grid.orbit(with_classes(shape.cells), kind if geometric else "free")
    assert len(coronas[0]) == 1, "corona 0 is one copy"
    patch = set()
    for number, corona in enumerate(coronas):
        halo = grid.halo(patch)
        for cells in corona:
            copy = with_classes(cells)
            assert len(cells) == len(shape), f"{cells} is no copy"
            assert grid.slid(copy) in forms, f"{cells} is no copy"
            if not geometric or shape.family == "checkered-polyomino":
                # Polygons know neither the other kinds nor colours, so the library is asked.
                own = pe.Polyform(cells, shape.family)
                assert own in shape.orientations(kind), f"{cells} is no copy"
            assert patch.isdisjoint(copy), f"{cells} overlaps another copy"
            assert number == 0 or halo & copy, f"{cells} does not touch corona {number - 1}"
            patch |= copy
        assert halo <= patch, f"corona {number} leaves {min(halo - patch)} bare"
        if number and not (outer_holes and number == len(coronas) - 1):
            assert not grid.has_hole(patch), f"corona {number} has a hole"


def check_coronas(tiling, shape, number, kind="free", outer_holes=False):
    """The tiling is the shape and just so many coronas, which its `numbers` tell apart."""
    assert set(tiling.numbers) == set(range(number + 1)), f"there are not {number} coronas"
    coronas = [[] for _ in range(number + 1)]
    for own, placement in zip(tiling.numbers, tiling.placements, strict=True):
        coronas[own].append(placement.cells)
    check_copies(coronas, shape, kind, outer_holes)
    covered = [cell for placement in tiling.placements for cell in placement.cells]
    assert sorted(covered) == sorted(tiling.board.cells)
