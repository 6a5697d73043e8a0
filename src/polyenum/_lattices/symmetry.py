"""Kinds, symmetry classes, and the groups of integer matrices behind them."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping
from enum import StrEnum
from functools import cache
from operator import mul
from typing import Self

import numpy as np
from numpy.typing import NDArray

from polyenum._checks.arguments import one_of

Matrix = tuple[tuple[int, ...], ...]
Group = frozenset[Matrix]

MOST_SUBDIVIDED = 48  # moves in a group whose subgroups are listed; the next, of 384, has 1,659


class _Spelled(StrEnum):
    @classmethod
    def _missing_(cls, value: object) -> Self:
        return one_of(cls.__name__.lower(), value, cls)


class Kind(_Spelled):
    """Which moves, beside translation, make two shapes the same.

    Plain strings work wherever a kind is wanted, in any letter case and with `-`, `_` or a space.

    Examples:
        >>> from polyenum import Kind, count
        >>> Kind("One sided") is Kind.ONE_SIDED
        True
        >>> [count(5, kind) for kind in Kind]
        [12, 18, 21, 20, 35, 34, 35, 63]
    """

    __module__ = "polyenum"

    FREE = "free"
    ONE_SIDED = "one-sided"
    PARALLEL = "parallel"
    DIAGONAL = "diagonal"
    ORIENTED_PARALLEL = "oriented-parallel"
    ORIENTED_DIAGONAL = "oriented-diagonal"
    POLAR_ONE_SIDED = "polar-one-sided"
    FIXED = "fixed"


class Symmetry(_Spelled):
    """The class of a shape's own symmetry.

    Examples:
        >>> from polyenum import PENTOMINOES, Symmetry
        >>> PENTOMINOES["Z"].symmetry is Symmetry.HALF_TURN
        True
    """

    __module__ = "polyenum"

    # Kernels report a class by its position here.
    NONE = "none"
    AXIS_MIRROR = "axis-mirror"
    DIAGONAL_MIRROR = "diagonal-mirror"
    HALF_TURN = "half-turn"
    BOTH_AXES = "both-axes"
    BOTH_DIAGONALS = "both-diagonals"
    QUARTER_TURN = "quarter-turn"
    FULL = "full"


class HexSymmetry(_Spelled):
    """The class of a shape's own symmetry on the triangular and hexagonal grids.

    Each is also the kind that allows just those moves. A side mirror runs through the middles of
    two sides of a hexagon, and a corner mirror through two of its corners.

    Examples:
        >>> from polyenum import count
        >>> HexSymmetry("Third turn") is HexSymmetry.THIRD_TURN
        True
        >>> [count(4, kind, family="polyhex") for kind in HexSymmetry]
        [44, 28, 16, 10, 24, 24, 16, 10, 10, 7]
    """

    __module__ = "polyenum"

    # Kernels report a class by its position here.
    NONE = "none"
    HALF_TURN = "half-turn"
    THIRD_TURN = "third-turn"
    SIXTH_TURN = "sixth-turn"
    SIDE_MIRROR = "side-mirror"
    CORNER_MIRROR = "corner-mirror"
    TWO_MIRRORS = "two-mirrors"
    THREE_SIDE_MIRRORS = "three-side-mirrors"
    THREE_CORNER_MIRRORS = "three-corner-mirrors"
    FULL = "full"


AnyKind = Kind | HexSymmetry
AnySymmetry = Symmetry | HexSymmetry
# One subgroup for each class, in the enum's order, and the kind that has it as its moves.
Classes = dict[AnySymmetry, tuple[AnyKind, Group]]


def identity(dimension: int) -> Matrix:
    return tuple(tuple(int(i == j) for j in range(dimension)) for i in range(dimension))


def apply(matrix: Matrix, point: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(sum(a * b for a, b in zip(row, point, strict=True)) for row in matrix)


@cache
def product(first: Matrix, second: Matrix) -> Matrix:
    """The move that does `second` and then `first`."""
    columns = tuple(zip(*second, strict=True))
    return tuple([tuple([sum(map(mul, row, column)) for column in columns]) for row in first])


@cache
def determinant(matrix: Matrix) -> int:
    return round(float(np.linalg.det(matrix)))


def generated(generators: Iterable[Matrix], dimension: int = 2) -> Group:
    generators, new = list(generators), {identity(dimension)}
    group = set(new)
    while new := {product(a, b) for a in generators for b in new} - group:
        group |= new
    return frozenset(group)


def axis_dimension(group: Group) -> int:
    """Of the points that every move leaves where they are."""
    return sum(row[i] for move in group for i, row in enumerate(move)) // len(group)


def identity_first(group: Group) -> list[Matrix]:
    """The moves in a fixed order, for a kernel's tables."""
    one = identity(len(next(iter(group))))
    return [one, *sorted(group - {one})]


def products(group: Group) -> NDArray[np.uint8]:
    """The multiplication table, with the moves numbered as in `identity_first`."""
    moves = identity_first(group)
    return np.array([[moves.index(product(a, b)) for b in moves] for a in moves], np.uint8)


@cache
def _stacked(group: Group) -> tuple[list[Matrix], NDArray[np.int64], NDArray[np.int64]]:
    """The moves in order, as an array, and their inverses."""
    moves = sorted(group)
    return moves, np.array(moves), np.rint(np.linalg.inv(moves)).astype(np.int64)


def _conjugated(subgroup: Group, group: Group) -> NDArray[np.intp]:
    """A row for each move of the group, in order: the numbers of the subgroup seen through it."""
    moves, array, inverses = _stacked(group)
    digits = (2 * abs(array).max() + 1) ** np.arange(array[0].size, dtype=np.int64)[::-1]
    images = array[:, None] @ np.array(list(subgroup)) @ inverses[:, None]
    codes = images.reshape(len(moves), len(subgroup), -1) @ digits
    return np.sort(np.searchsorted(array.reshape(len(moves), -1) @ digits, codes), axis=1)


@cache
def conjugates(subgroup: Group, group: Group) -> frozenset[Group]:
    """The subgroups that are the same as this one, seen through each move of a group."""
    whole = group if subgroup <= group else generated(group | subgroup, len(next(iter(group))))
    moves = _stacked(whole)[0]
    rows = zip(moves, _conjugated(subgroup, whole).tolist(), strict=True)
    found = {tuple(row) for move, row in rows if move in group}
    return frozenset(frozenset(moves[number] for number in row) for row in found)


def normalizer(subgroup: Group, group: Group) -> list[Matrix]:
    """The moves through which a subgroup is seen as itself."""
    moves, rows = _stacked(group)[0], _conjugated(subgroup, group)
    own = sorted(map(moves.index, subgroup))
    return list(itertools.compress(moves, (rows == own).all(axis=1)))


@cache
def subgroups(group: Group) -> list[Group]:
    """Each arises from a smaller one by adding a generator."""
    dimension = len(next(iter(group)))
    generators: dict[Group, tuple[Matrix, ...]] = {generated([], dimension): ()}
    found = list(generators)
    for smaller in found:  # which grows meanwhile
        for move in sorted(group - smaller):
            if (larger := generated([*generators[smaller], move], dimension)) not in generators:
                generators[larger] = (*generators[smaller], move)
                found.append(larger)
    return found


# Mirrors by their line.
MIRRORS: dict[str, Matrix] = {
    "y": ((-1, 0), (0, 1)),
    "x": ((1, 0), (0, -1)),
    "diagonal": ((0, 1), (1, 0)),
    "antidiagonal": ((0, -1), (-1, 0)),
}
QUARTER_TURN: Matrix = ((0, -1), (1, 0))
HALF_TURN: Matrix = ((-1, 0), (0, -1))
# On the triangular grid, where a hexagon has corners at (1, 0) and (0, 1).
SIXTH_TURN: Matrix = ((0, -1), (1, 1))
_SIDE_MIRROR = MIRRORS["diagonal"]

SQUARE_GROUPS: Classes = {
    Symmetry.NONE: (Kind.FIXED, generated([])),
    Symmetry.AXIS_MIRROR: (Kind.ORIENTED_PARALLEL, generated([MIRRORS["y"]])),
    Symmetry.DIAGONAL_MIRROR: (Kind.ORIENTED_DIAGONAL, generated([MIRRORS["diagonal"]])),
    Symmetry.HALF_TURN: (Kind.POLAR_ONE_SIDED, generated([HALF_TURN])),
    Symmetry.BOTH_AXES: (Kind.PARALLEL, generated([MIRRORS["y"], HALF_TURN])),
    Symmetry.BOTH_DIAGONALS: (Kind.DIAGONAL, generated([MIRRORS["diagonal"], HALF_TURN])),
    Symmetry.QUARTER_TURN: (Kind.ONE_SIDED, generated([QUARTER_TURN])),
    Symmetry.FULL: (Kind.FREE, generated([QUARTER_TURN, MIRRORS["y"]])),
}


def classes_of(group: Group, mirrors: Mapping[str, Matrix]) -> Classes:
    """Those of a lattice with these moves and these mirrors in a picture; none if it is solid."""
    if group == SQUARE_GROUPS[Symmetry.FULL][1]:
        return SQUARE_GROUPS
    if SIXTH_TURN not in group:
        return {}
    third_turn = product(SIXTH_TURN, SIXTH_TURN)
    sides = generated([third_turn, _SIDE_MIRROR])
    corner, side = sorted((mirrors["x"], mirrors["y"]), key=sides.__contains__)
    generators = {
        HexSymmetry.NONE: [],
        HexSymmetry.HALF_TURN: [HALF_TURN],
        HexSymmetry.THIRD_TURN: [third_turn],
        HexSymmetry.SIXTH_TURN: [SIXTH_TURN],
        HexSymmetry.SIDE_MIRROR: [side],
        HexSymmetry.CORNER_MIRROR: [corner],
        HexSymmetry.TWO_MIRRORS: [side, corner],
        HexSymmetry.THREE_SIDE_MIRRORS: [third_turn, side],
        HexSymmetry.THREE_CORNER_MIRRORS: [third_turn, corner],
        HexSymmetry.FULL: [SIXTH_TURN, side],
    }
    usual: dict[HexSymmetry, AnyKind] = {
        HexSymmetry.NONE: Kind.FIXED,
        HexSymmetry.SIXTH_TURN: Kind.ONE_SIDED,
        HexSymmetry.FULL: Kind.FREE,
    }
    return {name: (usual.get(name, name), generated(each)) for name, each in generators.items()}


def class_numbers(classes: Classes, group: Group) -> dict[Group, int]:
    """For every subgroup, the position of its class."""
    return {
        subgroup: number
        for number, (_, model) in enumerate(classes.values())
        for subgroup in conjugates(model, group)
    }


def kinds_of(group: Group, classes: Classes) -> dict[AnyKind, Group]:
    """Each kind once, with its moves. The members of `Kind` come first."""
    groups: dict[AnyKind, Group] = {
        Kind.FREE: group,
        Kind.ONE_SIDED: frozenset(move for move in group if determinant(move) > 0),
        Kind.FIXED: generated([], len(next(iter(group)))),
        **dict(classes.values()),
    }
    return {kind: groups[kind] for kind in (*Kind, *HexSymmetry) if kind in groups}


def kind_names(kinds: Iterable[AnyKind], classes: Classes) -> dict[str, AnyKind]:
    """The kind that each name stands for. Three kinds of the hexagon have two names."""
    names: dict[str, AnyKind] = {kind: kind for kind in kinds}
    return names | {name: classes[name][0] for name in classes if isinstance(name, HexSymmetry)}


def move_code(matrix: Matrix) -> int:
    """A move of the square as kernels take it: 1 flips x, 2 flips y, 4 first transposes."""
    return (sum(matrix[0]) < 0) | (sum(matrix[1]) < 0) << 1 | (matrix[0][0] == 0) << 2


@cache
def move_set(group: Group) -> int:
    return sum(1 << move_code(matrix) for matrix in group)
