# A lower bound on the cells that a frontier still needs. docs/transfer-matrix.md proves it.
#
# Every step to a neighbour moves one column and one row. So joining two frontier cells costs a
# cell for each column between them, and reaching a wall costs its distance. That is the base.
# Rows that are still needed cost more only if those bridges and staircases cannot climb them.
#
# The cells yet to be added form connected *pieces*. The one that climbs highest hangs from frontier
# cells p <= q, and may also run out to either wall. With x cells more than the base, it climbs at
# most x + level rows, where the *level* depends on p, q and the walls. If the piece runs to a wall,
# each extra cell lets it branch off the bridge later, which raises its level by one, up to a limit.
#
# Cost: the base is linear in the frontier's cells, and the rows are quadratic.

from libc.stdint cimport int8_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

from polyenum._kernels.common.bits cimport bit, low_bits, lowest_bit, popcount
from polyenum._kernels.sweep.frontier cimport SLOTS, Frontier
from polyenum._kernels.sweep.limits cimport WINDOW


cdef enum:
    ROWS = 63  # further rows count as free
    LEVELS = 128
    NEVER = 127


cdef struct Survey:
    int count  # of occupied slots
    int bridges  # the columns in a cheapest set of gaps that joins the components
    int[SLOTS] column
    int[SLOTS] height  # 1 in the row being filled, 0 in the row before
    int[SLOTS] waste  # at least what it costs to insist on bridging the gap before this cell


cdef inline void survey(const Frontier* state, int parity, int filled, uint64_t unbroken,
                        Survey* found) noexcept nogil:
    """Between two consecutive cells of a component, the gaps that are not under an inner bracket
    form a cycle, and the largest of them stays open, unless the cycle ends at `unbroken`."""
    cdef int[SLOTS] largest, second, place
    cdef int slot, gap, top, runner_up, at, closes, opens, i = 0, depth = 0, total = 0
    cdef uint64_t rest = state.occupied
    largest[0] = second[0] = place[0] = 0
    while rest:
        slot = lowest_bit(rest)
        rest &= rest - 1
        found.height[i] = slot < filled
        found.column[i] = 2 * slot + parity - (slot >= filled)
        found.waste[i] = 0
        gap = found.column[i] - found.column[i - 1] - 1 if i else 0
        total += gap
        top, at = max(largest[depth], gap), i if gap >= largest[depth] else place[depth]
        runner_up = max(second[depth], min(largest[depth], gap))
        largest[depth], second[depth], place[depth] = top, runner_up, at
        # Masks stand in for branches, which the brackets would mispredict.
        closes, opens = -<int>((state.earlier & ~unbroken) >> slot & 1), state.later >> slot & 1
        total -= top & closes
        found.waste[at & closes] = top - runner_up  # the first cell has no gap, so it is a spare
        depth += opens - <int>(state.earlier >> slot & 1)
        largest[depth] &= opens - 1
        second[depth] &= opens - 1
        i += 1
    found.count, found.bridges = i, total


cdef struct Climbs:
    int floor  # the level that is there with no extra cell
    int top  # the greatest level of any climb
    int latest  # a climb with a greater delay gains none of the rows wanted
    int8_t[LEVELS] delay  # a climb with this greatest level has level k after k + delay extras


cdef inline void add_climb(Climbs* climbs, int level, int delay) noexcept nogil:
    level = max(level, 0)
    climbs.top = max(climbs.top, level)
    climbs.delay[level] = min(climbs.delay[level], delay)


cdef inline void add_climbs(Climbs* climbs, const Survey* cells, int first, int last, int step,
                            int wall, int other_wall) noexcept nogil:
    """The pieces that run out to the wall beside cell `first`, hanging from p and q beyond it."""
    cdef int q, waste, level, delay, p = first
    while p != last + step:
        q, waste = p, 0
        delay = step * (cells.column[p] - cells.column[first]) - cells.height[p] - wall
        if delay > climbs.latest:
            return
        while delay + 2 * waste <= climbs.latest:
            level = step * (cells.column[q] - cells.column[p]) + cells.height[p] + cells.height[q]
            level = (level >> 1) - waste + wall
            add_climb(climbs, level, delay + 2 * waste)
            if other_wall:
                add_climb(climbs, level + other_wall,
                          delay + 2 * (waste + step * (cells.column[last] - cells.column[q])))
            if q == last:
                break
            # The piece also pays for the column of each frontier cell that it passes over.
            waste += cells.waste[max(q, q + step)] + (q != p)
            q += step
        p += step


cdef inline int highest_level(const Survey* cells, int level) noexcept nogil:
    """Of the pieces that serve no wall. The best p for each q is carried along."""
    cdef int q, best = cells.height[0] - cells.column[0]
    for q in range(1, cells.count):
        best -= 2 * cells.waste[q]
        level = max(level, (best + cells.column[q] + cells.height[q]) >> 1, cells.height[q])
        best = max(best - 2, cells.height[q] - cells.column[q])
    return level


cdef inline uint64_t paid_rows(const Survey* cells, int left, int right,
                               int rows) noexcept nogil:
    """A bit for each of the next `rows` rows that costs a cell beyond the base. `left` and `right`
    are the distances to the walls, or 0 once touched."""
    cdef Climbs climbs
    cdef int level, delay = NEVER
    climbs.floor = max(cells.height[0] + left, cells.height[cells.count - 1] + right)
    if climbs.floor < rows:
        climbs.floor = highest_level(cells, climbs.floor)
    climbs.top, climbs.latest = 0, rows - 2 * (climbs.floor + 1)
    if climbs.floor < rows and (left or right):
        memset(climbs.delay, NEVER, LEVELS)
        if left:
            add_climbs(&climbs, cells, 0, cells.count - 1, 1, left, right)
        if right:
            add_climbs(&climbs, cells, cells.count - 1, 0, -1, right, left)
    cdef uint64_t free_rows = low_bits(climbs.floor)
    for level in range(climbs.top, climbs.floor, -1):
        delay = min(delay, climbs.delay[level])
        if 2 * level + delay <= ROWS:
            free_rows |= bit(2 * level + delay - 1)
    return ~free_rows & low_bits(ROWS)


cdef inline int paid_among(uint64_t paid, int rows) noexcept nogil:
    """The cells beyond the base that so many rows cost."""
    return popcount(paid & (bit(max(0, min(rows, ROWS))) - 1))


cdef inline void write_needs(int base, uint64_t paid, int rows, uint8_t* needs) noexcept nogil:
    """The bound for `rows` rows, then one fewer, and so on for a whole window."""
    cdef uint64_t[2] words
    cdef uint64_t ones = 0x0101010101010101ULL, drops
    cdef int i
    for i in range(2):
        # Spread the bits of the last eight rows over bytes, last row first, and sum them up.
        drops = (paid << (8 - rows) if rows < 8 else paid >> min(rows - 8, 63)) & 255
        drops = (drops * 0x8040201008040201ULL >> 7 & ones) * ones << 8
        words[i] = (base + paid_among(paid, rows)) * ones - drops
        rows = max(0, rows - 8)
    memcpy(needs, words, WINDOW)
