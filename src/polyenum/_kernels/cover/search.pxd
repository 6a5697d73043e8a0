# The backtracking search for the solutions of an exact-cover problem.
#
# A node branches on the wanted item with the fewest live options. Once a branch is over, its
# option is dead for the later ones, so a solution is found once even where an item is wanted many
# times. When no item is wanted, the node is a solution, and any live option may still be added.
#
# An option may also link two points. Links then form paths, whose ends know each other, and a
# solution must close exactly `loops` of them, the last with its last option.
#
# The search keeps its own stack, so that it can pause after some solutions or some nodes.
#
# Invariants: a live option fits the room of all its items; `wanted[:level.wanted]` lists the items
# that are short of their least.
#
# Cost: a node reads one row for each wanted item; the nodes may be exponentially many. The matrices
# together take twice the first, and each level two rows.

from libc.stdint cimport INT64_MAX, UINT64_MAX, int8_t, int32_t, int64_t, uint64_t

from polyenum._kernels.common.bits cimport bit, is_set, lowest_bit, popcount
from polyenum._kernels.common.dealer cimport Dealer, goes_elsewhere, reports
from polyenum._kernels.cover.first_item cimport (
    Bucket, FitTable, count_by_first, first_bucket, fitting,
)
from polyenum._kernels.cover.problem cimport POLL_MASK, Item, Instance, Use
from polyenum._kernels.cover.scarcest_item cimport (
    WIDEST, WordMatrix, count_by_scarcest, make_rows, power_to_hold,
)
from polyenum._kernels.cover.matrix cimport (
    NARROW, BitMatrix, count_in_row, kill_row, narrow, words_to_hold,
)


cdef enum:
    SHRINK = 4  # a matrix is replaced when this many times fewer words would do
    ENTRY_COST = 8  # words of search that cost about as much as entering one option in a new matrix
    MOST_MATRICES = 32  # each is at most half as wide as the last
    ENDGAME_DEPTH = 2  # an endgame cannot pause, so the top of the tree stays out of it


cdef struct Level:
    BitMatrix* matrix
    uint64_t* live  # the options that may still be chosen
    uint64_t* untried  # its branches to come
    int wanted  # how many items are
    int row  # of the item that it branches on, or -1
    uint64_t narrow_at  # the count of nodes from which a narrower matrix pays
    int loops  # closed so far
    int branches  # in all
    int tried  # of those
    int option  # that is being tried
    int32_t[2] ends  # of the paths that its link joined, or -1
    uint64_t weight  # how many solutions one below this node stands for


cdef struct CoverSearch:
    Instance problem
    const int32_t* links  # two points for each option, or -1
    const int32_t* weights  # of each option
    int loops  # or -1 for any number
    Dealer dealer  # of the nodes, to the shares
    int depth  # -1 once the search is over
    int optional_items  # items that no solution needs, if endgames are used; or else over 64
    uint64_t nodes  # visited so far
    uint64_t counted  # the weight of the solutions in endgames
    const int64_t* stop  # set by another thread
    WordMatrix* word_matrices  # of the scarcest-item endgame
    const FitTable* table  # of the first-item endgame, or NULL
    int8_t* bit_of  # each item's bit in an endgame
    int32_t* wanted  # items, those still wanted first
    int32_t* mate  # for a point at the end of a path, the other end
    Level* levels  # the stack
    BitMatrix[MOST_MATRICES] matrices  # widest first


cdef inline bint add_link(CoverSearch* search, Level* level, Level* child) noexcept nogil:
    """Add the option's link. Return whether the loops allow it."""
    cdef int a = search.links[2 * level.option], b = search.links[2 * level.option + 1]
    level.ends[0], child.loops = -1, level.loops
    if a < 0:
        return True
    if search.mate[a] == b:
        child.loops += 1
        return child.loops < search.loops or (child.loops == search.loops and child.wanted == 0)
    level.ends[0], level.ends[1] = search.mate[a], search.mate[b]
    search.mate[level.ends[0]], search.mate[level.ends[1]] = level.ends[1], level.ends[0]
    return True


cdef inline void choose(CoverSearch* search, int words, Level* level, Level* child) noexcept nogil:
    cdef const Instance* problem = &search.problem
    cdef const Use* use = problem.uses + problem.starts[level.option]
    cdef const Use* end = problem.uses + problem.starts[level.option + 1]
    cdef Item* item
    cdef int word, last, place, wanted = level.wanted
    for word in range(words):
        child.live[word] = level.live[word]
    while use < end:
        item = problem.item + use.item
        item.room -= use.units
        if item.room < item.most_units:
            kill_row(level.matrix, words, item.row + item.room, child.live)
        if item.room <= item.slack and item.place < wanted:
            # Swapped past the end of the list, it comes back when the list's length does.
            wanted -= 1
            last, place = search.wanted[wanted], item.place
            search.wanted[place], problem.item[last].place = last, place
            search.wanted[wanted], item.place = use.item, wanted
        use += 1
    child.matrix, child.wanted = level.matrix, wanted
    child.weight = level.weight * search.weights[level.option]


cdef inline void take_back(CoverSearch* search, const Level* level) noexcept nogil:
    cdef const Instance* problem = &search.problem
    cdef int k
    for k in range(problem.starts[level.option], problem.starts[level.option + 1]):
        problem.item[problem.uses[k].item].room += problem.uses[k].units
    if search.loops >= 0 and level.ends[0] >= 0:
        for k in range(2):
            search.mate[level.ends[k]] = search.links[2 * level.option + k]


cdef inline int best_row(const CoverSearch* search, int words, const Level* level) noexcept nogil:
    """The row of the wanted item with the fewest branches, or -1 if one cannot be met."""
    cdef const Item* item
    cdef int64_t score, best = INT64_MAX
    cdef int i, count, later
    for i in range(level.wanted):
        item = search.problem.item + search.wanted[i]
        later = item.room - item.slack - 1  # the options that must be left for after the first
        if later:
            later //= item.most_units
        count = count_in_row(level.matrix, words, item.row, level.live,
                             (best >> 32) + later) - later
        if count <= 0:
            return -1
        # Ties go to the first item, so that the tree does not depend on the list's order.
        score = <int64_t>count << 32 | item.row
        best = min(best, score)
    return best & 0xffffffffLL


cdef inline int count_live(int words, const Level* level) noexcept nogil:
    cdef int word, count = 0
    for word in range(words):
        count += popcount(level.live[word])
    return count


cdef inline int list_untried(int words, Level* level) noexcept nogil:
    cdef int word, count = 0
    for word in range(words):
        level.untried[word] = level.live[word]
        if level.row >= 0:
            level.untried[word] &= level.matrix.rows[<size_t>level.row * words + word]
        count += popcount(level.untried[word])
    return count


cdef inline bint open_level(CoverSearch* search, int words, Level* level) noexcept nogil:
    """Choose the branches of a new node. Return whether it may have any."""
    cdef int count
    level.row, level.narrow_at = -1, UINT64_MAX
    if level.wanted:
        level.row = best_row(search, words, level)
        if level.row < 0:
            return False
    if words > NARROW:
        count = count_live(words, level)
        # Most subtrees end before a new matrix would pay, so wait until one has cost as much.
        if SHRINK * words_to_hold(count) <= words or count <= 64 * 2:
            level.narrow_at = search.nodes + ENTRY_COST * count // words
    level.branches, level.tried = list_untried(words, level), 0
    return True


cdef inline void narrow_level(CoverSearch* search, Level* level) noexcept nogil:
    narrow(&search.problem, level.matrix, level.matrix + 1, level.live,
           count_live(level.matrix.words, level))
    level.matrix, level.narrow_at = level.matrix + 1, UINT64_MAX
    list_untried(level.matrix.words, level)


cdef inline bint is_solution(const CoverSearch* search, const Level* level) noexcept nogil:
    return (level.wanted == 0 and (search.loops < 0 or level.loops == search.loops)
            and reports(&search.dealer, search.depth))


cdef inline bint end_by_scarcest(CoverSearch* search, const Level* level) noexcept nogil:
    """Count everything below a node at once. Return False if the node does not suit."""
    cdef const Instance* problem = &search.problem
    cdef uint64_t[WIDEST] live
    cdef uint64_t rest, items
    cdef int k, word, option, count = 0, bits = 0
    cdef uint64_t wanted = 0
    if count_live(level.matrix.words, level) > 64 * WIDEST:
        return False
    for k in range(problem.items):
        if problem.item[k].room:
            search.bit_of[k] = bits
            wanted |= <uint64_t>(problem.item[k].slack == 0) << bits
            bits += 1
    for word in range(level.matrix.words):
        rest = level.live[word]
        while rest:
            option, items = level.matrix.option[64 * word + lowest_bit(rest)], 0
            rest &= rest - 1
            if search.weights[option] != 1:
                return False
            for k in range(problem.starts[option], problem.starts[option + 1]):
                items |= bit(search.bit_of[problem.uses[k].item])
            search.word_matrices.items[count] = items
            count += 1
    make_rows(search.word_matrices, power_to_hold(count), count, live)
    search.counted += level.weight * count_by_scarcest(
        search.word_matrices, power_to_hold(count), live, wanted, search.stop
    )
    search.nodes += count  # a rough measure, so that a caller still gets its pauses
    return True


cdef inline bint end_by_first(CoverSearch* search, const Level* level) noexcept nogil:
    cdef uint64_t[2] taken = [0, 0]
    cdef int k
    for k in range(search.problem.items):
        taken[k >> 6] |= <uint64_t>(search.problem.item[k].room == 0) << (k & 63)
    cdef const Bucket* bucket = first_bucket(search.table, taken[0], taken[1])
    search.counted += level.weight * count_by_first(
        search.table, bucket, fitting(bucket, taken[0], taken[1]), taken[0], taken[1], search.stop
    )
    search.nodes += 64 * level.matrix.words
    return True


cdef inline bint ends_in_endgame(CoverSearch* search, const Level* child) noexcept nogil:
    return (0 < child.wanted <= 64 - search.optional_items
            and search.depth + 1 >= max(search.dealer.depth, <int>ENDGAME_DEPTH)
            and (end_by_first(search, child) if search.table != NULL
                 else end_by_scarcest(search, child)))


cdef inline bint descend(CoverSearch* search, int words, Level* level) noexcept nogil:
    """Try the node's next branch. Return whether the search went down it."""
    cdef Level* child = level + 1
    cdef int word = 0
    while level.untried[word] == 0:
        word += 1
    cdef int index = lowest_bit(level.untried[word])
    level.untried[word] ^= bit(index)
    level.live[word] ^= bit(index)
    level.tried += 1
    level.option = level.matrix.option[64 * word + index]
    if goes_elsewhere(&search.dealer, search.depth + 1):
        return False
    choose(search, words, level, child)
    if ((search.loops < 0 or add_link(search, level, child)) and not ends_in_endgame(search, child)
            and open_level(search, words, child)):
        return True
    take_back(search, level)
    return False


cdef inline bint next_solution(CoverSearch* search, uint64_t last_node) noexcept nogil:
    """Go on to the next solution. Return False at the end, at `last_node`, or if stopped."""
    cdef Level* level
    cdef bint deeper
    while search.depth >= 0:
        level = search.levels + search.depth
        if level.tried == level.branches:
            search.depth -= 1
            if search.depth >= 0:
                take_back(search, level - 1)
            continue
        if search.nodes >= last_node or (search.nodes & POLL_MASK == 0 and is_set(search.stop)):
            return False
        if search.nodes >= level.narrow_at:
            narrow_level(search, level)
        search.nodes += 1
        # A constant width lets the compiler unroll every loop over a row.
        if level.matrix.words == 1:
            deeper = descend(search, 1, level)
        elif level.matrix.words == 2:
            deeper = descend(search, 2, level)
        elif level.matrix.words == NARROW:
            deeper = descend(search, NARROW, level)
        else:
            deeper = descend(search, level.matrix.words, level)
            if is_set(search.stop):
                last_node = 0
        search.depth += deeper
        if deeper and is_solution(search, level + 1):
            return True
    return False


cdef inline double share_done(const CoverSearch* search) noexcept nogil:
    """How much of the tree is behind, if each node's branches were equally large."""
    cdef double done = 0, width = 1
    cdef int depth
    for depth in range(min(search.depth, 12)):
        width /= search.levels[depth].branches
        done += width * (search.levels[depth].tried - 1)
    return done if search.depth >= 0 else 1
