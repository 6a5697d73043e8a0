"""The search for a figure that each of two shapes tiles, on any lattice.

Two partial tilings, one by each shape, grow over each other from one copy of the first shape. A
cell that only one of them covers is *open*. A node takes the open cell that the fewest copies can
close, and tries each. When no cell is open, both tile the same figure. A smallest figure is always
reached, since its copies hang together by their overlaps: otherwise a part of it would do.

Cells are numbers modulo a power of two, whose lowest bits are the class. The caller makes that
power so large that no two cells within reach get one number.

Invariant: the two tilings together cover at most `area` cells, which bounds the depth.

Cost: a node tries each placement over each open cell, and the nodes grow some tenfold with each
copy. The memory is a byte for each number.
"""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.stdlib cimport calloc, free

from polyenum._kernels.common.bits cimport is_set
from polyenum._kernels.common.constants cimport STOP
from polyenum._kernels.common.dealer cimport Dealer, goes_elsewhere


cdef struct PartialTiling:
    int size  # of its shape
    const int32_t* starts  # for each class of cell, its first placement
    const uint32_t* steps  # for each placement, from the cell that it covers to each of its cells
    uint32_t* cells  # of its copies, in the order they were laid
    int laid  # cells


cdef struct Overlay:
    PartialTiling[2] tilings
    uint8_t* covered  # for each number, a bit for each tiling
    uint32_t mask  # of a number
    uint32_t class_mask
    int room  # the cells that the figure may still gain
    Dealer dealer
    const int64_t* stop


cdef inline bint fits(const Overlay* overlay, int side, uint32_t cell, int number) noexcept nogil:
    cdef int i, new = 0, size = overlay.tilings[side].size
    cdef const uint32_t* steps = overlay.tilings[side].steps + <size_t>number * size
    cdef uint8_t covered, every = 0
    for i in range(size):
        covered = overlay.covered[(cell + steps[i]) & overlay.mask]
        every |= covered
        new += covered == 0
    return not every >> side & 1 and new <= overlay.room


cdef inline void lay(Overlay* overlay, int side, uint32_t cell, int number) noexcept nogil:
    cdef PartialTiling* tiling = &overlay.tilings[side]
    cdef uint32_t own
    cdef int i
    for i in range(tiling.size):
        own = (cell + tiling.steps[<size_t>number * tiling.size + i]) & overlay.mask
        overlay.room -= overlay.covered[own] == 0
        overlay.covered[own] |= 1 << side
        tiling.cells[tiling.laid + i] = own
    tiling.laid += tiling.size


cdef inline void lift(Overlay* overlay, int side) noexcept nogil:
    cdef PartialTiling* tiling = &overlay.tilings[side]
    cdef int i
    tiling.laid -= tiling.size
    for i in range(tiling.laid, tiling.laid + tiling.size):
        overlay.covered[tiling.cells[i]] ^= 1 << side
        overlay.room += overlay.covered[tiling.cells[i]] == 0


cdef inline int closings(const Overlay* overlay, int side, uint32_t cell, int most) noexcept nogil:
    """The copies that can cover a cell, or `most` if that is less."""
    cdef const int32_t* starts = overlay.tilings[side].starts + (cell & overlay.class_mask)
    cdef int number, count = 0
    for number in range(starts[0], starts[1]):
        count += fits(overlay, side, cell, number)
        if count == most:
            break
    return count


cdef bint close(Overlay* overlay, int depth) noexcept nogil:
    """Return whether the tilings can be made to cover one figure, and if so leave them so."""
    cdef int i, other, count, side = -1, fewest = 1 << 30
    cdef uint32_t own, cell = 0
    for other in range(2):
        for i in range(overlay.tilings[other].laid):
            own = overlay.tilings[other].cells[i]
            if overlay.covered[own] != 3:
                count = closings(overlay, 1 - other, own, fewest)
                if count == 0:
                    return False
                if count < fewest:
                    fewest, side, cell = count, 1 - other, own
    if side < 0:
        return True
    cdef const int32_t* starts = overlay.tilings[side].starts + (cell & overlay.class_mask)
    for i in range(starts[0], starts[1]):
        if is_set(overlay.stop):
            break
        if fits(overlay, side, cell, i) and not goes_elsewhere(&overlay.dealer, depth):
            lay(overlay, side, cell, i)
            if close(overlay, depth + 1):
                return True
            lift(overlay, side)
    return False


def search(tables, uint32_t numbers, uint32_t classes, uint32_t origin, int area, share,
           const int64_t[::1] control):
    """The cells of each tiling's copies, or None if the share has no figure of at most that area.

    `tables` holds each tiling's starts and steps. The first copy is the first placement over the
    `origin`. `numbers` and `classes` are powers of two.
    """
    cdef Overlay overlay
    cdef const int32_t[::1] starts
    cdef const uint32_t[:, ::1] steps
    cdef int side
    cdef bint found
    overlay.mask, overlay.class_mask, overlay.room = numbers - 1, classes - 1, area
    overlay.dealer, overlay.stop = Dealer(share[0], share[1], share[2], 0), &control[STOP]
    overlay.covered = <uint8_t*>calloc(numbers, 1)
    cdef uint32_t* cells = <uint32_t*>calloc(2 * <size_t>area, sizeof(uint32_t))
    try:
        if overlay.covered == NULL or cells == NULL:
            raise MemoryError()
        for side in range(2):
            starts, steps = tables[side]
            if starts.shape[0] != classes + 1 or steps.shape[1] > area:
                raise ValueError("the tables belong to another search")
            overlay.tilings[side] = PartialTiling(steps.shape[1], &starts[0], &steps[0, 0],
                                                  cells + side * area, 0)
        lay(&overlay, 0, origin, overlay.tilings[0].starts[origin & overlay.class_mask])
        with nogil:
            found = close(&overlay, 1)
        if not found:
            return None
        return [[cell for cell in tiling.cells[:tiling.laid]] for tiling in overlay.tilings]
    finally:
        free(overlay.covered)
        free(cells)
