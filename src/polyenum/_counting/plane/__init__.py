"""The general automaton of the transfer matrix: any plane family, with statistics.

docs/plane-sweep.md has the method. These modules derive the automaton's tables from a lattice, each
building on those before it:

    gradings    a column and a row for each vertex
    grids       the lattice as a graph on columns and rows
    regions     the part of that graph which one sweep fills
    row         what deciding each cell of a row does to the frontier
    faces       the corners and neighbourhoods that each cell touches
    phases      all the different rows of a region, as the kernel's tables
    statistics  the properties that follow from what a state carries
    boxes       the columns and rows that filters leave possible
    strip       one automaton, and the shapes that its results stand for
    plans       the strips that a count needs
"""

from polyenum._counting.plane.plans import cost, is_swept, most_order, plan
from polyenum._counting.plane.statistics import derivations

__all__ = ["cost", "derivations", "is_swept", "most_order", "plan"]
