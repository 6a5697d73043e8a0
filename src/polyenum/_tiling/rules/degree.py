"""The rule on how many sticks meet at a vertex."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from polyenum._checks.arguments import whole_number
from polyenum._lattices import Point
from polyenum._tiling.exact.cover import Cover
from polyenum._tiling.exact.limits import paced
from polyenum._tiling.layout import Layout
from polyenum._tiling.rules.base import Rule
from polyenum._tiling.rules.sticks import degrees, stick_ends


@dataclass(frozen=True)
class Degree(Rule):
    """Every vertex of the board gets `n` sticks: a number, or a pair (least, most).

    The board's sticks are usually optional, so that the rule decides which are used.

    Examples:
        >>> import polyenum as pe
        >>> board = pe.Board.rectangle(width=4, height=4, family="polystick", optional=True)
        >>> stick = pe.generate(1, family="polystick")
        >>> pe.Puzzle(board, stick, copies=None, rules=[pe.Degree(1)]).count()
        36
    """

    __module__ = "polyenum"

    n: int | tuple[int, int]

    def __post_init__(self) -> None:
        n = self.n
        if isinstance(n, tuple | list):
            if len(n) != 2:
                raise ValueError(f"a degree is a number or a pair (least, most), not {n!r}")
            least = whole_number("the least degree", n[0], 0)
            n = least, whole_number("the most degree", n[1], least)
        else:
            n = whole_number("a degree", n, 0)
        object.__setattr__(self, "n", n)

    @property
    def _range(self) -> tuple[int, int]:
        return self.n if isinstance(self.n, tuple) else (self.n, self.n)

    def _constrain(self, layout: Layout, cover: Cover) -> Cover:
        ends = stick_ends(layout, self)
        items = {
            # Past the sticks that a vertex has, all bounds are alike, so they can stay small.
            vertex: cover.add_item(*(min(bound, sticks + 1) for bound in self._range))
            for vertex, sticks in degrees(ends).items()
        }
        options = []
        for option in paced(cover.options):
            own = degrees(ends[cell] for cell in layout.placements[option.placements[0]][1])
            uses = {items[vertex]: sticks for vertex, sticks in own.items()}
            options.append(option._replace(uses={**option.uses, **uses}))
        return cover.with_options(options)

    def _objection(self, layout: Layout, rules: Sequence[Rule]) -> str | None:
        least, most = self._range
        ends = stick_ends(layout, self)
        available = degrees(ends)
        for vertex, sticks in available.items():
            if sticks < least:
                return f"The vertex {vertex} needs {least} sticks, but the board gives it {sticks}."
        fewest = most_sticks = 0
        for piece, (low, high) in zip(layout.pieces, layout.ranges, strict=True):
            fewest += low * len(piece.shape)
            most_sticks += high * len(piece.shape)
        vertices = len(available)
        if least == most and least * vertices % 2:
            return f"A stick has two ends, so {vertices} vertices cannot get {least} each."
        if 2 * most_sticks < least * vertices:
            needed = (least * vertices + 1) // 2
            return f"The vertices need {needed} sticks, but the pieces have at most {most_sticks}."
        if 2 * fewest > most * vertices:
            room = most * vertices // 2
            return f"The vertices have room for {room} sticks, but the pieces have {fewest}."
        if least == most and layout.lattice.classes == 2:  # level and upright sticks
            return _parity_objection(layout, ends, least)
        return None


def _parity_objection(layout: Layout, ends: list[tuple[Point, Point]], degree: int) -> str | None:
    level = [a[1] == b[1] for a, b in map(layout.lattice.vertices, layout.sites)]
    parities: list[set[int]] = [set() for _ in layout.pieces]
    for piece, cells in paced(layout.placements):
        parities[piece].add(sum(level[cell] for cell in cells) % 2)
    given = 0
    for own, (low, high) in zip(parities, layout.ranges, strict=True):
        if high and 1 in own:
            if 0 in own or low != high:
                return None
            given += low
    # The sticks that leave a set of vertices are as many, modulo 2, as its degrees add up to.
    total = degree * len(degrees(ends)) // 2
    for cut, rest in [(level, 0), ([not flat for flat in level], total)]:
        side = _side(ends, cut)
        if side is not None and (needed := rest + degree * side) % 2 != given % 2:
            words = ["an even", "an odd"]
            return (
                f"The parity of horizontal sticks is wrong: {degree} at every vertex takes "
                f"{words[needed % 2]} number of horizontal sticks, but the pieces have "
                f"{words[given % 2]} number however they lie."
            )
    return None


def _side(ends: list[tuple[Point, Point]], cut: list[bool]) -> int | None:
    """The size of a set of vertices that exactly the cut sticks leave, if there is such a set."""
    exits: defaultdict[Point, list[tuple[Point, bool]]] = defaultdict(list)
    for (a, b), leaves in zip(ends, cut, strict=True):
        exits[a].append((b, leaves))
        exits[b].append((a, leaves))
    inside: dict[Point, bool] = {}
    for first in exits:
        inside.setdefault(first, False)
        reached = [first]
        for vertex in reached:
            for other, leaves in exits[vertex]:
                if other not in inside:
                    inside[other] = inside[vertex] != leaves
                    reached.append(other)
                elif inside[other] != (inside[vertex] != leaves):
                    return None
    return sum(inside.values())
