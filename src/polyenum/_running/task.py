"""A unit of work, and the block of words through which the runner talks to it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

Result = TypeVar("Result")

# Kernels read and write these words without the GIL; _kernels/constants.py names them.
Control = NDArray[np.int64]
UNLIMITED = 1 << 62


def new_control(memory: int = UNLIMITED) -> Control:
    return np.array([0, 0, min(memory, UNLIMITED)], np.int64)


class Forecast(NamedTuple):
    """What a task needs, with any stages that follow it."""

    sure_memory: int = 0  # bytes without which it cannot end
    likely_memory: int = 0
    seconds: float = 0.0  # on one core, in that memory


@dataclass(frozen=True)
class Task(Generic[Result]):
    """The call `function(*arguments, control)`, with its `inputs` before the control if any."""

    function: Callable[..., Result]
    arguments: tuple[Any, ...]
    weight: float = 1.0  # about its cost, comparable among the tasks of a job
    memory: int = 0  # the bytes it would like; it may do with less, more slowly
    forecast: Forecast = Forecast()  # noqa: RUF009, as it is immutable
    inputs: list[Any] | None = None  # parts from an earlier stage; emptied once it has ended
    seat: int = 0  # in a round, its number; each task of the one before sends it that part
    brief: bool = False  # it is sure to end within moments, so nothing need be able to stop it

    def __call__(self, control: Control) -> Result:
        inputs = () if self.inputs is None else (self.inputs,)
        return self.function(*self.arguments, *inputs, control)
