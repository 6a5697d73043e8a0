"""The one table of properties: attributes of shapes, columns of catalogs, filters and tally keys.

A row here, its key in `FilterKeywords` and a kernel function `measure_<name>` make a property. New
rows go last, as the columns of `classify` follow the table.
"""

from __future__ import annotations

import copy
import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, Generic, SupportsIndex, TypedDict, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from polyenum._checks.arguments import one_of, truth, whole_number
from polyenum._lattices import SQUARE, CellType, Lattice
from polyenum._lattices.symmetry import (
    MOST_SUBDIVIDED,
    AnySymmetry,
    Group,
    HexSymmetry,
    Symmetry,
    class_numbers,
    determinant,
)
from polyenum._properties import extremes

if TYPE_CHECKING:
    from polyenum._catalog import Catalog
    from polyenum._shape import Polyform

Value = TypeVar("Value", int, bool, AnySymmetry)
Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Passing:
    """The numbers that pass a filter, however many: rising runs, each as long as it can be."""

    runs: tuple[range, ...]

    @classmethod
    def of(cls, numbers: range | set[int]) -> Passing:
        runs: list[range] = []
        if isinstance(numbers, range):
            rising = numbers if numbers.step > 0 else numbers[::-1]
            runs.append(rising[max(0, -(rising.start // rising.step)) :])  # none is negative
        else:
            for number in sorted(numbers):
                if runs and (len(run := runs[-1]) == 1 or number == run[-1] + run.step):
                    runs[-1] = range(run[0], number + 1, number - run[-1])
                else:
                    runs.append(range(number, number + 1))
        return cls(tuple(range(r[0], r[-1] + 1, r.step if r[1:] else 1) for r in runs if r))

    def __contains__(self, number: int) -> bool:
        return any(number in run for run in self.runs)

    @property
    def highest(self) -> int:
        """It is 0 if nothing passes."""
        return self.runs[-1][-1] if self.runs else 0

    def below(self, limit: int) -> list[int]:
        return [n for run in self.runs for n in range(run.start, min(run.stop, limit), run.step)]


Filters = tuple[tuple[str, Passing], ...]


class NoSuchProperty(ValueError, AttributeError):
    """It is an AttributeError too, so that `hasattr` and inspection work on every family."""


class Property(Generic[Value]):
    def __init__(
        self,
        value_type: type[Value],
        doc: str,
        applies: Callable[[Lattice], bool] = lambda _: True,
        *,
        values: Callable[[Lattice, int], Iterable[int]] = lambda *_: (False, True),
        searches: bool = False,
        counted: bool = False,
    ) -> None:
        self.type: type[Value] = value_type
        self.__doc__ = doc
        # To a family. A `counted` property can be found without holding a shape.
        self.applies: Callable[[Lattice], bool]
        self.applies = lambda on: (counted or on.is_listed) and applies(on)
        self.values = values  # all that shapes of an order can have, as the kernels number them
        self.searches = searches  # it may take long on a large shape, so it must be stoppable

    def __set_name__(self, owner: object, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, instance: None, owner: object) -> Property[Value]: ...
    @overload
    def __get__(self, instance: Polyform, owner: object) -> Value: ...
    @overload
    def __get__(self, instance: Catalog, owner: object) -> NDArray[Any]: ...
    def __get__(self, instance: Any, owner: object) -> Any:
        if instance is None:
            return self
        return instance._measure(self.on(instance._lattice))

    def on(self, lattice: Lattice) -> Property[Value]:
        """The row as a family has it: its own symmetry classes are the values."""
        if not self.applies(lattice):
            names = ", ".join(properties_of(lattice))
            raise NoSuchProperty(f"a {lattice.family} has no {self.name}; it has {names}")
        if self.type is Symmetry and _of_hexagon(lattice):
            return _retyped(self, HexSymmetry)
        return self

    @property
    def _names(self) -> list[AnySymmetry]:
        """The values by their numbers, unless they are numbers or truths."""
        return list(self.type) if issubclass(self.type, Symmetry | HexSymmetry) else []

    def decode(self, number: int) -> Any:
        """The value that a kernel's number stands for."""
        return self._names[number] if self._names else self.type(number)  # type: ignore[arg-type]

    def decode_column(self, numbers: NDArray[np.int32]) -> NDArray[Any]:
        if self._names:
            return np.array([str(name) for name in self._names])[numbers]
        return numbers.astype(np.bool_) if self.type is bool else numbers

    def encode(self, value: Any) -> int:
        if names := self._names:
            return names.index(one_of(self.name, value, names))
        if self.type is bool:
            return int(truth(self.name, value))
        return whole_number(self.name, value, 0)

    def passing(self, wanted: Any) -> Passing:
        """Read one value or a collection of them."""
        if isinstance(wanted, range) and self.type is int:
            return Passing.of(wanted)
        single = isinstance(wanted, str | bytes) or not isinstance(wanted, Iterable)
        return Passing.of({self.encode(value) for value in ([wanted] if single else wanted)})

    def spell(self, passing: Passing) -> list[Any]:
        """The values that pass, for a file. Several integers are written as Python's range."""
        if self.type is int:
            return [repr(run) if run[1:] else run[0] for run in passing.runs]
        return [self.decode(number) for run in passing.runs for number in run]


@cache
def _retyped(row: Property[Any], value_type: type) -> Property[Any]:
    row = copy.copy(row)
    row.type = value_type
    return row


def _of_hexagon(lattice: Lattice) -> bool:
    return HexSymmetry.SIXTH_TURN in lattice.symmetry_classes


def _boxed(lattice: Lattice) -> bool:
    return lattice.has_box


def _flat_tiles(lattice: Lattice) -> bool:
    return lattice.cell_type is CellType.TILE


def _leaping(lattice: Lattice) -> bool:
    """Whether its cells have sides, but are joined by steps that take no notice of them."""
    return bool(lattice.steps) and len(lattice.tiles[0]) > 1


def _crossing(lattice: Lattice) -> bool:
    return any(lattice.crossings)


class Measurable:
    """Gives a shape its attributes and a catalog its columns."""

    __slots__ = ()

    width = Property(int, "The width of the bounding box.", _boxed, values=extremes.sides)
    height = Property(int, "The height of the bounding box.", _boxed, values=extremes.sides)
    depth = Property(
        int,
        "The depth of the bounding box.",
        lambda on: _boxed(on) and on.dimension == 3,
        values=extremes.sides,
    )
    perimeter = Property(
        int,
        "The edges or faces between a cell and a gap, holes included.",
        lambda on: on.cell_type is not CellType.STICK and not _leaping(on),
        values=extremes.perimeters,
        counted=True,
    )
    holes = Property(
        int,
        "The number of enclosed regions; gaps join only by edges, or in a solid by faces.",
        lambda on: not _crossing(on) and not _leaping(on),
        values=extremes.holes,
    )
    symmetry = Property[AnySymmetry](
        Symmetry,
        "The class of the shape's own symmetry.",
        lambda on: bool(on.symmetry_classes),
        values=lambda on, _: range(len(on.symmetry_classes)),
    )
    symmetry_order = Property(
        int,
        "The number of moves that leave the shape as it is.",
        lambda on: len(on.group) <= MOST_SUBDIVIDED,
        values=extremes.symmetry_orders,
        counted=True,
    )
    is_chiral = Property(bool, "Whether the shape differs from its mirror image.", counted=True)
    is_convex = Property(
        bool,
        "Whether every row and every column is one run.",
        lambda on: _boxed(on) and _flat_tiles(on),
    )
    is_tree = Property(
        bool, "Whether the graph of the cells, or of sticks' vertices, is a tree.", counted=True
    )
    is_snake = Property(bool, "Whether the graph of the cells, or of sticks' vertices, is a path.")
    is_traversable = Property(
        bool,
        "Whether a walk can visit each cell once.",
        lambda on: on.cell_type is not CellType.STICK,
        searches=True,
    )
    is_cube_net = Property(
        bool,
        "Whether the shape folds into a cube.",
        lambda on: on is SQUARE,
        values=extremes.cube_nets,
    )
    is_proper = Property(bool, "Whether it has both straight and diagonal sticks.", _crossing)
    is_self_crossing = Property(bool, "Whether two of its sticks cross.", _crossing)
    site_perimeter = Property(
        int, "The number of empty cells that touch the shape.", values=extremes.site_perimeters
    )


Numbers = SupportsIndex | Iterable[SupportsIndex]
Truths = bool | np.bool_ | Iterable[bool | np.bool_]


class SymmetricFilterKeywords(TypedDict, total=False):
    """Those of `FilterKeywords` that `symmetric_counts` takes."""

    depth: Numbers
    perimeter: Numbers
    holes: Numbers
    symmetry_order: Numbers
    is_chiral: Truths
    is_convex: Truths
    is_tree: Truths
    is_snake: Truths
    is_traversable: Truths
    is_cube_net: Truths
    is_proper: Truths
    is_self_crossing: Truths
    site_perimeter: Numbers


class FilterKeywords(SymmetricFilterKeywords, total=False):
    """The table again, for editors and type checkers, which run no code. A test compares them."""

    width: Numbers
    height: Numbers
    symmetry: str | Iterable[str]


PROPERTIES: dict[str, Property[Any]] = {
    name: row for name, row in vars(Measurable).items() if isinstance(row, Property)
}
SETTLED = ("symmetry", "symmetry_order", "is_chiral")  # by a shape's group alone


def settled_by(lattice: Lattice, group: Group) -> dict[str, int]:
    """The numbers of those properties for a shape that just this group leaves unchanged."""
    values = {"symmetry_order": len(group), "is_chiral": int(min(map(determinant, group)) > 0)}
    if numbers := class_numbers(lattice.symmetry_classes, lattice.group):
        values["symmetry"] = numbers[group]
    return values


def properties_of(lattice: Lattice) -> list[str]:
    """In the order of the columns of `classify`."""
    return [name for name, row in PROPERTIES.items() if row.applies(lattice)]


def property_of(lattice: Lattice, name: str) -> Property[Any]:
    return PROPERTIES[one_of("a property", name, PROPERTIES)].on(lattice)


def filtered(keywords: type = FilterKeywords) -> Callable[[Function], Function]:
    """Spell out `**filters` in a function's signature, where a notebook looks for completions."""
    only = inspect.Parameter.KEYWORD_ONLY
    named = [inspect.Parameter(name, only, default=...) for name in keywords.__annotations__]

    def spell_out(function: Function) -> Function:
        signature = inspect.signature(function)
        *own, rest = signature.parameters.values()
        vars(function)["__signature__"] = signature.replace(parameters=[*own, *named, rest])
        return function

    return spell_out


def read_filters(lattice: Lattice, keywords: Mapping[str, Any]) -> Filters:
    """Check filter keywords, and put them in the table's order, as checkpoints name them."""
    for name in keywords:
        if name not in PROPERTIES:
            valid = ", ".join(properties_of(lattice))
            raise TypeError(f"unknown filter {name!r}; the filters are {valid}")
    return tuple(
        (name, property_of(lattice, name).passing(keywords[name]))
        for name in PROPERTIES
        if keywords.get(name, ...) is not ...  # the default that `filtered` shows
    )
