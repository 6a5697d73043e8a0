# A Markov chain on the shapes of one order. docs/algorithms.md argues its detailed balance.
#
# A step moves one cell, or cuts off a branch and joins it elsewhere. Steps keep the uniform
# distribution on fixed shapes. A *cycle* is as many steps as there are cells, and is then kept or
# undone so as to weigh each shape by its symmetries, which makes the shapes of a kind uniform.
#
# A class with fewer neighbours than the most is padded with steps to the cell itself. Those are
# refused, so every link is proposed with the same chance.
#
# Invariant: the shape is connected. Every limit on a step's effort is drawn without looking at the
# shape, or is the same for the step that undoes it.
#
# Cost: a cycle of n cells takes time of the order of n ** 1.5.

from libc.math cimport sqrt
from libc.stdint cimport int16_t, uint64_t
from libc.string cimport memcpy

from polyenum._kernels.sampling.animal cimport (
    MOST_CELLS,
    MOST_DEGREE,
    MOST_MOVES,
    NONE,
    Animal,
    Move,
    beside,
    cell_at,
    class_of,
    image,
    load,
    shift_cell,
    symmetries,
)

cdef enum:
    TRIES = 8  # places that are tried for a branch, for each of its cells to the power 1.5


cdef struct Flood:
    int size
    uint64_t stamp  # marks the cells that this flood has reached
    uint64_t[MOST_CELLS] marks
    int16_t[MOST_CELLS] cells


cdef struct Sampler:
    Animal animal
    uint64_t random
    int move_count
    int kind_count  # the kind's moves come first, and the identity first of all
    Move[MOST_MOVES] moves
    Flood branch
    Flood probe
    uint64_t[MOST_CELLS] places  # for the cells of `probe`
    uint64_t[MOST_CELLS] kept  # the keys before this cycle
    int weight  # the symmetries of `kept`


cdef inline int below(Sampler* chain, int limit) noexcept nogil:
    """A random number, by Steele, Lea and Flood's SplitMix64."""
    chain.random += 0x9E3779B97F4A7C15ULL
    cdef uint64_t bits = chain.random
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL
    return <int>((bits >> 16) * <uint64_t>limit >> 48)


cdef inline bint has(const Flood* flood, int cell) noexcept nogil:
    return flood.marks[cell] == flood.stamp


cdef inline void add(Flood* flood, int cell) noexcept nogil:
    flood.marks[cell] = flood.stamp
    flood.cells[flood.size] = cell
    flood.size += 1


cdef inline void begin(Flood* flood, int cell) noexcept nogil:
    flood.stamp += 1
    flood.size = 0
    add(flood, cell)


cdef inline void spread(const Animal* animal, Flood* flood, int index, int barred) noexcept nogil:
    """Add the neighbours of one of a flood's cells."""
    cdef uint64_t key = animal.keys[flood.cells[index]]
    cdef int direction, cell
    for direction in range(animal.degree):
        cell = cell_at(animal, beside(animal, key, direction))
        if cell != NONE and cell != barred and not has(flood, cell):
            add(flood, cell)


cdef inline int contacts(const Animal* animal, uint64_t key, int barred, int* found) noexcept nogil:
    cdef int direction, cell, count = 0
    for direction in range(animal.degree):
        cell = cell_at(animal, beside(animal, key, direction))
        if cell != NONE and cell != barred:
            found[count] = cell
            count += 1
    return count


cdef inline bint are_joined(Sampler* chain, const int* cells, int count, int barred,
                            int effort) noexcept nogil:
    """Whether a flood from the first cell reaches the others within so many cells."""
    cdef int i, index = 0
    begin(&chain.probe, cells[0])
    for i in range(1, count):
        while not has(&chain.probe, cells[i]):
            if index == chain.probe.size or index == effort:
                return False
            spread(&chain.animal, &chain.probe, index, barred)
            index += 1
    return True


cdef inline void move_cell(Sampler* chain) noexcept nogil:
    cdef Animal* animal = &chain.animal
    cdef int[MOST_DEGREE] old, new
    cdef int cell = below(chain, animal.order)
    cdef int host = below(chain, animal.order)
    cdef uint64_t key = beside(animal, animal.keys[host], below(chain, animal.degree))
    if host == cell or cell_at(animal, key) != NONE:
        return
    cdef int before = contacts(animal, animal.keys[cell], cell, old)
    cdef int after = contacts(animal, key, cell, new)
    if below(chain, after) >= before:  # a site is proposed once by each of its neighbours
        return
    # The first test shows that the rest is connected. The second is the first of the way back.
    cdef int effort = 4 * animal.order // (1 + below(chain, animal.order))
    if are_joined(chain, old, before, cell, effort) and are_joined(chain, new, after, cell, effort):
        shift_cell(animal, cell, key)


cdef inline bint is_clear(const Sampler* chain, uint64_t key, int host) noexcept nogil:
    """Whether a site is off the trunk, and touches no cell of it but the host."""
    cdef int direction, cell = cell_at(&chain.animal, key)
    if cell != NONE and not has(&chain.branch, cell):
        return False
    for direction in range(chain.animal.degree):
        cell = cell_at(&chain.animal, beside(&chain.animal, key, direction))
        if cell != NONE and cell != host and not has(&chain.branch, cell):
            return False
    return True


cdef inline bint join(Sampler* chain, int joint) noexcept nogil:
    """Try one place for the branch that hangs from a joint, and return whether it went there."""
    cdef Animal* animal = &chain.animal
    cdef int index = 0, host = below(chain, animal.order)
    cdef uint64_t key = beside(animal, animal.keys[host], below(chain, animal.degree))
    if has(&chain.branch, host) or not is_clear(chain, key, host):
        return False
    cdef int root = chain.branch.cells[below(chain, chain.branch.size)]
    cdef const Move* move = &chain.moves[below(chain, chain.move_count)]
    cdef uint64_t anchor = animal.keys[root]
    cdef uint64_t slide = key - image(move, anchor, anchor)
    if class_of(slide):  # the root is of another class than the site
        return False
    begin(&chain.probe, root)  # outwards from the root, since most clashes are near it
    while index < chain.probe.size:
        chain.places[index] = image(move, animal.keys[chain.probe.cells[index]], anchor) + slide
        if index and not is_clear(chain, chain.places[index], host):
            return False
        spread(animal, &chain.probe, index, joint)
        index += 1
    for index in range(chain.probe.size):
        shift_cell(animal, chain.probe.cells[index], chain.places[index])
    return True


cdef inline void move_branch(Sampler* chain) noexcept nogil:
    cdef Animal* animal = &chain.animal
    cdef int index = 0, joint = below(chain, animal.order)
    cdef int root = cell_at(animal, beside(animal, animal.keys[joint], below(chain, animal.degree)))
    if root == NONE or root == joint:
        return
    # A limit of s cells has a chance of about 2 / sqrt(s), so that each scale gets its turn.
    cdef int most = 2 * animal.order // (1 + below(chain, animal.order))
    most = min(most * most, animal.order // 2)
    begin(&chain.branch, root)
    while index < chain.branch.size:
        spread(animal, &chain.branch, index, joint)
        if chain.branch.size > most:
            return
        index += 1
    for _ in range(TRIES * chain.branch.size * <int>sqrt(chain.branch.size)):
        if join(chain, joint):
            return


cdef inline void start(Sampler* chain) noexcept nogil:
    """From the shape in `kept`."""
    load(&chain.animal, chain.kept)
    chain.weight = symmetries(&chain.animal, chain.moves, chain.kind_count)


cdef inline void cycle(Sampler* chain) noexcept nogil:
    for _ in range(chain.animal.order):
        if below(chain, 2):
            move_cell(chain)
        else:
            move_branch(chain)
    cdef int weight = symmetries(&chain.animal, chain.moves, chain.kind_count)
    if below(chain, chain.weight) < weight:
        chain.weight = weight
        memcpy(chain.kept, chain.animal.keys, chain.animal.order * sizeof(uint64_t))
    else:
        load(&chain.animal, chain.kept)
