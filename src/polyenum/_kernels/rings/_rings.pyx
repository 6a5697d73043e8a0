"""Lays rings of copies of one shape round a first copy, or proves that they cannot be laid.

A node takes the goal with the fewest live placements for each failure that its cell has caused,
and tries each. That weighting (Boussemart, Hemery, Lecoutre and Sais, 2004) keeps the search at
the spot that cannot be filled, in whichever ring it lies. A failure jumps back to the last copy
that it blames. The search restarts at growing intervals, and keeps only the weights.

`patch.pxd` has the words, the invariant and the cost of a node. The tables have a bit for each
form and cell of a placement, for each form and each cell within three spans, at each need.
"""

import numpy as np

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memmove, memset

from polyenum._kernels.common.bits cimport bit, highest_bit, is_set, low_bits, lowest_bit
from polyenum._kernels.common.budget cimport release
from polyenum._kernels.common.constants cimport MEMORY, STOP
from polyenum._kernels.rings.holes cimport closes_small_hole, has_hole
from polyenum._kernels.rings.patch cimport (
    Cell, Copy, Goal, Level, Patch, Site, Tables, blame_at, excluded, give_up, goal_at,
    goal_start, has_bit, latest, lay, level_at, lift, live, own_site, sift,
)

cdef int64_t FIRST_RUN = 64  # the failures before the first restart


cdef enum Outcome:
    LAID
    IMPOSSIBLE
    UNKNOWN


cdef void exclude(const Tables* tables, int form, int need, Copy other) noexcept nogil:
    """Keep a placement from a form at the origin that has just this need."""
    cdef int i, index
    cdef uint64_t* row
    for i in range(tables.size):
        row = excluded(tables, Copy(0, 0, form), need, own_site(tables, other, i))
        index = tables.bits[other.form * tables.size + i]
        if has_bit(row, index):
            return  # as it then is at all its cells
        row[index >> 6] |= bit(index & 63)


cdef void exclude_overlaps(const Tables* tables) noexcept nogil:
    cdef int i, j, size = tables.size
    cdef Site own, other
    for i in range(tables.forms * size):
        for j in range(tables.forms * size):
            own, other = tables.cells[i], tables.cells[j]
            if own.cls == other.cls:
                exclude(tables, i // size, 0, Copy(own.x - other.x, own.y - other.y, j // size))


cdef void choose(Patch* patch) noexcept nogil:
    cdef Level* level = level_at(patch, patch.depth)
    cdef int64_t weight, best_count = 1, best_weight = 0
    cdef const Goal* goal
    cdef int i
    for i in range(level.goals):
        goal = goal_at(patch, patch.depth, i)
        weight = 1 + patch.grid[goal.cell].failures
        if goal.count * best_weight < best_count * weight:
            level.chosen, best_count, best_weight = i, goal.count, weight
    patch.work += 4 * level.goals


cdef bint advance(Patch* patch, int solid, uint64_t* bits) noexcept nogil:
    """Lay the next placement over the chosen goal. False if the last level has then failed."""
    cdef Level* level = level_at(patch, patch.depth)
    cdef const Goal* goal = goal_at(patch, patch.depth, level.chosen)
    cdef int w, words = patch.tables.words
    cdef uint64_t left
    cdef Copy place
    for w in range(level.tried >> 6, words):
        left = live(goal)[w] & ~low_bits(max(0, level.tried - 64 * w))
        if left:
            level.tried = 64 * w + lowest_bit(left) + 1
            place = patch.tables.placements[goal.site.cls * 64 * words + level.tried - 1]
            if not lay(patch, Copy(place.x + goal.site.x, place.y + goal.site.y, place.form), 0):
                return False
            return solid or latest(patch, patch.depth).need or not closes_small_hole(patch, bits)
    give_up(patch, goal)
    return False


cdef bint jump_back(Patch* patch, int fixed) noexcept nogil:
    """Lift the last copy that is blamed, and pass the blame on. False if that copy is fixed."""
    cdef uint64_t* blamed = blame_at(patch, patch.depth)
    cdef int w = patch.depth // 64
    while w and not blamed[w]:
        w -= 1
    cdef int last = 64 * w + highest_bit(blamed[w] | 1)
    if last < fixed:
        return False
    blamed[w] ^= bit(last & 63)
    while patch.depth >= last:
        lift(patch)
    for w in range(patch.depth // 64 + 1):
        blame_at(patch, patch.depth)[w] |= blamed[w]
    return True


cdef bint is_solid(Patch* patch, int solid) noexcept nogil:
    cdef int least
    for least in range(latest(patch, 0).need - 1, solid - 1, -1):
        if has_hole(patch, least):
            return False
    return True


cdef Outcome search(Patch* patch, const Copy* fixed, int count, int rings, int solid,
                    int64_t most_work, uint64_t* bits, const int64_t* stop) noexcept nogil:
    cdef int64_t failures = 0, run = FIRST_RUN
    cdef Level* level
    cdef int i
    for i in range(count):
        if is_set(stop):
            return UNKNOWN
        sift(patch, own_site(&patch.tables, fixed[i], 0), bits)
        if not (has_bit(bits, patch.tables.bits[fixed[i].form * patch.tables.size])
                and lay(patch, fixed[i], 0 if i else rings)):
            return IMPOSSIBLE
        # No search returns to the levels before a fixed copy, so it takes their room.
        level = level_at(patch, i)
        memmove(patch.stack.data, blame_at(patch, i),
                8 * (goal_start(patch, i, level.goals) - level.start))
        level.start = 0
    while patch.work <= most_work and not is_set(stop) and not patch.budget.failed:
        level = level_at(patch, patch.depth)
        if level.goals:
            if level.chosen < 0:
                choose(patch)
            if advance(patch, solid, bits):
                continue
        elif is_solid(patch, solid):
            return LAID
        if patch.budget.failed or not jump_back(patch, count):
            return IMPOSSIBLE
        failures += 1
        if failures == run:
            failures, run = 0, 2 * run
            while patch.depth >= count:
                lift(patch)
            level = level_at(patch, patch.depth)
            level.chosen, level.tried = -1, 0
    return UNKNOWN


@cython.final
cdef class Surrounder:
    """The tables of one shape, with its bans.

    The arrays hold an x, a y and a class: for each form, its cells, whose least x and y are 0, and
    the cells that touch it; and for each class, the cells beside it. `reach` is the most steps
    along an axis between cells that touch.
    """

    cdef Tables tables
    cdef object arrays, table

    def __init__(self, const int32_t[:, :, ::1] forms, const int32_t[:, :, ::1] halos,
                 const int32_t[:, :, ::1] beside, int reach):
        cdef Tables* tables = &self.tables
        cdef int form, i, cls, index
        cdef Copy place
        tables.forms, tables.size, tables.halo = forms.shape[0], forms.shape[1], halos.shape[1]
        tables.classes, tables.sides, tables.reach = beside.shape[0], beside.shape[1], reach
        tables.span = np.max(forms[:, :, :2])
        tables.window, tables.ranks = 3 * tables.span + 2 * reach + 1, 1
        tables.words = (np.bincount(np.ravel(forms[:, :, 2])).max() + 63) // 64
        cdef int32_t[::1] counts = np.zeros(tables.classes, np.int32)
        cdef int32_t[:, ::1] bits = np.zeros((tables.forms, tables.size), np.int32)
        cdef int32_t[:, :, ::1] places = np.zeros((tables.classes, 64 * tables.words, 3), np.int32)
        cdef uint64_t[:, ::1] every = np.zeros((tables.classes, tables.words), np.uint64)
        for form in range(tables.forms):
            for i in range(tables.size):
                cls = forms[form, i, 2]
                index = bits[form, i] = counts[cls]
                counts[cls] += 1
                place = Copy(-forms[form, i, 0], -forms[form, i, 1], form)
                (<Copy*>&places[cls, index, 0])[0] = place
                every[cls, index >> 6] |= bit(index & 63)
        self.arrays = forms, halos, beside, bits, places, every
        tables.cells, tables.halos = <Site*>&forms[0, 0, 0], <Site*>&halos[0, 0, 0]
        tables.beside, tables.placements = <Site*>&beside[0, 0, 0], <Copy*>&places[0, 0, 0]
        tables.bits, tables.every = &bits[0, 0], &every[0, 0]
        rows = <int64_t>tables.forms * tables.window * tables.window * tables.classes
        self.keep(np.zeros((1, rows * tables.words), np.uint64))
        with nogil:
            exclude_overlaps(tables)

    cdef keep(self, uint64_t[:, ::1] table):
        self.table, self.tables.excluded, self.tables.ranks = table, &table[0, 0], table.shape[0]

    def ban(self, int rank, const int32_t[:, ::1] pairs):
        """Ban neighbours from copies whose need is `rank` or more, which is at least 1. A pair is a
        form at the origin, and the x, y and form of a copy that touches it."""
        cdef int need, i
        if rank >= self.tables.ranks:
            self.keep(np.take(self.table, range(rank + 1), axis=0, mode="clip"))
        for need in range(rank, self.tables.ranks):
            for i in range(pairs.shape[0]):
                exclude(&self.tables, pairs[i, 0], need, (<Copy*>&pairs[i, 1])[0])

    def surround(self, fixed, int rings, int solid, int64_t most_work, const int64_t[::1] control):
        """The x, y, form and ring of each copy of a patch; or an empty list if there is none, or
        None if that is not known after `most_work`. Also the work done.

        `fixed` holds the x, y and form of the first copy, at the origin, and of any others, each of
        which touches an earlier one that is not in the last ring. The patch may have holes that
        are left by its last `solid` rings, but by no earlier ring.
        """
        cdef Patch patch
        cdef Outcome outcome
        cdef Copy place
        cdef int64_t middle = (rings + 1) * <int64_t>(self.tables.span + self.tables.reach)
        middle += 4 * self.tables.reach
        cdef int64_t area = (2 * middle + 1) * (2 * middle + 1) * self.tables.classes
        if area >= 1 << 30:
            raise MemoryError("the search has outgrown its tables")
        cdef int32_t[:, ::1] given = np.array([(x + middle, y + middle, f) for x, y, f in fixed],
                                              np.int32)
        cdef uint64_t[::1] bits = np.empty(self.tables.words, np.uint64)
        memset(&patch, 0, sizeof(Patch))
        patch.tables, patch.side, patch.depth = self.tables, 2 * middle + 1, -1
        patch.budget.limit = control[MEMORY]
        patch.grid = <Cell*>calloc(area, sizeof(Cell))  # pages that no copy reaches stay untouched
        if patch.grid == NULL:
            raise MemoryError()
        try:
            with nogil:
                outcome = search(&patch, <Copy*>&given[0, 0], given.shape[0], rings, solid,
                                 most_work, &bits[0], &control[STOP])
            if patch.budget.failed:
                raise MemoryError()
            found = []
            for copy in range(patch.depth + 1 if outcome == LAID else 0):
                place = latest(&patch, copy).place
                ring = rings - latest(&patch, copy).need
                found.append((place.x - middle, place.y - middle, place.form, ring))
            return None if outcome == UNKNOWN else found, patch.work
        finally:
            free(patch.grid)
            release(&patch.budget, &patch.levels)
            release(&patch.budget, &patch.facts)
            release(&patch.budget, &patch.stack)
            release(&patch.budget, &patch.scratch)
