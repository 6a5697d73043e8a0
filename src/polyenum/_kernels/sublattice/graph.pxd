# A lattice of two colours as tables, and the set of dark cells that a walk holds.
#
# The cells that are walked are *dark*, and their neighbours are *light*. Two dark cells are *near*
# if they share a neighbour. The set's cells are labelled from 0 in the order in which they came.
#
# Sites are numbered so that a link is a constant step, and `grid` has a word for each. Its low
# bits are a mask of labels: for a light site the cells that touch it, for a dark one those near it.
#
# A group of moves may have to leave the set unchanged, so cells come an orbit at a time. A move
# acts on labels and on links, and so on whatever is reached from a cell, with no coordinates.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t


cdef enum:
    MOST_DARK = 16  # the bits of a mask, and the nibbles of a partition
    MOST_MOVES = 48
    MOST_LINKS = 32
    AXES = 5  # of a position; a lattice with fewer leaves zeros
    MASK = 0xFFFF
    TAKEN = 0x10000  # the site holds a cell of the set
    # A dark site's word also tells which cell came near it first, and by what type of leaf.
    OWNER_SHIFT = 20
    TYPE_SHIFT = 24


cdef struct Place:
    int64_t site
    int64_t cls
    int64_t[AXES] position  # of its middle, in whole units
    int64_t[AXES] dual  # the position times a metric that every move keeps


cdef struct Near:  # a link to a near cell
    int32_t step
    int32_t tag  # 16 times the type of leaf that it makes, shifted to its place in a word


cdef struct Graph:
    int classes
    int degree  # the most neighbours of a cell, and the length of a row of links
    int most_near  # likewise
    const int32_t* degrees  # by class
    const int32_t* links  # by class, the steps to the neighbours
    const int32_t* near_counts
    const Near* near
    const Place* near_places  # by class and near link: what it adds to a place, and the new class
    int moves  # of the group; the first is the identity
    const uint8_t* products
    const uint16_t* link_images  # by move, class and link
    const uint16_t* near_images


cdef struct Cell:
    Place place
    int64_t norm  # position times dual
    uint32_t near  # the cells of earlier orbits that are near it
    uint32_t orbit  # the cells of its own


cdef struct DarkSet:
    const Graph* graph
    uint32_t* grid
    Cell[MOST_DARK] cell
    uint8_t[MOST_MOVES][MOST_DARK] image  # the label that a move takes a label to


cdef inline int64_t dot(const int64_t* a, const int64_t* b) noexcept nogil:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] + a[4] * b[4]


cdef inline bint is_single(uint32_t mask) noexcept nogil:
    """Whether it has at most one bit."""
    return mask & (mask - 1) == 0


cdef inline void follow_near(const DarkSet* dark, int label, int link, Place* out) noexcept nogil:
    cdef const Place* start = &dark.cell[label].place
    cdef const Place* step = &dark.graph.near_places[start.cls * dark.graph.most_near + link]
    cdef int axis
    out.site, out.cls = start.site + step.site, step.cls
    for axis in range(AXES):
        out.position[axis] = start.position[axis] + step.position[axis]
        out.dual[axis] = start.dual[axis] + step.dual[axis]


cdef inline void finish_cell(DarkSet* dark, int label) noexcept nogil:
    cdef Cell* cell = &dark.cell[label]
    cell.norm = dot(cell.place.position, cell.place.dual)
    cell.near, cell.orbit = dark.grid[cell.place.site] & MASK, 1 << label


cdef inline int label_orbit(DarkSet* dark, int size, const Place* images, int most) noexcept nogil:
    """Label a place's images, which come by move. Return the new size, or 0 if it is too large."""
    cdef const Graph* graph = dark.graph
    cdef int[MOST_MOVES] labels
    cdef int move, other, label, end = size
    for move in range(graph.moves):
        label = size
        while label < end and dark.cell[label].place.site != images[move].site:
            label += 1
        if label == end:
            if end == most:
                return 0
            dark.cell[label].place, end = images[move], end + 1
            finish_cell(dark, label)
        labels[move] = label
    for move in range(graph.moves):
        dark.cell[labels[move]].orbit = (<uint64_t>1 << end) - (1 << size)
        for other in range(graph.moves):
            label = labels[graph.products[move * graph.moves + other]]
            dark.image[move][labels[other]] = label
    return end
