"""The one table of counting methods, and the choice among them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from polyenum._checks.advice import Message, Option
from polyenum._checks.arguments import whole_number
from polyenum._counting import burnside, redelmeier, sublattice, transfer
from polyenum._counting.burnside import CountQuery
from polyenum._counting.plan import Tally, run_all
from polyenum._properties import feasibility
from polyenum._running import Runner
from polyenum._trees.shapes import ShapeTree


@dataclass(frozen=True)
class Method:
    name: str  # that `method=` gives; several rows may share one
    serves: Callable[[CountQuery], bool]
    most_order: Callable[[CountQuery], int]
    run: Callable[[CountQuery, range, Runner], dict[int, Tally]]  # a tally for each order
    pays: Callable[[CountQuery, int], bool] = lambda *_: True  # against the rows below, at an order


def _is_symmetric(query: CountQuery) -> bool:
    """Whether only shapes with some symmetry pass."""
    return all(len(group) > 1 for group in burnside.groups_in(query.weights))


def _by_visiting(query: CountQuery, orders: range, runner: Runner) -> dict[int, Tally]:
    searches = (ShapeTree.of(query.lattice, order, query.kind, query.filters) for order in orders)
    keys = ("symmetry",) if query.symmetry else query.keys
    found = run_all(runner, {search.order: search.tallying(keys) for search in searches})
    if query.symmetry:
        shares = burnside.invariant_shares(query.lattice, query.symmetry)
        for order, classes in found.items():
            found[order] = Counter({(): int(sum(shares[key] * n for key, n in classes.items()))})
    return found


# The fastest comes first.
TABLE = (
    # Sweeps strips and never meets a shape: the time grows 1.4 to 2 times with each order.
    Method(
        "transfer-matrix",
        serves=lambda query: transfer.serves(query.lattice, query.measured),
        most_order=lambda query: transfer.most_order(query.lattice, query.statistics),
        run=partial(burnside.run, transfer.plan),
        pays=lambda query, order: transfer.pays(query.lattice, query.measured, order),
    ),
    # Walks the cells of one colour: the time grows about as the square root of the count.
    Method(
        "sublattice",
        serves=lambda query: sublattice.serves(query.lattice, query.measured),
        most_order=lambda query: sublattice.most_order(query.lattice),
        run=partial(burnside.run, sublattice.plan),
        pays=lambda query, order: sublattice.pays(query.lattice, query.measured, order),
    ),
    # Grows fixed and symmetric shapes, the last levels by formula: the time grows as the count.
    Method(
        "redelmeier",
        serves=lambda query: (
            not (query.measured and query.lattice.is_listed) or _is_symmetric(query)
        ),
        most_order=lambda query: redelmeier.most_order(
            query.lattice, burnside.groups_in(query.weights)
        ),
        run=partial(burnside.run, redelmeier.plan),
    ),
    # Visits and measures each shape, so it serves every property.
    Method(
        "redelmeier",
        serves=lambda query: query.lattice.is_listed,
        most_order=lambda query: feasibility.most_order(query.lattice, query.kind, query.filters),
        run=_by_visiting,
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


def choose(query: CountQuery, name: str, order: int, *, alone: bool = False) -> Method:
    """The fastest method of that name that serves the query and reaches the order.

    The order is wanted `alone`, or with all below it.
    """
    serving = [each for each in TABLE if name in ("auto", each.name) and each.serves(query)]
    if not serving:
        raise ValueError(Message(_unserved(query, name), "; use ", Option("method", "auto")))
    whole_number("order", order, 1, max(each.most_order(query) for each in serving))
    reaching = [each for each in serving if order <= each.most_order(query)]
    visits = alone and name == "auto" and TABLE[-1] in reaching
    if visits and ShapeTree.of(query.lattice, order, query.kind, query.filters).is_short():
        return TABLE[-1]
    return next((each for each in reaching if each.pays(query, order)), reaching[-1])


def run(method: Method, query: CountQuery, orders: range, runner: Runner) -> dict[int, Tally]:
    """A tally for each order. The method goes no further than the last that a shape can have."""
    for last in reversed(orders):
        if feasibility.can_pass(query.lattice, last, query.kind, query.filters):
            found = method.run(query, range(orders.start, last + 1), runner)
            return {order: found.get(order, Counter()) for order in orders}
    return _by_visiting(query, orders, runner)  # which has no task
