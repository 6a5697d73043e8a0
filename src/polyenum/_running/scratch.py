"""Parts that wait on disk, in a folder of one job's own inside the user's `scratch`.

A task writes all its parts to one new file, and each is read once by a later task. The caller
*adopts* the file, which is then deleted with the last part that names it. A checkpoint holds the
parts that it names, so their files last until it is written again.
"""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import weakref
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from polyenum._checks.advice import printable

FOLDER = re.compile(r"polyenum-[0-9a-f]{16}")
FILE = re.compile(r"[0-9a-f]{16}\.front")


@dataclass(eq=False)
class File:
    path: str


@dataclass(frozen=True, slots=True)
class FilePart:
    file: File
    offset: int
    size: int
    checksum: int

    def stored(self) -> list[Any]:
        return [os.path.basename(self.file.path), self.offset, self.size, self.checksum]


def write(folder: str, parts: Iterable[bytes]) -> list[FilePart]:
    """Put some parts in a new file."""
    file, filed = File(os.path.join(folder, f"{os.urandom(8).hex()}.front")), []
    with _saying("write", file.path), open(file.path, "xb") as stream:
        for part in parts:
            filed.append(FilePart(file, stream.tell(), len(part), zlib.crc32(part)))
            stream.write(part)
    return filed


def read(part: FilePart) -> bytes:
    with _saying("read", part.file.path), open(part.file.path, "rb") as stream:
        stream.seek(part.offset)
        data = stream.read(part.size)
    if len(data) != part.size or zlib.crc32(data) != part.checksum:
        raise OSError(
            f"the scratch file {printable(part.file.path)} is damaged; to sweep its strip again,"
            " leave its folder there, but empty"
        )
    return data


def flush(parts: Iterable[FilePart]) -> None:
    """Make their files outlast a power cut."""
    for file in {part.file for part in parts}:
        # The task that needs a missing one will say so.
        with contextlib.suppress(FileNotFoundError), open(file.path, "rb+") as stream:
            os.fsync(stream.fileno())


@contextlib.contextmanager
def _saying(verb: str, path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        failure = f"cannot {verb} {printable(path)} in the scratch folder: {error.strerror}"
        raise OSError(error.errno, failure) from None


class Scratch:
    """The caller's view of the job's folder. A checkpoint may give it its `name` before `open`."""

    def __init__(self, parent: str) -> None:
        self.parent, self.name = parent, f"polyenum-{os.urandom(8).hex()}"
        self._deleters: weakref.WeakKeyDictionary[File, Any] = weakref.WeakKeyDictionary()
        self._is_open = False

    @property
    def folder(self) -> str:
        return os.path.join(self.parent, self.name)

    def free(self) -> int:
        return shutil.disk_usage(self.folder).free

    def open(self) -> None:
        """Make the folder, and clear it of what a killed run left."""
        with _saying("make", self.folder):
            os.makedirs(self.folder, exist_ok=True)
        self._is_open = True
        self._clear(self._deleters)

    def adopt(self, parts: list[FilePart]) -> list[FilePart]:
        for file in {part.file for part in parts}.difference(self._deleters):
            self._deleters[file] = weakref.finalize(file, _delete, file.path, os.getpid())
        return parts

    def put(self, parts: Iterable[bytes]) -> list[FilePart]:
        return self.adopt(write(self.folder, parts))

    def close(self, keep: Iterable[FilePart]) -> None:
        for deleter in list(self._deleters.values()):
            deleter.detach()
        if self._is_open:
            self._clear(part.file for part in keep)
            with contextlib.suppress(OSError):
                os.rmdir(self.folder)

    def _clear(self, keep: Iterable[File]) -> None:
        kept = {file.path for file in keep}
        for path in Path(self.folder).glob("*.front"):
            if str(path) not in kept:
                _delete(str(path), os.getpid())


def _delete(path: str, owner: int) -> None:
    if os.getpid() == owner:  # a forked child has copies of the parts
        with contextlib.suppress(OSError):
            os.unlink(path)
