# What the sweep asks of an automaton. The sweep keeps the counters and shards and knows no lattice.
# An automaton knows the lattice and nothing else.
#
# A strip is filled row by row. Every row has the same number of *positions*, and at each of them
# one cell is left empty or filled. A *state* is all that must be remembered of the cells decided so
# far, and its *key* is that state packed into 64-bit words. So a state has up to two successors.
#
# The successors must not depend on the number of the row, because the sweep reuses them in later
# rows. The bound may depend on it.
#
# Invariant: an automaton does not change during a sweep, so threads can share it.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from polyenum._kernels.sweep.state_table cimport Bounds


ctypedef const uint64_t* Key


cdef struct Query:  # for a state's bounds
    Key key
    Bounds* bounds
    int room


cdef class Automaton:
    cdef readonly int order  # the most cells in a shape
    cdef readonly int positions  # the number of positions in a row
    cdef readonly int words  # the number of words in a key
    cdef readonly int rows  # once this many rows are done, no bound changes any more
    cdef readonly int most_rows  # the sweep ends after so many; 0 if only the order ends it

    # Write two keys: the state after the cell is left empty, and after it is filled. Write the
    # cells that each choice adds to `weights`, or -1 if no shape can come of it. Return True if the
    # first successor has the same bound as `key`, which saves working it out.
    cdef bint successors(self, int position, const uint64_t* key, uint64_t* keys,
                         int* weights) noexcept nogil

    # Return a lower bound on the cells that the state still needs, which holds in any row. If it is
    # at most `room`, also write `count` bounds that are at least as high: needs[i] holds when
    # `row` + i rows are done.
    cdef int bound(self, int position, const uint64_t* key, int room, int row, int count,
                   uint8_t* needs) noexcept nogil

    # The sweep asks for those two things for at most BATCH states at once. By default these methods
    # call the ones above for each state. An automaton that has a faster way replaces them instead.
    cdef void all_successors(self, int position, const Key* states, int count,
                             uint64_t* keys, int* weights, bint* alike) noexcept nogil

    # Set each state's floor. If its needs are written, set its first row too.
    cdef void all_bounds(self, int position, const Query* queries, int states, int row,
                         int count) noexcept nogil

    # For a state between two rows, return -1 unless its cells are a whole shape. If they are,
    # return the shape's class: a number from 0 up, by which the sweep tallies it.
    cdef int64_t ending(self, const uint64_t* key) noexcept nogil

    # Return the bits of a key's first word that stay the same from position `first` up to `end`,
    # apart from what the end of a row does to them. The sweep chooses a state's shard by these
    # bits. A wrong answer costs time, but loses no shape.
    cdef uint64_t untouched(self, int first, int end) noexcept nogil
