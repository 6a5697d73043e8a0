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

import itertools
import math
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyenum._lattices import Lattice
from polyenum._lattices.symmetry import Group, Matrix, identity_first, product

Array = NDArray[np.int64]
FINE = 12  # the centre of every symmetry lies on this division of the periods


class Quotient(NamedTuple):
    """A voltage graph, with a vertex for each orbit."""

    links: NDArray[np.int32]  # for each orbit, those that its first cell touches; -1 pads
    voltages: NDArray[np.uint8]  # the move from that orbit's first cell to the one touched
    sizes: NDArray[np.int32]
    roots: NDArray[np.int32]
    products: NDArray[np.uint8]  # the group's multiplication table; move 0 is the identity


def _grid(lattice: Lattice, steps: range) -> Array:
    sides = [len(steps) if axis < lattice.dimension else 1 for axis in range(3)]
    points: Array = np.indices(sides).reshape(3, -1).T
    points[:, : lattice.dimension] += steps.start
    return points


@cache
def placements(lattice: Lattice, group: Group) -> list[tuple[Array, Array]]:
    """Each way to place the group: a centre, in FINE units, and the shift after each move."""
    away = np.array(
        [np.eye(3, dtype=np.int64) - lattice.site_maps[m][0] for m in identity_first(group)]
    )
    centres = _grid(lattice, range(FINE))
    shifts = np.einsum("gij,cj->cgi", away, centres).reshape(len(centres), -1)
    whole = (shifts % FINE == 0).all(axis=1)
    steps = np.einsum("gij,cj->cgi", away, _grid(lattice, range(-2, 3))).reshape(-1, 3 * len(group))
    seen: set[bytes] = set()
    found = []
    for centre, shift in zip(centres[whole], shifts[whole] // FINE, strict=True):
        if shift.tobytes() not in seen:
            seen.update(row.tobytes() for row in shift + steps)
            found.append((centre, shift.reshape(-1, 3)))
    return found


@cache
def _geometry(lattice: Lattice) -> tuple[Array, Array, int]:
    """The middle of each class's cell in FINE units, a metric that every move keeps, and the
    square of the longest step between neighbours."""
    middles = np.zeros((lattice.classes, 3), np.int64)
    means = np.mean(lattice.tiles, axis=1) @ np.linalg.inv(lattice.periods)
    middles[:, : lattice.dimension] = np.rint(FINE * means)
    metric = np.sum([linear.T @ linear for linear, _ in lattice.site_maps.values()], axis=0)
    steps = [
        FINE * np.array(site[:3]) + middles[site[3]] - middles[cls]
        for cls, sites in enumerate(lattice.neighbours)
        for site in sites
    ]
    return middles, metric, max(int(step @ metric @ step) for step in steps)


def _farthest_root(across: int, order: int) -> float:
    """In steps, how far from the axis a shape's nearest cell can be, with `across` dimensions
    at right angles to the axis."""
    if across == 1:
        return 0.5  # some step crosses the mirror
    # Seen from the axis the shape goes right round it, or in space at least half way round.
    angle = (2 * math.pi if across == 2 else math.pi) / max(order, 2)
    return 0.5 / math.sin(angle / 2)


def _squared(lattice: Lattice, vectors: Array) -> Array:
    return np.einsum("ij,ij->i", vectors @ _geometry(lattice)[1], vectors)  # type: ignore[no-any-return]


class _Region:
    """The cells that a symmetric shape of an order can reach, numbered, and how the group acts."""

    def __init__(self, lattice: Lattice, group: Group, placement: int, order: int) -> None:
        self.lattice, self.order, self.moves = lattice, order, identity_first(group)
        centre, shifts = placements(lattice, group)[placement]
        middles, _, step = _geometry(lattice)
        self.reach = reach = order + 4
        points = _grid(lattice, range(-reach, reach + 1))
        classes = np.tile(range(lattice.classes), len(points))
        sites = np.column_stack([np.repeat(points, lattice.classes, axis=0), classes])

        # The sum of a position's images lies along the axis, and the rest lies across it. Both
        # parts are scaled by the size of the group.
        onto_axis = np.sum([lattice.site_maps[move][0] for move in self.moves], axis=0)
        self.dimensions_across = 3 - int(np.trace(onto_axis)) // len(group)
        self.step = step * len(group) ** 2
        position = FINE * sites[:, :3] + middles[classes] - centre
        along = position @ onto_axis.T
        across = len(group) * position - along

        # A cell is at least a right angle round the axis from one of its images, and joined to it.
        kept = 2 * _squared(lattice, across) <= order**2 * self.step
        kept &= _squared(lattice, along) <= reach**2 * self.step
        self.sites, self.along, across = sites[kept], along[kept], across[kept]
        self.distance = _squared(lattice, across)
        # One number for a cell's offset from the axis and its class, which no slide changes.
        offsets = np.column_stack([across, classes[kept]])
        offsets -= offsets.min(axis=0, initial=0)
        self.offset = np.ravel_multi_index(tuple(offsets.T), offsets.max(axis=0, initial=0) + 1)

        self._number = np.full((2 * reach + 1,) * lattice.dimension + (lattice.classes,), -1)
        self._number[self._index(self.sites)] = np.arange(len(self.sites))
        self.images = np.array(
            [
                self.find(lattice.moved(move, self.sites) + np.append(shift, 0))
                for move, shift in zip(self.moves, shifts, strict=True)
            ]
        )

    def _index(self, sites: Array) -> tuple[Array, ...]:
        points = sites[:, : self.lattice.dimension] + self.reach
        return (*np.clip(points, 0, 2 * self.reach).T, sites[:, 3])

    def find(self, sites: Array) -> Array:
        """The number of each site, or -1 if it is out of reach."""
        inside = (abs(sites[:, :3]) <= self.reach).all(axis=1)
        return np.where(inside, self._number[self._index(sites)], -1)


def _first_cells(region: _Region) -> Array:
    """For each orbit that is wholly in reach, in order, its cell with the least offset."""
    whole = (region.images >= 0).all(axis=0)
    first = np.flatnonzero(whole & (region.offset[region.images] >= region.offset).all(axis=0))
    keys = (region.offset[first], *region.along[first].T, region.distance[first])
    return first[np.lexsort(keys)]


def _links(region: _Region, first: Array) -> tuple[Array, Array]:
    """The orbit of each neighbour of each first cell, and the move from that orbit's first cell."""
    sites, neighbours = region.sites, region.lattice.neighbours
    orbit, voltage = np.full(len(sites) + 1, -1), np.zeros(len(sites) + 1, np.int64)
    for move, images in enumerate(region.images[:, first]):
        orbit[images], voltage[images] = np.arange(len(first)), move
    touched = np.full((len(first), max(map(len, neighbours))), -1)
    for cls, steps in enumerate(neighbours):
        rows = np.flatnonzero(sites[first, 3] == cls)
        for column, (dx, dy, dz, other) in enumerate(steps):
            touched[rows, column] = region.find(sites[first[rows]] + (dx, dy, dz, other - cls))
    return orbit[touched], voltage[touched]


def _roots(region: _Region, first: Array) -> Array:
    """The orbits near enough to the axis to be a shape's first: one for each slide along it."""
    farthest = _farthest_root(region.dimensions_across, region.order)
    near = np.flatnonzero(region.distance[first] <= 1.001 * region.step * farthest**2)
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
    products = [moves.index(product(a, b)) for a, b in itertools.product(moves, repeat=2)]
    graph = Quotient(
        np.hstack([links, loops]).astype(np.int32, order="C"),
        np.hstack([voltages, stays * np.arange(1, len(moves))]).astype(np.uint8, order="C"),
        (len(moves) // (1 + stays.sum(axis=1))).astype(np.int32),
        _roots(region, first).astype(np.int32),
        np.array(products, np.uint8).reshape(len(moves), -1),
    )
    return graph, region.sites[first]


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
