"""Rounds of tasks on Dask, at a cost to its scheduler that does not grow with the threads.

A worker gets all its tasks of a round as one *bundle*, and runs them on a pool of its own threads,
which the bundles of all strips share. It packs their parts in *crates*: one for each worker of the
next round, and one for what stays. Dask sees bundles and crates, and the caller only summaries.

Every chain of bundles starts from scattered data, which Dask cannot make again. So it forgets each
bundle with its crates, and when a worker dies it cancels what follows, where it would otherwise
repeat the whole chain. The caller then goes back to a checkpoint.
"""

from __future__ import annotations

import contextlib
import itertools
import pickle
import sys
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, InvalidStateError
from concurrent.futures import ThreadPoolExecutor as Pool
from functools import partial
from typing import Any, NamedTuple

from polyenum._running.schedule import Attempt
from polyenum._running.stages import Part

LOT = 1 << 22  # bytes of parts that pass through the caller at once
PATIENCE = 120  # seconds to wait for a lot, whose crate may be due from a worker that has gone
LEADER = -1  # the seat of a task that only hands others to the worker's pool, and waits for them
_SUMMARIES, _STAYING = "summaries", "staying"


class LostPartError(Exception):
    """The cluster cannot give a part any more. The cause is Dask's own error."""


class UnreachableError(LostPartError):
    """A worker takes no data. It is paused, or gone, though the scheduler may not know that yet."""


class Crate:
    """Parts by their keys. It is no `dict`, whose size Dask would guess from a sample."""

    def __init__(self, parts: Iterable[tuple[Hashable, Any]] = ()) -> None:
        self.parts = dict(parts)

    def __sizeof__(self) -> int:
        return sum(map(sys.getsizeof, self.parts.values()))


class RemotePart(NamedTuple):
    crate: Any  # Dask's future
    key: Hashable
    size: int


class Shipper:
    """Sends work to some workers. `seats` has the address of each once for each of its threads.

    The task with seat n runs at the nth, counting round, and the nth part of any task goes there.
    """

    def __init__(self, client: Any, seats: Sequence[str]) -> None:
        self._client, self._seats = client, seats

    def place(self, parts: Iterable[bytes]) -> list[Part]:
        """Move parts from the caller to the workers, a lot at a time."""
        placed: list[Part] = []
        for address, lot in zip(itertools.cycle(self._seats), _lots(parts)):
            crate = self._scatter(Crate(enumerate(lot)), address)
            placed += (RemotePart(crate, key, len(part)) for key, part in enumerate(lot))
        return placed

    def submit(self, attempts: Sequence[Attempt[Any]]) -> list[Future[Any]]:
        """For each attempt, the future of its summary and its parts."""
        futures: list[Future[Any]] = [Future() for _ in attempts]
        bundles: dict[str, dict[Future[Any], Attempt[Any]]] = {}
        for future, attempt in zip(futures, attempts, strict=True):
            address = self._seats[attempt.task.seat % len(self._seats)]
            bundles.setdefault(address, {})[future] = attempt
        with _losing(CancelledError):
            for address, bundle in bundles.items():
                self._send(bundle, address)
        return futures

    def _scatter(self, value: Any, address: str) -> Any:
        try:
            return self._client.scatter([value], workers=[address], hash=False)[0]
        except (OSError, KeyError) as error:
            raise UnreachableError from error

    def _send(self, bundle: dict[Future[Any], Attempt[Any]], address: str) -> None:
        needed: dict[Any, int] = {}
        inputs = [
            [
                (needed.setdefault(part.crate, len(needed)), part.key)
                if isinstance(part, RemotePart)
                else (None, part)
                for part in attempt.task.inputs or ()
            ]
            for attempt in bundle.values()
        ]
        # Pickled here, so that Dask does not search it for futures.
        order = pickle.dumps((list(bundle.values()), inputs, self._seats))
        if not needed or len(order) > LOT:
            order = self._scatter(order, address)
        options = {"workers": [address], "pure": False}
        packed = self._client.submit(_run_bundle, order, *needed, **options)
        labels = [_SUMMARIES, _STAYING, *dict.fromkeys(self._seats)]
        taken = self._client.map(_take, labels, [packed] * len(labels), **options)
        crates, futures = dict(zip(labels, taken, strict=True)), list(bundle)
        summaries = crates.pop(_SUMMARIES)
        futures[0].add_done_callback(lambda first: first.cancelled() and summaries.cancel())
        summaries.add_done_callback(partial(self._end, futures, crates))

    def _end(self, futures: list[Future[Any]], crates: dict[str, Any], summaries: Any) -> None:
        try:
            with _losing(CancelledError, sys.modules["distributed"].KilledWorker):
                outcomes = summaries.result()
        except Exception as error:
            outcomes = [error] * len(futures)
        for number, (future, outcome) in enumerate(zip(futures, outcomes, strict=True)):
            with contextlib.suppress(InvalidStateError):  # it was cancelled meanwhile
                if isinstance(outcome, Exception):
                    future.set_exception(outcome)
                    continue
                summary, labels, sizes = outcome
                parts = [
                    RemotePart(crates[label], (number, index), size)
                    for index, (label, size) in enumerate(zip(labels, sizes, strict=True))
                ]
                future.set_result((summary, parts))
        # Dask's thread for callbacks must not keep the crates on the workers.
        futures.clear()
        crates.clear()


def fetched(parts: Iterable[bytes | RemotePart]) -> Iterator[bytes]:
    """The bytes of the parts, brought from the workers a lot at a time."""
    for lot in _lots(parts):
        keys: dict[Any, list[Hashable]] = {}
        for part in lot:
            if isinstance(part, RemotePart):
                keys.setdefault(part.crate, []).append(part.key)
        with _losing(Exception):
            asked = [
                crate.client.submit(partial(_pick, each), crate, pure=False)
                for crate, each in keys.items()
            ]
            found = {
                crate: iter(each.result(PATIENCE)) for crate, each in zip(keys, asked, strict=True)
            }
        for part in lot:
            yield next(found[part.crate]) if isinstance(part, RemotePart) else part


def size_of(part: Part) -> int:
    return len(part) if isinstance(part, bytes) else int(part.size)


def _lots(parts: Iterable[Part]) -> Iterator[list[Part]]:
    lot, size = [], 0
    for part in parts:
        lot.append(part)
        if (size := size + size_of(part)) >= LOT:
            yield lot
            lot, size = [], 0
    if lot:
        yield lot


@contextlib.contextmanager
def _losing(*errors: type[BaseException]) -> Iterator[None]:
    try:
        yield
    except errors as error:
        raise LostPartError from error


# These run on the workers.


def worker_pool() -> Pool:
    worker = sys.modules["distributed"].get_worker()
    new = Pool(worker.state.nthreads, "polyenum")  # it has no threads until used
    pool: Pool = worker.executors.setdefault(__name__, new)
    return pool


def _run_bundle(order: bytes, *crates: Crate) -> Callable[[str], Any]:
    distributed = sys.modules["distributed"]
    worker, key = distributed.get_worker(), distributed.worker.thread_state.key
    attempts, inputs, seats = pickle.loads(order)
    room = attempts[0].room()
    # This thread only waits from here on, so Dask may start the bundle of another strip.
    distributed.secede()

    def run(attempt: Attempt[Any], places: list[tuple[int | None, Any]]) -> Any:
        if worker.state.tasks[key].state == "cancelled":
            return CancelledError()
        parts = [part if crate is None else crates[crate].parts[part] for crate, part in places]
        try:
            return attempt.run(room, parts)
        except Exception as error:  # the other tasks' work is kept
            return error.with_traceback(None)

    each = map if attempts[0].task.seat == LEADER else worker_pool().map
    packed: dict[str, Any] = {_SUMMARIES: [], **{label: Crate() for label in (_STAYING, *seats)}}
    for number, outcome in enumerate(each(run, attempts, inputs)):
        if isinstance(outcome, Exception):
            packed[_SUMMARIES].append(outcome)
            continue
        summary, parts = outcome
        sizes = [len(part) if isinstance(part, bytes) else 0 for part in parts]
        labels = [seat if size else _STAYING for seat, size in zip(itertools.cycle(seats), sizes)]
        for index, (label, part) in enumerate(zip(labels, parts, strict=True)):
            packed[label].parts[number, index] = part
        packed[_SUMMARIES].append((summary, labels, sizes))
    return packed.__getitem__  # Dask would count a dict's bytes, and then the crates' again


def _take(label: str, packed: Callable[[str], Any]) -> Any:
    return packed(label)


def _pick(keys: Sequence[Hashable], crate: Crate) -> list[bytes]:
    return [crate.parts[key] for key in keys]
