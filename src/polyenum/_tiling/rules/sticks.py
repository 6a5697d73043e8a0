"""A board of sticks as a graph, for the rules that speak of its vertices."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

from polyenum._lattices import CellType, Point
from polyenum._tiling.layout import Layout

Node = TypeVar("Node", bound=Hashable)


def stick_ends(layout: Layout, rule: object) -> list[tuple[Point, Point]]:
    """The two vertices of each cell. On a narrow torus they may be equal, or another's too."""
    if layout.lattice.cell_type is not CellType.STICK:
        raise ValueError(
            f"{type(rule).__name__} needs a board of sticks, not of {layout.lattice.family} cells"
        )
    wrap = layout.board._wrap_vertex
    return [(wrap(a), wrap(b)) for a, b in map(layout.lattice.vertices, layout.sites)]


def degrees(edges: Iterable[tuple[Node, Node]]) -> Counter[Node]:
    return Counter(node for edge in edges for node in edge)


# Edges by number, each with the node that it is entered from.
Trail = list[tuple[int, Node]]


def trails(edges: Sequence[tuple[Node, Node]], first: Node | None = None) -> list[Trail[Node]]:
    """A trail through all the edges of each connected part, by Hierholzer's method.

    Every degree must be even, but for that of `first`, where a trail starts, and one other.
    """
    exits: defaultdict[Node, list[tuple[int, Node]]] = defaultdict(list)
    for edge, (a, b) in enumerate(edges):
        exits[a].append((edge, b))
        exits[b].append((edge, a))
    used: set[int] = set()
    found = []
    for node in list(exits) if first is None else [first, *exits]:
        ahead: Trail[Node] = []
        trail: Trail[Node] = []
        while exits[node] or ahead:
            if exits[node]:
                edge, other = exits[node].pop()
                if edge not in used:
                    used.add(edge)
                    ahead.append((edge, node))
                    node = other
            else:
                trail.append(ahead.pop())
                node = trail[-1][1]
        if trail:
            found.append(trail[::-1])
    return found
