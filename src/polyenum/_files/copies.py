"""The copies of pieces, for the formats that hold only a list of shapes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import repeat
from typing import Any

from polyenum._catalog import Catalog
from polyenum._rendering.subjects import copies_to_make
from polyenum._shape import Polyform
from polyenum._tiling.piece import Piece


def each_copy(things: Any, *, exactly: bool = True) -> Iterator[tuple[Any, Any]]:
    """Each thing after its name, if any; and for a piece, its shape once for every copy."""
    if isinstance(things, Polyform | Catalog | str | bytes) or not isinstance(things, Iterable):
        things = [things]
    named = things.items() if isinstance(things, Mapping) else zip(repeat(None), things)
    for name, thing in named:
        if not isinstance(thing, Piece):
            yield name, thing
        elif exactly and thing.cell_colors:
            raise ValueError("a list of shapes cannot hold the colours of cells; save a puzzle")
        elif exactly and thing._range[0] != thing._range[1]:
            raise ValueError("a list of shapes needs a fixed number of copies; save a puzzle")
        else:
            yield from ((thing.name or name, thing.shape) for _ in range(copies_to_make(thing)))
