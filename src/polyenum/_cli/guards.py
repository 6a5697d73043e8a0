"""What holds for every command: it keeps to `--timeout`, and overwrites none of its input."""

from __future__ import annotations

import os
import signal
import sys
import threading
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from polyenum._checks.arguments import seconds
from polyenum._cli.reading import expanded
from polyenum._running.interrupts import interrupt, interrupts_deferred

if sys.platform == "win32":
    ALARM = signal.SIGBREAK
else:
    ALARM = signal.SIGALRM
AGAIN = 0.5  # seconds between alarms, once the time is up


class OutOfTime(KeyboardInterrupt):
    """`--timeout` ran out. It stops the work as Ctrl-C does, which all of the library heeds."""


@contextmanager
def time_limit(timeout: float | None) -> Iterator[None]:
    if timeout is None:
        yield
        return
    wait = min(seconds("--timeout", timeout), threading.TIMEOUT_MAX)
    caller, ended, is_over = threading.get_ident(), threading.Event(), False

    def stop(*_: object) -> None:
        if not (is_over or _is_stopping(sys.exception())):
            interrupt(OutOfTime(f"no answer within {timeout:g} seconds"))

    def ring() -> None:
        """More than once, since Python drops an error that is raised in a finalizer."""
        pause = wait
        while not ended.wait(pause):
            if sys.platform == "win32":
                signal.raise_signal(ALARM)
            else:  # sent to that thread, so that it also ends a wait for stdin
                signal.pthread_kill(caller, ALARM)
            pause = AGAIN

    timer = threading.Thread(target=ring, daemon=True)
    before = signal.signal(ALARM, stop)
    try:
        with interrupts_deferred():
            timer.start()
        yield
    finally:
        is_over = True  # before any call, in which `stop` might run
        ended.set()
        with suppress(RuntimeError):  # it may not have started
            timer.join()
        signal.signal(ALARM, before)


def _is_stopping(error: BaseException | None) -> bool:
    """Whether the error in hand comes of running out of time, so that tidying up must go on."""
    if error is None:
        return False
    return isinstance(error, (OutOfTime, TimeoutError)) or _is_stopping(error.__context__)


def check_overwrites(arguments: Namespace) -> None:
    given = vars(arguments)
    words = [arguments.board, *(arguments.pieces or ())] if "board" in given else []
    if "shapes" in given:
        words = arguments.shapes or ["-"]
    inputs = [*expanded(words), os.path.expanduser(given.get("family") or "")]
    taken = {_identity(word): "an input" for word in inputs if os.path.isfile(word)}
    if "-" in words:
        with suppress(AttributeError, OSError, ValueError):  # stdin need not be a file
            taken[_identity(sys.stdin.fileno())] = "an input"
    for flag in ("checkpoint", "output"):
        if path := given.get(flag):
            if (file := _identity(os.path.expanduser(path))) in taken:
                raise ValueError(f"--{flag} would overwrite {path}, which is {taken[file]}")
            taken[file] = f"the {flag}"


def _identity(file: str | int) -> object:
    """What all the paths and links to a file share, even before it exists."""
    if isinstance(file, str) and not os.path.exists(file := os.path.realpath(file)):
        return os.path.normcase(file)
    status = os.stat(file)
    return status.st_dev, status.st_ino
