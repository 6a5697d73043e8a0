# The matrix of an exact-cover problem: a row of bits for each item, and a column for each option.
#
# An item that an option may use several times has several rows: row k holds the options that use
# more than k units of it. When only k units are left, the search kills the options of that row.
#
# Deep in the search few options are live. Their columns are then copied to a narrower matrix,
# whose rows are only a word or two long.
#
# Invariant: a matrix numbers its options in the order of the problem.
#
# Cost: a matrix takes rows * options / 8 bytes, and making one visits each use of its options.

from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memset

from polyenum._kernels.common.bits cimport bit, low_bits, lowest_bit, popcount
from polyenum._kernels.cover.problem cimport Instance, Use


cdef struct Extent:
    int32_t first  # word
    int32_t end  # one past the last word


cdef struct BitMatrix:
    int words  # in a row
    uint64_t* rows  # one after another
    Extent* extents  # the words of each row that are not 0, kept for wide matrices only
    int32_t* option  # the problem's number for each bit


cdef enum:
    NARROW = 4  # matrices up to this many words have loops of a fixed length


cdef inline int words_to_hold(int options) noexcept nogil:
    cdef int words = max(1, (options + 63) >> 6)
    return NARROW if words == 3 else words


cdef inline void enter_option(const Instance* problem, BitMatrix* matrix, int option,
                              int index) noexcept nogil:
    cdef const Use* use = problem.uses + problem.starts[option]
    cdef const Use* end = problem.uses + problem.starts[option + 1]
    cdef int row, first, word = index >> 6, words = matrix.words
    matrix.option[index] = option
    while use < end:
        first = problem.item[use.item].row
        for row in range(first, first + use.units):
            matrix.rows[<size_t>row * words + word] |= bit(index & 63)
            if words > NARROW:
                if matrix.extents[row].end == 0:
                    matrix.extents[row].first = word
                matrix.extents[row].end = word + 1
        use += 1


cdef inline void narrow(const Instance* problem, const BitMatrix* old, BitMatrix* new,
                        uint64_t* live, int count) noexcept nogil:
    """Make a matrix of the `count` live options, and rewrite `live` for it."""
    cdef int word, index = 0
    cdef uint64_t rest
    new.words = words_to_hold(count)
    memset(new.rows, 0, <size_t>problem.rows * new.words * sizeof(uint64_t))
    if new.words > NARROW:
        memset(new.extents, 0, problem.rows * sizeof(Extent))
    for word in range(old.words):
        rest = live[word]
        while rest:
            enter_option(problem, new, old.option[64 * word + lowest_bit(rest)], index)
            rest &= rest - 1
            index += 1
    for word in range(new.words):
        live[word] = low_bits(max(0, count - 64 * word))


cdef inline int count_in_row(const BitMatrix* matrix, int words, int row, const uint64_t* live,
                             int64_t enough) noexcept nogil:
    """The live options of a row, or any number over `enough` if there are more."""
    cdef const uint64_t* bits = matrix.rows + <size_t>row * words
    cdef int word, count = 0
    if words <= NARROW:
        for word in range(words):
            count += popcount(bits[word] & live[word])
        return count
    for word in range(matrix.extents[row].first, matrix.extents[row].end):
        count += popcount(bits[word] & live[word])
        if count > enough:
            break
    return count


cdef inline void kill_row(const BitMatrix* matrix, int words, int row,
                          uint64_t* live) noexcept nogil:
    cdef const uint64_t* bits = matrix.rows + <size_t>row * words
    cdef int word
    for word in range(words):
        live[word] &= ~bits[word]
