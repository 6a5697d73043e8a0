"""The polyominoes' own automata: for all fixed shapes, and those with a mirror or a half turn.

Rows are the diagonals x + y, and columns are x - y, so a cell touches only the cells one row and
one column away. A row is filled from left to right. Its cell in slot j touches the cells of the row
before in slots j and j + 1, and takes the place of the first:

    row being filled     n0  n1  ?           column of slot j: 2 j + parity
    row before                 o2  o3  o4    column of slot j: 2 j + parity - 1

Each automaton counts shapes, or halves of them, that touch both walls of a strip. Its bound holds
for those with at least `rows` rows. docs/transfer-matrix.md argues each.
"""

cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memset

from polyenum._kernels.common.bits cimport bit, low_bits
from polyenum._kernels.sweep._sweep cimport Automaton, Key, Query
from polyenum._kernels.sweep.bound cimport (
    Lanes, Survey, begin_survey, extra_cells, put_in_lane, survey,
)
from polyenum._kernels.sweep.frontier cimport (
    BOTH_WALLS, COMMON_FLAGS, LEFT_WALL, ODD_ROW, RIGHT_WALL, SLOTS, Frontier, Packing, fold,
    from_key, is_alone, is_one_component, join_next, mirror_image, packing_for, slide, to_key,
    vacate,
)
from polyenum._kernels.sweep.half_turn cimport (
    join_images, link_images, lives_on_opposite, middle_row, middle_zigzag, palindrome,
)
from polyenum._kernels.sweep.limits cimport BATCH, MOST_SIZE, WINDOW
from polyenum._kernels.sweep.state_table cimport Bounds

from itertools import combinations


cdef enum:
    # More flags, for an axis that drifts across the strip.
    AXIS_TOUCHED = 1 << COMMON_FLAGS
    AXIS_COLUMN = 2 * AXIS_TOUCHED  # times one more than its column in this row; 0 once it has left
    AXIS_FLAGS = COMMON_FLAGS + 8


cdef struct Gaps:  # the columns that a state must still cross
    int bridges  # to join its components
    int left  # to the wall, or 0 once that is touched
    int right


cdef inline int parity_of(uint32_t flags) noexcept nogil:
    return (flags & ODD_ROW) != 0


cdef inline bint retire(Frontier* state, uint64_t cell) noexcept nogil:
    """Take any cell in a slot off the frontier. Return whether the state lives."""
    cdef bint lives = not is_alone(state, cell)
    if state.through and not lives:
        lives = lives_on_opposite(state, cell)
    vacate(state, cell)
    return lives


cdef list subsets(int places, int most):
    """Each set of at most so many of some places, as bits, but the empty one."""
    bits = [<object>bit(place) for place in range(places)]
    return [sum(chosen) for size in range(1, most + 1) for chosen in combinations(bits, size)]


cdef class Fixed(Automaton):
    """Polyominoes exactly `width` columns wide."""

    cdef int width
    cdef int weight  # the cells of the whole shape that a cell stands for, off any axis
    cdef Packing packing

    def __init__(self, int order, int width):
        self.shape(order, width, width, 1, False, COMMON_FLAGS)

    cdef int shape(self, int order, int width, int rows, int weight, bint through,
                   int flags) except -1:
        if not (1 <= order <= MOST_SIZE and 1 <= width <= 2 * (SLOTS - 2)):
            raise ValueError("order or width out of range")
        self.order, self.width, self.rows, self.weight = order, width, rows, weight
        self.positions = (width + 1) // 2
        self.packing = packing_for(self.positions + 1, through, flags)
        self.words = self.packing.words
        return 0

    cdef tuple start(self, Frontier state, int size):
        cdef uint64_t[4] key
        to_key(&state, self.packing, key)
        return tuple([key[i] for i in range(self.words)]), size

    def starts(self):
        return [self.start(Frontier(0, 0, 0, 0, flags), 0) for flags in (0, ODD_ROW)]

    cdef int cost(self, uint32_t flags, int column) noexcept nogil:
        """The cells of the whole shape that one in this column stands for, or -1 if none may."""
        return self.weight

    cdef bint end_row(self, Frontier* state) noexcept nogil:
        """Make a finished row the row before. Return whether the state lives."""
        cdef int parity = parity_of(state.flags)
        if self.width % 2:
            fold(state, self.positions - parity)
            self.turn_row(state)
        elif parity:  # the mirror image of an odd row is an even one, so odd rows are enough
            state[0] = mirror_image(state, self.positions)
        else:
            self.turn_row(state)
        return True

    @cython.final
    cdef inline void turn_row(self, Frontier* state) noexcept nogil:
        if parity_of(state.flags):
            slide(state)
        state.flags ^= ODD_ROW

    cdef void all_successors(self, int position, const Key* states, int count,
                             uint64_t* keys, int* weights, bint* alike) noexcept nogil:
        cdef Packing packing = self.packing
        cdef Frontier empty, filled
        cdef uint64_t cell = bit(position)
        cdef uint32_t[2] walls = [self.walls_at(2 * position), self.walls_at(2 * position + 1)]
        cdef int i, cost, column, width = self.width, weight = self.weight
        cdef bint inner = 0 < position < self.positions - 1
        for i in range(count):
            empty = filled = from_key(states[i], packing)
            column = 2 * position + parity_of(empty.flags)
            cost = 1 if weight == 1 else self.cost(empty.flags, column)
            alike[i] = (empty.occupied & cell == 0) & (cost == weight) & inner
            weights[2 * i + 1] = cost | -(column >= width)
            filled.flags |= walls[column & 1]
            if weight > 1 and filled.flags // AXIS_COLUMN == <unsigned int>column + 1:
                filled.flags |= AXIS_TOUCHED
            if packing.through:
                join_images(&filled, position)
            else:
                join_next(&filled, cell)
            weights[2 * i] = retire(&empty, cell) - 1
            to_key(&empty, packing, keys + 2 * i * packing.words)
            to_key(&filled, packing, keys + (2 * i + 1) * packing.words)
        for i in range(2 * count if position + 1 == self.positions else 0):
            if weights[i] >= 0 and not self.finish_row(keys + i * packing.words):
                weights[i] = -1

    @cython.final
    cdef inline uint32_t walls_at(self, int column) noexcept nogil:
        cdef uint32_t walls = (column == 0) * LEFT_WALL | (column == self.width - 1) * RIGHT_WALL
        return BOTH_WALLS if walls and self.packing.through else walls  # an image touches the other

    @cython.final
    cdef inline bint finish_row(self, uint64_t* key) noexcept nogil:
        cdef Frontier state = from_key(key, self.packing)
        # In an even row of an even strip, the row before had one cell more.
        if not (retire(&state, bit(self.positions)) and state.occupied and self.end_row(&state)):
            return False
        to_key(&state, self.packing, key)
        return True

    @cython.final
    cdef void survey_all(self, int position, const Query* queries, int states,
                         Survey* cells) noexcept nogil:
        cdef Packing packing = self.packing
        cdef Frontier state
        cdef int lane
        begin_survey(cells, packing.slots, position)
        for lane in range(states):
            state = from_key(queries[lane].key, packing)
            if packing.through:
                cells.unbroken[lane] = link_images(&state)
            put_in_lane(cells, lane, &state, packing.slots)
        survey(cells, self.width)

    cdef void all_bounds(self, int position, const Query* queries, int states, int row,
                         int count) noexcept nogil:
        cdef Lanes[WINDOW + 1] extra  # for one more row than is needed, and then each fewer
        cdef Survey cells
        cdef Bounds* found
        cdef Gaps gaps
        cdef uint32_t flags
        cdef int i, lane, base, rows = self.rows - row
        self.survey_all(position, queries, states, &cells)
        for i in range(self.weight == 1, count + 1):
            extra_cells(&cells, cells.left, cells.right, rows + 1 - i, extra[i])
        for lane in range(states if self.weight == 1 else 0):
            found = queries[lane].bounds
            base = cells.bridges[lane] + cells.left[lane] + cells.right[lane]
            found.floor, found.first_row = base, row
            for i in range(count):
                found.needs[i] = base + extra[i + 1][lane]
        for lane in range(states if self.weight > 1 else 0):
            found, flags = queries[lane].bounds, from_key(queries[lane].key, self.packing).flags
            gaps = Gaps(cells.bridges[lane], cells.left[lane], cells.right[lane])
            found.floor = min(255, self.weigh(flags, position, gaps, 0, 0, 0))
            if found.floor <= queries[lane].room:
                found.first_row = row
                for i in range(count):
                    found.needs[i] = min(255, self.weigh(
                        flags, position, gaps, rows - i, extra[i + 1][lane], extra[i][lane]))

    cdef int weigh(self, uint32_t flags, int position, Gaps gaps, int rows, int extra,
                   int extra_higher) noexcept nogil:
        """The least that the cells still needed for so many rows weigh. They are the base and
        `extra` more, or `extra_higher` more if they climb one row further."""
        return self.weight * (gaps.bridges + gaps.left + gaps.right + extra)

    cdef int64_t ending(self, const uint64_t* key) noexcept nogil:
        cdef Frontier state = from_key(key, self.packing)
        return 0 if state.flags & BOTH_WALLS == BOTH_WALLS and is_one_component(&state) else -1

    cdef uint64_t untouched(self, int first, int end) noexcept nogil:
        cdef uint64_t flags = ~<uint64_t>(AXIS_COLUMN - 1) | ODD_ROW
        return (low_bits(self.packing.slots) & ~(low_bits(end) & ~low_bits(first))
                | flags << self.packing.flags_at)


@cython.final
cdef class AxisMirror(Fixed):
    """Halves of shapes with a mirror through cells along a row of the grid.

    The axis moves a column to the left in each row, and the half lies to its right. A state holds
    the axis's column, so those for every first column are swept as one, and merge once it is gone.
    """

    def __init__(self, int order, int width):
        self.shape(order, width, width, 2, False, AXIS_FLAGS)

    def starts(self):
        return [self.start(Frontier(0, 0, 0, 0, (column + 1) * AXIS_COLUMN | column % 2 * ODD_ROW),
                           0) for column in range(self.width)]

    cdef int cost(self, uint32_t flags, int column) noexcept nogil:
        cdef int axis = <int>(flags // AXIS_COLUMN) - 1
        return 2 if column > axis else 1 if column == axis else -1

    cdef bint end_row(self, Frontier* state) noexcept nogil:
        if state.flags >= 2 * AXIS_COLUMN:
            state.flags -= AXIS_COLUMN
            self.turn_row(state)
            return True
        if state.flags & (AXIS_COLUMN | AXIS_TOUCHED) == AXIS_COLUMN:
            return False
        state.flags &= AXIS_TOUCHED - 1
        return Fixed.end_row(self, state)

    cdef int weigh(self, uint32_t flags, int position, Gaps gaps, int rows, int extra,
                   int extra_higher) noexcept nogil:
        # The axis has one cell in each column up to its own, and all lie left of the frontier.
        cdef int ahead = flags // AXIS_COLUMN, cells = gaps.left + extra
        ahead -= 0 < ahead <= 2 * position + parity_of(flags)
        return 2 * (gaps.bridges + gaps.right + cells) - min(cells, ahead)


@cython.final
cdef class TallDiagonalMirror(Fixed):
    """Halves of shapes with a diagonal mirror, which is the left wall."""

    def __init__(self, int order, int width):
        self.shape(order, width, width, 2, False, COMMON_FLAGS)

    cdef int cost(self, uint32_t flags, int column) noexcept nogil:
        return 2 if column else 1

    cdef bint end_row(self, Frontier* state) noexcept nogil:
        self.turn_row(state)
        return True

    cdef int weigh(self, uint32_t flags, int position, Gaps gaps, int rows, int extra,
                   int extra_higher) noexcept nogil:
        # The axis has a cell in every other row. Two more rows cost at least one more cell, so
        # they cannot make a completion lighter.
        cdef int height, spare, least = 255, off_axis = gaps.bridges + gaps.right
        cdef int before = 1 if parity_of(flags) else 2 if position else 0  # rows before the next
        off_axis += max(0, gaps.left - 1)
        for height in range(rows, rows + 2):
            spare = (gaps.left > 0) + (extra if height == rows else extra_higher)
            least = min(least, spare + max(0, spare - max(0, height + 1 - before) // 2))
        return 2 * off_axis + (least if extra else min(gaps.left, 1))


@cython.final
cdef class WideDiagonalMirror(Fixed):
    """Halves of shapes with a diagonal mirror, which is the row before the first."""

    def __init__(self, int order, int width):
        self.shape(order, width, width, 2, False, COMMON_FLAGS)

    def starts(self):
        cdef Frontier state
        found = []
        for parity in range(2):
            places = (self.width + 1 - parity) // 2
            for cells in subsets(places, self.order - 2 * self.rows):
                state = Frontier(cells, 0, 0, 0, parity * ODD_ROW)
                if cells & 1 and not parity:
                    state.flags |= LEFT_WALL
                if cells >> (places - 1) and 2 * places - 1 + parity == self.width:
                    state.flags |= RIGHT_WALL
                self.end_row(&state)
                found.append(self.start(state, cells.bit_count()))
        return found


@cython.final
cdef class HalfTurn(Fixed):
    """Halves of shapes with a half turn, outward from the centre. See half_turn.pxd."""

    def __init__(self, int order, int width):
        self.shape(order, width, (width - 1) // 2, 2, True, COMMON_FLAGS)

    def starts(self):
        if self.width % 2:
            return self.middles(self.positions - 1, 0) + self.middles(self.positions, ODD_ROW)
        return 2 * self.middles(self.width, ODD_ROW)  # the zigzag, and its mirror image

    cdef list middles(self, int length, int flags):
        cdef Frontier state
        found = []
        most = self.order - 2 * self.rows
        for half in subsets((length + 1) // 2, (most + 1) // 2):
            cells = palindrome(half, length)
            if self.width % 2:
                middle_row(cells, &state)
            else:
                middle_zigzag(cells, &state)
            state.flags = flags | (BOTH_WALLS if flags and cells & 1 else 0)
            if not flags:
                slide(&state)
            if state.through and (<object>cells).bit_count() <= most:
                found.append(self.start(state, (<object>cells).bit_count()))
        return found

    cdef void all_bounds(self, int position, const Query* queries, int states, int row,
                         int count) noexcept nogil:
        # Either wall will do, since the image touches the other.
        cdef Lanes touched, by_left, by_right
        cdef Survey cells
        cdef int i, lane
        self.survey_all(position, queries, states, &cells)
        memset(touched, 0, BATCH)
        for lane in range(states):
            queries[lane].bounds.first_row = row
            queries[lane].bounds.floor = 2 * (
                cells.bridges[lane] + min(cells.left[lane], cells.right[lane]))
        for i in range(count):
            extra_cells(&cells, cells.left, touched, self.rows - row - i, by_left)
            extra_cells(&cells, touched, cells.right, self.rows - row - i, by_right)
            for lane in range(states):
                queries[lane].bounds.needs[i] = 2 * (cells.bridges[lane] + min(
                    cells.left[lane] + by_left[lane], cells.right[lane] + by_right[lane]))
