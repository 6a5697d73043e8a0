"""Checking a list of shapes: what each one is, which repeat, and which are missing."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Unpack

import numpy as np

from polyenum._catalog import Catalog, in_catalogs
from polyenum._checks.arguments import whole_number
from polyenum._lattices import Lattice
from polyenum._listing.api import catalog
from polyenum._packing import records as _records
from polyenum._properties.table import (
    PROPERTIES,
    FilterKeywords,
    filtered,
    properties_of,
    property_of,
)
from polyenum._shape import Polyform, Polyomino, shape_class

Shapes = Polyform | Iterable[Polyform | Catalog] | Mapping[Any, Polyform]


def fields(lattice: Lattice) -> list[str]:
    """The keys of the rows of `classify`."""
    basics = ["name", "order", "code"] if shape_class(lattice) is Polyomino else ["order"]
    return ["shape", *basics, *properties_of(lattice)]


def classify(shapes: Shapes, kind: str = "free") -> list[dict[str, Any]]:
    """A row for each shape, ready for `csv.DictWriter` or `pandas.DataFrame`.

    A row holds the `shape`, its `order` and its properties as it lies; for a polyomino also its
    `name` and its `code` of this kind.

    Examples:
        >>> import polyenum as pe
        >>> (row,) = pe.classify([pe.Polyomino.parse(".##/##./.#.")])
        >>> row["name"], row["code"], row["is_chiral"]
        ('F', 182, True)
    """
    return list(rows(shapes, kind))


def rows(shapes: Shapes, kind: str) -> Iterator[dict[str, Any]]:
    for part in in_catalogs(shapes):
        kind, keys = part._lattice.kind(kind), fields(part._lattice)
        columns = {name: getattr(part, name).tolist() for name in keys if name in PROPERTIES}
        if "symmetry" in columns:
            columns["symmetry"] = list(
                map(property_of(part._lattice, "symmetry").type, columns["symmetry"])
            )
        for shape, *values in zip(part, *columns.values(), strict=True):
            row = {"shape": shape, "order": len(shape), **dict(zip(columns, values, strict=True))}
            if isinstance(shape, Polyomino):
                row.update(name=shape.name, code=shape.code(kind))
            yield {key: row[key] for key in keys}


def repeats(shapes: Shapes, kind: str = "free") -> list[tuple[int, ...]]:
    """For each shape that occurs more than once, up to the kind's moves, all its positions.

    Examples:
        >>> import polyenum as pe
        >>> typed = [pe.Polyomino.parse(text) for text in ["##./.##", "####", ".##/##."]]
        >>> pe.repeats(typed), pe.repeats(typed, "one-sided")
        ([(0, 2)], [])
    """
    return [tuple(found) for found in _positions(shapes, kind)[1].values() if len(found) > 1]


@filtered()
def missing(
    shapes: Shapes,
    kind: str = "free",
    *,
    order: int | Iterable[int] | None = None,
    **filters: Unpack[FilterKeywords],
) -> Catalog:
    """The shapes of the complete set that a list lacks, in the order of `generate`.

    Args:
        shapes: The list, in any orientations.
        kind: Which moves make two shapes the same.
        order: The order or orders of the complete set; by default, every order in the list.
        **filters: Those of `catalog`, where the complete set is only some shapes of an order.

    Examples:
        >>> import polyenum as pe
        >>> typed = [pe.PENTOMINOES[letter] for letter in "FILNPTUVXZ"]
        >>> sorted(shape.name for shape in pe.missing(typed))
        ['W', 'Y']
    """
    lattice, present = _positions(shapes, kind)
    if order is None and not present:
        raise ValueError("the list is empty, so give the order of the complete set")
    if order is None:
        order = map(len, present)
    given = order if isinstance(order, Iterable) else [order]
    orders = sorted({whole_number("order", each, 1, lattice.most_order) for each in given})
    lacking = []
    for each in reversed(orders):  # one that cannot fit is refused before the others are made
        whole = catalog(each, kind, family=lattice.public, **filters)
        held = np.array([shape._record for shape in present if len(shape) == each], np.bytes_)
        lacking.append(whole._records[~np.isin(_records.as_strings(whole._records), held)])
    return Catalog._trusted(lattice, lattice.kind(kind), _records.joined(lacking[::-1]))


def _positions(shapes: Shapes, kind: str) -> tuple[Lattice, dict[Polyform, list[int]]]:
    positions = defaultdict(list)
    start = 0
    for part in in_catalogs(shapes):
        kind = part._lattice.kind(kind)
        for position, shape in enumerate(part, start):
            positions[shape.canonical(kind)].append(position)
        start += len(part)
    return part._lattice, positions
