"""The exact-cover kernels, which know no geometry: a backtracking search, and a sweep.

problem.pxd states the problem. search.pxd solves it on the bitsets of matrix.pxd, and when counting
hands small subtrees to an endgame, first_item.pxd or scarcest_item.pxd. frontier.pxd states it
again as steps between states, which sweep.pxd counts and depth_first.pxd searches.

There is no mutable global. Threads may share a problem's arrays, which are only read; all that a
Solver or a Sweep writes, but for its control array, it has allocated itself.
"""

cimport cython
from libc.limits cimport INT_MAX
from libc.stdint cimport int8_t, int32_t, int64_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from polyenum._kernels.common.bits cimport highest_bit, low_bits
from polyenum._kernels.common.budget cimport Block, release, reserve
from polyenum._kernels.common.constants cimport STOP, WORK
from polyenum._kernels.common.dealer cimport Dealer
from polyenum._kernels.cover.depth_first cimport Descent, DepthFirst, grow_dead, next_cover
from polyenum._kernels.cover.first_item cimport (
    MOST_TABLE_ITEMS, FitTable, fill_tables, sort_options,
)
from polyenum._kernels.cover.frontier cimport Frontier, Watches, is_cover
from polyenum._kernels.cover.problem cimport Item, Instance, Use
from polyenum._kernels.cover.scarcest_item cimport WIDEST, WordMatrix
from polyenum._kernels.cover.search cimport (
    MOST_MATRICES, CoverSearch, Level, is_solution, next_solution, open_level, share_done,
)
from polyenum._kernels.cover.sweep cimport CoverSweep, entry_of, grow_front, sweep_step
from polyenum._kernels.cover.matrix cimport NARROW, Extent, BitMatrix, enter_option, words_to_hold


@cython.final
cdef class Solver:
    """A search that can be paused and resumed. Not to be shared between threads."""

    cdef CoverSearch search
    cdef list owned  # the arrays that the search points into
    cdef void* blocks[4 * MOST_MATRICES]
    cdef int allocated
    cdef size_t bytes_left
    cdef bint at_solution  # the root is a solution that has not been reported

    def __cinit__(self, const int32_t[:, ::1] bounds, const int32_t[::1] starts,
                  const int32_t[:, ::1] uses, const int32_t[::1] weights,
                  const int32_t[:, ::1] links, int loops, size_t memory):
        """`bounds` has each item's least and most, and `uses` an item and its units a row."""
        cdef CoverSearch* search = &self.search
        cdef Instance* problem = &search.problem
        cdef int i, points = 0
        self.owned, self.bytes_left = [starts, uses, weights, links], memory
        problem.items, problem.options = bounds.shape[0], starts.shape[0] - 1
        problem.starts, problem.uses = &starts[0], <const Use*>&uses[0, 0]
        search.weights, search.links, search.loops = &weights[0], &links[0, 0], loops
        search.dealer.shares, search.optional_items = 1, INT_MAX
        for i in range(problem.options):
            points = max(points, links[i, 0] + 1, links[i, 1] + 1)
        search.mate = <int32_t*>self.allocate(points, sizeof(int32_t))
        for i in range(points):
            search.mate[i] = i
        self.read_items(bounds)
        self.make_matrices()
        self.make_root()

    def __dealloc__(self):
        for i in range(self.allocated):
            free(self.blocks[i])

    cdef void* allocate(self, size_t count, size_t size) except NULL:
        cdef void* block = calloc(count + 1, size) if count * size <= self.bytes_left else NULL
        if block == NULL:
            raise MemoryError("the puzzle has too many placements")
        self.bytes_left -= count * size
        self.blocks[self.allocated] = block
        self.allocated += 1
        return block

    cdef int read_items(self, const int32_t[:, ::1] bounds) except -1:
        cdef Instance* problem = &self.search.problem
        cdef Item* item
        cdef int i
        problem.item = <Item*>self.allocate(problem.items, sizeof(Item))
        for i in range(problem.starts[problem.options]):
            if not (0 <= problem.uses[i].item < problem.items
                    and 1 <= problem.uses[i].units <= bounds[problem.uses[i].item, 1]):
                raise ValueError("an option does not fit its items")
            item = problem.item + problem.uses[i].item
            item.most_units = max(item.most_units, problem.uses[i].units)
        for i in range(problem.items):
            item = problem.item + i
            item.room, item.slack = bounds[i, 1], bounds[i, 1] - bounds[i, 0]
            item.most_units, item.row = max(1, item.most_units), problem.rows
            problem.rows += item.most_units
        return 0

    cdef int make_matrices(self) except -1:
        cdef Instance* problem = &self.search.problem
        cdef BitMatrix* matrix = self.search.matrices
        cdef int option, words = words_to_hold(problem.options)
        matrix.words = words
        while True:
            matrix.rows = <uint64_t*>self.allocate(<size_t>problem.rows * words, sizeof(uint64_t))
            matrix.extents = <Extent*>self.allocate(problem.rows, sizeof(Extent))
            matrix.option = <int32_t*>self.allocate(64 * words, sizeof(int32_t))
            if words <= NARROW:
                break
            matrix, words = matrix + 1, max(<int>NARROW, words // 2)
        with nogil:
            for option in range(problem.options):
                enter_option(problem, self.search.matrices, option, option)
        return 0

    cdef int make_root(self) except -1:
        cdef CoverSearch* search = &self.search
        cdef Instance* problem = &search.problem
        cdef int i, words = search.matrices[0].words
        # Each option uses up an item of its own, a cell, which bounds the depth.
        cdef int depths = min(problem.options, problem.items) + 2
        cdef uint64_t* sets = <uint64_t*>self.allocate(2 * <size_t>depths * words, sizeof(uint64_t))
        cdef Level* root = <Level*>self.allocate(depths, sizeof(Level))
        for i in range(depths):
            root[i].live = sets + 2 * <size_t>i * words
            root[i].untried = root[i].live + words
        search.levels, search.wanted = root, <int32_t*>self.allocate(problem.items, sizeof(int32_t))
        for i in range(problem.items):
            problem.item[i].place = problem.items
            if problem.item[i].room > problem.item[i].slack:
                problem.item[i].place, search.wanted[root.wanted] = root.wanted, i
                root.wanted += 1
        for i in range(words):
            root.live[i] = low_bits(max(0, problem.options - 64 * i))
        root.matrix, root.weight = search.matrices, 1
        search.depth = 0 if open_level(search, words, root) else -1
        self.at_solution = is_solution(search, root)
        return 0

    @property
    def finished(self):
        return self.search.depth < 0 and not self.at_solution

    @property
    def nodes(self):
        return self.search.nodes

    @property
    def share_done(self):
        return share_done(&self.search)

    def deal(self, int depth, int share, int shares):
        """Before searching: keep only every `shares`th node at a depth."""
        if not (depth >= 1 and 0 <= share < shares):
            raise ValueError("share out of range")
        self.search.dealer = Dealer(depth, share, shares, 0)
        self.at_solution &= share == 0

    def use_endgames(self):
        """Before counting: use the faster way to count small subtrees, if the problem suits it."""
        cdef CoverSearch* search = &self.search
        cdef Instance* problem = &search.problem
        cdef int i, k, optional_items = 0
        cdef bint wanted
        for i in range(problem.items):
            if problem.item[i].room > 1:
                return
            optional_items += problem.item[i].slack
        for i in range(problem.options):
            wanted = False
            for k in range(problem.starts[i], problem.starts[i + 1]):
                wanted |= problem.item[problem.uses[k].item].slack == 0
            if not wanted:
                return
        if search.loops < 0 and search.word_matrices == NULL:
            search.word_matrices = <WordMatrix*>self.allocate(
                highest_bit(WIDEST) + 1, sizeof(WordMatrix))
            search.bit_of = <int8_t*>self.allocate(problem.items, 1)
            search.optional_items = optional_items
            if problem.items <= MOST_TABLE_ITEMS:
                self.make_table()

    cdef int make_table(self) except -1:
        cdef FitTable* table = <FitTable*>self.allocate(1, sizeof(FitTable))
        cdef int windows = sort_options(table, &self.search.problem, self.search.weights)
        if windows >= 0:
            fill_tables(table, <uint64_t*>self.allocate(256 * windows, sizeof(uint64_t)))
            self.search.table = table
        return 0

    def count(self, uint64_t nodes, const int64_t[::1] control):
        """The weight of the solutions in so many more nodes."""
        cdef CoverSearch* search = &self.search
        cdef uint64_t total = self.at_solution, last = search.nodes + nodes
        self.at_solution = False
        search.stop, search.counted = &control[STOP], 0
        with nogil:
            while next_solution(search, last):
                total += search.levels[search.depth].weight
        return total + search.counted

    def find(self, int most, uint64_t nodes, const int64_t[::1] control):
        """The next solutions, as lists of options, up to a number of them or of nodes."""
        cdef CoverSearch* search = &self.search
        cdef uint64_t last = search.nodes + nodes
        cdef bint found = True
        solutions = [[]] if self.at_solution else []
        self.at_solution, search.stop = False, &control[STOP]
        while found and len(solutions) < most:
            with nogil:
                found = next_solution(search, last)
            if found:
                solutions.append([level.option for level in search.levels[:search.depth]])
        return solutions


@cython.final
cdef class Sweep:
    """Counts covers front by front, or finds them depth first in a search that can be paused and
    resumed. Not to be shared between threads."""

    cdef Frontier frontier
    cdef DepthFirst dfs
    cdef list owned  # the arrays that the frontier points into
    cdef Block watches, lasting, descents, states

    def __cinit__(self, const uint64_t[:, :, ::1] options, const int32_t[::1] starts,
                  const uint64_t[:, :, ::1] steps, const uint64_t[:, ::1] whole, size_t memory):
        """Each step's options are options[starts[step]:starts[step + 1]]. `whole` holds the first
        state, the guard and the slack."""
        cdef Frontier* frontier = &self.frontier
        self.owned, self.dfs.frontier = [options, starts, steps, whole], frontier
        frontier.words, frontier.steps = whole.shape[1], steps.shape[0]
        frontier.options, frontier.starts = &options[0, 0, 0], &starts[0]
        frontier.masks, frontier.first = &steps[0, 0, 0], &whole[0, 0]
        frontier.guard, frontier.slack = &whole[1, 0], &whole[2, 0]
        frontier.budget.limit = memory
        frontier.lasting = <uint64_t*>self.zeros(&self.lasting, frontier.words * sizeof(uint64_t))
        frontier.watches = <Watches*>self.zeros(&self.watches, frontier.steps * sizeof(Watches))

    def __dealloc__(self):
        cdef int step
        for step in range(self.frontier.steps if self.frontier.watches else 0):
            free(self.frontier.watches[step].block.data)
        free(self.watches.data)
        free(self.lasting.data)
        free(self.descents.data)
        free(self.states.data)
        free(self.dfs.dead.data)

    cdef void* zeros(self, Block* block, size_t size) except NULL:
        reserve(&self.frontier.budget, block, size)
        self.check_memory()
        return memset(block.data, 0, size)

    cdef int check_memory(self) except -1:
        if self.frontier.budget.failed:
            raise MemoryError("the board has too many partial tilings to remember")
        return 0

    @property
    def finished(self):
        return self.dfs.depth < 0

    @property
    def nodes(self):
        return self.dfs.nodes

    @property
    def share_done(self):
        return float(self.finished)

    def count(self, uint64_t most_states, int64_t[::1] control):
        """The number of covers, or None if that takes more than so many states in all."""
        cdef CoverSweep work
        cdef int i, limbs = 1
        self.frontier.stop = &control[STOP]
        while True:
            memset(&work, 0, sizeof(work))
            work.frontier, work.limbs = &self.frontier, limbs
            try:
                total = self.run(&work, most_states, &control[WORK])
            finally:
                for i in range(2):
                    release(&self.frontier.budget, &work.fronts[i].entries)
                    release(&self.frontier.budget, &work.fronts[i].slots)
            self.check_memory()
            if not work.overflowed:
                return total
            limbs *= 2

    cdef object run(self, CoverSweep* work, uint64_t most_states, int64_t* done):
        cdef int step = 0, words = self.frontier.words
        cdef size_t i, states = 0
        cdef uint64_t* entry
        if not grow_front(work, work.fronts, 16):
            return None
        entry = entry_of(work, work.fronts, 0)
        memset(entry, 0, (words + work.limbs) * sizeof(uint64_t))
        memcpy(entry, self.frontier.first, words * sizeof(uint64_t))
        entry[words], work.fronts[0].count = 1, 1
        with nogil:
            while step < self.frontier.steps and states <= most_states and sweep_step(work, step):
                step = done[0] = step + 1
                states += work.fronts[step & 1].count
        if step < self.frontier.steps:
            return None
        total = 0
        for i in range(work.fronts[step & 1].count):
            entry = entry_of(work, &work.fronts[step & 1], i)
            if is_cover(&self.frontier, entry):
                total += int.from_bytes((<char*>(entry + words))[:8 * work.limbs], "little")
        return total

    def find(self, int most, uint64_t nodes, const int64_t[::1] control):
        """The next covers, as lists of options, up to a number of them or of nodes."""
        cdef Frontier* frontier = &self.frontier
        cdef DepthFirst* dfs = &self.dfs
        cdef uint64_t last = dfs.nodes + nodes
        cdef size_t size = frontier.words * sizeof(uint64_t)
        cdef int step
        frontier.stop = &control[STOP]
        if dfs.slots == 0:
            dfs.descents = <Descent*>self.zeros(
                &self.descents, (frontier.steps + 1) * sizeof(Descent))
            dfs.states = <uint64_t*>self.zeros(&self.states, (frontier.steps + 1) * size)
            memcpy(dfs.states, frontier.first, size)
            dfs.descents[0].option = -1
        cdef bint found = dfs.slots or grow_dead(dfs, 1024)
        solutions = []
        while found and len(solutions) < most:
            with nogil:
                if frontier.words == 1:  # a constant lets the compiler drop the loops over words
                    found = next_cover(dfs, 1, last)
                else:
                    found = next_cover(dfs, frontier.words, last)
            if found:
                solutions.append([dfs.descents[step].option for step in range(frontier.steps)
                                  if dfs.descents[step].option + 1 < frontier.starts[step + 1]])
        self.check_memory()
        return solutions
