# A lower bound for any lattice. docs/plane-sweep.md argues it.
#
# A *piece* is a connected set of vertices that are yet to be added. It has a vertex in each column
# that it spans. So joining the components costs at least the minimum spanning tree of the gaps
# between consecutive full slots, and reaching a wall costs its distance.
#
# Some piece must also reach the last row that is needed. Let p and q be the outermost slots that it
# touches. It costs at least the Steiner tree of p, q, that row and any walls that it touches
# (steiner.pxd). The other pieces then need not cross the gaps between p and q. Each such gap saves
# them at most the weight at which Kruskal's method joined its two sides.
#
# These costs are in vertices. Sticks need one stick for each vertex, and one more for each join.
#
# Cost: full slots times components for the base, and the square of the slots for the rows.

from libc.stdint cimport uint8_t, uint64_t

from polyenum._kernels.common.bits cimport lowest_bit
from polyenum._kernels.sweep.labels cimport State, component, first_of
from polyenum._kernels.sweep.phase cimport MOST_SLOTS, Step
from polyenum._kernels.sweep.steiner cimport FAR, WALL_SETS, Costs, lower, tree_index, uniform


cdef struct Bridges:
    int count  # the number of full slots
    int bridges  # the weight of the minimum spanning tree
    int joins  # the number of its edges
    int narrow  # the gaps between different components that have at most a given width
    int[MOST_SLOTS] slot
    int[MOST_SLOTS] worth  # for each full slot, what a bridge over the gap before it saves


cdef inline void find_bridges(const State* state, uint64_t slots, const Step* step, int narrow,
                              Bridges* found) noexcept nogil:
    cdef uint64_t[MOST_SLOTS] part
    cdef int[MOST_SLOTS] gap  # width << 8 | index, so that the least also says which gap it is
    cdef uint64_t merged, apart
    cdef int i, slot, width, chosen, count = 0, shut = 1 << 30, cheapest = shut
    cdef int high = 127
    found.bridges = found.joins = found.narrow = 0
    merged = component(state, first_of(slots))
    while slots:
        slot = lowest_bit(slots)
        part[count], found.slot[count], found.worth[count] = (
            component(state, first_of(slots)), slot, 0)
        width = max(0, step.low[slot] - high + 1)
        gap[count] = width << 8 | count if part[count] != merged else shut
        found.narrow += gap[count] >> 8 <= narrow
        cheapest, high, merged = min(cheapest, gap[count]), step.high[slot], part[count]
        slots &= slots - 1
        count += 1
    found.count = count
    while cheapest != shut:
        width, chosen, cheapest = cheapest >> 8, cheapest & 255, shut
        merged = part[chosen - 1] | part[chosen]
        found.bridges += width
        found.joins += 1
        part[0] |= merged & -<uint64_t>(part[0] & merged != 0)
        for i in range(1, count):
            part[i] |= merged & -<uint64_t>(part[i] & merged != 0)
            apart = part[i] ^ part[i - 1]
            found.worth[i] = found.worth[i] if gap[i] == shut else width
            gap[i] = gap[i] if apart else shut
            cheapest = min(cheapest, gap[i])


cdef inline Costs climb(const Bridges* cells, const uint8_t* trees, int rows,
                        const int* rest) noexcept nogil:
    """The bound for sixteen rows. `trees` is the step's table, moved on to the first of them. For
    each set of walls that the piece serves, `rest` is what the others cost."""
    cdef Costs[WALL_SETS] by_choice
    cdef Costs more, best = uniform(FAR)
    cdef const uint8_t* costs
    cdef int p, q, i, others
    for i in range(WALL_SETS):
        by_choice[i] = best
    for q in range(cells.count):
        others = cells.bridges
        for p in range(q, -1, -1):
            costs, more = trees + tree_index(cells.slot[p], cells.slot[q], rows), uniform(others)
            for i in range(WALL_SETS):  # all of them, since a branch would cost more
                lower(&by_choice[i], <const Costs*>(costs + i * rows), &more)
            others = max(0, others - cells.worth[p])
    for i in range(WALL_SETS):
        more = uniform(rest[i])
        lower(&best, &by_choice[i], &more)
    return best
