"""The sweep of a transfer matrix, for any automaton: states, counters and shards.

A sweep moves a frontier across a strip, one cell at a time. All the ways to fill the strip behind
it that leave the same state have the same futures, so they are counted together. The live states
with their counters are the *front*.

A *stage* is a run of positions in one row. It cannot fill or empty the rest of the frontier, so
states that differ there never merge during it. For example, take a stage that decides only the
first three of six slots:

    x . x | . x x      These two may have a successor in common, so they share a *shard*.
    x x . | . x x
    x . x | x . x      This one cannot meet them, so it may go to another.

Each shard goes through the stage alone, with small tables and no locks. Its entries are then sorted
into the shards of the next stage.

Invariant: a front is the sum of its entries, however they are divided, so a count does not depend
on the stages, the shards or the tables that are kept.
"""

cimport cython
from cpython.bytes cimport PyBytes_AsString, PyBytes_FromStringAndSize
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from polyenum._kernels.common.bits cimport is_set
from polyenum._kernels.common.budget cimport Budget, release
from polyenum._kernels.common.constants cimport MEMORY, STOP, WORK
from polyenum._kernels.sweep.counters cimport BLOCK, DIGIT_BITS, MOST_DIGITS
from polyenum._kernels.sweep.limits cimport MOST_WORDS, WINDOW
from polyenum._kernels.sweep.parcel cimport PARCEL_FIELDS, Bucket, Parcel, pack, write_entry
from polyenum._kernels.sweep.shard cimport Run, run_shard
from polyenum._kernels.sweep.state_table cimport NO_ROW, Bounds, Table, free_table, key_of

import threading


cdef enum:
    LARGE_PARCEL = 1 << 16  # bytes from which a copy is worth giving up the interpreter's lock


cdef class Automaton:
    """What a sweep counts. `_sweep.pxd` describes the methods that an automaton must have."""

    cdef bint successors(self, int position, const uint64_t* key, uint64_t* keys,
                         int* weights) noexcept nogil:
        weights[0] = weights[1] = -1
        return False

    cdef int bound(self, int position, const uint64_t* key, int room, int row, int count,
                   uint8_t* needs) noexcept nogil:
        memset(needs, 0, count)
        return 0

    cdef void all_successors(self, int position, const Key* states, int count,
                             uint64_t* keys, int* weights, bint* alike) noexcept nogil:
        cdef int i
        for i in range(count):
            alike[i] = self.successors(position, states[i], keys + 2 * i * self.words,
                                       weights + 2 * i)

    cdef void all_bounds(self, int position, const Query* queries, int states, int row,
                         int count) noexcept nogil:
        cdef Query query
        for query in queries[:states]:
            query.bounds.floor = min(255, self.bound(
                position, query.key, query.room, row, count, query.bounds.needs))
            if query.bounds.floor <= query.room:
                query.bounds.first_row = row

    cdef int64_t ending(self, const uint64_t* key) noexcept nogil:
        return -1

    cdef uint64_t untouched(self, int first, int end) noexcept nogil:
        return 0

    def starts(self):
        """Each state before the first row, as its key and its size."""
        return []

    def describe(self, int position, key):
        """For tests: the class that a state ends or -1, the cells it needs after each number of
        rows, and the key and weight of each successor."""
        cdef uint64_t[MOST_WORDS] own
        cdef uint64_t[2 * MOST_WORDS] keys
        cdef Bounds found
        cdef Query query = Query(&own[0], &found, 1000)
        cdef int[2] weights
        cdef bint alike
        cdef int i, row, count
        if not 0 <= position < self.positions:
            raise ValueError("position out of range")
        for i in range(self.words):
            own[i] = key[i]
        needs = []
        for row in range(0, self.rows + 1, WINDOW):
            count = min(<int>WINDOW, self.rows + 1 - row)
            memset(found.needs, 255, WINDOW)
            self.all_bounds(position, &query, 1, row, count)
            needs += [found.needs[i] for i in range(count)]
        self.all_successors(position, &query.key, 1, keys, weights, &alike)
        following = [(tuple([keys[i * self.words + j] for j in range(self.words)]), weights[i])
                     for i in range(2) if weights[i] >= 0]
        ends = self.ending(own) if position == 0 else -1
        return ends, needs, following


@cython.final
cdef class KeptTables:
    """The state tables of one task's shards in one stage of one strip, kept from row to row.

    They only save time, so they arrive empty in another process.
    """

    cdef Table* tables  # for each shard in turn, one for each position and the end
    cdef int each  # the number of tables that a shard has
    cdef int kept  # the shards before this one have tables
    cdef Budget budget
    cdef object lock

    def __cinit__(self):
        self.lock = threading.Lock()

    def __dealloc__(self):
        self.shrink(0)
        free(self.tables)

    def __reduce__(self):
        return KeptTables, ()

    def __sizeof__(self):
        return self.budget.used

    cdef void shrink(self, size_t size) noexcept nogil:
        """Free the tables of the last shards for good, until the rest fit. Size 0 frees all."""
        cdef int i
        while self.kept:
            self.kept -= 1
            for i in range(self.kept * self.each, (self.kept + 1) * self.each):
                free_table(&self.budget, &self.tables[i])
            if size and self.budget.used <= size:
                break
        self.budget.failed = False

    cdef bint run(self, Run* run, Automaton automaton, int shards) noexcept nogil:
        cdef int shard = 0
        cdef bint keeps
        while shard < shards and not run.seen >> 63:
            keeps = shard < self.kept
            run.table_budget = &self.budget if keeps else &run.budget
            if run_shard(run, automaton, shard, self.tables + shard * self.each if keeps else NULL):
                shard += 1
            elif self.budget.failed:
                self.shrink(self.budget.limit - self.budget.limit // 8)
            else:
                return False
        return True


@cython.final
cdef class _Call:
    """Owns the memory of one call of `advance`."""

    cdef Run run

    def __dealloc__(self):
        cdef int i
        self.free_scratch()
        for i in range(self.run.bucket_count):
            release(&self.run.budget, &self.run.buckets[i].block)
        free(self.run.buckets)
        free(<void*>self.run.parcels)
        free_table(&self.run.budget, &self.run.classes)
        release(&self.run.budget, &self.run.totals)

    cdef void free_scratch(self) noexcept:
        cdef Run* run = &self.run
        free_table(&run.budget, &run.passing[0])
        free_table(&run.budget, &run.passing[1])
        release(&run.budget, &run.front.live)
        release(&run.budget, &run.front.counters)
        release(&run.budget, &run.next_front.live)
        release(&run.budget, &run.next_front.counters)
        release(&run.budget, &run.least)
        release(&run.budget, &run.reached)
        release(&run.budget, &run.places)
        release(&run.budget, &run.numbers)

    cdef int open(self, list parcels, int shards, int digits, int buckets) except -1:
        cdef Run* run = &self.run
        cdef uint64_t[PARCEL_FIELDS] fields
        cdef Parcel* read = <Parcel*>calloc(len(parcels) + 1, sizeof(Parcel))
        cdef bytes parcel
        run.parcels, run.buckets = read, <Bucket*>calloc(buckets, sizeof(Bucket))
        if read == NULL or run.buckets == NULL:
            raise MemoryError()
        run.bucket_count, run.digits = buckets, digits
        for parcel in parcels:
            if len(parcel) < 8 * (PARCEL_FIELDS + shards + 2):
                raise ValueError("a parcel is cut short")
            memcpy(fields, <char*>parcel, sizeof(fields))
            if not 1 <= fields[0] <= MOST_DIGITS or fields[1] != <uint64_t>shards:
                raise ValueError("a parcel belongs to another stage")
            read[run.parcel_count] = Parcel(<uint8_t*>parcel, fields[0])
            run.parcel_count += 1
            run.digits = max(run.digits, <int>fields[0])
        return 0

    cdef bytes parcel(self, int first, int count):
        """Empty some buckets into a parcel, or give no bytes if they hold nothing."""
        cdef Bucket* buckets = self.run.buckets + first
        cdef size_t size = 0
        cdef int i
        for i in range(count):
            size += buckets[i].used
        if size == 0:
            return b""
        cdef bytes parcel = PyBytes_FromStringAndSize(NULL, 8 * (PARCEL_FIELDS + count + 2) + size)
        cdef char* data = PyBytes_AsString(parcel)
        if size < LARGE_PARCEL:
            pack(&self.run.budget, buckets, count, self.run.digits, data)
        else:
            with nogil:
                pack(&self.run.budget, buckets, count, self.run.digits, data)
        return parcel

    cdef dict totals(self, int sizes):
        cdef size_t i, each = 2 * self.run.digits
        cdef const uint64_t* totals = <uint64_t*>self.run.totals.data
        found = {}
        for i in range(each * sizes, each * sizes * self.run.classes.count):
            if totals[i]:
                key = key_of(&self.run.classes, i // each // sizes, 1)[0], i // each % sizes
                shift = DIGIT_BITS * (i % each // 2) + 32 * (i % 2)
                found[key] = found.get(key, 0) + (<object>totals[i] << <object>shift)
        return found


def first_parcel(Automaton automaton not None):
    """The front before the first row, for one shard."""
    cdef _Call own = _Call()
    cdef uint64_t[MOST_WORDS] words
    cdef uint64_t[BLOCK] one = [1, 0, 0, 0]
    cdef int i
    own.open([], 1, 1, 1)
    own.run.budget.limit = <size_t>-1
    for key, size in automaton.starts():
        for i in range(automaton.words):
            words[i] = key[i]
        if size <= automaton.order and not write_entry(
                &own.run.budget, own.run.buckets, words, automaton.words, size, 1, one, 1):
            raise MemoryError()
    return own.parcel(0, 1)


def advance(Automaton automaton not None, stage, following, list parcels not None,
            KeptTables tables not None, size_t allowance, int64_t[::1] control):
    """Take one task's shards through a stage, and sort the result for the `following` one.

    `tables` may keep `allowance` bytes, and everything else takes at most the control's memory.
    Return a parcel for each task of the following stage, the number of entries in those parcels,
    the number of visits to states, and the counts of finished shapes by class and size.
    """
    cdef _Call own
    cdef Run* run
    cdef int i, digits = 1, shards = stage.shards, each = stage.end - stage.first + 1
    if not (0 <= stage.first <= stage.end <= automaton.positions
            and -1 <= stage.row < NO_ROW - WINDOW
            and 0 <= following.first <= following.end <= automaton.positions
            and min(shards, following.shards, following.tasks) > 0):
        raise ValueError("stage out of range")
    if not tables.lock.acquire(False):  # a cluster may run a lost task again beside its successor
        return advance(automaton, stage, following, parcels, KeptTables(), 0, control)
    try:
        if tables.tables == NULL and allowance:
            tables.tables = <Table*>calloc(shards * each, sizeof(Table))
            tables.each, tables.kept = each, 0 if tables.tables == NULL else shards
        if tables.kept > shards or (tables.kept and tables.each != each):
            raise ValueError("the tables belong to another stage")
        tables.budget.limit = allowance
        if tables.budget.used > allowance:
            tables.shrink(allowance)
        while True:
            own = _Call()
            own.open(parcels, shards, digits, following.tasks * following.shards)
            run = &own.run
            run.first, run.end, run.row = stage.first, stage.end, stage.row
            run.stop, run.budget.limit = &control[STOP], max(0, control[MEMORY])
            run.shard_bits = automaton.untouched(following.first, following.end)
            with nogil:
                tables.run(run, automaton, shards)
            if run.budget.failed:
                raise MemoryError("a shard of the transfer matrix has too many states")
            if not run.seen >> 63 or is_set(run.stop):
                break
            digits = run.digits + 1
            if digits > MOST_DIGITS:
                raise OverflowError("a counter of the transfer matrix cannot grow any wider")
    finally:
        tables.lock.release()
    own.free_scratch()
    control[WORK] += run.visits
    entries = 0
    for i in range(run.bucket_count):
        entries += run.buckets[i].entries
    sent = [own.parcel(i * following.shards, following.shards) for i in range(following.tasks)]
    return sent, entries, run.visits, own.totals(automaton.order + 1)
