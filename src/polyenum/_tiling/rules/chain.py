"""The rule that snakes join end to end.

Take each placed snake as one edge between its two ends. The snakes form one open path if that
graph is connected and has two odd vertices. They form k loops if it has no odd vertex, at most k
parts, and can be split into at least k cycles, since two loops that share an end can be made one.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from polyenum._checks.arguments import whole_number
from polyenum._kernels.constants import STOP
from polyenum._lattices import Point
from polyenum._running import Control
from polyenum._tiling.exact.cover import Cover, Option
from polyenum._tiling.exact.limits import paced
from polyenum._tiling.layout import Layout
from polyenum._tiling.rules.base import Rule, Tours
from polyenum._tiling.rules.degree import Degree
from polyenum._tiling.rules.sticks import degrees, stick_ends, trails

Edge = tuple[Point, Point]
Route = tuple[Point, ...]

# For each layout in use, the vertices of every placement from one end to the other.
_ROUTES: WeakKeyDictionary[Layout, list[Route]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Chain(Rule):
    """The pieces, all snakes of sticks, join end to end in so many loops; 0 is one open path.

    Where more than two ends meet, any pairing of them will do; the tiling's `tours` show one.
    The chain may touch and cross itself, unless `Degree` keeps it apart. A snake that reaches
    round a torus to its own tail is a loop by itself.

    Examples:
        >>> import polyenum as pe
        >>> board = pe.Board.rectangle(width=4, height=4, family="polystick", optional=True)
        >>> stick = pe.generate(1, family="polystick")
        >>> pe.Puzzle(board, stick, copies=None, rules=[pe.Degree(2), pe.Chain()]).count()
        6
    """

    __module__ = "polyenum"

    loops: int = 1

    _filters = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "loops", whole_number("loops", self.loops, 0))

    def _constrain(self, layout: Layout, cover: Cover) -> Cover:
        stick_ends(layout, self)
        for piece in layout.pieces:
            if not piece.shape.is_snake:
                raise ValueError(f"Chain needs pieces that are snakes, not {piece.shape!r}")
        if cover.options:
            self._routes(layout)  # now, where a timeout is seen
        return cover

    def _routes(self, layout: Layout) -> list[Route]:
        if (routes := _ROUTES.get(layout)) is None:
            ends = stick_ends(layout, self)
            routes = [
                _route([ends[cell] for cell in cells]) for _, cells in paced(layout.placements)
            ]
            _ROUTES[layout] = routes
        return routes

    def _guide(self, layout: Layout, cover: Cover, rules: Sequence[Rule]) -> Cover:
        available = degrees(stick_ends(layout, self))
        limits = [rule._range[1] for rule in rules if isinstance(rule, Degree)]
        if min([max(available.values(), default=0), *limits]) > 2 or cover.loops is not None:
            return cover
        # No vertex has a choice of pairings, so the search can follow the loops as they close.
        number = {vertex: index for index, vertex in enumerate(available)}
        routes = self._routes(layout)
        options = []
        for option in paced(cover.options):
            route = routes[option.placements[0]]
            options.append(option._replace(link=(number[route[0]], number[route[-1]])))
        return replace(cover.with_options(options), loops=min(self.loops, len(layout.sites) + 1))

    def _guide_finding(self, layout: Layout, cover: Cover) -> Cover:
        # Make a loose end an item that is wanted, so that one with no way on is seen at once.
        # Each vertex is filled to two: by sticks, by one of a path's two caps, or by staying bare.
        if cover.loops is None or self.loops:
            return cover
        cover = cover.with_options(cover.options)
        ends = stick_ends(layout, self)
        items = {vertex: cover.add_item(2, 2) for vertex in degrees(ends)}
        caps = cover.add_item(2, 2)
        options = []
        for option in paced(cover.options):
            own = degrees(ends[c] for p in option.placements for c in layout.placements[p][1])
            uses = {items[vertex]: sticks for vertex, sticks in own.items()}
            options.append(option._replace(uses={**option.uses, **uses}))
        for item in items.values():
            once = cover.add_item(0, 1)
            options += [Option({once: 1, item: 1, caps: 1}, ()), Option({once: 1, item: 2}, ())]
        return cover.with_options(options)

    def _tours(self, layout: Layout, placements: Sequence[int], control: Control) -> Tours | None:
        all_routes = self._routes(layout)
        routes = [all_routes[placement] for placement in placements]
        rings = [route for route in routes if route[0] == route[-1]]
        routes = [route for route in routes if route[0] != route[-1]]
        edges = [(route[0], route[-1]) for route in routes]
        odd = _odd(edges)
        if len(odd) != (0 if self.loops else 2) or len(rings) > self.loops:
            return None
        found = trails(edges, min(odd, default=None))
        wanted = max(self.loops, 1) - len(rings)
        if len(found) < wanted:
            groups = _split(edges, wanted, control)
            found = [
                [(group[edge], start) for edge, start in trails([edges[e] for e in group])[0]]
                for group in groups
            ]
        if len(found) != wanted:
            return None
        tours = []
        for trail in found:
            tour = [trail[0][1]]
            for edge, start in trail:
                tour += routes[edge][1:] if routes[edge][0] == start else routes[edge][-2::-1]
            tours.append(tuple(tour))
        return (*tours, *rings)


def _odd(edges: Sequence[Edge]) -> set[Point]:
    odd: set[Point] = set()
    for a, b in edges:
        odd ^= {a} ^ {b}
    return odd


def _route(sticks: Sequence[Edge]) -> Route:
    odd = sorted(_odd(sticks))
    (trail,) = trails(sticks, odd[0] if odd else None)
    return (*(start for _, start in trail), odd[1] if odd else trail[0][1])


def _split(edges: Sequence[Edge], wanted: int, control: Control) -> list[list[int]]:
    """So many connected groups of edges with even degrees, or none. There are fewer parts.

    Taking a cycle away may leave more parts, so it is done until there are enough groups, and
    then any surplus is merged back.
    """
    stack: list[tuple[list[list[int]], frozenset[int]]] = [([], frozenset(range(len(edges))))]
    seen = set()
    while stack and not control[STOP]:
        cycles, left = stack.pop()
        order = sorted(left)
        rest = [edges[edge] for edge in order]
        parts = [[order[edge] for edge, _ in trail] for trail in trails(rest)]
        if len(cycles) + len(parts) >= wanted:
            return _merged(edges, cycles + parts, wanted)
        most = min(len(rest) // 2, len(rest) - len(degrees(rest)) + len(parts))
        if len(cycles) + most >= wanted and (len(cycles), left) not in seen:
            seen.add((len(cycles), left))
            longest_first = sorted(_cycles(edges, order, control), key=len, reverse=True)
            stack += [([*cycles, cycle], left.difference(cycle)) for cycle in longest_first]
    return []


def _cycles(edges: Sequence[Edge], among: Sequence[int], control: Control) -> Iterator[list[int]]:
    """The simple cycles through the first of some edges."""
    home, start = edges[among[0]]
    stack = [([among[0]], [start])]
    while stack and not control[STOP]:
        path, visited = stack.pop()
        for edge in among[1:]:
            if visited[-1] in edges[edge]:
                other = edges[edge][edges[edge][0] == visited[-1]]
                if other == home:
                    yield [*path, edge]
                elif other not in visited:
                    stack.append(([*path, edge], [*visited, other]))


def _merged(edges: Sequence[Edge], groups: list[list[int]], wanted: int) -> list[list[int]]:
    """Join groups that share a vertex until so many are left."""
    done: list[list[int]] = []
    while len(done) + len(groups) > wanted:
        group = groups.pop()
        own = degrees(edges[edge] for edge in group)
        for other in groups:
            if any(end in own for edge in other for end in edges[edge]):
                other.extend(group)
                break
        else:
            done.append(group)
    return done + groups
