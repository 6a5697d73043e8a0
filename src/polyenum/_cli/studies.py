"""The commands that ask a question about a shape."""

from __future__ import annotations

import json
from argparse import Namespace
from itertools import chain
from typing import Any

import polyenum as pe
from polyenum._cli.printing import picture_options, print_json, show
from polyenum._cli.reading import read_shapes
from polyenum._cli.tiling import NoSolutionError, record_of
from polyenum._studies.plane import decide_plane


def contains(arguments: Namespace) -> None:
    big, small = _shapes(arguments, 2)
    print(json.dumps(big.contains(small, **_given(arguments))))


def superforms(arguments: Namespace) -> None:
    options = picture_options(arguments, "labels")
    found = pe.superforms(chain.from_iterable(read_shapes(arguments)), **_given(arguments))
    if arguments.json:
        print_json({"cells": shape.cells} for shape in found)
    else:
        show(found, arguments, options)


def multiple(arguments: Namespace) -> None:
    options, (a, b) = picture_options(arguments, "labels"), _shapes(arguments, 2)
    most = arguments.most_copies
    found = pe.common_multiple(a, b, most, **_given(arguments))
    if found is None:
        raise NoSolutionError(f"Both tile no figure with at most {most} copies.")
    if arguments.json:
        print_json(map(record_of, found))
    else:
        show(found, arguments, options)


def rectangles(arguments: Namespace) -> None:
    (shape,) = _shapes(arguments, 1)
    found = pe.rectangles(shape, arguments.most_side, **_given(arguments))
    if arguments.json:
        print_json({"width": width, "height": height} for width, height in found)
    else:
        for width, height in found:
            print(f"{width}x{height}")


def plane(arguments: Namespace) -> None:
    options, (shape,) = picture_options(arguments, "labels"), _shapes(arguments, 1)
    found = decide_plane(shape, **_given(arguments))
    if isinstance(found, int):
        rings = f"{found} ring{'s' * (found > 1)}"
        raise NoSolutionError(f"It does not tile the plane: {rings} cannot be laid round it.")
    if arguments.json:
        print(json.dumps({"torus": found.board.torus, **record_of(found)}))
    else:
        show(found, arguments, options)


def _shapes(arguments: Namespace, number: int) -> list[pe.Polyform]:
    parts = list(read_shapes(arguments))
    if (given := sum(map(len, parts))) != number:
        raise ValueError(f"give {'one shape' if number == 1 else 'two shapes'}, not {given:,}")
    return list(chain.from_iterable(parts))


def _given(arguments: Namespace) -> dict[str, Any]:
    """The keywords of the flags that were given, so that the defaults are the library's."""
    flags = {name: getattr(arguments, name, None) for name in ("kind", "workers", "progress")}
    return {name: value for name, value in flags.items() if value is not None}
