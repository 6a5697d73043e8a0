# Walks the sets of dark cells that nearness connects, each with a weight.
#
# This is a reverse search. A set is grown only by the orbit that is the best to take away again:
# of those that leave it connected, the one of least degree, and then the farthest from the centre.
# If t orbits tie, the set is reached t times, so each time has 1 / t of its parent's weight. The
# choice does not depend on where a set lies or how it is turned. So one set can stand for all its
# images, with their weights added, and no canonical form is needed below the top levels.
#
# A *leaf* is a cell that is near just one other. It multiplies the polynomial by a factor that
# depends only on its *type*. At the last level leaves are not visited: they are counted by type,
# and all the leaves of a set count as tied. Any other new cell must be near every leaf, or that
# leaf would be better, so few are tried.
#
# Invariant: `grid` holds the node's cells, and `queue` every dark site that is near one of them.
#
# Cost: under a microsecond for each set one short of the largest, most of it in branches that
# cannot be predicted. Memory is the grid, of which little is touched.

from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport llabs
from libc.string cimport memcpy, memset

from polyenum._kernels.common.bits cimport is_set, lowest_bit, popcount
from polyenum._kernels.sublattice.graph cimport (
    AXES, MASK, MOST_DARK, MOST_MOVES, OWNER_SHIFT, TAKEN, TYPE_SHIFT, Cell, DarkSet, Graph, Near,
    Place, dot, finish_cell, follow_near, is_single, label_orbit,
)
from polyenum._kernels.sublattice.joining cimport Joiner, Polynomial, join, light_site
from polyenum._kernels.sublattice.totals cimport Totals, add_shapes


cdef struct Step:  # to a dark site, from a cell of the set
    int32_t site
    uint16_t label
    uint16_t link


cdef struct Term:  # of the factor that a leaf brings
    int64_t lights
    int64_t cycles
    int64_t ways  # 0 ends the list, and `lights` is then the change in the singles


cdef struct Node:
    int size
    int queued
    int contacts  # of light cells with dark ones, less one for each light cell
    uint32_t unmarked  # its last cell, if `grid` and `queue` do not show what is near that
    uint32_t firsts  # a cell of each orbit
    uint32_t leaves  # the cells that are near at most one of another orbit
    uint16_t[MOST_DARK] near
    unsigned char[MOST_DARK] degree
    int64_t[AXES] total  # of the positions
    uint64_t[MOST_DARK] alone  # the free sites that are near just this cell: 16 bits for each type
    Polynomial ways


cdef struct Walk:
    DarkSet dark
    Joiner joiner
    Totals totals
    int most  # cells in a set
    int types  # of leaf; 0 if leaves get no short cut
    int terms  # for each type
    const Term* factors
    const int64_t* widest  # difference of two positions in a set that can be joined, by axis
    const int64_t* stop
    Step* queue
    Node[MOST_DARK + 2] node  # by the number of orbits
    const Polynomial* ancestors[MOST_DARK + 2]  # theirs


cdef inline bint is_alone(uint32_t word) noexcept nogil:
    """Whether a dark site is free, and near just one cell."""
    return is_single(word & (TAKEN | MASK)) & (word & MASK != 0)


cdef inline bint is_too_wide(const Walk* walk, int first, int size) noexcept nogil:
    """A set that is connected only together with its images may be wider than the grid."""
    cdef const Cell* cell = &walk.dark.cell[0]
    cdef int i, j, axis
    for i in range(first, size):
        for j in range(i):
            for axis in range(AXES):
                if (llabs(cell[i].place.position[axis] - cell[j].place.position[axis])
                        > walk.widest[axis]):
                    return True
    return False


cdef inline int place_orbit(Walk* walk, int size, Step step) noexcept nogil:
    """Label the orbit of a site, and return the new size. 0 if it does not fit, or if another of
    its sites stands for it."""
    cdef DarkSet* dark = &walk.dark
    cdef const Graph* graph = dark.graph
    cdef Place[MOST_MOVES] images
    cdef Py_ssize_t row
    cdef int move
    if graph.moves == 1:
        follow_near(dark, step.label, step.link, &dark.cell[size].place)
        finish_cell(dark, size)
        return size + 1
    for move in range(graph.moves):
        row = (move * graph.classes + dark.cell[step.label].place.cls) * graph.most_near
        follow_near(dark, dark.image[move][step.label], graph.near_images[row + step.link],
                    &images[move])
        if images[move].site < step.site:
            return 0
    return label_orbit(dark, size, images, walk.most)


cdef inline bint is_cut(const Node* node, uint32_t removed, uint32_t touched) noexcept nogil:
    """Whether some cells hold the node together with a new orbit, which is near `touched`."""
    cdef uint32_t left = ((1 << node.size) - 1) & ~removed
    cdef uint32_t waiting = touched & left
    left &= ~waiting
    while waiting and left:
        touched = node.near[lowest_bit(waiting)] & left
        waiting, left = waiting & (waiting - 1) | touched, left & ~touched
    return left != 0


cdef inline int count_ties(const Walk* walk, const Node* node, int size) noexcept nogil:
    """How many orbits of a child are as good to take away as its new one; 0 if one is better."""
    cdef const Cell* cell = &walk.dark.cell[0]
    cdef int64_t[AXES] total
    cdef int64_t own, far
    cdef uint32_t rest = cell[node.size].near, touched = 0
    cdef int i, axis, rival, other, degree = 0, ties = 1
    while rest:
        degree, rest = degree + 1, rest & (rest - 1)
    memcpy(total, &node.total[0], sizeof(total))
    for i in range(node.size, size):
        touched |= cell[i].near
        for axis in range(AXES):
            total[axis] += cell[i].place.position[axis]
    # The sum of the squared distances to all the cells, less a constant.
    own = size * cell[node.size].norm - 2 * dot(cell[node.size].place.dual, total)
    rest = node.firsts & (node.leaves if degree == 1 else MASK)
    while rest:
        rival, rest = lowest_bit(rest), rest & (rest - 1)
        other = node.degree[rival]
        for i in range(node.size, size):
            other += cell[i].near >> rival & 1
        if other > degree:
            continue
        far = size * cell[rival].norm - 2 * dot(cell[rival].place.dual, total)
        if other == degree and far < own or other > 1 and is_cut(node, cell[rival].orbit, touched):
            continue
        if other < degree or far > own:
            return 0
        ties += 1
    return ties


cdef inline bint is_open(const Walk* walk, const Node* node, uint32_t word) noexcept nogil:
    """False if a site is taken, or is no leaf and would leave one. It has no branch."""
    cdef bint leaves_none = (node.leaves & ~word == 0) | (walk.dark.graph.moves > 1)
    return (word & TAKEN == 0) & (is_single(word & MASK) | leaves_none)


cdef inline int try_step(Walk* walk, const Node* node, Step step, int* ties) noexcept nogil:
    """The size of the child that a step gives, or 0 if that is no child."""
    cdef bint is_plain = walk.dark.graph.moves == 1
    cdef int size = place_orbit(walk, node.size, step)
    walk.dark.cell[node.size].near |= node.unmarked
    ties[0] = count_ties(walk, node, size) if size else 0
    return size if ties[0] and (is_plain or not is_too_wide(walk, node.size, size)) else 0


cdef inline void mark_near(Walk* walk, Node* node, int label) noexcept nogil:
    cdef const Graph* graph = walk.dark.graph
    cdef Py_ssize_t cls = walk.dark.cell[label].place.cls, site = walk.dark.cell[label].place.site
    cdef const Near* near = graph.near + cls * graph.most_near
    cdef uint32_t* grid = walk.dark.grid + site
    cdef Step* queue = walk.queue
    cdef uint32_t word, fresh, own = 1 << label
    cdef uint64_t alone = 0
    cdef int link, queued = node.queued
    for link in range(graph.near_counts[cls]):
        word = grid[near[link].step]
        fresh = word & (TAKEN | MASK) == 0
        node.alone[word >> OWNER_SHIFT & 15] -= <uint64_t>is_alone(word) << (word >> TYPE_SHIFT)
        alone += <uint64_t>fresh << (near[link].tag >> TYPE_SHIFT)
        grid[near[link].step] = (near[link].tag | label << OWNER_SHIFT if fresh else word) | own
        queue[queued] = Step(site + near[link].step, label, link)
        queued += fresh
    node.alone[label], node.queued = alone, queued


cdef inline void enter(Walk* walk, Node* node, int size) noexcept nogil:
    """Make the next node, which has the cells that were labelled up to `size`."""
    cdef const Graph* graph = walk.dark.graph
    cdef uint32_t* grid = walk.dark.grid
    cdef Node* child = node + 1
    cdef uint64_t* terms = child.ways.terms
    cdef const Cell* cell
    cdef uint32_t rest, word
    cdef int label, i
    child[0] = node[0]
    child.size, child.firsts, child.ways.terms = size, node.firsts | 1 << node.size, terms
    for label in range(node.size, size):
        cell = &walk.dark.cell[label]
        for i in range(graph.degrees[cell.place.cls]):
            word = grid[light_site(&walk.dark, label, i)] & MASK
            child.contacts += word != 0
            child.ways.singles += 2 * (word == 0) - is_single(word)
            grid[light_site(&walk.dark, label, i)] = word | 1 << label
        for i in range(AXES):
            child.total[i] += cell.place.position[i]
        child.near[label], child.degree[label], rest = cell.near, 0, cell.near
        while rest:
            i, rest = lowest_bit(rest), rest & (rest - 1)
            child.near[i] |= 1 << label
            child.degree[i] += 1
            child.degree[label] += 1
            child.leaves &= ~((child.degree[i] > 1) << i)
        child.leaves |= (child.degree[label] <= 1) << label
        word = grid[cell.place.site]
        child.alone[word >> OWNER_SHIFT & 15] -= <uint64_t>is_alone(word) << (word >> TYPE_SHIFT)
        grid[cell.place.site] = word | TAKEN
    child.unmarked = 0
    if size == walk.most or size == walk.most - 1 and walk.types and child.degree[node.size] == 1:
        child.unmarked = 1 << node.size
    for label in range(node.size, 0 if child.unmarked else size):
        mark_near(walk, child, label)


cdef inline void leave(Walk* walk, const Node* node) noexcept nogil:
    """Undo `enter`."""
    cdef const Graph* graph = walk.dark.graph
    cdef uint32_t* grid
    cdef Py_ssize_t cls
    cdef int label, i
    for label in range(node.size, node[1].size):
        grid = walk.dark.grid + walk.dark.cell[label].place.site
        cls = walk.dark.cell[label].place.cls
        grid[0] &= ~TAKEN
        for i in range(graph.degrees[cls]):
            grid[graph.links[cls * graph.degree + i]] &= ~(1 << label)
        for i in range(graph.near_counts[cls] if node[1].unmarked == 0 else 0):
            grid[graph.near[cls * graph.most_near + i].step] &= ~(1 << label)


cdef inline void size_polynomial(const Walk* walk, Polynomial* ways, int size,
                                 int contacts) noexcept nogil:
    """Keep only the powers that a shape within the order can have."""
    cdef const Totals* totals = &walk.totals
    ways.width = totals.order + totals.of_sticks - size + 1
    ways.rows = max(1, min(totals.rows, contacts - size + 2))
    if totals.of_sticks:
        ways.rows = min(ways.rows, ways.width - size)


cdef inline void add_leaf(const Walk* walk, const Polynomial* old, int leaf,
                          Polynomial* new) noexcept nogil:
    """Multiply by the factor of a type of leaf. The new width and rows must be set."""
    cdef const Term* term = walk.factors + leaf * walk.terms
    cdef uint64_t* target
    cdef int row, i
    memset(new.terms, 0, 8 * new.width * new.rows)
    while term.ways:
        for row in range(min(old.rows, new.rows - term.cycles)):
            target = new.terms + (row + term.cycles) * new.width + term.lights
            for i in range(old.least, new.width - term.lights):
                target[i] += term.ways * old.terms[row * old.width + i]
        term += 1
    new.least, new.singles = old.least + 1, old.singles + term.lights


cdef inline void find_ways(Walk* walk, Node* node) noexcept nogil:
    size_polynomial(walk, &node.ways, node.size, node.contacts)
    join(&walk.joiner, &walk.dark, node.size, &node.ways,
         &walk.ancestors[0] if walk.dark.graph.moves == 1 else NULL)


cdef inline int take(Walk* walk, Node* node, Step step, uint64_t numerator,
                     uint64_t denominator) except -1 nogil:
    cdef int ties = 0, size = try_step(walk, node, step, &ties)
    if size == 0:
        return 0
    enter(walk, node, size)
    if walk.types and is_single(walk.dark.cell[node.size].near):
        size_polynomial(walk, &node[1].ways, size, node[1].contacts)
        add_leaf(walk, &node.ways, walk.dark.grid[step.site] >> TYPE_SHIFT >> 4, &node[1].ways)
    else:
        find_ways(walk, node + 1)
    grow(walk, node + 1, numerator, denominator * ties)
    leave(walk, node)
    return 0


cdef inline int count_leaves(Walk* walk, Node* node, uint64_t everywhere, uint64_t on_leaves,
                             uint64_t numerator, uint64_t denominator) except -1 nogil:
    """The children that gain a leaf, from the sites for one, by type. With n leaves now, a child
    has n + 1, or n if its new leaf hangs from one of them."""
    cdef Polynomial* ways = &node[1].ways
    cdef uint64_t copies, leaves = popcount(node.leaves)
    cdef int i
    size_polynomial(walk, ways, node.size + 1, node.contacts + walk.dark.graph.degree)
    for i in range(walk.types):
        copies = (everywhere >> 16 * i & 0xFFFF) * max(leaves, 1U) + (on_leaves >> 16 * i & 0xFFFF)
        add_leaf(walk, &node.ways, i, ways)
        add_shapes(&walk.totals, ways, node.size + 1, numerator * copies,
                   denominator * max(leaves, 1U) * (leaves + 1))
    return 0


cdef inline int grow_last(Walk* walk, Node* node, uint64_t numerator,
                          uint64_t denominator) except -1 nogil:
    """The last level. If the node has leaves, its last cell is one, and is unmarked. One pass over
    what is near that cell then finds both the sites for a leaf and the other children."""
    cdef const Graph* graph = walk.dark.graph
    cdef const Place* place = &walk.dark.cell[node.size - 1].place
    cdef const Near* near = graph.near + place.cls * graph.most_near
    cdef Step* steps = walk.queue + node.queued
    cdef uint64_t lost, gained, everywhere = 0, on_leaves = 0
    cdef uint32_t word, others = node.leaves & ~node.unmarked
    cdef int i, count = 0
    for i in range(node.size - (node.unmarked != 0)):
        everywhere += node.alone[i]
        on_leaves += node.alone[i] * (node.leaves >> i & 1)
    for i in range(graph.near_counts[place.cls] if node.unmarked else 0):
        word = walk.dark.grid[place.site + near[i].step]
        gained = <uint64_t>(word & (TAKEN | MASK) == 0) << (near[i].tag >> TYPE_SHIFT)
        lost = <uint64_t>is_alone(word) << (word >> TYPE_SHIFT)
        everywhere += gained - lost
        on_leaves += gained - (lost if word & others else 0)
        steps[count] = Step(place.site + near[i].step, node.size - 1, i)
        count += (word & MASK != 0) & (word & TAKEN | others & ~word == 0)
    for i in range(0 if node.unmarked else node.queued):
        steps[count], word = walk.queue[i], walk.dark.grid[walk.queue[i].site]
        count += (word & TAKEN == 0) & (not is_single(word & MASK))
    count_leaves(walk, node, everywhere, on_leaves, numerator, denominator)
    for i in range(count):
        take(walk, node, steps[i], numerator, denominator)
    return 0


cdef inline int grow(Walk* walk, Node* node, uint64_t numerator,
                     uint64_t denominator) except -1 nogil:
    """Count the shapes of a node, whose polynomial is known, and of all its descendants."""
    cdef int i
    add_shapes(&walk.totals, &node.ways, node.size, numerator, denominator)
    if node.size == walk.most or is_set(walk.stop):
        return 0
    if walk.types and 2 <= node.size == walk.most - 1:
        return grow_last(walk, node, numerator, denominator)
    for i in range(node.queued):
        if is_open(walk, node, walk.dark.grid[walk.queue[i].site]):
            take(walk, node, walk.queue[i], numerator, denominator)
    return 0
