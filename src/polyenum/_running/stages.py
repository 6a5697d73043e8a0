"""Work that is too large for one task, and goes on in stages of many.

A task may return an `Unfinished` in place of its result. The runner then lends all the workers to
one `Unfinished` at a time, and a checkpoint stores its state as it goes.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic

from polyenum._running.scratch import Scratch
from polyenum._running.task import Result, Task

# What one stage hands to the next. On disk it is a `FilePart`, and on a Dask cluster a future,
# whose value stays on a worker.
Part = Any
Picker = Callable[[Sequence[int]], list[Part]]
Keeper = Callable[[int, Any, Picker], None]


@dataclass(frozen=True)
class Workers:
    """The workers, as an `Unfinished` sees them."""

    threads: int  # how many work at once
    memory: int  # the bytes that the `Unfinished` and its tasks may hold
    keeps: bool  # whether a part stays in the process that made it, so that it can be a cache
    is_cluster: bool  # whether a task costs milliseconds to start
    # Runs tasks that each return a summary and a list of parts. Their `inputs` may hold parts.
    # As each ends, the callback gets its index, its summary, and a function that picks parts by
    # their indices. The last argument is the bytes held meanwhile, which the tasks cannot use.
    run: Callable[[Sequence[Task[Any]], Keeper, int], None]
    scratch: Scratch | None = None  # takes the parts that do not fit


class Unfinished(ABC, Generic[Result]):
    work: float  # done so far, in the units of its task's weight
    size: int  # the bytes that it holds in memory

    @abstractmethod
    def finish(self, workers: Workers) -> Result: ...

    @abstractmethod
    def spill(self, scratch: Scratch) -> None:
        """Move to disk the parts that this process holds."""

    @abstractmethod
    def stored(self) -> tuple[Any, list[Part]] | None:
        """Its state at this moment: a value for JSON, and its parts. None if an error or
        Ctrl-C has left it half changed."""
