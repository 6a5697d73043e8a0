"""The kernel of the sublattice method. Start with graph.pxd, and then read walk.pxd.

The tables are those of _counting/sublattice/tables.py. A *path* names a set of dark cells: the
number of its first orbit among the roots, and then a place in the queue for each further orbit.
"""

cimport cython
from cpython.ref cimport PyObject
from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free

from polyenum._kernels.common.bits cimport is_set
from polyenum._kernels.common.budget cimport release
from polyenum._kernels.common.constants cimport STOP, WORK
from polyenum._kernels.sublattice.graph cimport (
    MOST_DARK, MOST_LINKS, MOST_MOVES, Graph, Near, Place, label_orbit,
)
from polyenum._kernels.sublattice.images cimport Views, write_key
from polyenum._kernels.sublattice.totals cimport TABLES, Wide, add_shapes, hand_over
from polyenum._kernels.sublattice.walk cimport (
    Node, Step, Term, Walk, enter, find_ways, grow, is_open, leave, place_orbit, try_step,
)


cdef const void* address(array) except NULL:
    cdef const uint8_t[::1] data = array.reshape(-1).view("u1")
    return &data[0]


@cython.final
cdef class Walker:
    """Walks the dark sets that one group leaves unchanged. Not to be shared between threads."""

    cdef Walk walk
    cdef Graph graph
    cdef Views views
    cdef const Place* roots
    cdef uint64_t* terms
    cdef object tables  # keeps alive what the structures point to

    def __cinit__(self, tables, int least_order, int order, int rows, bint has_cycles):
        cdef Walk* walk = &self.walk
        cdef Graph* graph = &self.graph
        cdef int i, area = rows * (order + 2)
        self.tables, self.roots = tables, <const Place*>address(tables.roots)
        graph.moves, graph.classes, graph.degree = tables.link_images.shape
        graph.most_near, walk.most = tables.near.shape[1], tables.most
        if graph.moves > MOST_MOVES or graph.degree > MOST_LINKS or walk.most > MOST_DARK:
            raise ValueError("the lattice is too large for the kernel's tables")
        graph.degrees = <const int32_t*>address(tables.degrees)
        graph.links = <const int32_t*>address(tables.links)
        graph.near_counts = <const int32_t*>address(tables.near_counts)
        graph.near = <const Near*>address(tables.near)
        graph.near_places = <const Place*>address(tables.near_places)
        graph.products = <const uint8_t*>address(tables.products)
        graph.link_images = <const uint16_t*>address(tables.link_images)
        graph.near_images = <const uint16_t*>address(tables.near_images)
        self.views = Views(len(tables.views), <const int64_t*>address(tables.views),
                           <const uint8_t*>address(tables.view_classes))
        walk.types, walk.terms = tables.types, tables.factors.shape[2]
        walk.factors = <const Term*>address(tables.factors[int(has_cycles)])
        walk.widest = <const int64_t*>address(tables.widest)
        walk.joiner.of_sticks = walk.totals.of_sticks = tables.of_sticks
        walk.joiner.has_cycles, walk.joiner.budget.limit = has_cycles, INT64_MAX
        walk.totals.least_order, walk.totals.order, walk.totals.rows = least_order, order, rows
        walk.totals.binomials = <const uint64_t*>address(tables.binomials)
        walk.totals.tables = <Wide*>calloc(TABLES * (order + 1) * rows, sizeof(Wide))
        walk.dark.graph, walk.dark.grid = graph, <uint32_t*>calloc(tables.sites, 4)
        walk.queue = <Step*>calloc(2 * MOST_DARK * graph.most_near + 1, sizeof(Step))
        self.terms = <uint64_t*>calloc((MOST_DARK + 2) * area, 8)
        if not (walk.totals.tables and walk.dark.grid and walk.queue and self.terms):
            raise MemoryError()
        for i in range(MOST_DARK + 2):
            walk.node[i].ways.terms = self.terms + i * area
            walk.ancestors[i] = &walk.node[i].ways

    def __dealloc__(self):
        cdef int i
        free(self.walk.totals.tables)
        free(self.walk.dark.grid)
        free(self.walk.queue)
        free(self.terms)
        for i in range(2):
            release(&self.walk.joiner.budget, &self.walk.joiner.states[i].partitions)
            release(&self.walk.joiner.budget, &self.walk.joiner.states[i].terms)

    cdef Node* descend(self, const int32_t* path, int length) noexcept nogil:
        cdef Walk* walk = &self.walk
        cdef int i
        cdef const Place* root = self.roots + path[0] * self.graph.moves
        cdef int size = label_orbit(&walk.dark, 0, root, walk.most)
        for i in range(length):
            if i:
                size = place_orbit(walk, size, walk.queue[path[i]])
            enter(walk, &walk.node[i], size)
        return &walk.node[length]

    cdef void ascend(self, int length) noexcept nogil:
        cdef int i
        for i in range(length - 1, -1, -1):
            leave(&self.walk, &self.walk.node[i])

    cdef tuple described(self, int size):
        cdef int64_t[MOST_DARK] key
        cdef int images = write_key(&self.views, &self.walk.dark, size, key)
        return (<char*>key)[:8 * size], images

    def root(self, int32_t number):
        """A key that the root shares with just its images, and how many those are."""
        found = self.described(self.descend(&number, 1).size)
        self.ascend(1)
        return found

    def children(self, const int32_t[::1] path):
        """For each child of a set, the end of its path and what `root` gives."""
        cdef Node* node = self.descend(&path[0], path.shape[0])
        cdef int i, size, ties
        cdef Step step
        found = []
        for i in range(node.queued if node.size < self.walk.most else 0):
            step = self.walk.queue[i]
            if not is_open(&self.walk, node, self.walk.dark.grid[step.site]):
                continue
            size = try_step(&self.walk, node, step, &ties)
            if size:
                found.append((i, *self.described(size)))
        self.ascend(path.shape[0])
        return found

    def count(self, const int32_t[:, ::1] paths, const int32_t[::1] weights, bint descends,
              int64_t work_each, int64_t[::1] control):
        """Rows of an order, cycles and a fraction: twice the shapes of some sets, and if it
        `descends`, of all that grow from them."""
        cdef Walk* walk = &self.walk
        cdef Node* node
        cdef Py_ssize_t i, depth
        found = []
        walk.stop, walk.totals.found = &control[STOP], <PyObject*>found
        with nogil:
            for i in range(min(paths.shape[0], weights.shape[0])):
                if is_set(walk.stop):
                    break
                node = self.descend(&paths[i, 0], paths.shape[1])
                for depth in range(1, paths.shape[1] + 1):
                    find_ways(walk, &walk.node[depth])
                if descends:
                    grow(walk, node, weights[i], 1)
                else:
                    add_shapes(&walk.totals, &node.ways, node.size, weights[i], 1)
                self.ascend(paths.shape[1])
                control[WORK] += work_each
        hand_over(&walk.totals)
        if walk.joiner.budget.failed:
            raise MemoryError()
        return found
