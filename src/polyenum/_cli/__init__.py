"""The command line: `parser` reads the arguments, `commands` does the work, `main` ends it."""

from __future__ import annotations

import errno
import os
import stat
import sys
import warnings
from collections.abc import Sequence

from polyenum._checks.advice import printable
from polyenum._cli.guards import OutOfTime, check_overwrites, time_limit
from polyenum._cli.parser import build_parser
from polyenum._cli.printing import report
from polyenum._cli.reading import read_family
from polyenum._cli.tiling import NoSolutionError
from polyenum._running.progress import is_watched

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    try:
        _run(argv)
    except OutOfTime as error:
        report(str(error))
        return 124  # as the command `timeout` gives
    except KeyboardInterrupt:
        return 130
    except NoSolutionError as error:
        print(printable(str(error)), file=sys.stderr)
        return 1
    except (ValueError, MemoryError, ImportError) as error:
        report(error if str(error) else "out of memory")
        return 2
    except OSError as error:
        closed = _reader_left(error)
        if not closed:
            place = "" if error.filename is None else f"{error.filename}: "
            report(place + (error.strerror or str(error)))
        _abandon_output()
        return 0 if closed else 1
    return 0


def _run(argv: Sequence[str] | None) -> None:
    words = sys.argv[1:] if argv is None else argv
    try:
        # A person gets the help. A script that lost its command still gets an error.
        arguments = build_parser().parse_args(words or ["--help"] * is_watched())
    finally:
        sys.stdout.flush()  # --help leaves by SystemExit
    check_overwrites(arguments)
    with warnings.catch_warnings(), time_limit(getattr(arguments, "timeout", None)):
        warnings.showwarning = lambda warning, *_: report(warning, "warning")
        if getattr(arguments, "family", None) is not None:
            arguments.family = read_family(arguments.family)
        arguments.run(arguments)
    sys.stdout.flush()


def _reader_left(error: OSError) -> bool:
    """Windows reports a write to a closed pipe as a bare EINVAL."""
    if error.filename is None and error.args == (errno.EINVAL, os.strerror(errno.EINVAL)):
        return stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode)
    return isinstance(error, BrokenPipeError)


def _abandon_output() -> None:
    """Python flushes stdout as it exits, which would fail again and print a second error."""
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), sys.stdout.fileno())
