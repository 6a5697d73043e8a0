"""Shapes: friendly, immutable values over packed records."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from polyenum import _engine, _upward
from polyenum._checks.arguments import integer, one_of, whole_number
from polyenum._checks.errors import ShapeError
from polyenum._checks.pickles import PICKLE_VERSION, check_version
from polyenum._geometry import outline as _outline
from polyenum._lattices import SQUARE, Cell, CellType, FamilyLike, Lattice, Site, lattice_of
from polyenum._lattices.symmetry import Matrix
from polyenum._packing import names as _names
from polyenum._packing import records as _records
from polyenum._packing.containing import fits_inside
from polyenum._properties.table import Measurable, Property
from polyenum._running import Task, new_control, run_stoppably
from polyenum._text import plain
from polyenum._validation import check_alike, check_connected, check_records

QUICK_SEARCH = 16  # cells; up to here a property is found too soon to need interrupting


class Pictured:
    """Shows itself in a notebook."""

    __slots__ = ()

    def _repr_svg_(self) -> Any:
        return _upward.rendering().notebook_svg(self)


@functools.total_ordering
class Polyform(Measurable, Pictured):
    """A connected set of cells, pushed against the axes. `==` means equal up to translation.

    Examples:
        >>> from polyenum import Polyform
        >>> Polyform([(0, 0), (1, 0), (0, 1)], family="polyhex").symmetry_order
        6
        >>> Polyform([((5, 5), (6, 5)), ((6, 5), (6, 6))], family="polystick")
        Polyform([((0, 0), (1, 0)), ((1, 0), (1, 1))], family='polystick')
        >>> Polyform([(5, 5), (6, 5)], family="polyomino")
        Polyomino.parse('##')
    """

    __module__ = "polyenum"
    __slots__ = ("_lattice", "_record")
    _lattice: Lattice
    _record: bytes  # without trailing zeros

    def __new__(cls, cells: Iterable[Iterable[Any]], family: FamilyLike = "polyomino") -> Self:
        lattice = lattice_of(family)
        if isinstance(cells, str | bytes):
            raise TypeError("cells are tuples of integers; Polyomino.parse reads text")
        sites = lattice.distinct_sites(cells)
        return cls._checked(lattice, _records.pack(lattice, sites), sites)

    @classmethod
    def _trusted(cls, lattice: Lattice, record: bytes) -> Self:
        shape: Any = object.__new__(shape_class(lattice) if cls is Polyform else cls)
        shape._lattice, shape._record = lattice, record.rstrip(b"\0")
        return shape  # type: ignore[no-any-return]

    @classmethod
    def _checked(cls, lattice: Lattice, record: bytes, given: Iterable[Site] = ()) -> Self:
        """The shape of a record, if it is in one piece. Errors speak of the `given` sites."""
        check_connected(lattice, record, given)
        return cls._trusted(lattice, record)

    @classmethod
    def parse(
        cls,
        text: str,
        family: FamilyLike | None = None,
        *,
        format: str | None = None,
        filled: str | None = None,
    ) -> Polyform:
        """Read one shape of any family, such as `str` prints it.

        Args:
            text: The shape, in any form that `load` reads.
            family: By default, the one that the text names, or else polyomino.
            format: The form, as for `load`, where the text leaves a doubt.
            filled: The characters, or the entry of a table, that mark cells.

        Examples:
            >>> from polyenum import Polyform
            >>> Polyform.parse("#./.#", family="polyking")
            Polyform([(0, 1), (1, 0)], family='polyking')
        """
        if format is None and filled is None and isinstance(text, str):
            lattice = SQUARE if family is None else lattice_of(family)
            if record := plain.read_shape(lattice, text):
                with suppress(ValueError):
                    check_records(lattice, [record])
                    return Polyform._trusted(lattice, record)
        read = _upward.reading().read_records
        lattice, records = read(text, family=family, format=format, filled=filled, one=True)
        return Polyform._trusted(lattice, records[0])

    def _sites(self) -> list[Site]:
        return _records.unpack(self._lattice, self._record)

    def _gaps(self) -> set[Site]:
        sites = self._sites()
        return {other for site in sites for other in self._lattice.around(site)}.difference(sites)

    def _moved(self, move: Matrix) -> Self:
        return self._trusted(self._lattice, _engine.transform(self._lattice, self._record, move))

    def _measure(self, row: Property[Any]) -> Any:
        record = np.frombuffer(_records.padded(self._lattice, self._record), np.uint8)
        task = Task(_engine.measure, (self._lattice, record[None], row))
        slow = row.searches and len(self) > QUICK_SEARCH
        return row.decode(int((run_stoppably(task) if slow else task(new_control()))[0]))

    @property
    def family(self) -> FamilyLike:
        """The name of the family, or the `Family` if it is your own.

        Examples:
            >>> from polyenum import PENTOMINOES
            >>> PENTOMINOES["F"].family
            'polyomino'
        """
        return self._lattice.public

    @property
    def cells(self) -> tuple[Cell, ...]:
        """The cells, sorted.

        Examples:
            >>> from polyenum import Polyomino
            >>> Polyomino.parse("#./##").cells
            ((0, 0), (0, 1), (1, 0))
        """
        return tuple(sorted(map(self._lattice.cell_of, self._sites())))

    def edges(self) -> list[tuple[Cell, Cell]]:
        """The pairs of adjacent cells, sorted; `networkx.Graph(shape.edges())` works.

        Examples:
            >>> from polyenum import Polyomino
            >>> Polyomino.parse("#./##").edges()
            [((0, 0), (0, 1)), ((0, 0), (1, 0))]
        """
        cells = {site: self._lattice.cell_of(site) for site in self._sites()}
        return sorted(
            (cell, cells[other])
            for site, cell in cells.items()
            for other in self._lattice.around(site)
            if other in cells and cell < cells[other]
        )

    def neighbors(self) -> tuple[Cell, ...]:
        """The empty cells that touch the shape, sorted. There are `site_perimeter` of them.

        They are in the coordinates of `cells`, so some are negative.

        Examples:
            >>> from polyenum import Polyomino
            >>> Polyomino.parse("##").neighbors()
            ((-1, 0), (0, -1), (0, 1), (1, -1), (1, 1), (2, 0))
        """
        return tuple(sorted(map(self._lattice.cell_of, self._gaps())))

    def outline(self) -> list[_outline.Ring]:
        """The boundary of a flat shape, as rings of corners that end where they start.

        The outer ring comes first and runs counter-clockwise; each hole follows, clockwise. A
        polyking has such rings for each part that holds together by sides. A cell's side is 1,
        on average. `shapely.geometry.shape(shape)` gives the same as a polygon.

        Examples:
            >>> from polyenum import Polyomino
            >>> Polyomino.parse("##").outline()
            [((0.0, 0.0), (2.0, 0.0), (2.0, 1.0), (0.0, 1.0), (0.0, 0.0))]
        """
        if self._lattice.cell_type is not CellType.TILE:
            raise ValueError(
                f"a {self._lattice.family} has no outline: its cells are not flat tiles"
            )
        return [ring for rings in _outline.polygons(self._lattice, self._sites()) for ring in rings]

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        lattice = self._lattice
        match lattice.cell_type:
            case CellType.SOLID:
                raise AttributeError(
                    f"a {lattice.family} is not flat, so it has no __geo_interface__"
                )
            case CellType.STICK:
                lines = [tuple(map(lattice.position, stick)) for stick in self.cells]
                return {"type": "MultiLineString", "coordinates": lines}
            case CellType.TILE:
                polygons = _outline.polygons(lattice, self._sites())
                if len(polygons) > 1:
                    return {"type": "MultiPolygon", "coordinates": polygons}
                return {"type": "Polygon", "coordinates": polygons[0]}

    def rotate(self, turns: int = 1) -> Self:
        """The shape after some turns counter-clockwise: quarters, or sixths on hexagonal grids.

        A polycube turns about the z axis. On a tiling, a turn is the least that the tiling has.

        Examples:
            >>> from polyenum import Polyomino
            >>> Polyomino.parse("..#/###").rotate()
            Polyomino.parse('##/.#/.#')
        """
        moves = self._lattice.turns
        return self._moved(moves[integer("turns", turns) % len(moves)])

    def reflect(self, axis: str = "y") -> Self:
        """The mirror image in the `"y"` or `"x"` axis, the `"diagonal"` or the `"antidiagonal"`.

        Hexagonal grids have only the first two, and a tiling has those that are among its moves.
        A polycube keeps its z coordinates.

        Examples:
            >>> from polyenum import Polyomino
            >>> Polyomino.parse("..#/###").reflect()
            Polyomino.parse('#../###')
        """
        if not (mirrors := self._lattice.mirrors):
            raise ValueError(
                f"a {self._lattice.family} has no mirror along an axis or a diagonal;"
                " orientations() gives all its images"
            )
        return self._moved(mirrors[one_of("axis", axis, mirrors)])

    def canonical(self, kind: str = "free") -> Self:
        """The one orientation that stands for all that the kind allows.

        It is the least: the lowest, and then the one whose cells come first, reading from the
        bottom row up and from left to right.

        Examples:
            >>> from polyenum import Polyomino
            >>> Polyomino.parse("##/.#/.#").canonical()
            Polyomino.parse('#../###')
        """
        lattice = self._lattice
        return self._trusted(lattice, _engine.canonical(lattice, self._record, lattice.moves(kind)))

    def orientations(self, kind: str = "free") -> tuple[Self, ...]:
        """The distinct images under the kind's moves: sorted, and so not in turning order.

        Examples:
            >>> from polyenum import PENTOMINOES
            >>> [len(PENTOMINOES["F"].orientations(kind)) for kind in ("free", "one-sided")]
            [8, 4]
        """
        return tuple(sorted({self._moved(move) for move in self._lattice.moves(kind)}))

    def extensions(self, kind: str = "free") -> tuple[Self, ...]:
        """The distinct shapes with one more cell, in canonical form and sorted.

        Examples:
            >>> from polyenum import Polyomino
            >>> Polyomino.parse("##").extensions()
            (Polyomino.parse('###'), Polyomino.parse('#./##'))
        """
        lattice, sites, gaps = self._lattice, self._sites(), self._gaps()
        grown = (self._trusted(lattice, _records.pack(lattice, [*sites, gap])) for gap in gaps)
        return tuple(sorted({shape.canonical(kind) for shape in grown}))

    def contains(self, other: Polyform, kind: str = "free") -> bool:
        """Whether another shape fits inside this one, in some orientation that the kind allows.

        Examples:
            >>> from polyenum import PENTOMINOES, TETROMINOES
            >>> [name for name, shape in PENTOMINOES.items() if shape.contains(TETROMINOES["I"])]
            ['I', 'L', 'Y']
        """
        if not isinstance(other, Polyform):
            raise TypeError(f"a shape contains shapes, not {type(other).__name__}")
        check_alike(self._lattice, other._lattice)
        images = (other._moved(move)._record for move in self._lattice.moves(kind))
        return any(fits_inside(image, self._record, self._lattice.classes) for image in images)

    def __len__(self) -> int:
        return int.from_bytes(self._record[_records.BOX.size :]).bit_count()

    def __iter__(self) -> Iterator[Cell]:
        return iter(self.cells)

    def __hash__(self) -> int:
        return hash(self._record)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Polyform):
            return NotImplemented
        return self._record == other._record and self._lattice is other._lattice

    def __lt__(self, other: Polyform) -> bool:
        if not isinstance(other, Polyform):
            return NotImplemented
        if self._lattice is not other._lattice:
            return self._lattice.stored < other._lattice.stored
        if len(self) != len(other):
            return len(self) < len(other)
        return _records.rank(self._record) < _records.rank(other._record)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        _records.check_has_matrix(self._lattice)
        if copy is False:
            raise ValueError("a shape is packed, so its array is always a copy")
        layers = _records.to_matrix(self._record)
        return np.asarray(layers.reshape(layers.shape[-self._lattice.dimension :]), dtype)

    def __str__(self) -> str:
        return plain.shape_text(self._lattice, self._record)

    def __repr__(self) -> str:
        return f"Polyform({list(self.cells)}, family={self.family!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return restore, (PICKLE_VERSION, self._lattice.stored, self._record)


class Polyomino(Polyform):
    """Squares joined by their edges. A cell is `(x, y)`, with x to the right and y up.

    Examples:
        >>> from polyenum import Polyomino
        >>> shape = Polyomino([(0, 0), (1, 0), (2, 0), (1, 1)])
        >>> print(shape)
        .#.
        ###
        >>> shape.name, shape.perimeter, shape.is_chiral
        ('T', 10, False)
    """

    __module__ = "polyenum"
    __slots__ = ()

    def __new__(cls, cells: Iterable[Iterable[int]]) -> Self:
        return super().__new__(cls, cells)

    if TYPE_CHECKING:

        @property
        def cells(self) -> tuple[tuple[int, int], ...]: ...

    @classmethod
    def parse(  # type: ignore[override]  # the class is the family
        cls, text: str, *, format: str | None = None, filled: str | None = None
    ) -> Self:
        """Read one shape, such as a grid of `#` and `.` whose rows end at a newline or `/`.

        Args:
            text: The shape, top row first, in any form that `load` reads.
            format: The form, as for `load`, where the text leaves a doubt.
            filled: The characters, or the entry of a table, that mark cells.

        Examples:
            >>> from polyenum import Polyomino
            >>> Polyomino.parse(".##/##./.#.").name
            'F'
            >>> Polyomino.parse("XOO/OOX", filled="O")
            Polyomino.parse('.##/##.')
        """
        shape = Polyform.parse(text, "polyomino", format=format, filled=filled)
        return cls._trusted(SQUARE, shape._record)

    @classmethod
    def from_array(cls, matrix: ArrayLike) -> Self:
        """Read a matrix of 0 and 1, or an image's mask of 0 and 255, top row first.

        Examples:
            >>> from polyenum import Polyomino
            >>> Polyomino.from_array([[1, 0], [1, 1]])
            Polyomino.parse('#./##')
        """
        return cls._checked(SQUARE, _records.from_matrix(matrix))

    @classmethod
    def from_code(cls, code: int) -> Self:
        """The shape with a code of OEIS A246521, in that orientation.

        Examples:
            >>> from polyenum import Polyomino
            >>> Polyomino.from_code(182).name
            'F'
        """
        code = whole_number("code", code, 0)
        if code.bit_length() > 2 * _records.MOST_SIDE**2:
            raise ShapeError("the code is too long for the largest shape")
        cells = []
        for index, digit in enumerate(reversed(f"{code:b}")):
            if digit == "1":
                diagonal = (math.isqrt(8 * index + 1) - 1) // 2
                y = index - diagonal * (diagonal + 1) // 2
                cells.append((diagonal - y, y))
        return cls(cells)

    def code(self, kind: str = "free") -> int:
        """The code of OEIS A246521, least over the kind's orientations.

        Cell (x, y) is bit `(x + y) * (x + y + 1) // 2 + y`.

        Examples:
            >>> from polyenum import PENTOMINOES
            >>> PENTOMINOES["F"].code()
            182
        """
        codes = []
        for shape in self.orientations(kind):
            y, x = np.nonzero(np.asarray(shape)[::-1])
            index = (x + y) * (x + y + 1) // 2 + y
            bits = np.zeros(index.max() + 1, np.bool_)
            bits[index] = True
            codes.append(int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little"))
        return min(codes)

    @property
    def name(self) -> str | None:
        """The letter of a pentomino or a Tetris piece, in any orientation; None for the rest.

        Examples:
            >>> from polyenum import Polyomino
            >>> Polyomino.parse("..#/###").name, Polyomino.parse("#../###").name
            ('L', 'J')
        """
        return _letters().get(self)

    def __repr__(self) -> str:
        rows = str(self).replace("\n", "/")
        return f"Polyomino.parse({rows!r})"


def shape_class(lattice: Lattice) -> type[Polyform]:
    return Polyomino if lattice is SQUARE else Polyform


def restore(version: int, family: str, record: bytes) -> Polyform:
    """Stored pickles call this function by name, so it must stay here."""
    check_version(version)
    lattice = lattice_of(family)
    try:
        check_records(lattice, [record])
    except (TypeError, ValueError) as error:
        raise ValueError(f"this pickle of a shape is damaged: {error}") from None
    return Polyform._trusted(lattice, record)


@functools.cache
def _letters() -> dict[Polyomino, str]:
    return {
        image: letter
        for pictures, kind in [(_names.PENTOMINOES, "free"), (_names.TETROMINOES, "one-sided")]
        for letter, record in _names.records(pictures)
        for image in Polyomino._trusted(SQUARE, record).orientations(kind)
    }
