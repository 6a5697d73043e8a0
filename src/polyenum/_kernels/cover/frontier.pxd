# An exact-cover problem as steps between states, for sweep.pxd and depth_first.pxd.
#
# Step s may add one of the options that begin with its item. A state is a string of bits that
# holds the items which past options have touched and future ones still could. The caller lays out
# the bits, and gives masks:
#
#   for an option  the bits that must be clear, and a number to add
#   for a step     the bits that must be set after it, those to forget, those that are then in use,
#                  and those of them that are wanted
#   for all        guard bits, which an addition sets when it passes an item's most; and the slack,
#                  whose addition sets them all just if every item has its least
#
# On a board most states are doomed by a hole that no piece fits, long before the sweep reaches it.
# So a busy step gets *watches*: for each wanted bit, what each of its future options needs clear.
#
# Invariants: a step's last option is to do nothing. A bit that is not in use is clear.
#
# Cost: making a step's watches reads the options of each wanted bit's remaining steps. Looking
# ahead tests a few masks for each wanted bit that is clear.

from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memcpy

from polyenum._kernels.common.bits cimport bit, lowest_bit
from polyenum._kernels.common.budget cimport Block, Budget, reserve


cdef enum:
    MUST_BE_SET = 0  # the masks of a step
    FORGET = 1
    IN_USE = 2
    WANTED = 3
    STEP_MASKS = 4
    BUSY = 512  # visits to a step, from which its watches pay


cdef struct Watches:
    size_t visits  # to the step, until it is busy
    size_t words  # that are written
    Block block  # for each watch in turn: its bit's number, a count, and so many masks


cdef struct Frontier:
    int words  # in a state
    int steps
    const uint64_t* options  # two masks each
    const int32_t* starts  # of each step's options
    const uint64_t* masks  # of each step
    const uint64_t* first  # state
    const uint64_t* guard
    const uint64_t* slack
    Watches* watches  # of each step
    uint64_t* lasting  # scratch: the bits whose items have not changed since a step
    Budget budget
    const int64_t* stop  # set by another thread


cdef inline size_t hash_of(const uint64_t* state, int words, uint64_t mixed) noexcept nogil:
    cdef int word
    for word in range(words):
        mixed = (mixed ^ state[word] ^ state[word] >> 29) * 0x9e3779b97f4a7c15ULL
        mixed ^= mixed >> 32
    return mixed


cdef inline bint meet(const uint64_t* a, const uint64_t* b, int words) noexcept nogil:
    cdef uint64_t both = 0
    cdef int word
    for word in range(words):
        both |= a[word] & b[word]
    return both != 0


cdef inline bint within(const uint64_t* part, const uint64_t* whole, int words) noexcept nogil:
    cdef uint64_t outside = 0
    cdef int word
    for word in range(words):
        outside |= part[word] & ~whole[word]
    return outside == 0


cdef inline bint alike(const uint64_t* a, const uint64_t* b, int words) noexcept nogil:
    cdef uint64_t differ = 0
    cdef int word
    for word in range(words):
        differ |= a[word] ^ b[word]
    return differ == 0


cdef inline const uint64_t* mask_of(const Frontier* frontier, int step, int which) noexcept nogil:
    return frontier.masks + (<size_t>step * STEP_MASKS + which) * frontier.words


cdef inline size_t add_need(uint64_t* needs, size_t count, int words) noexcept nogil:
    """Take in the mask that follows `count` others. Keep none that holds another."""
    cdef const uint64_t* new = needs + count * words
    cdef size_t i, kept = 0
    cdef int word
    for i in range(count):
        if within(needs + i * words, new, words):
            return count
    for i in range(count + 1):
        if i == count or not within(new, needs + i * words, words):
            for word in range(words):
                needs[kept * words + word] = needs[i * words + word]
            kept += 1
    return kept


cdef inline bint add_watch(Frontier* frontier, int step, int number) noexcept nogil:
    cdef Watches* watches = frontier.watches + step
    cdef const uint64_t* option
    cdef uint64_t* needs
    cdef uint64_t others, own = bit(number & 63)
    cdef size_t count = 0, start = watches.words + 2
    cdef int k, word, words = frontier.words, home = number >> 6
    memcpy(frontier.lasting, mask_of(frontier, step, IN_USE), words * sizeof(uint64_t))
    frontier.lasting[home] ^= own
    while not mask_of(frontier, step, FORGET)[home] & own:
        step += 1
        for k in range(frontier.starts[step], frontier.starts[step + 1]):
            option = frontier.options + 2 * <size_t>k * words
            if not option[home] & own:
                continue
            if not reserve(&frontier.budget, &watches.block,
                           (start + (count + 1) * words) * sizeof(uint64_t)):
                return False
            needs, others = <uint64_t*>watches.block.data + start, 0
            for word in range(words):
                needs[count * words + word] = option[word] & frontier.lasting[word]
                others |= needs[count * words + word]
            if others == 0:
                return True  # nothing so far can be in this option's way
            count = add_need(needs, count, words)
        for word in range(words):
            frontier.lasting[word] &= ~mask_of(frontier, step, FORGET)[word]
    needs = <uint64_t*>watches.block.data + watches.words
    needs[0], needs[1], watches.words = number, count, start + count * words
    return True


cdef inline bint visit(Frontier* frontier, int step, size_t visits) noexcept nogil:
    """Note some visits to a step. Return False if its watches do not fit in memory."""
    cdef Watches* watches = frontier.watches + step
    cdef uint64_t rest
    cdef int word
    if watches.visits < BUSY:
        watches.visits += visits
        for word in range(frontier.words if watches.visits >= BUSY else 0):
            rest = mask_of(frontier, step, WANTED)[word]
            while rest:
                if not add_watch(frontier, step, 64 * word + lowest_bit(rest)):
                    return False
                rest &= rest - 1
    return True


cdef inline bint has_future(const Watches* watches, const uint64_t* state,
                            int words) noexcept nogil:
    cdef const uint64_t* watch = <uint64_t*>watches.block.data
    cdef size_t k, at = 0
    while at < watches.words:
        if not state[watch[at] >> 6] >> (watch[at] & 63) & 1:
            for k in range(watch[at + 1]):
                if not meet(state, watch + at + 2 + k * words, words):
                    break
            else:
                return False
        at += 2 + watch[at + 1] * words
    return True


cdef inline bint follow(const Frontier* frontier, int words, int step, size_t number,
                        const uint64_t* state, uint64_t* following) noexcept nogil:
    """Write the state after one of a step's options. Return whether it may lead to a cover."""
    cdef const uint64_t* option = frontier.options + 2 * number * words
    cdef const uint64_t* masks = frontier.masks + <size_t>step * STEP_MASKS * words
    cdef uint64_t total, bad = 0
    cdef int word
    for word in range(words):
        total = state[word] + option[words + word]
        bad |= (state[word] & option[word] | total & frontier.guard[word]
                | ~total & masks[MUST_BE_SET * words + word])
        following[word] = total & ~masks[FORGET * words + word]
    return bad == 0 and (number + 1 == <size_t>frontier.starts[step + 1]
                         or has_future(frontier.watches + step, following, words))


cdef inline bint is_cover(const Frontier* frontier, const uint64_t* state) noexcept nogil:
    """After the last step."""
    cdef int word
    for word in range(frontier.words):
        if ~(state[word] + frontier.slack[word]) & frontier.guard[word]:
            return False
    return True
