"""An `Unfinished` that has one Dask worker goes there whole, for a *leg* of several rounds.

A round through the caller and the scheduler costs milliseconds, and in all but the largest counts
it holds little more work than that. After each leg the caller has the state again, for checkpoints.
"""

from __future__ import annotations

import copy
import time
from collections.abc import Callable, Generator, Sequence
from typing import Any

from polyenum._kernels.constants import MEMORY
from polyenum._running.crates import LEADER, worker_pool
from polyenum._running.kinds import export_name, require_alike
from polyenum._running.stages import Part, Round, Unfinished, Workers
from polyenum._running.task import Control, Result, Task, new_control

LEG = 3.0  # seconds after which a leg starts no further round


def in_legs(
    task: Task[Any], unfinished: Unfinished[Result], workers: Workers, is_whole: Callable[[], bool]
) -> Generator[Round, None, Result]:
    """Its rounds, in legs for as long as it `is_whole` on one worker and has memory to spare."""
    results: list[Result] = []

    def keep(_index: int, summary: tuple[Unfinished[Result], list[Result]], parts: Any) -> None:
        summary[0].change_parts(parts.__getitem__)
        vars(unfinished).update(vars(summary[0]))
        results.extend(summary[1])

    while is_whole() and not results:
        bare, parts = _apart(unfinished)
        arguments = (export_name(task), bare, workers, LEG)
        try:
            yield Round([Task(_leg, arguments, memory=1, inputs=parts, seat=LEADER)], keep, 0)
        except MemoryError:
            break
    return results[0] if results else (yield from unfinished.rounds(workers))


def _apart(unfinished: Unfinished[Result]) -> tuple[Unfinished[Result], list[Part]]:
    """A copy with numbers in place of its parts, and those parts."""
    bare, parts = copy.copy(unfinished), []

    def numbered(part: Part) -> int:
        parts.append(part)
        return len(parts) - 1

    bare.change_parts(numbered)
    return bare, parts


def _leg(
    name: tuple[Any, ...],
    unfinished: Unfinished[Result],
    workers: Workers,
    seconds: float,
    parts: Sequence[Part],
    control: Control,
) -> tuple[tuple[Unfinished[Result], list[Result]], list[Part]]:
    require_alike(*name)
    unfinished.change_parts(parts.__getitem__)
    pool, rounds, end = worker_pool(), unfinished.rounds(workers), time.monotonic() + seconds
    results = []

    def run(task: Task[Any]) -> Any:
        return task(new_control(int(control[MEMORY])))

    try:
        round = next(rounds)
        while True:
            order = sorted(range(len(round.tasks)), key=lambda index: -round.tasks[index].weight)
            ended = pool.map(run, [round.tasks[index] for index in order])
            for index, result in zip(order, ended, strict=True):
                round.end(index, result)
            round = next(rounds)
            if time.monotonic() >= end:
                break
    except StopIteration as stop:
        results.append(stop.value)
    bare, parts = _apart(unfinished)
    return (bare, results), parts
