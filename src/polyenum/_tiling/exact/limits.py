"""Holds the work of setting a problem up, which is no task, to a call's time and memory."""

from __future__ import annotations

import itertools
from collections.abc import Generator, Iterable, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from polyenum._checks.advice import Message, Option
from polyenum._running import Runner
from polyenum._running.memory import in_units

Item = TypeVar("Item")

# Not an argument, since the work is done in cached properties, for whichever call comes first.
_RUNNER: ContextVar[Runner | None] = ContextVar("runner", default=None)


@contextmanager
def bounded(runner: Runner) -> Generator[None, None, None]:
    token, limit = _RUNNER.set(runner), runner.max_memory
    try:
        yield
    except MemoryError:
        if limit is None or runner.executor:
            raise
        fault = f"the puzzle does not fit in the limit of {in_units(limit)}; allow more with "
        raise MemoryError(Message(fault, Option("max_memory"))) from None
    finally:
        _RUNNER.reset(token)


def check_time() -> None:
    if runner := _RUNNER.get():
        runner.check_time()


def paced(items: Sequence[Item], step: int = 512) -> Iterable[Item]:
    """The items, with a look at the clock before every `step` of them."""
    if (runner := _RUNNER.get()) is None:
        return items

    def part(start: int) -> Sequence[Item]:
        runner.check_time()
        return items[start : start + step]

    return itertools.chain.from_iterable(map(part, range(0, len(items), step)))


def reserve(size: int) -> None:
    """Take so many bytes from what the tasks may have. On an executor, all is theirs."""
    if (runner := _RUNNER.get()) and runner.max_memory and not runner.executor:
        if size >= runner.max_memory:
            raise MemoryError
        runner.max_memory -= size
