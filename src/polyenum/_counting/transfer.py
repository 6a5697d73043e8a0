"""Plans that count by transfer matrices the fixed shapes that a group leaves unchanged.

Plain polyominoes have automata of their own, which are several times as fast as the general one.
"""

from __future__ import annotations

from dataclasses import dataclass

from polyenum._counting import forecast, plane, redelmeier
from polyenum._counting.plan import Plan, Statistics
from polyenum._kernels.sweep import _square
from polyenum._lattices import SQUARE, Lattice
from polyenum._lattices.symmetry import SQUARE_GROUPS, Group, Symmetry, conjugates

MOST_ORDER = 76  # the widest strip whose frontier fits its slots

AUTOMATA: dict[str, type[_square.Fixed]] = {
    "fixed": _square.Fixed,
    "half-turn": _square.HalfTurn,
    "axis": _square.AxisMirror,
    "tall-diagonal": _square.TallDiagonalMirror,
    "wide-diagonal": _square.WideDiagonalMirror,
}


@dataclass(frozen=True)
class SquareStrip:
    form: str  # a key of AUTOMATA
    order: int
    width: int
    scale: int = 1  # the cells of a shape that each swept cell stands for

    def automaton(self) -> _square.Fixed:
        return AUTOMATA[self.form](self.order, self.width)

    def fingerprint(self) -> None:
        """Its automaton has no tables."""

    def shapes(self, rows: int, found: int, size: int) -> list[tuple[tuple[int, ...], int]]:
        least = (self.width - 1) // 2 if self.form == "half-turn" else self.width
        # A tall box stands for a wide one too, unless those have an automaton of their own.
        copies = (rows >= least) + (rows > least and not self.form.endswith("diagonal"))
        return [((self.scale * size,), copies)]


def _has_own_automata(lattice: Lattice, names: tuple[str, ...]) -> bool:
    """The one switch between the polyominoes' automata, for plain counts, and the general one."""
    return lattice is SQUARE and not names


def serves(lattice: Lattice, names: tuple[str, ...]) -> bool:
    if lattice.dimension != 2 or not set(names) <= set(plane.derivations(lattice)):
        return False
    return most_order(lattice, Statistics(names)) > 0


def most_order(lattice: Lattice, statistics: Statistics) -> int:
    """It is higher if the filters keep shapes in a narrow box."""
    if _has_own_automata(lattice, statistics.names):
        return MOST_ORDER
    return plane.most_order(lattice, statistics)


def cost(lattice: Lattice, group: Group, orders: range, statistics: Statistics) -> float:
    """About how many seconds of one core `plan` and its tasks take."""
    if not plane.is_swept(lattice, group, statistics.names):
        return redelmeier.cost(lattice, group, orders, statistics)
    if not _has_own_automata(lattice, statistics.names):
        return plane.cost(lattice, group, orders, statistics)
    return 4e-4 * orders[-1] + float(5e-6 * (1.48 if len(group) == 1 else 1.38) ** orders[-1])


def plan(lattice: Lattice, group: Group, orders: range, statistics: Statistics) -> Plan:
    """Tasks whose rows are an order, the statistics and a count."""
    if not plane.is_swept(lattice, group, statistics.names):
        return redelmeier.plan(lattice, group, orders, statistics)
    if not _has_own_automata(lattice, statistics.names):
        return plane.plan(lattice, group, orders, statistics)
    order = orders[-1]
    alike = conjugates(group, lattice.group)
    match next(name for name, (_, model) in SQUARE_GROUPS.items() if model in alike):
        case Symmetry.NONE:
            return _strips("fixed", order)
        case Symmetry.HALF_TURN:
            return _strips("half-turn", order)
        case Symmetry.DIAGONAL_MIRROR:
            return _strips("tall-diagonal", order) + _strips("wide-diagonal", order)
    # If an axis mirror lies between cells, either side is any fixed polyomino.
    return _strips("axis", order) + _strips("fixed", order // 2, scale=2)


def _strips(form: str, order: int, scale: int = 1) -> Plan:
    def strips(order: int) -> list[SquareStrip]:
        widest = (order + 1) // 2 if form.endswith("diagonal") else order
        return [SquareStrip(form, order, width, scale) for width in range(1, widest + 1)]

    return forecast.plan(strips, order, symmetric=form != "fixed")
