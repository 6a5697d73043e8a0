# A lattice as the kernel sees it, and a shape on it.
#
# Everything here is a table made by lattices/tables.py. A site is (x, y, z, class), and a link is
# the steps from a site to another and that one's class. Each class has several lists of links: to
# its neighbours, to the cells across its sides, to those it crosses, and to those around each of
# its vertices that come earlier in a record.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from polyenum._kernels.common.bits cimport low_bits, lowest_bit
from polyenum._kernels.common.constants cimport HEADER
from polyenum._kernels.common.record cimport Box, read_box


cdef enum:
    MOST_CLASSES = 64
    MOST_LINKS = 32  # to neighbours; the other lists have any length
    MOST_MOVES = 48
    MOST_SUBGROUPS = 16
    MOST_VERTICES = 32
    # The lists of links.
    NEIGHBOURS = 0
    SIDES = 1
    CROSSINGS = 2
    AROUND = 3
    LISTS = AROUND + MOST_VERTICES


cdef struct Site:
    int x
    int y
    int z
    int cls


ctypedef const Site* Links


cdef struct Move:
    int[3][3] linear  # acts on x, y and z
    Site[MOST_CLASSES] image  # of each class's cell at the origin
    bint mirrors  # it reverses orientation


cdef struct Subgroup:
    uint64_t moves  # a bit for each of the lattice's
    int symmetry  # the number of its class


cdef struct Lattice:
    int classes  # of cells, which differ by more than a translation
    bint leans  # a site is the square in column 2 x + y + class, as on a chessboard
    bint is_solid  # some side leads out of the plane
    int degree  # the most neighbours of a cell
    int moves  # in its full group
    int[MOST_CLASSES] vertices  # of a cell; 2 for a stick
    int[MOST_CLASSES] sides  # of a cell, shared or bare
    int[MOST_CLASSES] diagonal  # whether the class is a diagonal stick
    int[MOST_CLASSES][LISTS] lengths  # of the lists of links
    Links[MOST_CLASSES][LISTS] links  # from each class's cell at the origin
    Move[MOST_MOVES] move
    int subgroups  # all of them, or none if their classes have no names
    Subgroup[MOST_SUBGROUPS] subgroup


cdef struct Polyform:
    const Lattice* lattice
    Box box  # of its record
    int size  # the number of cells
    const uint8_t* bits  # of its record
    Site* sites  # in the order of their bits
    const int64_t* stop  # polled by properties that search


cdef inline Site as_site(site) except *:
    return Site(site[0], site[1], site[2], site[3])


cdef inline Site follow(Site site, Site link) noexcept nogil:
    return Site(site.x + link.x, site.y + link.y, site.z + link.z, link.cls)


cdef inline Site moved(const Move* move, Site site) noexcept nogil:
    cdef int[3] steps
    cdef int axis
    for axis in range(3):
        steps[axis] = (move.linear[axis][0] * site.x + move.linear[axis][1] * site.y
                       + move.linear[axis][2] * site.z)
    return follow(Site(steps[0], steps[1], steps[2], 0), move.image[site.cls])


cdef inline int index_of(const Polyform* form, Site site) noexcept nogil:
    """The bit of a site that holds a cell, or -1."""
    if not (0 <= site.x < form.box.width and 0 <= site.y < form.box.height
            and 0 <= site.z < form.box.depth):
        return -1
    cdef int place = (site.z * form.box.height + site.y) * form.box.width + site.x
    cdef int index = place * form.lattice.classes + site.cls
    return index if form.bits[index >> 3] >> (index & 7) & 1 else -1


cdef inline int count_links(const Polyform* form, Site site, int which) noexcept nogil:
    cdef int k, found = 0
    for k in range(form.lattice.lengths[site.cls][which]):
        found += index_of(form, follow(site, form.lattice.links[site.cls][which][k])) >= 0
    return found


cdef inline int sites_in_box(const Polyform* form) noexcept nogil:
    return form.box.width * form.box.height * form.box.depth * form.lattice.classes


cdef inline void read_polyform(Polyform* form, const uint8_t* record) noexcept nogil:
    """`sites` must have room for every bit that is set."""
    cdef int byte, rest, index, place
    form.box, form.bits, form.size = read_box(record), record + HEADER, 0
    cdef int total = sites_in_box(form), width = form.box.width, height = form.box.height
    for byte in range((total + 7) >> 3):
        rest = form.bits[byte] & low_bits(total - 8 * byte)
        while rest:
            index = 8 * byte + lowest_bit(rest)
            rest &= rest - 1
            place = index // form.lattice.classes
            form.sites[form.size] = Site(place % width, place // width % height,
                                         place // width // height, index % form.lattice.classes)
            form.size += 1
