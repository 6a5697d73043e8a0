"""The file that records a job's finished tasks, and the state of one that is unfinished.

    polyenum checkpoint <version> <SHA-256 of the version, as a line, and the lines of JSON below>
    <the job, a JSON object>
    <a task's name and its result, a JSON array; one line for each>
    ["scratch", [<its folder's name>, <for each part, null or where it is>]]     if there is one
    ["unfinished", [<a task's name>, <its state>]]     if there is one, and then
    <an empty line>
    <each part that is in no scratch file: the length in 8 bytes, lowest first, and the bytes>
    <SHA-256 of the first line and of all those>

The file is only ever replaced whole, so a kill at any moment leaves a valid one. A result is used
only by a task of the same name (see kinds.py), so a release that divides the job in another way
repeats work, but adds nothing twice. That goes for all of format 1, whose names did not say what
a tree was split: such a file is checked to be the job's, and the work is done again. Format 2
had no scratch folder, and the first digest left out the version.
"""

from __future__ import annotations

import hashlib
import json
import os
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from polyenum._atomic import replacing
from polyenum._checks.advice import Message, Option, printable
from polyenum._checks.arguments import real_path
from polyenum._running.cluster import LostPartError, fetched
from polyenum._running.kinds import as_json, name_of, restored
from polyenum._running.scratch import FILE, FOLDER, File, FilePart, Scratch, flush
from polyenum._running.stages import Part, Unfinished
from polyenum._running.task import Task

MAGIC = b"polyenum checkpoint "
VERSION = 3
PAUSE = 0.25  # the least seconds between writes
PAUSE_PER_WRITE = 50  # a pause is also this many times as long as the last write took
STATE_PAUSE = 30.0  # seconds between writes of an unfinished task, which may be large
SCRATCH, UNFINISHED = "scratch", "unfinished"
TRIES = 8  # of the first and the last write, since a virus scanner may hold the file open
QUIET_FAILURES = 240  # of writes in a row, a minute or more, before the user is warned

Job = Mapping[str, Any]


class Checkpoint:
    """The results of one job, by the names of their tasks. Nothing is read before `load`.

    `format_1` is the job as that format spelt it.
    """

    def __init__(self, path: str | os.PathLike[str], job: Job, format_1: Job | None = None) -> None:
        self._path = Path(real_path("checkpoint", path))
        self._name = printable(os.fspath(path))
        self._job, self._format_1 = job, format_1 or job
        self._scratch: Scratch | None = None
        self.filed: list[FilePart] = []  # the parts that the file names
        self._lines = [_line(job)]
        self._saved = 1  # how many of the lines need no saving
        self._followed: tuple[Task[Any], Unfinished[Any]] | None = None
        self._due = self._state_due = 0.0
        self._failures = 0

    def load(
        self,
        tasks: Sequence[Task[Any]],
        scratch: Scratch | None = None,
        place: Callable[[Iterator[bytes]], list[Part]] = list,
    ) -> dict[int, Any]:
        """Recorded results by index, of which one may be `Unfinished`. Any file but a sound
        checkpoint of this job is refused. `place` takes the file's own parts, one at a time."""
        self._scratch = scratch
        if not self._path.exists():
            return {}
        version, lines, start = self._read()
        try:
            theirs = dict(json.loads(lines[0]))
            ours = json.loads(_line(self._format_1 if version == 1 else self._job))
            recorded = dict(map(json.loads, lines[1:]))
            folder, places = recorded.get(SCRATCH, (None, None))
        except (ValueError, TypeError, LookupError):
            raise self._refusal("is a damaged checkpoint") from None
        if theirs != ours:
            differences = "; ".join(
                f"{key} {json.dumps(theirs.get(key))}, not {json.dumps(ours.get(key))}"
                for key in {**theirs, **ours}
                if theirs.get(key) != ours.get(key)
            )
            raise self._refusal(f"is the checkpoint of another job ({differences})")
        if version == 1:
            return {}
        found = ((index, recorded.get(name_of(task))) for index, task in enumerate(tasks))
        results = {index: result for index, result in found if result is not None}
        self._lines = lines[: len(lines) - (SCRATCH in recorded) - (UNFINISHED in recorded)]
        self._saved = len(self._lines)  # a finished file is not written again
        filed = self._find(folder, places) if folder else []
        self.filed = [part for part in filed or () if part]
        name, state = recorded.get(UNFINISHED, (None, None))
        for index, task in enumerate(tasks if name and filed is not None else ()):
            if name_of(task) == name:
                with self._path.open("rb") as file:
                    file.seek(start)
                    own = iter(place(_parts(file)))
                parts = [part or next(own) for part in filed] if filed else list(own)
                results[index] = restored(task, state, parts)
                self.follow(task, results[index])
        return results

    def _find(self, folder: str, places: list[Any]) -> list[FilePart | None] | None:
        """Each part that is in the scratch folder. None if the user has emptied the folder."""
        names = {place[0] for place in places if place}
        if not FOLDER.fullmatch(folder) or not all(map(FILE.fullmatch, names)):
            raise self._refusal("is a damaged checkpoint")
        if scratch := self._scratch:
            scratch.name = folder
        if not names:
            return []
        if not scratch or not os.path.isdir(scratch.folder):
            raise ValueError(
                Message(
                    f"{self._name} has a front in the folder {folder}; give the ",
                    Option("scratch"),
                    " that holds it, or make an empty one there to sweep that strip again",
                )
            )
        if not os.listdir(scratch.folder):
            return None
        files = {name: File(os.path.join(scratch.folder, name)) for name in names}
        filed = [place and FilePart(files[place[0]], *place[1:]) for place in places]
        scratch.adopt([part for part in filed if part])
        return filed

    def _read(self) -> tuple[int, list[bytes], int]:
        """The version, the lines of JSON, and where the parts start, all checked."""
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
                start = file.tell()
                is_sound = not line or _digest(head, _parts(file)) == file.read()
        except OSError as error:
            raise self._failure("read", error) from None
        has_parts = bool(lines) and lines[-1].startswith(b'["%s"' % UNFINISHED.encode())
        if head != _head(version, b"".join(lines)) or not is_sound or has_parts != bool(line):
            raise self._refusal("is a damaged checkpoint")
        return version, lines, start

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
        started, body, state, parts = time.monotonic(), b"".join(self._lines), b"", []
        if self._followed:
            task, unfinished = self._followed
            if with_state and (stored := unfinished.stored()):
                state, parts = _line([UNFINISHED, [name_of(task), stored[0]]]), stored[1]
            elif self._saved == len(self._lines):
                return None  # the state that the file has is better than none
        if self._scratch:
            places = [part.stored() if isinstance(part, FilePart) else None for part in parts]
            body += _line([SCRATCH, [self._scratch.name, places]])
        filed = [part for part in parts if isinstance(part, FilePart)]
        head = _head(VERSION, body + state)
        try:
            flush(filed)
            with replacing(self._path) as file:
                file.write(head + body + state)
                if state:
                    file.write(b"\n")
                    own = (fetched(part) for part in parts if not isinstance(part, FilePart))
                    file.write(_digest(head, own, file.write))
        except LostPartError:  # the tasks that need it will say why
            self._state_due = time.monotonic() + STATE_PAUSE
            return self._write(tries, with_state=False)
        except OSError as error:
            if tries == 1 or not isinstance(error, PermissionError):
                raise self._failure("write", error) from None
            time.sleep(PAUSE)
            return self._write(tries - 1, with_state)
        self._saved, self._failures, self.filed = len(self._lines), 0, filed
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
    sealed = b"%d\n" % version * (version > 2) + body
    return MAGIC + f"{version} {hashlib.sha256(sealed).hexdigest()}\n".encode()


def _digest(head: bytes, parts: Iterable[bytes], copy: Callable[[bytes], object] = len) -> bytes:
    """Of the first line and the parts as they are stored, each piece of which goes to `copy`."""
    digest = hashlib.sha256(head)
    for part in parts:
        for piece in (len(part).to_bytes(8, "little"), part):
            copy(piece)
            digest.update(piece)
    return digest.digest()


def _parts(file: BinaryIO) -> Iterator[bytes]:
    """Up to the digest, or to a length that runs past it."""
    end = os.fstat(file.fileno()).st_size - hashlib.sha256().digest_size
    while file.tell() < end:
        length = int.from_bytes(file.read(8), "little")
        if length > end - file.tell():
            file.seek(0, os.SEEK_END)
            return
        yield file.read(length)
