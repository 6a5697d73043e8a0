"""One row of a region, as the steps of the general automaton: one for each cell or stick.

A row's vertices are numbered from the left. Vertex i has slot i while its row is being filled, and
slot i + shift during the next row. That row's shift is just large enough that an old vertex has
left its slot before a new one needs it. Here the shift is 2, and ? is about to take slot 3:

    row being filled    0  1  2  ?
    row before                4  5  6  7

`_kernels/sweep/phase.pxd` says what each field of a step means, and works one out.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyenum._counting.plane.grids import Vertex, is_regular
from polyenum._counting.plane.regions import Region, Side
from polyenum._kernels.sweep._plane import FIRST_ROW, LEFT_WALL, RIGHT_WALL

Struct = dict[str, Any]  # Cython turns it into the C struct that has these fields
FAR = 120  # beyond any column


def moment(vertex: Vertex) -> Vertex:
    """A key that sorts vertices in the order in which the sweep meets them."""
    return vertex[1], vertex[0], vertex[2]


def as_bits(places: Iterable[int]) -> int:
    return sum({1 << place for place in places})


def _planes(gains: Counter[int]) -> list[int]:
    return [as_bits(slot for slot in gains if gains[slot] >> bit & 1) for bit in range(3)]


class _Element(NamedTuple):
    """What one step decides: a cell or a stick, together with its image if there is a symmetry."""

    ends: tuple[Vertex, ...]  # the cell, or the stick's later end and then the other
    weight: int  # 2 if it has an image other than itself, and otherwise 1
    earlier: tuple[Vertex, ...]  # the neighbours of a cell that are decided before it


def _elements(region: Region, row: int) -> list[_Element]:
    """A row's cells, or the sticks that lead back from its vertices, in the order of deciding."""
    found: dict[frozenset[frozenset[Vertex]], _Element] = {}
    for vertex in region.row(row):
        earlier = tuple(
            each
            for each in region.grid.neighbours(vertex)
            if any(moment(place) <= moment(vertex) for place, _ in region.places(each))
        )
        # A stick along a mirror's axis comes first, while it can join no two components and so
        # lowers no statistic. The rest go oldest end first, so that those ends retire early.
        others = sorted(earlier, key=lambda each: (len(region.orbit(each)), moment(each)))
        sticks = [(vertex, each) for each in others]
        for ends in sticks if region.grid.cells_are_edges else [(vertex,)]:
            image = map(region.image, ends) if region.image else ends
            orbit = frozenset({frozenset(ends), frozenset(image)})
            found.setdefault(orbit, _Element(ends, len(orbit), earlier * (len(ends) == 1)))
    return list(found.values())


class PhaseRow:
    """One row of a region, from which the steps of all rows in its phase are worked out."""

    def __init__(self, region: Region, row: int) -> None:
        self.region, self.row = region, row
        self.older, self.newer = region.row(row - 1), region.row(row)
        self.elements = _elements(region, row)
        self.links = self._links(row)
        # The last position at which each vertex is needed.
        self.last_use = dict.fromkeys(self.older, 0)
        for position, element in enumerate(self.elements):
            for vertex in (*element.ends, *element.earlier):
                self.last_use[region.places(vertex)[0][0]] = position

    def _links(self, row: int) -> list[tuple[Vertex, Vertex]]:
        """Each vertex of a row with each earlier neighbour in the region, leaving out images."""
        region = self.region
        return [
            (vertex, each)
            for vertex in region.row(row)
            for each in region.grid.neighbours(vertex)
            if moment(each) < moment(vertex) and each in region.row(each[1])
        ]

    @property
    def shift(self) -> int:
        """The least shift that frees each slot of the row before by the time it is needed."""
        used = (vertex for vertex in self.older if self.elements)
        later = (self.newer[self.elements[self.last_use[v]].ends[0]] - self.older[v] for v in used)
        return 1 + max([0, *later])

    def _slot(self, vertex: Vertex, shift: int) -> int:
        return self.newer[vertex] if vertex[1] == self.row else self.older[vertex] + shift

    def earlier_slots(self, element: _Element, cells: Iterable[Vertex], shift: int) -> int:
        """The slots of a cell's decided neighbours that are among `cells` or their images."""
        wanted = {each for cell in cells for each in self.region.orbit(cell)}
        places = (self.region.places(each)[0][0] for each in element.earlier if each in wanted)
        return as_bits(self._slot(place, shift) for place in places)

    def steps(self, shift: int, positions: int) -> list[Struct]:
        """The step at each position. A short row is padded with steps that fill nothing."""
        steps = [self._step(position, each, shift) for position, each in enumerate(self.elements)]
        blank = dict.fromkeys(("walls", "adds", "even", "odd", "excess", "column"), 0)
        steps += [
            {**blank, "weight": -1, "gains": [0] * 3, "vertex": len(self.newer)}
            | {"side_excess": 0, "side_gains": [0] * 3}
            for _ in range(positions - len(steps))
        ]
        for step in steps:
            step.update(retires=0, touches=[0, 0], doubles=[0, 0], closes=[0, 0])
            step.update(triangles=[0] * 6, triangle_weights=[0] * 6)
        for vertex in self.older:
            steps[self.last_use[vertex]]["retires"] |= 1 << self._slot(vertex, shift)
        for vertex, last in self._spent().items():
            for step in steps[last:]:
                step["retires"] |= 1 << self.newer[vertex]
        for step, low, high in zip(steps, *self._ranges(shift, positions), strict=True):
            step.update(low=low.tolist(), high=high.tolist())
        return steps

    def _spent(self) -> dict[Vertex, int]:
        """The row's vertices that have no neighbour in the next, each with its last position."""
        if self.region.image and self.row == self.region.first:
            return {}  # a slot there may have neighbours in the other half
        neighbours = self.region.grid.neighbours
        spent = (v for v in self.newer if all(each[1] <= self.row for each in neighbours(v)))
        return {vertex: self.last_use[vertex] for vertex in spent}

    def _step(self, position: int, element: _Element, shift: int) -> Struct:
        region, columns = self.region, self.region.columns(self.row)
        lattice = region.grid.lattice
        own = [
            (place, odd)
            for end in element.ends
            for place, odd in region.places(end)
            if place[1] == self.row or self.last_use[place] >= position
        ]
        links = own + [region.places(each)[0] for each in element.earlier]
        # The step adds `excess` to the whole shape's edges less its vertices, and gains[slot] more
        # for each full slot: there a cell gains an edge, and a stick needs no new vertex.
        if len(element.ends) == 1:
            excess, gains = self._edges(element, element.earlier, shift)
        else:
            gains = Counter()
            for orbit, end in {frozenset(region.orbit(end)): end for end in element.ends}.items():
                gains[self._slot(region.places(end)[0][0], shift)] += len(orbit)
            excess = element.weight - gains.total()
        side_excess, side_gains = excess, (planes := _planes(gains))
        if len(element.ends) == 1 and is_regular(lattice) and not lattice.joins_by_sides:
            beside = set(region.grid.beside(element.ends[0])).intersection(element.earlier)
            side_excess, shared = self._edges(element, beside, shift)
            side_gains = _planes(shared)
        odd = as_bits(self._slot(place, shift) for place, is_odd in links if is_odd)
        if isinstance(region, Side):
            walls = LEFT_WALL * bool(odd)
        else:
            touched = {each[0] for end in element.ends for each in region.orbit(end)}
            walls = LEFT_WALL * (columns[0] in touched) | RIGHT_WALL * (columns[-1] in touched)
        return {
            "weight": element.weight,
            "walls": walls | FIRST_ROW * any(place[1] == region.first for place, _ in own),
            "adds": as_bits(self._slot(place, shift) for place, _ in own),
            "even": as_bits(self._slot(place, shift) for place, is_odd in links if not is_odd),
            "odd": odd,
            "excess": excess,
            "gains": planes,
            "column": max(0, *(place[0] - columns[0] for place, _ in own)),
            "vertex": self.newer[element.ends[0]],
            "side_excess": side_excess,
            "side_gains": side_gains,
        }

    def _edges(
        self, element: _Element, neighbours: Iterable[Vertex], shift: int
    ) -> tuple[int, Counter[int]]:
        """The excess and the gains of a cell, from its edges to some earlier neighbours."""
        excess, gains = -element.weight, Counter[int]()
        for each in neighbours:
            if each in self.region.orbit(element.ends[0]):
                excess += 1
            else:
                gains[self._slot(self.region.places(each)[0][0], shift)] += element.weight
        return excess, gains

    def _ranges(self, shift: int, positions: int) -> tuple[NDArray[np.int8], NDArray[np.int8]]:
        """For each position and slot, the least and the greatest column of the slot's undecided
        neighbours. The ranges are widened until both ends rise with the slot."""
        left = self.region.columns(self.row).start
        low = np.full((positions, 64), FAR, np.int8)
        high = np.full((positions, 64), -2, np.int8)
        position_of = {
            each.ends[0]: position for position, each in reversed(list(enumerate(self.elements)))
        }

        def widen(vertex: Vertex, end: int, least: int, most: int) -> None:
            first = position_of.get(vertex, 0) + (vertex in position_of)
            part = np.s_[first:end, self._slot(vertex, shift)]
            low[part] = np.minimum(low[part], least - left)
            high[part] = np.maximum(high[part], most - left)

        decided = {element.ends: position for position, element in enumerate(self.elements)}
        for link in self.links + self._links(self.row + 1):
            (column, _, _), vertex = link
            if vertex[1] <= self.row:
                widen(
                    vertex, decided.get(link, decided.get(link[:1], positions)) + 1, column, column
                )
        for (vertex, *_), position in decided.items():  # its next stick may need no new vertex
            widen(vertex, position + 1, vertex[0] - 1, vertex[0] + 1)
        high = np.maximum.accumulate(np.maximum(high, self.wall + self.discount), axis=1)
        return np.minimum(np.minimum.accumulate(low[:, ::-1], axis=1)[:, ::-1], high - 1), high

    @property
    def wall(self) -> int:
        """The left wall's column, or the rightmost in which a mirror's axis can still be met."""
        if not isinstance(region := self.region, Side):
            return 0
        rows = range(self.row - region.grid.cells_are_edges, self.row + region.axis[1])
        near = (vertex for row in rows for vertex in list(region.row(row))[:3])
        return max(v[0] for v in near if region.is_on_axis(v)) - region.columns(self.row).start

    @property
    def discount(self) -> int:
        """How much less than the others a cell or stick in the wall's column may weigh."""
        if not isinstance(region := self.region, Side):
            return 0
        firsts = (next(iter(region.row(self.row + i))) for i in range(region.axis[1]))
        return any(len(region.orbit(vertex)) == 1 for vertex in firsts)

    def graph(self) -> Struct:
        """The row's part of the graph in which the bound's Steiner trees are found."""
        left = self.region.columns(self.row).start
        numbers = self.newer | self.older
        return {
            "links": [(numbers[a], b[1] == self.row, numbers[b]) for a, b in self.links],
            "columns": [[c - left for c, _, _ in row] for row in (self.older, self.newer)],
        }
