"""Runs tasks on threads or an executor. The calling thread only waits, so Ctrl-C reaches it."""

from __future__ import annotations

import errno
import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from queue import Empty, Queue
from typing import Any, Generic, Self

from polyenum._caching import cached_property
from polyenum._checks.advice import Message, Option
from polyenum._kernels.constants import STOP, WORK
from polyenum._running.cluster import ClusterWatch, client_of
from polyenum._running.crates import LostPartError, Shipper
from polyenum._running.interrupts import interrupts_deferred
from polyenum._running.kinds import for_export
from polyenum._running.memory import in_units, spare_memory
from polyenum._running.progress import in_words
from polyenum._running.schedule import Attempt, Schedule, run_attempt
from polyenum._running.scratch import Scratch
from polyenum._running.seating import Machine
from polyenum._running.stages import Part, Round, Unfinished, Workers
from polyenum._running.task import UNLIMITED, Result, Task

TICK = 0.05  # seconds between looks at the tasks; not every system wakes a wait for Ctrl-C
AMPLE = 20  # memory is ample if it is this many times what all the tasks of a stage would like
WAITING = 8  # with a scratch folder, work that waits its turn gets this small a part of the memory
WRITING = 60e6  # bytes that a sweep writes in a second of one core, if its fronts are on disk

Tick = Callable[[float, float], None]  # takes the work done by running tasks, and their time left


def usable_cpus() -> int:
    """The CPUs that the process may run on, or fewer if its container has a quota."""
    import loky

    return int(loky.cpu_count())


@dataclass
class Flight(Generic[Result]):
    """Tasks that were started together, until all have ended or one has failed."""

    schedule: Schedule[Result]
    keep: Callable[[int, Result], None]
    seats: Sequence[str]  # of the Dask workers that keep its parts, if any do
    futures: dict[Future[Result], int] = field(default_factory=dict)
    error: Exception | None = None
    is_stopped: bool = False

    @property
    def is_over(self) -> bool:
        return self.is_stopped or not self.schedule

    def end(self, future: Future[Result]) -> None:
        index = self.futures.pop(future)
        if isinstance(future.exception(), MemoryError):
            self.schedule.retry(index, future.exception())
        else:
            self.keep(index, future.result())
            self.schedule.finish(index)

    def stop(self, error: Exception | None = None) -> None:
        """A stopped task returns anything, so no result is read past this point."""
        self.is_stopped, self.error = True, self.error or error
        for attempt in self.schedule.running.values():
            attempt.control[STOP] = 1
        while self.futures:
            self.futures.popitem()[0].cancel()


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
        self._client, self._cluster = client_of(executor), ClusterWatch(executor)
        self._flights: list[Flight[Any]] = []
        # Not SimpleQueue, whose timed wait never ends if a signal handler outlasts it.
        self._ended: Queue[Future[Any]] = Queue()
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        self._interrupts: list[KeyboardInterrupt] = []
        if self._executor is None:  # calls to a cluster may block, so those defer only in places
            self._interrupts = self._stack.enter_context(interrupts_deferred())
        self._pool = self._executor or self._stack.enter_context(
            ThreadPoolExecutor(self._workers, "polyenum")
        )
        return self

    def __exit__(self, *error: Any) -> None:
        for flight in self._flights:
            flight.stop()
        self._stack.__exit__(*error)

    @cached_property
    def _spare(self) -> int:
        """The free memory when it was first asked for, before the job took any."""
        return spare_memory()

    def machines(self) -> list[Machine]:
        """Where work in stages may run and lie. A cluster may have none for a while."""
        if self._executor is None:
            return [Machine(self._workers, self._max_memory or self._spare)]
        if self._client:
            self._cluster.look()
            return self._cluster.machines
        return [Machine(getattr(self._executor, "_max_workers", 0) or usable_cpus(), self._spare)]

    def may_go_in_legs(self) -> bool:
        """Not with a scratch folder, whose files the caller must hear of as they are written."""
        return bool(self._client) and not self._scratch

    def look_again(self) -> bool:
        """Learn at once which workers are left, and say whether the cluster is still there."""
        self._cluster.look(at_once=True)
        return bool(self._client.status == "running")

    def _size(self) -> tuple[int, int | None]:
        """The threads that work at once, and the bytes that work in stages may hold if known."""
        if not (machines := self.machines()):
            return 1, None
        threads = min(self._workers, sum(each.threads for each in machines))
        return threads, sum(each.memory for each in machines)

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

    def place(self, parts: Iterator[bytes], seats: Sequence[str]) -> list[Part]:
        """Put the parts of a checkpoint where tasks will find them."""
        if self._scratch:
            return self._scratch.put(parts)
        return Shipper(self._client, seats).place(parts) if self._client else list(parts)

    def make_room(self, waiting: Collection[Unfinished[Any]]) -> None:
        if self._scratch and WAITING * sum(each.size for each in waiting) > (self._size()[1] or 0):
            for each in waiting:
                each.spill(self._scratch)

    def workers(self) -> Workers:
        """For one `Unfinished`, which has none of them until they are lent."""
        keeps = bool(self._client) or isinstance(self._pool, ThreadPoolExecutor)
        return Workers(0, 0, keeps, self._scratch)

    def lend(self, workers: Workers, share: Machine, waiting: int) -> int:
        """Give it a share for its next round, and return the bytes that others have. Of those, the
        work that is `waiting` its turn holds some in this process."""
        workers.threads = min(share.threads, self._workers)
        workers.memory = max(0, share.memory - (0 if self._client else waiting))
        if self._executor is not None and self._max_memory:  # which is then for each task
            workers.memory = min(workers.memory, workers.threads * self._max_memory)
        return (self._size()[1] or 0) - workers.memory

    def start_round(self, round: Round, others: int, seats: Sequence[str]) -> Flight[Any]:
        tasks = dict(enumerate(round.tasks))
        return self._start(tasks, round.end, others + round.held, seats if self._client else ())

    def run(
        self, tasks: Mapping[int, Task[Result]], keep: Callable[[int, Result], None], tick: Tick
    ) -> None:
        """Run the tasks, hand each result to `keep`, and call `tick` often."""
        flight = self._start(tasks, keep)
        while not flight.is_over:
            self.wait()
            if flight.error:
                raise flight.error
            begun = [each for each in flight.schedule.running.values() if each.control[WORK]]
            tick(
                sum(each.share_done() * each.task.weight for each in begun),
                max((each.seconds_left() for each in begun), default=0.0),
            )

    def _start(
        self,
        tasks: Mapping[int, Task[Result]],
        keep: Callable[[int, Result], None],
        held: int = 0,
        seats: Sequence[str] = (),
    ) -> Flight[Result]:
        """`held` is the bytes that are in use meanwhile, which the tasks cannot have."""
        own = self._executor is None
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
        self._flights.append(flight := Flight(schedule, keep, seats))
        return flight

    def wait(self) -> None:
        """Start the tasks that may start, and take the results that come in a short while."""
        if self._interrupts:
            raise self._interrupts[0]
        self._cluster.look()
        self._flights = [flight for flight in self._flights if not flight.is_over]
        for flight in self._flights:
            try:
                self._submit(flight)
            except LostPartError as error:
                flight.stop(error)
        with interrupts_deferred():
            self._end(_drain(self._ended))

    def _end(self, futures: Sequence[Future[Any]]) -> None:
        for future in futures:
            for flight in self._flights:
                try:
                    if future in flight.futures:
                        flight.end(future)
                except (MemoryError, LostPartError) as error:  # its owner may know a way out
                    flight.stop(error)

    def _submit(self, flight: Flight[Any]) -> None:
        own, out = self._executor is None, sum(len(each.futures) for each in self._flights)
        attempts = flight.schedule.start(UNLIMITED if own else self._workers - out)

        def submit(attempt: Attempt[Any]) -> Future[Any]:
            inputs = () if own else (os.urandom(16), *(attempt.task.inputs or ()))
            return self._pool.submit(run_attempt, attempt, *inputs)

        futures = iter(
            Shipper(self._client, flight.seats).submit(list(attempts.values()))
            if flight.seats
            else map(submit, attempts.values())
        )
        for index in attempts:
            with interrupts_deferred():
                flight.futures[future := next(futures)] = index
                future.add_done_callback(self._ended.put)


def _drain(ended: Queue[Future[Result]]) -> list[Future[Result]]:
    """The futures that have ended, after a short wait for the first."""
    try:
        first = ended.get(timeout=TICK)
    except Empty:
        return []
    return [first, *(ended.get() for _ in range(ended.qsize()))]
