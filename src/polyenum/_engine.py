"""The kernels behind one face: the tuned ones for polyominoes, the general ones for the rest."""

from __future__ import annotations

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyenum import _core
from polyenum._kernels.constants import VALUES
from polyenum._kernels.general import _general
from polyenum._lattices import SQUARE, Lattice
from polyenum._lattices.symmetry import Group, Matrix, move_code, move_set
from polyenum._lattices.tables import coords_and_frames, description, symmetry_table
from polyenum._packing import records as _records
from polyenum._properties.feasibility import SIDES
from polyenum._properties.table import Filters, Property


class Room(NamedTuple):
    """Limits by which a search cuts more branches. `_kernels/general/gaps.pxd` explains them."""

    cells: int  # in the largest box
    perimeter: int  # the most, or 0
    convex: bool


def is_tuned(lattice: Lattice) -> bool:
    """Whether the bitboard kernels serve it."""
    return lattice is SQUARE


@cache
def tables(lattice: Lattice) -> _general.Tables:
    links, moves, diagonal, sides = description(lattice)
    if is_tuned(lattice):  # the tuned kernel's steps, so that the general one lists alike
        links[0][0] = ((1, 0, 0, 0), (0, 1, 0, 0), (-1, 0, 0, 0), (0, -1, 0, 0))
    subgroups = symmetry_table(lattice)
    return _general.Tables(links, moves, diagonal, sides, subgroups, lattice.leans)


def _images(lattice: Lattice, record: bytes, moves: Group) -> list[bytes]:
    sites = np.array(_records.unpack(lattice, record))
    return [_records.pack(lattice, lattice.moved(move, sites).tolist()) for move in moves]


def transform(lattice: Lattice, record: bytes, move: Matrix) -> bytes:
    if is_tuned(lattice):
        return _core.transform(_records.padded(lattice, record), move_code(move))
    return _images(lattice, record, frozenset([move]))[0]


def canonical(lattice: Lattice, record: bytes, moves: Group) -> bytes:
    if is_tuned(lattice):
        return _core.canonical(_records.padded(lattice, record), move_set(moves))
    return min(_images(lattice, record, moves), key=_records.rank)


def is_connected(lattice: Lattice, record: bytes) -> bool:
    if is_tuned(lattice):
        return _core.is_connected(_records.padded(lattice, record))
    return len(lattice.parts(_records.unpack(lattice, record))) == 1


def measure(
    lattice: Lattice, records: NDArray[np.uint8], row: Property[Any], control: NDArray[np.int64]
) -> NDArray[np.int32]:
    numbers = np.empty(len(records), np.int32)
    if is_tuned(lattice):
        _core.measure(records, row.name, numbers, control)
    else:
        _general.measure(tables(lattice), records, row.name, numbers, control)
    return numbers


def walker(
    lattice: Lattice,
    order: int,
    moves: Group,
    filters: Filters,
    longest: tuple[int, ...] = (),
    room: Room | None = None,
) -> _core.Walker | _general.Walker:
    """A search that cuts the branches which the filters rule out for good, and those whose width,
    height or depth passes the `longest`."""
    passing = {name: tuple(each.below(VALUES)) for name, each in filters}  # a value is a byte
    encoded = list(passing.items())
    unlimited = VALUES - 1 if lattice.has_box else _records.MOST_SIDE
    sides = [max(passing.get(side, [unlimited]), default=0) for side in SIDES]
    hereditary = next((name for name in ("is_snake", "is_tree") if passing.get(name) == (1,)), None)
    sides[: len(longest)] = longest
    if is_tuned(lattice) and not room:
        degree = {None: 0, "is_snake": 2, "is_tree": order}[hereditary]
        return _core.Walker(order, move_set(moves), encoded, sides[0], sides[1], degree)
    box = [side + lattice.margin for side in sides]
    if lattice.leans:  # a record's box leans, and each step along it is two columns
        box[0] = min((sides[0] + sides[1]) // 2 + 1, VALUES - 1)
    coords, frames = coords_and_frames(lattice, moves)
    cuts = room or (0, 0, False)
    limits = encoded, box, hereditary, cuts, _records.longest(lattice, order)
    return _general.Walker(tables(lattice), order, coords, frames, *limits)


def count_fixed(
    lattice: Lattice, order: int, level: int, share: int, shares: int, control: NDArray[np.int64]
) -> int:
    if is_tuned(lattice):
        return _core.count_fixed(order, level, share, shares, control)
    return _general.count_fixed(tables(lattice), order, level, share, shares, control)


def levels_by_formula(lattice: Lattice) -> int:
    return 4 if is_tuned(lattice) else 3
