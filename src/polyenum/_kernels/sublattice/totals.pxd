# Adds up the shapes that the polynomials of dark sets stand for, exactly.
#
# A shape is counted from its rarer colour. So k dark cells count in full with m > k light ones,
# and by half with m = k, since the other colour gives that shape too. The totals are doubled.
#
# A set's weight is a fraction. Few denominators occur, so each has a table of its own, by order
# and cycles, of 128-bit sums. Python adds the tables as fractions.
#
# Cost: a short convolution with binomials for each order and number of cycles that is wanted.

from cpython.ref cimport PyObject
from libc.stdint cimport uint64_t
from libc.string cimport memset

from polyenum._kernels.sublattice.joining cimport Polynomial


cdef enum:
    TABLES = 512  # a hash table of denominators, which is emptied when half full


cdef struct Wide:
    uint64_t low
    uint64_t high


cdef struct Totals:
    int least_order
    int order
    int rows  # the numbers of cycles that are told apart
    bint of_sticks
    const uint64_t* binomials  # a row of order + 2 for each number of singles
    int used
    uint64_t[TABLES] denominators  # 0 where a table is free
    Wide* tables
    PyObject* found  # a list of (order, cycles, numerator, denominator)


cdef inline void add_product(Wide* total, uint64_t a, uint64_t b) noexcept nogil:
    cdef uint64_t half = 0xFFFFFFFFU
    cdef uint64_t middle = (a >> 32) * (b & half) + ((a & half) * (b & half) >> 32)
    cdef uint64_t other = (a & half) * (b >> 32) + (middle & half)
    total.low += a * b
    total.high += (a >> 32) * (b >> 32) + (middle >> 32) + (other >> 32) + (total.low < a * b)


cdef inline int hand_over(Totals* totals) except -1 with gil:
    cdef int table, i, area = (totals.order + 1) * totals.rows
    cdef Wide* sums
    for table in range(TABLES):
        sums = totals.tables + table * area
        for i in range(area if totals.denominators[table] else 0):
            if sums[i].low or sums[i].high:
                numerator = int(sums[i].high) << 64 | int(sums[i].low)
                (<list>totals.found).append(
                    (i // totals.rows, i % totals.rows, numerator, totals.denominators[table]))
                sums[i] = Wide(0, 0)
    memset(totals.denominators, 0, sizeof(totals.denominators))
    totals.used = 0
    return 0


cdef inline Wide* table_of(Totals* totals, uint64_t denominator) except NULL nogil:
    cdef int table = (denominator * 0x9E3779B97F4A7C15ULL >> 32) % TABLES
    while totals.denominators[table] != denominator:
        if totals.denominators[table]:
            table = (table + 1) % TABLES
        elif 2 * totals.used < TABLES:
            totals.denominators[table], totals.used = denominator, totals.used + 1
        else:
            hand_over(totals)
            return table_of(totals, denominator)
    return totals.tables + table * (totals.order + 1) * totals.rows


cdef inline int add_shapes(Totals* totals, const Polynomial* ways, int size, uint64_t numerator,
                           uint64_t denominator) except -1 nogil:
    cdef const uint64_t* binomials = totals.binomials + ways.singles * (totals.order + 2)
    cdef Wide* table = table_of(totals, denominator)
    cdef int cycles, order, lights, i
    cdef uint64_t shapes
    for cycles in range(ways.rows):
        for order in range(totals.least_order, totals.order + 1):
            # Sticks are one fewer than their vertices, and one more for each cycle.
            lights = order - size + (1 - cycles if totals.of_sticks else 0)
            if lights < size and not (order == size == 1 and not totals.of_sticks):
                continue  # but a lone cell has no rarer colour
            shapes = 0
            for i in range(ways.least, lights + 1):
                shapes += ways.terms[cycles * ways.width + i] * binomials[lights - i]
            add_product(&table[order * totals.rows + cycles], shapes, numerator << (lights != size))
    return 0
