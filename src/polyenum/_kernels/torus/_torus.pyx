"""Tiles a torus with copies of one shape.

A shape is tried on thousands of tori, and most fail within a few nodes, so the kernel lists the
placements itself. A node takes the cell with the fewest live placements for each dead end that
the cell has caused, and tries each. That weighting (Boussemart, Hemery, Lecoutre and Sais, 2004)
keeps the search at the spot that cannot be filled, rather than varying the copies elsewhere.

A *slot* is a form and a translation, by number. A *ban* is a neighbour that a copy may not have.

Invariant: a placement is live unless a laid copy meets it or bans it; `counts` holds the live ones
over each cell, and `trail` the others, in the order they died.

Cost: a node reads each cell and ban, and each cell of each placement that it kills. The memory is
eight bytes for each cell of each placement.
"""

from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport calloc, free

from polyenum._kernels.common.bits cimport is_set
from polyenum._kernels.common.constants cimport STOP


cdef struct Cell:
    int64_t failures
    int first, end  # its placements, in `over`
    int seen  # the last form that was tested on it, from 1
    bint is_covered


cdef struct Level:
    int cell
    int at  # in `over`, just past the placement that is laid
    int dead  # before that was laid


cdef struct Tiler:
    int width, height, shift, classes
    int size  # of the shape
    int area, placements, dead
    Cell* cells
    int* counts
    int* covers  # each placement's cells
    int* over  # each cell's placements
    int* slots  # each placement's slot
    int* in_slot  # each slot's placement, from 1
    const int32_t* bans
    int banned  # by each form
    int* trail
    uint8_t* is_dead
    Level* levels
    int64_t work
    const int64_t* stop


cdef inline int wrapped(const Tiler* torus, int x, int y) noexcept nogil:
    if 0 <= x < torus.width and 0 <= y < torus.height:
        return y * torus.width + x
    cdef int turns = y // torus.height - (y % torus.height < 0)
    x = (x - turns * torus.shift) % torus.width
    return (y - turns * torus.height) * torus.width + (x + torus.width if x < 0 else x)


cdef inline int number(const Tiler* torus, int x, int y, const int32_t* site) noexcept nogil:
    return wrapped(torus, x + site[0], y + site[1]) * torus.classes + site[2]


cdef inline int placement_at(const Tiler* torus, int x, int y, int form) noexcept nogil:
    """Or -1, if that is not listed."""
    return torus.in_slot[form * torus.width * torus.height + wrapped(torus, x, y)] - 1


cdef bint overlaps_itself(Tiler* torus, const int32_t* form, int mark) noexcept nogil:
    cdef Cell* cell
    cdef int i
    for i in range(torus.size):
        cell = &torus.cells[number(torus, 0, 0, form + 3 * i)]
        if cell.seen == mark:
            return True
        cell.seen = mark
    return False


cdef void place(Tiler* torus, const int32_t* form, int slot) noexcept nogil:
    """List a form's placements. Its slots start at `slot`."""
    cdef int x, y, i
    cdef int* own
    for y in range(torus.height):
        for x in range(torus.width):
            own = torus.covers + torus.placements * torus.size
            for i in range(torus.size):
                own[i] = number(torus, x, y, form + 3 * i)
            torus.slots[torus.placements] = slot
            torus.placements += 1
            torus.in_slot[slot] = torus.placements
            slot += 1
    torus.work += 2 * <int64_t>torus.width * torus.height * torus.size


cdef void index(Tiler* torus) noexcept nogil:
    cdef int i, total = 0
    cdef Cell* cell
    for i in range(torus.placements * torus.size):
        torus.counts[torus.covers[i]] += 1
    for i in range(torus.area):
        torus.cells[i] = Cell(1, total, total, 0, False)
        total += torus.counts[i]
    for i in range(torus.placements * torus.size):
        cell = &torus.cells[torus.covers[i]]
        torus.over[cell.end] = i // torus.size
        cell.end += 1


cdef inline void recount(Tiler* torus, int placement, int change) noexcept nogil:
    cdef int i, size = torus.size
    cdef const int* own = torus.covers + placement * size
    cdef int* counts = torus.counts
    torus.is_dead[placement] = change < 0
    for i in range(size):
        counts[own[i]] += change


cdef inline void kill(Tiler* torus, int placement) noexcept nogil:
    if not torus.is_dead[placement]:
        recount(torus, placement, -1)
        torus.trail[torus.dead] = placement
        torus.dead += 1


cdef void lay(Tiler* torus, int placement) noexcept nogil:
    cdef int i, at, other, before = torus.dead
    cdef Cell* cell
    for i in range(torus.size):
        cell = &torus.cells[torus.covers[placement * torus.size + i]]
        cell.is_covered = True
        for at in range(cell.first, cell.end):
            kill(torus, torus.over[at])
    cdef int row = torus.slots[placement] // torus.width
    cdef int x = torus.slots[placement] % torus.width, y = row % torus.height
    cdef const int32_t* ban = torus.bans + row // torus.height * torus.banned * 3
    for i in range(torus.banned):
        other = placement_at(torus, x + ban[3 * i], y + ban[3 * i + 1], ban[3 * i + 2])
        if other >= 0:
            kill(torus, other)
    torus.work += torus.area + 4 * torus.banned + 2 * (torus.dead - before) * <int64_t>torus.size


cdef void lift(Tiler* torus, const Level* level) noexcept nogil:
    cdef int i, placement = torus.over[level.at - 1]
    for i in range(torus.size):
        torus.cells[torus.covers[placement * torus.size + i]].is_covered = False
    while torus.dead > level.dead:
        torus.dead -= 1
        recount(torus, torus.trail[torus.dead], 1)


cdef int hardest(const Tiler* torus) noexcept nogil:
    """The cell to cover next, or -1 if all are covered."""
    cdef int own, best = -1
    cdef int64_t count = 1, failures = 0
    for own in range(torus.area):
        if not torus.cells[own].is_covered:
            if torus.counts[own] * failures < count * torus.cells[own].failures:
                best, count, failures = own, torus.counts[own], torus.cells[own].failures
                if count == 0:
                    break
    return best


cdef int search(Tiler* torus) noexcept nogil:
    """The number of copies that complete a cover, or -1. They lie in the levels from 1."""
    cdef Level* level = torus.levels
    cdef Cell* cell
    cdef int own
    while not is_set(torus.stop):
        own = hardest(torus)
        if own < 0:
            return level - torus.levels
        torus.cells[own].failures += torus.counts[own] == 0
        level += 1
        level[0] = Level(own, torus.cells[own].first, torus.dead)
        while True:
            cell = &torus.cells[level.cell]
            while level.at < cell.end and torus.is_dead[torus.over[level.at]]:
                level.at += 1
            if level.at < cell.end:
                break
            level -= 1
            if level == torus.levels:
                return -1
            lift(torus, level)
        lay(torus, torus.over[level.at])
        level.at += 1
    return -1


cdef void* zeros(size_t count, size_t size) except NULL:
    cdef void* block = calloc(count, size)
    if block == NULL:
        raise MemoryError()
    return block


def cover(const int32_t[:, :, ::1] forms, int width, int height, int shift, int classes,
          const int32_t[:, :, ::1] bans, const int64_t[::1] control):
    """The cells of each copy of a tiling that has form 0 at the origin, or None; and the work done.

    `forms` holds the x, y and class of each cell of each orientation. Cells are numbered by y, x
    and class. The periods are (width, 0) and (shift, height). `bans` holds the x, y and form of the
    neighbours that each form may not have, when it lies at the origin.
    """
    cdef Tiler torus
    cdef int form, depth = -1, slots = width * height
    torus.width, torus.height, torus.classes = width, height, classes
    torus.shift, torus.size, torus.stop = shift, forms.shape[1], &control[STOP]
    torus.area = torus.height * torus.width * torus.classes
    torus.bans, torus.banned = &bans[0, 0, 0], bans.shape[1]
    torus.placements = torus.dead = torus.work = 0
    torus.cells, torus.levels, torus.is_dead = NULL, NULL, NULL
    torus.counts = torus.covers = torus.over = torus.trail = NULL
    torus.slots = torus.in_slot = NULL
    cdef int64_t most = forms.shape[0] * <int64_t>slots
    if most * torus.size >= 1 << 30:
        raise MemoryError("the search has outgrown its tables")
    try:
        torus.cells = <Cell*>zeros(torus.area, sizeof(Cell))
        if overlaps_itself(&torus, &forms[0, 0, 0], -1):
            return None, torus.size
        torus.counts = <int*>zeros(torus.area, sizeof(int))
        torus.levels = <Level*>zeros(torus.area // torus.size + 2, sizeof(Level))
        torus.covers = <int*>zeros(most * torus.size, sizeof(int))
        torus.over = <int*>zeros(most * torus.size, sizeof(int))
        torus.trail = <int*>zeros(most, sizeof(int))
        torus.slots = <int*>zeros(most, sizeof(int))
        torus.in_slot = <int*>zeros(most, sizeof(int))
        torus.is_dead = <uint8_t*>zeros(most, 1)
        with nogil:
            for form in range(forms.shape[0]):
                if is_set(torus.stop):
                    break
                if not overlaps_itself(&torus, &forms[form, 0, 0], form + 1):
                    place(&torus, &forms[form, 0, 0], form * slots)
            index(&torus)
            if torus.placements:
                lay(&torus, 0)
                depth = search(&torus)
        if depth < 0:
            return None, torus.work
        laid = [0] + [torus.over[torus.levels[i + 1].at - 1] for i in range(depth)]
        size = torus.size
        return [[torus.covers[each * size + i] for i in range(size)] for each in laid], torus.work
    finally:
        free(torus.cells)
        free(torus.counts)
        free(torus.levels)
        free(torus.covers)
        free(torus.over)
        free(torus.slots)
        free(torus.in_slot)
        free(torus.trail)
        free(torus.is_dead)
