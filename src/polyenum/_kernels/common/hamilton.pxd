# Whether a connected graph has a path that visits every node once.
#
# A depth-first search that steps first to the node with the fewest exits, which solves most
# graphs with no step back. After the first step back it also checks, at each step, that the
# unvisited nodes still hang together and hold at most one dead end. It keeps its own stack, as a
# path may be a million nodes long.
#
# Cost: linear with no step back, exponential at worst; six ints a node.

from libc.stdint cimport int64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from polyenum._kernels.common.bits cimport is_set


cdef struct PathSearch:
    int size  # the number of nodes
    int degree  # the most links of a node
    const int* links  # `degree` entries a node; `size` stands for no neighbour
    const int64_t* stop  # the control word that ends the run
    int* visited  # has an entry, always set, for the missing neighbour
    int* path  # its nodes so far
    int* tried  # for each step of the path, the set of links already followed
    int* mark  # scratch for the flood: visited or flooded
    int* queue  # scratch for the flood


cdef inline int exits(const PathSearch* walk, int node) noexcept nogil:
    cdef int k, found = 0
    for k in range(walk.degree):
        found += not walk.visited[walk.links[node * walk.degree + k]]
    return found


cdef inline bint can_finish(PathSearch* walk, int head, int remaining) noexcept nogil:
    cdef int k, node, other, done = 0, found = 0, dead_ends = 0, ways
    memcpy(walk.mark, walk.visited, (walk.size + 1) * sizeof(int))
    # The flood starts from one exit alone, since the path cannot come back through its head.
    for k in range(walk.degree):
        node = walk.links[head * walk.degree + k]
        if not found and not walk.mark[node]:
            walk.mark[node], walk.queue[0], found = True, node, 1
    while done < found:
        node = walk.queue[done]
        done += 1
        ways = 0
        for k in range(walk.degree):
            other = walk.links[node * walk.degree + k]
            ways += other == head or not walk.visited[other]
            if not walk.mark[other]:
                walk.mark[other], walk.queue[found] = True, other
                found += 1
        dead_ends += ways < 2
    return found == remaining and dead_ends < 2


cdef inline bint walks_from(PathSearch* walk, int start) noexcept nogil:
    cdef int k, node, best, fewest, step = 0
    cdef bint careful = False
    walk.path[0], walk.tried[0], walk.visited[start] = start, 0, True
    while step >= 0 and not is_set(walk.stop):
        if step == walk.size - 1:
            return True
        best, fewest = -1, walk.degree + 1
        if not careful or can_finish(walk, walk.path[step], walk.size - 1 - step):
            for k in range(walk.degree):
                node = walk.links[walk.path[step] * walk.degree + k]
                if walk.visited[node] or walk.tried[step] >> k & 1:
                    continue
                if exits(walk, node) < fewest:
                    best, fewest = k, exits(walk, node)
        if best < 0:
            walk.visited[walk.path[step]] = False
            step -= 1
            careful = True
        else:
            node = walk.links[walk.path[step] * walk.degree + best]
            walk.tried[step] |= 1U << best
            step += 1
            walk.path[step], walk.tried[step], walk.visited[node] = node, 0, True
    return False


cdef inline bint two_colour(PathSearch* walk, int* colour) noexcept nogil:
    """Colour the nodes 1 and -1 so that links join unlike colours, if that can be done."""
    cdef int k, node, other, done = 0, found = 1
    colour[0], walk.queue[0] = 1, 0
    while done < found:
        node = walk.queue[done]
        done += 1
        for k in range(walk.degree):
            other = walk.links[node * walk.degree + k]
            if other == walk.size:
                continue
            if colour[other] == colour[node]:
                return False
            if colour[other] == 0:
                colour[other], walk.queue[found] = -colour[node], other
                found += 1
    return True


cdef inline bint walks_from_any(PathSearch* walk, int* colour) noexcept nogil:
    cdef int node, leaf = -1, leaves = 0, excess = 0, leaf_colours = 0
    if not two_colour(walk, colour):
        memset(colour, 0, walk.size * sizeof(int))
    for node in range(walk.size):
        excess += colour[node]
        if exits(walk, node) == 1:
            leaf, leaves, leaf_colours = node, leaves + 1, leaf_colours + colour[node]
    # Leaves are ends of the path, and the colours of its two ends add up to twice the excess.
    if leaves > 2 or excess * excess > 1 or (leaves == 2 and leaf_colours != 2 * excess):
        return False
    if leaves:
        return colour[leaf] * excess >= 0 and walks_from(walk, leaf)
    for node in range(walk.size):
        if colour[node] * excess >= 0 and not is_set(walk.stop) and walks_from(walk, node):
            return True
    return False


cdef inline int has_hamiltonian_path(int size, int degree, const int* links,
                                     const int64_t* stop) noexcept nogil:
    """1 or 0, or -1 without memory."""
    cdef size_t room = size + 1
    cdef int* memory = <int*>calloc(6 * room, sizeof(int))
    if memory == NULL:
        return -1
    cdef PathSearch walk = PathSearch(size, degree, links, stop, memory, memory + room,
                                      memory + 2 * room, memory + 3 * room, memory + 4 * room)
    walk.visited[size] = True
    cdef bint found = walks_from_any(&walk, memory + 5 * room)
    free(memory)
    return found
