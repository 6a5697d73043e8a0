"""What a lattice is, and the tables that follow from its description."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from operator import add, mul, sub
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from polyenum._caching import cached_property
from polyenum._checks.arguments import integer, one_of
from polyenum._checks.errors import ShapeError
from polyenum._lattices.parts import first_in_part
from polyenum._lattices.symmetry import (
    MIRRORS,
    AnyKind,
    Classes,
    Group,
    Kind,
    Matrix,
    apply,
    classes_of,
    generated,
    identity,
    kind_names,
    kinds_of,
    product,
)

if TYPE_CHECKING:
    from polyenum._lattices.family import FamilyLike

Point = tuple[int, ...]
# A place for a cell: (x, y, z) steps of the periods, and the class of the cell. Lattices of more
# dimensions have more steps, but their sites reach only the code that counts.
Site = tuple[int, int, int, int]
# A site as users write it.
Cell = tuple[Any, ...]

MOST_COORDINATE = 10**9
FINE = 12  # the centre of every symmetry lies on this division of the periods
MOST_SEARCHED = 36


def searchable_order(neighbours: Sequence[Sequence[Site]]) -> int:
    """An order whose fixed shapes are sure to number under 2**63. Those that hold a given cell are
    no more than the subtrees round a vertex of a tree of the same degree."""
    branches = max(3, *map(len, neighbours)) - 1

    def fits(n: int) -> bool:
        rooted = (branches + 1) * math.comb(branches * n + 1, n - 1) // (branches * n + 1)
        return len(neighbours) * rooted < n << 63

    return max(filter(fits, range(1, MOST_SEARCHED + 1)))


class CellType(Enum):
    """What a family's cells are. Code that treats them differently switches on this, once."""

    TILE = "tile"
    STICK = "stick"
    SOLID = "solid"


@dataclass(frozen=True, eq=False)
class Lattice:
    """A family's cells as sets of integer points, their vertices, repeated by translation.

    These are tiles or solids, which users write as their sites. `Sticks` and `Checkered` override
    what differs for theirs.
    """

    family: str
    tiles: tuple[tuple[Point, ...], ...]  # the vertices of each class of cell, counter-clockwise
    contact: int  # cells are joined if they share this many vertices
    periods: Matrix  # how vertices move with one step along each axis
    generators: tuple[Matrix, ...]  # symmetries about the origin, the least left turn first
    axes: tuple[tuple[float, ...], ...]  # where the unit vectors of the vertices lie in a picture
    most_order: int  # of a search; its count must fit 63 bits
    # Its picture in text: "squares", "checkers", "hexagons", "triangles", "solids" or "sticks".
    # With none, a shape's text is its cells.
    picture: str | None = None
    steps: tuple[Point, ...] = ()  # if given, cells are joined by these shifts, and not by contact
    is_listed: bool = True  # if not, its shapes are only counted
    description: str | None = None  # of a user's own family, as one line of JSON

    margin: ClassVar[int] = 0  # the places along a side of a record's box, less its length
    leans: ClassVar[bool] = False  # whether a record's box is slanted against the shape's own

    def __repr__(self) -> str:
        return f"<lattice of {self.family}>"

    def __reduce__(self) -> tuple[Any, ...]:
        from polyenum._lattices.family import counted_lattice

        return counted_lattice, (self.stored,)

    @property
    def stored(self) -> str:
        """What a file, a pickle or a task's name holds, and `lattice_of` takes."""
        return self.description or self.family

    @property
    def public(self) -> FamilyLike:
        """What users see as the family of a shape."""
        from polyenum._lattices.family import Family

        return Family._of(self) if self.description else self.family

    @property
    def dimension(self) -> int:
        return len(self.periods)

    @cached_property
    def classes(self) -> int:
        return len(self.tiles)

    @cached_property
    def cell_type(self) -> CellType:
        return CellType.TILE if self.dimension == 2 else CellType.SOLID

    @cached_property
    def has_box(self) -> bool:
        """Whether its moves keep the axes, so that shapes have a width and a height."""
        keeps_axes = all(sum(map(abs, row)) == 1 for move in self.generators for row in move)
        return keeps_axes and not self.steps

    def is_dark(self, site: Site) -> bool:
        """Cells that have no colour are not dark."""
        return False

    @cached_property
    def reach(self) -> tuple[Point, ...]:
        """How far past its site each class's cell takes a shape's box, along x, y and z."""
        return ((0, 0, 0),) * self.classes

    def vertices(self, site: Site) -> tuple[Point, ...]:
        shift = [sum(map(mul, row, site)) for row in self._basis]
        return tuple(tuple(map(add, vertex, shift)) for vertex in self.tiles[site[-1]])

    @cached_property
    def _basis(self) -> Matrix:
        return tuple(zip(*self.periods, strict=True))

    def position(self, vertex: Point) -> tuple[float, ...]:
        return tuple(
            sum(a * b for a, b in zip(vertex, column, strict=True))
            for column in zip(*self.axes, strict=True)
        )

    def site_at(self, vertices: Iterable[Point]) -> Site | None:
        """The site of the cell with these vertices, if there is one."""
        wanted = sorted(vertices)
        for cls, tile in enumerate(self.tiles):
            shift = list(map(sub, wanted[0], min(tile)))
            steps = [round(sum(map(mul, row, shift))) for row in self._inverse_basis]
            site: Any = (*steps, *[0] * (3 - self.dimension), cls)
            if sorted(self.vertices(site)) == wanted:
                return site  # type: ignore[no-any-return]
        return None

    @cached_property
    def _inverse_basis(self) -> list[list[float]]:
        inverse: list[list[float]] = np.linalg.inv(self._basis).tolist()
        return inverse

    def site_of(self, cell: Any) -> Site:
        """A cell is written as its steps, and its class if there are several."""
        numbers = self._point(cell, self.numbers_in_cell, cell)
        x, y, z = (*numbers[: self.dimension], 0)[:3]
        cls = numbers[-1] if self.classes > 1 else 0
        if not 0 <= cls < self.classes:
            raise ShapeError(f"a {self.family} cell ends in 0 to {self.classes - 1}: {cell!r}")
        return x, y, z, cls

    def distinct_sites(self, cells: Iterable[Iterable[Any]]) -> dict[Site, None]:
        sites: dict[Site, None] = {}
        for cell in cells:
            site = self.site_of(cell)
            if site in sites:
                raise ShapeError(f"the cell {self.cell_of(site)} is given twice")
            sites[site] = None
        return sites

    @cached_property
    def numbers_in_cell(self) -> int:
        return self.dimension + (self.classes > 1)

    def cell_of(self, site: Site) -> Cell:
        return site[: self.dimension] + site[3:] * (self.classes > 1)

    def site_columns(self, cells: NDArray[np.int64]) -> NDArray[np.int64]:
        """As `site_of`, for the columns of an array. What is no cell gets a class out of range."""
        sites = np.zeros((4, cells.shape[1]), np.int64)
        sites[: self.dimension] = cells[: self.dimension]
        sites[3] = cells[-1] if self.classes > 1 else 0
        return sites

    def in_place(self, sites: list[Site]) -> list[Site]:
        """The sites of a record, slid to where its shape lies."""
        return sites

    def rectangle(self, width: int, height: int, wraps: bool) -> Iterable[Site]:
        return itertools.product(range(width), range(height), [0], range(self.classes))

    def torus_in_steps(self, width: int, height: int, shift: int) -> tuple[int, int, int]:
        """From the numbers that users write."""
        return width, height, shift

    def torus_as_written(self, width: int, height: int, shift: int) -> tuple[int, int, int]:
        return width, height, shift

    def lean(self, y: Any, cls: Any) -> Any:
        """The steps by which a row of cells starts left of x = 0; for arrays too."""
        return 0

    def _spelling(self, length: int) -> str:
        return f"a tuple of {length} integers"

    def _parts(self, value: Any, length: int, cell: Any) -> tuple[Any, ...]:
        form = self._spelling(length)
        try:
            parts = tuple(value)
        except TypeError:
            raise TypeError(f"a {self.family} cell is {form}, not {cell!r}") from None
        if len(parts) != length:
            raise ShapeError(f"a {self.family} cell is {form}, not {cell!r}")
        return parts

    def _point(self, value: Any, length: int, cell: Any) -> Point:
        point = tuple(integer("a coordinate", part) for part in self._parts(value, length, cell))
        if max(map(abs, point)) > MOST_COORDINATE:
            raise ShapeError(f"a coordinate is at most {MOST_COORDINATE:,} in size: {cell!r}")
        return point

    @cached_property
    def middles(self) -> NDArray[np.int64]:
        """A point of each class's cell, in FINE units of the periods, which moves map exactly."""
        middles = np.zeros((self.classes, max(3, self.dimension)), np.int64)
        means = np.mean(self.tiles, axis=1) @ np.linalg.inv(self.periods)
        middles[:, : self.dimension] = np.rint(FINE * means)
        return middles

    @cached_property
    def _span(self) -> int:
        """No two cells that touch are more periods apart."""
        return 2

    @cached_property
    def _near_origin(self) -> dict[Site, tuple[Point, ...]]:
        steps = [range(-self._span, self._span + 1)] * self.dimension + [range(1)] * (
            3 - self.dimension
        )
        sites: Iterable[Any] = itertools.product(*steps, range(self.classes))
        return {site: self.vertices(site) for site in sites}

    def sharing(self, cls: int, vertices: Iterable[Point], least: int) -> tuple[Site, ...]:
        """The sites, other than a class's own at the origin, that have some of these vertices."""
        wanted = set(vertices)
        return tuple(
            site
            for site, own in self._near_origin.items()
            if len(wanted.intersection(own)) >= least and (any(site[:-1]) or site[-1] != cls)
        )

    @cached_property
    def neighbours(self) -> tuple[tuple[Site, ...], ...]:
        """For each class, the sites joined to its cell at the origin."""
        if not self.steps:
            return tuple(self.sharing(c, tile, self.contact) for c, tile in enumerate(self.tiles))
        shifted = (
            (self.site_at(tuple(map(add, vertex, step)) for vertex in tile) for step in self.steps)
            for tile in self.tiles
        )
        return tuple(tuple(filter(None, sites)) for sites in shifted)

    @cached_property
    def across_sides(self) -> tuple[tuple[Site, ...], ...]:
        """For each class, the sites that share a side or a face with its cell. A cell that is
        given as a point has a face for each neighbour."""
        if len(self.tiles[0]) == 1:
            return self.neighbours
        corners = 2 ** (self.dimension - 1)
        return tuple(self.sharing(cls, tile, corners) for cls, tile in enumerate(self.tiles))

    @cached_property
    def touching(self) -> tuple[tuple[Site, ...], ...]:
        """For each class, the sites that share a vertex with its cell at the origin."""
        return tuple(self.sharing(cls, tile, 1) for cls, tile in enumerate(self.tiles))

    @cached_property
    def joins_by_sides(self) -> bool:
        return self.across_sides == self.neighbours

    @property
    def graph(self) -> Lattice:
        """The lattice of the vertices of a shape's graph: its cells, or the ends of its sticks."""
        return self

    @cached_property
    def crossings(self) -> tuple[tuple[Site, ...], ...]:
        """For each class, the sites whose cells have the same middle: the sticks that cross it."""
        middles = {site: np.sum(own, axis=0).tolist() for site, own in self._near_origin.items()}
        return tuple(
            tuple(site for site in middles if site != own and middles[site] == middles[own])
            for own in ((0, 0, 0, cls) for cls in range(self.classes))
        )

    def around(self, site: Site) -> list[Site]:
        x, y, z, cls = site
        return [(x + dx, y + dy, z + dz, other) for dx, dy, dz, other in self.neighbours[cls]]

    def parts(self, sites: Iterable[Site]) -> list[list[Site]]:
        """The connected parts, in the order of their first sites."""
        numbers = {site: number for number, site in enumerate(dict.fromkeys(sites))}
        ends: list[int] = []
        for site, number in numbers.items():
            for other in self.around(site):
                if numbers.get(other, number) < number:
                    ends += number, numbers[other]
        parts: dict[int, list[Site]] = {}
        for site, first in zip(numbers, first_in_part(len(numbers), ends).tolist(), strict=True):
            parts.setdefault(first, []).append(site)
        return list(parts.values())

    @cached_property
    def group(self) -> Group:
        return generated(self.generators, self.dimension)

    @cached_property
    def symmetry_classes(self) -> Classes:
        return classes_of(self.group, self.mirrors) if self.dimension == 2 else {}

    @cached_property
    def kinds(self) -> dict[AnyKind, Group]:
        return kinds_of(self.group, self.symmetry_classes)

    @cached_property
    def kind_names(self) -> dict[str, AnyKind]:
        return kind_names(self.kinds, self.symmetry_classes)

    def kind(self, kind: str) -> AnyKind:
        if not (isinstance(kind, str) and kind in self.kind_names):
            kind = one_of(f"the kind of a {self.family}", kind, self.kind_names)
        return self.kind_names[kind]

    @property
    def physical_kind(self) -> Kind:
        """How a real piece moves: a flat one can be flipped, but no solid can be mirrored."""
        return Kind.FREE if self.dimension < 3 else Kind.ONE_SIDED

    def moves(self, kind: str) -> Group:
        return self.kinds[self.kind(kind)]

    @cached_property
    def turns(self) -> tuple[Matrix, ...]:
        """The turns of the plane, counter-clockwise from none."""
        turns = [identity(self.dimension)]
        while (turn := product(self.generators[0], turns[-1])) != turns[0]:
            turns.append(turn)
        return tuple(turns)

    @cached_property
    def mirrors(self) -> dict[str, Matrix]:
        """The named mirrors that are moves, by their line in a picture."""
        axes = np.array(self.axes).T / np.abs(self.axes).max()
        found = {}
        for name, mirror in MIRRORS.items():
            in_picture = np.eye(self.dimension)
            in_picture[:2, :2] = mirror
            for move in self.group:
                if np.allclose(axes @ move, in_picture @ axes, atol=1e-5):
                    found[name] = move
        return found

    @cached_property
    def site_maps(self) -> dict[Matrix, tuple[NDArray[np.int64], NDArray[np.int64]]]:
        """For each move, its matrix on steps, and the image of each class's cell at 0."""
        basis, size, maps = np.array(self.periods).T, self.dimension, {}
        linears = np.tile(np.eye(max(3, size), dtype=np.int64), (len(self.group), 1, 1))
        linears[:, :size, :size] = np.rint(np.linalg.inv(basis) @ list(self.group) @ basis)
        for move, linear in zip(self.group, linears, strict=True):
            images = [self.site_at(apply(move, vertex) for vertex in tile) for tile in self.tiles]
            maps[move] = linear, np.array(images, dtype=np.int64)
        return maps

    def moved(self, move: Matrix, sites: NDArray[np.int64]) -> NDArray[np.int64]:
        """The images of an array of sites."""
        linear, images = self.site_maps[move]
        result: NDArray[np.int64] = images[sites[:, -1]]
        result[:, :-1] += sites[:, :-1] @ linear.T
        return result
