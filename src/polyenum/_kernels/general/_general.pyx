"""The kernels for every family: Redelmeier's search and the properties, on a lattice given as data.

Each part opens with its idea and invariants.
"""

cimport cython
from libc.limits cimport LLONG_MIN
from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy, memset

from polyenum._kernels.common.bits cimport is_set, popcount
from polyenum._kernels.common.collector cimport (
    Measure, close_collector, open_collector, set_filters,
)
from polyenum._kernels.common.constants cimport HEADER, STOP, WORK
from polyenum._kernels.common.dealer cimport Dealer
from polyenum._kernels.common.record cimport check_record, refuse_record
from polyenum._kernels.general.count cimport (
    GENERAL_BY_FORMULA, GeneralCounter, count_from, find_triangles, free_from_origin,
)
from polyenum._kernels.general.coords cimport LANES, Cell, Coords
from polyenum._kernels.general.lattice cimport (
    AROUND, MOST_CLASSES, MOST_LINKS, MOST_MOVES, MOST_SUBGROUPS, MOST_VERTICES, NEIGHBOURS,
    SIDES, Lattice, Polyform, Site, as_site, read_polyform,
)
from polyenum._kernels.general.properties cimport find_measure
from polyenum._kernels.general.region cimport Region, make_region
from polyenum._kernels.general.search cimport CellPointer, GeneralSearch, find_spans, take_root


@cython.final
cdef class Tables:
    """One lattice, read once and then shared between threads."""

    cdef Lattice lattice
    cdef Site* sites  # all the lists of links, end to end

    def __cinit__(self, links, moves, diagonal, sides, subgroups, bint leans):
        cdef Lattice* lattice = &self.lattice
        cdef int cls, which, k, g, used = 0
        if (len(links) > MOST_CLASSES or len(moves) > MOST_MOVES or len(subgroups) > MOST_SUBGROUPS
                or any([len(lists[NEIGHBOURS]) > MOST_LINKS or len(lists) > AROUND + MOST_VERTICES
                        for lists in links])):
            raise ValueError("the lattice is too large for the kernel's tables")
        total = sum([len(own) for lists in links for own in lists])
        self.sites = <Site*>calloc(total, sizeof(Site))
        if self.sites == NULL:
            raise MemoryError()
        lattice.classes, lattice.moves = len(links), len(moves)
        lattice.leans, lattice.is_solid = leans, any([site[2] for site in links[0][SIDES]])
        for cls in range(lattice.classes):
            lattice.diagonal[cls], lattice.sides[cls] = diagonal[cls], sides[cls]
            lattice.vertices[cls] = len(links[cls]) - AROUND
            for which, own in enumerate(links[cls]):
                lattice.links[cls][which], lattice.lengths[cls][which] = self.sites + used, len(own)
                for site in own:
                    self.sites[used] = as_site(site)
                    used += 1
            lattice.degree = max(lattice.degree, lattice.lengths[cls][NEIGHBOURS])
        for g in range(lattice.moves):
            linear, images, lattice.move[g].mirrors = moves[g]
            for k in range(9):
                lattice.move[g].linear[k // 3][k % 3] = linear[k // 3][k % 3]
            for cls in range(lattice.classes):
                lattice.move[g].image[cls] = as_site(images[cls])
        lattice.subgroups = len(subgroups)
        for g in range(lattice.subgroups):
            lattice.subgroup[g].moves, lattice.subgroup[g].symmetry = subgroups[g]

    def __dealloc__(self):
        free(self.sites)


def measure(Tables tables not None, const uint8_t[:, ::1] records, str name, int32_t[::1] out,
            const int64_t[::1] control):
    """Write one property of each record to `out`."""
    cdef Measure function = find_measure(name)
    cdef Polyform form
    cdef Py_ssize_t i, byte, cells, room = 0
    form.lattice, form.stop, form.sites = &tables.lattice, &control[STOP], NULL
    try:
        with nogil:
            for i in range(min(records.shape[0], out.shape[0])):
                if is_set(form.stop):
                    break
                check_record(&records[i, 0], records.shape[1], form.lattice.classes)
                cells = 1
                for byte in range(HEADER, records.shape[1]):
                    cells += popcount(records[i, byte])
                if cells > room:
                    free(form.sites)
                    form.sites, room = <Site*>malloc(cells * sizeof(Site)), cells
                    if form.sites == NULL:
                        raise MemoryError()
                read_polyform(&form, &records[i, 0])
                out[i] = function(&form) if form.size else refuse_record()
                if out[i] < 0:
                    raise MemoryError()
    finally:
        free(form.sites)


@cython.final
cdef class Walker:
    """Walks subtrees of one search. Not to be shared between threads."""

    cdef GeneralSearch search
    cdef Tables tables

    def __cinit__(self, Tables tables not None, int order, const int32_t[:, ::1] coords,
                  const int32_t[:, ::1] frames, filters, most_sides, hereditary, room,
                  Py_ssize_t record_length):
        """A row of `coords` is its weights for x, y and z, then its constant for each class.

        Every shape of the order must have a record, whose sides are so short that coords fit.
        """
        cdef GeneralSearch* search = &self.search
        cdef const Lattice* lattice = &tables.lattice
        cdef int i, cls, k
        cdef Site link
        if coords.shape[0] > LANES or frames.shape[0] > MOST_MOVES:
            raise ValueError("the lattice is too large for the kernel's tables")
        make_region(&search.region, lattice, order)
        self.tables, search.lattice, search.order = tables, lattice, order
        search.lanes, search.record_length = coords.shape[0], record_length
        search.reached = <uint8_t*>calloc(search.region.cells, 1)
        search.along = <Coords*>calloc(lattice.classes * lattice.degree, sizeof(Coords))
        search.queue = <Cell*>calloc(order * lattice.degree + 1, sizeof(Cell))
        search.leaves = <CellPointer*>calloc(order * lattice.degree + 1, sizeof(CellPointer))
        search.record = <uint8_t*>calloc(record_length, 1)
        if not (search.reached and search.along and search.queue and search.leaves
                and search.record):
            raise MemoryError()
        memset(search.reached, True, search.region.origin)
        for i in range(coords.shape[0]):
            for cls in range(lattice.classes):
                search.at_origin[cls].of[i] = coords[i, 3 + cls]
                for k in range(lattice.lengths[cls][NEIGHBOURS]):
                    link = lattice.links[cls][NEIGHBOURS][k]
                    search.along[cls * lattice.degree + k].of[i] = (
                        coords[i, 0] * link.x + coords[i, 1] * link.y + coords[i, 2] * link.z
                        + coords[i, 3 + link.cls] - coords[i, 3 + cls])
        search.frames = frames.shape[0]
        for i in range(search.frames):
            memcpy(&search.frame[i], &frames[i, 0], 9 * sizeof(int))
            for cls in range(lattice.classes):
                search.frame[i].cls[cls] = frames[i, 9 + cls]
            search.lead[0][i] = LLONG_MIN
            search.frame[i].same_box = frames[i, 9 + lattice.classes]
        find_spans(search)
        for i in range(3):
            search.most_sides[i] = most_sides[i]
        search.hereditary = find_measure(hereditary) if hereditary else NULL
        search.bounded = hereditary is not None or min(most_sides) <= order
        search.room.most_cells, search.room.most_perimeter, search.room.convex = room
        set_filters(&search.collector, filters, find_measure)

    def __dealloc__(self):
        free(self.search.reached)
        free(self.search.along)
        free(self.search.queue)
        free(self.search.leaves)
        free(self.search.record)

    def walk(self, const uint16_t[:, ::1] paths, int depth, Py_ssize_t row_length, keys,
             const int64_t[::1] control):
        """As the walk of the polyomino kernel. A path starts with the class of the root."""
        cdef GeneralSearch* search = &self.search
        cdef Py_ssize_t i
        cdef int cls
        if paths.shape[1] > min(depth, search.order - 1):
            raise ValueError("paths too long")
        search.given, search.depth, search.stop = paths.shape[1], depth, &control[STOP]
        open_collector(&search.collector, row_length, keys, find_measure)
        with nogil:
            for i in range(paths.shape[0]):
                for cls in range(search.region.classes):
                    if search.given and paths[i, 0] == cls:
                        memcpy(search.path, &paths[i, 0], search.given * sizeof(uint16_t))
                    if search.given == 0 or paths[i, 0] == cls:
                        take_root(search, cls)
        return close_collector(&search.collector)


def count_fixed(Tables tables not None, int order, int deal_depth, int share, int shares,
                int64_t[::1] control):
    """One share of the fixed shapes of an order."""
    cdef Region region
    cdef int cls, last_visited = order - GENERAL_BY_FORMULA if order > GENERAL_BY_FORMULA else order
    cdef uint64_t total = 0
    make_region(&region, &tables.lattice, order)
    if not (1 <= deal_depth <= last_visited and 0 <= share < shares):
        raise ValueError("share out of range")
    cdef size_t size = sizeof(GeneralCounter) + 2 * <size_t>region.cells
    cdef GeneralCounter* counter = <GeneralCounter*>calloc(1, size)
    if counter == NULL:
        raise MemoryError()
    counter.is_free = <int8_t*>(counter + 1)
    counter.score = counter.is_free + region.cells
    counter.region, counter.order, counter.last_visited = region, order, last_visited
    counter.dealer = Dealer(deal_depth, share, shares, 0)
    counter.stop, counter.work = &control[STOP], &control[WORK]
    with nogil:
        find_triangles(counter)
        free_from_origin(counter)
        for cls in range(region.classes):
            total += count_from(counter, cls)
    free(counter)
    return total
