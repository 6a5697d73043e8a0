"""Walks over the cells of a board, and runs through the cells of a piece."""

from __future__ import annotations

from collections import defaultdict
from functools import lru_cache

from polyenum._tiling.layout import Layout

# Every cell of a piece once, each a step from the one before.
Run = tuple[int, ...]

MOST_CELLS = 16  # of a piece, as the search for its runs goes through subsets of them


class Walks:
    """The steps that a wazir or a king may take between the numbered cells of a layout."""

    def __init__(self, layout: Layout, step: str) -> None:
        lattice, wrap = layout.lattice, layout.board._wrap
        self.offsets = lattice.touching if step == "king" else lattice.across_sides
        self.steps: list[list[int]] = []
        for cell, (x, y, z, cls) in enumerate(layout.sites):
            near = (wrap((x + a, y + b, z + c, to)) for a, b, c, to in self.offsets[cls])
            self.steps.append(sorted({layout.number.get(site, cell) for site in near} - {cell}))
        self._runs: dict[tuple[int, ...], list[Run]] = {}

    def runs(self, cells: tuple[int, ...]) -> list[Run]:
        """One run through these cells for each start and end that has any."""
        if cells not in self._runs:
            bits = {cell: 1 << place for place, cell in enumerate(cells)}
            graph = tuple(sum(bits.get(other, 0) for other in self.steps[cell]) for cell in cells)
            self._runs[cells] = [tuple(cells[i] for i in run) for run in _runs_of(graph)]
        return self._runs[cells]

    def colours(self) -> list[bool] | None:
        """A colour for each cell such that every step changes it, if there is one."""
        colours: dict[int, bool] = {}
        for first in range(len(self.steps)):
            reached = [] if first in colours else [first]
            colours.setdefault(first, True)
            for cell in reached:
                for other in self.steps[cell]:
                    if other not in colours:
                        colours[other] = not colours[cell]
                        reached.append(other)
                    elif colours[other] == colours[cell]:
                        return None
        return [colours[cell] for cell in range(len(self.steps))]


@lru_cache(maxsize=4096)
def _runs_of(graph: tuple[int, ...]) -> list[Run]:
    """The runs of a graph, given as the bitset of each vertex's neighbours."""
    vertices = range(len(graph))
    around = [[other for other in vertices if near >> other & 1] for near in graph]
    # For each length: (the set of a path's vertices, its end) -> the set of its possible starts.
    by_length = [{(1 << vertex, vertex): 1 << vertex for vertex in vertices}]
    for _ in vertices[1:]:
        longer: dict[tuple[int, int], int] = defaultdict(int)
        for (seen, end), starts in by_length[-1].items():
            for other in around[end]:
                if not seen >> other & 1:
                    longer[seen | 1 << other, other] |= starts
        by_length.append(longer)

    def traced(start: int, end: int, seen: int) -> Run:
        path = [end]
        for paths in by_length[-2::-1]:
            seen ^= 1 << path[-1]
            path.append(next(v for v in around[path[-1]] if paths.get((seen, v), 0) >> start & 1))
        return tuple(reversed(path))

    return [
        traced(start, end, seen)
        for (seen, end), starts in by_length[-1].items()
        for start in vertices
        if starts >> start & 1
    ]
