# Redelmeier's count of fixed shapes on any lattice, with the last three levels by formula.
#
# At a node with u untried cells, write f for a site's free neighbours and a for its untried ones.
# The descendants three levels down, by the number of untried cells among their three new ones:
#
#   three  C(u, 3)
#   two    each free cell c gives a_c (u - 1) - C(a_c, 2)
#   one    each untried cell v gives C(f_v, 2), plus f_c for each free neighbour c, less 2 for
#          each two such neighbours that touch, since a triangle has three spanning trees
#
# So a free neighbour c of v adds (u - 1) + (2 f_c - a_c + 1) / 2, and sites keep that bracket.
#
# Invariant: `score` is 2 f - a + 1 at every site within reach.
#
# Cost: one visit to each fixed shape three cells short of the order, each linear in the links of
# its untried cells. Memory is two bytes a site of the region.

from libc.stdint cimport int8_t, int64_t, uint32_t, uint64_t
from libc.string cimport memset

from polyenum._kernels.common.bits cimport is_set, popcount
from polyenum._kernels.common.dealer cimport Dealer, goes_elsewhere
from polyenum._kernels.general.lattice cimport MOST_CLASSES, MOST_LINKS
from polyenum._kernels.general.region cimport MOST_QUEUED, Region


cdef enum:
    GENERAL_BY_FORMULA = 3
    GENERAL_REPORTED = 4  # levels in the subtrees whose ends move the progress bar


cdef struct Entry:
    int cell  # its number in the region
    int cls  # its class


cdef struct GeneralCounter:
    Region region  # the sites within reach
    int order  # the cells of a finished shape
    int last_visited  # the size at which the formula takes over, or the order for tiny shapes
    Dealer dealer  # of the nodes, to the shares
    bint has_triangles  # some two neighbours of a cell touch
    const int64_t* stop  # the control word that ends the run
    int64_t* work  # the control word for progress
    int64_t nodes  # at which the formula was used, not yet reported
    int8_t* is_free  # all ones, or 0
    int8_t* score  # 2 f - a + 1, by site
    uint32_t[MOST_CLASSES][MOST_LINKS] touching  # for each neighbour, the earlier that it touches
    Entry[MOST_QUEUED] queue  # the untried cells of the node and its ancestors


cdef inline void tell_neighbours(GeneralCounter* counter, Entry entry, int change) noexcept nogil:
    cdef int8_t* score = counter.score + entry.cell
    cdef const int* step = counter.region.step[entry.cls]
    cdef int k
    for k in range(counter.region.degree):
        score[step[k]] += change


cdef inline int64_t last_levels(const GeneralCounter* counter, int first, int end) noexcept nogil:
    cdef int64_t u = end - first, doubled = 0
    cdef const int8_t* is_free
    cdef const int8_t* score
    cdef const int* step
    cdef int i, k, f, free, scores, cls
    cdef uint32_t seen
    for i in range(first, end):
        is_free = counter.is_free + counter.queue[i].cell
        score = counter.score + counter.queue[i].cell
        cls = counter.queue[i].cls
        step = counter.region.step[cls]
        f, scores, seen = 0, 0, 0
        for k in range(counter.region.degree):
            free = is_free[step[k]]
            f -= free
            scores += free & score[step[k]]
            if counter.has_triangles:
                scores -= 4 * popcount(seen & counter.touching[cls][k] & <uint32_t>free)
                seen |= <uint32_t>free & <uint32_t>1 << k
        doubled += scores + f * (2 * (u - 1) + f - 1)
    return doubled // 2 + u * (u - 1) * (u - 2) // 6


cdef inline uint64_t count_below(GeneralCounter* counter, int size, int first,
                                 int end) noexcept nogil:
    """The descendants of a node whose untried cells are queue[first:end]."""
    cdef uint64_t total = 0
    cdef Entry entry
    cdef int i, j, k, cell, new_end
    cdef const int* step
    cdef const int* classes
    cdef int8_t* is_free = counter.is_free  # or each byte written would have it read again
    if size == counter.order:
        return 1
    if size == counter.last_visited:
        counter.nodes += 1
        return last_levels(counter, first, end)
    if is_set(counter.stop):
        return 0
    for i in range(first, end):
        entry = counter.queue[i]
        tell_neighbours(counter, entry, 1)
        if goes_elsewhere(&counter.dealer, size + 1):
            continue
        new_end = end
        step, classes = counter.region.step[entry.cls], counter.region.cls[entry.cls]
        for k in range(counter.region.degree):
            cell = entry.cell + step[k]
            counter.queue[new_end] = Entry(cell, classes[k])
            new_end -= is_free[cell]
            is_free[cell] = 0
        for j in range(end, new_end):
            tell_neighbours(counter, counter.queue[j], -3)
        total += count_below(counter, size + 1, i + 1, new_end)
        for j in range(end, new_end):
            is_free[counter.queue[j].cell] = -1
            tell_neighbours(counter, counter.queue[j], 3)
    for i in range(first, end):
        tell_neighbours(counter, counter.queue[i], -1)
    if size == counter.last_visited - GENERAL_REPORTED:
        counter.work[0] += counter.nodes
        counter.nodes = 0
    return total


cdef inline void find_triangles(GeneralCounter* counter) noexcept nogil:
    cdef const Region* region = &counter.region
    cdef int cls, a, b, k, onward
    for cls in range(region.classes):
        for a in range(region.degree):
            for b in range(a if region.step[cls][a] else 0):
                for k in range(region.degree):
                    onward = region.step[region.cls[cls][a]][k]
                    if region.step[cls][a] + onward == region.step[cls][b]:
                        counter.touching[cls][a] |= <uint32_t>1 << b
                        counter.has_triangles = True


cdef inline void free_from_origin(GeneralCounter* counter) noexcept nogil:
    cdef const Region* region = &counter.region
    cdef int cell, cls, k, score
    memset(counter.is_free + region.origin, -1, region.cells - region.origin)
    for cls in range(region.classes):
        score = 1
        for k in range(region.degree):
            score += 2 * (region.step[cls][k] != 0)
        for cell in range(region.cells // region.classes):
            counter.score[cell * region.classes + cls] = score
    for cell in range(region.origin - region.longest, region.origin):
        tell_neighbours(counter, Entry(cell, cell % region.classes), -2)


cdef inline uint64_t count_from(GeneralCounter* counter, int root_class) noexcept nogil:
    """The classes must come in order, since a root is never free again."""
    cdef Entry root = Entry(counter.region.origin + root_class, root_class)
    counter.queue[0], counter.is_free[root.cell] = root, 0
    tell_neighbours(counter, root, -3)
    cdef uint64_t total = count_below(counter, 0, 0, 1)
    tell_neighbours(counter, root, 1)
    return total
