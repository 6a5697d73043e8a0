# Grows the shapes that a group of moves leaves unchanged, on any lattice.
#
# Such a shape is a set of orbits of cells, so Redelmeier's search runs on the graph of orbits. A
# connected set of orbits may still be several separate pieces, which the group permutes. To tell,
# the search follows one piece: each orbit is entered at one of its cells, `lift[orbit]` applied to
# its first. Whenever a new cell touches the image of the piece under some move, that move maps the
# whole part onto itself. These moves generate a subgroup, `joined`, and there is one part for each
# of its cosets.
#
# The cycles of a set of orbits are its joins, less its cells, plus its parts. They never fall as it
# grows, so a limit on them cuts branches. Cells meet at *joints*, and k cells at one make k - 1
# joins. A joint is a pair of neighbours, or for sticks a vertex.
#
# An orbit that has had its turn is *refused*: it stays empty below the later children. So its cells
# count for good in the site perimeter, and its sides against the shape in the perimeter.
#
# Invariant: `role` is not OPEN for any orbit before the root, nor for any that has been in the
# queue of an ancestor.
#
# Cost: one visit to each connected set of orbits within the order and the limits, which is about
# the square root of the fixed count for a group of two moves. Memory is six bytes an orbit.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t

from polyenum._kernels.common.bits cimport bit, is_set, lowest_bit, popcount
from polyenum._kernels.common.dealer cimport Dealer, goes_elsewhere, reports
from polyenum._kernels.orbits.canvas cimport Canvas, Extent, offer, side, widen
from polyenum._kernels.orbits.group cimport MOST_GROUP, Group


cdef enum:
    MOST_SYMMETRIC = 250
    OPEN = 0
    CLOSED = 1
    PRESENT = 2
    REFUSED = 3  # closed, and in no shape below this node; told apart only if perimeters matter
    ONE_JOIN = 840  # the two tiles or up to eight sticks at a joint share its joins evenly


cdef struct Limits:  # those that, once broken, stay broken
    const Extent* extents  # of each orbit, or NULL if the box has no limit
    int[3] most_sides  # of the box, in rising order
    const uint8_t* joints  # by orbit and neighbour, where they meet; NULL unless cycles matter
    int most_cycles
    int cycles  # of the child that was last tried
    uint64_t* by_cycles  # the counts by size and cycles
    int neighbours  # the first links of an orbit; the others are moves that leave its cell alone
    bint snakes  # no cell may have three neighbours
    uint64_t* by_box  # the counts by size, width and height, or NULL
    bint outlined  # a perimeter has a limit
    int most_perimeter
    int most_site_perimeter
    Extent[MOST_SYMMETRIC + 1] extent  # of the node's ancestor at each depth
    int[MOST_SYMMETRIC + 1] joins  # likewise
    int[MOST_SYMMETRIC + 1] perimeter  # likewise, the part of it that refused orbits make
    int[MOST_SYMMETRIC + 1] site_perimeter


cdef struct OrbitSearch:
    int order  # the cells of a finished shape
    int degree  # links an orbit
    int least_size  # of an orbit from the root on
    int least_drawn  # shapes with fewer cells are only counted
    bint limited  # one of the limits is set
    Dealer dealer  # of the nodes, to the shares
    const int32_t* links  # the orbit at the end of each link
    const uint8_t* voltages  # the move that each link picks up
    const int32_t* sizes  # the cells in each orbit
    const int64_t* stop  # the control word that ends the run
    uint8_t* role  # may be read at -1, the missing neighbour
    uint8_t* lift  # the move that takes an orbit's first cell to the one entered
    int32_t* queue  # the untried orbits of the node and its ancestors
    int[MOST_SYMMETRIC] taken  # the node's orbits
    uint64_t tried  # children so far, kept or not: a measure of the work
    uint64_t[MOST_SYMMETRIC + 1] counts  # by size
    Group group
    Limits limits
    Canvas canvas


# `grow` is compiled twice, so that a plain count pays nothing for limits and drawing.
cdef struct Plain:
    char unused


cdef struct Watched:
    char unused


ctypedef fused Mode:
    Plain
    Watched


cdef inline int join(const OrbitSearch* search, int orbit, int joined) noexcept nogil:
    cdef const Group* group = &search.group
    cdef const uint8_t* lifted = group.product[search.lift[orbit]]
    cdef Py_ssize_t k, other, move, start = <Py_ssize_t>orbit * search.degree
    cdef uint64_t moves = 0
    for k in range(start, start + search.degree):
        other = search.links[k]
        if other == orbit or search.role[other] == PRESENT:
            move = lifted[search.voltages[k]]
            moves |= bit(group.product[move][group.inverse[search.lift[other]]])
    moves &= ~bit(0)
    while moves:
        joined = group.extended[joined][lowest_bit(moves)]
        moves &= moves - 1
    return joined


cdef inline bint fits_box(Limits* limits, int orbit, int depth) noexcept nogil:
    """Whether the node with one more orbit fits in some orientation."""
    cdef Extent* extent = &limits.extent[depth]
    extent[0] = limits.extents[orbit]
    if depth > 1:
        widen(extent, extent - 1)
    cdef int x = side(extent, 0), y = side(extent, 1), z = side(extent, 2)
    cdef int least = min(x, y, z), most = max(x, y, z)
    return (least <= limits.most_sides[0] and x + y + z - least - most <= limits.most_sides[1]
            and most <= limits.most_sides[2])


cdef inline int new_joins(const OrbitSearch* search, int orbit) noexcept nogil:
    """The joins that each cell of a new orbit adds."""
    cdef const int32_t* links = search.links + orbit * search.degree
    cdef const uint8_t* joints = search.limits.joints + orbit * search.limits.neighbours
    cdef int k, sharing, joins
    cdef uint32_t old = 0, own = 0  # sets of joints
    for k in range(search.limits.neighbours):
        old |= <uint32_t>(search.role[links[k]] == PRESENT) << joints[k]
        own |= <uint32_t>(links[k] == orbit) << joints[k]
    joins, own = ONE_JOIN * popcount(old), own & ~old
    while own:
        sharing = 1
        for k in range(search.limits.neighbours):
            sharing += links[k] == orbit and joints[k] == lowest_bit(own)
        joins += ONE_JOIN - ONE_JOIN // sharing
        own &= own - 1
    return joins


cdef inline bint forks(const OrbitSearch* search, int orbit, int new) noexcept nogil:
    """Whether the cells of an orbit have over two neighbours, once a new orbit is there."""
    cdef int k, found = 0
    for k in range(orbit * search.degree, orbit * search.degree + search.limits.neighbours):
        found += (search.links[k] == new) | (search.role[search.links[k]] == PRESENT)
    return found > 2


cdef inline int sides_with(const OrbitSearch* search, int orbit, int role) noexcept nogil:
    """The links from the cells of an orbit to those that have a role."""
    cdef int k, found = 0
    for k in range(orbit * search.degree, (orbit + 1) * search.degree):
        found += search.role[search.links[k]] == role
    return found * search.sizes[orbit]


cdef inline bint refuse(OrbitSearch* search, int orbit, int depth) noexcept nogil:
    """Leave an orbit out of the node at that depth for good. Return whether the node lives."""
    cdef Limits* limits = &search.limits
    search.role[orbit] = REFUSED
    limits.perimeter[depth] += sides_with(search, orbit, PRESENT)
    limits.site_perimeter[depth] += search.sizes[orbit]
    return (limits.perimeter[depth] <= limits.most_perimeter
            and limits.site_perimeter[depth] <= limits.most_site_perimeter)


cdef inline void add_to_box(Limits* limits, int depth, int size) noexcept nogil:
    cdef int sides = limits.most_sides[2] + 1
    cdef const Extent* extent = &limits.extent[depth]
    limits.by_box[(size * sides + side(extent, 0)) * sides + side(extent, 1)] += 1


cdef inline bint within_limits(OrbitSearch* search, int orbit, int depth, int size,
                               int joined) noexcept nogil:
    """Whether the node may take an orbit, after which it has that depth, size and subgroup."""
    cdef Limits* limits = &search.limits
    cdef int k
    if limits.extents != NULL and not fits_box(limits, orbit, depth):
        return False
    if limits.outlined:
        limits.perimeter[depth] = limits.perimeter[depth - 1] + sides_with(search, orbit, REFUSED)
        limits.site_perimeter[depth] = limits.site_perimeter[depth - 1]
        if limits.perimeter[depth] > limits.most_perimeter:
            return False
    if limits.joints == NULL:
        return True
    limits.joins[depth] = limits.joins[depth - 1] + search.sizes[orbit] * new_joins(search, orbit)
    limits.cycles = limits.joins[depth] // ONE_JOIN - size + search.group.cosets[joined]
    if limits.cycles > limits.most_cycles:
        return False
    if not limits.snakes:
        return True
    for k in range(orbit * search.degree, orbit * search.degree + limits.neighbours):
        if search.role[search.links[k]] == PRESENT and forks(search, search.links[k], orbit):
            return False
    return not forks(search, orbit, orbit)


cdef inline int enqueue(OrbitSearch* search, int orbit, int end) noexcept nogil:
    """Append an orbit's open neighbours to the queue, and return its new end."""
    cdef const int32_t* links = search.links + orbit * search.degree
    cdef const uint8_t* voltages = search.voltages + orbit * search.degree
    cdef const uint8_t* lifted = search.group.product[search.lift[orbit]]
    cdef uint8_t* role = search.role  # or each byte written would make the compiler read it again
    cdef Py_ssize_t k, other
    for k in range(search.degree):
        other = links[k]
        if role[other] == OPEN:
            role[other], search.lift[other] = CLOSED, lifted[voltages[k]]
            search.queue[end] = other
            end += 1
    return end


cdef inline void count_leaves(OrbitSearch* search, int size, int joined, int first,
                              int end) noexcept nogil:
    """As a plain `grow`, for a level below the deal whose nodes have no room for children."""
    cdef int i, new_size, whole = search.group.whole
    search.tried += end - first
    for i in range(first, end):
        new_size = size + search.sizes[search.queue[i]]
        if new_size <= search.order:
            if joined == whole or join(search, search.queue[i], joined) == whole:
                search.counts[new_size] += 1


cdef inline int grow(OrbitSearch* search, const Mode* mode, int depth, int size, int joined,
                     int first, int end) except -1 nogil:
    cdef int i, k, orbit, new_size, new_joined, new_end, whole = search.group.whole
    if is_set(search.stop):
        return 0
    search.tried += end - first
    for i in range(first, end):
        if Mode is Watched and search.limits.outlined and i > first:
            if not refuse(search, search.queue[i - 1], depth - 1):
                break
        orbit = search.queue[i]
        new_size = size + search.sizes[orbit]
        if new_size > search.order:
            continue
        if goes_elsewhere(&search.dealer, depth):
            continue
        new_joined = joined if joined == whole else join(search, orbit, joined)
        if Mode is Watched:
            if search.limited and not within_limits(search, orbit, depth, new_size, new_joined):
                continue
            search.taken[depth - 1] = orbit
        if new_joined == whole and reports(&search.dealer, depth):
            search.counts[new_size] += 1
            if Mode is Watched and search.limits.joints != NULL:
                k = new_size * (search.limits.most_cycles + 1) + search.limits.cycles
                search.limits.by_cycles[k] += 1
            if Mode is Watched and search.limits.by_box != NULL:
                add_to_box(&search.limits, depth, new_size)
            if Mode is Watched and new_size >= search.least_drawn:
                offer(&search.canvas, search.taken, depth, new_size)
        if new_size + search.least_size > search.order:
            continue
        new_end = enqueue(search, orbit, end)
        search.role[orbit] = PRESENT
        if (Mode is Plain and new_size + 2 * search.least_size > search.order
                and depth >= search.dealer.depth):
            count_leaves(search, new_size, new_joined, i + 1, new_end)
        else:
            grow(search, mode, depth + 1, new_size, new_joined, i + 1, new_end)
        search.role[orbit] = CLOSED
        for k in range(end, new_end):
            search.role[search.queue[k]] = OPEN
    if Mode is Watched and search.limits.outlined:
        for i in range(first, end):
            search.role[search.queue[i]] = CLOSED
    return 0


cdef inline int last_root(OrbitSearch* search, int orbits) noexcept nogil:
    """Every symmetry of a tree keeps its centre, so a tree has an orbit that is in one part."""
    cdef int orbit = orbits - 1
    if search.limits.joints != NULL and search.limits.most_cycles == 0:
        while orbit >= 0 and join(search, orbit, 0) != search.group.whole:
            orbit -= 1
    return orbit


cdef inline int grow_from(OrbitSearch* search, int root, int orbits) except -1 nogil:
    cdef int orbit
    search.least_size = MOST_GROUP
    for orbit in range(orbits):
        search.role[orbit] = REFUSED if orbit < root else CLOSED if orbit == root else OPEN
        if orbit > root:
            search.least_size = min(search.least_size, search.sizes[orbit])
    search.queue[0], search.lift[root] = root, 0
    if search.limited or search.least_drawn <= search.order:
        return grow(search, <Watched*>NULL, 1, 0, 0, 0, 1)
    return grow(search, <Plain*>NULL, 1, 0, 0, 0, 1)
