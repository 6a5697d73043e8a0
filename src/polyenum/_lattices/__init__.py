"""Lattices as data: one description for each family of shapes."""

from polyenum._lattices.families import FAMILIES, ONLY_COUNTED, SQUARE
from polyenum._lattices.family import NAMED, Family, FamilyLike, counted_lattice, lattice_of
from polyenum._lattices.lattice import FINE, Cell, CellType, Lattice, Point, Site

__all__ = [
    "FAMILIES",
    "FINE",
    "NAMED",
    "ONLY_COUNTED",
    "SQUARE",
    "Cell",
    "CellType",
    "Family",
    "FamilyLike",
    "Lattice",
    "Point",
    "Site",
    "counted_lattice",
    "lattice_of",
]
