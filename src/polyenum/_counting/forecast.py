"""The time and memory that a sweep will need, measured on the same sweep at lower orders.

The likely figures only weigh tasks and word a refusal. What is refused is decided by a lower bound.
"""

from __future__ import annotations

import itertools
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from polyenum._counting.plan import Plan
from polyenum._counting.strips import LONGEST_TASK, SWEEP, Strip, sweep_alone
from polyenum._running import Task, new_control
from polyenum._running.task import UNLIMITED, Forecast

STEP = 4  # orders between trials, since costs wobble with the order's parity
SHARE = 300  # a trial's cost is at most about this small a part of the sweep's
MOST_VISITS = 3_000_000  # in a trial: a fraction of a second
MOST_SYMMETRIC_VISITS = 300_000  # fewer, since a count has several such sweeps
ENOUGH = 20_000  # visits in a trial that can be trusted
MOST_POWER = 4  # a fit that gives more has been misled by the lowest orders
FRONTS = 3.5  # the likely memory of a sweep in stages, in units of its largest front
SURE_FRONTS = 1.25  # what a stage sets aside before its first task starts
SURE_GROWTH = 0.9  # a power of the trials' growth of fronts; that slows, but by less than this
BESIDES = 1 << 20  # bytes that it needs even for a small front: buckets and scratch
SLOWER = 2  # a sweep that keeps no tables, against one that keeps all
LONG = 100_000_000  # visits in a sweep that takes seconds, which more cores should shorten
PARTS = 150  # no task of such a sweep is much more than this small a part of it
PACE = 1e-7  # nominal seconds for a visit
FIRST_TASK = 1 << 20  # bytes that a strip's first task would like


class Trial(NamedTuple):
    order: int
    visits: list[int]  # for each strip
    front: int  # the bytes of the largest
    seconds: float


def _trial(strips: Sequence[Strip], order: int) -> Trial:
    started = time.thread_time()
    swept = [sweep_alone(strip, (UNLIMITED, UNLIMITED), new_control()) for strip in strips]
    visits = [int(front.work) + 1 for front, _ in swept]
    front = max((peak for _, peak in swept), default=0) + 1
    return Trial(order, visits or [1], front, time.thread_time() - started)


def _extrapolate(points: Sequence[tuple[int, int]], order: int) -> float:
    """Costs go as n**power * growth**n. Three points give both, and two the growth alone."""
    orders, logs = np.array([n for n, _ in points[-3:]]), np.log([cost for _, cost in points[-3:]])
    power = 0.0
    if len(orders) == 3:
        power = float(np.clip(np.diff(logs, 2)[0] / np.diff(np.log(orders), 2)[0], 0, MOST_POWER))
    rest = logs - power * np.log(orders)
    slope = max(0.0, (rest[-1] - rest[-2]) / STEP)
    return float(np.exp(rest[-1] + slope * (order - orders[-1]) + power * np.log(order)))


def weighed(strips: Sequence[Strip], visits: Sequence[float]) -> Plan:
    """A task for each strip, with no trial."""
    return [
        Task(SWEEP, (strip,), weight, FIRST_TASK, inputs=[_longest_task(sum(visits))])
        for strip, weight in zip(strips, visits, strict=True)
    ]


def _longest_task(visits: float) -> int:
    return LONGEST_TASK if visits < LONG else min(LONGEST_TASK, int(visits / PARTS))


def plan(
    strips: Callable[[int], Sequence[Strip]], order: int, *, symmetric: bool, uneven: bool = False
) -> Plan:
    """A task for each of the strips that an order has, with its expected visits as its weight.

    An `uneven` sweep is never refused beforehand, since the growth of its trials bounds nothing.
    """
    budget = MOST_SYMMETRIC_VISITS if symmetric else MOST_VISITS
    wanted, trials = strips(order), []
    visits = growth = 1.0
    for lower in range(STEP + order % STEP, order - STEP, STEP):
        trials.append(_trial(strips(lower), lower))
        done = sum(trials[-1].visits)
        if len(trials) > 1:
            growth = max(1.0, done / sum(trials[-2].visits))
            visits = _extrapolate([(each.order, sum(each.visits)) for each in trials], order)
            if done > ENOUGH and done * growth > min(budget, visits / SHARE):
                break
    if len(trials) < 2 or not wanted:
        return weighed(wanted, [1.0] * len(wanted))
    last = trials[-1]
    # The logarithm of a strip's cost grows in step with the order, at the same relative width.
    places = np.linspace(0, len(last.visits) - 1, len(wanted))
    logs = np.interp(places, range(len(last.visits)), np.log(last.visits)) * order / last.order
    shares = np.exp(logs - logs.max())
    steps = (order - last.order) / STEP
    growths = [max(1.0, b.front / a.front) for a, b in itertools.pairwise(trials[-3:])]
    likely = FRONTS * last.front * growths[-1] ** steps
    slowed = min(growths) ** 2 / max(growths)  # by as much again as the last two differ
    sure = SURE_FRONTS * last.front * slowed ** (SURE_GROWTH * steps * (len(growths) > 1))
    sure *= not uneven
    pace = SLOWER * last.seconds / sum(last.visits)
    return [
        Task(
            SWEEP,
            (strip,),
            weight,
            FIRST_TASK,
            Forecast(int(sure * share), BESIDES + int(likely * share), pace * weight),
            [_longest_task(visits)],
        )
        for strip, share, weight in zip(
            wanted, shares.tolist(), (visits * shares / shares.sum()).tolist(), strict=True
        )
    ]
