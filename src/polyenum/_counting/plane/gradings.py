"""Finding a column and a row for each vertex of a periodic graph.

A *grading* gives the vertex of class k in period (x, y) the number a x + b y + p[k], such that
neighbours differ by at most 1. Given the *slope* (a, b), each link limits the difference of two
offsets p. Bellman and Ford's method finds offsets within those limits, or shows that none are.

Two gradings serve as column and row. The larger the determinant of their slopes, the fewer vertices
there are in a row of a strip, and so the fewer states.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyenum._lattices.lattice import Lattice, Point, Site
from polyenum._lattices.symmetry import Matrix, determinant

Integers = NDArray[np.int64]
UNREACHED = 1 << 40


class Grading(NamedTuple):
    slope: Point
    offsets: Point  # by class; the first is 0

    @classmethod
    def of(cls, slope: Integers, offsets: Integers) -> Grading:
        return cls(tuple(slope.tolist()), tuple((offsets - offsets[0]).tolist()))

    def at(self, site: Site) -> int:
        return self.slope[0] * site[0] + self.slope[1] * site[1] + self.offsets[site[3]]

    def __neg__(self) -> Grading:
        return Grading.of(-np.array(self.slope), -np.array(self.offsets))

    def after(self, graph: Lattice, move: Matrix) -> Grading:
        """The grading that gives each vertex the number of its image, less a constant."""
        linear, images = graph.site_maps[move]
        offsets = images[:, :2] @ self.slope + np.take(self.offsets, images[:, 3])
        return Grading.of(self.slope @ linear[:2, :2], offsets)

    def rises(self, graph: Lattice) -> Integers:
        """What each of the graph's `_links` adds."""
        own, steps, other = _links(graph)
        offsets = np.array(self.offsets)
        rises: Integers = steps @ self.slope + offsets[other] - offsets[own]
        return rises


class Pair(NamedTuple):
    columns: Grading
    rows: Grading
    swaps: bool  # whether a move exchanges them, so that wide boxes hold as many shapes as tall


@cache
def _links(graph: Lattice) -> tuple[Integers, Integers, Integers]:
    """For each link, the class that it leaves, its steps along the periods, and where it ends."""
    links = np.array([(cls, *site) for cls, own in enumerate(graph.neighbours) for site in own])
    return links[:, 0], links[:, 1:3], links[:, 4]


def _likely_slopes(graph: Lattice) -> Integers:
    """A walk of n links from a vertex to a translate of it changes a grading by at most n. Two
    such walks, in different directions, leave few slopes."""
    walks: dict[Point, int] = {}
    seen = edge = {(0, 0, 0, 0)}
    for length in range(1, 2 * graph.classes):
        edge = {near for site in edge for near in graph.around(site)} - seen
        seen = seen | edge
        walks.update((site[:2], length) for site in sorted(edge) if site[3] == 0)
        for steps in itertools.product(list(walks)[:1], walks):
            if determinant(steps):
                rises = itertools.product(*(range(-walks[s], walks[s] + 1) for s in steps))
                slopes = np.array(list(rises)) @ np.linalg.inv(steps).T
                whole = np.isclose(slopes, np.rint(slopes)).all(axis=1)
                return np.array(np.rint(slopes[whole]), np.int64)
    return np.zeros((0, 2), np.int64)


def _highest(graph: Lattice, slopes: Integers, roots: Integers) -> tuple[Integers, Integers]:
    """For each slope and root, the highest offsets that give the root's class 0. Return the slopes
    that have any, and those offsets."""
    own, steps, other = _links(graph)
    room, firsts = 1 + slopes @ steps.T, np.flatnonzero(np.diff(own, prepend=-1))
    offsets = np.where(np.arange(graph.classes) == roots[:, None], 0, UNREACHED)
    for _ in range(graph.classes):
        before = offsets
        offsets = np.minimum(before, np.minimum.reduceat(before[:, other] + room, firsts, axis=1))
    settled = (offsets == before).all(axis=1)
    return slopes[settled], offsets[settled]


def _frontier(graph: Lattice, rows: Grading) -> int:
    """How many classes have a neighbour in the next row, and so must be remembered until then."""
    return len(set(_links(graph)[0][rows.rises(graph) > 0].tolist()))


@cache
def _leanest(graph: Lattice, slope: Point) -> list[Grading]:
    """Of the highest and the lowest offsets from each root, those with the least frontier."""
    slopes, roots = np.tile(slope, (graph.classes, 1)), np.arange(graph.classes)
    found = set(map(Grading.of, *_highest(graph, slopes, roots)))
    found.update(-each for each in map(Grading.of, *_highest(graph, -slopes, roots)))
    least = min(_frontier(graph, each) for each in found)
    return sorted(each for each in found if _frontier(graph, each) == least)


def _pairs(graph: Lattice, across: Point, up: Point) -> Iterator[Pair]:
    """Some with these slopes, among which is one that a move swaps if there is any."""
    yield Pair(_leanest(graph, across)[0], _leanest(graph, up)[0], False)
    for rows, move in itertools.product(_leanest(graph, up), graph.group):
        image = rows.after(graph, move)
        for columns in image, -image:
            if columns.slope == across and image.after(graph, move) in (rows, -rows):
                yield Pair(columns, rows, True)


@cache
def best_pairs(graph: Lattice, straight: bool = False) -> list[Pair]:
    """Those that make the sparsest grids, in each orientation and with the best first; or the
    `straight` ones, which follow the axes. There are none if the graph's steps are too long."""
    slopes = _likely_slopes(graph)
    slopes, _ = _highest(graph, slopes, np.zeros(len(slopes), np.int64))
    if straight:
        axes = np.transpose(graph.periods) // np.gcd.reduce(graph.periods, None)
        slopes = np.concatenate([axes, -axes])
    areas = abs(np.outer(*slopes.T) - np.outer(*slopes.T).T)
    if not areas.any():
        return []
    best = slopes[np.argwhere(areas == areas.max())]
    found = {pair for each in best.tolist() for pair in _pairs(graph, *map(tuple, each))}
    swaps = any(pair.swaps for pair in found)

    def merit(pair: Pair) -> tuple[object, ...]:
        # A vertex leaves the frontier sooner if no step goes up and to the right.
        lingers = (pair.columns.rises(graph) + pair.rows.rises(graph) == 2).any()
        numbers = itertools.chain(*pair.columns, *pair.rows)
        return _frontier(graph, pair.rows), lingers, [(max(1, abs(n)), -n) for n in numbers]

    return sorted((pair for pair in found if pair.swaps == swaps), key=merit)
