# A shape of any lattice that changes in place, with its cells in a hash table.
#
# A site is one number, its *key*: six bits of class, then 16 bits for each of x, y and z, added
# with carries, modulo 2 ** 64. So a translation is an addition, and a shape may drift for ever.
#
# Invariant: the sites that are compared lie within 2 ** 15 steps, so equal keys are equal sites.
#
# Cost: a look-up takes constant time, and the memory is the same for every shape.

from libc.stdint cimport int16_t, int64_t, uint64_t
from libc.string cimport memset

cdef enum:
    MOST_CELLS = 2048
    CLASS_BITS = 6
    MOST_CLASSES = 1 << CLASS_BITS
    MOST_DEGREE = 32
    MOST_MOVES = 48
    SLOTS_A_CELL = 16
    NONE = -1


cdef struct Move:
    uint64_t[3] axes  # the image of a step along each axis
    uint64_t[MOST_CLASSES] cells  # the image of each class's cell at the origin


cdef struct Animal:
    int order
    int degree
    int shift  # from a hash to a slot
    uint64_t[MOST_CLASSES][MOST_DEGREE] steps  # from a key to its neighbours'; 0 pads
    uint64_t[MOST_CELLS] keys
    int16_t[MOST_CELLS] following  # the next cell in the same slot
    int16_t[MOST_CELLS * SLOTS_A_CELL] slots


cdef inline uint64_t key_of(const int64_t* site) noexcept nogil:
    cdef uint64_t place = <uint64_t>site[0] + (<uint64_t>site[1] << 16) + (<uint64_t>site[2] << 32)
    return (place << CLASS_BITS) + <uint64_t>site[3]


cdef inline uint64_t class_of(uint64_t key) noexcept nogil:
    return key & (MOST_CLASSES - 1)


cdef inline int64_t coordinate(uint64_t key, uint64_t anchor, int axis) noexcept nogil:
    """How far one site lies past another along an axis."""
    cdef uint64_t biased = key - (anchor - class_of(anchor)) + (0x800080008000ULL << CLASS_BITS)
    return <int64_t>(biased >> (CLASS_BITS + 16 * axis) & 0xFFFF) - 0x8000


cdef inline uint64_t image(const Move* move, uint64_t key, uint64_t anchor) noexcept nogil:
    """Of a site under a move, once the anchor has been slid to the origin."""
    cdef uint64_t result = move.cells[class_of(key)]
    cdef int axis
    for axis in range(3):
        result += <uint64_t>coordinate(key, anchor, axis) * move.axes[axis]
    return result


cdef inline uint64_t beside(const Animal* animal, uint64_t key, int direction) noexcept nogil:
    return key + animal.steps[class_of(key)][direction]


cdef inline size_t slot_of(const Animal* animal, uint64_t key) noexcept nogil:
    # The multiplier spreads classes by the square root of 2, and steps by the golden ratio.
    return (key * 0x69E3779B97F4A7C1ULL) >> animal.shift


cdef inline int cell_at(const Animal* animal, uint64_t key) noexcept nogil:
    cdef int cell = animal.slots[slot_of(animal, key)]
    while cell != NONE and animal.keys[cell] != key:
        cell = animal.following[cell]
    return cell


cdef inline void put(Animal* animal, int cell, uint64_t key) noexcept nogil:
    cdef int16_t* slot = &animal.slots[slot_of(animal, key)]
    animal.keys[cell] = key
    animal.following[cell] = slot[0]
    slot[0] = cell


cdef inline void shift_cell(Animal* animal, int cell, uint64_t key) noexcept nogil:
    cdef int16_t* link = &animal.slots[slot_of(animal, animal.keys[cell])]
    while link[0] != cell:
        link = &animal.following[link[0]]
    link[0] = animal.following[cell]
    put(animal, cell, key)


cdef inline void load(Animal* animal, const uint64_t* keys) noexcept nogil:
    cdef int cell, bits = 1
    while 1 << bits < animal.order * SLOTS_A_CELL:
        bits += 1
    animal.shift = 64 - bits
    memset(animal.slots, NONE, sizeof(int16_t) << bits)
    for cell in range(animal.order):
        put(animal, cell, keys[cell])


cdef inline uint64_t first_image(const Animal* animal, const Move* move) noexcept nogil:
    """The first site of the shape's image, in an order that translation keeps."""
    cdef uint64_t key, first = image(move, animal.keys[0], animal.keys[0])
    cdef int cell
    for cell in range(1, animal.order):
        key = image(move, animal.keys[cell], animal.keys[0])
        if (key - first) >> 63:
            first = key
    return first


cdef inline int symmetries(const Animal* animal, const Move* moves, int count) noexcept nogil:
    """How many of some moves, of which the first is the identity, only translate the shape."""
    cdef uint64_t slide, anchor = animal.keys[0]
    cdef uint64_t first = first_image(animal, moves) + (anchor - class_of(anchor))
    cdef int number, cell, found = 1
    for number in range(1, count):
        slide = first - first_image(animal, moves + number)
        if class_of(slide):
            continue
        for cell in range(animal.order):
            if cell_at(animal, image(moves + number, animal.keys[cell], anchor) + slide) == NONE:
                break
        else:
            found += 1
    return found
