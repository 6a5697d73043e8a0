# The ways to join a set of dark cells by light ones, as a polynomial.
#
# The coefficient of x^m y^c counts the ways that use m light cells and make c cycles. A light cell
# that touches only one dark cell joins nothing. Those are just counted, as *singles*, and each
# stands for a factor 1 + x that is applied later.
#
#     a A b      The dark cells A and B share the light cells b and c. At least one of those must
#       c B d    be there, so the polynomial is 2 x + x^2 y. The rest, such as a and d, are singles.
#
# Dark cells are retired from the last to the first. A *state* is a partition of those that are
# left, into the parts joined so far, and each has a polynomial. Every light cell is decided just
# before the last dark cell that it touches retires, which must by then be joined to an earlier
# one. Among sticks, a light vertex takes any set of its sticks. Under a group, a whole orbit of
# light cells is decided at once.
#
# With no group, the work often ends early: if the retired cells hang from single cells of the
# rest, which are an ancestor in the walk, the rest just brings that ancestor's polynomial.
#
# Invariant: a partition has a nibble for each cell, which holds the least label of its part.
#
# Cost: states times light cells that join, each a pass over a polynomial. The walk adds cells of
# least degree, so this order of retiring leaves only a few states. Arithmetic is modulo 2^64.

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy, memset

from polyenum._kernels.common.bits cimport lowest_bit
from polyenum._kernels.common.budget cimport Block, Budget, reserve
from polyenum._kernels.sublattice.graph cimport (
    MASK, MOST_DARK, MOST_LINKS, MOST_MOVES, DarkSet, Graph, Place, is_single,
)


cdef struct Polynomial:
    uint64_t* terms  # a row for each power of y
    int width  # the powers of x that are kept
    int rows
    int least  # no lower power of x occurs
    int singles  # that are orbits of one cell


cdef struct States:
    Block partitions
    Block terms
    int count


cdef struct Light:  # an orbit of light cells
    uint32_t mask  # the dark cells that its first touches
    int size
    uint64_t moves  # one that takes the first to each of the others
    uint64_t staying  # those that leave the first where it is, less the identity


cdef struct Joiner:
    bint of_sticks
    bint has_cycles  # y is carried; if not, it is 1
    Budget budget
    States[2] states
    int width
    int rows


cdef inline uint64_t merged(uint64_t partition, uint32_t mask, int* cycles) noexcept nogil:
    """The partition with the parts of some cells made one."""
    cdef uint64_t differs, ones = 0x1111111111111111ULL, sevens = 0x7777777777777777ULL
    cdef uint32_t parts = 0, part
    while mask:
        part = 1 << (partition >> 4 * lowest_bit(mask) & 15)
        cycles[0] += parts & part != 0
        parts, mask = parts | part, mask & (mask - 1)
    cdef int least = lowest_bit(parts)
    parts &= parts - 1
    while parts:
        differs = partition ^ lowest_bit(parts) * ones
        differs |= (differs & sevens) + sevens
        partition ^= (~differs >> 3 & ones) * (lowest_bit(parts) ^ least)
        parts &= parts - 1
    return partition


cdef inline uint32_t image_of(const DarkSet* dark, int move, uint32_t mask) noexcept nogil:
    cdef uint32_t image = 0
    while mask:
        image |= 1 << dark.image[move][lowest_bit(mask)]
        mask &= mask - 1
    return image


cdef inline void send(Joiner* joiner, States* states, uint64_t partition, int retiring,
                      const uint64_t* terms, int lights, int cycles) noexcept nogil:
    """Add x^lights y^cycles times a polynomial to a state, after retiring a cell unless it is 0."""
    cdef int i = 0, row, width = joiner.width, area = width * joiner.rows
    cdef uint64_t* partitions = <uint64_t*>states.partitions.data
    cdef uint64_t* target
    if retiring:
        if partition >> 4 * retiring == <uint64_t>retiring:
            return  # its part would be cut off
        partition &= (<uint64_t>1 << 4 * retiring) - 1
    if cycles >= joiner.rows:
        return
    while i < states.count and partitions[i] != partition:
        i += 1
    if i == states.count:
        if not (reserve(&joiner.budget, &states.partitions, 8 * (i + 1))
                and reserve(&joiner.budget, &states.terms, 8 * <size_t>area * (i + 1))):
            return
        (<uint64_t*>states.partitions.data)[i], states.count = partition, i + 1
        memset(<uint64_t*>states.terms.data + i * area, 0, 8 * area)
    target = <uint64_t*>states.terms.data + i * area + cycles * width + lights
    for row in range(joiner.rows - cycles):
        for i in range(row * width, row * width + width - lights):
            target[i] += terms[i]


cdef inline void take_light(Joiner* joiner, const DarkSet* dark, States* states, uint64_t partition,
                            int retiring, const uint64_t* terms, const Light* light,
                            uint32_t joined) noexcept nogil:
    """Send a state on with the light orbit present, and its first cell joined to some dark ones."""
    cdef uint64_t moves = light.staying
    cdef int cycles = 0
    while moves:
        if image_of(dark, lowest_bit(moves), joined) != joined:
            return
        moves &= moves - 1
    partition, moves = merged(partition, joined, &cycles), light.moves
    while moves:
        partition = merged(partition, image_of(dark, lowest_bit(moves), joined), &cycles)
        moves &= moves - 1
    send(joiner, states, partition, retiring, terms, light.size, cycles * joiner.has_cycles)


cdef inline void decide(Joiner* joiner, const DarkSet* dark, const Light* light,
                        int retiring) noexcept nogil:
    """One step for all states. `light` may be NULL."""
    cdef States old = joiner.states[0]
    cdef States* new = &joiner.states[1]
    cdef const uint64_t* terms
    cdef uint64_t partition
    cdef uint32_t joined
    cdef int i
    new.count = 0
    for i in range(old.count):
        partition = (<uint64_t*>old.partitions.data)[i]
        terms = <uint64_t*>old.terms.data + i * joiner.width * joiner.rows
        send(joiner, new, partition, retiring, terms, 0, 0)
        joined = light.mask if light != NULL else 0
        while joined:
            take_light(joiner, dark, new, partition, retiring, terms, light, joined)
            joined = (joined - 1) & light.mask if joiner.of_sticks else 0
    joiner.states[0], joiner.states[1] = new[0], old


cdef inline Py_ssize_t light_site(const DarkSet* dark, int label, int link) noexcept nogil:
    cdef const Graph* graph = dark.graph
    cdef const Place* place = &dark.cell[label].place
    return place.site + graph.links[place.cls * graph.degree + link]


cdef inline bint find_light(const DarkSet* dark, int label, int link, Light* light) noexcept nogil:
    """Describe the orbit of a cell's neighbour. False if it is decided at another cell or link."""
    cdef const Graph* graph = dark.graph
    cdef Py_ssize_t cls = dark.cell[label].place.cls
    cdef Py_ssize_t[MOST_MOVES] sites
    cdef int move, other, i
    sites[0] = light_site(dark, label, link)
    light[0] = Light(dark.grid[sites[0]] & MASK, 1, 0, 0)
    if light.mask >> label != 1:
        return False
    for move in range(1, graph.moves):
        i = graph.link_images[(move * graph.classes + cls) * graph.degree + link]
        sites[light.size] = light_site(dark, dark.image[move][label], i)
        other = (dark.grid[sites[light.size]] & MASK) >> label
        if other > 1 or (other and sites[light.size] < sites[0]):
            return False
        i = 0
        while sites[i] != sites[light.size]:
            i += 1
        light.staying |= <uint64_t>(i == 0) << move
        light.moves |= <uint64_t>(i == light.size) << move
        light.size += i == light.size
    return True


cdef inline void find_least(Polynomial* out) noexcept nogil:
    cdef int row
    out.least = 0
    while out.least < out.width:
        for row in range(out.rows):
            if out.terms[row * out.width + out.least]:
                return
        out.least += 1


cdef inline void multiply(Polynomial* out, const uint64_t* terms,
                          const Polynomial* other) noexcept nogil:
    """Add a product. `terms` has the width and rows of `out`, and `other` at least that width."""
    cdef int row, i, other_row, j
    cdef uint64_t term
    cdef uint64_t* target
    for row in range(out.rows):
        for i in range(out.width - other.least):
            term = terms[row * out.width + i]
            for other_row in range(min(other.rows, out.rows - row) if term else 0):
                target = out.terms + (row + other_row) * out.width + i
                for j in range(other.least, out.width - i):
                    target[j] += term * other.terms[other_row * other.width + j]


cdef inline uint64_t apart(int size) noexcept nogil:
    """The partition in which no two cells are joined."""
    return 0xFEDCBA9876543210ULL & ~<uint64_t>0 >> (64 - 4 * size)


cdef inline void join(Joiner* joiner, const DarkSet* dark, int size, Polynomial* out,
                      const Polynomial** ancestors) noexcept nogil:
    """Fill a polynomial whose width and rows are set. It is 0 if the budget has failed.

    `ancestors` has those of the first so many cells, or is NULL if there is a group. Without a
    group the singles are left to the caller.
    """
    cdef Light[MOST_LINKS + 1] lights
    cdef int[MOST_DARK * MOST_LINKS] single_orbits
    cdef States* states = &joiner.states[0]
    cdef uint32_t seconds = 0  # for each decided light cell, its dark ones but the first
    cdef int label, link, count, i, row, orbits = 0, area = out.width * out.rows
    joiner.width, joiner.rows, states.count = out.width, out.rows, 0
    memset(out.terms, 0, 8 * area)
    out.terms[0] = 1
    send(joiner, states, apart(size), 0, out.terms, 0, 0)
    out.terms[0] = 0
    for label in range(size - 1, -1, -1):
        count = 0
        for link in range(dark.graph.degrees[dark.cell[label].place.cls]):
            if ancestors != NULL:
                lights[count] = Light(dark.grid[light_site(dark, label, link)] & MASK, 1, 0, 0)
                count += (lights[count].mask >> label == 1) & (lights[count].mask != 1U << label)
            elif find_light(dark, label, link, &lights[count]):
                single_orbits[orbits] = lights[count].size
                orbits += is_single(lights[count].mask)
                count += not is_single(lights[count].mask)
        for i in range(count):
            decide(joiner, dark, &lights[i], label if i == count - 1 else 0)
            seconds |= lights[i].mask & (lights[i].mask - 1)
        if count == 0 and label:
            decide(joiner, dark, NULL, label)
        if (ancestors != NULL and label and seconds & ((1 << label) - 1) == 0 and states.count == 1
                and (<uint64_t*>states.partitions.data)[0] == apart(label)):
            multiply(out, <uint64_t*>states.terms.data, ancestors[label])
            find_least(out)
            return
    if states.count:
        memcpy(out.terms, states.terms.data, 8 * area)
    find_least(out)
    if ancestors == NULL:
        out.singles = 0
    for count in single_orbits[:orbits]:
        out.singles += count == 1
        for row in range(out.rows if count > 1 else 0):  # a factor 1 + x^count
            for i in range(out.width - 1, out.least + count - 1, -1):
                out.terms[row * out.width + i] += out.terms[row * out.width + i - count]
