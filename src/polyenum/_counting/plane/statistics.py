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

    lattice: Lattice
    size: int
    cycles: int
    holes: int
    site_perimeter: int
    width: int
    height: int
    is_snake: bool

    @property
    def perimeter(self) -> int:
        return self.size * len(self.lattice.tiles[0]) - 2 * (self.size - 1 + self.cycles)

    @property
    def is_convex(self) -> bool:
        return self.perimeter == 2 * (self.width + self.height)


class Derivation(NamedTuple):
    """How a property follows from the statistics that it `needs` a state to carry."""

    needs: set[str]  # "cycles", "holes", "site_perimeter", "box" or "degrees"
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
        if lattice.joins_by_sides:
            found["holes"] = Derivation({"holes"}, lambda shape: shape.holes)
            found["is_convex"] = Derivation({"cycles", "box"}, lambda shape: shape.is_convex)
    if not cells_are_edges(lattice) and cycles.settles(lattice, ["perimeter"]):
        found["perimeter"] = Derivation({"cycles"}, lambda shape: shape.perimeter)
    return {name: found[name] for name in properties_of(lattice) if name in found}


def carried(lattice: Lattice, names: Iterable[str]) -> set[str]:
    """The statistics that a state must carry for these properties."""
    return {need for name in names for need in derivations(lattice)[name].needs}
