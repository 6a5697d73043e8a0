"""Which `Unfinished` tasks run side by side, on which machines, and with how much of each.

A task keeps to one machine if it can, since its parts then need no network and its caches last. It
gets more if its memory needs them, or if it would otherwise end long after the others.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from polyenum._running.task import Task

LANE = 8  # threads that one task keeps busy, though each of its rounds waits for the slowest
ROOMY = 2  # tasks share a machine only with this many times the memory that they are likely to need
ENOUGH = 0.75  # of its fair share of all threads, past which a task takes no further machine


class Machine(NamedTuple):
    """This process, or a Dask worker."""

    threads: int
    memory: int
    address: str = ""

    @property
    def lanes(self) -> int:
        """The tasks that it takes at once. One more fills a worker's waits for the scheduler."""
        return -(-self.threads // LANE) + bool(self.address)


class Seating:
    def __init__(self, tasks: Mapping[int, Task[Any]], machines: Sequence[Machine]) -> None:
        self.machines = machines
        self.seated: dict[int, list[Machine]] = {}
        self._in_turns = False  # whether each task has all the machines to itself
        self._needs = {i: max(1, task.forecast.likely_memory) for i, task in tasks.items()}
        total = sum(task.weight for task in tasks.values()) or 1.0
        self._shares = {index: task.weight / total for index, task in tasks.items()}

    def admit(self, left: Mapping[int, float]) -> list[int]:
        """Seat the tasks that may start now. `left` is the work of all that have not ended."""
        admitted = []
        for index in sorted(left.keys() - self.seated.keys(), key=lambda i: (-self._shares[i], i)):
            if chosen := self._choose(index, left):
                self.seated[index] = chosen
                admitted.append(index)
        return admitted

    def _choose(self, index: int, left: Mapping[int, float]) -> list[Machine]:
        free = [each for each in self.machines if len(self._guests(each)) < each.lanes]
        free.sort(key=lambda machine: self._load(left, machine) / machine.threads)
        wanted = ENOUGH * self._shares[index] * _threads(self.machines)
        chosen, room = [], 0.0
        for machine in () if self._in_turns else free:
            chosen.append(machine)
            room += machine.memory / ROOMY - self._load(self._needs, machine)
            if _threads(chosen) >= wanted and room >= self._needs[index]:
                return chosen
        return [] if self.seated else list(self.machines)

    def _guests(self, machine: Machine) -> list[int]:
        return [index for index, machines in self.seated.items() if machine in machines]

    def _part(self, index: int, machine: Machine) -> float:
        return machine.threads / _threads(self.seated[index])

    def _load(self, amounts: Mapping[int, float], machine: Machine) -> float:
        return sum(amounts[index] * self._part(index, machine) for index in self._guests(machine))

    def share(self, index: int) -> Machine:
        """The threads that a task should be able to use, and its memory. Forecasts are rough, so
        the memory that they leave over is divided evenly."""
        threads, memory = 0, 0.0
        for machine in self.seated[index]:
            guests = len(self._guests(machine))
            threads += max(min(LANE, machine.threads), machine.threads // guests)
            memory += self._needs[index] * self._part(index, machine)
            memory += (machine.memory - self._load(self._needs, machine)) / guests
        return Machine(threads, max(0, int(memory)))

    def seats(self, index: int) -> list[str]:
        return [machine.address for machine in self.seated[index] for _ in range(machine.threads)]

    def give_all(self, index: int) -> None:
        """A forecast of memory has failed, so from now on the tasks take turns."""
        self.seated, self._in_turns = {index: list(self.machines)}, True

    def has_all(self, index: int) -> bool:
        return len(self.seated) == 1 and len(self.seated[index]) == len(self.machines)


def _threads(machines: Sequence[Machine]) -> int:
    return sum(machine.threads for machine in machines)
