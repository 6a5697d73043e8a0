"""The kinds of task whose results are added across runs and machines, and the names of such tasks.

Two results are added only if one release would have given both tasks their names. A name holds
the kind's id and version, the arguments, and a *fingerprint* of what those arguments mean, such as
which nodes of a tree a share gets. The fingerprint is a digest of the lattice's tables or of a
short run of the kernel. Raise the version for any other change in what the same arguments give,
such as another canonical form or layout of rows.
"""

from __future__ import annotations

import dataclasses
import hashlib
import json
import operator
from collections.abc import Callable
from typing import Any, Generic

from polyenum._lattices import Lattice
from polyenum._running.task import Result, Task

KINDS: dict[str, TaskKind[Any]] = {}


@dataclasses.dataclass(frozen=True)
class TaskKind(Generic[Result]):
    """A task's function, with an id and a version. `fingerprint` takes the same arguments, less the
    control. `restore` takes those too, followed by what `Unfinished.stored` gave."""

    id: str
    version: int
    function: Callable[..., Result]
    fingerprint: Callable[..., object] = lambda *_: None
    restore: Callable[..., Any] | None = None

    def __post_init__(self) -> None:
        KINDS[self.id] = self

    def __call__(self, *arguments: Any) -> Result:
        return self.function(*arguments)

    def name(self, arguments: tuple[Any, ...]) -> str:
        fingerprint = self.fingerprint(*arguments)
        return f"{self.id}/{self.version} {as_json(arguments)} {as_json(fingerprint)}"


class Digested:
    """An argument too large to spell out in a name. Its digest covers all that decides a result."""

    @property
    def digest(self) -> str:
        raise NotImplementedError


def name_of(task: Task[Any]) -> str:
    assert isinstance(task.function, TaskKind)
    return task.function.name(task.arguments)


def restored(task: Task[Any], *stored: Any) -> Any:
    assert isinstance(task.function, TaskKind)
    assert task.function.restore
    return task.function.restore(*task.arguments, *stored)


def as_json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), default=_plain)


def digest(*values: Any) -> str:
    return hashlib.sha256(as_json(values).encode()).hexdigest()[:16]


def _plain(value: Any) -> Any:
    if isinstance(value, Lattice):
        return value.stored
    if isinstance(value, Digested):
        return value.digest
    if dataclasses.is_dataclass(value):
        # A keyword field is named only if it is set, so adding one renames no stored task.
        own = ((field, getattr(value, field.name)) for field in dataclasses.fields(value))
        return [each for field, each in own if not (field.kw_only and each == field.default)]
    if isinstance(value, range):
        return [value.start, value.stop, value.step]
    return operator.index(value)


def export_name(task: Task[Any]) -> tuple[str, int, str, tuple[Any, ...]]:
    """The arguments of `require_alike`."""
    assert isinstance(task.function, TaskKind)
    return task.function.id, task.function.version, name_of(task), task.arguments


def for_export(task: Task[Result]) -> Task[Result]:
    """The task for an executor, whose workers may have another release."""
    if not isinstance(task.function, TaskKind):
        return task
    return dataclasses.replace(task, function=_run_if_alike, arguments=export_name(task))


def _run_if_alike(id: str, version: int, name: str, arguments: tuple[Any, ...], *rest: Any) -> Any:
    require_alike(id, version, name, arguments)
    return KINDS[id](*arguments, *rest)


def require_alike(id: str, version: int, name: str, arguments: tuple[Any, ...]) -> None:
    kind = KINDS.get(id)
    if kind is None or kind.version != version or kind.name(arguments) != name:
        raise RuntimeError(
            f"a worker's polyenum would count other shapes for the task {name};"
            " install the same release on every machine"
        )
