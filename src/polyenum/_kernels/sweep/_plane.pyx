"""The general automaton, which sweeps any plane lattice of tiles or sticks from tables.

A state says which slots of the frontier are full and which of those are connected (labels.pxd). A
step fills some slots, joins them to others, and takes some off the frontier (phase.pxd). Here are
polyominoes in five straight columns. An x is behind the frontier, and a letter names a component:

    a a ?          If ? is left empty, the a below it leaves the frontier, and the others remain.
    x . a . b      If ? is filled, it adds one vertex and two edges within a, so it closes a cycle.
    x x x . x      Later, if the cell above b is left empty, b is cut off and the state dies.

A state may also carry statistics. Let the whole shape so far have V vertices and E edges. A shape
with a mirror or a half turn is swept as one half, and then G is 2; otherwise G is 1. If the swept
part has Q components, the state carries:

    cycles          E - V + G Q                    above, 9 - 10 + 2 = 1 once ? is filled
    holes           G Q - Euler's characteristic   which is found from the corners that are touched
    site perimeter  the neighbourhoods that are touched, less V
    perimeter       the sides of its cells, less two for each that is shared

A finished shape is one component, not G, so its cycles and holes are G - 1 less than is carried.

Invariant: no step lowers the cycles, and the holes fall only where two components that share a
corner are joined. Either perimeter falls by at most the `slack` of each full slot. So a state can
be dropped once it is too far past a limit on any of them.

Cost: that of the bound (bridges.pxd and steiner.pxd), for each state that is new to a table.
"""

cimport cython
from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy, memset

from polyenum._kernels.common.bits cimport (
    bit, highest_bit, low_bits, lowest_bit, popcount, reverse_bits,
)
from polyenum._kernels.sweep._sweep cimport Automaton
from polyenum._kernels.sweep.bridges cimport Bridges, climb, find_bridges
from polyenum._kernels.sweep.labels cimport (
    BOTTOM, CYCLES, FIELDS, FLAGS, HOLES, JOINED, LEFT, MASKS, OCCUPIED, ODD, ONCE, PERIMETER,
    PHASE_AT, PLANES, REACH, RIGHT, SITE_PERIMETER, TOUCHED, TWICE, WHOLE, KeyLayout, State,
    component, count_components, first_of, from_key, join, layout_for, relabel, to_key,
)
from polyenum._kernels.sweep.limits cimport MOST_ROWS, MOST_SIZE, MOST_WORDS, WINDOW
from polyenum._kernels.sweep.phase cimport (
    CORNERS, FACE_KINDS, FACES, MOST_PHASES, MOST_SLOTS, NEIGHBOURHOODS, Phase, Step,
)
from polyenum._kernels.sweep.steiner cimport (
    FAR, AT_ONCE, WALL_SETS, Future, Costs, find_trees, scratch_size, trees_size,
)


cdef enum:
    UNLIMITED = 1023  # above any perimeter or reach
    NEVER = 255  # as a bound
    CLASS_BITS = 12  # for each statistic in the class of a shape

LEFT_WALL, RIGHT_WALL, FIRST_ROW, MOST_FACES = LEFT, RIGHT, BOTTOM, FACES
SIZE_LIMIT, ROW_LIMIT, NO_LIMIT = MOST_SIZE, MOST_ROWS, UNLIMITED


def tree_bytes(int phases, int slots, int rows):
    """What the Steiner trees of a strip take, or None if its states do not fit a key."""
    if phases > MOST_PHASES or slots + PHASE_AT + (<object>phases - 1).bit_length() > 64:
        return None
    return phases * (slots + 1) * trees_size(slots, rows)


cdef struct Options:
    int moves  # G: 2 with a mirror or a half turn, and otherwise 1
    int width  # the strip's columns; 0 beside a mirror, where there is no right wall
    bint cells_are_edges  # of the graph, as sticks are; otherwise they are its vertices
    int sides  # how many a cell has
    int pinch  # the most cells that it takes to join two which share a corner
    int most_cycles  # the limit, or -1 if states do not carry cycles
    bint saturates  # whether more cycles count as that many, and do not end a state
    int most_holes  # as `most_cycles`
    int most_perimeter  # likewise
    int most_site_perimeter  # likewise
    int slack  # the most that the cells beside a full slot can take off either perimeter
    bint straight  # whether cells are squares whose sides follow the rows and columns
    bint snakes  # whether to drop states in which a vertex has three neighbours
    bint convex  # whether to drop states with a gap in a row; the grid is then straight
    bint reach  # whether states carry the rightmost column used, which gives a mirrored shape's box
    int most_reach


cdef inline uint64_t permuted(uint64_t faces, const uint8_t* places) noexcept nogil:
    cdef uint64_t moved = 0
    while faces:
        moved |= bit(places[lowest_bit(faces)])
        faces &= faces - 1
    return moved


cdef inline int touch(State* state, const Step* step, int kind) noexcept nogil:
    """Mark the faces that hold the step's cell. Return how many the whole shape had not touched."""
    cdef uint64_t new = step.touches[kind] & ~state.field[TOUCHED + kind]
    state.field[TOUCHED + kind] |= new
    return popcount(new) + popcount(new & step.doubles[kind])


cdef inline int gained(uint64_t occupied, const uint64_t* gains) noexcept nogil:
    return (popcount(occupied & gains[0]) + 2 * popcount(occupied & gains[1])
            + 4 * popcount(occupied & gains[2]))


cdef inline bint add_degrees(State* state, const Step* step, bint cells_are_edges) noexcept nogil:
    """Count the neighbours that filling will add. Return False if a vertex would have three."""
    cdef uint64_t ends = step.adds if cells_are_edges else step.even & state.field[OCCUPIED]
    cdef int own = 0 if cells_are_edges else popcount(ends)
    if own > 2 or ends & state.field[TWICE]:
        return False
    state.field[TWICE] |= state.field[ONCE] & ends | step.adds * (own == 2)
    state.field[ONCE] |= ends | step.adds * (own > 0)
    return True


cdef inline int free_ends(const State* state) noexcept nogil:
    """The ends of paths that are on the frontier. A lone vertex is both ends of its path."""
    return (2 * popcount(state.field[OCCUPIED]) - popcount(state.field[ONCE])
            - popcount(state.field[TWICE]))


@cython.final
cdef class Plane(Automaton):
    """Counts the shapes that `phases` describes. It may drop those with fewer than `rows` rows,
    and drops those with more than `most_rows` unless that is 0."""

    cdef Options options
    cdef KeyLayout layout
    cdef bint confined  # whether states carry a reach or a perimeter, which may have a limit
    cdef int slots
    cdef int phase_count
    cdef Phase[MOST_PHASES] phases
    cdef int[MOST_PHASES] shifts  # for each phase, the slot of the row before's first vertex
    cdef Step* steps  # for each phase, a step for each position
    cdef uint8_t* trees  # for each phase, Steiner trees for each vertex of its row and one more
    cdef list first_phases

    def __cinit__(self, int order, int rows, int most_rows, phases, Options options):
        if not (1 <= order <= MOST_SIZE and 0 <= rows <= MOST_ROWS and phases.slots <= MOST_SLOTS
                and len(phases.tables) <= MOST_PHASES):
            raise ValueError("order or width out of range")
        self.order, self.rows, self.most_rows, self.options = order, rows, most_rows, options
        self.slots = phases.slots
        self.confined = (
            options.reach or options.most_perimeter >= 0 or options.most_site_perimeter >= 0)
        self.positions, self.phase_count = len(phases.steps[0]), len(phases.tables)
        self.first_phases = phases.starts
        self.steps = <Step*>malloc(self.phase_count * self.positions * sizeof(Step))
        self.trees = <uint8_t*>calloc(self.trees_at(self.phase_count, 0) + AT_ONCE, 1)
        if self.steps == NULL or self.trees == NULL:
            raise MemoryError()
        for number in range(self.phase_count):
            self.phases[number], self.shifts[number] = phases.tables[number], phases.shifts[number]
            for position in range(self.positions):
                self.steps[number * self.positions + position] = phases.steps[number][position]
        self.lay_out(phases.faces)

    def __dealloc__(self):
        free(self.steps)
        free(self.trees)

    cdef int lay_out(self, faces) except -1:
        """Choose the bits that each field of a state takes in a key. An unused field has none."""
        cdef int[FIELDS] widths
        cdef int i, moves = self.options.moves, planes = (<object>self.slots // 2).bit_length()
        memset(widths, 0, sizeof(widths))
        for i in range(planes):
            widths[PLANES + i] = self.slots
        widths[OCCUPIED], widths[ODD] = self.slots, self.slots * (moves > 1)
        widths[ONCE] = widths[TWICE] = self.slots * self.options.snakes
        widths[FLAGS] = PHASE_AT + (<object>self.phase_count - 1).bit_length()
        widths[TOUCHED + CORNERS], widths[TOUCHED + NEIGHBOURHOODS] = faces
        widths[CYCLES] = max(0, <object>self.options.most_cycles + moves - 1).bit_length()
        widths[HOLES] = 8 * (self.options.most_holes >= 0)
        widths[SITE_PERIMETER] = 9 * (self.options.most_site_perimeter >= 0)
        widths[PERIMETER] = 10 * (self.options.most_perimeter >= 0)
        widths[REACH] = 8 * self.options.reach
        self.layout = layout_for(widths)
        self.words = self.layout.words
        if self.words > MOST_WORDS or self.slots + widths[FLAGS] > 64:
            raise ValueError("width out of range")
        return 0

    cdef inline size_t trees_at(self, int phase, int vertex) noexcept nogil:
        return (phase * (self.slots + 1) + vertex) * trees_size(self.slots, self.rows)

    def grow_trees(self, int phase, const int32_t[:, ::1] links, const uint8_t[::1] walls):
        """Find the Steiner trees of a phase, before the sweep. `links` and `walls` describe the
        graph from the row before that phase on: `rows` + 2 rows of `slots` vertices each."""
        cdef int32_t[2 * MOST_SLOTS] slot_at
        cdef int i, vertex, newer, shift, slots = self.slots
        cdef Future future = Future(
            slots, self.rows, walls.shape[0], 0, self.options.cells_are_edges,
            WALL_SETS + 1 - self.options.moves, links.shape[0], &links[0, 0], &walls[0], slots,
            &slot_at[0], 0, NULL)
        if not 0 <= phase < self.phase_count or walls.shape[0] != (self.rows + 2) * slots:
            raise ValueError("the graph belongs to another strip")
        cdef Costs* scratch = <Costs*>malloc((scratch_size(&future) + future.links) * sizeof(Costs))
        if scratch == NULL:
            raise MemoryError()
        shift = self.shifts[phase]
        future.open = <int32_t*>(scratch + scratch_size(&future))
        for vertex in {self.steps[i].vertex for i in range(self.phase_count * self.positions)
                       if self.phases[i // self.positions].trees == phase}:
            # The slots in use in the row being filled. A stick's later end has one from the start.
            newer = vertex + future.cells_are_edges
            for i in range(slots):
                slot_at[i] = i + shift if newer <= i + shift < slots else -1
                slot_at[slots + i] = i if i < newer else -1
            future.first = slots + vertex
            with nogil:
                find_trees(&future, scratch, self.trees + self.trees_at(phase, vertex))
        free(scratch)

    def starts(self):
        cdef uint64_t[MOST_WORDS + 1] key
        cdef State state
        memset(&state, 0, sizeof(state))
        found = []
        for phase in self.first_phases:
            state.field[FLAGS] = (phase << PHASE_AT | JOINED * (self.options.moves == 1)
                                  | RIGHT * (self.options.width == 0)
                                  | BOTTOM * (not self.options.cells_are_edges))
            to_key(&state, &self.layout, key)
            found.append((tuple([key[i] for i in range(self.words)]), 0))
        return found

    cdef inline bint fill(self, State* state, const Step* step, uint64_t* merged) noexcept nogil:
        """Fill the step's cell and update the statistics. Return whether the state lives.
        `merged` gets the slots of the component that the cell is now in."""
        cdef const Options* options = &self.options
        cdef uint64_t occupied = state.field[OCCUPIED]
        cdef int i, excess
        if step.weight < 0:
            return False
        if options.snakes and not add_degrees(state, step, options.cells_are_edges):
            return False
        # The change in G Q: one new component, less those that it swallows.
        cdef int parts = options.moves * (1 - join(state, step.adds, step.even, step.odd, merged))
        if options.convex and 0 < occupied & low_bits(step.vertex) < bit(step.vertex) >> 1:
            return False
        state.field[FLAGS] |= step.walls
        if options.reach:
            state.field[REACH] = max(state.field[REACH], <uint64_t>step.column)
        if options.most_site_perimeter >= 0:
            state.field[SITE_PERIMETER] += touch(state, step, NEIGHBOURHOODS) - step.weight
        if options.most_perimeter >= 0:
            excess = step.side_excess + gained(occupied, step.side_gains)
            state.field[PERIMETER] += (options.sides - 2) * step.weight - 2 * excess
        if options.most_holes >= 0:
            excess = step.side_excess + gained(occupied, step.side_gains)
            state.field[HOLES] += (parts - excess + (options.sides - 2) * step.weight
                                   - touch(state, step, CORNERS))
            for i in range(6 if options.sides == 6 else 0):
                state.field[HOLES] -= step.triangle_weights[i] * (
                    occupied & step.triangles[i] == 0)
        if options.most_cycles >= 0:
            state.field[CYCLES] += parts + step.excess + gained(occupied, step.gains)
            if state.field[CYCLES] >= <uint64_t>(options.most_cycles + options.moves):
                state.field[CYCLES] = options.most_cycles + options.moves - 1
                return options.saturates
        return True

    cdef inline bint end_row(self, State* state) noexcept nogil:
        """Make a finished row the row before. Return whether the state lives."""
        cdef uint64_t flags = state.field[FLAGS]
        cdef const Phase* phase = &self.phases[flags >> PHASE_AT]
        cdef int i
        if not (phase.may_be_empty or state.field[OCCUPIED] and flags & BOTTOM):
            return False
        if self.options.width and not (phase.may_be_empty or flags & JOINED or state.field[ODD]):
            return False  # past the centre of a half turn, nothing could join the halves
        for i in range(MASKS):
            state.field[i] <<= self.shifts[phase.following]
        for i in range(FACE_KINDS):
            state.field[TOUCHED + i] = permuted(state.field[TOUCHED + i], phase.moves[i])
        state.field[REACH] += phase.drift * self.options.reach
        state.field[FLAGS] = flags & WHOLE | phase.following << PHASE_AT
        if self.phases[phase.following].mirror >= 0:
            self.fold(state, phase.following)
        return True

    cdef void fold(self, State* state, int number) noexcept nogil:
        """Replace a state by its mirror image if that comes first. Their futures are alike."""
        cdef const Phase* phase = &self.phases[number]
        cdef uint64_t flags = state.field[FLAGS]
        cdef State image = state[0]
        cdef int i, shift = self.shifts[number]  # the span may pass 64, but not once that is gone
        for i in range(MASKS):
            if image.field[i]:
                image.field[i] = reverse_bits(image.field[i] >> shift) >> (64 + shift - phase.span)
            if i == OCCUPIED and phase.mirror == number and image.field[i] > state.field[i]:
                return
        for i in range(FACE_KINDS):
            image.field[TOUCHED + i] = permuted(image.field[TOUCHED + i], phase.reflections[i])
        image.field[FLAGS] = (phase.mirror << PHASE_AT | flags & (BOTTOM | JOINED)
                              | RIGHT * (flags & LEFT != 0) | LEFT * (flags & RIGHT != 0))
        relabel(&image, 0, 0)
        i = 0
        while i < FIELDS - 1 and image.field[i] == state.field[i]:
            i += 1
        if phase.mirror != number or image.field[i] < state.field[i]:
            state[0] = image

    cdef inline bint finish(self, State* state, const Step* step, int position, uint64_t merged,
                            uint64_t* key) noexcept nogil:
        """Drop the slots and faces that a step is done with. If the state lives, write its key."""
        cdef uint64_t gone = state.field[OCCUPIED] & step.retires
        cdef uint64_t own_row = state.field[OCCUPIED] & low_bits(step.vertex + 1)
        cdef int i
        if own_row and own_row & ~gone == 0 and not self.options.cells_are_edges:
            gone ^= bit(highest_bit(own_row))  # a row keeps a cell to its end
        if merged or gone:
            if not relabel(state, merged, gone):
                return False
            # Each component is a path, and only two of all their ends may be left behind.
            if self.options.snakes and free_ends(state) < 2 * count_components(state) - 2:
                return False
        for i in range(FACE_KINDS):
            state.field[TOUCHED + i] &= ~step.closes[i]
        if position + 1 == self.positions and not self.end_row(state):
            return False
        to_key(state, &self.layout, key)
        return True

    cdef bint successors(self, int position, const uint64_t* key, uint64_t* keys,
                         int* weights) noexcept nogil:
        cdef State empty, filled
        cdef uint64_t occupied, merged = 0
        from_key(key, &self.layout, &empty)
        filled, occupied = empty, empty.field[OCCUPIED]
        cdef uint64_t phase = empty.field[FLAGS] >> PHASE_AT
        cdef const Step* step = &self.steps[phase * self.positions + position]
        weights[0] = 0 if self.finish(&empty, step, position, 0, keys) else -1
        weights[1] = step.weight if self.fill(&filled, step, &merged) and self.finish(
            &filled, step, position, merged, keys + self.words) else -1
        return position + 1 < self.positions and not occupied & step.retires

    cdef int bound(self, int position, const uint64_t* key, int room, int row, int count,
                   uint8_t* needs) noexcept nogil:
        cdef const Options* options = &self.options
        cdef State state
        cdef Bridges cells
        from_key(key, &self.layout, &state)
        cdef uint64_t flags = state.field[FLAGS]
        cdef uint64_t slots = state.field[OCCUPIED] & ~state.field[TWICE]  # those that may grow
        cdef int i, number = flags >> PHASE_AT, moves = options.moves
        cdef const Phase* phase = &self.phases[number]
        cdef const Step* step = &self.steps[number * self.positions + position]
        if phase.is_seam or slots == 0:
            return self.rough_bound(&state, row, needs)
        cdef int spare = self.spare(&state, slots) if self.confined else 0
        if spare < 0:
            return NEVER
        find_bridges(&state, slots, step, options.pinch, &cells)
        if <int>state.field[HOLES] >= max(0, options.most_holes) + moves * (1 + cells.narrow):
            return NEVER  # too many holes, even if each narrow gap takes one away
        cdef int left = max(0, step.low[cells.slot[0]] - phase.wall + 1) * (flags & LEFT == 0)
        cdef int right = (flags & RIGHT == 0) * max(
            0, options.width - step.high[cells.slot[cells.count - 1]])
        cdef int walls = min(left, right) if moves > 1 and options.width else left + right
        # If the halves of a half turn are still apart, it takes one more stick to join them.
        cdef int apart = (options.width > 0) & (flags & JOINED == 0)
        cdef int joins = options.cells_are_edges * (cells.joins + apart)
        cdef int floor = moves * (cells.bridges + walls + joins) - phase.discount * (
            left + joins > 0)
        if floor > room:
            return floor
        cdef int runs = MOST_ROWS  # the new rows for which the perimeter has room
        if options.straight and options.most_perimeter >= 0:
            runs = spare // (2 * moves) - self.empty_columns(&cells, number, step, flags)
            if runs < 0:
                return NEVER
        # The row being filled is no longer needed once it has a cell.
        cdef int rows = self.rows - row - (state.field[OCCUPIED] & low_bits(
            step.vertex + options.cells_are_edges) != 0)
        if rows <= 0:
            memset(needs, floor, WINDOW)
            return floor
        # For each set of walls that the highest piece touches, the cost of reaching the others.
        cdef int[WALL_SETS] rest = [walls, right, left, 0]
        if moves > 1:  # either wall will do, since the image touches the other
            rest[LEFT], rest[RIGHT], rest[LEFT | RIGHT] = 0, 0, FAR
        cdef Costs costs = climb(&cells, self.trees + self.trees_at(phase.trees, step.vertex) + row,
                                 self.rows, rest)
        for i in range(AT_ONCE):  # the mask leaves only `floor` once no more rows are needed
            costs.cost[i] = max(<uint8_t>floor, <uint8_t>(
                (costs.cost[i] + joins << (moves - 1)) & -(<int8_t>i < <int8_t>rows)))
        memcpy(needs, &costs, WINDOW)
        if rows > runs:
            memset(needs, NEVER, min(<int>WINDOW, rows - runs))
        return floor

    cdef inline int spare(self, const State* state, uint64_t slots) noexcept nogil:
        """What the perimeter may yet gain, if it is carried. Below 0 past any limit on the box."""
        cdef const Options* options = &self.options
        cdef int slack = options.moves * options.slack * popcount(slots)
        if (<int>state.field[REACH] > options.most_reach
                or 0 <= options.most_site_perimeter < <int>state.field[SITE_PERIMETER] - slack):
            return -1
        return max(0, options.most_perimeter) + slack - <int>state.field[PERIMETER]

    cdef inline int empty_columns(self, const Bridges* cells, int phase, const Step* step,
                                  uint64_t flags) noexcept nogil:
        """On a straight grid, how many must yet get a new run of cells, which has two ends."""
        cdef int i, left, right, found = cells.bridges - cells.joins  # a gap weighs one more
        for i in range(cells.count):  # and one more again, if the last cell filled is at its end
            found -= cells.slot[i] + 1 == step.vertex and cells.worth[i] > 0
        left, right = cells.slot[0], cells.slot[cells.count - 1]
        left -= self.shifts[phase] * (left >= step.vertex)
        right = self.options.width - 1 - right + self.shifts[phase] * (right >= step.vertex)
        left, right = left * (flags & LEFT == 0), right * (flags & RIGHT == 0)
        if self.options.moves > 1:  # an image may touch a wall, or pass a mirror's axis
            return max(0, found) + min(left, right)
        return max(0, found) + left + right

    cdef int rough_bound(self, const State* state, int row, uint8_t* needs) noexcept nogil:
        """The bound where columns tell nothing: at a half turn's centre, or with no slot to grow.

        Each later row needs a vertex. With sticks, each join of two components takes a stick, and
        so does joining the halves, though that stick may be its own image.
        """
        cdef int i, floor = 0, moves = self.options.moves
        if self.options.cells_are_edges and state.field[OCCUPIED]:
            floor = moves * (count_components(state) - 1) + (state.field[FLAGS] & JOINED == 0)
        for i in range(WINDOW):
            needs[i] = floor + moves * max(0, self.rows - 1 - row - i)
        return floor

    cdef int64_t ending(self, const uint64_t* key) noexcept nogil:
        """A shape's class holds its cycles, holes, site perimeter, reach and perimeter."""
        cdef State state
        cdef int64_t found = 0
        cdef int i
        if key[0] >> self.slots & WHOLE != WHOLE:
            return -1
        from_key(key, &self.layout, &state)
        if component(&state, first_of(state.field[OCCUPIED])) != state.field[OCCUPIED]:
            return -1
        for i in range(FIELDS - CYCLES):
            found |= state.field[CYCLES + i] << CLASS_BITS * i
        return found

    cdef uint64_t untouched(self, int first, int end) noexcept nogil:
        cdef uint64_t slots = low_bits(self.slots)
        cdef const Step* step
        cdef int number, position
        for number in range(self.phase_count):
            for position in range(first, end if not self.phases[number].is_seam else first):
                step = &self.steps[number * self.positions + position]
                slots &= ~(step.adds | step.retires)
        return slots | (self.layout.places[1].mask & ~<uint64_t>WHOLE) << self.slots
