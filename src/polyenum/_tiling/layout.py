"""Every way to lay each piece on a board, and the exact-cover problem that they make."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, reduce
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyenum._board import Board
from polyenum._caching import cached_property
from polyenum._kernels.placing._placing import SiteTable
from polyenum._lattices import Lattice, Site
from polyenum._lattices.symmetry import AnyKind, Kind, Matrix
from polyenum._shape import Polyform
from polyenum._tiling.coloring import CellColors, Coloring, colored_image
from polyenum._tiling.exact.cover import Arrays, Cover, Option
from polyenum._tiling.exact.limits import check_time, paced, reserve
from polyenum._tiling.piece import Piece
from polyenum._validation import an_other

Sites = tuple[Site, ...]
Placed = tuple[int, tuple[int, ...]]  # the numbers of a piece and of its cells
MOST_WORK = 50_000_000  # board cells times the cells of all orientations of all pieces
MOST_HELD = 2_000_000  # cells of all orientations, if the placements are too many to list
BATCH = 1 << 16  # placements or sites that are handled at once
# About the bytes that Python takes for a placement or an option, and for each cell of it.
BYTES_EACH, BYTES_A_CELL = 300, 50


class Batch(NamedTuple):
    """Some placements of one piece, and the kernel's trials that found them."""

    placements: list[Placed]
    trials: NDArray[np.int64]
    first: int  # the number of the piece's first orientation
    anchors: int  # how many were tried

    @property
    def size(self) -> int:
        """About its bytes."""
        return len(self.placements) * _bytes(self.placements[:1])

    def ways_and_anchors(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        ways, anchors = np.divmod(self.trials[: len(self.placements)], self.anchors)
        return self.first + ways, anchors


class Layout:
    """`lying` holds the sites of each piece that is already placed. What is `loose` leaves a
    choice: with "cells", if no cell may stay empty, all may; and likewise with "pieces"."""

    def __init__(
        self,
        board: Board,
        pieces: Sequence[Piece],
        lying: Sequence[Sites] = (),
        loose: tuple[str, ...] = (),
    ) -> None:
        self.board, self.lattice, self.pieces = board, board._lattice, list(pieces)
        self.lying, self.loose = lying, loose
        spare = board._optional or (board._members if "cells" in loose else frozenset())
        self.optional = spare.difference(*lying)
        # Cells are numbered across the short side first, which keeps a sweep's frontier short.
        *columns, _ = zip(*board._sites, strict=True)
        self._box = box = [(min(column), max(column)) for column in columns]
        axes = sorted(range(3), key=lambda axis: box[axis][0] - box[axis][1])
        self.sites = sorted(board._sites, key=itemgetter(*axes, 3))
        self.number = {site: index for index, site in enumerate(self.sites)}
        self.placed = {tuple(sorted(self.number[site] for site in sites)) for sites in lying}
        spares = "pieces" in loose and all(piece._range[0] == piece._range[1] for piece in pieces)
        self.ranges = []
        self.orientations: list[list[Sites]] = []
        self.site_colors: list[Coloring] = []  # of each orientation, all numbered in one run
        self.is_colored = any(piece.cell_colors for piece in pieces)
        self.work, held = 0, 0  # of listing the placements, and the orientations' cells
        for piece in self.pieces:
            least, most = (0, piece._range[1]) if spares else piece._range
            ways, colors = ways_of(piece, self.lattice)
            fits = max(least, len(self.sites) // len(ways[0]))
            self.ranges.append((least, fits if most is None else min(most, fits)))
            self.orientations.append(list(ways))
            self.site_colors += colors
            held += len(ways) * len(ways[0])
            self.work = len(self.sites) * held
            if held > MOST_HELD:
                check_work(self.work)

    def __reduce__(self) -> tuple[Any, ...]:
        return Layout, (self.board, self.pieces, self.lying, self.loose)

    @cached_property
    def array(self) -> NDArray[np.int64]:
        return np.array(self.sites, np.int64)

    @cached_property
    def _table(self) -> SiteTable:
        return SiteTable(self.sites, self.board._torus)

    def numbers(self, sites: NDArray[np.int64]) -> NDArray[np.int64]:
        """The number of each site of an array, or -1 where it is off the board."""
        found = np.empty(sites.shape[:-1], np.int64)
        self._table.look_up(np.ascontiguousarray(sites).reshape(-1, 4), found.reshape(-1))
        return found

    @cached_property
    def is_asymmetric(self) -> bool:
        """True only if no move but the identity lays the board on itself."""
        moved = np.array([self.lattice.moved(move, self.array) for move in self.lattice.group])
        moved[..., :3] += [low for low, _ in self._box] - moved[..., :3].min(axis=1, keepdims=True)
        return not self.board.torus and bool((self.numbers(moved).min(axis=1) >= 0).sum() == 1)

    @cached_property
    def owners(self) -> NDArray[np.int64]:
        """The piece of each orientation, when all of them are numbered in one run."""
        return np.repeat(np.arange(len(self.pieces)), [len(own) for own in self.orientations])

    @cached_property
    def stacks(self) -> list[tuple[NDArray[np.int64], NDArray[np.int64]]]:
        """The numbers and the sites of the orientations on offer, by size and first class."""
        alike: dict[tuple[int, int], dict[int, Sites]] = {}
        owners, flat = self.owners.tolist(), itertools.chain.from_iterable
        for index, sites in enumerate(flat(self.orientations)):
            if self.ranges[owners[index]][1]:
                alike.setdefault((sites[0][3], len(sites)), {})[index] = sites
        return [
            (np.array([*own]), np.fromiter(flat(flat(own.values())), np.int64).reshape(-1, size, 4))
            for (_, size), own in alike.items()
        ]

    def laid(self, cells: Sequence[int] | None = None) -> Iterator[Batch]:
        """The ways to lay a piece with its first site on one of some cells, by default on any. On
        a torus, some may be equal."""
        anchors, first = np.arange(len(self.sites)) if cells is None else np.array(cells), 0
        for piece, ways in enumerate(self.orientations):
            trial, end = 0, len(ways) * len(anchors) if self.ranges[piece][1] else 0
            while trial < end:
                check_time()
                trials = np.empty(min(end, BATCH), np.int64)
                trial, placements = self._table.lay(piece, ways, anchors, trial, trials)
                yield Batch(placements, trials, first, len(anchors))
            first += len(ways)

    @cached_property
    def placements(self) -> list[Placed]:
        """Each piece's number and cells, in the order of their cells: once for each colouring."""
        if not self.is_colored:
            return self._plain
        return [each for each in paced(self._plain) for _ in self._colored[each]]

    @cached_property
    def colorings(self) -> list[Coloring]:
        """For each placement, the colours that its piece lays on its cells."""
        if not self.is_colored:
            return [()] * len(self.placements)
        return [colors for each in paced(self._plain) for colors in sorted(self._colored[each])]

    def cell_colors(self, numbers: Iterable[int]) -> CellColors:
        """What the placements of these numbers lay on the board."""
        if not self.is_colored:
            return ()
        laid = (zip(self.placements[n][1], self.colorings[n], strict=False) for n in numbers)
        found = ((cell, color) for own in laid for cell, color in own if color)
        return tuple(
            sorted((self.lattice.cell_of(self.sites[cell]), color) for cell, color in found)
        )

    def colorings_of(self, batch: Batch) -> list[Coloring]:
        """Those of a batch from `laid`, when it was given the whole board."""
        if not (self.is_colored and batch.placements):
            return [()] * len(batch.placements)
        own, anchors = batch.ways_and_anchors()
        ways = np.array([self._ways[way] for way in own.tolist()])
        orders = self.numbers(ways - ways[:, :1] + self.array[anchors, None]).argsort().tolist()
        colors = (self.site_colors[way] for way in own.tolist())
        return [c and tuple(c[i] for i in order) for c, order in zip(colors, orders, strict=True)]

    @cached_property
    def _ways(self) -> list[NDArray[np.int64]]:
        return [np.array(sites) for own in self.orientations for sites in own]

    @cached_property
    def _colored(self) -> dict[Placed, set[Coloring]]:
        found: dict[Placed, set[Coloring]] = {}
        for batch in self.laid():
            reserve(2 * batch.size)
            for each, colors in zip(batch.placements, self.colorings_of(batch), strict=True):
                found.setdefault(each, set()).add(colors)
        return found

    @cached_property
    def _plain(self) -> list[Placed]:
        check_work(self.work)
        taken = set().union(*self.placed)
        starting: list[list[Placed]] = [[] for _ in self.sites]
        for batch in self.laid():
            reserve(batch.size)
            for each in batch.placements:
                if not taken or taken.isdisjoint(each[1]) or each[1] in self.placed:
                    starting[each[1][0]].append(each)
        once = dict.fromkeys if self.board.torus or self.is_colored else iter
        cells = itemgetter(1)  # the pieces come in order, which the sort keeps
        return [each for own in paced(starting, 16) for each in sorted(once(own), key=cells)]

    @cached_property
    def fitting_placed(self) -> dict[tuple[int, ...], list[int]]:
        """For the cells of each piece that is already placed, which pieces it may be."""
        found: dict[tuple[int, ...], set[int]] = {cells: set() for cells in sorted(self.placed)}
        for batch in self.laid([*itertools.chain(*found)]) if found else ():
            for piece, cells in batch.placements:
                found.get(cells, set()).add(piece)
        return {cells: sorted(pieces) for cells, pieces in found.items()}

    def matching(self, wanted: Polyform | Piece) -> set[int]:
        """The pieces that are this one, whatever their copies, or that can take this shape."""
        if isinstance(wanted, Piece):
            alike = pools([*self.pieces, wanted], self.lattice)
            found = {i for i, pool in enumerate(alike[: len(self.pieces)]) if len(pool) > 1}
        else:
            ways = set(orientations_of(wanted, Kind.FIXED, self.lattice))
            found = {i for i, images in enumerate(self.orientations) if ways.intersection(images)}
        if not found:
            raise ValueError(f"{wanted!r} is not among the puzzle's pieces")
        return found

    def cover(self, rules: int) -> Cover:
        """With room reserved for so many rules, each of which copies the options."""
        reserve((1 + rules) * _bytes(self.placements))
        cells = len(self.sites)
        options = [
            Option(dict.fromkeys((*own, cells + piece), 1), (number,))
            for number, (piece, own) in enumerate(paced(self.placements))
        ]
        return Cover(self._bounds(), options, swept=cells)

    def arrays(self) -> Arrays:
        """Those of `cover`, which are quicker to make without it."""
        cells = len(self.sites)
        return Arrays.plain(self._bounds(), [(*own, cells + i) for i, own in self.placements])

    def _bounds(self) -> list[tuple[int, int]]:
        """Of the cells, and then of the pieces."""
        bounds = [(int(site not in self.optional), 1) for site in self.sites]
        # More copies than cells cannot be placed, so the kernel need not hold the true number.
        most = len(bounds) + 1
        return bounds + [(min(a, most), min(b, most)) for a, b in self.ranges]


def pools(pieces: Sequence[Piece], lattice: Lattice) -> list[list[Piece]]:
    """The sets of pieces that are interchangeable on a board of a lattice."""
    mixed = any(piece.shape._lattice is not lattice for piece in pieces)

    def identity(piece: Piece) -> object:
        if not mixed:
            return piece._identity()
        # In a box, a flat piece is its own mirror image and the twin of a flat solid.
        is_real = piece.kind in (Kind.FREE, lattice.physical_kind)
        return ways_of(piece, lattice), is_real or piece.kind

    found: dict[object, list[Piece]] = {}
    for piece in pieces:
        found.setdefault(identity(piece), []).append(piece)
    return list(found.values())


def pooled(pieces: Iterable[Piece], lattice: Lattice) -> list[Piece]:
    """One piece for each pool, with their copies added up."""

    def joined(a: Piece, b: Piece) -> Piece:
        (least, most), (fewest, more) = a._range, b._range
        least, most = least + fewest, None if most is None or more is None else most + more
        copies = least if least == most else (least, most)
        return Piece(a.shape, a.kind, copies, cell_colors=a.cell_colors)

    return [reduce(joined, pool) for pool in pools(list(pieces), lattice)]


def _bytes(placements: Sequence[Placed]) -> int:
    return BYTES_EACH * len(placements) + BYTES_A_CELL * sum(
        map(len, map(itemgetter(1), placements))
    )


def check_work(work: int) -> None:
    if work > MOST_WORK:
        raise ValueError(
            "the puzzle is too large to list its placements: the board's cells times the cells"
            f" of all the pieces' orientations may be at most {MOST_WORK:,}"
        )


def _image(lattice: Lattice, move: Matrix, sites: Sequence[Site]) -> Sites:
    """Some sites after a move, sorted and pushed against the axes."""
    moved = lattice.moved(move, np.array(sites))
    moved[:, :3] -= moved[:, :3].min(axis=0)
    return tuple(sorted(map(tuple, moved.tolist())))


def ways_of(piece: Piece, lattice: Lattice) -> tuple[tuple[Sites, ...], tuple[Coloring, ...]]:
    """A piece's orientations and the colours of their sites, in which alone some may differ."""
    if not (coloring := piece._coloring):
        plain = orientations_of(piece.shape, piece.kind, lattice)
        return plain, ((),) * len(plain)
    starts, moves = _on_lattice(piece.shape, piece.kind, lattice), lattice.kinds[piece.kind]
    images = {colored_image(lattice, move, sites, coloring) for move in moves for sites in starts}
    ways, colors = zip(*sorted(images), strict=True)
    return ways, colors


@lru_cache(maxsize=256)
def orientations_of(shape: Polyform, kind: AnyKind, lattice: Lattice) -> tuple[Sites, ...]:
    starts = _on_lattice(shape, kind, lattice)
    return tuple(
        sorted({_image(lattice, m, sites) for m in lattice.kinds[kind] for sites in starts})
    )


def _on_lattice(shape: Polyform, kind: AnyKind, lattice: Lattice) -> list[list[Site]]:
    """The ways in which a shape lies unturned on a board's lattice, with its sites in order."""
    own, sites = shape._lattice, shape._sites()
    pictures = own.picture, lattice.picture
    if pictures == ("squares", "solids"):
        # A flat piece in space is flipped by turning it.
        if kind not in lattice.kinds:
            raise ValueError(f"a flat piece in a box is {', '.join(lattice.kinds)}; not {kind}")
    elif pictures == ("squares", "checkers"):
        # A plain piece may lie on either colour.
        return [[lattice.site_of((x + dx, y)) for x, y, _, _ in sites] for dx in (0, 1)]
    elif own is not lattice:
        # The piece takes the board's moves, so they must be its own.
        alike = all(getattr(own, a) == getattr(lattice, a) for a in ("axes", "cell_type", "group"))
        found = [lattice.site_at(own.vertices(site)) if alike else None for site in sites]
        if None in found:
            raise ValueError(f"a {own.family} cannot lie on {an_other(own, lattice)} board")
        sites = [site for site in found if site]
    return [sites]
