# Branch and bound on unions of placements.
#
# A node is a union of cells, with a number of cells to spare. Each shape that it does not yet
# contain has a list of the placements which lack no more than that. An empty list ends the node.
# Otherwise it branches on the list that promises the least work.
#
# Invariants: a placement that has had its branch is barred from those of its later siblings, so
# no union is met twice. A cell that alone would complete a barred placement is BANNED. A node
# sifts only the lists of the few shapes that were hardest to place, and borrows the rest.
#
# Cost: exponential in the cells to spare. A node reads each cell of the placements that it sifts.

from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t

from polyenum._kernels.common.bits cimport is_set
from polyenum._kernels.common.dealer cimport Dealer, goes_elsewhere


cdef enum:  # what a site of the grid adds to the cells that a placement lacks
    TAKEN = 0
    FREE = 1
    BANNED = 255  # more than any shape has cells

cdef enum:
    SIFTED = 8  # lists at each node below the root

cdef struct Placement:
    int32_t site  # of its first cell
    int32_t start  # of its cells in `offsets`
    int16_t size
    int16_t leads  # 0 if a symmetry of the root takes it to an earlier one
    int32_t lacks

cdef struct Choices:  # the placements of one shape
    const Placement* first
    int count
    double work

cdef struct Level:  # what a node keeps for its children
    Choices* shapes
    Placement* placements
    Placement* barred
    int pending  # shapes
    int bars

cdef struct Union:
    uint8_t* grid
    const int32_t* offsets  # the first is 0
    int order
    int32_t* cells  # of the union
    int size
    int32_t* banned
    int bans
    Level* levels  # the first is what the root is given
    double[BANNED] work  # below a branch, by the cells that it adds
    Dealer dealer
    const int64_t* stop
    void* found  # a list


cdef inline int sift(const Union* search, const Placement* given, int count,
                     Placement* kept) noexcept nogil:
    """Keep the placements that can still be completed. -1 if one is complete."""
    cdef int spare = min(search.order - search.size, BANNED - 1), total = 0, i, j, lacks
    cdef const uint8_t* grid
    cdef const int32_t* offsets
    for i in range(count):
        grid, offsets, lacks = search.grid + given[i].site, search.offsets + given[i].start, 0
        for j in range(given[i].size):
            lacks += grid[offsets[j]]
        if lacks == 0:
            return -1
        kept[total] = given[i]
        kept[total].lacks = lacks
        total += lacks <= spare
    return total


cdef inline void mark(Union* search, const Placement* placement, uint8_t state, int32_t* trail,
                      int* length) noexcept nogil:
    """Give the free cells of a placement a state, and add them to a trail."""
    cdef int i, site
    for i in range(placement.size):
        site = placement.site + search.offsets[placement.start + i]
        if search.grid[site] == FREE:
            search.grid[site], trail[length[0]] = state, site
            length[0] += 1


cdef inline void release(Union* search, const int32_t* trail, int* length,
                         int kept) noexcept nogil:
    while length[0] > kept:
        length[0] -= 1
        search.grid[trail[length[0]]] = FREE


cdef inline bint sift_shapes(Union* search, Level* above, Level* level, int most) noexcept nogil:
    """List the shapes that are not yet contained, hardest first. False if one cannot be."""
    cdef Placement* kept = level.placements
    cdef Choices options
    cdef int i, j, count
    level.pending = 0
    for i in range(above.pending):
        options, j = above.shapes[i], level.pending
        if level.pending < most:
            count = sift(search, options.first, options.count, kept)
            if count < 0:
                continue
            if count == 0:  # it may well end the next sibling too
                for j in range(i, 0, -1):
                    above.shapes[j] = above.shapes[j - 1]
                above.shapes[0] = options
                return False
            options = Choices(kept, count, 0)
            for j in range(count):
                options.work += search.work[kept[j].lacks]
            kept, j = kept + count, level.pending
            while j and level.shapes[j - 1].work > options.work:
                level.shapes[j] = level.shapes[j - 1]
                j -= 1
        level.shapes[j] = options
        level.pending += 1
    return True


cdef inline int report(const Union* search) except -1 with gil:
    (<list>search.found).append([search.cells[i] for i in range(search.size)])
    return 0


cdef inline int branch(Union* search, int depth, Choices options) except -1 nogil:
    """Add each placement in turn, from those that lack least: they bar the most."""
    cdef Level* level = &search.levels[depth + 1]
    cdef const Placement* placement
    cdef int size = search.size, lacks, i
    for lacks in range(1, min(search.order - size, options.first.size) + 1):
        for i in range(options.count):
            placement = &options.first[i]
            if placement.lacks != lacks:
                continue
            if is_set(search.stop):
                return 0
            if (depth or placement.leads) and not goes_elsewhere(&search.dealer, depth + 1):
                mark(search, placement, TAKEN, search.cells, &search.size)
                visit(search, depth + 1)
                release(search, search.cells, &search.size, size)
            level.barred[level.bars] = placement[0]
            level.bars += 1
    return 0


cdef inline int visit(Union* search, int depth) except -1 nogil:
    cdef Level* above = &search.levels[depth]
    cdef Level* level = above + 1
    cdef int bans = search.bans, i
    level.bars = sift(search, above.barred, above.bars, level.barred)
    if level.bars < 0:
        return 0
    for i in range(level.bars):
        if level.barred[i].lacks == 1:
            mark(search, &level.barred[i], BANNED, search.banned, &search.bans)
    if sift_shapes(search, above, level, SIFTED if depth else above.pending):
        if level.pending:
            branch(search, depth, level.shapes[0])
        else:
            report(search)
    release(search, search.banned, &search.bans, bans)
    return 0
