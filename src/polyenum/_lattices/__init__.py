"""Lattices as data: one description for each family of shapes."""

from polyenum._lattices.families import FAMILIES, ONLY_COUNTED, SQUARE, counted_lattice, lattice_of
from polyenum._lattices.lattice import Cell, CellType, Lattice, Point, Site

__all__ = [
    "FAMILIES",
    "ONLY_COUNTED",
    "SQUARE",
    "Cell",
    "CellType",
    "Lattice",
    "Point",
    "Site",
    "counted_lattice",
    "lattice_of",
]
