"""A lattice divided by a group of its symmetries: the graph on which symmetric shapes grow.

A group of moves may sit on the lattice in several ways, as a half turn may be about a cell, a
vertex or an edge. For each such placement, the orbits of cells are put in order: by distance from
the centre or axis, then by height along the axis. A shape's first orbit is its root. Shapes that
differ by a slide along the axis are the same, so only one root of each slide is used.

For example, take polyominoes with a half turn about the middle of an edge. A letter is an orbit,
and a capital is its first cell:

    C D f          A touches a, its own image: a link to itself whose *voltage* is the half turn.
    B A a b        It touches B and D with no turn, and f, the image of F: a link to F with the
      F d c        half turn as its voltage.

Orbits that are joined make one shape only if the voltages round their cycles generate the group.
{A, B} does, by the loop at A, and is the straight tetromino. {B, C} is two separate dominoes.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyenum._lattices import FINE, Lattice
from polyenum._lattices.symmetry import (
    Group,
    Matrix,
    axis_dimension,
    identity_first,
    normalizer,
    products,
)

Array = NDArray[np.int64]


class Quotient(NamedTuple):
    """A voltage graph, with a vertex for each orbit."""

    links: NDArray[np.int32]  # for each orbit, those that its first cell touches; -1 pads
    voltages: NDArray[np.uint8]  # the move from that orbit's first cell to the one touched
    sizes: NDArray[np.int32]
    roots: NDArray[np.int32]
    products: NDArray[np.uint8]  # the group's multiplication table; move 0 is the identity


def _points(ranges: Sequence[range]) -> Array:
    """All the points of a box. A flat one has a third coordinate, as sites do."""
    ranges = [*ranges, range(1)][: max(3, len(ranges))]
    points: Array = np.indices(list(map(len, ranges))).reshape(len(ranges), -1).T
    points *= [each.step for each in ranges]
    points += [each.start for each in ranges]
    return points


def _affine(lattice: Lattice, moves: Sequence[Matrix]) -> tuple[Array, Array]:
    """Each move's matrix on positions, and what it then adds, in FINE units."""
    linear = np.array([lattice.site_maps[move][0] for move in moves])
    first, middles = np.array([lattice.site_maps[move][1][0] for move in moves]), lattice.middles
    return linear, FINE * first[:, :-1] + middles[first[:, -1]] - linear @ middles[0]


def _shifts(linear: Array, offsets: Array, centres: Array) -> Array:
    """For each centre, the shifts that make the moves keep it, one after another in a row."""
    shifts = centres[:, None] - np.einsum("gij,cj->cgi", linear, centres) - offsets
    return np.array(shifts).reshape(len(centres), -1)


@cache
def _placed(lattice: Lattice, group: Group) -> tuple[list[tuple[Array, Array]], dict[bytes, int]]:
    """The placements, and the number of the one that each row of shifts is a translate of."""
    linear, offsets = _affine(lattice, identity_first(group))
    # Moves that only swap and reverse the periods have their centres at halves of them.
    halves = (abs(linear).sum(axis=1) == 1).all() and not offsets.any()
    centres = _points([range(0, FINE, FINE // 2 if halves else 1)] * lattice.dimension)
    shifts = _shifts(linear, offsets, centres)
    whole = (shifts % FINE == 0).all(axis=1)
    slides = _points([range(-1, 2) if halves else range(-2, 3)] * lattice.dimension)
    steps = _shifts(linear, 0 * offsets, slides)
    numbers: dict[bytes, int] = {}
    found: list[tuple[Array, Array]] = []
    for centre, shift in zip(centres[whole], shifts[whole] // FINE, strict=True):
        if shift.tobytes() not in numbers:
            numbers.update(dict.fromkeys((row.tobytes() for row in shift + steps), len(found)))
            found.append((centre, shift.reshape(len(group), -1)))
    return found, numbers


def placements(lattice: Lattice, group: Group) -> list[tuple[Array, Array]]:
    """Each way to place the group: a centre, in FINE units, and the shift after each move.
    There is none if the group holds a glide."""
    return _placed(lattice, group)[0]


@cache
def geometry(lattice: Lattice) -> tuple[Array, Array, int]:
    """The middle of each class's cell in FINE units, a metric that every move keeps, and the
    square of the longest step between neighbours."""
    middles = lattice.middles
    linear = np.array([linear for linear, _ in lattice.site_maps.values()])
    metric = np.einsum("gki,gkj->ij", linear, linear)
    metric //= np.gcd.reduce(metric, None)
    steps = [
        FINE * np.array(site[:-1]) + middles[site[-1]] - middles[cls]
        for cls, sites in enumerate(lattice.neighbours)
        for site in sites
    ]
    return middles, metric, max(int(step @ metric @ step) for step in steps)


@cache
def alike_placements(lattice: Lattice, group: Group) -> dict[int, int]:
    """The first of each set of placements that the lattice's moves exchange, and their number."""
    own = _affine(lattice, identity_first(group))
    linear, shifts = _affine(lattice, normalizer(group, lattice.group))
    numbers, found = _placed(lattice, group)[1], {}
    for number, (centre, _) in enumerate(placements(lattice, group)):
        images = (linear @ centre + shifts) % FINE
        images = images[np.unique(_numbered(images), return_index=True)[1]]
        alike = {numbers[row.tobytes()] for row in _shifts(*own, images) // FINE}
        if number == min(alike):
            found[number] = len(alike)
    return found


def _farthest_root(group: Group, order: int) -> float:
    """In steps, how far from the axis a shape's nearest cell can be."""
    along, dimension = axis_dimension(group), len(next(iter(group)))
    if dimension - along <= 1:
        return (dimension - along) / 2  # some step crosses a mirror
    # Seen from the axis, the shape goes at least half way round it. It goes right round if there
    # are only two dimensions across, or if each cell has an image just opposite.
    opposite = any(np.trace(move) == 2 * along - dimension for move in group)
    angle = (2 * math.pi if opposite or dimension - along == 2 else math.pi) / max(order, 2)
    return 0.5 / math.sin(angle / 2)


def _squared(lattice: Lattice, vectors: Array) -> Array:
    return np.einsum("ij,ij->i", vectors @ geometry(lattice)[1], vectors)  # type: ignore[no-any-return]


def _numbered(rows: Array) -> Array:
    """One number for each row, in the rows' order."""
    rows = rows - rows.min(axis=0, initial=0)
    rows //= np.maximum(1, np.gcd.reduce(rows))
    return np.array(np.ravel_multi_index(tuple(rows.T), rows.max(axis=0, initial=0) + 1))


class _Region:
    """The cells that a symmetric shape of an order can reach, numbered, and how the group acts.

    An orbit is reached if a path of orbits leads to it from near the axis, with no more cells than
    the order. Each orbit counts as `least_size` cells at least.
    """

    def __init__(
        self, lattice: Lattice, group: Group, placement: int, order: int, least_size: int = 1
    ) -> None:
        self.lattice, self.moves = lattice, identity_first(group)
        self._centre, shifts = placements(lattice, group)[placement]
        self._linear = np.array([lattice.site_maps[move][0] for move in self.moves])
        self._origins = np.array([lattice.site_maps[move][1] for move in self.moves])
        self._origins[..., :-1] += shifts[:, None]
        degree = max(map(len, lattice.neighbours))
        self._links = np.array([(own * degree)[:degree] for own in lattice.neighbours])
        radix = 1 << 56 // len(self._centre)  # far more than any side
        self._digits = np.append(lattice.classes * radix ** np.arange(len(self._centre)), 1)

        starts = self._near_axis(_farthest_root(group, order))
        reached = self._images(self._reached(starts, order, least_size)).reshape(
            -1, starts.shape[1]
        )
        self._codes, first = np.unique(reached @ self._digits, return_index=True)
        self.sites = reached[first]
        self.images = self.find(self._images(self.sites))
        self.is_start = np.zeros(len(self.sites), bool)
        self.is_start[self.find(self._images(starts))] = True
        self.along, across = self._split(self.sites)
        self.distance = _squared(lattice, across)
        # One number for a cell's offset from the axis and its class, which no slide changes.
        self.offset = _numbered(np.column_stack([across, self.sites[:, -1]]))

    def _images(self, sites: Array) -> Array:
        """By move and site."""
        images: Array = self._origins[:, sites[:, -1]]
        images[..., :-1] += sites[:, :-1] @ self._linear.swapaxes(1, 2)
        return images

    def _split(self, sites: Array) -> tuple[Array, Array]:
        """The sum of a position's images lies along the axis, and the rest lies across it. Both
        parts are scaled by the size of the group."""
        position = FINE * sites[:, :-1] + geometry(self.lattice)[0][sites[:, -1]] - self._centre
        along = position @ self._linear.sum(axis=0).T
        return along, len(self.moves) * position - along

    def _near_axis(self, steps: float) -> Array:
        """Sites within so many steps of the axis: at least one for each slide along it."""
        lattice = self.lattice
        middles, metric, step = geometry(lattice)
        squared = 1.001 * step * steps**2
        # A slide brings any point of the axis within one period of the centre, each way.
        spans = np.sqrt(squared * np.linalg.inv(metric).diagonal()) / FINE + 1
        low, high = (
            (self._centre - end) / FINE for end in (middles.max(axis=0), middles.min(axis=0))
        )
        ends = zip(np.ceil(low - spans), np.floor(high + spans), strict=True)
        points = _points([range(int(a), int(b) + 1) for a, b in ends][: lattice.dimension])
        classes = np.tile(range(lattice.classes), len(points))
        sites = np.column_stack([np.repeat(points, lattice.classes, axis=0), classes])
        return sites[_squared(lattice, self._split(sites)[1]) <= squared * len(self.moves) ** 2]

    def _reached(self, starts: Array, order: int, least_size: int) -> Array:
        """By Dijkstra's method, in which an orbit costs its cells."""
        waiting: list[list[Array]] = [[] for _ in range(order + 1)]
        found, codes, new = [starts], [starts[:0, 0]], starts
        for cost in range(order):
            sizes = len(self.moves) // (self._images(new) == new).all(axis=2).sum(axis=0)
            sizes = np.maximum(sizes, least_size)
            for size in set(sizes.tolist()).intersection(range(order - cost + 1)):
                waiting[cost + size].append(new[sizes == size])
            sites = np.concatenate([starts[:0], *waiting[cost + 1]])
            own, first = np.unique(sites @ self._digits, return_index=True)
            recent = np.concatenate(codes[-2 * max(len(self.moves), least_size) :])
            fresh = ~np.isin(own, recent, assume_unique=True)
            codes.append(own[fresh])
            found.append(sites[first[fresh]])
            new = self.around(found[-1]).reshape(-1, starts.shape[1])
            new = new[np.unique(new @ self._digits, return_index=True)[1]]
        return np.concatenate(found)

    def around(self, sites: Array) -> Array:
        """The neighbours of each site. One with fewer than the most has some again."""
        neighbours: Array = self._links[sites[:, -1]]
        neighbours[..., :-1] += sites[:, None, :-1]
        return neighbours

    def find(self, sites: Array) -> Array:
        """The number of each site, or -1 if it is out of reach."""
        codes = sites @ self._digits
        places = np.minimum(np.searchsorted(self._codes, codes), len(self._codes) - 1)
        return np.where(self._codes[places] == codes, places, -1)


def _first_cells(region: _Region) -> Array:
    """For each orbit, in order, its cell with the least offset."""
    first = np.flatnonzero((region.offset[region.images] >= region.offset).all(axis=0))
    keys = (region.offset[first], *region.along[first].T, region.distance[first])
    return first[np.lexsort(keys)]


def _links(region: _Region, first: Array) -> tuple[Array, Array]:
    """The orbit of each neighbour of each first cell, and the move from that orbit's first cell."""
    sites, neighbours = region.sites, region.lattice.neighbours
    orbit, voltage = np.full(len(sites) + 1, -1), np.zeros(len(sites) + 1, np.int64)
    for move, images in enumerate(region.images[:, first]):
        orbit[images], voltage[images] = np.arange(len(first)), move
    touched = region.find(region.around(sites[first]))
    degrees = np.array(list(map(len, neighbours)))[sites[first, -1]]
    touched[np.arange(touched.shape[1]) >= degrees[:, None]] = -1
    return orbit[touched], voltage[touched]


def _roots(region: _Region, first: Array) -> Array:
    """The orbits near enough to the axis to be a shape's first: one for each slide along it."""
    near = np.flatnonzero(region.is_start[first])
    near = near[np.argsort(_squared(region.lattice, region.along[first[near]]), kind="stable")]
    return np.sort(near[np.unique(region.offset[first[near]], return_index=True)[1]])


@lru_cache(maxsize=16)
def quotient(lattice: Lattice, group: Group, placement: int, order: int) -> tuple[Quotient, Array]:
    """The graph of the orbits that a shape of an order can have, and each one's first site."""
    region = _Region(lattice, group, placement, order)
    moves, first = region.moves, _first_cells(region)
    links, voltages = _links(region, first)
    # A move that leaves a cell where it is joins the cell to its own image.
    stays = (region.images[1:, first] == first).T
    loops = np.where(stays, np.arange(len(first))[:, None], -1)
    graph = Quotient(
        np.hstack([links, loops]).astype(np.int32, order="C"),
        np.hstack([voltages, stays * np.arange(1, len(moves))]).astype(np.uint8, order="C"),
        (len(moves) // (1 + stays.sum(axis=1))).astype(np.int32),
        _roots(region, first).astype(np.int32),
        products(group),
    )
    return graph, region.sites[first]


def orbits_by_slide(lattice: Lattice, group: Group, placement: int, order: int) -> Array:
    """The orbits that a shape of an order can have, one for each slide, as their sites by move."""
    # A path to an orbit need take no step along the axis, since it may start anywhere on it.
    region = _Region(lattice, group, placement, 1 if len(group) == 1 else order + 1, least_size=2)
    first = _first_cells(region)
    first = first[np.unique(region.offset[first], return_index=True)[1]]
    return np.array(region.sites[region.images[:, first].T])


@lru_cache(maxsize=16)
def views(
    lattice: Lattice, group: Group, placement: int, order: int, moves: tuple[Matrix, ...]
) -> tuple[NDArray[np.int16], NDArray[np.int16]]:
    """After each of some moves, the sites of each orbit, and the low and high corner of its box."""
    _, first = quotient(lattice, group, placement, order)
    _, shifts = placements(lattice, group)[placement]
    images = [
        lattice.moved(move, first) + np.append(shift, 0)
        for move, shift in zip(identity_first(group), shifts, strict=True)
    ]
    sites = np.array([[lattice.moved(m, each).astype(np.int16) for each in images] for m in moves])
    reach = np.array([(*steps, 0) for steps in lattice.reach], np.int16)
    corners = sites.min(axis=1), (sites + reach[sites[..., 3]]).max(axis=1)
    return np.ascontiguousarray(sites.swapaxes(1, 2)), np.concatenate(corners, axis=2)


def joints(lattice: Lattice, by_vertex: bool) -> NDArray[np.uint8]:
    """For each class and neighbour, a number for where they meet: the vertex, or else the link."""
    found = np.zeros((lattice.classes, max(map(len, lattice.neighbours))), np.uint8)
    for cls, sites in enumerate(lattice.neighbours):
        for link, site in enumerate(sites):
            found[cls, link] = (
                lattice.tiles[cls][0] in lattice.vertices(site) if by_vertex else link
            )
    return found
