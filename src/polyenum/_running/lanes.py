"""Takes a job's `Unfinished` tasks through their rounds, side by side.

A task may be *set back*: it loses its seat, and later goes on from the checkpoint, or from its
beginning. That happens when a worker dies with its parts, or when another task needs its memory.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Mapping
from concurrent.futures import CancelledError
from dataclasses import dataclass
from functools import partial
from typing import Any

from polyenum._running.checkpoint import Checkpoint
from polyenum._running.crates import LostPartError, UnreachableError
from polyenum._running.legs import in_legs
from polyenum._running.seating import Seating
from polyenum._running.session import Flight, Session
from polyenum._running.stages import Round, Unfinished, Workers
from polyenum._running.task import Task

MOST_LOSSES = 4  # of a task that gets no further, which is then taken to be what kills the workers


@dataclass
class _Lane:
    workers: Workers
    rounds: Generator[Round, None, Any]
    flight: Flight[Any] | None = None


class Lanes:
    """`unfinished` has those of the `tasks` whose state is at hand, and is kept up to date."""

    def __init__(
        self,
        session: Session,
        tasks: Mapping[int, Task[Any]],
        unfinished: dict[int, Unfinished[Any]],
        checkpoint: Checkpoint | None,
        keep: Callable[[int, Any], None],
    ) -> None:
        self._session, self._checkpoint, self._keep = session, checkpoint, keep
        self._tasks, self._left, self._unfinished = tasks, set(tasks), unfinished
        self._seating = Seating(tasks, [])
        self._lanes: dict[int, _Lane] = {}
        self._losses: dict[int, list[float]] = {index: [] for index in tasks}
        self._has_vacancy = True

    def finish(self, tick: Callable[[float, float], None]) -> None:
        while self._left:
            self._follow_machines()
            if self._has_vacancy:
                self._admit(tick)
            for index, lane in list(self._lanes.items()):
                if index in self._lanes and (lane.flight is None or lane.flight.is_over):
                    self._advance(index, lane)
            if not self._has_vacancy:
                self._session.wait()
            if self._left:
                tick(0, 0)

    def _follow_machines(self) -> None:
        if (machines := self._session.machines()) == self._seating.machines:
            return
        addresses = {machine.address for machine in machines}
        for index, lane in list(self._lanes.items()):
            if lane.flight and not addresses.issuperset(lane.flight.seats):
                self._lose(index, None)
        self._seating.machines, self._seating.seated = machines, {}
        self._has_vacancy = True

    def _admit(self, tick: Callable[[float, float], None]) -> None:
        self._has_vacancy = False
        left = {index: self._tasks[index].weight for index in self._left}
        for index, each in self._unfinished.items():
            left[index] = max(0, left[index] - each.work)
        admitted = self._seating.admit(left)
        for index in self._lanes.keys() - self._seating.seated.keys():
            self._set_back(index)
        for index in admitted:
            if index in self._lanes:
                continue
            task, checkpoint = self._tasks[index], self._checkpoint
            try:
                if index not in self._unfinished:
                    self._revive(index, tick)
            except LostPartError as error:
                self._lose(index, error)
                continue
            if index not in self._unfinished:  # this time its first task was enough
                self._end(index)
                continue
            if checkpoint:
                checkpoint.follow(task, self._unfinished[index])
            workers = self._session.workers()
            rounds = in_legs(task, self._unfinished[index], workers, partial(self._is_whole, index))
            self._lanes[index] = _Lane(workers, rounds)

    def _is_whole(self, index: int) -> bool:
        return self._session.may_go_in_legs() and len(self._seating.seated[index]) == 1

    def _revive(self, index: int, tick: Callable[[float, float], None]) -> None:
        task, seats = self._tasks[index], self._seating.seats(index)
        if self._checkpoint and (
            saved := self._checkpoint.resume(task, lambda parts: self._session.place(parts, seats))
        ):
            self._unfinished[index] = saved
        else:
            self._session.run({index: task}, self._keep, tick)

    def _advance(self, index: int, lane: _Lane) -> None:
        """Start the task's next round."""
        error = lane.flight and lane.flight.error
        if isinstance(error, LostPartError):
            return self._lose(index, error)
        waiting = sum(each.size for i, each in self._unfinished.items() if i not in self._lanes)
        others = self._session.lend(lane.workers, self._seating.share(index), waiting)
        try:
            round = lane.rounds.throw(error) if error else next(lane.rounds)
        except StopIteration as end:
            del self._unfinished[index]
            self._end(index)
            self._keep(index, end.value)
        except MemoryError:
            if self._seating.has_all(index):
                raise
            for other in self._lanes.keys() - {index}:
                self._set_back(other)
            self._seating.give_all(index)
            lane.rounds, lane.flight = self._unfinished[index].rounds(lane.workers), None
            self._has_vacancy = True
        else:
            lane.flight = self._session.start_round(round, others, self._seating.seats(index))

    def _lose(self, index: int, error: LostPartError | None) -> None:
        work = self._unfinished[index].work if index in self._unfinished else 0
        losses = self._losses[index]
        if work > max(losses, default=0):
            losses.clear()
        if not isinstance(error, UnreachableError):
            losses.append(work)
        if len(losses) == MOST_LOSSES or not self._session.look_again():
            reason = error and str(error.__cause__)
            raise CancelledError(reason or "its workers keep dying at the same place") from error
        self._set_back(index)

    def _set_back(self, index: int) -> None:
        self._vacate(index)
        self._unfinished.pop(index, None)
        if self._checkpoint:
            self._checkpoint.unfollow(self._tasks[index])

    def _end(self, index: int) -> None:
        self._vacate(index)
        self._left.remove(index)
        if self._checkpoint:
            self._checkpoint.forget(self._tasks[index])

    def _vacate(self, index: int) -> None:
        if (lane := self._lanes.pop(index, None)) and lane.flight:
            lane.flight.stop()
        self._seating.seated.pop(index, None)
        self._has_vacancy = True
