# The frontier of a sweep: which of its slots hold cells, and which cells are joined behind it.
#
# Components cannot cross, so they nest like brackets, and two bits a cell describe them:
#
#     components   a . b b . a c
#     earlier      0 . 0 1 . 1 0     a cell of the same component lies in a lower slot
#     later        1 . 1 0 . 0 0     one lies in a higher slot
#
# Invariant: `earlier` and `later` lie within `occupied`, so equal frontiers have equal bits.

from libc.stdint cimport uint32_t, uint64_t

from polyenum._kernels.common.bits cimport bit, highest_bit, low_bits, popcount, reverse_bits


cdef enum:
    SLOTS = 40
    # The flags.
    LEFT_WALL = 1  # that wall has been touched
    RIGHT_WALL = 2
    BOTH_WALLS = 3
    ODD_ROW = 4  # the cells of the row being filled lie in odd columns
    COMMON_FLAGS = 3  # how many bits those take; an automaton may add its own above them


cdef struct Frontier:
    uint64_t occupied
    uint64_t earlier
    uint64_t later
    uint64_t through  # only for half turns: see half_turn.pxd
    uint32_t flags


cdef struct Packing:  # of a frontier into a key, whose lowest bits are always `occupied`
    int slots
    int words  # 1, 2 or 4
    int flags_at  # the flags fill the top of the first word
    bint through  # whether it has that field


cdef inline Packing packing_for(int slots, bint through, int flags) noexcept nogil:
    cdef int room = 64 - flags
    return Packing(slots, 1 if (3 + through) * slots <= room else 2 if 2 * slots <= room else 4,
                   room, through)


cdef inline void to_key(const Frontier* state, Packing packing, uint64_t* key) noexcept nogil:
    cdef int slots = packing.slots
    key[0] = state.occupied | <uint64_t>state.flags << packing.flags_at
    if packing.words == 1:
        key[0] |= ((state.through << slots | state.later) << slots | state.earlier) << slots
    elif packing.words == 2:
        key[0] |= state.earlier << slots
        key[1] = state.through << slots | state.later
    else:
        key[1], key[2], key[3] = state.earlier, state.later, state.through


cdef inline Frontier from_key(const uint64_t* key, Packing packing) noexcept nogil:
    cdef int slots = packing.slots
    cdef uint64_t mask = bit(slots) - 1, word = key[0] & (bit(packing.flags_at) - 1)
    cdef uint32_t flags = key[0] >> packing.flags_at
    if packing.words == 1:
        return Frontier(word & mask, word >> slots & mask, word >> 2 * slots & mask,
                        word >> 3 * slots, flags)
    if packing.words == 2:
        return Frontier(word & mask, word >> slots, key[1] & mask, key[1] >> slots, flags)
    return Frontier(word, key[1], key[2], key[3], flags)


cdef inline uint64_t component(const Frontier* state, int slot) noexcept nogil:
    """The cells joined to the one in a slot, itself included; 0 for an empty slot."""
    cdef uint64_t cell, found = state.occupied & bit(slot)
    cdef uint64_t linked = state.earlier | state.later
    cdef uint64_t rest = linked & ~low_bits(slot + 1)
    cdef int depth = (state.later & found) != 0
    while depth:
        cell = rest & (~rest + 1)
        rest ^= cell
        depth -= (state.earlier & cell) != 0
        found |= cell if depth == 0 else 0
        depth += (state.later & cell) != 0
    rest = linked & low_bits(slot)
    depth = state.earlier >> slot & 1
    while depth:
        cell = bit(highest_bit(rest))
        rest ^= cell
        depth -= (state.later & cell) != 0
        found |= cell if depth == 0 else 0
        depth += (state.earlier & cell) != 0
    return found


cdef inline void link(Frontier* state, uint64_t cells) noexcept nogil:
    """Make some cells, at least one, a component."""
    state.occupied |= cells
    state.earlier = state.earlier & ~cells | cells & (cells - 1)
    state.later = state.later & ~cells | cells ^ bit(highest_bit(cells))


cdef inline uint64_t first_outside(uint64_t cells, uint64_t opening,
                                   uint64_t closing) noexcept nogil:
    """The lowest of some cells that is in no pair of brackets among them, or 0 if there are none.
    Brackets seldom nest, so the loop is seldom entered."""
    cdef uint64_t cell = cells & (~cells + 1)
    cdef int depth = 0
    while depth | cell & opening:
        depth += (cell & opening != 0) - (cell & closing != 0)
        cells ^= cell
        cell = cells & (~cells + 1)
    return cell


cdef inline uint64_t last_outside(uint64_t cells, uint64_t opening,
                                  uint64_t closing) noexcept nogil:
    """Likewise the highest."""
    cdef uint64_t cell = cells & bit(highest_bit(cells | 1))
    cdef int depth = 0
    while depth | cell & closing:
        depth += (cell & closing != 0) - (cell & opening != 0)
        cells ^= cell
        cell = cells & bit(highest_bit(cells | 1))
    return cell


cdef inline void join_next(Frontier* state, uint64_t cell) noexcept nogil:
    """Fill a slot, and join it to any cell in the next."""
    cdef uint64_t opening = state.later & ~state.earlier, closing = state.earlier & ~state.later
    cdef uint64_t beside = state.occupied & 2 * cell
    # If one component lies under a bracket of the other, its far end is an end no more.
    cdef uint64_t right = beside & ~state.earlier & state.later << 1
    cdef uint64_t left = cell & ~state.later & state.earlier >> 1
    if right & opening:
        right = first_outside((opening | closing) & ~(2 * beside - 1), opening, closing)
    if left & closing:
        left = last_outside((opening | closing) & (cell - 1), opening, closing)
    state.occupied |= cell
    state.earlier |= left | beside
    state.later |= right | beside >> 1


cdef inline void vacate(Frontier* state, uint64_t cell) noexcept nogil:
    """Empty a slot. If its cell was an end of a component, the next cell of that is the end now."""
    cdef uint64_t opening = state.later & ~state.earlier, closing = state.earlier & ~state.later
    cdef uint64_t linked = state.earlier | state.later
    cdef uint64_t after = linked & ~(2 * (cell & opening) - 1)
    cdef uint64_t before = linked & (cell - 1) & -<uint64_t>(cell & closing != 0)
    state.occupied &= ~cell
    state.earlier &= ~(cell | first_outside(after, opening, closing))
    state.later &= ~(cell | last_outside(before, opening, closing))
    state.through &= ~cell


cdef inline bint is_alone(const Frontier* state, uint64_t cell) noexcept nogil:
    """Whether a slot holds the only cell of a component."""
    return cell & state.occupied & ~(state.earlier | state.later) != 0


cdef inline bint is_one_component(const Frontier* state) noexcept nogil:
    return popcount(state.occupied & ~state.earlier) == 1


cdef inline void slide(Frontier* state) noexcept nogil:
    """Move every cell up one slot."""
    state.occupied <<= 1
    state.earlier <<= 1
    state.later <<= 1
    state.through <<= 1


cdef inline uint64_t reversed_cells(uint64_t cells, int slots) noexcept nogil:
    return reverse_bits(cells) >> 1 >> (63 - slots)


cdef inline Frontier mirror_image(const Frontier* state, int slots) noexcept nogil:
    cdef uint32_t walls = (state.flags & LEFT_WALL) << 1 | (state.flags & RIGHT_WALL) >> 1
    return Frontier(reversed_cells(state.occupied, slots), reversed_cells(state.later, slots),
                    reversed_cells(state.earlier, slots),
                    reversed_cells(state.through, slots) if state.through else 0,
                    state.flags & ~BOTH_WALLS | walls)


cdef inline bint precedes(const Frontier* a, const Frontier* b) noexcept nogil:
    if a.occupied != b.occupied:
        return a.occupied < b.occupied
    if a.earlier != b.earlier:
        return a.earlier < b.earlier
    if a.later != b.later:
        return a.later < b.later
    return a.through < b.through if a.through != b.through else a.flags < b.flags


cdef inline void fold(Frontier* state, int slots) noexcept nogil:
    """Replace a frontier by its mirror image if that comes first. Their futures are alike."""
    cdef Frontier image = mirror_image(state, slots)
    if precedes(&image, state):
        state[0] = image
