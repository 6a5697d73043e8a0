"""The kernel for symmetric shapes, which it grows as orbits of cells.

Each part opens with its idea and invariants. The tables are those of _trees/quotient.py.
"""

cimport cython
from cpython.ref cimport PyObject
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from polyenum._kernels.common.constants cimport STOP
from polyenum._kernels.common.dealer cimport Dealer
from polyenum._kernels.orbits.canvas cimport Canvas, Extent, Place, hand_over
from polyenum._kernels.orbits.group cimport learn_group
from polyenum._kernels.orbits.search cimport (
    CLOSED, MOST_SYMMETRIC, Limits, OrbitSearch, grow_from, last_root,
)


@cython.final
cdef class Walker:
    """Walks shares of one search. Not to be shared between threads."""

    cdef OrbitSearch search
    cdef int orbits
    cdef const int32_t[::1] roots
    cdef list borrowed  # keeps alive what the search points to

    def __cinit__(self, const int32_t[:, ::1] links, const uint8_t[:, ::1] voltages,
                  const int32_t[::1] sizes, const int32_t[::1] roots,
                  const uint8_t[:, ::1] products, int order):
        """The roots must be in increasing order."""
        cdef OrbitSearch* search = &self.search
        if not 1 <= order <= MOST_SYMMETRIC:
            raise ValueError("order out of range")
        learn_group(&search.group, products)
        self.orbits, self.roots, self.borrowed = sizes.shape[0], roots, [links, voltages, sizes]
        search.queue = <int32_t*>calloc(6 * <size_t>self.orbits + 1, 1)
        if search.queue == NULL:
            raise MemoryError()
        search.lift = <uint8_t*>(search.queue + self.orbits)
        search.role = search.lift + self.orbits + 1
        search.order, search.degree, search.least_drawn = order, links.shape[1], order + 1
        search.links, search.voltages, search.sizes = &links[0, 0], &voltages[0, 0], &sizes[0]

    def __dealloc__(self):
        free(self.search.queue)

    def keep_in_box(self, const int16_t[:, ::1] extents, most_sides):
        """Grow only the shapes that fit a box in some orientation."""
        self.borrowed.append(extents)
        self.search.limited, self.search.limits.extents = True, <const Extent*>&extents[0, 0]
        self.search.limits.most_sides = sorted(most_sides)

    def count_boxes(self, uint64_t[:, :, ::1] counts):
        """Add each shape to `counts` by size, width and height. It must be kept in a box."""
        cdef Limits* limits = &self.search.limits
        if not (limits.extents != NULL and counts.shape[0] > self.search.order
                and counts.shape[1] == counts.shape[2] == limits.most_sides[2] + 1):
            raise ValueError("the counts belong to another box")
        self.borrowed.append(counts)
        limits.by_box = &counts[0, 0, 0]

    def keep_outline(self, int perimeter, int site_perimeter):
        """Cut the branches whose shapes all have more links to empty cells, or touch more."""
        cdef Limits* limits = &self.search.limits
        self.search.limited = limits.outlined = True
        limits.most_perimeter, limits.most_site_perimeter = perimeter, site_perimeter

    def count_cycles(self, const uint8_t[:, ::1] joints, bint snakes, uint64_t[:, ::1] counts):
        """Add each shape to `counts` by size and cycles, and grow none that has no column there."""
        if counts.shape[0] <= self.search.order:
            raise ValueError("too few rows")
        self.borrowed += [joints, counts]
        self.search.limits.by_cycles = &counts[0, 0]
        self.search.limits.most_cycles = counts.shape[1] - 1
        self.search.limited, self.search.limits.joints = True, &joints[0, 0]
        self.search.limits.neighbours, self.search.limits.snakes = joints.shape[1], snakes

    def draw(self, const int16_t[:, :, :, ::1] places, const int16_t[:, :, ::1] extents,
             int classes, int least, uint8_t[:, ::1] rows, uint8_t[::1] orders, take):
        """Write shapes of at least so many cells to `rows`, and call `take` with their number."""
        self.borrowed += [places, extents, rows, orders, take]
        self.search.least_drawn = least
        self.search.canvas = Canvas(
            places.shape[0], classes, places.shape[1], places.shape[2],
            <const Place*>&places[0, 0, 0, 0], <const Extent*>&extents[0, 0, 0], rows.shape[1],
            min(rows.shape[0] - 1, orders.shape[0]), 0, &rows[0, 0], &orders[0], <PyObject*>take)

    def walk(self, int deal_depth, int share, int shares, const int64_t[::1] control):
        """One share of the counts for sizes 0 to the order."""
        cdef OrbitSearch* search = &self.search
        cdef int i, last
        if not 0 <= share < shares:
            raise ValueError("share out of range")
        search.dealer, search.stop = Dealer(deal_depth, share, shares, 0), &control[STOP]
        with nogil:
            memset(search.counts, 0, sizeof(search.counts))
            memset(search.role - 1, CLOSED, self.orbits + 1)
            last = last_root(search, self.orbits)
            for i in range(self.roots.shape[0]):
                if self.roots[i] <= last:
                    grow_from(search, self.roots[i], self.orbits)
        hand_over(&search.canvas)
        return [search.counts[i] for i in range(search.order + 1)]

    def nodes(self, const int64_t[::1] control):
        """How many nodes the whole search tries."""
        self.search.tried = 0
        self.walk(1, 0, 1, control)
        return self.search.tried

    def nodes_at(self, int depth, const int64_t[::1] control):
        """How many nodes a deal at that depth has, if they are fewer than 2**30."""
        self.walk(depth, 2**30, 2**30 + 1, control)  # this share's turn never comes
        return self.search.dealer.turn
