# Finds a hole in a patch, and the copies to blame for it.
#
# A hole is a bounded region of gaps, which join by their sides. Its walls are to blame, and
# whatever keeps one of its cells from being covered.
#
# Invariant: a cell that an earlier flood of the same test has seen is in no hole that matters.
#
# Cost: a test floods each gap in the patch's box at most once.

from libc.stdint cimport int64_t, uint64_t

from polyenum._kernels.common.budget cimport reserve
from polyenum._kernels.rings.patch cimport (
    Cell, Copy, Patch, Site, blame, cell_at, explain, halo_site, latest, shifted, sift,
)


cdef struct Test:
    int least  # copies of less need count as gaps
    int64_t most  # a region with more cells is left alone
    int low, high  # a site with an x or a y outside these is outside the patch
    int64_t floods  # before the test


cdef inline Site beside(const Patch* patch, Site site, int side) noexcept nogil:
    return shifted(patch.tables.beside[site.cls * patch.tables.sides + side], site.x, site.y)


cdef inline bint is_gap(const Patch* patch, const Cell* cell, int least) noexcept nogil:
    return not cell.copy or (least and latest(patch, cell.copy - 1).need < least)


cdef inline int flood(Patch* patch, const Test* test, Site seed) noexcept nogil:
    """The size of the hole round a site, or 0. Its sites are left in the scratch block."""
    cdef int i, done = 0, size = 1, sides = patch.tables.sides
    cdef Cell* cell = cell_at(patch, seed)
    cdef Site site, other
    if cell.seen > test.floods or not is_gap(patch, cell, test.least):
        return 0
    patch.floods += 1
    cell.seen = patch.floods
    while done < size:
        if not reserve(&patch.budget, &patch.scratch, (size + sides) * sizeof(Site)):
            return 0
        (<Site*>patch.scratch.data)[0] = seed
        site, done = (<Site*>patch.scratch.data)[done], done + 1
        if size > test.most or min(site.x, site.y) < test.low or max(site.x, site.y) > test.high:
            return 0
        patch.work += 4 * sides
        for i in range(sides):
            other = beside(patch, site, i)
            cell = cell_at(patch, other)
            if cell.seen != patch.floods and is_gap(patch, cell, test.least):
                if cell.seen > test.floods:
                    return 0
                cell.seen = patch.floods
                (<Site*>patch.scratch.data)[size] = other
                size += 1
    return size


cdef inline void blame_walls(Patch* patch, int size, int least) noexcept nogil:
    cdef int i, j, sides = patch.tables.sides
    cdef const Cell* cell
    cdef Site site
    for i in range(size):
        site = (<Site*>patch.scratch.data)[i]
        for j in range(sides):
            cell = cell_at(patch, beside(patch, site, j))
            if not is_gap(patch, cell, least):
                blame(patch, cell.copy - 1)


cdef inline bint closes_small_hole(Patch* patch, uint64_t* bits) noexcept nogil:
    """Whether the last copy closes a small hole that cannot be filled. `bits` is room for a
    cell's."""
    cdef Test test = Test(0, patch.tables.size, patch.tables.reach,
                          patch.side - 1 - patch.tables.reach, patch.floods)
    cdef Copy place = latest(patch, patch.depth).place
    cdef int i, size
    cdef Site seed
    for i in range(patch.tables.halo):
        seed = halo_site(&patch.tables, place, i)
        size = flood(patch, &test, seed)
        if size and not sift(patch, seed, bits):
            blame_walls(patch, size, 0)
            explain(patch, seed, 0)
            return True
    return False


cdef inline bint has_hole(Patch* patch, int least) noexcept nogil:
    """Whether the copies of some least need leave a hole, in a patch that has no goal left."""
    cdef Test test = Test(least, <int64_t>1 << 62, patch.side, 0, patch.floods)
    cdef int copy, inner, i, size, margin = 2 * patch.tables.reach
    cdef Copy place
    cdef Site seed
    for copy in range(patch.depth + 1):
        place = latest(patch, copy).place
        test.low = min(test.low, place.x - margin, place.y - margin)
        test.high = max(test.high, max(place.x, place.y) + patch.tables.span + margin)
    for copy in range(patch.depth + 1):
        for i in range(patch.tables.halo if latest(patch, copy).need == least else 0):
            seed = halo_site(&patch.tables, latest(patch, copy).place, i)
            size = flood(patch, &test, seed)
            if size:
                blame_walls(patch, size, least)
                if not explain(patch, seed, least) or least:
                    # The inner rings keep the walls in this ring, and what would fit out of it.
                    for inner in range(patch.depth + 1):
                        if latest(patch, inner).need > least:
                            blame(patch, inner)
                return True
    return False
