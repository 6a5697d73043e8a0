# Frontiers of shapes that a half turn leaves unchanged, after Rote.
#
# The sweep moves outward from the centre, and each cell stands for itself and its image. So the
# swept band has two frontiers, one the image of the other, and only one is stored. A *through*
# component touches both, and `through` holds its cells. Through components cannot cross, and the
# half turn reverses their order: the first is the image of the last, and so on inward.
#
# Invariant: there is a through component, or else the two sides could never be joined.

from libc.stdint cimport uint64_t

from polyenum._kernels.common.bits cimport bit, highest_bit, low_bits, lowest_bit
from polyenum._kernels.sweep.bound cimport NO_SLOT
from polyenum._kernels.sweep.frontier cimport SLOTS, Frontier, component, link, reversed_cells


cdef inline int list_through(const Frontier* state, uint64_t* found) noexcept nogil:
    cdef uint64_t rest = state.through
    cdef int count = 0
    while rest:
        found[count] = component(state, lowest_bit(rest))
        rest ^= found[count]
        count += 1
    return count


cdef inline uint64_t images(const Frontier* state, uint64_t cells) noexcept nogil:
    """The images of the through components among some cells."""
    cdef uint64_t[SLOTS] through
    cdef uint64_t found = 0
    cdef int i, count = list_through(state, through)
    for i in range(count):
        if through[i] & cells:
            found |= through[count - 1 - i]
    return found


cdef inline void join_images(Frontier* state, int slot) noexcept nogil:
    """Fill a slot, and join it to any cell in the next. The images of the two meet as well."""
    cdef uint64_t a = component(state, slot), b = component(state, slot + 1)
    cdef uint64_t opposite, joined = a | b | bit(slot)
    if a != b and a & state.through and b & state.through:
        opposite = images(state, a | b)
        if opposite & (a | b):
            joined |= opposite
        else:
            link(state, opposite)
    if (a | b) & state.through:
        state.through |= joined
    link(state, joined)


cdef inline bint lives_on_opposite(Frontier* state, uint64_t cell) noexcept nogil:
    """A component loses its last cell. It may still be joined on the other frontier."""
    cdef uint64_t opposite = images(state, cell)
    state.through &= ~(cell | opposite)
    return opposite != 0 and opposite != cell and state.through != 0


cdef inline int link_images(Frontier* state) noexcept nogil:
    """Link each through component to its image, for the bound: a bridge to one serves both.

    But an innermost pair must really meet, or the shape would be two pieces. Return the slot at
    which that pair's link ends, or NO_SLOT.
    """
    cdef uint64_t[SLOTS] through
    cdef int i, count = list_through(state, through)
    for i in range(count // 2):
        link(state, through[i] | through[count - 1 - i])
    return NO_SLOT if count % 2 else lowest_bit(through[count // 2])


cdef inline uint64_t palindrome(uint64_t half, int length) noexcept nogil:
    return half << (length // 2) | reversed_cells(half, (length + 1) // 2)


cdef inline void middle_row(uint64_t cells, Frontier* state) noexcept nogil:
    """About a cell or a vertex, the band starts as one row, whose cells do not touch."""
    state[0] = Frontier(cells, 0, 0, cells, 0)


cdef inline void middle_zigzag(uint64_t cells, Frontier* state) noexcept nogil:
    """About an edge it starts as two rows, a zigzag whose even columns are on this frontier."""
    cdef uint64_t run
    cdef uint64_t near
    state[0] = Frontier(0, 0, 0, 0, 0)
    while cells:
        run = cells & ~(cells + (cells & (~cells + 1)))
        cells ^= run
        near = low_bits(highest_bit(run) // 2 + 1) & ~low_bits((lowest_bit(run) + 1) // 2)
        if near:
            link(state, near)
            state.through |= near if run & (run - 1) else 0
