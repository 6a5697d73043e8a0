# Counting covers by sweeping the items in order, by dynamic programming over what is left to do.
#
# All the ways to reach a state (frontier.pxd) are counted together. The states after a step, with
# their counts, are a front.
#
# Invariant: an entry is a state and then `limbs` of count, lowest first.
#
# Cost: each step tries its options on every state, and two fronts are held. On a board
# their number grows exponentially with the short side, and not with the long one.

from libc.stdint cimport uint32_t, uint64_t

from polyenum._kernels.common.bits cimport is_set
from polyenum._kernels.common.budget cimport Block, fill, reserve
from polyenum._kernels.cover.frontier cimport Frontier, alike, follow, hash_of, visit
from polyenum._kernels.cover.problem cimport POLL_MASK


cdef struct StateCounts:
    size_t count  # of states
    size_t mask  # one less than the number of slots
    Block entries  # in the order in which they were reached
    Block slots  # one more than an entry's number, or 0


cdef struct CoverSweep:
    Frontier* frontier
    int limbs  # words in a count
    bint overflowed  # a count needs more limbs
    StateCounts[2] fronts  # before and after a step, by turns


cdef inline uint64_t* entry_of(const CoverSweep* sweep, const StateCounts* front,
                               size_t number) noexcept nogil:
    return <uint64_t*>front.entries.data + number * (sweep.frontier.words + sweep.limbs)


cdef inline bint grow_front(CoverSweep* sweep, StateCounts* front, size_t slots) noexcept nogil:
    """Give the front a number of slots, and room for half as many entries."""
    cdef Frontier* frontier = sweep.frontier
    cdef size_t i, slot, length = frontier.words + sweep.limbs
    if slots >> 32:
        frontier.budget.failed = True
        return False
    if not (reserve(&frontier.budget, &front.entries, (slots // 2 + 1) * length * sizeof(uint64_t))
            and reserve(&frontier.budget, &front.slots, slots * sizeof(uint32_t))
            and fill(front.slots.data, 0, slots * sizeof(uint32_t), frontier.stop)):
        return False
    cdef uint32_t* numbers = <uint32_t*>front.slots.data
    front.mask = slots - 1
    for i in range(front.count):
        if i & POLL_MASK == 0 and is_set(frontier.stop):
            return False
        slot = hash_of(entry_of(sweep, front, i), frontier.words, 0) & front.mask
        while numbers[slot]:
            slot = (slot + 1) & front.mask
        numbers[slot] = i + 1
    return True


cdef inline bint add_ways(CoverSweep* sweep, int words, StateCounts* front,
                          const uint64_t* ways) noexcept nogil:
    """Add to the count of the state that is built past the front's last entry."""
    cdef uint32_t* numbers = <uint32_t*>front.slots.data
    cdef uint64_t* state = entry_of(sweep, front, front.count)
    cdef uint64_t* entry
    cdef uint64_t total, carry = 0
    cdef int k
    cdef size_t slot = hash_of(state, words, 0) & front.mask
    while numbers[slot]:
        entry = entry_of(sweep, front, numbers[slot] - 1)
        if alike(entry, state, words):
            for k in range(sweep.limbs):
                total = entry[words + k] + ways[k] + carry
                carry = total < ways[k] or (carry and total == ways[k])
                entry[words + k] = total
            sweep.overflowed |= carry
            return not carry
        slot = (slot + 1) & front.mask
    for k in range(sweep.limbs):
        state[words + k] = ways[k]
    front.count += 1
    numbers[slot] = front.count
    return 2 * front.count <= front.mask or grow_front(sweep, front, 2 * front.mask + 2)


cdef inline bint fill_front(CoverSweep* sweep, int words, int step) noexcept nogil:
    cdef Frontier* frontier = sweep.frontier
    cdef const StateCounts* old = &sweep.fronts[step & 1]
    cdef StateCounts* new = &sweep.fronts[~step & 1]
    cdef const uint64_t* entry
    cdef size_t i
    cdef int k
    for i in range(old.count):
        if is_set(frontier.stop):
            return False
        entry = entry_of(sweep, old, i)
        for k in range(frontier.starts[step], frontier.starts[step + 1]):
            if (follow(frontier, words, step, k, entry, entry_of(sweep, new, new.count))
                    and not add_ways(sweep, words, new, entry + words)):
                return False
    return True


cdef inline bint sweep_step(CoverSweep* sweep, int step) noexcept nogil:
    cdef size_t slots = 16, count = sweep.fronts[step & 1].count
    cdef StateCounts* new = &sweep.fronts[~step & 1]
    while slots < 3 * count:
        slots *= 2
    new.count = 0
    if not (visit(sweep.frontier, step, count) and grow_front(sweep, new, slots)):
        return False
    if sweep.frontier.words == 1:  # the compiler makes a loop of its own for the common case
        return fill_front(sweep, 1, step)
    return fill_front(sweep, sweep.frontier.words, step)
