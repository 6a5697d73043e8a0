# The states that one shard has met in one position, numbered in the order they were met.
#
# A state comes back in row after row. A table that is kept holds its successors and its bounds for
# a window of rows, so that later rows read numbers in order and hash nothing.
#
# Invariants: number 0 is the dead state, whose bound no shape can meet; `slots` is an open hash
# table of the other numbers, at most three quarters full, in which 0 marks a free slot. Above
# its number a slot has a *tag*, the rest of the key's hash, so that a collision reads no key.
#
# Cost: about 32 bytes a state, and its key.

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from polyenum._kernels.common.bits cimport prefetch
from polyenum._kernels.common.budget cimport Block, Budget, release, renew, reserve
from polyenum._kernels.sweep.limits cimport BATCH, WINDOW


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


cdef inline void rule_out(Bounds* bounds) noexcept nogil:
    bounds.floor, bounds.first_row = 255, NO_ROW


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
        rule_out(<Bounds*>table.bounds.data + DEAD)
        table.count, table.mask = 1, 0
    if 4 * count <= 3 * <size_t>table.mask:
        return True
    while slots < (3 if table.count == 1 else 2) * count:  # a new table may be full in one step
        slots *= 2
    table.mask = 0  # a failure loses the slots, so the next call must make them again
    if not renew(budget, &table.slots, slots * sizeof(uint32_t)):
        return False
    cdef uint32_t* numbers = <uint32_t*>table.slots.data
    cdef uint32_t hash
    memset(numbers, 0, slots * sizeof(uint32_t))
    table.mask = slots - 1
    for i in range(1, table.count):
        hash = key_hash(<uint64_t*>table.keys.data + i * words, words)
        place = hash & table.mask
        while numbers[place]:
            place = (place + 1) & table.mask
        numbers[place] = hash & ~table.mask | i
    return True


cdef inline const uint32_t* slot_of(const Table* table, uint32_t hash) noexcept nogil:
    return <uint32_t*>table.slots.data + (hash & table.mask)


cdef inline const uint64_t* key_of(const Table* table, size_t number, int words) noexcept nogil:
    return <uint64_t*>table.keys.data + number * words


cdef inline uint32_t number_in(uint32_t slot, uint32_t tag) noexcept nogil:
    """DEAD if the slot is free, and more than the table's mask if it has another tag."""
    return (slot ^ tag) & -<uint32_t>(slot != 0)


cdef inline uint32_t number_of(Table* table, const uint64_t* key, uint32_t hash,
                               int words) noexcept nogil:
    """Find a state, or add it. There must be room.

    A branch on which of the two it is would often be mispredicted. So the dead state takes the key,
    which makes a free slot match, and the state after the last is set up even if it is not added.
    """
    cdef uint32_t* numbers = <uint32_t*>table.slots.data
    cdef uint64_t* keys = <uint64_t*>table.keys.data
    cdef uint32_t number, count = table.count, mask = table.mask, place = hash & mask
    cdef uint32_t tag = hash & ~mask
    cdef Bounds* bounds = <Bounds*>table.bounds.data + count
    cdef uint64_t differ
    cdef int i
    for i in range(words):
        keys[i] = keys[<size_t>count * words + i] = key[i]
    while True:
        number, differ = number_in(numbers[place], tag), 0
        if number <= mask:
            for i in range(words):
                differ |= keys[<size_t>number * words + i] ^ key[i]
            if differ == 0:
                break
        place = (place + 1) & mask
    (<Edges*>table.edges.data)[count].to[0] = UNKNOWN
    bounds.floor, bounds.first_row = 0, NO_ROW
    table.count = count + (number == DEAD)
    number |= count & -<uint32_t>(number == DEAD)
    numbers[place] = tag | number
    return number


cdef inline void look_up_words(Table* table, const uint64_t* keys, const uint8_t* chosen,
                               int count, int words, bint cold, uint32_t* numbers) noexcept nogil:
    cdef Table own = table[0]  # a copy stays in registers
    cdef uint32_t[2 * BATCH] hashes
    cdef Py_ssize_t i
    for i in range(count):
        hashes[i] = key_hash(keys + chosen[i] * words, words)
        prefetch(slot_of(&own, hashes[i]))
    for i in range(count if cold else 0):
        prefetch(key_of(&own, slot_of(&own, hashes[i])[0] & own.mask, words))
    for i in range(count):
        numbers[chosen[i]] = number_of(&own, keys + chosen[i] * words, hashes[i], words)
    table.count = own.count


cdef inline void look_up(Table* table, const uint64_t* keys, const uint8_t* chosen, int count,
                         int words, bint cold, uint32_t* numbers) noexcept nogil:
    """Find the numbers of some chosen keys in a table, and add the keys that are new. Their cache
    misses overlap. A table that was kept from an earlier row is `cold`."""
    if words == 1:  # the compiler makes loops of their own for the common case
        look_up_words(table, keys, chosen, count, 1, cold, numbers)
    else:
        look_up_words(table, keys, chosen, count, words, cold, numbers)
