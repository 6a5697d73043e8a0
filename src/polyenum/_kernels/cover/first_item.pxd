# An endgame that always fills the first wanted item, as in Fletcher's pentomino program.
#
# It visits more nodes than branching on the scarcest item, but each is a few table look-ups. It
# needs at most 128 items, each used at most once, and at most 64 options with the same first
# wanted item. Those options are the bits of one word. For each byte of the set of taken items that
# they touch, a table gives the ones that still fit, and the branches are the AND of its entries.
#
# Invariant: every wanted item before the first one is taken, so no other option can cover it.
#
# Cost: 140 kB of buckets and 2 kB a table. It counts the pentominoes on 6x10 3 times faster than
# scarcest_item.pxd does, and 7 times faster than the search alone.

from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memcpy

from polyenum._kernels.common.bits cimport bit, is_set, low_bits, lowest_bit
from polyenum._kernels.cover.problem cimport Instance


cdef enum:
    MOST_TABLE_ITEMS = 128


cdef struct Bucket:  # the options that have one first item
    int options
    int windows  # bytes of the set of items that they touch
    uint64_t[64][2] items  # of each option
    int32_t[64] weights  # of each option
    int32_t[16] shift  # of each byte that they touch
    uint64_t* fits  # 256 entries for each of those bytes


cdef struct FitTable:
    uint64_t[2] wanted  # the items that every solution uses
    Bucket[MOST_TABLE_ITEMS] buckets  # by first item


cdef inline int sort_options(FitTable* table, const Instance* problem,
                             const int32_t* weights) noexcept nogil:
    """Return the number of windows in all, or -1 if a bucket has too many options."""
    cdef Bucket* bucket
    cdef uint64_t[2] items
    cdef int k, item, first, option, shift, windows = 0
    for item in range(problem.items):
        table.wanted[item >> 6] |= <uint64_t>(problem.item[item].slack == 0) << (item & 63)
    for option in range(problem.options):
        items[0] = items[1] = 0
        first = MOST_TABLE_ITEMS
        for k in range(problem.starts[option], problem.starts[option + 1]):
            item = problem.uses[k].item
            items[item >> 6] |= bit(item & 63)
            if problem.item[item].slack == 0:
                first = min(first, item)
        bucket = &table.buckets[first]
        if bucket.options == 64:
            return -1
        memcpy(bucket.items[bucket.options], items, sizeof(items))
        bucket.weights[bucket.options] = weights[option]
        bucket.options += 1
    for item in range(problem.items):
        bucket = &table.buckets[item]
        for shift in range(0, MOST_TABLE_ITEMS, 8):
            for option in range(bucket.options):
                if byte_at(bucket.items[option][0], bucket.items[option][1], shift):
                    bucket.shift[bucket.windows] = shift
                    bucket.windows += 1
                    break
        windows += bucket.windows
    return windows


cdef inline int byte_at(uint64_t low, uint64_t high, int shift) noexcept nogil:
    return (high if shift & 64 else low) >> (shift & 63) & 0xff


cdef inline void fill_tables(FitTable* table, uint64_t* fits) noexcept nogil:
    cdef Bucket* bucket
    cdef uint64_t avoiding
    cdef int first, window, k, option, item, byte
    for first in range(MOST_TABLE_ITEMS):
        bucket = &table.buckets[first]
        bucket.fits = fits
        for window in range(bucket.windows):
            fits[0] = low_bits(bucket.options)
            for k in range(8):
                item, avoiding = bucket.shift[window] + k, 0
                for option in range(bucket.options):
                    avoiding |= (~bucket.items[option][item >> 6] >> (item & 63) & 1) << option
                for byte in range(1 << k):
                    fits[byte | 1 << k] = fits[byte] & avoiding
            fits += 256


cdef inline const Bucket* first_bucket(const FitTable* table, uint64_t low,
                                       uint64_t high) noexcept nogil:
    """That of the first wanted item, or NULL if all are taken."""
    if table.wanted[0] & ~low:
        return &table.buckets[lowest_bit(table.wanted[0] & ~low)]
    if table.wanted[1] & ~high:
        return &table.buckets[64 + lowest_bit(table.wanted[1] & ~high)]
    return NULL


cdef inline uint64_t fitting(const Bucket* bucket, uint64_t low, uint64_t high) noexcept nogil:
    cdef uint64_t found = low_bits(bucket.options)
    cdef int window
    for window in range(bucket.windows):
        found &= bucket.fits[256 * window + byte_at(low, high, bucket.shift[window])]
    return found


cdef inline uint64_t count_by_first(const FitTable* table, const Bucket* bucket, uint64_t untried,
                                    uint64_t low, uint64_t high,
                                    const int64_t* stop) noexcept nogil:
    """The weight of the solutions through some options of a bucket, once items are taken."""
    cdef const Bucket* following
    cdef uint64_t more_low, more_high, branches, total = 0
    cdef int option
    if is_set(stop):
        return 0
    while untried:
        option = lowest_bit(untried)
        untried &= untried - 1
        more_low, more_high = low | bucket.items[option][0], high | bucket.items[option][1]
        following = first_bucket(table, more_low, more_high)
        if following == NULL:
            total += bucket.weights[option]
            continue
        branches = fitting(following, more_low, more_high)
        if branches:
            total += bucket.weights[option] * count_by_first(table, following, branches, more_low,
                                                             more_high, stop)
    return total
