"""The one table of counting methods, and the choice among them."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from polyenum._checks.advice import Message, Option
from polyenum._counting import burnside, redelmeier, sublattice, transfer
from polyenum._counting.burnside import CountQuery
from polyenum._counting.plan import Statistics, Tally, run_all
from polyenum._lattices import Lattice
from polyenum._lattices.symmetry import Group
from polyenum._properties import feasibility
from polyenum._running import Runner
from polyenum._trees.shapes import ShapeTree


@dataclass(frozen=True)
class Method:
    name: str  # that `method=` gives; several rows may share one
    serves: Callable[[CountQuery], bool]
    most_order: Callable[[CountQuery], int]
    run: Callable[[CountQuery, range, Runner], dict[int, Tally]]  # a tally for each order
    # About the seconds of one core, never from a clock. It may stop adding at the last argument.
    cost: Callable[[CountQuery, range, float], float]


def _is_symmetric(query: CountQuery) -> bool:
    """Whether only shapes with some symmetry pass."""
    return all(len(group) > 1 for group in burnside.groups_in(query.weights))


def _is_outlined(query: CountQuery) -> bool:
    """Whether a perimeter is limited, which prunes a tree of orbits in any family."""
    return any(name.endswith("perimeter") for name, _ in query.filters)


def _by_visiting(query: CountQuery, orders: range, runner: Runner) -> dict[int, Tally]:
    searches = (ShapeTree.of(query.lattice, order, query.kind, query.filters) for order in orders)
    keys = ("symmetry",) if query.symmetry else query.keys
    found = run_all(runner, {search.order: search.tallying(keys) for search in searches})
    if query.symmetry:
        shares = burnside.invariant_shares(query.lattice, query.symmetry)
        for order, classes in found.items():
            found[order] = Counter({(): int(sum(shares[key] * n for key, n in classes.items()))})
    return found


def _cost_of_terms(
    cost: Callable[[Lattice, Group, range, Statistics], float],
    query: CountQuery,
    orders: range,
    enough: float,
) -> float:
    """The costliest groups come first, which often saves sizing the rest."""
    total = 0.0
    for group, part in itertools.product(burnside.groups_in(query.weights), burnside.parts(query)):
        if total < enough:
            total += cost(query.lattice, group, orders, part)
    return total


def _cost_of_visiting(query: CountQuery, orders: range, enough: float) -> float:
    """Filters may prune a search to almost nothing, which only a sample of its tree can show."""
    cost, trees = 0.0, []
    try:
        for order in orders:
            if cost < enough:
                trees.append(ShapeTree.of(query.lattice, order, query.kind, query.filters))
                cost += trees[-1].cost_of_sizing()
        for tree in trees:
            if cost < enough:
                cost += tree.cost(query.keys)
    except ValueError:  # its records or values are too large for a search
        return math.inf
    return cost


# The cost of visiting takes time to find, so it comes last.
TABLE = (
    # Sweeps strips and never meets a shape: the time grows 1.4 to 2 times with each order.
    Method(
        "transfer-matrix",
        serves=lambda query: transfer.serves(query.lattice, query.measured),
        most_order=lambda query: transfer.most_order(query.lattice, query.statistics),
        run=partial(burnside.run, transfer.plan),
        cost=partial(_cost_of_terms, transfer.cost),
    ),
    # Walks the cells of one colour: the time grows about as the square root of the count.
    Method(
        "sublattice",
        serves=lambda query: sublattice.serves(query.lattice, query.measured),
        most_order=lambda query: sublattice.most_order(query.lattice),
        run=partial(burnside.run, sublattice.plan),
        cost=partial(_cost_of_terms, sublattice.cost),
    ),
    # Grows fixed and symmetric shapes, the last levels by formula: the time grows as the count.
    Method(
        "redelmeier",
        serves=lambda query: (
            not (query.measured and query.lattice.is_listed)
            or _is_symmetric(query)
            or _is_outlined(query)
        ),
        most_order=lambda query: redelmeier.most_order(
            query.lattice, burnside.groups_in(query.weights)
        ),
        run=partial(burnside.run, redelmeier.plan),
        cost=partial(_cost_of_terms, redelmeier.cost),
    ),
    # Visits and measures each shape, so it serves every property.
    Method(
        "redelmeier",
        serves=lambda query: query.lattice.is_listed,
        most_order=lambda query: feasibility.most_order(query.lattice, query.kind, query.filters),
        run=_by_visiting,
        cost=_cost_of_visiting,
    ),
)
METHODS = ("auto", *sorted({method.name for method in TABLE}))


def _unserved(query: CountQuery, name: str) -> str:
    lattice = query.lattice
    method, serves = {
        "sublattice": ("the sublattice method", sublattice.serves),
        "transfer-matrix": ("the transfer matrix", transfer.serves),
    }[name]
    if not serves(lattice, ()):
        return f"{method} cannot count the family {lattice.family}"
    by = next((each for each in query.measured if not serves(lattice, (each,))), "these properties")
    return f"{method} cannot count a {lattice.family} by {by}"


def _serving(query: CountQuery, name: str) -> list[Method]:
    serving = [each for each in TABLE if name in ("auto", each.name) and each.serves(query)]
    if not serving:
        raise ValueError(Message(_unserved(query, name), "; use ", Option("method", "auto")))
    return serving


def most_order(query: CountQuery, name: str) -> int:
    return max(each.most_order(query) for each in _serving(query, name))


def choose(query: CountQuery, name: str, orders: range) -> Method:
    """The cheapest method of that name that serves the query and reaches the orders."""
    reaching = [each for each in _serving(query, name) if orders[-1] <= each.most_order(query)]
    best, least = reaching[0], math.inf
    for method in reaching if reaching[1:] else ():
        if (cost := method.cost(query, orders, least)) < least:
            best, least = method, cost
    return best


def run(query: CountQuery, name: str, orders: range, runner: Runner) -> dict[int, Tally]:
    """A tally for each order. The method goes no further than the last that a shape can have."""
    for last in reversed(orders):
        if feasibility.can_pass(query.lattice, last, query.kind, query.filters):
            needed = range(orders[0], last + 1)
            found = choose(query, name, needed).run(query, needed, runner)
            return {order: found.get(order, Counter()) for order in orders}
    return _by_visiting(query, orders, runner)  # which has no task
