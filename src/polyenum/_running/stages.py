"""Work that is too large for one task, and goes on in stages of many.

A task may return an `Unfinished` in place of its result. The runner then lends it workers for one
round of tasks after another, and a checkpoint stores its state as it goes.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple

from polyenum._running.scratch import Scratch
from polyenum._running.task import Result, Task

# What one stage hands to the next: bytes, a `FilePart`, a `RemotePart`, or a task's cache.
Part = Any
Keeper = Callable[[int, Any, Sequence[Part]], None]


@dataclass
class Workers:
    """The workers, as an `Unfinished` sees them. Its share may change between rounds."""

    threads: int  # how many work at once
    memory: int  # the bytes that the `Unfinished` and its tasks may hold
    keeps: bool  # whether a part stays in the process that made it, so that it can be a cache
    scratch: Scratch | None = None  # takes the parts that do not fit


class Round(NamedTuple):
    """Tasks that each return a summary and a list of parts. Their `inputs` may hold parts."""

    tasks: Sequence[Task[Any]]
    keep: Keeper  # gets each task's index, summary and parts as it ends
    held: int  # the bytes that are in use meanwhile, which the tasks cannot have

    def end(self, index: int, result: tuple[Any, Sequence[Part]]) -> None:
        self.keep(index, *result)
        (self.tasks[index].inputs or []).clear()  # frees its parts before the round ends


class Unfinished(ABC, Generic[Result]):
    work: float  # done so far, in the units of its task's weight
    size: int  # the bytes that it holds in memory

    @abstractmethod
    def rounds(self, workers: Workers) -> Generator[Round, None, Result]:
        """A round's error is thrown in. A new call may take over from any round, or its error."""

    @abstractmethod
    def change_parts(self, change: Callable[[Part], Part]) -> None:
        """Replace each part, caches too, in new containers, so that a shallow copy is untouched."""

    @abstractmethod
    def spill(self, scratch: Scratch) -> None:
        """Move to disk the parts that this process holds."""

    @abstractmethod
    def stored(self) -> tuple[Any, list[Part]] | None:
        """Its state at this moment: an object for JSON with its `work`, and its parts. None if
        it is half changed, as an error or Ctrl-C may leave it."""
