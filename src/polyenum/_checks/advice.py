"""Messages that name options, which Python spells as keywords and the command line as flags.

>>> error = ValueError(Message("it may be a matrix; pass ", Option("format", "matrix")))
>>> print(error)
it may be a matrix; pass format='matrix'
>>> spell(error, lambda option: f"--{option.name} {option.value}")
'it may be a matrix; pass --format matrix'
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self


@dataclass(frozen=True)
class Option:
    name: str
    value: str | None = None

    def __str__(self) -> str:
        return f"{self.name}=" + ("" if self.value is None else repr(self.value))


class Message(str):
    """The text of an error or a warning, which remembers the options in it."""

    parts: tuple[str | Option, ...]

    def __new__(cls, *parts: str | Option) -> Self:
        message = super().__new__(cls, "".join(map(str, parts)))
        message.parts = tuple(inner for part in parts for inner in _parts(part))
        return message

    def __reduce__(self) -> tuple[Any, ...]:
        return Message, self.parts


def _parts(part: str | Option) -> tuple[str | Option, ...]:
    return part.parts if isinstance(part, Message) else (part,)


def printable(text: str) -> str:
    r"""Text that cannot command a terminal.

    >>> print(printable("é\x1b[2J.txt"))
    é\x1b[2J.txt
    """
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)


def spell(error: BaseException | str, spelling: Callable[[Option], str]) -> str:
    """The text of an error, with its options in another spelling."""
    message = error.args[0] if isinstance(error, BaseException) and len(error.args) == 1 else error
    if not isinstance(message, Message):
        return str(error)
    return "".join(spelling(part) if isinstance(part, Option) else part for part in message.parts)
