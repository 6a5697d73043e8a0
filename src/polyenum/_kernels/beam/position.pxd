# A partly filled board with the pieces that are left, and how promising it is.
#
# Cells are numbers on a padded grid, whose lowest bits are the class, so a step between two cells
# is one difference wherever they lie. A *way* is an orientation with one of its cells as the
# anchor. The ways of each class of anchor form a trie, nearest cells first, so one blocked cell
# rules out all the ways through it. No placement is ever listed.
#
# Invariant: `lift` undoes `lay` exactly, and every field depends on the position alone, not on the
# order in which its pieces were laid.
#
# Cost: laying a piece touches its cells and their neighbours. A walk of the trie visits a few
# branches for each way that fits.

from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint64_t

from polyenum._kernels.common.bits cimport bit


cdef enum:
    COLOURINGS = 3
    LARGEST = 64  # cells in a piece
    LARGEST_POCKET = 64  # a region with more cells is taken to be open
    DUTY = 512  # the worth of a copy that must be used, above that of a spare one
    BLOCKED = 128  # added to the walls of a cell that is covered or off the board


cdef struct Branch:
    uint64_t groups  # of the pieces that end at or below it
    int32_t step  # from the anchor
    int32_t after  # the first branch that is not below it
    int32_t way  # that ends here, or -1
    int32_t depth


cdef struct Stock:  # of one piece; `STOCK` in _tiling/beam/tables.py has the same layout
    int64_t left  # copies
    int64_t spare  # of all its copies, those that need not be used
    int64_t size
    int64_t perimeter
    int64_t worth  # of having laid a copy; the more awkward the piece, the more
    int64_t group  # a number below 64; a group with no copy left is skipped in the trie
    int64_t[COLOURINGS] swing  # the mean square of the colours' sum under it, in 16ths


cdef struct Position:
    # The tables
    const Branch* trie
    const int32_t* roots  # for each class, its first branch
    const int32_t* steps  # for each way, `stride` steps from its anchor
    const int32_t* owners  # for each way, its piece
    const int32_t* around  # for each class, `degree` steps to its neighbours, padded with 0
    const int8_t* colours  # for each cell, 1, 0 or -1 in each colouring
    const uint8_t* fillable  # for each size of pocket, whether pieces can add up to it
    const uint8_t* optional  # for each cell, whether it may stay empty
    int gap  # the piece of one cell that stands for an empty one, or -1
    int stride, degree, class_mask
    int64_t edge_cost
    # The state
    uint8_t* walls  # for each cell, its blocked neighbours
    Stock* stocks
    int64_t[64] in_group  # copies left
    uint64_t groups  # that have some
    int64_t empty  # cells
    int64_t owed  # cells of the copies that must still be used
    int64_t worth  # of the laid pieces, less the cost of the empty region's perimeter
    int64_t[COLOURINGS] excess  # the colours' sum over the empty cells
    int64_t[COLOURINGS] swing  # of all copies that are left
    uint64_t key
    # Scratch
    int64_t* seen  # for each cell, the last flood that reached it
    int64_t floods
    int64_t work


cdef struct Walk:  # through the ways that fit over one cell
    int cell, next, end
    int[LARGEST + 1] contact  # the walls of the first so many cells of the way


cdef inline uint64_t mixed(uint64_t word) noexcept nogil:
    """The finalizer of SplitMix64."""
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9ULL
    word = (word ^ word >> 27) * 0x94d049bb133111ebULL
    return word ^ word >> 31


cdef inline Stock* stock_of(const Position* position, int way) noexcept nogil:
    return &position.stocks[position.owners[way]]


cdef inline const int32_t* steps_of(const Position* position, int way) noexcept nogil:
    return position.steps + <size_t>way * position.stride


cdef inline bint leads(const Position* position, int way) noexcept nogil:
    """Whether a way's anchor is its lowest cell."""
    cdef int i
    for i in range(stock_of(position, way).size):
        if steps_of(position, way)[i] < 0:
            return False
    return True


cdef inline const int32_t* around(const Position* position, int cell) noexcept nogil:
    return position.around + (cell & position.class_mask) * position.degree


cdef inline void begin(const Position* position, Walk* walk, int cell) noexcept nogil:
    cdef const int32_t* root = position.roots + (cell & position.class_mask)
    walk.cell, walk.next, walk.end, walk.contact[0] = cell, root[0], root[1], 0


cdef inline int next_way(Position* position, Walk* walk, uint64_t groups) noexcept nogil:
    """The next way that fits and whose piece is in one of the groups, or -1."""
    cdef const uint8_t* walls = position.walls + walk.cell
    cdef const Branch* branch
    cdef int index = walk.next, visits = 0, way = -1
    while index < walk.end and way < 0:
        branch = &position.trie[index]
        visits += 1
        if branch.groups & groups and walls[branch.step] < BLOCKED:
            walk.contact[branch.depth + 1] = walk.contact[branch.depth] + walls[branch.step]
            way = branch.way
            index += 1
        else:
            index = branch.after
    walk.next = index
    position.work += visits
    return way


cdef inline int shortening(const Walk* walk, const Stock* stock) noexcept nogil:
    """By how much the walk's latest way would shorten the perimeter of the empty region."""
    return 2 * walk.contact[stock.size] - <int>stock.perimeter


cdef inline bint may_use(const Position* position, int way, int anchor) noexcept nogil:
    """A spare copy must leave room for those that are owed."""
    cdef const Stock* stock = stock_of(position, way)
    if stock.left <= 0 or position.owners[way] == position.gap and not position.optional[anchor]:
        return False
    return position.owed + stock.size * (stock.left <= stock.spare) <= position.empty


cdef inline void cover(Position* position, int way, int anchor, int sign) noexcept nogil:
    """Block the cells of a way, or with a sign of -1, free them."""
    cdef const int32_t* steps = steps_of(position, way)
    cdef const int32_t* near
    cdef uint8_t* walls = position.walls
    cdef int i, j, cell, degree = position.degree, size = stock_of(position, way).size
    for i in range(size):
        cell = anchor + steps[i]
        near = around(position, cell)
        walls[cell] ^= BLOCKED
        for j in range(degree):
            walls[cell + near[j]] += sign
    position.work += size * degree


cdef inline void account(Position* position, int way, int anchor, int sign) noexcept nogil:
    """Take a way's piece and cells out of the totals, or put them back. Its cells must be free."""
    cdef Stock* stock = stock_of(position, way)
    cdef const int32_t* steps = steps_of(position, way)
    cdef int i, k, cell, contact = 0
    cdef uint64_t key = mixed(~<uint64_t>position.owners[way])
    for i in range(stock.size):
        cell = anchor + steps[i]
        contact += position.walls[cell]
        key += mixed(cell)
        for k in range(COLOURINGS):
            position.excess[k] -= sign * position.colours[COLOURINGS * cell + k]
    for k in range(COLOURINGS):
        position.swing[k] -= sign * stock.swing[k]
    if stock.left + (sign < 0) > stock.spare:
        position.owed -= sign * stock.size
        position.worth += sign * DUTY
    position.worth += sign * (stock.worth + position.edge_cost * (2 * contact - stock.perimeter))
    position.key += <uint64_t>sign * key
    position.empty -= sign * stock.size
    stock.left -= sign
    position.in_group[stock.group] -= sign
    position.groups &= ~bit(stock.group)
    position.groups |= <uint64_t>(position.in_group[stock.group] > 0) << stock.group


cdef inline void lay(Position* position, int way, int anchor) noexcept nogil:
    account(position, way, anchor, 1)
    cover(position, way, anchor, 1)


cdef inline void lift(Position* position, int way, int anchor) noexcept nogil:
    cover(position, way, anchor, -1)
    account(position, way, anchor, -1)


cdef inline int pocket(Position* position, int start, int64_t first_flood) noexcept nogil:
    """The size of the empty region round a cell; 0 if it is large, or was met since that flood."""
    cdef int[LARGEST_POCKET] cells
    cdef const int32_t* near
    cdef int j, cell, done = 0, size = 1
    position.floods += 1
    cells[0], position.seen[start] = start, position.floods
    while done < size:
        near = around(position, cells[done])
        position.work += position.degree
        for j in range(position.degree):
            cell = cells[done] + near[j]
            if position.walls[cell] < BLOCKED and position.seen[cell] != position.floods:
                if position.seen[cell] >= first_flood or size == LARGEST_POCKET:
                    return 0
                cells[size], position.seen[cell] = cell, position.floods
                size += 1
        done += 1
    return size


cdef inline bint can_cover(Position* position, int cell) noexcept nogil:
    cdef Walk walk
    cdef int way
    begin(position, &walk, cell)
    while True:
        way = next_way(position, &walk, position.groups)
        if way < 0 or may_use(position, way, cell):
            return way >= 0


cdef inline bint is_dead(Position* position, int way, int anchor, bint thorough) noexcept nogil:
    """Whether a way that was just laid shuts in a pocket of a size that no pieces make, or, if
    `thorough`, leaves a nook that none of those left can enter."""
    cdef const int32_t* steps = steps_of(position, way)
    cdef const int32_t* near
    cdef int64_t first_flood = position.floods + 1
    cdef int i, j, cell, size
    for i in range(stock_of(position, way).size):
        near = around(position, anchor + steps[i])
        for j in range(position.degree):
            cell = anchor + steps[i] + near[j]
            if position.walls[cell] >= BLOCKED:
                continue
            size = pocket(position, cell, first_flood) if position.seen[cell] < first_flood else 0
            if not position.fillable[size]:
                return True
            if thorough and (size or 2 * position.walls[cell] > position.degree):
                if not can_cover(position, cell):
                    return True
    return False


cdef inline int64_t imbalance(const Position* position) noexcept nogil:
    """How unlikely the pieces that are left are to even out the colours, in 64ths of a bit.

    Their sum is about normal, with the swing as its variance.
    """
    cdef int64_t cost = 0
    cdef int k
    for k in range(COLOURINGS):
        cost += 740 * position.excess[k] * position.excess[k] // (position.swing[k] + 8)
    return cost
