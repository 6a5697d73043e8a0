# The states that one shard has met in one position, numbered in the order they were met.
#
# A state comes back in row after row. A table that is kept holds its successors and its bounds for
# a window of rows, so that later rows read numbers in order and hash nothing.
#
# Invariants: number 0 is the dead state, whose bound no shape can meet; `slots` is an open hash
# table of the other numbers, at most three quarters full, in which 0 marks a free slot.
#
# Cost: about 32 bytes a state, and its key.

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from polyenum._kernels.common.budget cimport Block, Budget, release, renew, reserve
from polyenum._kernels.sweep.limits cimport WINDOW


cdef enum:
    DEAD = 0
    WEIGHT_BITS = 4  # an edge is a state's number, shifted by this, and the cells that it adds
    MOST_STATES = (1 << 28) - 2
    UNKNOWN = 1  # as an edge: not worked out yet; those to the dead state add no cell
    NO_ROW = 128  # as the first row of a window: no bound is worked out yet


cdef struct Edges:
    uint32_t[2] to  # in the next position, with this position's cell empty and filled


cdef struct Bounds:
    uint8_t[WINDOW] needs  # the cells still needed, in each row of the window
    uint8_t floor  # the same in any row
    uint8_t first_row  # of the window


cdef struct Table:
    uint32_t count  # of states, with the dead one; 0 before the first use
    uint32_t mask  # one less than the number of slots
    Block keys
    Block edges
    Block bounds
    Block slots


cdef inline void free_table(Budget* budget, Table* table) noexcept nogil:
    release(budget, &table.keys)
    release(budget, &table.edges)
    release(budget, &table.bounds)
    release(budget, &table.slots)
    table.count = table.mask = 0


cdef inline uint32_t key_hash(const uint64_t* key, int words) noexcept nogil:
    cdef uint64_t mixed = key[0]
    cdef int i
    for i in range(1, words):
        mixed = (mixed ^ mixed >> 29) * 0xc2b2ae3d27d4eb4fULL + key[i]
    return (mixed ^ mixed >> 31) * 0x9e3779b97f4a7c15ULL >> 32


cdef inline bint hold(Budget* budget, Block* block, size_t count, size_t room,
                      size_t each) noexcept nogil:
    """If a block is too small for `count` things, make it large enough for `room`."""
    return count * each <= block.size or reserve(budget, block, room * each)


cdef inline bint make_room(Budget* budget, Table* table, size_t more, int words) noexcept nogil:
    """Make sure that `more` states can be added. After a failure the table is still sound, but
    its blocks may have room for unlike numbers of states."""
    cdef size_t i, place, count = max(table.count, 1) + more, slots = 16
    if count > MOST_STATES:
        budget.failed = True
        return False
    cdef size_t room = count + (count if budget.used < budget.limit // 8 else count // 4)
    if not (hold(budget, &table.keys, count, room, words * sizeof(uint64_t))
            and hold(budget, &table.edges, count, room, sizeof(Edges))
            and hold(budget, &table.bounds, count, room, sizeof(Bounds))):
        return False
    if table.count == 0:
        (<Bounds*>table.bounds.data)[DEAD].floor = 255
        (<Bounds*>table.bounds.data)[DEAD].first_row = NO_ROW
        table.count, table.mask = 1, 0
    if 4 * count <= 3 * <size_t>table.mask:
        return True
    while slots < 2 * count:
        slots *= 2
    table.mask = 0  # a failure loses the slots, so the next call must make them again
    if not renew(budget, &table.slots, slots * sizeof(uint32_t)):
        return False
    cdef uint32_t* numbers = <uint32_t*>table.slots.data
    memset(numbers, 0, slots * sizeof(uint32_t))
    table.mask = slots - 1
    for i in range(1, table.count):
        place = key_hash(<uint64_t*>table.keys.data + i * words, words) & table.mask
        while numbers[place]:
            place = (place + 1) & table.mask
        numbers[place] = i
    return True


cdef inline const uint32_t* slot_of(const Table* table, uint32_t hash) noexcept nogil:
    return <uint32_t*>table.slots.data + (hash & table.mask)


cdef inline const uint64_t* key_of(const Table* table, size_t number, int words) noexcept nogil:
    return <uint64_t*>table.keys.data + number * words


cdef inline uint32_t number_of(Table* table, const uint64_t* key, uint32_t hash,
                               int words) noexcept nogil:
    """Find a state, or add it. There must be room."""
    cdef uint32_t* numbers = <uint32_t*>table.slots.data
    cdef uint32_t number, place = hash & table.mask
    cdef uint64_t* stored
    cdef uint64_t differ
    cdef int i
    while numbers[place]:
        stored, differ = <uint64_t*>key_of(table, numbers[place], words), 0
        for i in range(words):
            differ |= stored[i] ^ key[i]
        if differ == 0:
            return numbers[place]
        place = (place + 1) & table.mask
    numbers[place] = number = table.count
    table.count += 1
    stored = <uint64_t*>key_of(table, number, words)
    for i in range(words):
        stored[i] = key[i]
    (<Edges*>table.edges.data)[number].to[0] = UNKNOWN
    (<Bounds*>table.bounds.data)[number].floor = 0
    (<Bounds*>table.bounds.data)[number].first_row = NO_ROW
    return number
