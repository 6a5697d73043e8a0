# A state of the general automaton: which slots are full, how they are joined, and statistics.
#
# Components may cross, so each has a number as its label. Plane i is the mask of the slots whose
# label has bit i set:
#
#     components   a . b c . a c
#     plane 0      1 . 0 0 . 1 0     a is 1 and c is 2
#     plane 1      0 . 0 1 . 0 1     a component of one slot has the label 0
#
# A symmetric shape is swept as its quotient, so a slot stands for a vertex and for its image. A
# slot is *odd* if the component's first vertex is connected to that image, and *even* if to the
# vertex itself. Once some slot would be both, the two halves of the shape are joined.
#
# Invariants, which make equal states equal keys: labels rise with their first slots; the first
# slot of a component is even, and all are once the halves are joined.

from libc.stdint cimport uint64_t
from libc.string cimport memset

from polyenum._kernels.common.bits cimport low_bits, popcount


cdef enum:
    MOST_PLANES = 5
    # The fields. First come the masks of slots.
    OCCUPIED = 0
    ODD = 1
    ONCE = 2  # for snakes: the vertex has at least one neighbour
    TWICE = 3  # it has two
    PLANES = 4
    MASKS = PLANES + MOST_PLANES
    FLAGS = MASKS
    TOUCHED = FLAGS + 1  # two fields: the open faces of each kind that the shape touches
    CYCLES = TOUCHED + 2
    HOLES = CYCLES + 1
    SITE_PERIMETER = HOLES + 1
    REACH = SITE_PERIMETER + 1  # the last column that has been used
    PERIMETER = REACH + 1
    FIELDS = PERIMETER + 1
    # The flags.
    LEFT = 1  # the left wall has been touched
    RIGHT = 2
    BOTTOM = 4  # the first row has been touched
    JOINED = 8  # the two halves are connected, or the shape is not swept as a half
    WHOLE = 15  # all four, as a finished shape has
    PHASE_AT = 4  # the bits from this one up hold the state's phase


cdef struct State:
    uint64_t[FIELDS] field


cdef struct Packed:  # where a field lies in a key
    int field
    int word
    int shift
    uint64_t mask


cdef struct KeyLayout:
    int words
    int count  # of the fields that are in use
    Packed[FIELDS] places


cdef inline KeyLayout layout_for(const int* widths) noexcept nogil:
    """Put each field in the first word with room. The first word has OCCUPIED, then FLAGS."""
    cdef KeyLayout layout
    cdef int[FIELDS] used
    cdef int i, field, word
    memset(used, 0, sizeof(used))
    layout.words, layout.count = 1, 0
    for i in range(FIELDS):
        field, word = FLAGS if i == 1 else 1 if i == FLAGS else i, 0
        if widths[field]:
            while used[word] + widths[field] > 64:
                word += 1
            layout.places[layout.count] = Packed(field, word, used[word], low_bits(widths[field]))
            layout.count += 1
            layout.words = max(layout.words, word + 1)
            used[word] += widths[field]
    return layout


cdef inline void to_key(const State* state, const KeyLayout* layout, uint64_t* key) noexcept nogil:
    cdef int i
    key[0] = key[1] = 0
    for i in range(2, layout.words):
        key[i] = 0
    for i in range(layout.count):
        key[layout.places[i].word] |= state.field[layout.places[i].field] << (
            layout.places[i].shift)


cdef inline void from_key(const uint64_t* key, const KeyLayout* layout,
                          State* state) noexcept nogil:
    cdef const Packed* place
    cdef int i
    for i in range(FIELDS):
        state.field[i] = 0
    for i in range(layout.count):
        place = &layout.places[i]
        state.field[place.field] = key[place.word] >> place.shift & place.mask


cdef inline uint64_t labelled(const State* state) noexcept nogil:
    cdef uint64_t slots = 0
    cdef int i
    for i in range(MOST_PLANES):
        slots |= state.field[PLANES + i]
    return slots


cdef inline uint64_t first_of(uint64_t slots) noexcept nogil:
    return slots & (~slots + 1)


cdef inline uint64_t component(const State* state, uint64_t slot) noexcept nogil:
    """The slots that are joined to a full one, which is given as its bit."""
    cdef uint64_t plane, alike = labelled(state)
    cdef int i
    for i in range(MOST_PLANES):
        plane = state.field[PLANES + i]
        alike &= plane ^ -<uint64_t>(plane & slot == 0)
    return alike | slot


cdef inline int count_components(const State* state) noexcept nogil:
    cdef uint64_t rest = labelled(state)
    cdef int count = popcount(state.field[OCCUPIED] & ~rest)
    while rest:
        rest &= ~component(state, first_of(rest))
        count += 1
    return count


cdef inline bint relabel(State* state, uint64_t merged, uint64_t gone) noexcept nogil:
    """Make the `merged` slots one component, and empty the slots that are `gone`. Return False if
    a component loses its last slot, since it could then never be joined to the rest."""
    cdef uint64_t[MOST_PLANES] planes = [0, 0, 0, 0, 0]
    cdef uint64_t first, own, label = 0, odd = state.field[ODD], unseen = labelled(state) | merged
    cdef uint64_t lost = state.field[OCCUPIED] & gone & ~unseen
    cdef int i
    while unseen & ~gone:
        first = first_of(unseen & ~gone)
        own = merged if merged & first else component(state, first)
        unseen &= ~own
        own &= ~gone & -<uint64_t>(own & ~gone != first)
        label += own != 0
        odd ^= own & -<uint64_t>(odd & first != 0)
        for i in range(MOST_PLANES):
            planes[i] |= own & -(label >> i & 1)
    for i in range(MOST_PLANES):
        state.field[PLANES + i] = planes[i]
    state.field[ODD] = 0 if state.field[FLAGS] & JOINED else odd & labelled(state)
    state.field[OCCUPIED] &= ~gone
    state.field[ONCE] &= ~gone
    state.field[TWICE] &= ~gone
    return lost | unseen == 0


cdef inline int join(State* state, uint64_t adds, uint64_t even, uint64_t odd,
                     uint64_t* merged) noexcept nogil:
    """Fill `adds`, and write all that they connect to `merged`. Return the components that met."""
    cdef uint64_t own, agree, differ, occupied = state.field[OCCUPIED]
    cdef uint64_t rest = occupied & (even | odd), flipped = state.field[ODD]
    cdef bint closes = adds & even & odd != 0
    cdef int count = 0
    agree, differ = even & ~flipped | odd & flipped, even & flipped | odd & ~flipped
    merged[0] = adds
    while rest:
        own = component(state, first_of(rest))
        rest &= ~own
        merged[0] |= own
        closes |= (own & agree != 0) & (own & differ != 0)
        flipped ^= own & -<uint64_t>(own & differ != 0)
        count += 1
    state.field[ODD] = flipped | adds & odd & ~occupied
    state.field[OCCUPIED] |= adds
    state.field[FLAGS] |= JOINED * closes
    return count
