# Redelmeier's search on any lattice, listing one orientation of each shape.
#
# The tree and its paths are as in square/search.pxd, and so is the canonical form: the least box
# by depth, height and width, and then the orientation whose cells come first.
#
# Each node carries the maxima of its cells' coords (coords.pxd), and knows which cell comes first
# in each orientation. Only those that tie on both the box and the first cell are compared cell by
# cell. A branch is cut when the cells left cannot make the side that is compared first the
# shortest, and, if the search has a `room` (gaps.pxd), when it has left out too many cells.
#
# Invariant: `reached` holds the cells of the node, all that were in its queue, and all sites
# before the root.
#
# Cost: at most one step for each fixed shape of the order; a tie costs cells times moves. Memory is
# a byte a site of the region, beside what is collected.

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy, memset

from polyenum._kernels.common.bits cimport first_difference, is_set
from polyenum._kernels.common.collector cimport Collector, Measure, collect, next_row
from polyenum._kernels.common.constants cimport HEADER
from polyenum._kernels.common.record cimport record_length, write_box
from polyenum._kernels.general.coords cimport (
    Cell, Frame, Coords, add_coords, side_of, take_maxima,
)
from polyenum._kernels.general.lattice cimport (
    MOST_CLASSES, MOST_MOVES, Lattice, Polyform, Site, read_polyform,
)
from polyenum._kernels.general.region cimport MOST_CELLS, Region
from polyenum._kernels.general.gaps cimport Room, count_gaps, has_room, in_box, toggle


ctypedef const Cell* CellPointer


cdef struct Span:
    int low  # as in a frame, for one axis
    int high
    int offset


cdef struct GeneralSearch:
    const Lattice* lattice  # owned by the walker's tables
    Region region  # the sites within reach
    int order  # the cells of a finished shape
    int lanes  # the coords that are in use
    int frames  # one for each move of the kind; the first is the identity
    int spans  # the distinct ways in which frames see the side that is compared first
    int stride  # the most that one cell adds to such a side
    Span[MOST_MOVES] span  # the first is the identity's
    int given  # steps of the path that are prescribed
    int depth  # where to report paths, or past the order to report shapes
    int[3] most_sides  # of the box, as the filters allow
    bint bounded  # the sides or the hereditary property can cut a branch
    Measure hereditary  # NULL, or a property that a shape has only if all its parts have it
    Room room  # for gaps, as the filters allow
    const int64_t* stop  # the control word that ends the run
    uint8_t* reached  # sites that may not join the queue
    Frame[MOST_MOVES] frame  # those with the same box are together
    Coords[MOST_CLASSES] at_origin  # of each class's root
    Coords* along  # by class and link, the change along it
    int64_t[MOST_CELLS + 1][MOST_MOVES] lead  # by size and frame, the greatest nearness of a cell
    int[MOST_CELLS + 1] gaps  # by size, in the node's box, where there is a room
    uint16_t[MOST_CELLS] path  # the node's address
    const Cell* shape[MOST_CELLS]  # the node's cells
    Cell* queue  # the untried cells of the node and its ancestors
    CellPointer* leaves  # the last cells that may make a node canonical
    Polyform form  # the node, while its properties are measured
    Site[MOST_CELLS] sites  # of that form
    uint8_t* record  # of that form
    Py_ssize_t record_length  # enough for any node
    Collector collector  # takes the finds


cdef inline int64_t box_rank(const Frame* frame, const Coords* most, bint flat) noexcept nogil:
    cdef int64_t depth = 1 if flat else side_of(frame, most, 2)
    return depth << 32 | side_of(frame, most, 1) << 16 | side_of(frame, most, 0)


cdef inline int excess(const GeneralSearch* search, const Coords* most) noexcept nogil:
    """By how much the side that is compared first is longer than in the best orientation."""
    cdef const Span* span = &search.span[0]
    cdef int i, own = most.of[span[0].low] + most.of[span[0].high] + span[0].offset, least = own
    for i in range(1, search.spans):
        least = min(least, most.of[span[i].low] + most.of[span[i].high] + span[i].offset)
    return own - least


cdef inline int64_t nearness(const Frame* frame, const Coords* coords, int cls,
                             bint flat) noexcept nogil:
    """Greater for a site that comes earlier in this orientation."""
    cdef int64_t layer = 0 if flat else coords.of[frame.low[2]]
    cdef int64_t row = layer * 65536 + coords.of[frame.low[1]]
    return MOST_CLASSES * (row * 65536 + coords.of[frame.low[0]]) - cls


cdef inline int64_t lead_with(const GeneralSearch* search, int i, int size,
                              const Cell* cell) noexcept nogil:
    cdef const Frame* frame = &search.frame[i]
    return max(search.lead[size][i],
               nearness(frame, &cell.coords, frame.cls[cell.cls], search.region.flat))


cdef inline int64_t first_gap(const GeneralSearch* search, int i,
                              const Coords* most) noexcept nogil:
    """How far a finished shape's first cell is from the corner of its box."""
    cdef int last = search.order - 1
    return (nearness(&search.frame[i], most, 0, search.region.flat)
            - lead_with(search, i, last, search.shape[last]))


cdef inline void list_bits(const GeneralSearch* search, const Frame* frame, const Coords* most,
                           int size, int* bits) noexcept nogil:
    """The bit of each cell in the record of one orientation."""
    cdef int i, x = frame.low[0], y = frame.low[1], z = frame.low[2]
    cdef int across = search.region.classes
    cdef int up = across * side_of(frame, most, 0), back = up * side_of(frame, most, 1)
    cdef int corner = most.of[x] * across + most.of[y] * up + most.of[z] * back
    cdef const Cell* cell
    for i in range(size):
        cell = search.shape[i]
        bits[i] = (corner + frame.cls[cell.cls] - cell.coords.of[x] * across
                   - cell.coords.of[y] * up - cell.coords.of[z] * back)


cdef inline uint64_t bits_from(const int* bits, int size, int start) noexcept nogil:
    cdef uint64_t word = 0
    cdef int i
    for i in range(size):
        word |= <uint64_t>(<unsigned int>(bits[i] - start) < 64) << ((bits[i] - start) & 63)
    return word


cdef inline bint is_canonical(const GeneralSearch* search, const Coords* most,
                              int* own) noexcept nogil:
    """Whether no move gives an earlier orientation. If so, `own` holds the shape's bits."""
    cdef int[MOST_MOVES] tied
    cdef int[MOST_CELLS] other
    cdef int i, start, verdict, boxes, ties = 0, size = search.order
    cdef int64_t rank = box_rank(&search.frame[0], most, search.region.flat), rival = rank
    for i in range(1, search.frames):
        if not search.frame[i].same_box:
            rival = box_rank(&search.frame[i], most, search.region.flat)
            if rival < rank:
                return False
        tied[ties] = i
        ties += rival == rank
    cdef int64_t gap = first_gap(search, 0, most)
    boxes, ties = ties, 0
    for i in range(boxes):
        rival = first_gap(search, tied[i], most)
        if rival < gap:
            return False
        tied[ties] = tied[i]
        ties += rival == gap
    list_bits(search, &search.frame[0], most, size, own)
    if ties == 0:
        return True
    cdef uint64_t first = bits_from(own, size, 0)
    cdef int total = (rank >> 32) * (rank >> 16 & 65535) * (rank & 65535) * search.region.classes
    for i in range(ties):
        list_bits(search, &search.frame[tied[i]], most, size, other)
        verdict, start = first_difference(bits_from(other, size, 0), first), 64
        while verdict == 0 and start < total:
            verdict = first_difference(bits_from(other, size, start), bits_from(own, size, start))
            start += 64
        if verdict < 0:
            return False
    return True


cdef inline int length_of(const GeneralSearch* search, const Coords* most) noexcept nogil:
    cdef const Frame* own = &search.frame[0]
    return record_length(side_of(own, most, 0) * side_of(own, most, 1) * side_of(own, most, 2)
                         * search.region.classes)


cdef inline void write_record(GeneralSearch* search, const Coords* most, const int* bits, int size,
                              uint8_t* record, Py_ssize_t room) noexcept nogil:
    """Write into zeroed memory."""
    cdef const Frame* own = &search.frame[0]
    cdef int i
    if length_of(search, most) > room:
        search.collector.failed = True
        return
    write_box(record, side_of(own, most, 0), side_of(own, most, 1), side_of(own, most, 2))
    for i in range(size):
        record[HEADER + (bits[i] >> 3)] |= 1 << (bits[i] & 7)


cdef inline const Polyform* as_polyform(GeneralSearch* search, const Coords* most, const int* bits,
                                        int size) noexcept nogil:
    memset(search.record, 0, min(length_of(search, most), search.record_length))
    write_record(search, most, bits, size, search.record, search.record_length)
    search.form.lattice, search.form.stop = search.lattice, search.stop
    search.form.sites = &search.sites[0]
    read_polyform(&search.form, search.record)
    return &search.form


cdef inline bint within_bounds(GeneralSearch* search, const Coords* most, int size) noexcept nogil:
    """Whether the shape so far keeps the limits that, once broken, stay broken."""
    cdef int[MOST_CELLS] bits
    cdef int axis
    for axis in range(3):
        if side_of(&search.frame[0], most, axis) > search.most_sides[axis]:
            return False
    if search.hereditary == NULL:
        return True
    list_bits(search, &search.frame[0], most, size, bits)
    return search.hereditary(as_polyform(search, most, bits, size))


cdef inline void report(GeneralSearch* search, const Coords* most) noexcept nogil:
    cdef int[MOST_CELLS] bits
    cdef uint8_t* record
    if not is_canonical(search, most, bits):
        return
    if search.collector.filters + search.collector.keys == 0:
        record = next_row(&search.collector)
    else:
        record = collect(&search.collector, as_polyform(search, most, bits, search.order))
    if record != NULL:
        write_record(search, most, bits, search.order, record, search.collector.row_length)


cdef inline void try_leaves(GeneralSearch* search, const Coords* old, int first,
                            int end) noexcept nogil:
    """The last level: drop most children without a branch, then look closely at the others."""
    cdef CellPointer* kept = search.leaves
    cdef Coords most
    cdef int i, count = 0, lanes = search.lanes
    for i in range(first, end):
        take_maxima(&most, old, &search.queue[i].coords, lanes)
        kept[count] = &search.queue[i]
        count += excess(search, &most) == 0
    for i in range(count):
        search.shape[search.order - 1] = kept[i]
        take_maxima(&most, old, &kept[i].coords, lanes)
        report(search, &most)


cdef inline bint enters_room(GeneralSearch* search, const Coords* old, const Coords* most, int size,
                             int i) noexcept nogil:
    """Count the gaps of the node that has just taken queue[i]. Whether it may reach the order."""
    cdef const Frame* own = &search.frame[0]
    if in_box(own, old, &search.queue[i]):
        search.gaps[size] = search.gaps[size - 1]
    else:
        search.gaps[size] = count_gaps(own, most, search.region.classes, search.queue, i + 1, size)
    return has_room(&search.room, own, most, search.order + search.gaps[size])


cdef inline void take_while_room(GeneralSearch* search, const Coords* most, int size, int first,
                                 int end) noexcept nogil:
    """Take each child in turn, until too many cells have been passed over."""
    cdef const Frame* own = &search.frame[0]
    cdef Room* room = &search.room
    cdef int i, k = first, last = min(end, search.path[size] + 1) if size < search.given else end
    while k < last and has_room(room, own, most, search.order + search.gaps[size]):
        toggle(room, own, &search.queue[k], True, False)
        if size >= search.given or k == search.path[size]:
            search.path[size] = k
            take(search, most, size, k, end)
        toggle(room, own, &search.queue[k], True, True)
        search.gaps[size] += in_box(own, most, &search.queue[k])
        k += 1
    for i in range(first, k):
        toggle(room, own, &search.queue[i], False, True)


cdef inline void take(GeneralSearch* search, const Coords* old, int size, int i,
                      int end) noexcept nogil:
    """Add queue[i] to a node with `size` cells, and walk the subtree of that child."""
    cdef const Cell* cell = &search.queue[i]
    cdef const Coords* along = search.along + cell.cls * search.region.degree
    # These are local, or each byte written would make the compiler read them again.
    cdef const int* step = search.region.step[cell.cls]
    cdef const int* classes = search.region.cls[cell.cls]
    cdef uint8_t* reached = search.reached
    cdef Cell* queue = search.queue
    cdef Cell* fresh
    cdef uint8_t* row
    cdef Coords most
    cdef int k, number, first = i + 1, new_end = end, lanes = search.lanes
    take_maxima(&most, old, &cell.coords, lanes)
    search.shape[size], size = cell, size + 1
    if excess(search, &most) > search.stride * (search.order - size):
        return
    if search.bounded and not within_bounds(search, &most, size):
        return
    if size == search.order:
        report(search, &most)
        return
    if search.room.most_cells and not enters_room(search, old, &most, size, i):
        return
    if size == search.depth:
        row = next_row(&search.collector)
        if row != NULL:
            memcpy(row, search.path, size * sizeof(uint16_t))
        return
    if is_set(search.stop):
        return
    for k in range(search.frames):
        search.lead[size][k] = lead_with(search, k, size - 1, cell)
    for k in range(search.region.degree):
        fresh, number = &queue[new_end], cell.number + step[k]
        fresh.number, fresh.cls = number, classes[k]
        add_coords(&fresh.coords, &cell.coords, &along[k], lanes)
        new_end += not reached[number]
        reached[number] = True
    if size == search.order - 1:
        try_leaves(search, &most, first, new_end)
    elif search.room.most_cells:
        take_while_room(search, &most, size, first, new_end)
    elif size < search.given:
        if first <= search.path[size] < new_end:
            take(search, &most, size, search.path[size], new_end)
    else:
        for k in range(first, new_end):
            search.path[size] = k
            take(search, &most, size, k, new_end)
    for k in range(end, new_end):
        reached[queue[k].number] = False


cdef inline void take_root(GeneralSearch* search, int cls) noexcept nogil:
    cdef int root = search.region.origin + cls
    memset(search.reached + search.region.origin, True, cls + 1)
    search.queue[0].coords = search.at_origin[cls]
    search.queue[0].number, search.queue[0].cls = root, cls
    search.path[0] = cls
    toggle(&search.room, &search.frame[0], &search.queue[0], True, False)
    take(search, &search.at_origin[cls], 0, 0, 1)
    toggle(&search.room, &search.frame[0], &search.queue[0], True, False)
    memset(search.reached + search.region.origin, False, cls + 1)


cdef inline void find_spans(GeneralSearch* search) noexcept nogil:
    cdef int i, j, cls, k, axis = 1 if search.region.flat else 2
    cdef const Coords* along
    cdef Span span
    for i in range(search.frames):
        span = Span(search.frame[i].low[axis], search.frame[i].high[axis],
                    search.frame[i].offset[axis])
        for j in range(search.spans):
            if (search.span[j].offset == span.offset and search.span[j].low + search.span[j].high
                    == span.low + span.high and search.span[j].low in (span.low, span.high)):
                break
        else:
            search.span[search.spans] = span
            search.spans += 1
        for cls in range(search.region.classes):
            for k in range(search.region.degree):
                along = &search.along[cls * search.region.degree + k]
                search.stride = max(search.stride,
                                    max(0, along.of[span.low]) + max(0, along.of[span.high]))
