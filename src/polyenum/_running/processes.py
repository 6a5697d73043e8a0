"""An executor of processes on this machine, for tasks that would queue for the GIL on threads."""

from __future__ import annotations

import os
import signal
import threading
from collections.abc import Generator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager, suppress
from typing import Any

# Held until exit. Or else a daemon thread may be cut off while it frees their semaphores, and
# loky would then warn of a leak.
_QUEUES: list[object] = []


@contextmanager
def processes(workers: int) -> Generator[Executor, None, None]:
    """They hear no order to stop, so they are killed at the end of the block."""
    import loky

    class Pool(loky.ProcessPoolExecutor):  # type: ignore[misc]
        def submit(self, *call: Any) -> Any:
            future = super().submit(*call)
            future.cancel = lambda: False  # loky's kill fails on a future that was cancelled
            return future

    pool = Pool(workers, initializer=_serve, initargs=(os.getpid(),))
    _QUEUES.append(pool._call_queue)
    try:
        yield pool
    except BrokenExecutor as error:
        raise OSError("a worker process was killed, perhaps for lack of memory") from error
    finally:
        pool.shutdown(kill_workers=True)


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end if it is killed, since a task may be endless."""
    import psutil

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
