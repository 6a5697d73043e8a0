"""The families. Everything that the library knows of a family is in its description here."""

import dataclasses
import itertools
import math
from collections.abc import Iterable

from polyenum._checks.arguments import one_of
from polyenum._lattices.checkered import Checkered
from polyenum._lattices.lattice import Lattice, Point
from polyenum._lattices.symmetry import MIRRORS, QUARTER_TURN, SIXTH_TURN

_HEIGHT = math.sqrt(3) / 2

SQUARE = Lattice(
    family="polyomino",
    tiles=(((0, 0), (1, 0), (1, 1), (0, 1)),),
    contact=2,
    periods=((1, 0), (0, 1)),
    generators=(QUARTER_TURN, MIRRORS["y"]),
    axes=((1.0, 0.0), (0.0, 1.0)),
    most_order=30,
    picture="squares",
)

KING = dataclasses.replace(SQUARE, family="polyking", contact=1, most_order=22)

# Moves fix the origin, so it is the middle of a dark square, and vertices count half sides.
CHECKERED = Checkered(
    family="checkered-polyomino",
    tiles=(((-1, -1), (1, -1), (1, 1), (-1, 1)), ((1, -1), (3, -1), (3, 1), (1, 1))),
    contact=2,
    periods=((4, 0), (2, 2)),
    generators=SQUARE.generators,
    axes=((0.5, 0.0), (0.0, 0.5)),
    most_order=30,
    picture="checkers",
)

TRIANGLE = Lattice(
    family="polyiamond",
    tiles=(((0, 0), (1, 0), (0, 1)), ((1, 0), (1, 1), (0, 1))),
    contact=2,
    periods=((1, 0), (0, 1)),
    generators=(SIXTH_TURN, MIRRORS["diagonal"]),
    axes=((1.0, 0.0), (0.5, _HEIGHT)),
    most_order=36,
    picture="triangles",
)

# A hexagon's centre and corners are points of the triangular grid, turned to make rows level.
HEXAGON = Lattice(
    family="polyhex",
    tiles=(((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)),),
    contact=2,
    periods=((1, 1), (-1, 2)),
    generators=TRIANGLE.generators,
    axes=((_HEIGHT, -0.5), (_HEIGHT, 0.5)),
    most_order=24,
    picture="hexagons",
)

CUBE = Lattice(
    family="polycube",
    tiles=(tuple(itertools.product((0, 1), repeat=3)),),
    contact=4,
    periods=((1, 0, 0), (0, 1, 0), (0, 0, 1)),
    generators=(
        ((0, -1, 0), (1, 0, 0), (0, 0, 1)),
        ((0, 0, 1), (1, 0, 0), (0, 1, 0)),
        ((-1, 0, 0), (0, 1, 0), (0, 0, 1)),
    ),
    axes=((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)),
    most_order=20,
    picture="solids",
)


def _sticks(family: str, tiling: Lattice, most_order: int, diagonals: bool = False) -> Lattice:
    """The lattice whose cells are the edges of a tiling's graph of vertices."""
    edges: Iterable[tuple[Point, Point]] = (
        pair
        for tile in tiling.tiles
        for pair in (
            itertools.combinations(tile, 2) if diagonals else itertools.pairwise(tile + tile[:1])
        )
    )
    sticks = dataclasses.replace(
        tiling, family=family, tiles=(), contact=1, most_order=most_order, picture="sticks"
    )
    for edge in sorted(tuple(sorted(pair)) for pair in edges):
        if sticks.site_at(edge) is None:
            sticks = dataclasses.replace(sticks, tiles=(*sticks.tiles, edge))
    return sticks


FAMILIES = {
    lattice.family: lattice
    for lattice in [
        SQUARE,
        KING,
        HEXAGON,
        TRIANGLE,
        CUBE,
        _sticks("polystick", SQUARE, 24),
        _sticks("triangular-polystick", TRIANGLE, 18),
        _sticks("hexagonal-polystick", HEXAGON, 32),
        _sticks("polykingstick", SQUARE, 15, diagonals=True),
        CHECKERED,
    ]
}


def lattice_of(family: str) -> Lattice:
    return FAMILIES[one_of("family", family, FAMILIES)]
