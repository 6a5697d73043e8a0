# Tells which dark sets are images of each other, so that the top levels of a walk can be merged.
#
# A move is given as a *view*: the linear map from a position to the number of its image. The key of
# a set is the least, over the views, of its sorted numbers less the first. Most views need not be
# tried, since the set's third moment turns with it, and only those that give that vector the least
# number can win.
#
# Cost: a dot product for each view, and a sort for each that ties. Arithmetic on the moment may
# wrap round, as any function of its image will do.

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcmp, memcpy

from polyenum._kernels.sublattice.graph cimport AXES, MOST_DARK, DarkSet, Place, dot


cdef struct Views:
    int count
    const int64_t* maps  # AXES numbers each
    const uint8_t* classes  # by view, the image of each class


cdef inline uint64_t seen_as(const Views* views, int view, const uint64_t* vector) noexcept nogil:
    cdef const uint64_t* row = <const uint64_t*>views.maps + view * AXES
    return (row[0] * vector[0] + row[1] * vector[1] + row[2] * vector[2] + row[3] * vector[3]
            + row[4] * vector[4])


cdef inline void write_view(const Views* views, int view, const DarkSet* dark, int size,
                            int64_t* key) noexcept nogil:
    """The sorted numbers of the cells, from the first. The low byte of each is its class."""
    cdef const Place* place
    cdef int i, j
    cdef int64_t number
    for i in range(size):
        place = &dark.cell[i].place
        j = i
        number = (256 * dot(views.maps + view * AXES, place.position)
                  + views.classes[view * dark.graph.classes + place.cls])
        while j and key[j - 1] > number:
            key[j], j = key[j - 1], j - 1
        key[j] = number
    for i in range(size - 1, -1, -1):
        key[i] -= key[0] & ~255


cdef inline int write_key(const Views* views, const DarkSet* dark, int size,
                          int64_t* key) noexcept nogil:
    """Return how many different images the set has."""
    cdef int64_t[AXES] total = [0, 0, 0, 0, 0]
    cdef uint64_t[AXES] moment = [0, 0, 0, 0, 0]
    cdef int64_t[MOST_DARK] other
    cdef uint64_t far, least = ~<uint64_t>0
    cdef int i, j, axis, verdict, symmetries = 0
    for i in range(size):
        for axis in range(AXES):
            total[axis] += dark.cell[i].place.position[axis]
    for i in range(size):
        far = size * dark.cell[i].norm - 2 * dot(dark.cell[i].place.dual, total)
        for j in range(size):
            far += dark.cell[j].norm
        for axis in range(AXES):
            moment[axis] += far * (size * dark.cell[i].place.position[axis] - total[axis])
    for i in range(views.count):
        least = min(least, seen_as(views, i, moment))
    for i in range(views.count):
        if seen_as(views, i, moment) == least:
            write_view(views, i, dark, size, other)
            verdict = memcmp(other, key, 8 * size) if symmetries else -1
            if verdict < 0:
                memcpy(key, other, 8 * size)
                symmetries = 0
            symmetries += verdict <= 0
    return views.count // symmetries
