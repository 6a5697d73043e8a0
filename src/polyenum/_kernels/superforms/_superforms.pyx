"""The kernel for superforms. `search.pxd` has its idea; _studies/superforms.py makes its tables."""

from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy

from polyenum._kernels.common.constants cimport STOP
from polyenum._kernels.common.dealer cimport Dealer
from polyenum._kernels.superforms.search cimport (
    BANNED, Level, Choices, Placement, Union, visit,
)


def unions(const uint8_t[::1] grid, const int32_t[::1] root, const int32_t[::1] offsets,
           const uint8_t[::1] placements, const int64_t[::1] ends, int order, int deal_depth,
           int share, int shares, const int64_t[::1] control):
    """One share of the unions of at most `order` cells, each as a list of sites.

    `placements` has the bytes of those of each shape in turn, and `ends` says where each shape's
    end. None may leave the grid.
    """
    cdef Union search
    cdef list found = []
    cdef Py_ssize_t i, start = 0, shapes = ends.shape[0], levels = order - root.shape[0] + 2
    cdef Py_ssize_t room = ends[shapes - 1]
    cdef Py_ssize_t each = shapes * sizeof(Choices) + 2 * room * sizeof(Placement)
    if not (0 <= share < shares and levels >= 2):
        raise ValueError("share or order out of range")
    search.levels = <Level*>malloc(
        levels * (sizeof(Level) + each) + (order + room) * sizeof(int32_t) + grid.shape[0])
    if search.levels == NULL:
        raise MemoryError()
    cdef char* block = <char*>(search.levels + levels)
    for i in range(levels):
        search.levels[i].shapes = <Choices*>(block + i * each)
        search.levels[i].placements = <Placement*>(search.levels[i].shapes + shapes)
        search.levels[i].barred = search.levels[i].placements + room
    search.cells = <int32_t*>(block + levels * each)
    search.banned = search.cells + order
    search.grid = <uint8_t*>(search.banned + room)
    memcpy(search.grid, &grid[0], grid.shape[0])
    memcpy(search.cells, &root[0], root.shape[0] * sizeof(int32_t))
    search.levels.pending, search.levels.bars = shapes, 0
    for i in range(shapes):
        search.levels.shapes[i] = Choices(
            <const Placement*>&placements[0] + start, ends[i] - start, 0)
        start = ends[i]
    for i in range(BANNED):
        search.work[i] = search.work[i - 1] / 4 if i else 1
    search.offsets = &offsets[0]
    search.order, search.size, search.bans = order, root.shape[0], 0
    search.dealer, search.stop = Dealer(deal_depth, share, shares, 0), &control[STOP]
    search.found = <void*>found
    try:
        with nogil:
            visit(&search, 0)
    finally:
        free(search.levels)
    return found
