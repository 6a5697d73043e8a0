# Between stages a front is only keys and counters, in *parcels* of bytes that suit a checkpoint or
# a network as they are. A parcel holds what one task sends to the shards of another:
#
#     words    the digits in a counter, the number of shards, where each shard's entries start, and
#              where the last shard's end
#     entries  key | largest size | number of counters | bytes in a digit | each counter's digits
#     8 zeros  so that a digit can be read as a whole word
#
# Several entries may have one key; they add up. Checkpoints store parcels, so a change of this
# layout, or of an automaton's keys, needs a new version of the task kind.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy

from polyenum._kernels.common.bits cimport highest_bit, low_bits
from polyenum._kernels.common.budget cimport Block, Budget, reserve
from polyenum._kernels.sweep.counters cimport DIGIT_BITS


cdef enum:
    ENTRY_FIELDS = 3  # bytes after the key
    PARCEL_FIELDS = 2  # words before the offsets


cdef struct Parcel:
    const uint8_t* data
    int digits  # in each counter


cdef struct Entry:
    const uint8_t* key
    int most  # the size that its first counter is for
    int length  # in counters
    int width  # the bytes in a digit
    const uint8_t* digits


cdef struct Bucket:  # the entries that are bound for one shard
    Block block
    size_t used  # bytes
    size_t entries


cdef inline const uint8_t* shard_start(const Parcel* parcel, int shard) noexcept nogil:
    cdef uint64_t offset
    memcpy(&offset, parcel.data + (PARCEL_FIELDS + shard) * sizeof(uint64_t), sizeof(uint64_t))
    return parcel.data + offset


cdef inline const uint8_t* read_entry(const uint8_t* at, int words, int digits,
                                      Entry* entry) noexcept nogil:
    """Return where the next entry starts."""
    cdef const uint8_t* fields = at + words * sizeof(uint64_t)
    entry[0] = Entry(at, fields[0], fields[1], fields[2], fields + ENTRY_FIELDS)
    return entry.digits + entry.length * digits * entry.width


cdef inline uint64_t add_entry(const Entry* entry, int digits, uint64_t* target,
                               int target_digits) noexcept nogil:
    """Add its counters to some that have as many digits or more. Return the OR of the sums."""
    cdef uint64_t word, seen = 0, mask = low_bits(8 * entry.width)
    cdef int i, place
    for i in range(entry.length * digits):
        memcpy(&word, entry.digits + i * entry.width, sizeof(word))
        word, place = word & mask, i
        if digits != target_digits:
            place = i // digits * target_digits + i % digits
            target[place + 1] += word >> DIGIT_BITS
            seen |= target[place + 1]
            word &= low_bits(DIGIT_BITS)
        target[place] += word
        seen |= target[place]
    return seen


cdef inline bint write_entry(Budget* budget, Bucket* bucket, const uint64_t* key, int words,
                             int most, int length, const uint64_t* counters,
                             int digits) noexcept nogil:
    cdef size_t end = bucket.used + (words + length * digits + 2) * sizeof(uint64_t)
    cdef uint64_t seen = 1
    cdef int i
    if end > bucket.block.size and not reserve(budget, &bucket.block, end + end // 2 + 512):
        return False
    cdef uint8_t* at = <uint8_t*>bucket.block.data + bucket.used
    for i in range(words):
        memcpy(at + i * sizeof(uint64_t), key + i, sizeof(uint64_t))
    at += words * sizeof(uint64_t)
    for i in range(length * digits):
        seen |= counters[i]
    cdef int width = highest_bit(seen) // 8 + 1
    at[0], at[1], at[2] = most, length, width
    for i in range(length * digits):
        memcpy(at + ENTRY_FIELDS + i * width, counters + i, sizeof(uint64_t))
    bucket.used += words * sizeof(uint64_t) + ENTRY_FIELDS + length * digits * width
    bucket.entries += 1
    return True
