"""The counting functions: they check their arguments and hand them to a method."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from typing import Any, Unpack

from polyenum._checks.arguments import one_of
from polyenum._counting.burnside import CountQuery
from polyenum._counting.methods import METHODS, most_order, run
from polyenum._counting.plan import Tally
from polyenum._lattices import FamilyLike, counted_lattice
from polyenum._lattices.symmetry import AnySymmetry
from polyenum._properties.feasibility import read_orders
from polyenum._properties.table import (
    PROPERTIES,
    FilterKeywords,
    SymmetricFilterKeywords,
    filtered,
    property_of,
    read_filters,
)
from polyenum._running import Checkpoint, Runner


@filtered()
def count(
    order: int | range | None,
    kind: str = "free",
    *,
    family: FamilyLike = "polyomino",
    workers: int | None = None,
    progress: bool | None = None,
    method: str = "auto",
    executor: Executor | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    max_memory: int | str | None = None,
    scratch: str | os.PathLike[str] | None = None,
    **filters: Unpack[FilterKeywords],
) -> int:
    """The number of shapes of an order, or of several.

    Args:
        order: The number of cells, a range of them, or None for every order that the filters
            allow. They must then limit the box, the perimeter or the site perimeter.
        kind: Which moves make two shapes the same.
        family: The name of the family of shapes, or a `Family`.
        workers: The number of threads; by default, one for each CPU that the process may use.
            With an executor, the most tasks that it is given at once.
        progress: Whether to show a bar; by default, for long work in a terminal or a notebook.
        method: `"redelmeier"`, `"sublattice"`, `"transfer-matrix"`, or `"auto"` for the fastest
            that can serve.
        executor: Runs the tasks in place of polyenum's own threads. It is left open.
        checkpoint: A file that records finished work. The same call resumes from it.
        max_memory: The most bytes, or a size such as `"2GB"`, for the tables of all running tasks,
            or of each task on an executor; by default, most of what is free.
        scratch: A folder for the fronts of a sweep that do not fit `max_memory`.
        **filters: For any property, the value or the collection of values to keep.

    Examples:
        >>> from polyenum import count
        >>> count(10), count(10, "fixed"), count(10, holes=0)
        (4655, 36446, 4460)
        >>> count(range(1, 6)), count(None, width=4, height=4)
        (21, 1051)
    """
    runner = Runner(workers, progress, executor, max_memory, scratch=scratch)
    found = _tallies("count", order, kind, family, method, filters, runner, checkpoint)
    return sum(tally.total() for tally in found.values())


@filtered()
def counts(
    order: int | range | None,
    kind: str = "free",
    *,
    family: FamilyLike = "polyomino",
    workers: int | None = None,
    progress: bool | None = None,
    method: str = "auto",
    executor: Executor | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    max_memory: int | str | None = None,
    scratch: str | os.PathLike[str] | None = None,
    **filters: Unpack[FilterKeywords],
) -> dict[int, int]:
    """The `count` of every order from 1 to `order`, or of each that a range or None stands for.

    Examples:
        >>> from polyenum import counts
        >>> counts(4, "one-sided")
        {1: 1, 2: 1, 3: 2, 4: 7}
        >>> counts(None, perimeter=10)
        {1: 0, 2: 0, 3: 0, 4: 4, 5: 1, 6: 1}
    """
    runner = Runner(workers, progress, executor, max_memory, scratch=scratch)
    found = _tallies("counts", order, kind, family, method, filters, runner, checkpoint)
    return {size: tally.total() for size, tally in found.items()}


@filtered(SymmetricFilterKeywords)
def symmetric_counts(
    order: int | range | None,
    symmetry: str,
    *,
    family: FamilyLike = "polyomino",
    workers: int | None = None,
    progress: bool | None = None,
    method: str = "auto",
    executor: Executor | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    max_memory: int | str | None = None,
    scratch: str | os.PathLike[str] | None = None,
    **filters: Unpack[SymmetricFilterKeywords],
) -> dict[int, int]:
    """For every order to `order`, the fixed shapes that one group of a class leaves unchanged.

    These are the terms of Burnside's lemma. The axis or centre may lie anywhere, and a shape may
    have further symmetry. The options are those of `count`.

    Examples:
        >>> from polyenum import symmetric_counts
        >>> symmetric_counts(5, "diagonal-mirror")
        {1: 1, 2: 0, 3: 2, 4: 1, 5: 5}
    """
    runner = Runner(workers, progress, executor, max_memory, scratch=scratch)
    row = property_of(counted_lattice(family), "symmetry")
    if sides := {"width", "height"} & set(filters):
        raise ValueError(f"the groups of a class differ in {min(sides)}, so it is no filter here")
    found = _tallies(
        "symmetric_counts", order, "fixed", family, method, filters, runner, checkpoint,
        symmetry=row.decode(row.encode(symmetry)),
    )  # fmt: skip
    return {size: tally.total() for size, tally in found.items()}


@filtered()
def tally(
    order: int | range | None,
    kind: str = "free",
    *,
    by: str | Iterable[str],
    family: FamilyLike = "polyomino",
    workers: int | None = None,
    progress: bool | None = None,
    method: str = "auto",
    executor: Executor | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    max_memory: int | str | None = None,
    scratch: str | os.PathLike[str] | None = None,
    **filters: Unpack[FilterKeywords],
) -> Counter[Any]:
    """The `count` for each value of a property, or each tuple of values of several, in order.

    `by` may also name `"order"`, which keeps the orders of a range apart.

    Examples:
        >>> from polyenum import tally
        >>> dict(tally(5, by="perimeter"))
        {10: 1, 12: 11}
        >>> dict(tally(4, by=("width", "height")))
        {(2, 2): 1, (3, 2): 3, (4, 1): 1}
        >>> dict(tally(range(6, 9), by=("order", "holes")))
        {(6, 0): 35, (7, 0): 107, (7, 1): 1, (8, 0): 363, (8, 1): 6}
    """
    if not isinstance(by, Iterable):
        raise TypeError(f"by must be a property's name or several, not {type(by).__name__}")
    lattice, known = counted_lattice(family), (*PROPERTIES, "order")
    names = [one_of("a property", name, known) for name in ([by] if isinstance(by, str) else by)]
    if not names or len(set(names)) < len(names):
        raise ValueError(f"by must name one or more of {', '.join(known)}, each once")
    rows = {name: property_of(lattice, name) for name in names if name != "order"}
    runner = Runner(workers, progress, executor, max_memory, scratch=scratch)
    found = _tallies("tally", order, kind, family, method, filters, runner, checkpoint, (*rows,))
    totals: Tally = Counter()
    for size, each in found.items():
        for numbers, total in each.items():
            values = dict(zip(rows, numbers, strict=True), order=size)
            totals[tuple(values[name] for name in names)] += total
    decoders = [rows[name].decode if name in rows else int for name in names]
    result: Counter[Any] = Counter()
    for numbers, total in sorted((+totals).items()):
        key = tuple(decode(n) for decode, n in zip(decoders, numbers, strict=True))
        result[key[0] if isinstance(by, str) else key] = total
    return result


def _tallies(
    call: str,
    order: int | range | None,
    kind: str,
    family: FamilyLike,
    method: str,
    keywords: Mapping[str, Any],
    runner: Runner,
    checkpoint: str | os.PathLike[str] | None,
    keys: tuple[str, ...] = (),
    symmetry: AnySymmetry | None = None,
) -> dict[int, Tally]:
    lattice = counted_lattice(family)
    query = CountQuery(lattice, lattice.kind(kind), read_filters(lattice, keywords), keys, symmetry)
    method = one_of("method", method, METHODS)
    orders = read_orders(order, lattice, query.kind, query.filters, most_order(query, method))
    spelt: int | str | None = None if order is None else repr(orders)
    if not isinstance(order, range | None):
        spelt = orders[0]
        orders = range(1, orders.stop) if call.endswith("counts") else orders
    if checkpoint is not None:
        job = {  # the same however the arguments are spelt
            "call": call,
            "order": spelt,
            "kind": query.kind,
            "family": lattice.stored,
            "method": method,
            "filters": {
                name: property_of(lattice, name).spell(each) for name, each in query.filters
            },
            "by": keys,
            **({"symmetry": symmetry} if symmetry else {}),
        }
        format_1 = job | {"filters": {name: each.below(256) for name, each in query.filters}}
        runner.checkpoint = Checkpoint(checkpoint, job, format_1)
    return run(query, method, orders, runner)
