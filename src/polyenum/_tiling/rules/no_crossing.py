"""The rule that pieces made of sticks do not cross."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from polyenum._lattices import Point
from polyenum._tiling.exact.cover import Cover
from polyenum._tiling.exact.limits import paced
from polyenum._tiling.layout import Layout
from polyenum._tiling.rules.base import Rule
from polyenum._tiling.rules.sticks import stick_ends


@dataclass(frozen=True)
class NoCrossing(Rule):
    """No two pieces cross, at a vertex or where two diagonal sticks meet.

    Pieces cross at a vertex if their sticks alternate around it. They may touch there, and a
    piece may cross itself.

    Examples:
        >>> import polyenum as pe
        >>> ends = [(0, 1), (2, 1), (1, 0), (1, 2)]
        >>> board = pe.Board([((1, 1), end) for end in ends], "polystick")
        >>> disticks = list(pe.generate(2, family="polystick"))
        >>> pe.Puzzle(board, disticks, copies=None).count()
        3
        >>> pe.Puzzle(board, disticks, copies=None, rules=[pe.NoCrossing()]).count()
        2
    """

    __module__ = "polyenum"

    def _constrain(self, layout: Layout, cover: Cover) -> Cover:
        # One item for each crossing. Two pieces that want it hold one strand each, as they
        # cannot share a stick.
        holders: list[set[int]] = [set() for _ in layout.sites]
        for index, option in enumerate(paced(cover.options)):
            for cell in layout.placements[option.placements[0]][1]:
                holders[cell].add(index)
        uses = [dict(option.uses) for option in paced(cover.options)]
        for strands in self._crossings(layout):
            one, other = (holders[first] & holders[last] for first, last in strands)
            if one - other and other - one:
                item = cover.add_item(0, 1)
                for index in one | other:
                    uses[index][item] = 1
        pairs = zip(paced(cover.options), uses, strict=True)
        return cover.with_options([option._replace(uses=own) for option, own in pairs])

    def _crossings(self, layout: Layout) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
        """Pairs of strands that cross, each as its first and last stick."""
        lattice = layout.lattice
        spokes: defaultdict[Point, list[tuple[float, int]]] = defaultdict(list)
        for cell, (a, b) in enumerate(paced(stick_ends(layout, self))):
            x, y, z, cls = layout.sites[cell]
            (x0, y0), (x1, y1) = map(lattice.position, lattice.tiles[cls])
            spokes[a].append((math.atan2(y1 - y0, x1 - x0), cell))
            spokes[b].append((math.atan2(y0 - y1, x0 - x1), cell))
            for dx, dy, _, crossed in lattice.crossings[cls]:
                other = layout.number.get(layout.board._wrap((x + dx, y + dy, z, crossed)), -1)
                if other > cell:
                    yield (cell, cell), (other, other)
        for around in spokes.values():
            for first, second, third, fourth in combinations([c for _, c in sorted(around)], 4):
                yield (first, third), (second, fourth)
