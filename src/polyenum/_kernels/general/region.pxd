# The part of a lattice that a search can reach, numbered so that a link is a constant step.
#
# Cells are numbered in the order of a record's bits. Every fixed shape grows once from its first
# cell, the root, which is put at the origin; there is one for each class.
#
# Rows wrap round, but are longer than any path that a search follows. So the sites that it compares
# have different numbers, in the right order. Numbers start two longest steps before the origin.

from libc.limits cimport INT_MAX
from libc.stdint cimport int64_t
from libc.stdlib cimport abs

from polyenum._kernels.general.lattice cimport MOST_CLASSES, MOST_LINKS, NEIGHBOURS, Lattice, Site


cdef enum:
    MOST_CELLS = 64
    MOST_QUEUED = MOST_CELLS * MOST_LINKS + 1


cdef struct Region:
    int cells  # how many it has
    int origin  # the number of the first class's cell at the origin
    int longest  # no step is longer
    int classes  # of the lattice
    int degree  # the most neighbours of a cell
    bint flat  # no link changes z
    # A class with fewer neighbours is padded with steps to the cell itself, which is never free.
    int[MOST_CLASSES][MOST_LINKS] step
    int[MOST_CLASSES][MOST_LINKS] cls  # the class at the end of each step


cdef inline int make_region(Region* region, const Lattice* lattice, int order) except -1:
    cdef int cls, k, reach = 0
    cdef bint flat = True
    cdef Site link
    if not 1 <= order <= MOST_CELLS:
        raise ValueError("order out of range")
    for cls in range(lattice.classes):
        for k in range(lattice.lengths[cls][NEIGHBOURS]):
            link = lattice.links[cls][NEIGHBOURS][k]
            reach = max(reach, abs(link.x), abs(link.y), abs(link.z))
            flat = flat and link.z == 0
    cdef int64_t side = <int64_t>reach * (order + 2) + 1
    cdef double rows = <double>side * (1 if flat else side)
    if (reach + 1) * rows * lattice.classes * (order + 4) > INT_MAX:
        raise ValueError(f"the steps between cells are too long for a search of order {order}")
    region.classes, region.degree, region.flat = lattice.classes, lattice.degree, flat
    region.longest = (reach + 1) * <int>rows * lattice.classes
    region.origin, region.cells = 2 * region.longest, (order + 4) * region.longest
    for cls in range(lattice.classes):
        for k in range(lattice.degree):
            link = Site(0, 0, 0, cls)
            if k < lattice.lengths[cls][NEIGHBOURS]:
                link = lattice.links[cls][NEIGHBOURS][k]
            region.cls[cls][k] = link.cls
            region.step[cls][k] = (
                ((link.z * side + link.y) * side + link.x) * lattice.classes + link.cls - cls)
    return 0
