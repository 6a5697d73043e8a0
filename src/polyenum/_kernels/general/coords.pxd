# Where a cell lies in every orientation at once.
#
# `Coords` holds the coordinates of a cell in every orientation, and their negatives. Orientations
# share most, so there are few: six for hexagons. A `Frame` says which of them one orientation
# uses. The maxima over a shape's cells give the box of every orientation.
#
# Cost: a few vector instructions for each cell and each block of coords that is in use.

from libc.stdint cimport int16_t, uint8_t
from libc.string cimport memcpy

from polyenum._kernels.general.lattice cimport MOST_CLASSES


cdef enum:
    LANES = 64  # twelve moves of a tiling give at most four each, and one more serves for z
    BLOCK = 16  # enough for most lattices; loops over this many become vector instructions


cdef struct Coords:
    int16_t[LANES] of


cdef struct Frame:
    # For each axis: the coords towards the low and the high side, and their sum at one site.
    int[3] low
    int[3] high
    int[3] offset
    uint8_t[MOST_CLASSES] cls  # what each class becomes
    bint same_box  # as the frame before it, whatever the shape


cdef struct Cell:
    Coords coords
    int number  # in the region
    int cls  # its class
    int[2] padding  # so that no vector straddles two cache lines


cdef inline void block_maxima(int16_t* out, const int16_t* a, const int16_t* b) noexcept nogil:
    cdef int16_t[BLOCK] result
    cdef int lane
    for lane in range(BLOCK):
        result[lane] = a[lane] if a[lane] > b[lane] else b[lane]
    memcpy(out, result, sizeof(result))


cdef inline void block_sums(int16_t* out, const int16_t* a, const int16_t* b) noexcept nogil:
    cdef int16_t[BLOCK] result
    cdef int lane
    for lane in range(BLOCK):
        result[lane] = a[lane] + b[lane]
    memcpy(out, result, sizeof(result))


cdef inline void take_maxima(Coords* out, const Coords* a, const Coords* b,
                             int lanes) noexcept nogil:
    cdef Py_ssize_t start = BLOCK
    block_maxima(out.of, a.of, b.of)
    while start < lanes:
        block_maxima(&out.of[start], &a.of[start], &b.of[start])
        start += BLOCK


cdef inline void add_coords(Coords* out, const Coords* a, const Coords* b,
                            int lanes) noexcept nogil:
    cdef Py_ssize_t start = BLOCK
    block_sums(out.of, a.of, b.of)
    while start < lanes:
        block_sums(&out.of[start], &a.of[start], &b.of[start])
        start += BLOCK


cdef inline int side_of(const Frame* frame, const Coords* most, int axis) noexcept nogil:
    return most.of[frame.low[axis]] + most.of[frame.high[axis]] + frame.offset[axis]
