"""Every counting task returns rows of integers: a key, then how many shapes have it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeVar

from polyenum._properties.table import Filters
from polyenum._running import Runner, Task

Rows = list[list[Any]]
Plan = list[Task[Rows]]  # tasks whose rows add up
Tally = Counter[tuple[int, ...]]
Name = TypeVar("Name")


@dataclass(frozen=True)
class Statistics:
    """What a plan must tell of the fixed shapes that it counts."""

    names: tuple[str, ...] = ()  # properties, whose numbers follow the order in each row
    # A plan may leave out a shape if neither it nor any of its orientations passes these.
    filters: Filters = ()


def run_all(runner: Runner, plans: Mapping[Name, Plan]) -> dict[Name, Tally]:
    """Run several plans as one job, and add up each. A task may give its counts as fractions,
    written as text, but each total must be whole."""
    named = [(name, task) for name, plan in plans.items() for task in plan]
    totals: dict[Name, Any] = {name: Counter() for name in plans}
    for (name, _), rows in zip(named, runner.gather([task for _, task in named]), strict=True):
        for *key, count in rows:
            totals[name][tuple(key)] += Fraction(count) if isinstance(count, str) else count
    for tally in totals.values():
        for key, total in tally.items():
            if total.denominator != 1:
                raise ArithmeticError(f"the tasks disagree: they add up to {total} shapes")
            tally[key] = total.numerator
    return totals
