"""A lattice as the tables that the general kernel reads. `lattice.pxd` there describes them."""

from __future__ import annotations

from collections import defaultdict
from functools import cache
from itertools import permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyenum._lattices.lattice import CellType, Lattice, Site
from polyenum._lattices.symmetry import Group, class_numbers, determinant, identity_first


def side_counts(lattice: Lattice) -> list[int]:
    """The edges or faces of each class's cell, shared or bare."""
    flat = lattice.cell_type is CellType.TILE
    return list(map(len, lattice.tiles if flat else lattice.across_sides))


@cache
def longest_step(lattice: Lattice) -> int:
    """The most periods along one axis between two neighbours."""
    return max(abs(n) for sites in lattice.neighbours for site in sites for n in site[:-1])


@cache
def around_vertices(lattice: Lattice) -> list[list[list[Site]]]:
    """For each class and each vertex of its cell, the other sites that have that vertex."""
    periods, inverse = np.array(lattice.periods), np.linalg.inv(lattice.periods)
    alike: dict[tuple[int, ...], list[tuple[int, int, Any]]] = defaultdict(list)
    for cls, tile in enumerate(lattice.tiles):
        steps = np.floor(tile @ inverse + 1e-9).astype(np.int64)
        for number, place in enumerate((tile - steps @ periods).tolist()):
            alike[tuple(place)].append((cls, number, [*steps[number].tolist(), 0][:3]))
    around: list[list[list[Site]]] = [[[] for _ in tile] for tile in lattice.tiles]
    for copies in alike.values():
        for (cls, number, (x, y, z)), (other, _, (u, v, w)) in permutations(copies, 2):
            around[cls][number].append((x - u, y - v, z - w, other))
    return around


def description(lattice: Lattice) -> tuple[list[Any], list[Any], list[bool], list[int]]:
    """Each class's lists of links, the moves, which classes are diagonal, and their sides."""
    links = [
        [
            lattice.neighbours[cls],
            lattice.across_sides[cls],
            lattice.crossings[cls],
            *([s for s in sites if (*s[2::-1], s[3]) < (0, 0, 0, cls)] for sites in around),
        ]
        for cls, around in enumerate(around_vertices(lattice))
    ]
    moves = [
        (linear.tolist(), images.tolist(), determinant(move) < 0)
        for move, (linear, images) in lattice.site_maps.items()
    ]
    diagonal = [bool(crossed) for crossed in lattice.crossings]
    return links, moves, diagonal, side_counts(lattice)


def symmetry_table(lattice: Lattice) -> list[tuple[int, int]]:
    """Each subgroup, as a bit for each of the description's moves, and the number of its class."""
    return [
        (sum(1 << bit for bit, move in enumerate(lattice.site_maps) if move in group), number)
        for group, number in class_numbers(lattice.symmetry_classes, lattice.group).items()
    ]


@cache
def coords_and_frames(
    lattice: Lattice, moves: Group
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """How each move of a kind sees a cell. `_kernels/general/search.pxd` describes them."""
    coords: dict[tuple[int, ...], int] = {}

    def coord(weights: NDArray[np.int64], constants: NDArray[np.int64]) -> tuple[int, int]:
        """Its number, and the constant that was taken off so that equal coords look equal."""
        least = int(constants.min())
        key = (*weights.tolist(), *(constants - least).tolist())
        return coords.setdefault(key, len(coords)), least

    by_box: dict[tuple[Any, ...], list[list[int]]] = {}
    for move in identity_first(moves):
        linear, images = lattice.site_maps[move]
        reach = np.array(lattice.reach)[images[:, 3]]
        low = [coord(-linear[axis], -images[:, axis]) for axis in range(3)]
        high = [coord(linear[axis], images[:, axis] + reach[:, axis]) for axis in range(3)]
        offsets = [a[1] + b[1] + 1 for a, b in zip(low, high, strict=True)]
        box = (*(frozenset((a[0], b[0])) for a, b in zip(low, high, strict=True)), *offsets)
        alike = by_box.setdefault(box, [])
        numbers = [number for number, _ in low + high]
        alike.append([*numbers, *offsets, *images[:, 3].tolist(), bool(alike)])
    frames = [frame for alike in by_box.values() for frame in alike]
    return np.array(list(coords), np.int32), np.array(frames, np.int32)
