"""A family in a file: its name, or an object with its tiles and periods, or its steps."""

from __future__ import annotations

import json
from collections import Counter
from typing import Any

from polyenum._checks.arguments import spelled
from polyenum._checks.errors import ShapeError
from polyenum._lattices import FAMILIES, NAMED, Lattice, lattice_of


def as_data(lattice: Lattice) -> Any:
    return json.loads(lattice.description) if lattice.description else lattice.family


def from_data(data: Any) -> Lattice:
    """The inverse of `as_data`. A string may also be the JSON of a description."""
    try:
        if isinstance(data, dict):
            return lattice_of(json.dumps(data))
        if not isinstance(data, str):
            raise TypeError("a family is a string, or an object that describes one")
        if data.startswith("{"):
            return described(data)
        if spelled(data) not in (names := [*FAMILIES, *NAMED]):
            raise ValueError(f"{data[:40]!r} is not a family: {', '.join(names)}")
        return lattice_of(data)
    except (TypeError, ValueError) as error:
        raise ShapeError(*error.args) from None


def described(text: str) -> Lattice:
    """The family of a JSON object."""
    try:
        data = json.loads(text, object_pairs_hook=once_each)
    except (json.JSONDecodeError, RecursionError) as error:
        raise ShapeError(f"the family is not JSON: {error}") from None
    except ValueError as error:
        raise ShapeError(*error.args) from None
    return from_data(data if isinstance(data, dict) else {})


def once_each(pairs: list[tuple[Any, Any]]) -> dict[str, Any]:
    if len(found := {str(key): value for key, value in pairs}) < len(pairs):
        [(key, _)] = Counter(str(key) for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {key[:40]!r} is given twice")
    return found
