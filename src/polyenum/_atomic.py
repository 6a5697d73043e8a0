"""Writing a file so that it is either all new or as it was."""

from __future__ import annotations

import contextlib
import errno
import os
import shutil
import signal
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_drafts: dict[Path, int] = {}  # with the process that writes each, which a forked child is not


@contextlib.contextmanager
def replacing(path: Path, *, trial: bool = False, keep: bool = False) -> Iterator[BinaryIO]:
    """A draft beside the file, which takes its place if the block ends without an error.

    The draft of a `trial` is thrown away. With `keep`, a finished draft that cannot take the
    file's place stays, and the error names it: Windows replaces no file that is open elsewhere.
    """
    # Not Path.expanduser, which fails on a name such as ~draft.txt. A link stays a link.
    target = Path(os.path.realpath(os.path.expanduser(path)))
    draft = target.with_name(f"{target.name[:50]}.{os.urandom(4).hex()}.tmp")
    kept = ""
    with _cleared_by_signals(draft):
        try:
            # A rename would go through where writing to the file itself is refused or means more.
            if target.is_dir():
                raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
            if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
                raise OSError(errno.EACCES, os.strerror(errno.EACCES))
            with draft.open("xb") as file:
                with contextlib.suppress(OSError):
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            if not trial:
                kept = f"; the new contents are kept in {draft}" * keep
                draft.replace(target)
        except OSError as error:
            if error.errno and error.filename in (None, str(draft)):
                raise OSError(error.errno, f"{error.strerror}{kept}", str(path)) from None
            raise
        finally:
            if not kept:
                with contextlib.suppress(OSError):
                    draft.unlink()


@contextlib.contextmanager
def _cleared_by_signals(draft: Path) -> Iterator[None]:
    """By default these signals end Python with no `finally`. A program's own handlers stay."""
    on_main = threading.current_thread() is threading.main_thread()
    taken = [each for each in _ENDINGS if on_main and signal.getsignal(each) is signal.SIG_DFL]
    try:
        _drafts[draft] = os.getpid()
        for number in taken:
            signal.signal(number, _end)
        yield
    finally:
        _drafts.pop(draft, None)
        for number in taken:
            if signal.getsignal(number) is _end:
                signal.signal(number, signal.SIG_DFL)


def _end(number: int, _frame: object) -> None:
    for draft, writer in _drafts.copy().items():
        if writer == os.getpid():
            with contextlib.suppress(OSError):
                draft.unlink()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    os._exit(128 + number)  # a container's first process survives its own signal


def check_writable(path: Path) -> None:
    """Fail before long work, not after it, and leave no draft for a kill to strand."""
    with replacing(path, trial=True):
        pass
