# An endgame that branches on the item with the fewest options, as the search does.
#
# It counts the end of a search in which each item is used at most once and 64 or fewer are left.
#
# Then an option is one word of items, a node is that word and a set of options, and nothing has
# to be undone. A narrower matrix is made by transposing the words of the live options.
#
# Invariant: every option has a wanted item, so none is live once nothing is wanted.
#
# Cost: a node takes up to WIDEST word operations an item, and the matrices take 80 kB. It serves
# where first_item.pxd cannot, and makes counting the pentominoes in a 3x4x5 box 2.7 times faster.

from libc.limits cimport INT_MAX
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy, memset

from polyenum._kernels.common.bits cimport (
    highest_bit, is_set, low_bits, lowest_bit, popcount, transpose_block,
)
from polyenum._kernels.cover.matrix cimport NARROW


cdef enum:
    WIDEST = 16  # words of options


cdef struct WordMatrix:
    uint64_t[64 * WIDEST] items  # of each option
    uint64_t[64 * WIDEST] rows  # the options of each item, one row after another


cdef inline void make_rows(WordMatrix* matrix, int words, int count, uint64_t* live) noexcept nogil:
    cdef uint64_t[64] block
    cdef int word, item
    memset(matrix.items + count, 0, (64 * words - count) * sizeof(uint64_t))
    for word in range(words):
        memcpy(block, matrix.items + 64 * word, sizeof(block))
        transpose_block(block, 64)
        for item in range(64):
            matrix.rows[item * words + word] = block[item]
        live[word] = low_bits(max(0, count - 64 * word))


cdef inline bint all_can_be_met(WordMatrix* matrix, int words, const uint64_t* live,
                                uint64_t wanted) noexcept nogil:
    cdef const uint64_t* row
    cdef uint64_t found
    cdef int word
    while wanted:
        row, found = &matrix.rows[lowest_bit(wanted) * words], 0
        for word in range(words):
            found |= row[word] & live[word]
        if found == 0:
            return False
        wanted &= wanted - 1
    return True


cdef inline const uint64_t* scarcest(const WordMatrix* matrix, int words, const uint64_t* live,
                                     uint64_t wanted) noexcept nogil:
    cdef int word, item, count, best = INT_MAX
    while wanted and best >= 2 * 64:
        item, count = lowest_bit(wanted), 0
        for word in range(words):
            count += popcount(matrix.rows[item * words + word] & live[word])
        best = min(best, count * 64 + item)
        wanted &= wanted - 1
    return matrix.rows + (best & 63) * words


cdef inline uint64_t count_branches(WordMatrix* matrix, int words, const uint64_t* live,
                                    uint64_t wanted, const int64_t* stop) noexcept nogil:
    cdef uint64_t[WIDEST] left
    cdef const uint64_t* row = scarcest(matrix, words, live, wanted)
    cdef uint64_t untried, taken, rest, total = 0
    cdef int word, k, item
    for word in range(words):
        untried = row[word] & live[word]
        while untried:
            taken = matrix.items[64 * word + lowest_bit(untried)]
            untried &= untried - 1
            for k in range(words):
                left[k] = live[k]
            rest = taken
            while rest:
                item = lowest_bit(rest)
                rest &= rest - 1
                for k in range(words):
                    left[k] &= ~matrix.rows[item * words + k]
            if wanted & ~taken == 0:
                total += 1
            elif all_can_be_met(matrix, words, left, wanted & ~taken):
                total += count_by_scarcest(matrix, words, left, wanted & ~taken, stop)
    return total


cdef inline int power_to_hold(int options) noexcept nogil:
    return 1 if options <= 64 else 2 << highest_bit((options - 1) >> 6)


cdef inline uint64_t count_by_scarcest(WordMatrix* matrix, int words, uint64_t* live,
                                       uint64_t wanted, const int64_t* stop) noexcept nogil:
    """`matrix` is followed by room for each narrower matrix."""
    cdef uint64_t rest
    cdef int word, count = 0
    if is_set(stop):
        return 0
    if words > NARROW:
        for word in range(words):
            count += popcount(live[word])
        if power_to_hold(count) < words:
            count = 0
            for word in range(words):
                rest = live[word]
                while rest:
                    matrix[1].items[count] = matrix.items[64 * word + lowest_bit(rest)]
                    rest &= rest - 1
                    count += 1
            matrix, words = matrix + 1, power_to_hold(count)
            make_rows(matrix, words, count, live)
    # A constant width lets the compiler unroll every loop over a row.
    if words == 1:
        return count_branches(matrix, 1, live, wanted, stop)
    if words == 2:
        return count_branches(matrix, 2, live, wanted, stop)
    if words == 4:
        return count_branches(matrix, 4, live, wanted, stop)
    if words == 8:
        return count_branches(matrix, 8, live, wanted, stop)
    return count_branches(matrix, WIDEST, live, wanted, stop)
