"""The records of Craig Kaplan's heesch-sat, from whose source the facts of the format are taken.

A record is a grid's letter and a point for each cell. With `?` after the letter it ends there.
Otherwise a line follows with a verdict, its numbers, and how many patches come next. A patch is a
count of copies, and then for each its corona and the affine map that lays it.

    O 0 0 1 0 2 0 0 1 2 1 0 2 1 2 2 2
    O 0
"""

from __future__ import annotations

import functools
import math
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyenum._catalog import Catalog
from polyenum._checks.arguments import one_of, whole_number
from polyenum._checks.errors import ShapeError
from polyenum._files.copies import each_copy
from polyenum._files.decoding import plain, read_text
from polyenum._files.loading import opened
from polyenum._files.options import Found, ReadOptions, quoted
from polyenum._files.reading import read_options
from polyenum._lattices import FamilyLike, Lattice, Point, Site, lattice_of
from polyenum._shape import Polyform
from polyenum._studies import tile_plane
from polyenum._text.rows import TextError
from polyenum._tiling import Piece, Tiling
from polyenum._tiling.coronas import Coronas
from polyenum._validation import check_alike

Integers = NDArray[np.int64]

LONGEST_LINE = 999  # heesch-sat misreads a longer one
# The sign of each verdict, and how many numbers it has.
VERDICTS = {
    "unknown": ("?", 0),
    "hole": ("O", 0),
    "inconclusive": ("!", 0),
    "nontiler": ("~", 2),
    "isohedral": ("I", 1),
    "anisohedral": ("#", 1),
    "aperiodic": ("$", 0),
}
_SPACE = ' \t,;"'
_SHAPE = re.compile(r"([A-Za-z]?)(\??)[ ,;\t]*([-+]?\d.*)")
_OF_2021 = re.compile(r"Hc *= *(\d+) +Hh *= *(\d+)")
_COPY = re.compile(r"(\d{1,5})[ ,;\t\"]+<" + r"[ ,;\t]+".join([r"(-?\d{1,5})"] * 6) + ">")


@dataclass(frozen=True, eq=False)
class Grid:
    """A family in the coordinates of heesch-sat."""

    family: str
    periods: tuple[Point, Point]  # ours
    centers: tuple[Point, ...]  # the point of each class's cell at the origin

    def points(self, sites: Any) -> Integers:
        sites = np.asarray(sites)
        points: Integers = sites[:, :2] @ self.periods + np.array(self.centers)[sites[:, 3]]
        return points

    def steps(self, x: int, y: int) -> tuple[int, int] | None:
        """The periods that make up a vector, if any do."""
        (a, b), (c, d) = self.periods
        u, v, area = x * d - y * c, y * a - x * b, a * d - b * c
        return None if u % area or v % area else (u // area, v // area)

    def site(self, x: int, y: int) -> Site:
        for cls, (left, bottom) in enumerate(self.centers):
            if steps := self.steps(x - left, y - bottom):
                return *steps, 0, cls
        raise ShapeError(f"{x} {y} is no cell of heesch-sat's {self.family} grid")

    @functools.cached_property
    def moves(self) -> list[Integers]:
        """Each move of the lattice, as an affine matrix on points."""
        lattice, sites = lattice_of(self.family), np.diag([1, 1, 0, 0])[:3]
        back = np.linalg.inv(_affine(self.points(sites)))
        images = (_affine(self.points(lattice.moved(move, sites))) for move in lattice.group)
        return [np.rint(image @ back).astype(np.int64) for image in images]


def _affine(points: Integers) -> Integers:
    return np.insert(points.T, 2, 1, axis=0)


_DRAFTERS = (2, 1), (1, 2), (-1, 3), (-2, 3), (-3, 2), (-3, 1)  # half of them
GRIDS = {
    "O": Grid("polyomino", ((1, 0), (0, 1)), ((0, 0),)),
    "H": Grid("polyhex", ((1, 0), (0, 1)), ((0, 0),)),
    "I": Grid("polyiamond", ((3, 0), (0, 3)), ((0, 0), (1, 1))),
    "K": Grid("polykite", ((2, 2), (-2, 4)), ((0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1), (1, 0))),
    "o": Grid("truncated-square", ((1, -1), (1, 1)), ((1, 0), (2, 0))),
    "T": Grid("trihexagonal", ((1, 1), (-1, 2)), ((0, 0), (0, 1), (-1, 1))),
    "A": Grid("tetrakis-square", ((2, -2), (2, 2)), ((2, -2), (2, -1), (1, 0), (1, 1))),
    "D": Grid("kisrhombille", ((7, 0), (0, 7)), (*_DRAFTERS, *((-x, -y) for x, y in _DRAFTERS))),
    "B": Grid(
        "truncated-trihexagonal",
        ((6, 0), (0, 6)),
        ((0, 0), (3, 0), (0, 3), (-3, 3), (2, 2), (-2, 4)),
    ),
}


def grid_of(lattice: Lattice) -> tuple[str, Grid]:
    for letter, grid in GRIDS.items():
        if grid.family == lattice.stored:
            return letter, grid
    families = ", ".join(grid.family for grid in GRIDS.values())
    raise ShapeError(f"heesch-sat has no grid for a {lattice.family}, only for {families}")


@dataclass(frozen=True)
class HeeschRecord:
    """What a file of heesch-sat says of one shape. `save` writes records as `.heesch`.

    Attributes:
        shape: The shape.
        verdict: `"unknown"`, `"hole"`, `"inconclusive"`, `"nontiler"`, `"isohedral"`,
            `"anisohedral"` or `"aperiodic"`.
        numbers: Hc and Hh of a nontiler, or the isohedral number of a periodic tiler.
        patches: Tilings by coronas, as `coronas` returns them.

    Examples:
        >>> import polyenum as pe
        >>> pe.HeeschRecord(pe.PENTOMINOES["X"], "isohedral", (1,)).numbers
        (1,)
    """

    __module__ = "polyenum"

    shape: Polyform
    verdict: str = "unknown"
    numbers: tuple[int, ...] = ()
    patches: tuple[Tiling, ...] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.shape, Polyform):
            raise TypeError(f"a record is of a shape, not {type(self.shape).__name__}")
        verdict = one_of("verdict", self.verdict, VERDICTS)
        numbers = tuple(whole_number("a record's number", n, 0) for n in self.numbers)
        if len(numbers) != (count := VERDICTS[verdict][1]):
            raise ValueError(f"the verdict {verdict} takes {count} numbers, not {len(numbers)}")
        vars(self).update(verdict=verdict, numbers=numbers, patches=tuple(self.patches))
        if not all(isinstance(patch, Coronas) for patch in self.patches):
            raise TypeError("the patches of a record are tilings such as coronas returns")

    @staticmethod
    def of(
        shape: Polyform, hc: float | None, hh: float | None, patches: Iterable[Tiling] = ()
    ) -> HeeschRecord:
        """The record of a shape with these Heesch numbers, which are None if they are not known.

        The format has no verdict that only says that a shape tiles. So a tiler is isohedral if the
        tiling of `tile_plane` shows that, and is otherwise left inconclusive.

        Examples:
            >>> import polyenum as pe
            >>> pe.HeeschRecord.of(pe.PENTOMINOES["X"], float("inf"), float("inf")).verdict
            'isohedral'
        """
        if shape.holes:
            return HeeschRecord(shape, "hole")
        if math.inf in (hc, hh):
            if _is_isohedral(tile_plane(shape, workers=1, progress=False)):
                return HeeschRecord(shape, "isohedral", (1,))
        elif hc is not None and hh is not None:
            numbers: Any = hc, hh
            return HeeschRecord(shape, "nontiler", numbers, tuple(patches))
        return HeeschRecord(shape, "inconclusive", (), tuple(patches))

    @staticmethod
    def load(
        path: str | os.PathLike[str] | IO[bytes] | IO[str], *, family: FamilyLike | None = None
    ) -> list[HeeschRecord]:
        """Read a file of heesch-sat. Its patches are checked to be coronas; verdicts are trusted.

        Args:
            path: The file's name, or an open file.
            family: For Kaplan's data of 2021, which names no grid; by default, polyomino.

        Examples:
            >>> import io
            >>> import polyenum as pe
            >>> [record] = pe.HeeschRecord.load(io.StringIO("H 0 0 1 0\\nI 1 0"))
            >>> record.shape, record.verdict
            (Polyform([(0, 0), (1, 0)], family='polyhex'), 'isohedral')
        """
        options = read_options("shapes", family, "heesch", None)
        with opened(path) as (file, name):
            text = read_text(file, name)
        try:
            options, found, entries = read(plain(text), options)
            shapes = (Polyform._trusted(options.lattice, record) for record in found)
            return list(map(_record, shapes, entries))
        except TextError as fault:
            raise fault.public(name) from None


def _is_isohedral(tiling: Any) -> bool:
    """Whether the symmetries of a `PlaneTiling` take its first copy to every other."""
    if tiling is None:
        raise ValueError("this shape does not tile the plane, so its Heesch numbers are finite")
    board, lattice = tiling.board, tiling.board._lattice

    def wrapped(sites: Integers) -> frozenset[Site]:
        first = min(map(tuple, sites.tolist()))
        return frozenset(map(tuple, (sites - first + board._wrap(first)).tolist()))

    copies = np.array(tiling._unwrapped())
    laid, orbit = set(map(wrapped, copies)), set()
    for move in filter(functools.partial(board._torus.is_kept_by, lattice), lattice.group):
        images = np.array([lattice.moved(move, sites) for sites in copies])
        for shift in (copies.min(axis=1) - images[0].min(axis=0)) * (1, 1, 0, 0):
            if set(map(wrapped, images + shift)) == laid:
                orbit.add(wrapped(images[0] + shift))
    return orbit == laid


class Entry(NamedTuple):
    """A record as its text has it. A patch is its line, and seven numbers for each copy."""

    points: list[int]
    verdict: str = "unknown"
    numbers: tuple[int, ...] = ()
    patches: tuple[tuple[int, Integers], ...] = ()


def read(text: str, options: ReadOptions) -> tuple[ReadOptions, Found, list[Entry]]:
    """The options with the family of the grid, the shapes, and all else that is said of each."""
    from polyenum._files.foreign import coordinates, lines

    every = lines.Block(1, text, lines.Break.BLANK, False).lines()
    rows = ((line, bare) for line, row in every if (bare := row.strip(_SPACE)))
    entries, starts, last = [], [], None
    for line, row in rows:
        if not (found := _SHAPE.fullmatch(row)):
            if not lines.is_note(row, options):
                raise TextError(line, f"{quoted(row)} is no part of a record, and no comment")
            continue
        letter, bare, numbers = found.groups()
        if letter != last:
            options, last = options.of_family(line, _family(line, letter, options)), letter
        if len(points := coordinates.numbers_of(line, numbers)) % 2:
            raise TextError(line, f"{len(points)} numbers do not make cells of 2")
        entries.append(Entry(points) if bare else _classified(line, letter, points, rows))
        starts.append(line)
    if not entries:
        raise TextError(1, "there is no record of heesch-sat here")
    lattice, grid = options.lattice, grid_of(options.lattice)[1]
    cell = functools.lru_cache(1 << 12)(lambda x, y: lattice.cell_of(grid.site(x, y)))

    def listing(line: int, entry: Entry) -> tuple[int, list[int]]:
        try:
            cells = map(cell, entry.points[::2], entry.points[1::2])
            return line, [number for own in cells for number in own]
        except ShapeError as error:
            raise TextError(line, str(error)) from None

    return options, coordinates.from_listings(map(listing, starts, entries), options), entries


def _family(line: int, letter: str, options: ReadOptions) -> str:
    if letter == "h":
        raise TextError(
            line, "h is heesch-sat's grid of half Cairo tiles, which has no family here"
        )
    if letter and letter not in GRIDS:
        raise TextError(line, f"{letter} is not the letter of a grid: {', '.join(GRIDS)}")
    return (GRIDS[letter] if letter else grid_of(options.lattice)[1]).family


def _classified(
    line: int, letter: str, points: list[int], rows: Iterator[tuple[int, str]]
) -> Entry:
    """The rest of a record, which is taken from the rows."""

    def take(form: str | re.Pattern[str], what: str) -> tuple[int, re.Match[str]]:
        at, row = next(rows, (line, ""))
        if found := re.fullmatch(form, row):
            return at, found
        raise TextError(at, f"{quoted(row)} is not {what}" if row else f"this record lacks {what}")

    if not letter:
        _, found = take(_OF_2021, "the line 'Hc = a Hh = b' of a shape with no grid's letter")
        return Entry(points, "nontiler", tuple(map(int, found.groups())))
    at, found = take(r"([?O!~I#$])((?:[ ,;\t]+\d{1,5})+)", "a verdict, such as '~ 1 1 0'")
    verdict = next(name for name, (sign, _) in VERDICTS.items() if sign == found[1])
    *numbers, count = map(int, re.findall(r"\d+", found[2]))
    if len(numbers) != (wanted := VERDICTS[verdict][1]):
        raise TextError(at, f"{found[1]} takes {wanted} numbers, and then the number of patches")
    patches = []
    for _ in range(count):
        at, found = take(r"[1-9]\d{0,5}", "the number of copies in a patch")
        copies = (take(_COPY, "a copy, such as '0 <1,0,0,0,1,0>'") for _ in range(int(found[0])))
        patches.append((at, np.array([[*map(int, each.groups())] for _, each in copies])))
    return Entry(points, verdict, tuple(numbers), tuple(patches))


def _record(shape: Polyform, entry: Entry) -> HeeschRecord:
    patches = []
    for line, copies in entry.patches:
        try:
            patches.append(_patch(shape, np.reshape(entry.points, (-1, 2)), copies))
        except ValueError as error:
            raise TextError(line, f"in this patch, {error}") from None
    return HeeschRecord(shape, entry.verdict, entry.numbers, tuple(patches))


def _patch(shape: Polyform, points: Integers, copies: Integers) -> Coronas:
    lattice, grid = shape._lattice, grid_of(shape._lattice)[1]
    shifts = {move[:2, :2].tobytes(): move[:2, 2] for move in grid.moves}
    laid, stated = [], {}
    for copy in sorted(copies, key=lambda copy: copy[0]):
        move = copy[1:].reshape(2, 3)
        shift = shifts.get(move[:, :2].tobytes())
        if shift is None or not grid.steps(*(move[:, 2] - shift)):
            raise ValueError(f"{_written(move)} is not a move of the grid")
        laid.append(list(map(grid.site, *(move @ _affine(points)).tolist())))
        stated[min(map(lattice.cell_of, laid[-1]))] = copy[0]
    if len({site for sites in laid for site in sites}) < len(laid) * len(shape):
        raise ValueError("two copies overlap")
    patch = Coronas._round(lattice, Piece(shape, "free", None), np.array(laid))
    if patch.numbers != tuple(stated[cells[0]] for _, cells in patch.placements):
        raise ValueError("some copy is not in the corona that it states")
    return patch


def write(things: Any) -> Iterator[str]:
    """The text of records, of coronas, or of shapes, as heesch-sat's `gen` would list them."""
    lattice = None
    for _, thing in each_copy(things):
        for record in map(_as_record, thing if isinstance(thing, Catalog) else [thing]):
            check_alike(lattice := lattice or record.shape._lattice, record.shape._lattice)
            yield from _lines(record)


def _as_record(thing: Any) -> HeeschRecord:
    if isinstance(thing, Polyform):
        grid_of(thing._lattice)  # some families that it refuses have no `holes`
        return HeeschRecord(thing, "hole" if thing.holes else "unknown")
    if isinstance(thing, Coronas):
        return HeeschRecord(thing.placements[0].piece.shape, "inconclusive", (), (thing,))
    if not isinstance(thing, HeeschRecord):
        raise TypeError(f"expected shapes, coronas or records, not {type(thing).__name__}")
    return thing


def _lines(record: HeeschRecord) -> Iterator[str]:
    letter, grid = grid_of(record.shape._lattice)
    points = grid.points(record.shape._sites())
    bare = record.verdict == "unknown" and not record.patches
    row = " ".join([letter + "?" * bare, *map(str, points.ravel().tolist())])
    if len(row) > LONGEST_LINE:
        raise ValueError(f"heesch-sat reads lines of {LONGEST_LINE} characters, not {len(row)}")
    yield row + "\n"
    if not bare:
        numbers = *record.numbers, len(record.patches)
        yield " ".join([VERDICTS[record.verdict][0], *map(str, numbers)]) + "\n"
    for patch in record.patches:
        yield f"{len(patch.placements)}\n"
        yield from _copies(grid, record.shape, points, patch)


def _copies(grid: Grid, shape: Polyform, points: Integers, patch: Any) -> Iterator[str]:
    """The copies from the middle outward, moved so that the first lies on the shape's points."""
    check_alike(lattice := shape._lattice, patch.board._lattice)
    images = [np.array(sorted((move @ _affine(points)).T.tolist())) for move in grid.moves]
    back = None
    for number, cells in sorted(
        zip(patch.numbers, (p.cells for p in patch.placements), strict=True)
    ):
        own = _affine(np.array(sorted(grid.points([*map(lattice.site_of, cells)]).tolist()))).T
        for move, image in zip(grid.moves, images, strict=True):
            shift = own[0] - image[0]
            if np.array_equal(image + shift, own) and grid.steps(*shift[:2]):
                laying = move + np.outer(shift, (0, 0, 1))
                break
        else:
            raise ValueError("a patch must be made of copies of its record's shape")
        back = np.linalg.inv(laying) if back is None else back
        yield f"{number} {_written(np.rint(back @ laying).astype(np.int64))}\n"


def _written(move: Integers) -> str:
    return f"<{','.join(map(str, move[:2].ravel().tolist()))}>"
