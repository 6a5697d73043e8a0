# A patch of copies in the plane, and what follows from it.
#
# A copy's *need* is the number of rings that must lie round it. It is at least one less than that
# of any copy that it touches, so it only grows as copies are laid. A *fact* says that a copy has
# some need, and names the fact that it follows from. A *goal* is a gap that touches a copy whose
# need is not zero. It has a bit for each placement over it, which is *live* unless a fact excludes
# it. What a fact excludes, by overlap or by a ban, is read from a table for its form and need.
#
# Invariant: a *level* holds the goals that were left when its copy had been laid, and its *blame*,
# a bit for each copy. Once a level has failed, no solution has all the copies that it blames.
#
# Cost: laying a copy reads each goal, and each fact for each new goal.

from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memcpy, memset

from polyenum._kernels.common.bits cimport bit, popcount
from polyenum._kernels.common.budget cimport Block, Budget, reserve


cdef struct Site:
    int32_t x, y, cls


cdef struct Copy:
    int32_t x, y, form


cdef struct Tables:
    int size, halo, sides  # the cells of a copy, those that touch it, and those beside a cell
    int forms, classes
    int span, reach  # the most steps along an axis within a copy, and between cells that touch
    int window  # the side of the square round a copy in which it can exclude anything
    int words  # in the bits of a cell
    int ranks  # the needs that have a table; greater ones use the last
    const Site* cells  # by form
    const Site* halos  # by form
    const Site* beside  # by class
    const int32_t* bits  # by form and cell: the bit of that placement
    const Copy* placements  # by class and bit, from the cell
    const uint64_t* every  # by class: the bits that stand for a placement
    uint64_t* excluded  # by need, form, and cell of the window


cdef struct Cell:
    int32_t copy  # from 1, or 0 for a gap
    int32_t bit  # of that copy
    int32_t wanted  # the fact that made it a goal, from 1
    int32_t failures
    int64_t seen  # by which flood


cdef struct Fact:
    Copy place
    int copy, need
    int cause, previous  # facts of a neighbour and of the same copy, or -1


cdef struct Goal:  # its live bits follow it
    Site site
    int cell
    int64_t count


cdef struct Level:
    size_t start  # in `stack`: its blame, and then its goals
    int goals, chosen
    int tried  # the bits of the chosen goal below this one
    int first, latest  # the facts before it, and the last about its copy


cdef struct Patch:
    Tables tables
    int side  # of the grid, which no ring can leave
    int depth  # the last level
    int known  # facts
    Cell* grid
    Block levels, facts, stack, scratch
    Budget budget
    int64_t work, floods


cdef inline Level* level_at(const Patch* patch, int depth) noexcept nogil:
    return <Level*>patch.levels.data + depth


cdef inline Fact* fact_at(const Patch* patch, int number) noexcept nogil:
    return <Fact*>patch.facts.data + number


cdef inline Fact* latest(const Patch* patch, int copy) noexcept nogil:
    return fact_at(patch, level_at(patch, copy).latest)


cdef inline uint64_t* blame_at(const Patch* patch, int depth) noexcept nogil:
    return <uint64_t*>patch.stack.data + level_at(patch, depth).start


cdef inline size_t goal_words(const Patch* patch) noexcept nogil:
    return sizeof(Goal) // 8 + patch.tables.words


cdef inline size_t goal_start(const Patch* patch, int depth, int number) noexcept nogil:
    return level_at(patch, depth).start + depth // 64 + 1 + number * goal_words(patch)


cdef inline Goal* goal_at(const Patch* patch, int depth, int number) noexcept nogil:
    return <Goal*>(<uint64_t*>patch.stack.data + goal_start(patch, depth, number))


cdef inline uint64_t* live(const Goal* goal) noexcept nogil:
    return <uint64_t*>(goal + 1)


cdef inline Site shifted(Site site, int x, int y) noexcept nogil:
    return Site(site.x + x, site.y + y, site.cls)


cdef inline Cell* cell_at(const Patch* patch, Site site) noexcept nogil:
    return patch.grid + (site.y * patch.side + site.x) * patch.tables.classes + site.cls


cdef inline Site own_site(const Tables* tables, Copy place, int i) noexcept nogil:
    return shifted(tables.cells[place.form * tables.size + i], place.x, place.y)


cdef inline Site halo_site(const Tables* tables, Copy place, int i) noexcept nogil:
    return shifted(tables.halos[place.form * tables.halo + i], place.x, place.y)


cdef inline bint has_bit(const uint64_t* words, int index) noexcept nogil:
    return words[index >> 6] >> (index & 63) & 1


cdef inline uint64_t* excluded(const Tables* tables, Copy place, int need, Site at) noexcept nogil:
    """The placements over a site that a copy excludes, or NULL if it is too far away."""
    cdef size_t window = tables.window, row = min(need, tables.ranks - 1)
    cdef size_t x = at.x - place.x + tables.span + tables.reach
    cdef size_t y = at.y - place.y + tables.span + tables.reach
    if x >= window or y >= window:
        return NULL
    row = ((row * tables.forms + place.form) * window + y) * window + x
    return tables.excluded + (row * tables.classes + at.cls) * tables.words


cdef inline void blame(Patch* patch, int copy) noexcept nogil:
    blame_at(patch, patch.depth)[copy >> 6] |= bit(copy & 63)


cdef inline void blame_fact(Patch* patch, int number) noexcept nogil:
    while number >= 0:
        blame(patch, fact_at(patch, number).copy)
        number = fact_at(patch, number).cause


cdef inline int sift(Patch* patch, Site site, uint64_t* bits) noexcept nogil:
    """Find the live placements over a site, and count them."""
    cdef int i, w, count = 0, words = patch.tables.words
    cdef const uint64_t* row
    cdef const Fact* facts = fact_at(patch, 0)
    memcpy(bits, patch.tables.every + site.cls * words, 8 * words)
    for i in range(patch.known):
        row = excluded(&patch.tables, facts[i].place, facts[i].need, site)
        if row != NULL:
            for w in range(words):
                bits[w] &= ~row[w]
    for w in range(words):
        count += popcount(bits[w])
    patch.work += patch.known * (2 + words)
    return count


cdef inline bint explain(Patch* patch, Site site, int least) noexcept nogil:
    """Blame the earliest copies that exclude placements over a site, of those with some least
    need, and say whether they exclude all."""
    cdef int i, w, need, reasons = 0, words = patch.tables.words
    cdef uint64_t found, left = 0
    cdef const uint64_t* row
    cdef const Fact* fact
    if not reserve(&patch.budget, &patch.scratch, 8 * (words + 1) * <size_t>(2 * patch.known + 2)):
        return True
    # A reason is the bits that it is the first to exclude, and then its number. Even numbers are
    # for the overlaps of a fact, which depend on no other copy, and odd ones for its bans.
    cdef uint64_t* gone = <uint64_t*>patch.scratch.data
    cdef uint64_t* reason = gone + words
    memset(gone, 0, 8 * words)
    for i in range(patch.known):
        fact = fact_at(patch, i)
        if fact.need < least or excluded(&patch.tables, fact.place, 0, site) == NULL:
            continue
        for need in range(1 + (fact.need > 0)):
            row, found = excluded(&patch.tables, fact.place, need * fact.need, site), 0
            for w in range(words):
                reason[w] = row[w] & ~gone[w]
                found |= reason[w]
                gone[w] |= row[w]
            if found:
                reason[words] = 2 * i + need
                reason, reasons = reason + words + 1, reasons + 1
    for w in range(words):
        left |= patch.tables.every[site.cls * words + w] & ~gone[w]
    # A later reason may make an earlier one needless.
    for _ in range(reasons):
        reason, found = reason - words - 1, 0
        for w in range(words):
            found |= reason[w] & gone[w]
        if found:
            i, need = reason[words] >> 1, reason[words] & 1
            fact = fact_at(patch, i)
            row = excluded(&patch.tables, fact.place, need * fact.need, site)
            for w in range(words):
                gone[w] &= ~row[w]
            if need:
                blame_fact(patch, i)
            else:
                blame(patch, fact.copy)
    patch.work += 2 * patch.known * (2 + words)
    return left == 0


cdef inline void give_up(Patch* patch, const Goal* goal) noexcept nogil:
    """Blame what makes a goal wanted, and what keeps placements from it."""
    cdef Cell* cell = patch.grid + goal.cell
    cell.failures += cell.failures < 1 << 30
    blame_fact(patch, cell.wanted - 1)
    explain(patch, goal.site, 0)


cdef inline bint learn(Patch* patch, Copy place, int copy, int need, int cause) noexcept nogil:
    if not reserve(&patch.budget, &patch.facts, (patch.known + 1) * sizeof(Fact)):
        return False
    cdef Fact* fact = fact_at(patch, patch.known)
    fact.place, fact.copy, fact.need, fact.cause = place, copy, need, cause
    fact.previous = level_at(patch, copy).latest
    level_at(patch, copy).latest = patch.known
    patch.known += 1
    return True


cdef inline bint narrow(Patch* patch, Fact fact) noexcept nogil:
    """Take from the goals what a fact excludes. False if one is left with nothing."""
    cdef int w, words = patch.tables.words, goals = level_at(patch, patch.depth).goals
    cdef Goal* goal = goal_at(patch, patch.depth, 0)
    cdef const uint64_t* row
    cdef uint64_t lost
    patch.work += goals * (4 + words)
    for _ in range(goals):
        row = excluded(&patch.tables, fact.place, fact.need, goal.site)
        if row != NULL:
            for w in range(words):
                lost = live(goal)[w] & row[w]
                if lost:
                    live(goal)[w] ^= lost
                    goal.count -= popcount(lost)
            if goal.count == 0:
                give_up(patch, goal)
                return False
        goal = <Goal*>(live(goal) + words)
    return True


cdef inline bint is_allowed(Patch* patch, int number) noexcept nogil:
    """Whether a fact bans none of the copies that touch its own."""
    cdef Fact fact = fact_at(patch, number)[0]
    cdef const Cell* cell
    cdef Site site
    cdef int i
    for i in range(patch.tables.halo):
        site = halo_site(&patch.tables, fact.place, i)
        cell = cell_at(patch, site)
        if cell.copy and has_bit(excluded(&patch.tables, fact.place, fact.need, site), cell.bit):
            blame_fact(patch, number)
            blame(patch, cell.copy - 1)
            return False
    return True


cdef inline bint spread(Patch* patch, int number) noexcept nogil:
    """Pass a fact's need on to the copies and gaps round it. False if a gap cannot be covered."""
    cdef Fact other, fact = fact_at(patch, number)[0]
    cdef Level* level = level_at(patch, patch.depth)
    cdef size_t end = goal_start(patch, patch.depth, level.goals + patch.tables.halo)
    cdef Cell* cell
    cdef Goal* goal
    cdef Site site
    cdef int i
    if not reserve(&patch.budget, &patch.stack, 8 * end):
        return False
    for i in range(patch.tables.halo):
        site = halo_site(&patch.tables, fact.place, i)
        cell = cell_at(patch, site)
        if cell.copy:
            other = latest(patch, cell.copy - 1)[0]
            if other.need < fact.need - 1:
                if not learn(patch, other.place, other.copy, fact.need - 1, number):
                    return False
        elif not cell.wanted:
            cell.wanted, goal = number + 1, goal_at(patch, patch.depth, level.goals)
            goal.site, goal.cell = site, cell - patch.grid
            goal.count = sift(patch, site, live(goal))
            level.goals += 1
            if goal.count == 0:
                give_up(patch, goal)
                return False
    return True


cdef inline bint lay(Patch* patch, Copy place, int need) noexcept nogil:
    """Add a level for a copy that has at least some need. False if it fails at once."""
    cdef const Tables* tables = &patch.tables
    cdef int i, cause = -1, depth = patch.depth + 1
    cdef int goals = level_at(patch, depth - 1).goals if depth else 0
    cdef size_t start = goal_start(patch, depth - 1, goals) if depth else 0
    cdef Cell* cell
    if not (reserve(&patch.budget, &patch.levels, (depth + 1) * sizeof(Level))
            and reserve(&patch.budget, &patch.stack,
                        8 * (start + depth // 64 + 1 + goals * goal_words(patch)))):
        return False
    cdef Level* level = level_at(patch, depth)
    level[0], patch.depth = Level(start, 0, -1, 0, patch.known, -1), depth
    memset(blame_at(patch, depth), 0, 8 * (depth // 64 + 1))
    for i in range(tables.halo):
        cell = cell_at(patch, halo_site(tables, place, i))
        if cell.copy and latest(patch, cell.copy - 1).need - 1 > need:
            cause = level_at(patch, cell.copy - 1).latest
            need = fact_at(patch, cause).need - 1
    for i in range(tables.size):
        cell = cell_at(patch, own_site(tables, place, i))
        cell.copy, cell.bit = depth + 1, tables.bits[place.form * tables.size + i]
    patch.work += 8 * (tables.halo + tables.size)
    if not learn(patch, place, depth, need, cause):
        return False
    if need and not is_allowed(patch, level.first):
        return False
    for i in range(goals):
        if not patch.grid[goal_at(patch, depth - 1, i).cell].copy:
            memcpy(goal_at(patch, depth, level.goals), goal_at(patch, depth - 1, i),
                   8 * goal_words(patch))
            level.goals += 1
    i = level.first
    while i < patch.known:
        if i > level.first and not is_allowed(patch, i):
            return False
        if not narrow(patch, fact_at(patch, i)[0]):
            return False
        if fact_at(patch, i).need and not spread(patch, i):
            return False
        i += 1
    return True


cdef inline void lift(Patch* patch) noexcept nogil:
    """Undo the last level."""
    cdef int i, first = level_at(patch, patch.depth).first
    cdef const Fact* fact
    cdef Cell* cell
    for i in range(patch.tables.size):
        cell_at(patch, own_site(&patch.tables, fact_at(patch, first).place, i)).copy = 0
    while patch.known > first:
        fact = fact_at(patch, patch.known - 1)
        level_at(patch, fact.copy).latest = fact.previous
        for i in range(patch.tables.halo if fact.need else 0):
            cell = cell_at(patch, halo_site(&patch.tables, fact.place, i))
            if cell.wanted == patch.known:
                cell.wanted = 0
        patch.known -= 1
    patch.depth -= 1
