"""Families that users describe, those described in the same way by name, and finding any."""

from __future__ import annotations

import dataclasses
import itertools
import json
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from polyenum._checks.arguments import integer, one_of, whole_number
from polyenum._checks.pickles import PICKLE_VERSION, check_version
from polyenum._lattices.families import CUBE, FAMILIES, ONLY_COUNTED, SQUARE
from polyenum._lattices.lattice import Lattice, searchable_order
from polyenum._lattices.symmetry import apply, identity
from polyenum._lattices.uniform import ARCHIMEDEAN

if TYPE_CHECKING:
    from polyenum._lattices.polygons import Floats

MOST_TILES, MOST_POINTS = 1024, 256  # as they are given, with periods that may be long
MOST_STEPS, LONGEST_STEP = 32, 8

Polygon = tuple[tuple[float, float], ...]

_BUILT = dict(ONLY_COUNTED)  # by `stored`, since the shapes of a family share one lattice


class Family:
    """A family of your own, which `family=` takes in place of a name.

    Families are equal if they were described by the same numbers.
    """

    __module__ = "polyenum"
    __slots__ = ("_lattice",)
    _lattice: Lattice

    def __new__(cls) -> Family:
        raise TypeError("make a family with Family.from_tiles or Family.from_steps")

    @classmethod
    def _of(cls, lattice: Lattice) -> Family:
        family = object.__new__(cls)
        family._lattice = lattice
        return family

    @classmethod
    def from_tiles(
        cls, tiles: Iterable[Iterable[Iterable[float]]], periods: Iterable[Iterable[float]]
    ) -> Family:
        """The shapes of a periodic tiling. Cells join where they share a length of edge.

        The moves are all the tiling's own symmetries, glides included. The cell `(x, y, k)` is tile
        k of `tiles`, moved by x times the first of `periods` and y times the second; with one tile
        it is `(x, y)`. Those are the ones given, unless the periods could be shorter or the tiles
        lie two periods apart.

        The least period may hold 64 tiles, each with 32 sides or neighbours. `ValueError` names any
        tiles that overlap, that no edges join, or whose points are too near to tell apart: from
        1e-5 to 1e-2 of a tile's width. So write `math.sqrt(3) / 2`, and not `0.866`.

        Args:
            tiles: The polygons of one period, each as its corners `(x, y)`.
            periods: Two translations by which they repeat.

        Examples:
            >>> from polyenum import Family, counts
            >>> bricks = Family.from_tiles([[(0, 0), (2, 0), (2, 1), (0, 1)]], [(2, 0), (1, 1)])
            >>> counts(4, family=bricks)
            {1: 1, 2: 2, 3: 5, 4: 16}
        """
        return cls._of(_described({"tiles": tiles, "periods": periods}))

    @classmethod
    def from_steps(cls, steps: Iterable[Iterable[int]]) -> Family:
        """The sets of squares or cubes that are connected by some steps, and by their opposites.

        The moves are those of the square or the cube that keep the steps. There may be 32 steps
        with their opposites, each at most 8 along any axis, and they must lead in all dimensions.

        Examples:
            >>> from polyenum import Family, count
            >>> count(4, family=Family.from_steps([(1, 2), (2, 1), (1, -2), (2, -1)]))
            35
        """
        return cls._of(_described({"steps": steps}))

    @property
    def tiles(self) -> tuple[Polygon, ...] | None:
        """The corners of each class of cell, if the family is a tiling.

        Examples:
            >>> from polyenum import Family
            >>> twice = [[(x, 0), (x + 1, 0), (x + 1, 1), (x, 1)] for x in (0, 1)]
            >>> len(Family.from_tiles(twice, [(2, 0), (0, 1)]).tiles)
            1
        """
        return None if self.steps else tuple(map(_pairs, vars(self._lattice)["given"][0]))

    @property
    def periods(self) -> Polygon | None:
        """The translations that a cell's x and y count, if the family is a tiling.

        Examples:
            >>> from polyenum import Family
            >>> Family.from_tiles([[(0, 0), (1, 0), (1, 1), (0, 1)]], [(1, 0), (5, 1)]).periods
            ((1.0, 0.0), (0.0, 1.0))
        """
        return None if self.steps else _pairs(vars(self._lattice)["given"][1])

    @property
    def steps(self) -> tuple[tuple[int, ...], ...] | None:
        """The steps with their opposites, if the family is made of steps.

        Examples:
            >>> from polyenum import Family
            >>> Family.from_steps([(1, 0), (0, 1)]).steps
            ((-1, 0), (0, -1), (0, 1), (1, 0))
        """
        return self._lattice.steps or None

    def __eq__(self, other: object) -> bool:
        return self._lattice is other._lattice if isinstance(other, Family) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._lattice.stored)

    def __repr__(self) -> str:
        parts = json.loads(self._lattice.stored)
        return f"Family.from_{next(iter(parts))}({', '.join(map(repr, parts.values()))})"

    def __reduce__(self) -> tuple[Any, ...]:
        return restore, (PICKLE_VERSION, self._lattice.stored)


FamilyLike = str | Family


def restore(version: int, description: str) -> Family:
    """Stored pickles call this function by name, so it must stay here."""
    check_version(version)
    return Family._of(lattice_of(description))


def _pairs(points: Floats) -> Polygon:
    return tuple((x + 0.0, y + 0.0) for x, y in points.tolist())


def _listed(name: str, values: Any, least: int, most: int) -> list[Any]:
    if isinstance(values, str | bytes | dict) or not isinstance(values, Iterable):
        raise TypeError(f"{name} must be a list, not {type(values).__name__}")
    found = list(itertools.islice(values, most + 1))
    if not least <= len(found) <= most:
        raise ValueError(f"{name} must have {f'{least} to ' * (least < most)}{most:,} entries")
    return found


def _points(name: str, values: Any, least: int, most: int) -> list[list[float]]:
    points = [_listed(f"a point of {name}", p, 2, 2) for p in _listed(name, values, least, most)]
    numbers = list(itertools.chain(*points))
    if any(isinstance(n, str | bytes | bool) or not hasattr(n, "__float__") for n in numbers):
        raise TypeError(f"the points of {name} must be pairs of numbers")
    if not all(abs(n) < 1e100 for n in numbers):
        raise ValueError(f"the points of {name} must be finite")
    return [[float(x), float(y)] for x, y in points]


def _described(parts: Any) -> Lattice:
    """The one lattice of a description, which is checked."""
    if not isinstance(parts, dict) or set(parts) not in ({"tiles", "periods"}, {"steps"}):
        raise ValueError("a family has the keys tiles and periods, or else steps, and no others")
    if "steps" in parts:
        given = (
            _listed("a step", s, 2, 3) for s in _listed("steps", parts["steps"], 1, MOST_STEPS)
        )
        steps = [[integer("a step's coordinate", n) for n in step] for step in given]
        both = {tuple(sign * n for n in step) for step in steps for sign in (1, -1)}
        parts = {"steps": sorted(both)[len(both) // 2 :]}
    else:
        tiles = enumerate(_listed("tiles", parts["tiles"], 1, MOST_TILES))
        parts = {
            "tiles": [_points(f"tile {number}", tile, 3, MOST_POINTS) for number, tile in tiles],
            "periods": _points("periods", parts["periods"], 2, 2),
        }
    description = json.dumps(parts, separators=(",", ":"))
    if description not in _BUILT:
        if "steps" in parts:
            lattice = _of_steps("family of steps", parts["steps"], description)
        else:
            polygons, periods = list(map(np.array, parts["tiles"])), np.array(parts["periods"])
            lattice = _of_tiles("tiling of your own", lambda: (polygons, periods), description)
        _BUILT.setdefault(description, lattice)
    return _BUILT[description]


def _of_steps(name: str, half: list[tuple[int, ...]], description: str | None) -> Lattice:
    if len(set(map(len, half))) > 1:
        raise ValueError("the steps must all have two coordinates, or all three")
    steps = {tuple(sign * n for n in step) for step in half for sign in (1, -1)}
    whole_number("the number of steps, with their opposites,", len(steps), 1, MOST_STEPS)
    for step in half:
        whole_number(f"the length of the step {step}", max(map(abs, step)), 1, LONGEST_STEP)
    grid = SQUARE if len(half[0]) == 2 else CUBE
    if np.linalg.matrix_rank(half) < grid.dimension:
        raise ValueError(
            f"the graph falls apart: the steps do not span {grid.dimension} dimensions"
        )
    moves = [move for move in sorted(grid.group) if {apply(move, s) for s in steps} == steps]
    turn = next(move for move in (*grid.turns[1:], identity(grid.dimension)) if move in moves)
    lattice = dataclasses.replace(
        grid,
        family=name,
        contact=0,
        generators=(turn, *moves),
        picture=None,
        steps=tuple(sorted(steps)),
        description=description,
    )
    return dataclasses.replace(lattice, most_order=searchable_order(lattice.neighbours))


def _of_tiles(
    name: str, polygons: Callable[[], tuple[list[Floats], Floats]], description: str | None = None
) -> Lattice:
    from polyenum._lattices.tiles import Tiles  # most programs never need it

    return Tiles.of(name, *polygons(), description)


# These are built only when they are asked for.
NAMED: dict[str, Callable[[], Lattice]] = {
    **{name: partial(_of_tiles, name, each.tiles) for (name, _), each in ARCHIMEDEAN.items()},
    **{name: partial(_of_tiles, name, each.dual) for (_, name), each in ARCHIMEDEAN.items()},
    "polyknight": partial(_of_steps, "polyknight", [(1, 2), (2, 1), (1, -2), (2, -1)], None),
}


def counted_lattice(family: FamilyLike) -> Lattice:
    """Of a name, a `Family`, or what a lattice has as `stored`."""
    if isinstance(family, Family):
        return family._lattice
    if not isinstance(family, str):
        raise TypeError(f"family must be a name or a Family, not {type(family).__name__}")
    if known := FAMILIES.get(family) or _BUILT.get(family):
        return known
    if family.lstrip().startswith("{"):
        return _described(json.loads(family))
    name = one_of("family", family, [*FAMILIES, *NAMED, *ONLY_COUNTED])
    return FAMILIES.get(name) or _BUILT.get(name) or _BUILT.setdefault(name, NAMED[name]())


def lattice_of(family: FamilyLike) -> Lattice:
    """Of a family whose shapes can be held."""
    if not (lattice := counted_lattice(family)).is_listed:
        raise ValueError(
            f"a {lattice.family} is counted, but not listed or drawn; use count, counts or tally"
        )
    return lattice
