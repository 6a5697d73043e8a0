# Finding covers by the steps of the sweep (frontier.pxd), depth first.
#
# A state that has led to no cover is *dead*, and is remembered in a hash table. So proving that no
# cover exists visits about as many states as the sweep does, yet where covers are many the first
# comes at once, however long the board is. The search has its own stack, so it can pause.
#
# Invariants: only states with an option to choose are remembered. A dead state is stored whole, so
# none is mistaken for another; once the table is full, a new one takes an old one's place.
#
# Cost: a state for each step, and the table.

from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memcpy

from polyenum._kernels.common.bits cimport is_set
from polyenum._kernels.common.budget cimport Block, fill, release, reserve
from polyenum._kernels.cover.frontier cimport Frontier, alike, follow, hash_of, is_cover, visit
from polyenum._kernels.cover.problem cimport POLL_MASK


cdef enum:
    PROBES = 6  # slots in which a state may lie
    MOST_DEAD_BYTES = 1 << 29  # fixed, so that a search takes the same nodes on any machine


cdef struct Descent:
    int32_t option  # that is being tried, or one before the step's first
    bint chose  # an option other than doing nothing has fitted
    bint fruitful  # a cover has been found below


cdef struct DepthFirst:
    Frontier* frontier
    int depth  # the step that is being tried, or -1 once the search is over
    uint64_t nodes  # visited so far
    Descent* descents  # for each step, and one for the end
    uint64_t* states  # before each of those
    Block dead  # slots: one more than a step, or 0 if free; and a state
    size_t slots  # a power of two
    size_t buried  # how many are taken


cdef inline uint64_t* slot_for(const DepthFirst* dfs, int words, uint64_t mark,
                               const uint64_t* state) noexcept nogil:
    """Where a state lies, or else where it would."""
    cdef int i
    cdef size_t place = hash_of(state, words, mark * 0xc2b2ae3d27d4eb4fULL)
    cdef uint64_t* slot = NULL
    for i in range(PROBES):
        slot = <uint64_t*>dfs.dead.data + ((place + i) & (dfs.slots - 1)) * (words + 1)
        if slot[0] == 0 or slot[0] == mark and alike(slot + 1, state, words):
            break
    return slot


cdef inline void bury(DepthFirst* dfs, int words, uint64_t mark,
                      const uint64_t* state) noexcept nogil:
    cdef uint64_t* slot = slot_for(dfs, words, mark, state)
    dfs.buried += slot[0] == 0
    slot[0] = mark
    memcpy(slot + 1, state, words * sizeof(uint64_t))


cdef inline bint grow_dead(DepthFirst* dfs, size_t slots) noexcept nogil:
    cdef Frontier* frontier = dfs.frontier
    cdef Block new = Block(NULL, 0), old = dfs.dead
    cdef size_t i, before = dfs.slots, length = frontier.words + 1
    cdef const uint64_t* slot
    if not (reserve(&frontier.budget, &new, slots * length * sizeof(uint64_t))
            and fill(new.data, 0, slots * length * sizeof(uint64_t), frontier.stop)):
        release(&frontier.budget, &new)
        return False
    dfs.dead, dfs.slots, dfs.buried = new, slots, 0
    for i in range(before):
        slot = <uint64_t*>old.data + i * length
        if slot[0]:
            bury(dfs, frontier.words, slot[0], slot + 1)
    release(&frontier.budget, &old)
    return True


cdef inline bint is_dead(const DepthFirst* dfs, int words, const uint64_t* state) noexcept nogil:
    cdef const uint64_t* slot = slot_for(dfs, words, dfs.depth + 1, state)
    return slot[0] == <uint64_t>(dfs.depth + 1) and alike(slot + 1, state, words)


cdef inline bint go_down(DepthFirst* dfs, int words) noexcept nogil:
    """Take the step's next option that fits, if there is one."""
    cdef Frontier* frontier = dfs.frontier
    cdef Descent* descent = dfs.descents + dfs.depth
    cdef uint64_t* state = dfs.states + <size_t>dfs.depth * words
    cdef int32_t end = frontier.starts[dfs.depth + 1]
    while descent.option + 1 < end:
        descent.option += 1
        if follow(frontier, words, dfs.depth, descent.option, state, state + words):
            if not descent.chose and descent.option + 1 < end:
                if is_dead(dfs, words, state):
                    return False
                descent.chose = True
            dfs.depth += 1
            descent[1] = Descent(end - 1, False, False)
            return True
    return False


cdef inline bint go_up(DepthFirst* dfs, int words) noexcept nogil:
    """Return False if the table of dead states should grow and cannot."""
    cdef const Descent* descent = dfs.descents + dfs.depth
    dfs.depth -= 1
    if descent.fruitful and dfs.depth >= 0:
        dfs.descents[dfs.depth].fruitful = True
    elif descent.chose:
        bury(dfs, words, dfs.depth + 2, dfs.states + <size_t>(dfs.depth + 1) * words)
        if 2 * dfs.buried > dfs.slots and 2 * dfs.dead.size <= MOST_DEAD_BYTES:
            return grow_dead(dfs, 2 * dfs.slots)
    return True


cdef inline bint next_cover(DepthFirst* dfs, int words, uint64_t last_node) noexcept nogil:
    """Go on to the next cover, whose options are then those of the descents. Return False at the
    end, at `last_node`, if stopped, or if memory fails."""
    cdef Frontier* frontier = dfs.frontier
    while dfs.depth >= 0 and dfs.nodes < last_node:
        dfs.nodes += 1
        if dfs.nodes & POLL_MASK == 0 and is_set(frontier.stop):
            return False
        if dfs.depth < frontier.steps and not visit(frontier, dfs.depth, 1):
            return False
        if dfs.depth == frontier.steps or not go_down(dfs, words):
            if not go_up(dfs, words):
                return False
        elif dfs.depth == frontier.steps and is_cover(
                frontier, dfs.states + <size_t>dfs.depth * words):
            dfs.descents[dfs.depth].fruitful = True
            return True
    return False
