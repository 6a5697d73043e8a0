"""Every counting task returns rows of integers: a key, then how many shapes have it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

from polyenum._properties.table import Filters
from polyenum._running import Runner, Task

Rows = list[list[int]]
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
    """Run several plans as one job, and add up each."""
    named = [(name, task) for name, plan in plans.items() for task in plan]
    totals: dict[Name, Tally] = {name: Counter() for name in plans}
    for (name, _), rows in zip(named, runner.gather([task for _, task in named]), strict=True):
        for *key, count in rows:
            totals[name][tuple(key)] += count
    return totals
