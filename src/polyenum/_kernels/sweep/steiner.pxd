# Steiner trees in the undecided part of a strip, by the method of Dreyfus and Wagner.
#
# For two slots p <= q, a set of walls and a row, this finds the fewest new vertices in one piece
# that joins them all. Let F(T, v) be the fewest edges in a tree that joins the terminals T and the
# vertex v. At some vertex that tree forks into two parts of T, and from there a path leads to v.
# The least F(T, v) over the vertices v of a row is the cost of reaching that row, so one table
# answers for every row. Sixteen values of q are worked out at once, a byte each.
#
# Cost: for each vertex of a row, slots**2 / 16 passes over the strip's links, about ten times.

from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memset

from polyenum._kernels.common.bits cimport lower_bytes
from polyenum._kernels.sweep.limits cimport MOST_ROWS


cdef enum:
    AT_ONCE = 16
    FAR = 100  # stands for any greater cost; two of them fit a byte
    WALL_SETS = 4  # none, left, right, both


cdef struct Costs:
    uint8_t[AT_ONCE] cost


cdef struct Future:  # vertices are numbered by rows of `stride`, from the row before
    int stride
    int rows  # how many a tree may have to climb, from the one being filled
    int vertices
    int first  # the first vertex that is not decided
    bint cells_are_edges  # then a vertex of the frontier may yet be used
    int wall_sets  # how many of the sets of walls are wanted
    int links
    const int32_t* ends  # for each link, the vertex that it goes to and the one it comes from
    const uint8_t* walls  # for each vertex, the set of walls that it lies on
    int slots
    const int32_t* slot_at  # the slot of each vertex of the first two rows, or -1
    int open_links
    int32_t* open  # the ends of the links that are not decided


cdef inline size_t trees_size(int slots, int rows) noexcept nogil:
    return <size_t>slots * (slots + 1) // 2 * WALL_SETS * rows


cdef inline size_t tree_index(int p, int q, int rows) noexcept nogil:
    """Where the costs for two slots start: for each set of walls, from the farthest row down."""
    return trees_size(q, rows) + p * WALL_SETS * rows


cdef inline size_t scratch_size(const Future* future) noexcept nogil:
    return <size_t>future.vertices * WALL_SETS * (3 + (future.slots + AT_ONCE - 1) // AT_ONCE)


cdef inline Costs uniform(int cost) noexcept nogil:
    cdef Costs costs
    memset(costs.cost, cost, AT_ONCE)
    return costs


cdef inline void lower(Costs* target, const Costs* source, const Costs* more) noexcept nogil:
    lower_bytes(target.cost, source.cost, more.cost)


cdef inline int total(const Future* future, const Costs* costs) noexcept nogil:
    cdef const uint8_t* bytes = <const uint8_t*>costs
    cdef int i, found = 0
    for i in range(future.vertices * AT_ONCE):
        found += bytes[i]
    return found


cdef inline void spread(const Future* future, Costs* costs) noexcept nogil:
    """Extend each tree by paths, until nothing is gained."""
    cdef const int32_t* ends = future.open
    cdef Costs one = uniform(1)
    cdef int i, links = future.open_links, before = -1, now = total(future, costs)
    while now != before:
        for i in range(links):
            lower(costs + ends[2 * i], costs + ends[2 * i + 1], &one)
        for i in range(links - 1, -1, -1):
            lower(costs + ends[2 * i + 1], costs + ends[2 * i], &one)
        before, now = now, total(future, costs)


cdef inline void add_walls(const Future* future, Costs* trees, const Costs* walls,
                           int wanted) noexcept nogil:
    """Fork the trees for the subsets of some walls, to reach them all."""
    cdef int v, part, count = future.vertices
    cdef Costs* costs = trees + wanted * count
    for part in range(1, WALL_SETS):
        for v in range(count if part & wanted == part else 0):
            lower(costs + v, trees + (wanted ^ part) * count + v, walls + part * count + v)


cdef inline void open_links(Future* future, Costs* trees) noexcept nogil:
    """Find the links that are not decided. A tree may start where one leads from a slot."""
    cdef int i, slot, own, other
    future.open_links = 0
    for i in range(2 * future.links):
        own, other = future.ends[i], future.ends[i ^ 1]
        if max(own, other) < future.first:
            continue
        slot = future.slot_at[own] if own < 2 * future.stride else -1
        if slot >= 0:
            trees[slot // AT_ONCE * WALL_SETS * future.vertices + other].cost[slot % AT_ONCE] = 0
        if future.cells_are_edges or min(own, other) >= future.first:
            future.open[2 * future.open_links + i % 2] = own
            future.open_links += i % 2


cdef inline void write_rows(const Future* future, const Costs* costs, int p, int first_q,
                            uint8_t* table) noexcept nogil:
    """From its last fork, a tree needs at least a vertex for each row that it lacks."""
    cdef Costs[MOST_ROWS + 2] by_row
    cdef Costs best = uniform(FAR), one = uniform(1), zero = uniform(0)
    cdef int q, v, row
    for row in range(future.rows + 2):
        by_row[row] = uniform(FAR)
        lower(&by_row[row], &best, &one)
        for v in range(row * future.stride, (row + 1) * future.stride):
            lower(&by_row[row], costs + v, &one)  # a tree has one vertex more than edges
        best = by_row[row]
    for row in range(future.rows):
        lower(&best, &by_row[future.rows - row], &zero)
        for q in range(max(p, first_q), min(first_q + AT_ONCE, future.slots)):
            table[tree_index(p, q, future.rows) + row] = best.cost[q - first_q]


cdef inline void find_trees(Future* future, Costs* scratch, uint8_t* table) noexcept nogil:
    cdef int v, p, block, wanted, part, count = future.vertices, sets = WALL_SETS * count
    cdef int blocks = (future.slots + AT_ONCE - 1) // AT_ONCE
    cdef Costs* walls = scratch
    cdef Costs* pairs = scratch + sets
    cdef Costs* spread_p = scratch + 2 * sets  # the lane of p in every lane
    cdef Costs* singles = scratch + 3 * sets
    cdef const Costs* from_p
    cdef const Costs* from_q
    memset(scratch, FAR, scratch_size(future) * AT_ONCE)
    open_links(future, singles)
    for wanted in range(1, WALL_SETS - 1):
        for v in range(0 if future.cells_are_edges else future.first, count):
            if future.walls[v] & wanted:
                memset(walls + wanted * count + v, 0, AT_ONCE)
        spread(future, walls + wanted * count)
    add_walls(future, walls, walls, WALL_SETS - 1)
    spread(future, walls + (WALL_SETS - 1) * count)
    for block in range(blocks):
        for wanted in range(future.wall_sets):
            add_walls(future, singles + block * sets, walls, wanted)
            spread(future, singles + block * sets + wanted * count)
    for p in range(future.slots):
        for v in range(sets):
            spread_p[v] = uniform(singles[p // AT_ONCE * sets + v].cost[p % AT_ONCE])
        for block in range(p // AT_ONCE, blocks):
            memset(pairs, FAR, sets * AT_ONCE)
            for wanted in range(future.wall_sets):
                for part in range(WALL_SETS):
                    from_p = spread_p + part * count
                    from_q = singles + block * sets + (wanted ^ part) * count
                    for v in range(count if part & wanted == part else 0):
                        lower(pairs + wanted * count + v, from_q + v, from_p + v)
                add_walls(future, pairs, walls, wanted)
                if wanted == 0 or wanted < future.wall_sets - 1 == WALL_SETS - 1:
                    spread(future, pairs + wanted * count)  # a larger set will fork from it
                write_rows(future, pairs + wanted * count, p, block * AT_ONCE,
                           table + wanted * future.rows)
