"""Runs tasks on threads or an executor. The calling thread only waits, so Ctrl-C reaches it."""

from __future__ import annotations

import errno
import os
import signal
import threading
from collections.abc import Callable, Collection, Generator, Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from queue import Empty, Queue
from typing import Any, Self

from polyenum._caching import cached_property
from polyenum._checks.advice import Message, Option
from polyenum._kernels.constants import STOP, WORK
from polyenum._running.cluster import ClusterWatch, KeepingExecutor, client_of
from polyenum._running.kinds import for_export
from polyenum._running.memory import in_units, spare_memory
from polyenum._running.progress import in_words
from polyenum._running.schedule import Schedule, run_attempt
from polyenum._running.scratch import Scratch
from polyenum._running.stages import Keeper, Part, Unfinished, Workers
from polyenum._running.task import Result, Task

TICK = 0.05  # seconds between looks at the tasks; not every system wakes a wait for Ctrl-C
AMPLE = 20  # memory is ample if it is this many times what all the tasks of a stage would like
WAITING = 8  # with a scratch folder, work that waits its turn gets this small a part of the memory
WRITING = 60e6  # bytes that a sweep writes in a second of one core, if its fronts are on disk

Tick = Callable[[float, float], None]  # takes the work done by running tasks, and their time left


def usable_cpus() -> int:
    """The CPUs that the process may run on, or fewer if its container has a quota."""
    import loky

    return int(loky.cpu_count())


class Session:
    """The workers for one call, which may run several rounds of tasks."""

    def __init__(
        self,
        workers: int,
        executor: Executor | None,
        max_memory: int | None,
        scratch: Scratch | None = None,
    ) -> None:
        self._scratch = scratch
        self._workers, self._executor, self._max_memory = workers, executor, max_memory
        self._cluster = ClusterWatch(executor)
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        self._pressed: list[int] = []
        if self._executor is None:
            self._pressed = self._stack.enter_context(_ctrl_c_deferred())
        self._pool = self._executor or self._stack.enter_context(
            ThreadPoolExecutor(self._workers, "polyenum")
        )
        return self

    def __exit__(self, *error: Any) -> None:
        self._stack.__exit__(*error)

    @cached_property
    def _spare(self) -> int:
        """The free memory when it was first asked for, before the job took any."""
        return spare_memory()

    def _size(self) -> tuple[int, int | None]:
        """The threads that work at once, and the bytes that work in stages may hold if known."""
        if self._executor is None:
            return self._workers, self._max_memory or self._spare
        if client_of(self._executor):
            threads, memory = self._cluster.size()
        else:
            threads, memory = getattr(self._executor, "_max_workers", usable_cpus()), self._spare
        return min(threads, self._workers), memory

    def require_memory(self, tasks: Collection[Task[Any]]) -> None:
        """Refuse a job that is sure not to fit, in memory or in the scratch folder."""
        if not (least := max((task.forecast.sure_memory for task in tasks), default=0)):
            return
        threads, memory = self._size()
        if memory is None or least <= memory:
            return
        likely = in_units(max(task.forecast.likely_memory for task in tasks))
        if self._scratch:
            if least > (free := self._scratch.free()):
                raise OSError(
                    errno.ENOSPC,
                    f"this count needs about {likely}, but the scratch folder has {in_units(free)}",
                )
            return
        seconds = sum(task.forecast.seconds for task in tasks)
        on_disk = sum(t.forecast.seconds for t in tasks if t.forecast.likely_memory > memory)
        given = self._executor is None and self._max_memory
        raise MemoryError(
            Message(
                f"this count needs about {likely}, and would then take about"
                f" {in_words(seconds / threads)} on {threads} core{'s' * (threads > 1)}, but"
                f" {in_units(memory)} is {'allowed' if given else 'free'}; ",
                Message("allow more with ", Option("max_memory")) if given else "find more",
                ", lower the order, or give ",
                Option("scratch"),
                f" a folder with that much space, to which it would write about"
                f" {in_units(WRITING * on_disk)} in all",
            )
        )

    def place(self, parts: Iterator[bytes]) -> list[Part]:
        """Put the parts of a checkpoint where tasks will find them."""
        if self._scratch:
            self._scratch.open()
            return self._scratch.put(parts)
        return list(parts)

    def make_room(self, waiting: Collection[Unfinished[Any]]) -> None:
        if self._scratch and WAITING * sum(each.size for each in waiting) > (self._size()[1] or 0):
            for each in waiting:
                each.spill(self._scratch)

    def lend(self, others: int, tick: Tick) -> Workers:
        """Lend the workers to one `Unfinished`. Those that wait their turn hold `others` bytes."""
        threads, memory = self._size()
        memory = self._spare if memory is None else memory
        is_cluster = client_of(self._executor) is not None
        pool = KeepingExecutor(self._pool) if is_cluster else self._pool
        if self._executor is not None and self._max_memory:
            memory = min(memory, threads * self._max_memory)

        def run(tasks: Sequence[Task[Any]], keep: Keeper, held: int) -> None:
            def hand_over(index: int, result: tuple[Any, Any]) -> None:
                summary, parts = result
                keep(index, summary, parts if is_cluster else lambda at: [parts[i] for i in at])
                (tasks[index].inputs or []).clear()  # frees its parts before the stage ends

            self.run(dict(enumerate(tasks)), hand_over, tick, pool, others + held)

        keeps = is_cluster or isinstance(pool, ThreadPoolExecutor)
        return Workers(threads, max(0, memory - others), keeps, is_cluster, run, self._scratch)

    def run(
        self,
        tasks: Mapping[int, Task[Result]],
        keep: Callable[[int, Result], None],
        tick: Tick,
        pool: Executor | None = None,
        held: int = 0,
    ) -> None:
        """Run the tasks, hand each result to `keep`, and call `tick` often. `held` is the bytes
        that are in use meanwhile, which the tasks cannot have."""
        own, pool = self._executor is None, pool or self._pool
        if not own:
            tasks = {index: for_export(task) for index, task in tasks.items()}
        # Our own threads get a second task each in the queue, so that none idles between tasks. A
        # queued task already holds its share of memory, so this needs ample memory or no limit.
        limited = any(task.memory for task in tasks.values())
        spare = self._spare if own and limited and not self._max_memory else None
        wanted = sum(task.memory for task in tasks.values()) if held else 0
        ample = 0 < AMPLE * wanted < (self._max_memory or spare or 0) - held
        slots = self._workers * (2 if own and (ample or not limited) else 1)
        together = getattr(self._executor, "_max_workers", 1)  # processes that share this machine
        schedule = Schedule(tasks, slots, self._max_memory, own, held, spare, together)
        futures: dict[Future[Result], int] = {}
        # Not SimpleQueue, whose timed wait never ends if a signal handler outlasts it.
        ended: Queue[Future[Result]] = Queue()
        try:
            while schedule:
                if self._pressed:
                    raise KeyboardInterrupt
                self._cluster.look()
                for index, attempt in schedule.start().items():
                    # The random bytes keep an executor that caches calls from repeating a failure.
                    inputs = () if own else (os.urandom(16), *(attempt.task.inputs or ()))
                    future = pool.submit(run_attempt, attempt, *inputs)
                    futures[future] = index
                    future.add_done_callback(ended.put)
                for future in _drain(ended):
                    index = futures.pop(future)
                    if isinstance(future.exception(), MemoryError):
                        schedule.retry(index, future.exception())
                    else:
                        keep(index, future.result())
                        schedule.finish(index)
                begun = [each for each in schedule.running.values() if each.control[WORK]]
                tick(
                    sum(each.share_done() * each.task.weight for each in begun),
                    max((each.seconds_left() for each in begun), default=0.0),
                )
        finally:
            # A stopped task returns anything, so no result is read past this point.
            for attempt in schedule.running.values():
                attempt.control[STOP] = 1
            for future in reversed(futures):
                future.cancel()


@contextmanager
def _ctrl_c_deferred() -> Generator[list[int], None, None]:
    """Note a first Ctrl-C in a list, and raise it at the end of the block.

    Raised at once, it could land while a thread is being started, and the pool would lose that one.
    """
    pressed: list[int] = []
    usual = signal.default_int_handler
    on_main = threading.current_thread() is threading.main_thread()
    if not on_main or signal.getsignal(signal.SIGINT) is not usual:
        yield pressed
        return

    def note(number: int, _frame: object) -> None:
        pressed.append(number)
        signal.signal(signal.SIGINT, usual)

    try:
        signal.signal(signal.SIGINT, note)
        yield pressed
    finally:
        signal.signal(signal.SIGINT, usual)
    if pressed:
        raise KeyboardInterrupt


def _drain(ended: Queue[Future[Result]]) -> list[Future[Result]]:
    """The futures that have ended, after a short wait for the first."""
    try:
        first = ended.get(timeout=TICK)
    except Empty:
        return []
    return [first, *(ended.get() for _ in range(ended.qsize()))]
