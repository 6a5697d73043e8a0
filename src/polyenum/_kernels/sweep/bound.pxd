# A lower bound on the cells that a frontier still needs. docs/transfer-matrix.md proves it.
#
# Every step to a neighbour moves one column and one row. So joining two frontier cells costs a
# cell for each column between them, and reaching a wall costs its distance. That is the base.
# Rows that are still needed cost more only if those bridges and staircases cannot climb them.
#
# The cells yet to be added form connected *pieces*. The one that climbs highest hangs from frontier
# cells p <= q, and may also run out to either wall. The rows that it climbs for free are a term for
# p and a term for q, less the waste between them. So one scan of the slots finds the best p and q.
#
# One state's brackets would mispredict every branch. So BATCH states are scanned side by side, each
# in a *lane* of byte arrays, and a compiler turns each loop over lanes into vector code. A *mask*
# is 255 for true and 0 for false. Here slot j has column 2 j, or 2 j + 1 once it is decided.
#
# Invariant: a sum is at most the rows, the width and twice the slots together, which fits a byte.
#
# Cost: the slots times the deepest nesting for the base, and the slots for each number of rows.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from polyenum._kernels.common.lanes cimport has_lanes, recompiled
from polyenum._kernels.sweep.frontier cimport LEFT_WALL, ODD_ROW, RIGHT_WALL, SLOTS, Frontier
from polyenum._kernels.sweep.limits cimport BATCH


cdef enum:
    FIELD_BYTES = SLOTS >> 3
    NO_SLOT = 255

ctypedef uint8_t[BATCH] Lanes


cdef struct Survey:  # of a batch of frontiers
    int slots
    int position  # the slots before it are decided
    Lanes[FIELD_BYTES] occupied_bits
    Lanes[FIELD_BYTES] earlier_bits
    Lanes[FIELD_BYTES] later_bits
    Lanes flags
    Lanes unbroken  # the slot that ends a cycle with no open gap, or NO_SLOT
    # `survey` finds the rest.
    Lanes bridges  # the columns in a cheapest set of gaps that joins the components
    Lanes left  # the columns to that wall, or 0 once it is touched
    Lanes right
    Lanes first  # the columns of the outermost cells
    Lanes last
    Lanes[SLOTS] occupied  # a mask
    Lanes[SLOTS] closes  # a mask: a cycle ends at this cell
    Lanes[SLOTS] gap  # the width of the one before this cell
    Lanes[SLOTS] depth  # the brackets over that gap
    Lanes[SLOTS] waste  # at least what it costs to insist on bridging it


cdef inline uint8_t lesser(uint8_t a, uint8_t b) noexcept nogil:
    return a if a < b else b


cdef inline uint8_t greater(uint8_t a, uint8_t b) noexcept nogil:
    return a if a > b else b


cdef inline uint8_t excess(uint8_t a, uint8_t b) noexcept nogil:
    """a - b, or 0 if that is negative."""
    return greater(a, b) - b


cdef inline uint8_t same(uint8_t a, uint8_t b) noexcept nogil:
    return 255 if a == b else 0


cdef inline uint8_t has(uint8_t bits, uint8_t one) noexcept nogil:
    return same(bits & one, one)


cdef inline void begin_survey(Survey* cells, int slots, int position) noexcept nogil:
    """Put an empty frontier in each lane."""
    cdef int i, lane
    cells.slots, cells.position = slots, position
    for i in range((slots + 7) >> 3):
        for lane in range(BATCH):
            cells.occupied_bits[i][lane] = cells.earlier_bits[i][lane] = 0
            cells.later_bits[i][lane] = 0
    for lane in range(BATCH):
        cells.flags[lane], cells.unbroken[lane] = 0, NO_SLOT


cdef inline void put_in_lane(Survey* cells, int lane, const Frontier* state,
                             int slots) noexcept nogil:
    cdef int i
    for i in range(FIELD_BYTES):
        if 8 * i < slots:
            cells.occupied_bits[i][lane] = <uint8_t>(state.occupied >> 8 * i)
            cells.earlier_bits[i][lane] = <uint8_t>(state.earlier >> 8 * i)
            cells.later_bits[i][lane] = <uint8_t>(state.later >> 8 * i)
    cells.flags[lane] = <uint8_t>state.flags


cdef inline int find_gaps(Survey* cells) noexcept nogil:
    """Measure the gaps as if all were bridged. Return the greatest depth of any."""
    cdef Lanes depth, deepest, begun
    cdef uint8_t one, column, occupied, closes, gap, most = 0
    cdef int slot, lane
    for lane in range(BATCH):
        depth[lane] = deepest[lane] = begun[lane] = 0
        cells.bridges[lane] = cells.first[lane] = cells.last[lane] = 0
    for slot in range(cells.slots):
        one, column = 1 << (slot & 7), 2 * slot + (slot < cells.position)
        for lane in range(BATCH):
            occupied = has(cells.occupied_bits[slot >> 3][lane], one)
            closes = has(cells.earlier_bits[slot >> 3][lane], one)
            gap = <uint8_t>(column - 1 - cells.last[lane]) & occupied & begun[lane]
            cells.occupied[slot][lane], cells.closes[slot][lane] = occupied, closes
            cells.gap[slot][lane], cells.depth[slot][lane] = gap, depth[lane]
            cells.waste[slot][lane] = 0
            cells.bridges[lane] += gap
            cells.first[lane] |= column & occupied & ~begun[lane]
            cells.last[lane] = greater(cells.last[lane], column & occupied)
            begun[lane] |= occupied
            depth[lane] += closes - has(cells.later_bits[slot >> 3][lane], one)  # a mask is also -1
            deepest[lane] = greater(deepest[lane], depth[lane])
    for lane in range(BATCH):
        most = greater(most, deepest[lane])
    return most


cdef inline void open_cycles(Survey* cells, uint8_t depth) noexcept nogil:
    """Between two consecutive cells of a component, the gaps that are not under an inner bracket
    form a cycle, and the largest of them stays open. Do that for the cycles at one depth."""
    cdef Lanes[SLOTS] before  # the largest of the cycle's earlier gaps
    cdef Lanes largest
    cdef uint8_t here, ends, top
    cdef int slot, lane
    memset(largest, 0, BATCH)
    for slot in range(1, cells.slots):
        for lane in range(BATCH):
            here = same(cells.depth[slot][lane], depth)
            ends = here & cells.closes[slot][lane]
            top = greater(largest[lane], here & cells.gap[slot][lane])
            before[slot][lane], largest[lane] = largest[lane], top & ~ends
            cells.bridges[lane] -= top & ends & ~same(cells.unbroken[lane], slot)
    for slot in range(cells.slots - 1, 0, -1):
        for lane in range(BATCH):
            here = same(cells.depth[slot][lane], depth)
            ends = here & cells.closes[slot][lane]
            top = largest[lane] & ~ends | same(cells.unbroken[lane], slot) & ends
            cells.waste[slot][lane] |= here & excess(cells.gap[slot][lane],
                                                     greater(before[slot][lane], top))
            largest[lane] = greater(top, here & cells.gap[slot][lane])


cdef inline void find_base(Survey* cells, uint8_t width) noexcept nogil:
    cdef uint8_t flags, odd, empty
    cdef int lane, depth
    for depth in range(find_gaps(cells)):
        open_cycles(cells, depth + 1)
    for lane in range(BATCH):
        flags, empty = cells.flags[lane], same(cells.last[lane], 0) & ~cells.occupied[0][lane]
        odd = has(flags, ODD_ROW) & 1
        cells.left[lane] = (cells.first[lane] + odd - 1) & ~(has(flags, LEFT_WALL) | empty)
        cells.right[lane] = (width - odd - cells.last[lane]) & ~(has(flags, RIGHT_WALL) | empty)


cdef inline uint8_t by_walls(uint8_t near, uint8_t both, uint8_t limit,
                             uint8_t detour) noexcept nogil:
    """The rows that a piece gains by serving one wall, or both. The second costs it a detour."""
    return greater(lesser(near, limit), lesser(both, excess(limit, detour)))


cdef inline void climb(const Survey* cells, const uint8_t* left, const uint8_t* right, uint8_t rows,
                       uint8_t* found) noexcept nogil:
    cdef Lanes to_left, to_right, left_limit, right_limit, free
    cdef Lanes span  # the most rows that a piece from some p to this slot climbs over its gaps
    cdef Lanes rise  # the same, with what its p lets it gain by serving the right wall
    cdef uint8_t height, column, beyond, occupied, begun, both, spanned, risen, gain
    cdef uint8_t across = rows + 2 * cells.slots
    cdef int slot, lane
    for lane in range(BATCH):
        to_left[lane], to_right[lane] = left[lane], right[lane]
        left_limit[lane] = <uint8_t>(rows + left[lane] + cells.first[lane]) >> 1
        right_limit[lane] = <uint8_t>(across + right[lane] - cells.last[lane]) >> 1
        span[lane] = rise[lane] = free[lane] = 0
    for slot in range(cells.slots):
        height = slot < cells.position
        column, beyond = 2 * slot + height, cells.slots - slot
        for lane in range(BATCH):
            occupied, both = cells.occupied[slot][lane], to_left[lane] + to_right[lane]
            spanned = excess(span[lane], cells.waste[slot][lane])
            risen = excess(rise[lane], cells.waste[slot][lane])
            gain = by_walls(to_left[lane] + height, both + height, excess(left_limit[lane], slot),
                            cells.last[lane] - column)
            free[lane] = greater(free[lane], occupied & (spanned + gain))
            gain = occupied & by_walls(to_right[lane], both, excess(right_limit[lane], beyond),
                                       column - cells.first[lane])
            free[lane] = greater(free[lane], occupied & (greater(risen, gain) + height))
            # A piece pays for the column of each cell that it passes over, or it starts there.
            begun = same(greater(cells.first[lane], column), column) & 1
            span[lane] = excess(spanned, occupied & 1) + begun
            rise[lane] = greater(excess(risen, occupied & 1), gain) + begun
    for lane in range(BATCH):
        found[lane] = excess(rows, free[lane])


# The same code is compiled again for processors whose vectors are twice as wide.
cdef inline recompiled find_base_wide(Survey* cells, uint8_t width) noexcept nogil:
    find_base(cells, width)


cdef inline recompiled climb_wide(const Survey* cells, const uint8_t* left, const uint8_t* right,
                                  uint8_t rows, uint8_t* found) noexcept nogil:
    climb(cells, left, right, rows, found)


cdef inline void survey(Survey* cells, uint8_t width) noexcept nogil:
    """Find the base, and what `extra_cells` needs."""
    if has_lanes():
        find_base_wide(cells, width)
    else:
        find_base(cells, width)


cdef inline void extra_cells(const Survey* cells, const uint8_t* left, const uint8_t* right,
                             uint8_t rows, uint8_t* found) noexcept nogil:
    """The cells beyond the base that so many rows cost, with walls at these distances."""
    if has_lanes():
        climb_wide(cells, left, right, rows, found)
    else:
        climb(cells, left, right, rows, found)
