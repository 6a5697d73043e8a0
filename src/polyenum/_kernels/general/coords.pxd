# Where a cell lies in every orientation at once.
#
# `Coords` holds the coordinates of a cell in every orientation, and their negatives. Orientations
# share most, so there are few: six for hexagons. A `Frame` says which of them one orientation
# uses. The maxima over a shape's cells give the box of every orientation.
#
# Cost: a few vector instructions for each cell.

from libc.stdint cimport int8_t

from polyenum._kernels.general.lattice cimport MOST_CLASSES


cdef enum:
    LANES = 32  # coords are bytes, and loops over this many become vector instructions


cdef struct Coords:
    int8_t[LANES] of


cdef struct Frame:
    # For each axis: the coords towards the low and the high side, and their sum at one site.
    int[3] low
    int[3] high
    int[3] offset
    int[MOST_CLASSES] cls  # what each class becomes
    bint same_box  # as the frame before it, whatever the shape


cdef struct Cell:
    Coords coords
    int number  # in the region
    int cls  # its class


cdef inline void take_maxima(Coords* out, const Coords* a, const Coords* b) noexcept nogil:
    cdef Coords result
    cdef int lane
    for lane in range(LANES):
        result.of[lane] = a.of[lane] if a.of[lane] > b.of[lane] else b.of[lane]
    out[0] = result


cdef inline void add_coords(Coords* out, const Coords* a, const Coords* b) noexcept nogil:
    cdef Coords result
    cdef int lane
    for lane in range(LANES):
        result.of[lane] = a.of[lane] + b.of[lane]
    out[0] = result


cdef inline int side_of(const Frame* frame, const Coords* most, int axis) noexcept nogil:
    return most.of[frame.low[axis]] + most.of[frame.high[axis]] + frame.offset[axis]
