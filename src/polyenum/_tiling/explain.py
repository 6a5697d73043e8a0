"""Quick proofs that a puzzle has no solution, each as a sentence."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from polyenum._checks.advice import printable
from polyenum._lattices import CellType, Lattice, Site
from polyenum._shape import Polyomino
from polyenum._tiling.exact.limits import paced
from polyenum._tiling.layout import Layout
from polyenum._tiling.piece import Piece

MOST_STEPS = 100_000  # shifts in one test of sums, so that it stays quick


class Objection(NamedTuple):
    sentence: str
    is_whole: bool = False  # nothing need be added of whether flips or turns are off


def of_areas(layout: Layout) -> Objection | None:
    """What can be told without a list of the placements."""
    sentence = _too_many_placed(layout) or _areas(layout)
    return Objection(sentence) if sentence else None


def of_orientations(layout: Layout) -> Objection | None:
    """The same, with the colourings. It suits a puzzle whose placements would take long to list."""
    return of_areas(layout) or next(map(Objection, _colourings(layout, anywhere=True)), None)


def objection(layout: Layout) -> Objection | None:
    return of_areas(layout) or _misfits(layout) or next(map(Objection, _colourings(layout)), None)


def with_flips(layout: Layout) -> Layout | None:
    """The same puzzle with every piece free, if that gives some piece more orientations."""
    pieces = [piece._but(kind="free") for piece in layout.pieces]
    free = Layout(layout.board, pieces, layout.lying, layout.loose)
    return None if free.orientations == layout.orientations else free


def forbidden_moves(layout: Layout) -> str:
    kinds = sorted({str(piece.kind) for piece in layout.pieces} - {"free"})
    moves = "flips" if kinds == ["one-sided"] else "flips or turns"
    return f"{moves} are off for {' and '.join(kinds)} pieces"


def _span(least: int, most: int) -> str:
    return f"{least}" if least == most else f"{least} to {most}"


def _areas(layout: Layout) -> str | None:
    cells, needed = len(layout.sites), len(layout.sites) - len(layout.optional)
    sizes = [len(piece.shape) for piece in layout.pieces]
    least = sum(size * copies[0] for size, copies in zip(sizes, layout.ranges, strict=True))
    limits = [piece._range[1] for piece in layout.pieces]
    board = f"the board has {_span(needed, cells)} cell{'s' * (cells > 1)} to cover"
    if None not in limits:
        most = sum(size * (limit or 0) for size, limit in zip(sizes, limits, strict=True))
        if most < needed or least > cells:
            return f"The areas differ: the pieces have {_span(least, most)} cells, and {board}."
    elif least > cells:
        return f"The areas differ: the pieces have at least {least} cells, and {board}."
    if not _can_add_up([{size} for size in sizes], layout.ranges, needed, cells):
        made = " or ".join(map(str, sorted(set(sizes))))
        return f"The areas differ: {board}, and these pieces of {made} cells cannot make that."
    return None


def areas(layout: Layout) -> list[int]:
    """The numbers of cells that a tiling might cover, largest first."""
    most = len({cell for _, cells in paced(layout.placements) for cell in cells})
    totals = 1  # bit k stands for k cells
    for piece, (least, top) in zip(layout.pieces, layout.ranges, strict=True):
        totals <<= least * len(piece.shape)
        left, batch = top - least, 1
        while left:  # batches of 1, 2, 4, ... copies make up any number of them
            batch = min(batch, left)
            totals |= totals << batch * len(piece.shape) & (2 << most) - 1
            left, batch = left - batch, 2 * batch
    needed = len(layout.sites) - len(layout.optional)
    digits = f"{totals:b}"[::-1]
    return [n for n in range(min(most, len(digits) - 1), needed - 1, -1) if digits[n] == "1"]


def _name(piece: Piece) -> str:
    shape = piece.shape
    if piece.name or not isinstance(shape, Polyomino):
        return printable(piece.name or repr(shape))
    return shape.name or str(shape).replace("\n", "/")


def _too_many_placed(layout: Layout) -> str | None:
    alone = Counter(pieces[0] for pieces in layout.fitting_placed.values() if len(pieces) == 1)
    for index, number in alone.items():
        if number > (most := layout.ranges[index][1]):
            name = _name(layout.pieces[index])
            return f"The piece {name} is placed {number} times, but the puzzle has only {most}."
    return None


def _misfits(layout: Layout) -> Objection | None:
    placed = {piece for piece, _ in paced(layout.placements)}
    for index, piece in enumerate(layout.pieces):
        if layout.ranges[index][0] and index not in placed:
            free = with_flips(layout)
            fits = free is not None and any(index == other for other, _ in free.placements)
            because = f", because {forbidden_moves(layout)}" if fits else ""
            return Objection(f"The piece {_name(piece)} fits nowhere on the board{because}.", fits)
    covered = {cell for _, cells in paced(layout.placements) for cell in cells}
    for number, site in enumerate(layout.sites):
        if number not in covered and site not in layout.optional:
            free = with_flips(layout)
            fits = free is not None and any(number in cells for _, cells in free.placements)
            because = f", because {forbidden_moves(layout)}" if fits else ""
            cell = layout.lattice.cell_of(site)
            return Objection(f"No piece fits over the cell {cell}{because}.", fits)
    return None


def _parities(lattice: Lattice) -> Iterator[tuple[str, str, Callable[[Site], int]]]:
    """Ways to give each cell 1, 0 or -1, each with its name and what its sum counts."""
    chessboard = "A chessboard colouring", "black cells minus white ones"
    if lattice.cell_type is CellType.STICK:
        if lattice.has_box:
            signs = [(a[1] == b[1]) - (a[0] == b[0]) for a, b in lattice.tiles]
            cause = "The parity of horizontal sticks"
            yield cause, "horizontal sticks minus vertical ones", lambda site: signs[site[3]]
    elif lattice.classes > 1:
        by_class = "A colouring by the cells' last numbers", "even cells minus odd ones"
        yield *(chessboard if lattice.picture else by_class), lambda site: 1 - 2 * (site[3] % 2)
    elif lattice.has_box:
        yield *chessboard, lambda site: 1 - 2 * (sum(site) % 2)


def _colourings(layout: Layout, anywhere: bool = False) -> Iterator[str]:
    """The values of the cells that the pieces cover must add up to what the board has.

    With `anywhere`, every orientation is taken to fit on every colour.
    """
    for cause, counted, value in _parities(layout.lattice):
        values = [value(site) for site in layout.sites]
        sums: list[set[int]] = [set() for _ in layout.pieces]
        if anywhere:
            for own, forms in zip(sums, paced(layout.orientations), strict=True):
                for sites, shift in itertools.product(forms, (0, 1)):
                    own.add(sum(value((x + shift, y, z, cls)) for x, y, z, cls in sites))
        else:
            for piece, cells in paced(layout.placements):
                sums[piece].add(sum(map(values.__getitem__, cells)))
        spare = [value(site) for site in layout.optional]
        least = sum(values) - sum(v for v in spare if v > 0)
        most = sum(values) - sum(v for v in spare if v < 0)
        if not _can_add_up(sums, layout.ranges, least, most):
            yield (
                f"{cause} rules it out: on the board, {counted} make {_span(least, most)},"
                " and the pieces cannot make that however they lie."
            )


def _can_add_up(
    choices: Sequence[set[int]], ranges: Sequence[tuple[int, int]], least: int, most: int
) -> bool:
    """Whether one choice for each copy of each piece can total from least to most.

    True also if that would take long to tell.
    """
    if (
        sum(len(values) * top for values, (_, top) in zip(choices, ranges, strict=True))
        > MOST_STEPS
    ):
        return True
    totals, lowest = 1, 0  # bit k stands for the total lowest + k
    for values, (required, top) in zip(choices, ranges, strict=True):
        for copy in range(top):
            steps = values if copy < required else values | {0}
            floor = min(steps, default=0)
            totals, before, lowest = 0, totals, lowest + floor
            for step in steps:
                totals |= before << (step - floor)
    start = max(least, lowest)
    return most >= start and bool(totals >> (start - lowest) & (1 << (most - start + 1)) - 1)
