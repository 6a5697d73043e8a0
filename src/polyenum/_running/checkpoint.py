"""The file that records a job's finished tasks, and the states of those that are unfinished.

    polyenum checkpoint <version> <SHA-256 of the version, as a line, and the lines of JSON below>
    <the job, a JSON object>
    <a task's name and its result, a JSON array; one line for each>
    ["scratch", <its folder's name>]     if there is one
    ["unfinished", [<a task's name>, <its state>, <for each part, null or its place there>]]
        one line for each such task, and if there are any, then
    <an empty line>
    <each part that is in no scratch file: the length in 8 bytes, lowest first, and the bytes>
    <SHA-256 of the first line and of all those>

The file is only ever replaced whole, so a kill at any moment leaves a valid one. A result is used
only by a task of the same name (see kinds.py), so a release that divides the job in another way
repeats work, but adds nothing twice. That goes for all of format 1, whose names did not say what
a tree was split: such a file is checked to be the job's, and the work is done again. Format 2
had no scratch folder and at most one unfinished task, and its first digest left out the version.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import tempfile
import time
import warnings
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from polyenum._atomic import replacing
from polyenum._checks.advice import Message, Option, printable
from polyenum._checks.arguments import real_path
from polyenum._running.crates import LostPartError, fetched
from polyenum._running.kinds import as_json, name_of, restored
from polyenum._running.scratch import FILE, FOLDER, File, FilePart, Scratch, flush, read
from polyenum._running.stages import Part, Unfinished
from polyenum._running.task import Task

MAGIC = b"polyenum checkpoint "
VERSION = 3
PAUSE = 0.25  # the least seconds between writes
PAUSE_PER_WRITE = 50  # a pause is also this many times as long as the last write took
STATE_PAUSE = 30.0  # seconds between writes of an unfinished task, which may be large
SPARE_PAUSES = 4  # a checkpoint that nobody asked for has pauses this many times as long
SCRATCH, UNFINISHED = "scratch", "unfinished"
TRIES = 8  # of the first and the last write, since a virus scanner may hold the file open
QUIET_FAILURES = 240  # of writes in a row, a minute or more, before the user is warned

Job = Mapping[str, Any]
_GONE = File("")


class _ChangedError(Exception):
    """The file was removed or changed while the job ran, so a state that it had is gone."""


class _State(NamedTuple):
    value: Any
    parts: Sequence[Part]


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
        self._followed: dict[str, Unfinished[Any]] = {}
        self._states: dict[str, _State] = {}  # that the file has, whose parts are all `FilePart`s
        self._file = File(str(self._path))
        self._pauses = 1
        self._due = self._state_due = 0.0
        self._failures = 0.0

    def load(self, tasks: Sequence[Task[Any]], scratch: Scratch | None = None) -> dict[int, Any]:
        """Recorded results by index. Any file but a sound checkpoint of this job is refused."""
        self._scratch = scratch
        if not self._path.exists():
            return {}
        version, lines, own = self._read()
        try:
            theirs = dict(json.loads(lines[0]))
            ours = json.loads(_line(self._format_1 if version == 1 else self._job))
            records = [json.loads(line) for line in lines[1:]]
            recorded = dict(records)
            states = [(*each, [None] * len(own))[:3] for key, each in records if key == UNFINISHED]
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
        self._lines = lines[: len(lines) - (SCRATCH in recorded) - len(states)]
        self._saved = len(self._lines)  # a finished file is not written again
        names = {place[0] for *_, places in states for place in places if place}
        files = self._find(recorded[SCRATCH], names) if SCRATCH in recorded else {}
        wanted, rest = set(map(name_of, tasks)) if states else set(), iter(own)
        for name, value, places in states:
            parts = [
                FilePart(files.get(place[0], _GONE), *place[1:]) if place else next(rest)
                for place in places
            ]
            if name in wanted and not any(part.file is _GONE for part in parts):
                self._states[name] = _State(value, parts)
        self.filed = self._in_scratch(self._states.values())
        if scratch:
            scratch.adopt(self.filed)
        return results

    def _in_scratch(self, states: Iterable[_State]) -> list[FilePart]:
        return [part for state in states for part in state.parts if self._is_in_scratch(part)]

    def _is_in_scratch(self, part: Part) -> bool:
        return isinstance(part, FilePart) and part.file is not self._file

    def _find(self, folder: str, names: set[str]) -> dict[str, File]:
        """The files in the scratch folder, or none if the user has emptied it."""
        if not FOLDER.fullmatch(folder) or not all(map(FILE.fullmatch, names)):
            raise self._refusal("is a damaged checkpoint")
        if scratch := self._scratch:
            scratch.name = folder
        if not names:
            return {}
        if not scratch or not os.path.isdir(scratch.folder):
            raise ValueError(
                Message(
                    f"{self._name} has a front in the folder {folder}; give the ",
                    Option("scratch"),
                    " that holds it, or make an empty one there to sweep that strip again",
                )
            )
        if not os.listdir(scratch.folder):
            return {}
        return {name: File(os.path.join(scratch.folder, name)) for name in names}

    def _read(self) -> tuple[int, list[bytes], list[FilePart]]:
        """The version, the lines of JSON, and where the parts are, all checked."""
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
                digest, start = hashlib.sha256(head), file.tell()
                own = list(self._frame(_parts(file), start, digest.update))
                is_sound = not line or digest.digest() == file.read()
        except OSError as error:
            raise self._failure("read", error) from None
        has_parts = bool(lines) and lines[-1].startswith(b'["%s"' % UNFINISHED.encode())
        if head != _head(version, b"".join(lines)) or not is_sound or has_parts != bool(line):
            raise self._refusal("is a damaged checkpoint")
        return version, lines, own

    def _frame(
        self, parts: Iterable[bytes], offset: int, *takers: Callable[[bytes], object]
    ) -> Iterator[FilePart]:
        """Hand on the parts as the file stores them from an offset, and say where each lies."""
        for part in parts:
            for take in takers:
                take(len(part).to_bytes(8, "little"))
                take(part)
            yield FilePart(self._file, offset + 8, len(part), zlib.crc32(part))
            offset += 8 + len(part)

    def _own(self, state: _State) -> Iterator[bytes]:
        """The bytes of its parts that are not in the scratch folder, a few at a time."""
        parts = (part for part in state.parts if not self._is_in_scratch(part))
        return fetched(_reread(part) if isinstance(part, FilePart) else part for part in parts)

    def _with_own(self, state: _State, own: Iterable[Part]) -> _State:
        rest = iter(own)
        parts = [part if self._is_in_scratch(part) else next(rest) for part in state.parts]
        return _State(state.value, parts)

    def begun(self, tasks: Mapping[int, Task[Any]]) -> dict[int, float]:
        """The work done in each of the tasks that has a state here."""
        states = ((i, self._states.get(name_of(tasks[i]))) for i in (tasks if self._states else ()))
        return {index: state.value["work"] for index, state in states if state}

    def resume(
        self, task: Task[Any], place: Callable[[Iterator[bytes]], list[Part]]
    ) -> Unfinished[Any] | None:
        """The task as it was last written, if it was. `place` takes the file's own parts."""
        if not (state := self._states.get(name_of(task))):
            return None
        try:
            state = self._with_own(state, place(self._own(state)))
        except _ChangedError:
            return None
        resumed: Unfinished[Any] = restored(task, *state)
        return resumed

    def begin(self) -> None:
        """Write the file, so that a bad path fails before the work."""
        self._write(TRIES)

    def add(self, task: Task[Any], result: Any) -> None:
        self._lines.append(_line([name_of(task), result]))

    def follow(self, task: Task[Any], unfinished: Unfinished[Any]) -> None:
        """From now on, store this task's state too."""
        if not self._followed:
            self._state_due = time.monotonic() + self._pauses * STATE_PAUSE
        self._followed[name_of(task)] = unfinished

    def unfollow(self, task: Task[Any]) -> None:
        """Keep the task's state as it was last written."""
        self._followed.pop(name_of(task), None)

    def forget(self, task: Task[Any]) -> None:
        self.unfollow(task)
        self._states.pop(name_of(task), None)

    def save_if_due(self) -> None:
        """Write what is new, if that keeps writing a small part of the time. A failure waits."""
        now = time.monotonic()
        if (self._saved < len(self._lines) and now >= self._due) or (
            self._followed and now >= self._state_due
        ):
            try:
                self._write(1)
            except OSError as error:
                pause = max(PAUSE, 3 * self._pauses * (time.monotonic() - now))
                self._due = time.monotonic() + pause
                self._state_due = max(self._state_due, self._due)
                failures, self._failures = self._failures, self._failures + pause / (PAUSE or 1)
                if failures < QUIET_FAILURES <= self._failures:
                    warnings.warn(f"{error.strerror}; the count goes on", stacklevel=1)

    def close(self) -> None:
        """Write what is new. A failure only warns: it must hide neither a count nor an error."""
        if self._saved < len(self._lines) or self._followed:
            try:
                self._write(TRIES)
            except OSError as error:
                warnings.warn(f"{error.strerror}; it lacks the latest tasks", stacklevel=1)

    def _write(self, tries: int, lost: frozenset[str] = frozenset()) -> None:
        """A followed task keeps its earlier state if it is half changed, or has `lost` a part."""
        started, body, written = time.monotonic(), b"".join(self._lines), {}
        stored = {name: each.stored() for name, each in self._followed.items() if name not in lost}
        fresh = {name: _State(*each) for name, each in stored.items() if each}
        states = self._states | fresh
        if self._scratch:
            body += _line([SCRATCH, self._scratch.name])
        for name, (value, parts) in states.items():
            places = [part.stored() if self._is_in_scratch(part) else None for part in parts]
            body += _line([UNFINISHED, [name, value, places]])
        head, filed = _head(VERSION, body), self._in_scratch(states.values())
        digest = hashlib.sha256(head)
        try:
            flush(filed)
            with replacing(self._path) as file:
                file.write(head + body + b"\n" * bool(states))
                for name, state in states.items():
                    own = self._frame(self._own(state), file.tell(), file.write, digest.update)
                    written[name] = self._with_own(state, own)
                file.write(digest.digest() * bool(states))
        except LostPartError:  # the tasks that need it will fail too
            return self._write(tries, lost | {name})
        except _ChangedError:
            del self._states[name]
            return self._write(tries, lost)
        except OSError as error:
            if tries == 1 or not isinstance(error, PermissionError):
                raise self._failure("write", error) from None
            time.sleep(PAUSE)
            return self._write(tries - 1, lost)
        self._saved, self._failures, self._states, self.filed = len(self._lines), 0, written, filed
        ended = time.monotonic()
        self._due = ended + max(PAUSE, min(STATE_PAUSE, PAUSE_PER_WRITE * (ended - started)))
        self._state_due = ended + self._pauses * max(STATE_PAUSE, 3 * (ended - started))

    def _refusal(self, reason: str) -> ValueError:
        return ValueError(f"{self._name} {reason}; it is untouched, so give another path")

    def _failure(self, verb: str, error: OSError) -> OSError:
        return OSError(error.errno, f"cannot {verb} the checkpoint {self._name}: {error.strerror}")


@contextlib.contextmanager
def spare_checkpoint(scratch: Scratch | None) -> Iterator[Checkpoint]:
    """A temporary one for the states alone, to go back to when a cluster loses a worker."""
    parent = scratch.parent if scratch else None
    with tempfile.TemporaryDirectory(prefix="polyenum-", dir=parent) as folder:
        spare = Checkpoint(os.path.join(folder, "fronts"), {})
        spare._pauses, spare._scratch = SPARE_PAUSES, scratch
        yield spare


def _line(value: Any) -> bytes:
    return as_json(value).encode() + b"\n"


def _head(version: int, body: bytes) -> bytes:
    sealed = b"%d\n" % version * (version > 2) + body
    return MAGIC + f"{version} {hashlib.sha256(sealed).hexdigest()}\n".encode()


def _reread(part: FilePart) -> bytes:
    try:
        return read(part)
    except OSError:
        raise _ChangedError from None


def _parts(file: BinaryIO) -> Iterator[bytes]:
    """Up to the digest, or to a length that runs past it."""
    end = os.fstat(file.fileno()).st_size - hashlib.sha256().digest_size
    while file.tell() < end:
        length = int.from_bytes(file.read(8), "little")
        if length > end - file.tell():
            file.seek(0, os.SEEK_END)
            return
        yield file.read(length)
