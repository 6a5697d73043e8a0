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
from libc.string cimport memcpy, memset

from polyenum._kernels.common.bits cimport highest_bit, low_bits
from polyenum._kernels.common.budget cimport Block, Budget, release, reserve
from polyenum._kernels.sweep.counters cimport BLOCK, DIGIT_BITS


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


cdef inline void copy_key(void* target, const void* source, int words) noexcept nogil:
    memcpy(target, source, sizeof(uint64_t))
    if words > 1:
        memcpy(target, source, words * sizeof(uint64_t))


cdef inline uint64_t digit_of(const Entry* entry, int index) noexcept nogil:
    cdef uint64_t word
    memcpy(&word, entry.digits + index * entry.width, sizeof(word))
    return word & ~<uint64_t>0 >> (64 - 8 * entry.width)


cdef inline uint64_t add_entry(const Entry* entry, int digits, uint64_t* target,
                               int target_digits) noexcept nogil:
    """Add its counters to some that have as many digits or more. Return the OR of the sums."""
    cdef uint64_t word, seen = 0
    cdef int i, block, place, count = entry.length * digits
    if digits == target_digits:
        for block in range((count + BLOCK - 1) // BLOCK):  # for the reason in `add_run`
            for i in range(BLOCK):
                place = BLOCK * block + i
                target[place] += digit_of(entry, min(place, count - 1)) & -<uint64_t>(place < count)
                seen |= target[place]
        return seen
    for i in range(count):
        word, place = digit_of(entry, i), i // digits * target_digits + i % digits
        target[place] += word & low_bits(DIGIT_BITS)
        target[place + 1] += word >> DIGIT_BITS
        seen |= target[place] | target[place + 1]
    return seen


cdef inline bint write_entry(Budget* budget, Bucket* bucket, const uint64_t* key, int words,
                             int most, int length, const uint64_t* counters,
                             int digits) noexcept nogil:
    """Zeros must fill the last block of the counters."""
    cdef size_t end = bucket.used + (words + length * digits + BLOCK) * sizeof(uint64_t)
    cdef uint64_t seen = 1
    cdef int i, block, blocks = (length * digits + BLOCK - 1) // BLOCK
    if end > bucket.block.size and not reserve(budget, &bucket.block, end + end // 2 + 512):
        return False
    cdef uint8_t* at = <uint8_t*>bucket.block.data + bucket.used
    copy_key(at, key, words)
    at += words * sizeof(uint64_t)
    for block in range(blocks):
        for i in range(BLOCK):
            seen |= counters[BLOCK * block + i]
    cdef int width = highest_bit(seen) // 8 + 1
    at[0], at[1], at[2] = most, length, width
    at += ENTRY_FIELDS
    for block in range(blocks):
        for i in range(BLOCK):
            memcpy(at, counters + BLOCK * block + i, sizeof(uint64_t))
            at += width
    bucket.used += words * sizeof(uint64_t) + ENTRY_FIELDS + length * digits * width
    bucket.entries += 1
    return True


cdef inline void pack(Budget* budget, Bucket* buckets, int count, int digits,
                      char* parcel) noexcept nogil:
    """Empty a bucket for each shard into a parcel."""
    cdef uint64_t[PARCEL_FIELDS] fields = [digits, count]
    cdef uint64_t offset = 8 * (PARCEL_FIELDS + count + 1)
    cdef int i
    memcpy(parcel, fields, sizeof(fields))
    for i in range(count + 1):
        memcpy(parcel + 8 * (PARCEL_FIELDS + i), &offset, 8)
        if i < count and buckets[i].used:
            memcpy(parcel + offset, buckets[i].block.data, buckets[i].used)
            offset += buckets[i].used
            release(budget, &buckets[i].block)
    memset(parcel + offset, 0, 8)
