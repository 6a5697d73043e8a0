"""The properties that a sweep can find, from the few statistics that its states carry."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from polyenum._lattices import Lattice


class Found(NamedTuple):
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


class Derivation(NamedTuple):
    needs: set[str]  # "cycles", "holes", "site_perimeter", "box" or "degrees"
    value: Callable[[Found], int]


@cache
def derivations(lattice: Lattice) -> dict[str, Derivation]:
    found = {
        "width": Derivation({"box"}, lambda shape: shape.width),
        "height": Derivation({"box"}, lambda shape: shape.height),
        "is_tree": Derivation({"cycles"}, lambda shape: shape.cycles == 0),
        "is_snake": Derivation({"degrees"}, lambda shape: shape.is_snake),
    }
    if lattice.of_sticks:
        return {**found, "holes": Derivation({"cycles"}, lambda shape: shape.cycles)}
    found["site_perimeter"] = Derivation({"site_perimeter"}, lambda shape: shape.site_perimeter)
    if lattice.contact == 2:  # cells are joined just if they share a side
        found["holes"] = Derivation({"holes"}, lambda shape: shape.holes)
        found["perimeter"] = Derivation({"cycles"}, lambda shape: shape.perimeter)
    if lattice.contact == 2 and (lattice.of_squares or lattice.is_checkered):
        found["is_convex"] = Derivation(
            {"cycles", "box"}, lambda shape: shape.perimeter == 2 * (shape.width + shape.height)
        )
    return found


def carried(lattice: Lattice, names: Iterable[str]) -> set[str]:
    return {need for name in names for need in derivations(lattice)[name].needs}
