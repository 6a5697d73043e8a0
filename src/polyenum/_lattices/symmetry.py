"""Kinds, symmetry classes, and the groups of integer matrices behind them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from enum import StrEnum
from functools import cache
from typing import Self

from polyenum._checks.arguments import one_of

Matrix = tuple[tuple[int, ...], ...]
Group = frozenset[Matrix]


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
    return tuple(apply(columns, row) for row in first)


def determinant(matrix: Matrix) -> int:
    if not matrix:
        return 1
    return sum(
        (-1) ** j * entry * determinant(tuple(row[:j] + row[j + 1 :] for row in matrix[1:]))
        for j, entry in enumerate(matrix[0])
    )


def generated(generators: Iterable[Matrix], dimension: int = 2) -> Group:
    generators = list(generators)
    group = {identity(dimension)}
    while new := {product(a, b) for a in generators for b in group} - group:
        group |= new
    return frozenset(group)


def identity_first(group: Group) -> list[Matrix]:
    """The moves in a fixed order, for a kernel's tables."""
    one = identity(len(next(iter(group))))
    return [one, *sorted(group - {one})]


@cache
def conjugates(subgroup: Group, group: Group) -> frozenset[Group]:
    """The subgroups that are the same as this one, seen from another orientation."""
    one = identity(len(next(iter(group))))
    pairs = [(a, b) for a in group for b in group if product(a, b) == one]
    return frozenset(frozenset(product(product(a, h), b) for h in subgroup) for a, b in pairs)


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
