"""A lattice of two colours as the tables that `_kernels/sublattice/graph.pxd` describes."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyenum._lattices import FINE, Lattice
from polyenum._lattices.symmetry import Group, identity_first, normalizer, products
from polyenum._trees.quotient import geometry, orbits_by_slide, placements

Array = NDArray[np.int64]
AXES = 5
MOST_TYPES = 4  # of leaf, which the kernel counts in one word
TYPE_SHIFT = 24


@cache
def colouring(graph: Lattice) -> tuple[Array, Array] | None:
    """Weights for the steps of a site and a constant for each class, whose sum is odd on one
    colour. None if some cycle of neighbours is odd."""
    links = [(cls, site) for cls, sites in enumerate(graph.neighbours) for site in sites]
    for weights in itertools.product((0, 1), repeat=graph.dimension):
        changes = [(a, b[-1], 1 + sum(itertools.compress(b, weights))) for a, b in links]
        constants = {0: 0}
        for _, (a, b, change) in itertools.product(range(graph.classes), changes):
            if a in constants:
                constants.setdefault(b, constants[a] + change)
        if all((constants[a] + change - constants[b]) % 2 == 0 for a, b, change in changes):
            return np.array(weights), np.array([constants[cls] for cls in range(graph.classes)])
    return None


def keeps_colours(graph: Lattice, group: Group, placement: int) -> bool:
    """Whether the placed group does. A move keeps every colour, or none."""
    found = colouring(graph)
    assert found
    weights, constants = found
    images = np.array([graph.site_maps[move][1][0] for move in identity_first(group)])
    steps = images[:, :-1] + placements(graph, group)[placement][1]
    return not ((steps[:, : graph.dimension] @ weights + constants[images[:, -1]]) % 2).any()


def most_dark(lattice: Lattice, order: int) -> int:
    """The cells of the rarer colour, or among sticks the vertices. A lone cell is walked too."""
    return max(1, (order + (lattice.graph is not lattice)) // 2)


@cache
def _near(graph: Lattice) -> list[Counter[tuple[int, ...]]]:
    """For each class, the sites that are two steps away, and by how many ways."""
    found = [
        Counter(
            (*map(sum, zip(light[:-1], dark[:-1], strict=True)), dark[-1])
            for light in lights
            for dark in graph.neighbours[light[-1]]
        )
        for lights in graph.neighbours
    ]
    for cls, own in enumerate(found):
        del own[*[0] * max(3, graph.dimension), cls]
    return found


def _padded(rows: Sequence[Any], dtype: type) -> NDArray[Any]:
    """Arrays of unequal lengths as one, with zeros after the shorter."""
    table: NDArray[Any] = np.zeros((len(rows), max(map(len, rows)), *np.shape(rows[0])[1:]), dtype)
    for row, values in zip(table, rows, strict=True):
        row[: len(values)] = values
    return table


def _images(graph: Lattice, group: Group, links: Sequence[Array]) -> NDArray[Any]:
    """By move, class and link: which link of the class's image it becomes."""
    numbers = [{tuple(site): i for i, site in enumerate(own.tolist())} for own in links]
    found = []
    for move in identity_first(group):
        rows = []
        for own, (*origin, cls) in zip(links, graph.site_maps[move][1].tolist(), strict=True):
            moved = graph.moved(move, own) - [*origin, 0]
            rows.append([numbers[cls][tuple(site)] for site in moved.tolist()])
        found.append(_padded(rows, np.uint16))
    return np.array(found)


def _factor(shared: int, degree: int, of_sticks: bool, cycles: bool) -> list[tuple[int, int, int]]:
    """The light cells, cycles and ways by which a leaf is joined, and last its change of singles.

    Of the light cells that it shares, some join it. Among sticks, others may hang from either end.
    """
    ways: Counter[tuple[int, int]] = Counter()
    for joining in range(1, shared + 1):
        for hanging in range(shared - joining + 1 if of_sticks else 1):
            choices = math.comb(shared, joining) * math.comb(shared - joining, hanging)
            ways[joining + hanging, (joining - 1) * cycles] += choices << hanging
    return [*((*powers, count) for powers, count in ways.items()), (degree - 2 * shared, 0, 0)]


class Tables:
    """For the dark sets that a group leaves unchanged, wherever it keeps the colours."""

    def __init__(self, lattice: Lattice, group: Group, order: int) -> None:
        self.graph = graph = lattice.graph
        self.most, self.of_sticks = most_dark(lattice, order), graph is not lattice
        links = [np.array(own) for own in graph.neighbours]
        near = [np.array(list(own)) for own in _near(graph)]
        self._number_sites(links)
        self.degrees = np.array(list(map(len, links)), np.int32)
        self.near_counts = np.array(list(map(len, near)), np.int32)
        self.links = _padded([steps[:, 0] for steps in self._steps(links)], np.int32)
        self.near_places = _padded(self._steps(near), np.int64)
        self.link_images, self.near_images = (_images(graph, group, own) for own in (links, near))
        self.products = products(group)
        self._find_leaves(len(group) == 1)
        self._find_views(group)
        self._find_roots(group, order)
        singles = range(self.most * self.links.shape[1] + 1)
        binomials = [[math.comb(n, k) % 2**64 for k in range(order + 2)] for n in singles]
        self.binomials = np.array(binomials, np.uint64)

    def _number_sites(self, links: Sequence[Array]) -> None:
        """In a box that holds the widest set, and what is near it, round any of its cells."""
        middles = geometry(self.graph)[0]
        steps = [
            FINE * own[:, :-1] + middles[own[:, -1]] - middles[c] for c, own in enumerate(links)
        ]
        longest = abs(np.concatenate(steps)).max(axis=0)
        self.widest = np.zeros(AXES, np.int64)
        self.widest[: len(longest)] = 2 * (self.most - 1) * longest
        sides = (2 * (self.most + 1) * longest + np.ptp(middles, axis=0)) // FINE + 1
        self._strides = np.append(self.graph.classes * np.cumprod([1, *sides[:-1]]), 1)
        self.sites = 2 * self.graph.classes * math.prod(sides.tolist()) + 1

    def _places(self, sites: Array) -> Array:
        middles, metric, _ = geometry(self.graph)
        positions = FINE * sites[..., :-1] + middles[sites[..., -1]]
        places = np.zeros((*sites.shape[:-1], 2 + 2 * AXES), np.int64)
        places[..., 0], places[..., 1] = sites @ self._strides, sites[..., -1]
        places[..., 2 : 2 + len(metric)] = positions
        places[..., 2 + AXES : 2 + AXES + len(metric)] = positions @ metric
        return places

    def _steps(self, links: Sequence[Array]) -> list[Array]:
        """What each link adds to a place."""
        found = []
        for cls, own in enumerate(links):
            start = self._places(np.array([*[0] * (own.shape[1] - 1), cls]))
            start[1] = 0
            found.append(self._places(own) - start)
        return found

    def _find_leaves(self, is_plain: bool) -> None:
        near = _near(self.graph)
        types = [
            [(ways, int(self.degrees[site[-1]])) for site, ways in own.items()] for own in near
        ]
        known = sorted(set(itertools.chain(*types)))
        self.types = len(known) if is_plain and len(known) <= MOST_TYPES else 0
        tags = [[known.index(each) if self.types else 0 for each in own] for own in types]
        columns = self.near_places[..., 0], 16 * _padded(tags, np.int64) << TYPE_SHIFT
        self.near = np.stack(columns, axis=-1).astype(np.int32)
        factors = [_factor(*each, self.of_sticks, y) for y in (False, True) for each in known]
        self.factors = _padded(factors, np.int64).reshape(2, len(known), -1, 3)

    def _find_views(self, group: Group) -> None:
        """The moves that take such sets to such sets."""
        graph = self.graph
        maps = [graph.site_maps[move] for move in normalizer(group, graph.group)]
        digits = (1 << 55 // graph.dimension) ** np.arange(graph.dimension, dtype=np.int64)
        self.views = np.zeros((len(maps), AXES), np.int64)
        linear = np.array([linear[: graph.dimension] for linear, _ in maps])
        self.views[:, : linear.shape[2]] = digits @ linear
        self.view_classes = np.array([images[:, -1] for _, images in maps], np.uint8)

    def _find_roots(self, group: Group, order: int) -> None:
        """Each orbit that a set may start with, by move. Its first cell is in mid-grid."""
        graph, vertices = self.graph, order + self.of_sticks
        placed = [n for n in range(len(placements(graph, group))) if keeps_colours(graph, group, n)]
        sites = np.concatenate([orbits_by_slide(graph, group, n, vertices) for n in placed])
        staying = (sites == sites[:, :1]).all(axis=2).sum(axis=1)
        sites[..., :-1] -= sites[:, :1, :-1].copy()
        roots = self._places(sites)
        roots[..., 0] += self.sites // 2
        fits = (np.ptp(roots[..., 2 : 2 + AXES], axis=1) <= self.widest).all(axis=1)
        self.roots = roots[fits & (len(group) <= self.most * staying)]
