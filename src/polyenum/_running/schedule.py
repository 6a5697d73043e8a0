"""Which tasks start when, and with how much memory."""

from __future__ import annotations

import dataclasses
import itertools
import time
from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any, Generic

from polyenum._checks.advice import Message, Option
from polyenum._kernels.constants import MEMORY, WORK
from polyenum._running.cluster import worker_memory
from polyenum._running.memory import in_units, spare_memory
from polyenum._running.task import UNLIMITED, Result, Task, new_control

LOOKAHEAD = 64  # waiting tasks that are tried when the first does not fit
NEARLY = 0.99  # a weight is an estimate, so a running task never counts as done


class WorkerMemoryError(MemoryError):
    """A task outgrew what its Dask worker could give it. The argument is that many bytes."""


class Attempt(Generic[Result]):
    """One run of a task. With no limit on its memory, it divides what its machine has free with
    the tasks that may run `together` there."""

    def __init__(self, task: Task[Result], limit: int | None, alone: bool, together: int) -> None:
        self.task, self.limit, self.alone, self.together = task, limit, alone, together
        self.control = new_control()
        self._started = 0.0

    def __reduce__(self) -> tuple[Any, ...]:
        # Threads share the control; another process gets its own.
        task = dataclasses.replace(self.task, inputs=None)
        return Attempt, (task, self.limit, self.alone, self.together)

    def share_done(self) -> float:
        return min(max(0, int(self.control[WORK])) / (self.task.weight or 1.0), NEARLY)

    def seconds_left(self) -> float:
        """At its pace so far, or 0 if it is too early to tell."""
        done = self.share_done()
        return (time.monotonic() - self._started) * (1 - done) / done if done > 0.05 else 0.0

    def room(self) -> tuple[int, bool]:
        """The bytes that it may take here, and whether it is a Dask worker that limits them."""
        room = UNLIMITED if self.limit is None else self.limit
        if not self.task.memory:
            return room, False
        if self.limit is None:
            room = spare_memory() // (1 if self.alone else self.together)
        on_worker = worker_memory(whole=self.alone)
        return (room, False) if on_worker is None or on_worker >= room else (on_worker, True)

    def run(self, room: tuple[int, bool], inputs: Sequence[Any]) -> Result:
        if inputs:
            self.task = dataclasses.replace(self.task, inputs=list(inputs))
        self.control[MEMORY], self._started = room[0], time.monotonic()
        try:
            return self.task(self.control)
        except MemoryError:
            if room[1]:
                raise WorkerMemoryError(room[0]) from None
            raise


def run_attempt(attempt: Attempt[Result], _unique: bytes = b"", *inputs: Any) -> Result:
    """`_unique` keeps an executor that caches equal calls from repeating a failure."""
    return attempt.run(attempt.room(), inputs)


class Schedule(Generic[Result]):
    """Starts heavy tasks first, and at most `slots` at once.

    If the memory is `shared`, the limits of the running tasks add up to at most `max_memory`.
    If not, the tasks may be on different machines, and that is the limit of each. Of shared memory,
    the bytes that are `held` are not for the tasks. `spare` stands in for a `max_memory` of None.
    """

    def __init__(
        self,
        tasks: Mapping[int, Task[Result]],
        slots: int,
        max_memory: int | None,
        shared: bool,
        held: int = 0,
        spare: int | None = None,
        together: int = 1,
    ) -> None:
        self.running: dict[int, Attempt[Result]] = {}
        self._tasks, self._slots = tasks, slots
        self._waiting = deque(sorted(tasks, key=lambda index: -tasks[index].weight))
        self._failed: deque[int] = deque()  # these wait to run alone
        self._alone: int | None = None
        self._given = max_memory is not None
        max_memory = max_memory or spare
        self._held = min(held, max_memory or 0) if shared else 0
        self._budget = None if max_memory is None else min(max_memory, UNLIMITED) - self._held
        self._shared, self._together = shared, together

    def __bool__(self) -> bool:
        return bool(self._waiting or self._failed or self.running)

    def start(self, most: int = UNLIMITED) -> dict[int, Attempt[Result]]:
        """The attempts that may begin now, which are at `most` so many."""
        slots = min(most, self._slots - len(self.running))
        limits: Mapping[int, int | None]
        if self._failed or self._alone in self.running:
            if self.running or not slots:
                return {}
            self._alone = self._failed.popleft()
            limits = {self._alone: self._budget}
        elif self._shared and self._budget is not None:
            limits = self._divide(self._budget, slots)
        else:
            count = min(slots, len(self._waiting))
            limits = {self._waiting.popleft(): self._budget for _ in range(count)}
        started = {
            index: Attempt(self._tasks[index], limit, index == self._alone, self._together)
            for index, limit in limits.items()
        }
        self.running.update(started)
        return started

    def _divide(self, budget: int, slots: int) -> dict[int, int]:
        free = budget - sum(attempt.limit or 0 for attempt in self.running.values())
        wishes: dict[int, int] = {}
        for index in itertools.islice(self._waiting, slots + LOOKAHEAD):
            if len(wishes) == slots:
                break
            if (wish := min(int(self._tasks[index].memory), budget)) <= free:
                wishes[index] = wish
                free -= wish
        # A wish is an estimate too, so what is left over is handed out.
        extra = free // max(1, min(slots, len(self._waiting)))
        for index in wishes:
            self._waiting.remove(index)
        return {index: wish + extra for index, wish in wishes.items()}

    def finish(self, index: int) -> None:
        del self.running[index]

    def retry(self, index: int, error: BaseException | None = None) -> None:
        """Queue a task that ran out of memory, unless it already had all there is."""
        limit = self.running.pop(index).limit
        on_worker = isinstance(error, WorkerMemoryError)
        if index != self._alone and (on_worker or limit is None or limit != self._budget):
            self._failed.append(index)
            return
        if isinstance(error, WorkerMemoryError):
            limit = error.args[0]
            room = f"the {in_units(error.args[0])} that its Dask worker can spare"
            advice = "give the workers a larger memory limit"
        elif limit is None:
            room, advice = "the memory that is free", "free some, or use a machine with more"
        elif self._given:
            room = f"the limit of {in_units(limit + self._held)}"
            advice = Message("allow more with ", Option("max_memory"))
        else:
            room = f"the {in_units(limit + self._held)} that can be spared"
            advice = "free some memory, or use a machine with more"
        wish = self._tasks[index].memory
        best = f" (it would like {in_units(wish)})" if wish > (limit or 0) else ""
        raise MemoryError(Message(f"a task does not fit in {room}{best}; ", advice))
