"""The file that records a job's finished tasks, and the state of one that is unfinished.

    polyenum checkpoint <version> <SHA-256 of the lines of JSON below>
    <the job, a JSON object>
    <a task's name and its result, a JSON array; one line for each>
    ["unfinished", [<a task's name>, <its state>]]     if there is one, and then
    <an empty line>
    <each of its parts: the length in 8 bytes, lowest first, and the bytes>
    <SHA-256 of the first line and of all those>

The file is only ever replaced whole, so a kill at any moment leaves a valid one. A result is used
only by a task of the same name (see kinds.py), so a release that divides the job in another way
repeats work, but adds nothing twice. That goes for all of format 1, whose names did not say what
a tree was split: such a file is checked to be the job's, and the work is done again.
"""

from __future__ import annotations

import hashlib
import json
import os
import time
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from polyenum._atomic import replacing
from polyenum._checks.advice import printable
from polyenum._running.cluster import LostPartError, fetched
from polyenum._running.kinds import as_json, name_of, restored
from polyenum._running.stages import Unfinished
from polyenum._running.task import Task

MAGIC = b"polyenum checkpoint "
VERSION = 2
PAUSE = 0.25  # the least seconds between writes
PAUSE_PER_WRITE = 50  # a pause is also this many times as long as the last write took
STATE_PAUSE = 30.0  # seconds between writes of an unfinished task, which may be large
UNFINISHED = "unfinished"
TRIES = 8  # of the first and the last write, since a virus scanner may hold the file open
QUIET_FAILURES = 240  # of writes in a row, a minute or more, before the user is warned

Job = Mapping[str, Any]


class Checkpoint:
    """The results of one job, by the names of their tasks. Nothing is read before `load`.

    `format_1` is the job as that format spelt it.
    """

    def __init__(self, path: str | os.PathLike[str], job: Job, format_1: Job | None = None) -> None:
        name = os.fspath(path) if isinstance(path, os.PathLike) else path
        if not isinstance(name, str):
            raise TypeError(f"checkpoint must be a path, not {type(path).__name__}")
        if not name:
            raise ValueError("checkpoint must be a path, not an empty string")
        self._name = printable(name)
        self._path = Path(os.path.realpath(os.path.expanduser(name)))
        self._jobs = {1: format_1 or job, VERSION: job}
        self._lines = [_line(job)]
        self._saved = 1  # how many of the lines need no saving
        self._followed: tuple[Task[Any], Unfinished[Any]] | None = None
        self._due = self._state_due = 0.0
        self._failures = 0

    def load(self, tasks: Sequence[Task[Any]]) -> dict[int, Any]:
        """Recorded results by index, of which one may be `Unfinished`. Any file but a sound
        checkpoint of this job is refused."""
        if not self._path.exists():
            return {}
        version, lines, parts = self._read()
        try:
            theirs, ours = dict(json.loads(lines[0])), json.loads(_line(self._jobs[version]))
            recorded = dict(map(json.loads, lines[1:]))
        except (ValueError, TypeError, LookupError):
            raise self._refusal("is a damaged checkpoint") from None
        if theirs != ours:
            differences = "; ".join(
                f"{key} {json.dumps(theirs.get(key))}, not {json.dumps(ours.get(key))}"
                for key in {**theirs, **ours}
                if theirs.get(key) != ours.get(key)
            )
            raise self._refusal(f"is the checkpoint of another job ({differences})")
        if version < VERSION:
            return {}
        found = ((index, recorded.get(name_of(task))) for index, task in enumerate(tasks))
        results = {index: result for index, result in found if result is not None}
        self._lines = lines[:-1] if UNFINISHED in recorded else lines
        self._saved = len(self._lines)  # a finished file is not written again
        name, state = recorded.get(UNFINISHED, (None, None))
        for index, task in enumerate(tasks if name else ()):
            if name_of(task) == name:
                results[index] = restored(task, state, parts)
                self.follow(task, results[index])
        return results

    def _read(self) -> tuple[int, list[bytes], list[bytes]]:
        if not self._path.is_file():
            raise self._refusal("is not a polyenum checkpoint")
        try:
            with self._path.open("rb") as file:
                head = file.readline(200)
                if not head.startswith(MAGIC):
                    raise self._refusal("is not a polyenum checkpoint")
                word = head.removeprefix(MAGIC).partition(b" ")[0]
                version = int(word) if word.isdigit() else 0
                if version > VERSION:
                    raise self._refusal(f"has checkpoint format {version}, from a newer polyenum")
                lines = []
                while (line := file.readline()) not in (b"", b"\n"):
                    lines.append(line)
                parts = _read_parts(file, head) if line else []
        except OSError as error:
            raise self._failure("read", error) from None
        has_parts = bool(lines) and lines[-1].startswith(b'["%s"' % UNFINISHED.encode())
        if head != _head(version, b"".join(lines)) or parts is None or has_parts != bool(line):
            raise self._refusal("is a damaged checkpoint")
        return version, lines, parts

    def begin(self) -> None:
        """Write the file, so that a bad path fails before the work."""
        self._write(TRIES)

    def add(self, task: Task[Any], result: Any) -> None:
        self._lines.append(_line([name_of(task), result]))
        if self._followed and self._followed[0] is task:
            self._followed = None

    def follow(self, task: Task[Any], unfinished: Unfinished[Any]) -> None:
        """From now on, store this task's state too, until its result is added."""
        self._followed = task, unfinished
        self._state_due = time.monotonic() + STATE_PAUSE

    def save_if_due(self) -> None:
        """Write what is new, if that keeps writing a small part of the time. A failure waits."""
        now = time.monotonic()
        if (self._saved < len(self._lines) and now >= self._due) or (
            self._followed and now >= self._state_due
        ):
            try:
                self._write(1)
            except OSError as error:
                self._due, self._failures = time.monotonic() + PAUSE, self._failures + 1
                self._state_due = max(self._state_due, self._due)
                if self._failures == QUIET_FAILURES:
                    warnings.warn(f"{error.strerror}; the count goes on", stacklevel=1)

    def close(self) -> None:
        """Write what is new. A failure only warns: it must hide neither a count nor an error."""
        if self._saved < len(self._lines) or self._followed:
            try:
                self._write(TRIES)
            except OSError as error:
                warnings.warn(f"{error.strerror}; it lacks the latest tasks", stacklevel=1)

    def _write(self, tries: int, with_state: bool = True) -> None:
        started, body, parts = time.monotonic(), b"".join(self._lines), None
        if self._followed:
            task, unfinished = self._followed
            if with_state and (stored := unfinished.stored()):
                body, parts = body + _line([UNFINISHED, [name_of(task), stored[0]]]), stored[1]
            elif self._saved == len(self._lines):
                return None  # the state that the file has is better than none
        head = _head(VERSION, body)
        try:
            with replacing(self._path) as file:
                file.write(head + body)
                if parts is not None:
                    _write_parts(file, head, map(fetched, parts))
        except LostPartError:  # the tasks that need it will say why
            self._state_due = time.monotonic() + STATE_PAUSE
            return self._write(tries, with_state=False)
        except OSError as error:
            if tries == 1 or not isinstance(error, PermissionError):
                raise self._failure("write", error) from None
            time.sleep(PAUSE)
            return self._write(tries - 1, with_state)
        self._saved, self._failures = len(self._lines), 0
        ended = time.monotonic()
        self._due = ended + max(PAUSE, min(STATE_PAUSE, PAUSE_PER_WRITE * (ended - started)))
        self._state_due = ended + max(STATE_PAUSE, 3 * (ended - started))

    def _refusal(self, reason: str) -> ValueError:
        return ValueError(f"{self._name} {reason}; it is untouched, so give another path")

    def _failure(self, verb: str, error: OSError) -> OSError:
        return OSError(error.errno, f"cannot {verb} the checkpoint {self._name}: {error.strerror}")


def _line(value: Any) -> bytes:
    return as_json(value).encode() + b"\n"


def _head(version: int, body: bytes) -> bytes:
    return MAGIC + f"{version} {hashlib.sha256(body).hexdigest()}\n".encode()


def _write_parts(file: BinaryIO, head: bytes, parts: Iterable[bytes]) -> None:
    file.write(b"\n")
    digest = hashlib.sha256(head)
    for part in parts:
        for piece in (len(part).to_bytes(8, "little"), part):
            file.write(piece)
            digest.update(piece)
    file.write(digest.digest())


def _read_parts(file: BinaryIO, head: bytes) -> list[bytes] | None:
    """None if they are damaged."""
    digest, parts = hashlib.sha256(head), []
    end = os.fstat(file.fileno()).st_size - digest.digest_size
    while file.tell() < end:
        length = file.read(8)
        parts.append(file.read(max(0, min(int.from_bytes(length, "little"), end - file.tell()))))
        digest.update(length)
        digest.update(parts[-1])
    return parts if file.read() == digest.digest() else None
