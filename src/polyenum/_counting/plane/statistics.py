"""The properties that a sweep can find, from the few statistics that its states carry."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from polyenum._counting import cycles
from polyenum._counting.plane.grids import cells_are_edges, is_regular
from polyenum._lattices import Lattice
from polyenum._properties.table import properties_of


class SweptShape(NamedTuple):
    """What a sweep knows of the shapes that end in one state."""

    cycles: int
    holes: int
    perimeter: int
    site_perimeter: int
    width: int
    height: int
    is_snake: bool

    @property
    def is_convex(self) -> bool:
        return self.perimeter == 2 * (self.width + self.height)


class Derivation(NamedTuple):
    """How a property follows from the statistics that it `needs` a state to carry."""

    needs: set[str]  # "cycles", "holes", "perimeter", "site_perimeter", "box" or "degrees"
    value: Callable[[SweptShape], int]


@cache
def derivations(lattice: Lattice) -> dict[str, Derivation]:
    """The properties of the lattice that a sweep can find."""
    found = {
        "width": Derivation({"box"}, lambda shape: shape.width),
        "height": Derivation({"box"}, lambda shape: shape.height),
        "is_tree": Derivation({"cycles"}, lambda shape: shape.cycles == 0),
        "is_snake": Derivation({"degrees"}, lambda shape: shape.is_snake),
    }
    if cells_are_edges(lattice):
        found["holes"] = Derivation({"cycles"}, lambda shape: shape.cycles)
    elif is_regular(lattice):
        found["site_perimeter"] = Derivation({"site_perimeter"}, lambda shape: shape.site_perimeter)
        found["holes"] = Derivation({"holes"}, lambda shape: shape.holes)
        if lattice.joins_by_sides:
            found["is_convex"] = Derivation({"perimeter", "box"}, lambda shape: shape.is_convex)
    if not cells_are_edges(lattice) and (
        is_regular(lattice) or cycles.settles(lattice, ["perimeter"])
    ):
        found["perimeter"] = Derivation({"perimeter"}, lambda shape: shape.perimeter)
    return {name: found[name] for name in properties_of(lattice) if name in found}


def carried(lattice: Lattice, names: Iterable[str], outlined: bool = False) -> tuple[str, ...]:
    """The statistics that a state must carry for these properties.

    Cycles stand in for the perimeter where they can, since most shapes have few. If shapes are
    `outlined`, which is to say that their perimeter is short, it is carried itself, and on a
    straight grid if there is one.
    """
    needs = {need for name in names for need in derivations(lattice)[name].needs}
    if outlined:
        needs.update(["box"] * ("width" in derivations(lattice)))
    elif "perimeter" in needs and cycles.settles(lattice, ["perimeter"]):
        needs = needs - {"perimeter"} | {"cycles"}
    return tuple(sorted(needs))
