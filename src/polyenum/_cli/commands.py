"""What each command does: call the library, and print to stdout."""

from __future__ import annotations

import json
import re
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import polyenum as pe
from polyenum._atomic import check_writable
from polyenum._checks.arguments import one_of
from polyenum._cli.cluster import long_run_options
from polyenum._cli.printing import (
    picture_options,
    print_b_file,
    print_csv,
    print_json,
    print_table,
    printing_to,
    show,
)
from polyenum._cli.reading import read_shapes
from polyenum._files.saving import DATA
from polyenum._files.texts import one_line
from polyenum._lattices import SQUARE, Lattice, counted_lattice
from polyenum._packing.records import stack
from polyenum._properties.table import PROPERTIES

_BATCH = 100_000


def count(arguments: Namespace) -> None:
    if arguments.symmetric is not None:
        arguments.kind = arguments.kind or "fixed"
        if _kind(arguments) != "fixed":
            raise ValueError("--symmetric counts fixed shapes, so it takes no other --kind")
        if arguments.symmetry:
            raise ValueError("give --symmetric or --symmetry, but not both")
    kind = _kind(arguments)
    with printing_to(arguments.output), _counting(arguments) as options:
        order = arguments.order
        if arguments.symmetric is not None:
            terms = pe.symmetric_counts(order, arguments.symmetric, **options)
            number = terms[order] if isinstance(order, int) else sum(terms.values())
        elif arguments.b_file:
            terms = pe.counts(order, kind, **options)
        else:
            number = pe.count(order, kind, **options)
        if arguments.b_file:
            print_b_file(terms)
        else:
            asked = list(order) if isinstance(order, range) else order
            record = {"order": asked, "kind": kind, "count": number}
            print(json.dumps(record) if arguments.json else number)


def list_(arguments: Namespace) -> None:
    if arguments.output is not None:
        _save_list(arguments)
        return
    if arguments.progress is None and sys.stdout.isatty():
        arguments.progress = False  # a bar would be drawn among the shapes
    _print_shapes(pe.generate(arguments.order, _kind(arguments), **_search(arguments)), arguments)


def sample(arguments: Namespace) -> None:
    if arguments.output is not None:
        check_writable(Path(arguments.output))
    options = {name: getattr(arguments, name) for name in ("size", "seed", "workers", "progress")}
    family = _lattice(arguments).public
    shapes = pe.sample(arguments.order, _kind(arguments), family=family, **options)
    if arguments.output is None:
        _print_shapes(shapes, arguments)
    else:
        pe.save(shapes, arguments.output)


def _print_shapes(shapes: Iterable[pe.Polyform], arguments: Namespace) -> None:
    if arguments.json:
        print_json({"shape": one_line(shape), "cells": shape.cells} for shape in shapes)
    else:
        sys.stdout.writelines(one_line(shape) + "\n" for shape in shapes)


def _save_list(arguments: Namespace) -> None:
    if Path(arguments.output).suffix.lower() not in DATA:
        raise ValueError(f"list writes {', '.join(DATA)}; for a picture use draw")
    lattice = _lattice(arguments)
    kind = lattice.kind(_kind(arguments))
    parts = pe.batches(arguments.order, kind, size=_BATCH, **_search(arguments))
    nothing = pe.Catalog._trusted(lattice, kind, stack(lattice, []))  # an empty list has a family
    pe.save(chain([nothing], parts), arguments.output)


def tally(arguments: Namespace) -> None:
    keys = *PROPERTIES, "order"
    by = tuple(dict.fromkeys(one_of("--by", name, keys) for name in arguments.by))
    kind = _kind(arguments)
    with _counting(arguments) as options:
        counter = pe.tally(arguments.order, kind, by=by, **options)
    fields = (*by, "count")
    records = [dict(zip(fields, (*key, n), strict=True)) for key, n in counter.items()]
    if arguments.json:
        print_json(records)
    else:
        (print_csv if arguments.csv else print_table)(fields, records)


def given_shapes(arguments: Namespace) -> Iterable[pe.Polyform]:
    """Those of an order that pass the filters, or else those of the arguments."""
    if _has_order(arguments):
        if len(arguments.shapes) > 1:
            raise ValueError("give one order, or shapes, but not both or several orders")
        kind = _lattice(arguments).physical_kind if arguments.kind is None else arguments.kind
        return pe.generate(int(arguments.shapes[0]), kind, **_search(arguments))
    if _filters(arguments):
        raise ValueError("filters need an order in place of the shapes, as in: 7 --holes 0")
    return chain.from_iterable(read_shapes(arguments))


def _has_order(arguments: Namespace) -> bool:
    return any(re.fullmatch(r"-?[0-9]+", word) for word in arguments.shapes)


def draw(arguments: Namespace) -> None:
    if arguments.kind is not None and not (arguments.marks or _has_order(arguments)):
        raise ValueError("--kind needs an order, as in: polyenum draw 5 --kind fixed")
    shapes = given_shapes(arguments)
    options = picture_options(
        arguments, "color_by", "columns", "labels", "group_by", "overlay", "highlight"
    )
    if arguments.marks:
        options["marks"] = _kind(arguments)
    show(shapes, arguments, options)


def _lattice(arguments: Namespace) -> Lattice:
    return SQUARE if arguments.family is None else counted_lattice(arguments.family)


def _kind(arguments: Namespace) -> str:
    return _lattice(arguments).kind("free" if arguments.kind is None else arguments.kind)


def _filters(arguments: Namespace) -> dict[str, Any]:
    return {name: values for name in PROPERTIES if (values := getattr(arguments, name))}


def _search(arguments: Namespace) -> dict[str, Any]:
    options = {name: getattr(arguments, name) for name in ("workers", "progress")}
    return {"family": _lattice(arguments).public, **options, **_filters(arguments)}


@contextmanager
def _counting(arguments: Namespace) -> Iterator[dict[str, Any]]:
    """The options of `count` and `tally`, which hold while the cluster is connected."""
    with long_run_options(arguments) as options:
        own = {"method": arguments.method, "scratch": arguments.scratch}
        yield {**own, **options, **_search(arguments)}
