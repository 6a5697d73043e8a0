"""Checks of users' arguments, so that every function words its errors alike."""

from __future__ import annotations

import numbers
import operator
import os
import re
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np

Name = TypeVar("Name", bound=str)


def integer(name: str, value: Any) -> int:
    """The value as an int. Booleans and floats are refused, NumPy integers are not."""
    if not isinstance(value, bool | np.bool_):
        try:
            return operator.index(value)
        except TypeError:
            pass
    raise TypeError(f"{name} must be an integer, not {type(value).__name__}")


def whole_number(name: str, value: Any, least: int, most: int | None = None) -> int:
    number = integer(name, value)
    if number < least or (most is not None and number > most):
        valid = f"at least {least}" if most is None else f"from {least} to {most}"
        raise ValueError(f"{name} must be {valid}, not {number}")
    return number


def byte_size(name: str, value: Any) -> int:
    """A number of bytes, or text such as `500MB`, `2 GB` or `1.5GiB`."""
    if isinstance(value, str):
        found = re.fullmatch(r"([0-9]+(?:\.[0-9]+)?) ?(?:([kmgt])(i?))?b?", value.strip().lower())
        if not found:
            raise ValueError(f"{name} must be a size like 500MB, 2GB or 1.5GiB, not {value!r}")
        unit = (1024 if found[3] else 1000) ** " kmgt".index(found[2] or " ")
        value = int(Fraction(found[1]) * unit)
    return whole_number(name, value, 1)


def seconds(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number of seconds, not {type(value).__name__}")
    if not float(value) >= 0:
        raise ValueError(f"{name} must be at least 0 seconds, not {value}")
    return float(value)


def truth(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, not {type(value).__name__}")
    return bool(value)


def real_path(name: str, value: Any) -> str:
    path = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(path, str):
        raise TypeError(f"{name} must be a path, not {type(value).__name__}")
    if not path:
        raise ValueError(f"{name} must be a path, not an empty string")
    return os.path.realpath(os.path.expanduser(path))


def spelled(name: str) -> str:
    return name.strip().lower().replace("_", "-").replace(" ", "-")


def one_of(name: str, value: Any, choices: Iterable[Name]) -> Name:
    """The choice that the value spells, in any letter case and with `-`, `_` or a space."""
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {type(value).__name__}")
    by_spelling = {spelled(choice): choice for choice in choices}
    try:
        return by_spelling[spelled(value)]
    except KeyError:
        valid = ", ".join(by_spelling.values())
        raise ValueError(f"{name} must be one of {valid}; not {str(value)!r}") from None
