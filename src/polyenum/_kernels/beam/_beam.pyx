"""A beam search for one tiling of a board by many different pieces, on any lattice.

A level holds positions with equally many pieces. Each tries every way to cover one cell near the
start of the filling order, and the most promising results make the next level: those that have
used up awkward pieces, keep the empty region compact, and can still balance its colours. Levels
widen towards the end, where few positions survive. Pieces that fit in very few places, such as
those with a hole, have the first levels, and are tried everywhere.

A position is stored as its parent and its last piece. One board is taken from each to the next,
which is quick because a level is sorted by parent.

Invariant: while `is_whole`, no position that could be completed has been dropped.

Cost: a walk of the trie and some ten trial placements for each position, and 24 bytes.
"""

from libc.math cimport ldexp
from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport qsort
from libc.string cimport memset

from polyenum._kernels.beam.position cimport (
    BLOCKED, COLOURINGS, DUTY, LARGEST, LARGEST_POCKET, Branch, Position, Stock, Walk, account,
    begin, cover, imbalance, is_dead, lay, leads, lift, may_use, mixed, next_way, shortening,
    stock_of,
)
from polyenum._kernels.common.bits cimport bit, is_set
from polyenum._kernels.common.budget cimport Block, Budget, release, reserve
from polyenum._kernels.common.constants cimport MEMORY, STOP

MOST_CELLS, MOST_POCKET, OFF_BOARD = LARGEST, LARGEST_POCKET, BLOCKED


cdef enum:
    REACH = 16  # empty cells, among which the next to cover is chosen
    EASE = 0  # this and the next two are the columns of the tallies
    FITS = 1
    DEAD_FITS = 2


cdef struct Node:
    int64_t score
    int32_t parent, way, anchor
    int32_t first  # no cell before this one in the filling order is empty


cdef int by_parent(const void* left, const void* right) noexcept nogil:
    cdef const Node* a = <const Node*>left
    cdef const Node* b = <const Node*>right
    if a.parent != b.parent:
        return a.parent - b.parent
    return a.way - b.way if a.way != b.way else a.anchor - b.anchor


cdef void push(Node* heap, int size, Node node) noexcept nogil:
    """Add to a heap that has the lowest score on top."""
    while size and heap[(size - 1) // 2].score > node.score:
        heap[size] = heap[(size - 1) // 2]
        size = (size - 1) // 2
    heap[size] = node


cdef void replace_top(Node* heap, int size, Node node) noexcept nogil:
    cdef int hole = 0, child = 1
    while child < size:
        child += child + 1 < size and heap[child + 1].score < heap[child].score
        if heap[child].score >= node.score:
            break
        heap[hole] = heap[child]
        hole, child = child, 2 * child + 1
    heap[hole] = node


cdef class Beam:
    """It keeps the arrays of `tables`, and changes the walls, the stocks and the tallies. After
    a stop it is of no more use."""

    cdef Position position
    cdef object tables
    cdef Budget budget
    cdef Block trie, seen, nodes, keys, fits
    cdef int pieces, branches
    cdef const int32_t[::1] order
    cdef const int32_t[::1] widths
    cdef const int32_t[::1] scarce
    cdef double[:, ::1] tallies
    cdef bint measures
    cdef int level
    cdef int64_t noise
    cdef uint64_t salt, key_mask
    cdef int here  # the node that the board shows
    cdef int start, end  # of the level's nodes; those of the next level follow, as a heap
    cdef int kept, width  # of the next level
    cdef readonly bint is_whole

    def __init__(self, tables, const int64_t[::1] control):
        cdef const int32_t[:, ::1] steps = tables.steps
        cdef const int32_t[:, ::1] around = tables.around
        cdef const int32_t[::1] owners = tables.owners, roots = tables.roots
        cdef const int8_t[:, ::1] colours = tables.colours
        cdef const uint8_t[::1] fillable = tables.fillable, optional = tables.optional
        cdef uint8_t[::1] walls = tables.walls, stocks = tables.stocks.view("u1")
        cdef Position* position = &self.position
        cdef int cell, k
        if (steps.shape[1] > LARGEST or fillable.shape[0] <= LARGEST_POCKET
                or colours.shape[1] != COLOURINGS or tables.stocks.itemsize != sizeof(Stock)):
            raise ValueError("the tables belong to another search")
        self.tables, self.pieces, self.budget.limit = tables, len(tables.stocks), control[MEMORY]
        position.steps, position.stride, position.owners = &steps[0, 0], steps.shape[1], &owners[0]
        position.around, position.degree = &around[0, 0], around.shape[1]
        position.class_mask, position.roots = around.shape[0] - 1, &roots[0]
        position.colours, position.fillable = &colours[0, 0], &fillable[0]
        position.optional, position.gap = &optional[0], tables.gap
        position.walls, position.stocks = &walls[0], <Stock*>&stocks[0]
        if not (reserve(&self.budget, &self.seen, walls.shape[0] * sizeof(int64_t))
                and reserve(&self.budget, &self.fits, self.pieces * sizeof(double))
                and reserve(&self.budget, &self.nodes, sizeof(Node))):
            raise MemoryError()
        position.seen = <int64_t*>memset(self.seen.data, 0, self.seen.size)
        for cell in range(walls.shape[0]):
            if walls[cell] < BLOCKED:
                position.empty += 1
                for k in range(COLOURINGS):
                    position.excess[k] += colours[cell, k]
        self.tallies = tables.tallies
        self.plant(tables.firsts, tables.roots)

    def __dealloc__(self):
        release(&self.budget, &self.trie)
        release(&self.budget, &self.seen)
        release(&self.budget, &self.nodes)
        release(&self.budget, &self.keys)
        release(&self.budget, &self.fits)

    cdef plant(self, const int32_t[::1] firsts, int32_t[::1] roots):
        """Make the trie of the sorted ways. Each class's ways start at its place in `firsts`."""
        cdef int[LARGEST] path
        cdef const int32_t* steps
        cdef Branch* trie
        cdef int cls, way, size, shared, depth, held
        for cls in range(firsts.shape[0] - 1):
            held = 0
            for way in range(firsts[cls], firsts[cls + 1]):
                if not reserve(&self.budget, &self.trie,
                               (self.branches + LARGEST) * sizeof(Branch)):
                    raise MemoryError()
                trie, size = <Branch*>self.trie.data, stock_of(&self.position, way).size
                steps, shared = self.position.steps + <size_t>way * self.position.stride, 0
                while shared < min(held, size - 1) and trie[path[shared]].step == steps[shared]:
                    shared += 1
                for depth in range(shared, size):
                    trie[self.branches] = Branch(0, steps[depth], 0, -1, depth)
                    path[depth] = self.branches
                    self.branches += 1
                trie[self.branches - 1].way, held = way, size
                for depth in range(size):
                    trie[path[depth]].after = self.branches
            roots[cls + 1] = self.branches
        self.position.trie = <Branch*>self.trie.data

    cdef void take_stock(self) noexcept nogil:
        """Work out all that follows from the stocks."""
        cdef Position* position = &self.position
        cdef Branch* trie = <Branch*>self.trie.data
        cdef uint64_t[LARGEST + 1] below
        cdef const Stock* stock
        cdef int i, k
        memset(position.in_group, 0, sizeof(position.in_group))
        memset(position.swing, 0, sizeof(position.swing))
        memset(below, 0, sizeof(below))
        position.groups = position.owed = 0
        for i in range(self.pieces):
            stock = &position.stocks[i]
            position.in_group[stock.group] += stock.left
            position.groups |= bit(stock.group)
            position.owed += (stock.left - stock.spare) * stock.size
            for k in range(COLOURINGS):
                position.swing[k] += stock.left * stock.swing[k]
        for i in range(self.branches - 1, -1, -1):
            trie[i].groups, below[trie[i].depth + 1] = below[trie[i].depth + 1], 0
            if trie[i].way >= 0:
                trie[i].groups |= bit(stock_of(position, trie[i].way).group)
            below[trie[i].depth] |= trie[i].groups
        position.work += self.branches

    def restart(self, plan):
        """Begin again on the empty board, with the stocks' present worths and groups."""
        self.order, self.widths, self.scarce = plan.order, plan.widths, plan.scarce
        self.position.edge_cost, self.noise, self.salt = plan.edge_cost, plan.noise, plan.salt
        self.measures, self.is_whole = plan.measures, True
        self.level, self.start, self.end = 0, 0, 1
        (<Node*>self.nodes.data)[0] = Node(0, 0, 0, 0, 0)
        self.take_stock()

    @property
    def work(self):
        return self.position.work

    @property
    def is_over(self):
        return self.start == self.end

    cdef void visit(self, int target) noexcept nogil:
        """Make the board show a node. A child has a higher number than its parent."""
        cdef Node* nodes = <Node*>self.nodes.data
        cdef int parent, child = -1
        while self.here != target:
            if self.here > target:
                lift(&self.position, nodes[self.here].way, nodes[self.here].anchor)
                self.here = nodes[self.here].parent
            else:  # the links on the way up are reversed, to be followed down again
                parent, nodes[target].parent = nodes[target].parent, child
                child, target = target, parent
        while child >= 0:
            lay(&self.position, nodes[child].way, nodes[child].anchor)
            target, nodes[child].parent = nodes[child].parent, self.here
            self.here, child = child, target

    cdef int choose(self, Node* node) noexcept nogil:
        """Of the first few empty cells, the one with the most walls."""
        cdef const uint8_t* walls = self.position.walls
        cdef int i, best, met = 0
        while walls[self.order[node.first]] >= BLOCKED:
            node.first += 1
        best = self.order[node.first]
        for i in range(node.first, self.order.shape[0]):
            if walls[self.order[i]] < BLOCKED:
                if walls[self.order[i]] > walls[best]:
                    best = self.order[i]
                met += 1
                if met == REACH:
                    break
        return best

    cdef void measure(self, int cell) noexcept nogil:
        """Share one unit of ease among the pieces, used or not, by how snugly they fit a cell."""
        cdef Position* position = &self.position
        cdef double* fits = <double*>memset(self.fits.data, 0, self.fits.size)
        cdef double snug, total = 0
        cdef Walk walk
        cdef int piece, way
        begin(position, &walk, cell)
        while (way := next_way(position, &walk, ~<uint64_t>0)) >= 0:
            cover(position, way, cell, 1)
            self.tallies[position.owners[way], FITS] += 1
            if is_dead(position, way, cell, False):
                self.tallies[position.owners[way], DEAD_FITS] += 1
            else:
                snug = ldexp(1, min(500, shortening(&walk, stock_of(position, way))))
                fits[position.owners[way]] += snug
                total += snug
            cover(position, way, cell, -1)
        for piece in range(self.pieces if total else 0):
            self.tallies[piece, EASE] += fits[piece] / total

    cdef bint expand(self, int cell, int piece) noexcept nogil:
        """Offer the next level each way to cover a cell, with one piece or, given -1, with any.
        If one completes a tiling, go to it."""
        cdef Position* position = &self.position
        cdef Node* heap = <Node*>self.nodes.data + self.end
        cdef Node child = Node(0, self.here, 0, cell, (<Node*>self.nodes.data)[self.here].first)
        cdef uint64_t chance, luck = mixed(position.key + self.salt + cell)
        cdef uint64_t groups = position.groups if piece < 0 else bit(position.stocks[piece].group)
        cdef const Stock* stock
        cdef Walk walk
        cdef int way
        begin(position, &walk, cell)
        while (way := next_way(position, &walk, groups)) >= 0:
            stock = stock_of(position, way)
            if not may_use(position, way, cell):
                continue
            # A piece that is tried everywhere would come once for each of its cells.
            if piece >= 0 and not (position.owners[way] == piece and leads(position, way)):
                continue
            chance = mixed(luck + way)
            child.way, child.score = way, position.worth + <int64_t>(chance & self.noise)
            child.score += position.edge_cost * shortening(&walk, stock)
            child.score += stock.worth + DUTY * (stock.left > stock.spare)
            if stock.size == position.empty:
                heap[0] = child
                self.visit(self.end)
                return True
            if self.kept < self.width or child.score > heap[0].score:
                self.offer(heap, child)
        return False

    cdef void offer(self, Node* heap, Node child) noexcept nogil:
        cdef Position* position = &self.position
        cdef uint64_t* slot
        account(position, child.way, child.anchor, 1)
        child.score -= imbalance(position)
        slot = <uint64_t*>self.keys.data + (position.key & self.key_mask)
        if slot[0] == position.key:  # almost surely a twin, which is no proof
            self.is_whole = False
        elif self.kept < self.width or child.score > heap[0].score:
            cover(position, child.way, child.anchor, 1)
            if not is_dead(position, child.way, child.anchor, True):
                slot[0] = position.key
                if self.kept < self.width:
                    push(heap, self.kept, child)
                    self.kept += 1
                else:
                    replace_top(heap, self.kept, child)
            cover(position, child.way, child.anchor, -1)
        account(position, child.way, child.anchor, -1)

    cdef bint lay_anywhere(self, int piece, const int64_t* stop) noexcept nogil:
        cdef int i
        for i in range(self.order.shape[0]):
            if not is_set(stop) and self.expand(self.order[i], piece):
                return True
        return False

    cdef bint deepen(self, const int64_t* stop) noexcept nogil:
        """Make the next level, and return whether the board now shows a tiling."""
        cdef int index, cell
        cdef size_t slots = 64
        self.visit(self.start)
        self.kept, self.width = 0, self.widths[self.position.empty]
        if self.level < self.scarce.shape[0]:  # such positions cost far more
            self.width = 1 + self.width // 8
        while slots < 8 * <size_t>self.width:
            slots *= 2
        if not (reserve(&self.budget, &self.nodes, (<size_t>self.end + self.width) * sizeof(Node))
                and reserve(&self.budget, &self.keys, slots * sizeof(uint64_t))):
            return False
        memset(self.keys.data, 0, slots * sizeof(uint64_t))
        self.key_mask = slots - 1
        for index in range(self.start, self.end):
            if is_set(stop):
                return False
            self.visit(index)
            if self.level < self.scarce.shape[0]:
                if self.lay_anywhere(self.scarce[self.level], stop):
                    return True
                continue
            cell = self.choose(<Node*>self.nodes.data + index)
            if self.measures and index == self.start:
                self.measure(cell)
            if self.expand(cell, -1):
                return True
        qsort(<Node*>self.nodes.data + self.end, self.kept, sizeof(Node), by_parent)
        self.is_whole &= self.kept < self.width and not is_set(stop)
        self.start, self.end, self.level = self.end, self.end + self.kept, self.level + 1
        return False

    def advance(self, int64_t until, const int64_t[::1] control):
        """Go on until the work reaches `until`. Return whether a tiling was found, and its ways
        and anchors.

        If the search is over without one, these are of a position that came nearest. The board is
        then empty again, and the stocks may be changed.
        """
        cdef bint found = False
        cdef const int64_t* stop = &control[STOP]
        cdef const Node* node
        with nogil:
            while not (found or self.start == self.end or self.position.work >= until
                       or is_set(stop) or self.budget.failed):
                found = self.deepen(stop)
        if self.budget.failed:
            raise MemoryError()
        laid = []
        while self.here and (found or self.start == self.end):
            node = <Node*>self.nodes.data + self.here
            laid.append((node.way, node.anchor))
            self.visit(node.parent)
        return found, laid
