"""The properties that follow from a shape's order and the number of its independent cycles."""

from __future__ import annotations

from collections.abc import Iterable

from polyenum._counting.plan import Statistics
from polyenum._lattices import Lattice
from polyenum._properties.extremes import joins_evenly, tree_perimeter


def settles(lattice: Lattice, names: Iterable[str]) -> bool:
    """Each cycle hides two more sides, if cells join just by sides and all have equally many."""
    return set(names) <= ({"is_tree", "perimeter"} if joins_evenly(lattice) else {"is_tree"})


def numbers(lattice: Lattice, names: Iterable[str], order: int, cycles: int) -> list[int]:
    return [
        int(cycles == 0) if name == "is_tree" else tree_perimeter(lattice, order) - 2 * cycles
        for name in names
    ]


def most(lattice: Lattice, order: int, statistics: Statistics) -> int:
    """The most cycles of a shape that may pass the filters, at that order or a lower one."""
    passing = dict(statistics.filters)
    if "is_tree" in passing and 0 not in passing["is_tree"]:
        return 0
    if "perimeter" in passing and settles(lattice, ["perimeter"]):
        least = min((run.start for run in passing["perimeter"].runs), default=0)
        return max(0, (tree_perimeter(lattice, order) - least) // 2)
    return order * max(map(len, lattice.graph.neighbours)) // 2
