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
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memset

from polyenum._kernels.common.bits cimport bit, low_bits
from polyenum._kernels.sweep._sweep cimport Automaton
from polyenum._kernels.sweep.bound cimport Survey, paid_among, paid_rows, survey, write_needs
from polyenum._kernels.sweep.frontier cimport (
    BOTH_WALLS, COMMON_FLAGS, LEFT_WALL, ODD_ROW, RIGHT_WALL, SLOTS, Frontier, Packing, component,
    fold, from_key, is_one_component, link, mirror_image, packing_for, slide, to_key, vacate,
)
from polyenum._kernels.sweep.half_turn cimport (
    join_images, link_images, lives_on_opposite, middle_row, middle_zigzag, palindrome,
)
from polyenum._kernels.sweep.limits cimport MOST_SIZE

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


cdef inline int parity_of(const Frontier* state) noexcept nogil:
    return (state.flags & ODD_ROW) != 0


cdef inline bint retire(Frontier* state, uint64_t cell, uint64_t own) noexcept nogil:
    """Take a cell, whose component is `own`, off the frontier. Return whether the state lives."""
    if own == cell and not (state.through and lives_on_opposite(state, cell)):
        return False
    vacate(state, cell)
    state.through &= ~cell
    if own & ~cell:
        link(state, own ^ cell)
    return True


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

    cdef int cost(self, const Frontier* state, int column) noexcept nogil:
        """The cells of the whole shape that one in this column stands for, or -1 if none may."""
        return self.weight

    cdef bint end_row(self, Frontier* state) noexcept nogil:
        """Make a finished row the row before. Return whether the state lives."""
        cdef int parity = parity_of(state)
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
        if parity_of(state):
            slide(state)
        state.flags ^= ODD_ROW

    cdef bint successors(self, int position, const uint64_t* key, uint64_t* keys,
                         int* weights) noexcept nogil:
        cdef Frontier[2] states
        cdef Frontier* empty = &states[0]
        cdef Frontier* filled = &states[1]
        empty[0] = filled[0] = from_key(key, self.packing)
        cdef int i, column = 2 * position + parity_of(empty)
        cdef int walls = (column == 0) * LEFT_WALL | (column == self.width - 1) * RIGHT_WALL
        cdef uint64_t cell = bit(position), own = component(empty, position)
        cdef uint64_t other = component(empty, position + 1), joined = own | other | cell
        weights[0], weights[1] = 0, self.cost(filled, column) if column < self.width else -1
        if filled.through:
            joined = join_images(filled, own, other, joined)
            walls = BOTH_WALLS if walls else 0  # the image touches the other
        link(filled, joined)
        filled.flags |= walls
        if filled.flags // AXIS_COLUMN == <unsigned int>column + 1:
            filled.flags |= AXIS_TOUCHED
        if not retire(empty, cell, own):
            weights[0] = -1
        for i in range(2):
            if position + 1 == self.positions and weights[i] >= 0:
                # In an even row of an even strip, the row before had one cell more.
                if not (retire(&states[i], 2 * cell, component(&states[i], position + 1))
                        and states[i].occupied and self.end_row(&states[i])):
                    weights[i] = -1
            to_key(&states[i], self.packing, keys + i * self.words)
        return (own == 0 and weights[1] == self.weight and position + 1 < self.positions
                and position > 0)

    @cython.final
    cdef inline Gaps gaps(self, const Frontier* state, int position, uint64_t unbroken,
                          Survey* cells) noexcept nogil:
        survey(state, parity_of(state), position, unbroken, cells)
        return Gaps(
            cells.bridges, 0 if state.flags & LEFT_WALL else cells.column[0],
            0 if state.flags & RIGHT_WALL else self.width - 1 - cells.column[cells.count - 1])

    cdef int bound(self, int position, const uint64_t* key, int room, int row, int count,
                   uint8_t* needs) noexcept nogil:
        cdef Frontier state = from_key(key, self.packing)
        cdef Survey cells
        if state.occupied == 0:
            memset(needs, 0, count)
            return 0
        cdef Gaps gaps = self.gaps(&state, position, 0, &cells)
        cdef int i, base = gaps.bridges + gaps.left + gaps.right, rows = self.rows - row
        cdef int floor = base if self.weight == 1 else self.weigh(&state, position, gaps, 0, 0)
        if floor > room:
            return floor
        cdef uint64_t paid = paid_rows(&cells, gaps.left, gaps.right, rows + 1)
        if self.weight == 1:
            write_needs(base, paid, rows, needs)
        for i in range(count if self.weight > 1 else 0):
            needs[i] = min(255, self.weigh(&state, position, gaps, paid, rows - i))
        return floor

    cdef int weigh(self, const Frontier* state, int position, Gaps gaps, uint64_t paid,
                   int rows) noexcept nogil:
        """The least that the cells still needed for so many rows weigh."""
        return self.weight * (gaps.bridges + gaps.left + gaps.right + paid_among(paid, rows))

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

    cdef int cost(self, const Frontier* state, int column) noexcept nogil:
        cdef int axis = <int>(state.flags // AXIS_COLUMN) - 1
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

    cdef int weigh(self, const Frontier* state, int position, Gaps gaps, uint64_t paid,
                   int rows) noexcept nogil:
        # The axis has one cell in each column up to its own, and all lie left of the frontier.
        cdef int ahead = state.flags // AXIS_COLUMN, cells = gaps.left + paid_among(paid, rows)
        ahead -= 0 < ahead <= 2 * position + parity_of(state)
        return 2 * (gaps.bridges + gaps.right + cells) - min(cells, ahead)


@cython.final
cdef class TallDiagonalMirror(Fixed):
    """Halves of shapes with a diagonal mirror, which is the left wall."""

    def __init__(self, int order, int width):
        self.shape(order, width, width, 2, False, COMMON_FLAGS)

    cdef int cost(self, const Frontier* state, int column) noexcept nogil:
        return 2 if column else 1

    cdef bint end_row(self, Frontier* state) noexcept nogil:
        self.turn_row(state)
        return True

    cdef int weigh(self, const Frontier* state, int position, Gaps gaps, uint64_t paid,
                   int rows) noexcept nogil:
        # The axis has a cell in every other row. Two more rows cost at least one more cell, so
        # they cannot make a completion lighter.
        cdef int height, spare, least = 255, off_axis = gaps.bridges + gaps.right
        cdef int before = 1 if parity_of(state) else 2 if position else 0  # rows before the next
        off_axis += max(0, gaps.left - 1)
        for height in range(rows, rows + 2):
            spare = (gaps.left > 0) + paid_among(paid, height)
            least = min(least, spare + max(0, spare - max(0, height + 1 - before) // 2))
        return 2 * off_axis + (least if paid_among(paid, rows) else min(gaps.left, 1))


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

    cdef int bound(self, int position, const uint64_t* key, int room, int row, int count,
                   uint8_t* needs) noexcept nogil:
        # Either wall will do, since the image touches the other.
        cdef Frontier state = from_key(key, self.packing)
        cdef Survey cells
        cdef uint64_t unbroken = link_images(&state)
        cdef Gaps gaps = self.gaps(&state, position, unbroken, &cells)
        cdef int i, rows = self.rows - row, floor = 2 * (gaps.bridges + min(gaps.left, gaps.right))
        if floor > room:
            return floor
        cdef uint64_t by_left = paid_rows(&cells, gaps.left, 0, rows), by_right = by_left
        if gaps.left or gaps.right:
            by_right = paid_rows(&cells, 0, gaps.right, rows)
        for i in range(count):
            needs[i] = min(255, 2 * (gaps.bridges + min(
                gaps.left + paid_among(by_left, rows - i),
                gaps.right + paid_among(by_right, rows - i))))
        return floor
