"""The options of a picture, checked once for every format."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from itertools import islice
from typing import Any

import numpy as np

from polyenum._checks.arguments import one_of, truth, whole_number
from polyenum._properties.table import PROPERTIES
from polyenum._rendering.lettering import wording

# What gives each thing a value: a name in KEYS, or a function of the thing.
Key = str | Callable[[Any], object]
# Cells, or a function that gives those of a thing.
Highlight = Iterable[Any] | Callable[[Any], Iterable[Any]]

KEYS = (*PROPERTIES, "order", "name", "code")
LABELS = (*KEYS, "index")
OVERLAYS = ("graph", "symmetry")
PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}  # in millimetres
_LEAST_MM, _MOST_MM = 0.1, 1000
_MOST_HIGHLIGHTS = 1_000_000

_GRAPHICS = ("svg", "png", "pdf", "plot")
# The options that only some formats take.
_FORMATS = {
    "color_by": _GRAPHICS,
    "overlay": _GRAPHICS,
    "marks": _GRAPHICS,
    "highlight": _GRAPHICS,
    "cell_mm": ("svg", "pdf"),
    "paper": ("pdf",),
    "text_as_paths": ("svg",),
}


@dataclass(frozen=True)
class Options:
    format: str
    color_by: Key | None = None
    columns: int | None = None
    labels: Key | Iterable[object] | None = None
    group_by: Key | None = None
    overlay: tuple[str, ...] = ()
    cell_mm: float | None = None
    paper: str | None = None
    title: str = ""
    cell_labels: Mapping[Any, str] | None = None
    text_as_paths: bool = False
    marks: bool | str = False  # a string is the kind of bare shapes
    highlight: Highlight = ()

    @classmethod
    def checked(cls, format: str, **given: Any) -> Options:
        """Check what a user gave. None is the same as leaving an option out."""
        for name in given:
            if name not in _CHECKS:
                valid = ", ".join(field.name for field in fields(cls)[1:])
                raise TypeError(f"unknown option {name!r}; a picture takes {valid}")
        values = {name: _CHECKS[name](name, v) for name, v in given.items() if v is not None}
        options = cls(format, **values)
        used = [name for name in _FORMATS if values.get(name, ()) not in ((), False)]
        for name in used:
            if format not in _FORMATS[name]:
                valid = " or ".join(_FORMATS[name][:3])
                raise ValueError(f"{name} does not apply to the {format} format: use {valid}")
            if options.cuts and name not in ("cell_mm", "text_as_paths"):
                raise ValueError(
                    f"{name} does not apply to an SVG with cell_mm, which holds only lines to cut:"
                    " use pdf to print at true scale"
                )
        return options

    @property
    def cuts(self) -> bool:
        """Whether the picture is for a laser cutter."""
        return self.format == "svg" and self.cell_mm is not None

    @property
    def colored(self) -> bool:
        return self.format in _GRAPHICS and not self.cuts


def _key(name: str, value: Any) -> Any:
    if not (callable(value) or isinstance(value, str)):
        raise TypeError(f"{name} must be a property's name or a function, not {_type(value)}")
    return value if callable(value) else one_of(name, value, KEYS)


def _labels(name: str, value: Any) -> Any:
    if isinstance(value, str):
        return one_of(name, value, LABELS)
    unfit = isinstance(value, bytes | bytearray | set | frozenset | Mapping)
    if not callable(value) and (unfit or not isinstance(value, Iterable)):
        raise TypeError(
            f"{name} must be a property's name, a function or a sequence of strings,"
            f" not {_type(value)}"
        )
    return value


def _cell_labels(name: str, value: Any) -> dict[Any, str]:
    if not isinstance(value, Mapping):
        raise TypeError(f"{name} must map cells to text, as {{(3, 4): 'Oct'}}; not {_type(value)}")
    for cell, text in value.items():
        if not isinstance(cell, tuple) or not isinstance(text, str | numbers.Number | None):
            raise TypeError(
                f"{name} must map cells to text, as {{(3, 4): 'Oct'}};"
                f" not {_type(cell)} to {_type(text)}"
            )
    return {cell: wording(text) for cell, text in value.items()}


def _marks(name: str, value: Any) -> bool | str:
    if not isinstance(value, bool | np.bool_ | str):
        raise TypeError(f"{name} must be True, False or a kind, not {_type(value)}")
    return value if isinstance(value, str) else bool(value)


def _highlight(name: str, value: Any) -> Any:
    return value if callable(value) else cells_to_highlight(value)


def cells_to_highlight(value: object) -> tuple[Any, ...]:
    wanted = "highlight must give cells, as [(3, 4)]"
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        raise TypeError(f"{wanted}; not {_type(value)}")
    cells = tuple(islice(value, _MOST_HIGHLIGHTS + 1))
    if len(cells) > _MOST_HIGHLIGHTS:
        raise ValueError(f"highlight takes at most {_MOST_HIGHLIGHTS:,} cells")
    for cell in cells:
        if isinstance(cell, str) or not isinstance(cell, Iterable):
            raise TypeError(f"{wanted}; not {_type(value)} of {_type(cell)}")
    return cells


def _overlay(name: str, value: Any) -> tuple[str, ...]:
    several = isinstance(value, Iterable) and not isinstance(value, str | bytes)
    chosen = {one_of(name, each, OVERLAYS) for each in (value if several else [value])}
    return tuple(each for each in OVERLAYS if each in chosen)


def _millimetres(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {_type(value)}")
    length: Any = value
    if not _LEAST_MM <= length <= _MOST_MM:  # nan fails too
        raise ValueError(f"{name} must be from {_LEAST_MM} to {_MOST_MM}, not {value}")
    return float(length)


def _title(name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {_type(value)}")
    return wording(value)


def _type(value: object) -> str:
    return type(value).__name__


_CHECKS: dict[str, Callable[[str, Any], Any]] = {
    "color_by": _key,
    "columns": lambda name, value: whole_number(name, value, 1),
    "labels": _labels,
    "group_by": _key,
    "overlay": _overlay,
    "cell_mm": _millimetres,
    "paper": lambda name, value: one_of(name, value, PAPERS),
    "title": _title,
    "cell_labels": _cell_labels,
    "text_as_paths": truth,
    "marks": _marks,
    "highlight": _highlight,
}
