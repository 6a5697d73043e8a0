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


class OutOfTime(KeyboardInterrupt):
    """`--timeout` ran out. It stops the work as Ctrl-C does, which all of the library heeds."""


@contextmanager
def time_limit(timeout: float | None) -> Iterator[None]:
    if timeout is None:
        yield
        return
    wait = min(seconds("--timeout", timeout), threading.TIMEOUT_MAX)

    def stop(*_: object) -> None:
        raise OutOfTime(f"no answer within {timeout:g} seconds")

    if sys.platform == "win32":
        alarm = signal.SIGBREAK
        timer = threading.Timer(wait, signal.raise_signal, [alarm])
    else:  # sent to this thread, so that it also ends a wait for stdin
        alarm = signal.SIGALRM
        timer = threading.Timer(wait, signal.pthread_kill, [threading.get_ident(), alarm])
    before = signal.signal(alarm, stop)
    try:
        timer.start()
        yield
    finally:
        signal.signal(alarm, signal.SIG_IGN)
        timer.cancel()
        with suppress(RuntimeError):  # it may not have started
            timer.join()
        signal.signal(alarm, before)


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
