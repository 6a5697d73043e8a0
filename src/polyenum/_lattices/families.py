"""The families. Everything that the library knows of a family is in its description here."""

import dataclasses
import itertools
import math

from polyenum._lattices.checkered import Checkered
from polyenum._lattices.lattice import Lattice
from polyenum._lattices.sticks import Sticks
from polyenum._lattices.symmetry import MIRRORS, QUARTER_TURN, SIXTH_TURN, identity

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


FAMILIES = {
    lattice.family: lattice
    for lattice in [
        SQUARE,
        KING,
        HEXAGON,
        TRIANGLE,
        CUBE,
        Sticks.of("polystick", SQUARE, 24),
        Sticks.of("triangular-polystick", TRIANGLE, 18),
        Sticks.of("hexagonal-polystick", HEXAGON, 32),
        Sticks.of("polykingstick", SQUARE, 15, diagonals=True),
        CHECKERED,
    ]
}


def _hypercubes(dimension: int, most_order: int) -> Lattice:
    """Each cell is given by its centre."""
    one = identity(dimension)
    back = tuple(tuple(-n for n in row) for row in one)
    return Lattice(
        family=f"{dimension}d-polycube",
        tiles=(((0,) * dimension,),),
        contact=0,
        periods=one,
        generators=((back[1], one[0], *one[2:]), (*one[1:], one[0]), (back[0], *one[1:])),
        axes=one,
        most_order=most_order,
        steps=one + back,
        is_listed=False,
    )


_CUBE_EDGES = tuple(((0, 0, 0), end) for end in CUBE.periods)
ONLY_COUNTED = {
    lattice.family: lattice
    for lattice in [
        _hypercubes(4, 19),
        _hypercubes(5, 17),
        Sticks(
            "3d-polystick",
            _CUBE_EDGES,
            1,
            CUBE.periods,
            CUBE.generators,
            CUBE.axes,
            20,
            is_listed=False,
        ),
    ]
}
