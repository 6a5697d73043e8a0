"""What Dask needs beyond the `Executor` interface. Dask is never imported here: if it is not
loaded, no executor is Dask's and this process is no worker."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import os
import pkgutil
import platform
import sys
import time
import warnings
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from typing import Any

from polyenum._running.memory import process_memory, spare_memory
from polyenum._running.seating import Machine

PAUSE = 2.0  # seconds between looks at the cluster
_USABLE = 0.8  # of a worker's limit; by default Dask pauses it there, and kills it at 0.95
_UNSPILLED = 0.6  # of that limit; past it, Dask by default moves data to disk
_MALLOC = {-1: 1 << 25, -3: 1 << 24}  # M_TRIM_THRESHOLD and M_MMAP_THRESHOLD
_PROBE = f"{__name__}:PAUSE"
_idle = sys.maxsize  # the least that this worker was seen to hold: Python, Dask and libraries


def client_of(executor: Executor | None) -> Any:
    """The Dask `Client` behind an executor, or None."""
    module = sys.modules.get("distributed.cfexecutor")
    return executor._client if module and isinstance(executor, module.ClientExecutor) else None


def worker_memory(whole: bool = False) -> int | None:
    """In a Dask task, the bytes that its thread may take, or that the `whole` worker may.

    None elsewhere.
    """
    global _idle
    try:
        worker = sys.modules["distributed.worker"].get_worker()
    except (KeyError, ValueError):
        return None
    _reuse_memory()
    threads: int = 1 if whole else worker.state.nthreads
    if not worker.memory_manager.memory_limit:
        return spare_memory() // threads
    usable, held = int(_USABLE * worker.memory_manager.memory_limit), process_memory()
    _idle = min(_idle, held)
    return max(0, min((usable - _idle) // threads, usable - held))


@functools.cache
def _reuse_memory() -> None:
    """Dask starts a worker with glibc set to give freed memory back at once. Each task would then
    fault all its pages in again, which costs a sweep a quarter more time."""
    if "MALLOC_TRIM_THRESHOLD_" in os.environ and platform.libc_ver()[0] == "glibc":
        for option, size in _MALLOC.items():
            ctypes.CDLL(None).mallopt(option, size)


def _worker_size(dask_worker: Any) -> tuple[int, str, int, int]:
    limit, spare = dask_worker.memory_manager.memory_limit, spare_memory()
    room = max(0, int(_UNSPILLED * limit) - min(_idle, process_memory())) if limit else spare
    return dask_worker.state.nthreads, dask_worker.ip, room, spare


def _chosen(names: Any, resources: Mapping[str, float], dask_scheduler: Any) -> set[str]:
    """The addresses of the workers that an executor is held to, matched as Dask matches them."""
    addresses, hosts = set(), set()
    for name in names or ():
        try:
            addresses.add(dask_scheduler.coerce_address(name))
        except ValueError:
            hosts.add(dask_scheduler.coerce_hostname(name))
    return {
        address
        for address, worker in dask_scheduler.workers.items()
        if not names or address in addresses or worker.host in hosts
        if all(worker.resources.get(name, 0) >= amount for name, amount in resources.items())
    }


class ClusterWatch:
    """Knows the workers that an executor may use, and says why they cannot run the tasks, where
    Dask would wait in silence."""

    def __init__(self, executor: Executor | None) -> None:
        self._client = client_of(executor)
        options = getattr(executor, "_kwargs", {})
        names = None if options.get("allow_other_workers") else options.get("workers")
        names = [names] if isinstance(names, str | int) else names
        self._held_to = names, options.get("resources") or {}
        self._workers: set[str] | None = None
        self._due = 0.0
        self.machines: list[Machine] = []  # as of the last look

    def look(self, at_once: bool = False) -> None:
        """Call this before the first task and then often, because workers come and go."""
        is_due = at_once or time.monotonic() >= self._due
        if self._client and self._client.status == "running" and is_due:
            with contextlib.suppress(OSError):  # a lost scheduler fails the tasks themselves
                self._check()
            self._due = time.monotonic() + PAUSE

    def _check(self) -> None:
        client = self._client
        if self._workers is None:
            try:
                client.run_on_scheduler(pkgutil.resolve_name, _PROBE)
            except ImportError as error:
                raise _lacking(f"scheduler at {client.scheduler.address}", error) from None
        workers = client.run_on_scheduler(_chosen, *self._held_to)
        if not workers and workers != self._workers:
            # No error: an adaptive cluster starts its workers only once it has tasks.
            warnings.warn(
                "the Dask cluster has no worker for this job; waiting for one", stacklevel=1
            )
        if new := list(workers.difference(self._workers or ())):
            answers = client.run(pkgutil.resolve_name, _PROBE, workers=new, on_error="return")
            for address, answer in answers.items():
                if isinstance(answer, ImportError):
                    raise _lacking(f"worker at {address}", answer)
        self._workers = workers
        known = {machine.address: machine for machine in self.machines}
        if workers != known.keys():
            # What was free before the job took any is the better guide.
            self.machines = [known.get(each.address, each) for each in self._measure(workers)]

    def _measure(self, workers: set[str]) -> Iterator[Machine]:
        # A worker that is dying gives no answer.
        answers = self._client.run(_worker_size, on_error="ignore")
        sizes = {address: answers[address] for address in sorted(workers & answers.keys())}
        for address, (threads, host, room, spare) in sizes.items():
            # Workers may have no limit, or more between them than their host has.
            rooms = sum(size[2] for size in sizes.values() if size[1] == host)
            yield Machine(threads, min(room, room * spare // max(1, rooms)), address)


def _lacking(place: str, error: ImportError) -> ImportError:
    return ImportError(f"the Dask {place} needs this release of polyenum installed ({error})")
