"""Runs jobs: lists or streams of tasks, with their progress bar and their checkpoint.

No thread outlives a call or a step of an iterator. So a dropped iterator has nothing to clean up,
and a forked child inherits nothing that is half done.
"""

from __future__ import annotations

import copy
import functools
import itertools
import math
import os
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager
from typing import Any

from polyenum._caching import cached_property
from polyenum._checks.arguments import byte_size, real_path, seconds, truth, whole_number
from polyenum._running.checkpoint import Checkpoint, spare_checkpoint
from polyenum._running.cluster import client_of
from polyenum._running.lanes import Lanes
from polyenum._running.progress import Progress
from polyenum._running.schedule import NEARLY
from polyenum._running.scratch import Scratch
from polyenum._running.session import Session, usable_cpus
from polyenum._running.stages import Unfinished
from polyenum._running.task import Result, Task, new_control

WINDOW = 4  # tasks for each worker in one step of a stream
MOST_WORKERS = 1024
HANDED_OUT = 1024  # tasks that an executor holds at once, unless `workers` says otherwise


class Runner:
    """Checks the options that every job takes, and runs its tasks."""

    def __init__(
        self,
        workers: int | None = None,
        progress: bool | None = None,
        executor: Executor | None = None,
        max_memory: int | str | None = None,
        checkpoint: Checkpoint | None = None,
        timeout: float | None = None,
        scratch: str | os.PathLike[str] | None = None,
    ) -> None:
        self._timeout = math.inf if timeout is None else seconds("timeout", timeout)
        self._deadline = time.monotonic() + self._timeout
        if workers is not None:
            workers = whole_number("workers", workers, 1)
        if executor is None:
            # Counting the CPUs takes longer than a small job does. Copies share the answer.
            self._threads = functools.cache(lambda: workers or usable_cpus())
        elif isinstance(executor, Executor):
            self.workers = workers or HANDED_OUT
        else:
            raise TypeError(
                f"executor must be a concurrent.futures.Executor, not {type(executor).__name__}"
                + ("; pass its get_executor()" if hasattr(executor, "get_executor") else "")
            )
        self.progress = None if progress is None else truth("progress", progress)
        self.max_memory = None if max_memory is None else byte_size("max_memory", max_memory)
        self.scratch = None if scratch is None else real_path("scratch", scratch)
        self.executor, self.checkpoint = executor, checkpoint

    @cached_property
    def workers(self) -> int:
        return min(self._threads(), MOST_WORKERS)

    @property
    def is_plain(self) -> bool:
        """Whether brief work may be done on the calling thread, as no option asks for more."""
        return not (self.executor or self.checkpoint or self.max_memory or self.progress)

    def _is_trifle(self, tasks: Sequence[Task[Result]]) -> bool:
        """Whether the job is over before threads could be counted and started."""
        return len(tasks) == 1 and tasks[0].brief and self.is_plain

    def gather(self, tasks: Sequence[Task[Result]]) -> list[Result]:
        """The results of the tasks, in their order. Those that end `Unfinished` go on in stages."""
        self.check_time()
        if self._is_trifle(tasks):
            return [tasks[0](new_control())]
        checkpoint, scratch = self.checkpoint, Scratch(self.scratch) if self.scratch else None
        session = Session(self.workers, self.executor, self.max_memory, scratch)
        with ExitStack() as stack:
            if scratch:
                stack.callback(lambda: scratch.close(checkpoint.filed if checkpoint else ()))
            results = checkpoint.load(tasks, scratch) if checkpoint else {}
            if scratch:
                scratch.open()
            if checkpoint:
                stack.callback(checkpoint.close)
            return self._complete(tasks, results, session, scratch)

    def _complete(
        self,
        tasks: Sequence[Task[Result]],
        results: dict[int, Any],
        session: Session,
        scratch: Scratch | None,
    ) -> list[Result]:
        checkpoint = self.checkpoint
        spare: Checkpoint | None = None
        unfinished: dict[int, Unfinished[Any]] = {}
        left = {index: task for index, task in enumerate(tasks) if index not in results}
        saved = checkpoint.begun(left) if checkpoint else {}
        earlier = sum(tasks[index].weight for index in results) + sum(saved.values())
        done = -sum(saved.values())

        def keep(index: int, result: Any) -> None:
            nonlocal done
            if isinstance(result, Unfinished):
                unfinished[index] = result
                session.make_room(unfinished.values())
                return
            results[index], done = result, done + tasks[index].weight
            if checkpoint:
                checkpoint.add(tasks[index], result)

        def tick(running: float, longest: float) -> None:
            works = saved | {index: each.work for index, each in unfinished.items()}
            begun = (min(works[i], NEARLY * tasks[i].weight) for i in works if i not in results)
            bar.show(done + running + sum(begun), longest)
            if keeper := checkpoint or spare:
                keeper.save_if_due()
            if len(results) < len(tasks):
                self.check_time()

        session.require_memory(left.values())
        if checkpoint and left:
            checkpoint.begin()
        fresh = {index: task for index, task in left.items() if index not in saved}
        with (
            ExitStack() as stack,
            self.bar(sum(task.weight for task in tasks), earlier) as bar,
            session,
        ):
            session.run(fresh, keep, tick)
            if staged := {index: task for index, task in left.items() if index not in results}:
                if client_of(self.executor) and not checkpoint:
                    spare = stack.enter_context(spare_checkpoint(scratch))
                Lanes(session, staged, unfinished, checkpoint or spare, keep).finish(tick)
        return [results[index] for index in range(len(tasks))]

    def stream(self, tasks: Iterable[Task[Result]], weight: float) -> Generator[Result, None, None]:
        """The results of short tasks, lazily and in their order. `weight` is about their total."""
        tasks = iter(tasks)
        if self._is_trifle(first := list(itertools.islice(tasks, 2))):
            yield first[0](new_control())
            return
        tasks, done = itertools.chain(first, tasks), 0.0
        with self.bar(weight) as bar:
            while window := list(itertools.islice(tasks, WINDOW * self.workers)):
                results: dict[int, Result] = {}
                # Handing brief tasks to a lone thread would only cost time, and hold their results.
                alone = self.workers == 1 and self.executor is None
                here = alone and all(task.brief for task in window)
                if not here:
                    with Session(self.workers, self.executor, self.max_memory) as session:
                        session.run(dict(enumerate(window)), results.__setitem__, lambda *_: None)
                for index, task in enumerate(window):
                    yield task(new_control()) if here else results.pop(index)
                    done += task.weight
                    bar.show(done)

    def each(self, tasks: Sequence[Task[Result]], keep: Callable[[int, Result], None]) -> None:
        """Hand `keep` each task's index and result as soon as it ends, so that a long task holds
        up no other. It is called on this thread, may print, and is not cut short by Ctrl-C."""
        done = 0.0

        def ended(index: int, result: Result) -> None:
            nonlocal done
            done += tasks[index].weight
            with bar.aside():
                keep(index, result)

        with (
            self.bar(sum(task.weight for task in tasks)) as bar,
            Session(self.workers, self.executor, self.max_memory) as session,
        ):
            session.run(dict(enumerate(tasks)), ended, lambda *_: bar.show(done))

    def rounds(
        self, rounds: Iterable[tuple[Sequence[Task[Result]], float]]
    ) -> Generator[Result, None, None]:
        """The results of rounds of tasks, lazily. Each round comes with the share done before it,
        and is asked for only when the one before has ended."""
        with self.bar(1.0) as bar:
            for tasks, done in rounds:
                bar.show(done)
                yield from self.quiet().gather(tasks)

    def batches(self, tasks: Sequence[Task[Result]]) -> Iterator[tuple[Result, float]]:
        """Each result in order, with the share of the tasks that has run. They run one for each
        worker at a time, so a caller that stops at the first good result wastes little."""
        for first in range(0, len(tasks), self.workers):
            batch = tasks[first : first + self.workers]
            for result in self.quiet().gather(batch):
                yield result, (first + len(batch)) / len(tasks)

    def quiet(self) -> Runner:
        """A runner for steps of this one's job, which shows no bar of its own."""
        runner = copy.copy(self)
        runner.progress, runner.checkpoint = False, None
        return runner

    def here(self) -> Runner:
        """A quiet runner on this machine, for the brief steps that plan a job."""
        runner = self.quiet()
        runner.workers, runner.executor = 1, None
        return runner

    def check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise TimeoutError(f"there is no answer after {self._timeout:g} s")

    @contextmanager
    def bar(self, total: float, earlier: float = 0.0) -> Generator[Progress, None, None]:
        bar, finished = Progress(self.progress, total, earlier), False
        try:
            yield bar
            finished = True
        finally:
            bar.close(finished)


def run_stoppably(task: Task[Result]) -> Result:
    """Run one task that may be long."""
    return Runner(1, progress=False).gather([task])[0]
