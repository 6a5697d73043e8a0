"""Holds back Ctrl-C, and whatever stops work as it does, while raising it would do harm.

A signal's handler runs between any two steps of the main thread. An error that it raises in a
pool of threads may lose a thread or leave a lock held, and the pool then never ends.
"""

from __future__ import annotations

import os
import signal
import threading
from collections.abc import Generator
from contextlib import contextmanager

_held: list[list[KeyboardInterrupt]] = []  # a list for each block that the main thread is in


def interrupt(error: KeyboardInterrupt) -> None:
    """For a signal's handler: raise the error, at once unless interrupts are deferred."""
    if not _held:
        raise error
    _held[-1].append(error)


@contextmanager
def interrupts_deferred() -> Generator[list[KeyboardInterrupt], None, None]:
    """Note interrupts in a list, and raise the first at the end of the block, however it ends.

    A second Ctrl-C is raised at once, and a program's own handler of Ctrl-C stays.
    """
    held: list[KeyboardInterrupt] = []
    if threading.current_thread() is not threading.main_thread():
        yield held
        return
    usual, process = signal.default_int_handler, os.getpid()
    is_usual = signal.getsignal(signal.SIGINT) is usual

    def note(*_: object) -> None:
        signal.signal(signal.SIGINT, usual)
        if os.getpid() != process:  # a pool forked this worker inside the block
            raise KeyboardInterrupt
        held.append(KeyboardInterrupt())

    try:
        _held.append(held)
        if is_usual:
            signal.signal(signal.SIGINT, note)
        yield held
    finally:
        try:
            if is_usual:
                signal.signal(signal.SIGINT, usual)
        finally:
            _held.pop()
        if held:
            raise held[0]
