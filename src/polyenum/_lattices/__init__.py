"""Lattices as data: one description for each family of shapes."""

from polyenum._lattices.families import FAMILIES, SQUARE, lattice_of
from polyenum._lattices.lattice import Cell, CellType, Lattice, Point, Site

__all__ = ["FAMILIES", "SQUARE", "Cell", "CellType", "Lattice", "Point", "Site", "lattice_of"]
