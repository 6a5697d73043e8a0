"""The one table of counting methods, and the choice among them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from polyenum._checks.advice import Message, Option
from polyenum._checks.arguments import whole_number
from polyenum._counting import burnside, redelmeier, transfer
from polyenum._counting.burnside import Request
from polyenum._counting.plan import Tally, run_all
from polyenum._properties import feasibility
from polyenum._running import Runner
from polyenum._trees.shapes import ShapeTree


@dataclass(frozen=True)
class Method:
    name: str  # that `method=` gives; several rows may share one
    serves: Callable[[Request], bool]
    most_order: Callable[[Request], int]
    run: Callable[[Request, range, Runner], dict[int, Tally]]  # a tally for each order
    pays: Callable[[Request, int], bool] = lambda *_: True  # against the rows below, at an order


def _is_symmetric(request: Request) -> bool:
    """Whether only shapes with some symmetry pass."""
    return all(len(group) > 1 for group in burnside.groups_in(request.weights))


def _by_visiting(request: Request, orders: range, runner: Runner) -> dict[int, Tally]:
    searches = (
        ShapeTree.of(request.lattice, order, request.kind, request.filters) for order in orders
    )
    keys = ("symmetry",) if request.symmetry else request.keys
    found = run_all(runner, {search.order: search.tallying(keys) for search in searches})
    if request.symmetry:
        shares = burnside.invariant_shares(request.lattice, request.symmetry)
        for order, classes in found.items():
            found[order] = Counter({(): int(sum(shares[key] * n for key, n in classes.items()))})
    return found


# The fastest comes first.
TABLE = (
    # Sweeps strips and never meets a shape: the time grows 1.4 to 2 times with each order.
    Method(
        "transfer-matrix",
        serves=lambda request: transfer.serves(request.lattice, request.measured),
        most_order=lambda request: transfer.most_order(request.lattice, request.measured),
        run=partial(burnside.run, transfer.plan),
        pays=lambda request, order: transfer.pays(request.lattice, request.measured, order),
    ),
    # Grows fixed and symmetric shapes, the last levels by formula: the time grows as the count.
    Method(
        "redelmeier",
        serves=lambda request: not request.measured or _is_symmetric(request),
        most_order=lambda request: redelmeier.most_order(
            request.lattice, burnside.groups_in(request.weights)
        ),
        run=partial(burnside.run, redelmeier.plan),
    ),
    # Visits and measures each shape, so it serves every property.
    Method(
        "redelmeier",
        serves=lambda _: True,
        most_order=lambda asked: feasibility.most_order(asked.lattice, asked.kind, asked.filters),
        run=_by_visiting,
    ),
)
METHODS = ("auto", *sorted({method.name for method in TABLE}))


def choose(request: Request, name: str, order: int, *, alone: bool = False) -> Method:
    """The fastest method of that name that serves the request and reaches the order.

    The order is wanted `alone`, or with all below it.
    """
    serving = [each for each in TABLE if name in ("auto", each.name) and each.serves(request)]
    if not serving:
        lattice = request.lattice
        unserved = [each for each in request.measured if not transfer.serves(lattice, (each,))]
        what = f"a {lattice.family} by {unserved[0]}" if lattice.dimension == 2 else "polycubes"
        raise ValueError(
            Message(f"the transfer matrix cannot count {what}; use ", Option("method", "auto"))
        )
    whole_number("order", order, 1, max(each.most_order(request) for each in serving))
    reaching = [each for each in serving if order <= each.most_order(request)]
    visits = alone and name == "auto" and TABLE[-1] in reaching
    if visits and ShapeTree.of(request.lattice, order, request.kind, request.filters).is_short():
        return TABLE[-1]
    return next((each for each in reaching if each.pays(request, order)), reaching[-1])


def run(method: Method, request: Request, orders: range, runner: Runner) -> dict[int, Tally]:
    """A tally for each order. The method goes no further than the last that a shape can have."""
    for last in reversed(orders):
        if feasibility.can_pass(request.lattice, last, request.kind, request.filters):
            found = method.run(request, range(orders.start, last + 1), runner)
            return {order: found.get(order, Counter()) for order in orders}
    return _by_visiting(request, orders, runner)  # which has no task
