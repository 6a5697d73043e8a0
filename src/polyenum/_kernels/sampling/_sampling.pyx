"""Random shapes of any lattice, from the Markov chain of `chain.pxd`."""

from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport calloc, free

from polyenum._kernels.common.bits cimport is_set
from polyenum._kernels.common.constants cimport STOP
from polyenum._kernels.sampling.animal cimport (
    MOST_CELLS,
    MOST_CLASSES,
    MOST_DEGREE,
    MOST_MOVES,
    class_of,
    coordinate,
    key_of,
)
from polyenum._kernels.sampling.chain cimport Sampler, start, cycle


def walk(const int64_t[:, :, ::1] neighbours, const int64_t[:, :, ::1] moves, int kind_count,
         const int64_t[:, ::1] first, uint64_t seed, int cycles, int64_t[:, :, ::1] shapes,
         const int64_t[::1] control):
    """Run one chain from the `first` shape, and fill a row of `shapes` after each so many cycles.

    The last axis of each array is a site. `neighbours` has a row for each class. A row of `moves`
    holds the images of a step along each axis, then of each class's cell. The identity comes first,
    and the first `kind_count` moves are the kind's.
    """
    cdef int i, j, classes = neighbours.shape[0], order = first.shape[0]
    cdef Py_ssize_t row
    if not (2 <= order <= MOST_CELLS and shapes.shape[1] == order
            and classes <= MOST_CLASSES and neighbours.shape[1] <= MOST_DEGREE
            and 1 <= kind_count <= moves.shape[0] <= MOST_MOVES and moves.shape[1] == 3 + classes
            and neighbours.shape[2] == moves.shape[2] == first.shape[1] == shapes.shape[2] == 4):
        raise ValueError("the tables belong to another chain")
    cdef Sampler* chain = <Sampler*>calloc(1, sizeof(Sampler))
    if chain == NULL:
        raise MemoryError()
    with nogil:
        chain.random, chain.move_count, chain.kind_count = seed, moves.shape[0], kind_count
        chain.animal.order, chain.animal.degree = order, neighbours.shape[1]
        for i in range(classes):
            for j in range(chain.animal.degree):
                chain.animal.steps[i][j] = key_of(&neighbours[i, j, 0]) - <uint64_t>i
        for i in range(chain.move_count):
            for j in range(3):
                chain.moves[i].axes[j] = key_of(&moves[i, j, 0])
            for j in range(classes):
                chain.moves[i].cells[j] = key_of(&moves[i, 3 + j, 0])
        for i in range(order):
            chain.kept[i] = key_of(&first[i, 0])
        start(chain)
        for row in range(shapes.shape[0]):
            for _ in range(cycles):
                if is_set(&control[STOP]):
                    break
                cycle(chain)
            for i in range(order):
                for j in range(3):
                    shapes[row, i, j] = coordinate(chain.kept[i], chain.kept[0], j)
                shapes[row, i, 3] = class_of(chain.kept[i])
    free(chain)
