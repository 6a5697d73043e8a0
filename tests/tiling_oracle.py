"""Tiling the slow, plain way, and a validator of tilings. It shares no code with polyenum.

A cell becomes a `spot`, the sorted tuple of its points, on which moves and shifts act alike in
every family. A tiling is a frozenset of (piece's number, frozenset of spots).
"""

import itertools
import math
from collections import Counter
from functools import cache

import family_oracle
from family_oracle import add, apply


def moves(family, kind="free"):
    kinds = family_oracle.kinds("polyking" if family == "polyomino" else family)
    return kinds.get(kind) or family_oracle.hex_kinds(family)[kind]


def minus(a, b):
    return tuple(p - q for p, q in zip(a, b, strict=True))


@cache
def shifted(spot, shift):
    return tuple(add(point, shift) for point in spot)


@cache
def turned(spot, move):
    return tuple(sorted(apply(move, point) for point in spot))


def form(spots):
    corner = min(spots)[0]
    return frozenset(tuple(minus(point, corner) for point in spot) for spot in spots)


@cache
def moved_forms(forms, move):
    return frozenset(form([turned(spot, move) for spot in spots]) for spots in forms)


@cache
def piece_name(family, cells, kind):
    """A piece's kind and all its forms on a board of this family."""
    if family == "polycube":
        cells = [(*cell, 0)[:3] for cell in cells]
    spots = [family_oracle.points(family, cell) for cell in cells]
    return kind, frozenset(form([turned(s, move) for s in spots]) for move in moves(family, kind))


def copy_range(copies):
    if copies is None:
        return 0, math.inf
    return (copies, copies) if isinstance(copies, int) else (copies[0], _or_endless(copies[1]))


def _or_endless(most):
    return math.inf if most is None else most


class Plain:
    """A puzzle. `pieces` holds (cells, kind, copies); those that move alike are merged."""

    def __init__(self, family, cells, pieces, optional=(), torus=None):
        self.family, self.torus = family, torus
        self.optional = self.spots(optional)
        self.board = self.spots(cells) | self.optional
        merged = {}
        for shape, kind, copies in pieces:
            name, (least, most) = piece_name(self.family, shape, kind), copy_range(copies)
            before = merged.get(name, (0, 0))
            merged[name] = before[0] + least, before[1] + most
        self.names, self.ranges = list(merged), list(merged.values())
        self.placements = [
            (number, spots)
            for number, (_, forms) in enumerate(merged)
            for spots in self._fit(forms)
        ]

    def spot(self, cell):
        return tuple(sorted(family_oracle.points(self.family, cell)))

    def spots(self, cells):
        return frozenset(self.wrap(self.spot(cell)) for cell in cells)

    def wrap(self, spot):
        if self.torus is None:
            return spot
        return shifted(spot, minus(self.home(spot[0]), spot[0]))

    def home(self, point):
        width, height, shift = (*self.torus, 0)[:3]
        laps, y = divmod(point[1], height)
        return (point[0] - laps * shift) % width, y

    def _fit(self, forms):
        found = set()
        for spots, anchor in itertools.product(forms, self.board):
            placed = frozenset(self.wrap(shifted(spot, anchor[0])) for spot in spots)
            if len(placed) == len(spots) and placed <= self.board:
                found.add(placed)
        return found

    def tilings(self):
        """Settle the least open cell: cover it in each way, or leave it empty if it may be."""
        starting = {spot: [] for spot in self.board}
        for placement in self.placements:
            starting[min(placement[1])].append(placement)
        used = [0] * len(self.ranges)

        def fill(left, chosen):
            if not left:
                if all(n >= least for n, (least, _) in zip(used, self.ranges, strict=True)):
                    yield frozenset(chosen)
                return
            first = min(left)
            if first in self.optional:
                yield from fill(left - {first}, chosen)
            for number, spots in starting[first]:
                if used[number] < self.ranges[number][1] and spots <= left:
                    used[number] += 1
                    yield from fill(left - spots, [*chosen, (number, spots)])
                    used[number] -= 1

        return fill(self.board, [])

    def _keeps_torus(self, move):
        width, height, shift = (*self.torus, 0)[:3]
        return all(self.home(apply(move, p)) == (0, 0) for p in [(width, 0), (shift, height)])

    def symmetries(self):
        """The board's: pairs of a move and the spots' images."""
        found = []
        for move in moves(self.family):
            if self.torus and not self._keeps_torus(move):
                continue
            moved = {spot: turned(spot, move) for spot in self.board}
            for shift in {minus(spot[0], min(moved.values())[0]) for spot in self.board}:
                image = {spot: self.wrap(shifted(moved[spot], shift)) for spot in self.board}
                spare = {image[spot] for spot in self.optional}
                if set(image.values()) == self.board and spare == self.optional:
                    found.append((move, image))
        return found

    def classes(self, tilings):
        """The number of each tiling's class: those that look like one of its images."""
        symmetries, number, count, found = self.symmetries(), {}, itertools.count(), {}
        look_of = cache(self._look)
        for tiling in tilings:
            look = frozenset(map(look_of, tiling))
            if look not in number:
                fresh = next(count)
                for move, image in symmetries:
                    moved = (
                        (kind, moved_forms(forms, move), frozenset(map(image.get, spots)))
                        for kind, forms, spots in look
                    )
                    number[frozenset(moved)] = fresh
            found[tiling] = number[look]
        return found

    def _look(self, placement):
        """Its kind and spots; and on a torus, where those leave a doubt, the forms that it has."""
        number, spots = placement
        kind, forms = self.names[number]
        return kind, frozenset(f for f in forms if self.torus and spots in self._fit([f])), spots

    def read(self, tiling):
        """One of polyenum's tilings in this module's terms. Asserts that it solves the puzzle."""
        found = []
        for placement in tiling.placements:
            name = piece_name(self.family, placement.piece.shape.cells, str(placement.piece.kind))
            assert name in self.names, "a piece that the puzzle lacks"
            found.append((self.names.index(name), self.spots(placement.cells)))
            assert found[-1] in self.placements, "cells that the piece cannot take"
        covered = Counter(spot for _, spots in found for spot in spots)
        assert set(covered.values()) <= {1}, "an overlap"
        assert self.board - self.optional <= set(covered), "a gap"
        used = Counter(number for number, _ in found)
        assert all(a <= used[i] <= b for i, (a, b) in enumerate(self.ranges)), "wrong copies"
        return frozenset(found)


def plain(board, pieces):
    """The oracle's puzzle for a Board and Pieces, read through their public attributes."""
    triples = [(piece.shape.cells, str(piece.kind), piece.copies) for piece in pieces]
    return Plain(board.family, board.cells, triples, board.optional, board.torus)
