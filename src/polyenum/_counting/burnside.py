"""Every kind and symmetry class, from counts of fixed shapes that a group leaves unchanged.

Write F(H) for the number of fixed shapes that every move of H leaves unchanged. By Burnside's
lemma a kind K has the mean of F(<g>) over its moves g. The shapes whose group is exactly H number
E(H) = F(H) less E of each larger group, and they make E(H) |H & K| / |K| shapes of the kind. So
any answer is a weighted sum of values of F, and conjugate groups have the same F.

The same holds among the shapes that have given values of any properties that no move changes. The
sides of a box do change, so they are taken as the kind's own orientation has them.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from polyenum._counting.plan import Plan, Statistics, Tally, run_all
from polyenum._lattices import Lattice
from polyenum._lattices.symmetry import (
    MOST_SUBDIVIDED,
    AnyKind,
    AnySymmetry,
    Group,
    Kind,
    apply,
    conjugates,
    generated,
    subgroups,
)
from polyenum._properties.feasibility import SIDES
from polyenum._properties.table import PROPERTIES, SETTLED, Filters, Passing, settled_by
from polyenum._running import Runner

# For each value of some settled properties, the weight of each F.
Weights = dict[tuple[int, ...], dict[Group, Fraction]]
Planner = Callable[[Lattice, Group, range, Statistics], Plan]


class CountQuery(NamedTuple):
    """What is to be counted, at any order and by any method."""

    lattice: Lattice
    kind: AnyKind
    filters: Filters
    keys: tuple[str, ...]  # the properties to tally by
    symmetry: AnySymmetry | None = None  # keep only what one group of this class leaves unchanged

    @property
    def measured(self) -> tuple[str, ...]:
        """The properties that each F must be split by."""
        names = {*self.keys, *dict(self.filters)}.difference(SETTLED)
        names.update(SIDES[: self.lattice.dimension] if names & set(SIDES) else ())
        return tuple(name for name in PROPERTIES if name in names)

    @property
    def statistics(self) -> Statistics:
        """Those properties, and the filters on them."""
        names = self.measured
        filters = {name: passing for name, passing in self.filters if name in names}
        if (
            "width" in filters
            and _upright(self.lattice, self.kind, (1, 2, 3)[: self.lattice.dimension])[0] > 1
        ):
            # The kind turns a box until it is no higher than it is wide.
            filters.setdefault("height", Passing.of(range(filters["width"].highest + 1)))
        return Statistics(names, tuple(filters.items()))

    @property
    def weights(self) -> Weights:
        filters = tuple(each for each in self.filters if each[0] in SETTLED)
        if self.symmetry:
            return invariant_weights(self.lattice, self.symmetry, filters)
        keys = tuple(key for key in self.keys if key in SETTLED)
        return weights(self.lattice, self.kind, keys, filters, SIDES[0] in self.measured)


@cache
def weights(
    lattice: Lattice, kind: AnyKind, keys: tuple[str, ...], filters: Filters, sides: bool = False
) -> Weights:
    """With `sides`, only the kind's own moves make groups alike."""
    moves = lattice.kinds[kind]
    found: Weights = defaultdict(lambda: defaultdict(Fraction))

    standing_for: dict[Group, Group] = {}

    def add(key: tuple[int, ...], group: Group, weight: Fraction) -> None:
        if group not in standing_for:
            alike = conjugates(group, moves if sides else lattice.group)
            standing_for.update(dict.fromkeys(alike, min(alike, key=sorted)))
        found[key][standing_for[group]] += weight

    if not keys and not filters:
        for move in moves:
            add((), generated([move], lattice.dimension), Fraction(1, len(moves)))
        return dict(found)
    if len(lattice.group) > MOST_SUBDIVIDED:
        return _by_chirality(lattice, kind, keys, filters)
    for group in subgroups(lattice.group):
        values = settled_by(lattice, group)
        if all(values[name] in passing for name, passing in filters):
            key = tuple(values[name] for name in keys)
            for term, sign in _exactly(group, lattice.group).items():
                add(key, term, Fraction(sign * len(group & moves), len(moves)))
    return dict(found)


def _by_chirality(
    lattice: Lattice, kind: AnyKind, keys: tuple[str, ...], filters: Filters
) -> Weights:
    """A chiral free shape is two one-sided ones, so this needs no list of subgroups."""
    if kind == Kind.FIXED:
        raise ValueError(f"a {lattice.family} is counted by is_chiral only if free or one-sided")
    found: Weights = defaultdict(lambda: defaultdict(Fraction))
    copies = 2 if kind == Kind.ONE_SIDED else 1
    for is_chiral, free, one_sided in (0, 2, -1), (1, -copies, copies):
        if all(is_chiral in passing for _, passing in filters):
            for whole, times in (Kind.FREE, free), (Kind.ONE_SIDED, one_sided):
                for group, weight in weights(lattice, whole, (), ())[()].items():
                    found[(is_chiral,) * len(keys)][group] += times * weight
    return dict(found)


@cache
def _exactly(group: Group, whole: Group) -> Counter[Group]:
    """E(group) as a sum of values of F."""
    terms = Counter({group: 1})
    for larger in subgroups(whole):
        if larger > group:
            terms.subtract(_exactly(larger, whole))
    return terms


def invariant_shares(lattice: Lattice, symmetry: AnySymmetry) -> dict[tuple[int, ...], Fraction]:
    """Of the fixed shapes of each class, the share that one group of `symmetry` leaves alone."""
    _, wanted = lattice.symmetry_classes[symmetry]
    classes = (conjugates(model, lattice.group) for _, model in lattice.symmetry_classes.values())
    return {
        (position,): Fraction(sum(group >= wanted for group in groups), len(groups))
        for position, groups in enumerate(classes)
    }


def invariant_weights(lattice: Lattice, symmetry: AnySymmetry, filters: Filters) -> Weights:
    """Without filters, all but the one F that is asked for cancel."""
    shares = invariant_shares(lattice, symmetry)
    found: dict[Group, Fraction] = defaultdict(Fraction)
    for key, sums in weights(lattice, Kind.FIXED, ("symmetry",), filters).items():
        for group, weight in sums.items():
            found[group] += shares[key] * weight
    return {(): found}


def groups_in(terms: Weights) -> list[Group]:
    """The groups whose F is needed, smallest and so costliest first."""
    needed = {group for sums in terms.values() for group, weight in sums.items() if weight}
    return sorted(needed, key=lambda group: (len(group), sorted(group)))


def run(planner: Planner, query: CountQuery, orders: range, runner: Runner) -> dict[int, Tally]:
    terms, split = query.weights, parts(query)
    plans = {
        (group, part): planner(query.lattice, group, orders, part)
        for group in groups_in(terms)
        for part in split
    }
    found = run_all(runner, plans)
    invariant = {
        group: _passing(query, {part: found[group, part] for part in split})
        for group in groups_in(terms)
    }
    tallies: dict[int, Tally] = {order: Counter() for order in orders}
    names = [*(key for key in query.keys if key in SETTLED), *query.measured]
    for settled, sums in terms.items():
        totals: dict[tuple[int, ...], Fraction] = defaultdict(Fraction)
        for group, weight in sums.items():
            for row, count in invariant[group].items() if weight else ():
                if row[0] in orders:  # a plan may give lower ones too
                    totals[row] += weight * count
        for (order, *measured), total in totals.items():
            if total.denominator != 1 or total < 0:
                raise ArithmeticError(f"the symmetric counts disagree: they give {total} shapes")
            values = dict(zip(names, (*settled, *measured), strict=True))
            tallies[order][tuple(values[key] for key in query.keys)] += total.numerator
    return tallies


def parts(query: CountQuery) -> list[Statistics]:
    """Snakes are quickly found alone, so the other shapes are what is left of all."""
    names, filters = query.measured, dict(query.statistics.filters)
    wanted = filters.pop("is_snake", Passing.of({0, 1}))
    whole = Statistics(tuple(name for name in names if name != "is_snake"), tuple(filters.items()))
    if "is_snake" not in names:
        return [whole]
    snakes = Statistics(names, (*whole.filters, ("is_snake", Passing.of({1}))))
    return [whole, snakes] if 0 in wanted else [snakes]


def _passing(query: CountQuery, tallies: Mapping[Statistics, Tally]) -> Tally:
    """An F by order and measured properties, as the kind sees them, for those that pass."""
    names, found = query.measured, Counter[tuple[int, ...]]()
    filters = [(name, passing) for name, passing in query.filters if name in names]

    def add(order: int, values: dict[str, int], count: int) -> None:
        if all(values[name] in passing for name, passing in filters):
            found[order, *(values[name] for name in names)] += count

    for part, tally in tallies.items():
        for (order, *numbers), count in tally.items():
            values = dict(zip(part.names, numbers, strict=True))
            if box := tuple(values[side] for side in SIDES if side in values):
                values.update(zip(SIDES, _upright(query.lattice, query.kind, box), strict=False))
            if values.get("is_snake"):
                add(order, values, count)
                add(order, {**values, "is_snake": 0}, -count)
            elif "is_snake" not in values:
                add(order, {**values, "is_snake": 0}, count)
    return found


@cache
def _upright(lattice: Lattice, kind: AnyKind, box: tuple[int, ...]) -> tuple[int, ...]:
    """The box of a kind's canonical form, which is the least deep, and then the least high."""
    turned = (tuple(map(abs, apply(move, box))) for move in lattice.kinds[kind])
    return min(turned, key=lambda sides: sides[::-1])
