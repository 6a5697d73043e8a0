"""Boards: sets of cells to be tiled, in their own coordinates."""

from __future__ import annotations

import itertools
import string
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from polyenum import _upward
from polyenum._checks.arguments import integer, truth, whole_number
from polyenum._checks.errors import ShapeError
from polyenum._checks.pickles import PICKLE_VERSION, check_version
from polyenum._lattices import SQUARE, Cell, FamilyLike, Lattice, Point, Site, lattice_of, regions
from polyenum._lattices.torus import Torus
from polyenum._packing import records as _records
from polyenum._shape import Pictured, Polyform
from polyenum._text import characters, plain
from polyenum._validation import an_other

MOST_ARRAY_ENTRIES = 2**26


class Board(Pictured):
    """Cells to be tiled. A board keeps its coordinates, and may have holes or several parts.

    Args:
        cells: The cells, written as those of the family's shapes are.
        family: The family of the cells.
        optional: Cells that may stay empty, among `cells` or beside them; or True for all.
        torus: The `(width, height)` after which a flat board wraps round. With a third number,
            `shift`, the cell `(x + shift, y + height)` is the cell `(x, y)`.

    Examples:
        >>> from polyenum import Board
        >>> board = Board([(5, 7), (6, 7)], optional=[(7, 7)])
        >>> board.cells, board.optional
        (((5, 7), (6, 7), (7, 7)), ((7, 7),))
    """

    __module__ = "polyenum"
    __slots__ = ("_lattice", "_members", "_optional", "_placed", "_sites", "_torus")
    _lattice: Lattice
    _sites: tuple[Site, ...]
    _members: frozenset[Site]
    _optional: frozenset[Site]
    _torus: Torus | None
    # The letter and the sorted sites of each piece that already lies there. They are members.
    _placed: tuple[tuple[str, tuple[Site, ...]], ...]

    def __new__(
        cls,
        cells: Iterable[Iterable[Any]],
        family: FamilyLike = "polyomino",
        *,
        optional: Iterable[Iterable[Any]] | bool = (),
        torus: tuple[int, ...] | None = None,
    ) -> Self:
        lattice = lattice_of(family)
        if isinstance(cells, str | bytes):
            raise TypeError("cells are tuples of integers; Board.parse reads text")
        sites = regions.limited(map(lattice.site_of, cells))
        if isinstance(optional, bool | np.bool_):
            spare = sites if optional else []
        else:
            spare = regions.limited(map(lattice.site_of, optional))
        return cls._of(lattice, sites, spare, Torus.read(lattice, torus))

    @classmethod
    def _of(
        cls,
        lattice: Lattice,
        sites: Iterable[Site],
        optional: Iterable[Site] = (),
        torus: Sequence[int] | None = None,  # in steps of sites
        letters: Mapping[Site, str] | None = None,
    ) -> Self:
        board = object.__new__(cls)
        board._lattice, board._torus = lattice, Torus.of(*torus) if torus else None
        board._optional = frozenset(map(board._wrap, optional))
        board._members = board._optional.union(map(board._wrap, sites))
        board._sites = tuple(sorted(regions.limited(board._members)))
        if not board._sites:
            raise ShapeError("a board needs at least one cell")
        board._placed = board._runs({board._wrap(s): mark for s, mark in (letters or {}).items()})
        return board

    def _runs(self, letters: dict[Site, str]) -> tuple[tuple[str, tuple[Site, ...]], ...]:
        """The connected runs of each letter, which on a torus go round. Empties `letters`."""
        runs = []
        for start in sorted(letters):
            if letter := letters.pop(start, None):
                run = [start]
                for site in run:
                    for other in self._around(site):
                        if letters.get(other) == letter:
                            del letters[other]
                            run.append(other)
                runs.append((letter, tuple(sorted(run))))
        return tuple(runs)

    def _letters(self) -> dict[Site, str]:
        return {site: letter for letter, sites in self._placed for site in sites}

    @classmethod
    def rectangle(
        cls,
        *,
        width: int,
        height: int,
        family: FamilyLike = "polyomino",
        optional: bool = False,
        torus: bool = False,
    ) -> Self:
        """So many steps along each axis: a parallelogram on a hexagonal grid, periods on a tiling.

        For sticks the sizes count vertices, and the board is every stick among them. A checkered
        board has a dark square at the lower left, as a chessboard does.

        Examples:
            >>> from polyenum import Board
            >>> len(Board.rectangle(width=3, height=2, family="polystick"))
            7
        """
        lattice = lattice_of(family)
        sides = whole_number("width", width, 1), whole_number("height", height, 1)
        wraps = Torus.read(lattice, sides if truth("torus", torus) else None)
        sites = regions.rectangle(lattice, sides, wraps is not None)
        return cls._of(lattice, sites, sites if truth("optional", optional) else (), wraps)

    @classmethod
    def box(cls, *, width: int, height: int, depth: int, optional: bool = False) -> Self:
        """A box of cubes, for polycubes or for polyominoes as flat pieces.

        Examples:
            >>> from polyenum import Board
            >>> len(Board.box(width=3, height=4, depth=5))
            60
        """
        lattice = lattice_of("polycube")
        sides = {"width": width, "height": height, "depth": depth}
        sites = regions.block(
            lattice, *(whole_number(name, side, 1) for name, side in sides.items())
        )
        return cls._of(lattice, sites, sites if truth("optional", optional) else ())

    @classmethod
    def hexagon(cls, *, side: int, family: FamilyLike = "polyhex", optional: bool = False) -> Self:
        """A regular hexagon with so many hexagons or triangles along each side.

        For sticks, the board is the sides of those cells. The least x and y of the cells are 0.

        Examples:
            >>> from polyenum import Board
            >>> print(Board.hexagon(side=2, family="polyiamond"))
            .^v^v^.
            ^v^v^v^
            v^v^v^v
            .v^v^v.
            >>> len(Board.hexagon(side=3))
            19
        """
        lattice = lattice_of(family)
        sites = regions.hexagon(lattice, whole_number("side", side, 1))
        return cls._of(lattice, sites, sites if truth("optional", optional) else ())

    @classmethod
    def parse(
        cls,
        text: str,
        family: FamilyLike | None = None,
        *,
        format: str | None = None,
        filled: str | None = None,
    ) -> Self:
        """Read a grid of `#` and `.`, top row first; `?` is a cell that may stay empty.

        The character at the lower left is (0, 0), and the next ones are steps along the axes.
        Each connected run of a letter is a piece that is already placed. What `str` prints of a
        board reads back, in every family.

        Args:
            text: A picture, a matrix, a Life pattern, or a list of cells.
            family: The family of the cells; by default, the one that the text names, or else
                polyomino.
            format: The form, as for `load`, where the text leaves a doubt.
            filled: The characters, or the entry of a table, that mark cells.

        Examples:
            >>> from polyenum import Board
            >>> Board.parse("#.?/##.").cells
            ((0, 0), (0, 1), (1, 0), (2, 1))
            >>> Board.parse("[(5, 7), (9, 7)]").cells
            ((5, 7), (9, 7))
            >>> Board.parse("##|##\\n##|##", "polycube") == Board.box(width=2, height=2, depth=2)
            True
        """
        if format is None and filled is None and isinstance(text, str):
            lattice = SQUARE if family is None else lattice_of(family)
            if own := plain.read_board(lattice, text):
                return cls._marked(lattice, *own)
        read = _upward.reading().read_board
        return cls._marked(*read(text, family=family, format=format, filled=filled))

    @classmethod
    def _marked(cls, lattice: Lattice, marks: Mapping[Site, str], torus: Torus | None) -> Self:
        """From the `#`, the `?` or the letter that a text has for each site."""
        optional = [site for site, mark in marks.items() if mark == "?"]
        letters = {site: mark for site, mark in marks.items() if mark not in "#?"}
        return cls._of(lattice, marks, optional, torus, letters)

    @classmethod
    def between(
        cls,
        points: Iterable[Iterable[int]],
        family: FamilyLike = "polystick",
        optional: bool = False,
    ) -> Self:
        """Every stick whose two ends are among some points.

        Examples:
            >>> from polyenum import Board
            >>> len(Board.between([(0, 0), (1, 0), (0, 1)], "triangular-polystick"))
            3
        """
        sticks = regions.sticks_between(lattice_of(family), points)
        return cls(sticks, family, optional=truth("optional", optional))

    def sticks(self, optional: bool = False) -> Board:
        """The board of sticks that are the sides of this board's cells.

        Examples:
            >>> from polyenum import Board
            >>> len(Board.rectangle(width=2, height=1).sticks())
            7
        """
        sides = {side for site in self._sites for side in regions.sides_of(self._lattice, site)}
        spare = sides if truth("optional", optional) else ()
        return Board._of(regions.stick_lattice(self._lattice), sides, spare, self._torus)

    def _wrap(self, site: Site) -> Site:
        if self._torus is None:
            return site
        x, y, z, cls = site
        return *self._torus.wrap(self._lattice, x, y, cls), z, cls

    def _wrap_vertex(self, vertex: Point) -> Point:
        return self._torus.wrap_vertex(self._lattice, vertex) if self._torus else vertex

    def _around(self, site: Site) -> list[Site]:
        others = dict.fromkeys(map(self._wrap, self._lattice.around(site)))
        return [other for other in others if other in self._members and other != site]

    @property
    def family(self) -> FamilyLike:
        """The name of the cells' family, or the `Family` if it is your own.

        Examples:
            >>> from polyenum import Board
            >>> Board.box(width=2, height=2, depth=2).family
            'polycube'
        """
        return self._lattice.public

    @property
    def cells(self) -> tuple[Cell, ...]:
        """All the cells, sorted.

        Examples:
            >>> from polyenum import Board
            >>> Board.parse("#?").cells
            ((0, 0), (1, 0))
        """
        return tuple(sorted(map(self._lattice.cell_of, self._sites)))

    @property
    def optional(self) -> tuple[Cell, ...]:
        """The cells that may stay empty, sorted.

        Examples:
            >>> from polyenum import Board
            >>> Board.parse("#?").optional
            ((1, 0),)
        """
        return tuple(sorted(map(self._lattice.cell_of, self._optional)))

    @property
    def torus(self) -> tuple[int, ...] | None:
        """The width and height after which the board wraps round, and any shift; or None.

        Examples:
            >>> from polyenum import Board
            >>> Board.rectangle(width=5, height=2, torus=True).torus
            (5, 2)
            >>> Board([(0, 0)], torus=(5, 1, -2)).torus
            (5, 1, 3)
        """
        return self._torus.written(self._lattice) if self._torus else None

    def to_array(self) -> NDArray[np.bool_]:
        """The box round the cells, top row first, with True at each cell.

        It lies as `np.asarray` of a shape does: the axes of cubes are layer, row and column.
        Sticks, and cells of several classes such as triangles, have no array.

        Examples:
            >>> from polyenum import Board
            >>> Board.parse("#../#?#").to_array().astype(int)
            array([[1, 0, 0],
                   [1, 1, 1]])
        """
        return self._array(dict.fromkeys(self._sites, 1), 0).astype(np.bool_)

    def _array(self, numbers: Mapping[Site, int], elsewhere: int) -> NDArray[np.int64]:
        """The numbers of some of the board's sites, where `to_array` has those sites."""
        if self._lattice.numbers_in_cell > self._lattice.dimension:  # a cell is more than a place
            _records.check_has_matrix(self._lattice)
        own = self._places(self._sites)
        least = own.min(axis=0)
        width, height, depth = (own.max(axis=0) - least + 1).tolist()
        if width * height * depth > MOST_ARRAY_ENTRIES:
            raise ValueError(f"the array of a board has at most {MOST_ARRAY_ENTRIES:,} entries")
        layers = np.full((depth, height, width), elsewhere, np.int64)
        x, y, z = (self._places(numbers) - least).T
        layers[z, height - 1 - y, x] = list(numbers.values())
        return layers.reshape(layers.shape[-self._lattice.dimension :])

    def _places(self, sites: Iterable[Site]) -> NDArray[np.int64]:
        return np.array(characters.unskewed(self._lattice, sites), np.int64).reshape(-1, 3)

    def __sub__(self, cells: Board | Iterable[Iterable[Any]]) -> Self:
        """The board without some of its cells: a list of them, or those of a shape or a board.

        Examples:
            >>> from polyenum import Board
            >>> print(Board.rectangle(width=3, height=2) - [(1, 1)])
            #.#
            ###
        """
        lattice = self._lattice
        if isinstance(cells, Board | Polyform):
            if (cells._lattice.tiles, cells._lattice.axes) != (lattice.tiles, lattice.axes):
                other = an_other(lattice, cells._lattice)
                raise ValueError(f"a {lattice.family} board has no cells of {other}")
            cells = cells.cells
        elif isinstance(cells, str | bytes) or not isinstance(cells, Iterable):
            return NotImplemented
        gone = set()
        for cell in regions.limited(cells):
            if (site := self._wrap(lattice.site_of(cell))) not in self._members:
                raise ValueError(f"the cell {lattice.cell_of(site)} is not on the board")
            gone.add(site)
        for letter, sites in self._placed:
            if not (gone.isdisjoint(sites) or gone.issuperset(sites)):
                raise ValueError(f"these cells are only a part of the placed piece {letter}")
        letters = {site: letter for site, letter in self._letters().items() if site not in gone}
        return self._of(lattice, self._members - gone, self._optional - gone, self._torus, letters)

    def _key(self) -> tuple[Any, ...]:
        key = self._lattice.stored, self._sites, tuple(sorted(self._optional)), self.torus
        return (*key, self._placed) if self._placed else key

    def __len__(self) -> int:
        return len(self._sites)

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, Board) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def __str__(self) -> str:
        return self._text() or repr(self)

    def _text(self) -> str | None:
        marks = dict.fromkeys(self._optional, "?") | self._letters()
        return plain.board_text(self._lattice, self._sites, marks, self.torus)

    def __repr__(self) -> str:
        if self._placed:
            if text := self._text():
                return f"Board.parse({text!r}, family={self.family!r})"
            return f"<Board of {len(self)} cells, with pieces placed>"
        options = f", optional={list(self.optional)}" if self._optional else ""
        options += f", torus={self.torus}" if self._torus else ""
        return f"Board({list(self.cells)}, family={self.family!r}{options})"

    def __reduce__(self) -> tuple[Any, ...]:
        return restore, (PICKLE_VERSION, *self._key())


def restore(
    version: int, family: str, sites: Any, optional: Any = (), torus: Any = None, placed: Any = ()
) -> Board:
    """Stored pickles call this function by name, so it must stay here."""
    check_version(version)
    lattice = lattice_of(family)
    try:
        for site in itertools.chain(sites, optional):
            _, _, _, cls = (integer("a coordinate", number) for number in site)
            if not 0 <= cls < lattice.classes or any(site[lattice.dimension : 3]):
                raise ValueError(f"{site} is no site of a {lattice.family}")
        return checked_board(lattice, sites, optional, torus, placed)
    except (TypeError, ValueError) as error:
        raise ValueError(f"this pickle of a board is damaged: {error}") from None


def checked_board(lattice: Lattice, sites: Any, optional: Any, torus: Any, placed: Any) -> Board:
    """A stored board, with the letter and the sites of each piece that lies on it."""
    letters = {site: letter for letter, run in placed for site in run}
    if len(letters) < sum(len(run) for _, run in placed):
        raise ValueError("placed pieces overlap")
    if not set(letters) <= set(sites) - set(optional):
        raise ValueError("a placed piece lies off the board")
    if not set(letters.values()) <= set(string.ascii_letters):
        raise ValueError("a placed piece has no letter")
    return Board._of(lattice, sites, optional, Torus.read(lattice, torus), letters)
