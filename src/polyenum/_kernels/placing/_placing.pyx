"""Where a piece can lie on a board, on any lattice.

The board's sites are in a hash table, so a board that is sparse or far from the origin costs no
more than a rectangle. A *trial* puts the first site of one orientation on one cell, its *anchor*,
and looks the other sites up. It starts with the site at which the last trial failed, which as a
rule fails again.

Invariant: on a torus, a site is reduced by the periods before it is stored or looked up.

Cost: a lookup for each cell of a placement, and a few for each trial that fails. The work comes in
brief batches of Python objects, so it keeps the GIL.
"""

cimport cython
from cpython.list cimport PyList_GetItem
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_New, PyTuple_SetItem
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.stdlib cimport calloc, free, qsort


cdef struct Site:
    int64_t x, y, z, cls


cdef struct Shape:  # an orientation on trial
    Site* sites
    int32_t* cells  # their numbers on the board
    Py_ssize_t size
    Py_ssize_t next  # the site to look up first
    int64_t lookups


cdef enum:
    LOOKUPS = 1 << 16  # in a batch


cdef inline Site site_of(tuple site) except *:
    x, y, z, cls = site
    return Site(x, y, z, cls)


cdef inline int64_t modulo(int64_t number, int64_t period) noexcept:
    number %= period
    return number + period * (number < 0)


cdef int ascending(const void* a, const void* b) noexcept nogil:
    return (<const int32_t*>a)[0] - (<const int32_t*>b)[0]


cdef void* allocate(size_t count, size_t size) except NULL:
    cdef void* block = calloc(count + 1, size)
    if block == NULL:
        raise MemoryError()
    return block


@cython.final
cdef class SiteTable:
    """The sites of a board, numbered in the order given. It does not change once it is made."""

    cdef Site* sites
    cdef int32_t* slots  # one more than a site's number, or 0 if free; at most a quarter are used
    cdef size_t count, mask
    cdef list numbers
    cdef int64_t width, height, shift  # of a torus; a width of 0 stands for none

    def __cinit__(self, list sites not None, torus):
        cdef size_t number
        if torus is not None:
            self.width, self.height, self.shift = torus
            if min(self.width, self.height) < 1:
                raise ValueError("a torus has no such side")
        self.count, self.mask = len(sites), (4 << len(sites).bit_length()) - 1
        self.numbers = list(range(self.count))
        self.sites = <Site*>allocate(self.count, sizeof(Site))
        self.slots = <int32_t*>allocate(self.mask, sizeof(int32_t))
        for number in range(self.count):
            self.sites[number] = self.reduced(site_of(sites[number]))
            self.slot_of(self.sites[number])[0] = number + 1

    def __dealloc__(self):
        free(self.sites)
        free(self.slots)

    cdef inline Site reduced(self, Site site) noexcept:
        cdef int64_t laps
        if self.width:
            laps = (site.y - modulo(site.y, self.height)) // self.height
            site.x = modulo(site.x - laps * self.shift, self.width)
            site.y -= laps * self.height
        return site

    cdef inline int32_t* slot_of(self, Site site) noexcept:
        """The slot that holds a reduced site, or else a free one."""
        cdef Site* there
        cdef uint64_t place = (site.x * 0x9e3779b97f4a7c15ULL + site.y * 0xc2b2ae3d27d4eb4fULL
                               + site.z * 0x165667b19e3779f9ULL + site.cls)
        place = (place ^ place >> 32) * 0x9e3779b97f4a7c15ULL >> 32 & self.mask
        while self.slots[place]:
            there = self.sites + self.slots[place] - 1
            if (there.x == site.x and there.y == site.y
                    and there.z == site.z and there.cls == site.cls):
                break
            place = (place + 1) & self.mask
        return self.slots + place

    cdef inline int32_t number_of(self, Site site) noexcept:
        return self.slot_of(self.reduced(site))[0] - 1

    def look_up(self, const int64_t[:, ::1] sites not None, int64_t[::1] numbers not None):
        """Write the number of each site, or -1 where it is off the board."""
        cdef Py_ssize_t i
        if sites.shape[0] != numbers.shape[0] or sites.shape[1] != 4:
            raise ValueError("each site has four parts and one number")
        for i in range(sites.shape[0]):
            numbers[i] = self.number_of(Site(sites[i, 0], sites[i, 1], sites[i, 2], sites[i, 3]))

    def lay(self, piece, list ways not None, const int64_t[::1] anchors not None, int64_t trial,
            int64_t[::1] trials not None):
        """Go on from a trial for one batch. Trial number w * len(anchors) + a puts way w on anchor
        a. Return the next trial and the placements found, whose trials are written too."""
        cdef Py_ssize_t i, size = len(ways[0]), each = anchors.shape[0], count = 0
        cdef Shape shape = Shape(NULL, NULL, size, 0, 0)
        cdef int64_t first, anchor
        cdef list found = []
        if not (size and each and trial >= 0):
            raise ValueError("a trial needs a site and an anchor")
        try:
            shape.sites = <Site*>allocate(size, sizeof(Site))
            shape.cells = <int32_t*>allocate(size, sizeof(int32_t))
            first = trial - trial % each
            for way in ways[trial // each:]:
                for i in range(size):
                    shape.sites[i] = site_of(way[i])
                for anchor in anchors[trial - first:]:
                    if count == trials.shape[0] or shape.lookups > LOOKUPS:
                        return trial, found
                    if <size_t>anchor >= self.count:
                        raise ValueError("an anchor is off the board")
                    if self.fits(&shape, self.sites[anchor]):
                        found.append((piece, self.as_tuple(shape.cells, size)))
                        trials[count] = trial
                        count += 1
                    trial += 1
                first = trial
            return trial, found
        finally:
            free(shape.sites)
            free(shape.cells)

    cdef bint fits(self, Shape* shape, Site anchor) noexcept:
        """If it does, its cells are written in order."""
        cdef Site site, first = shape.sites[0]
        cdef Py_ssize_t i
        shape.lookups += 1
        if anchor.cls != first.cls:
            return False
        for i in range(shape.size):
            site = shape.sites[shape.next]
            site.x += anchor.x - first.x
            site.y += anchor.y - first.y
            site.z += anchor.z - first.z
            shape.cells[i] = self.number_of(site)
            if shape.cells[i] < 0:
                return False
            shape.next = shape.next + 1 if shape.next + 1 < shape.size else 0
            shape.lookups += 1
        qsort(shape.cells, shape.size, sizeof(int32_t), ascending)
        for i in range(1, shape.size):
            if shape.cells[i - 1] == shape.cells[i]:  # on a torus it may wrap round onto itself
                return False
        return True

    cdef tuple as_tuple(self, const int32_t* cells, Py_ssize_t size):
        """Placements share their numbers, which would take more memory than the tuples do."""
        cdef tuple found = PyTuple_New(size)
        cdef Py_ssize_t i
        for i in range(size):
            number = <object>PyList_GetItem(self.numbers, cells[i])
            Py_INCREF(number)
            PyTuple_SetItem(found, i, number)
        return found
