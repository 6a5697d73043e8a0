# The properties of a shape on any lattice: a function for each row of _properties/table.py that
# applies. Each returns a number from 0 up, or -1 if it ran out of memory.
#
# Cost: linear in the cells, for each link or move, except for is_traversable, which searches.

from libc.limits cimport INT_MAX, INT_MIN
from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free, malloc

from polyenum._kernels.common.collector cimport Measure
from polyenum._kernels.common.hamilton cimport has_hamiltonian_path
from polyenum._kernels.general.lattice cimport (
    AROUND, CROSSINGS, NEIGHBOURS, SIDES, Lattice, Move, Polyform, Site, count_links, follow,
    index_of, moved, sites_in_box,
)


cdef inline bint of_sticks(const Polyform* form) noexcept nogil:
    return form.lattice.vertices[0] == 2


cdef inline int total_links(const Polyform* form, int which) noexcept nogil:
    cdef int i, found = 0
    for i in range(form.size):
        found += count_links(form, form.sites[i], which)
    return found


cdef inline int most_links(const Polyform* form, int which) noexcept nogil:
    cdef int i, found = 0
    for i in range(form.size):
        found = max(found, count_links(form, form.sites[i], which))
    return found


cdef inline int count_vertices(const Polyform* form) noexcept nogil:
    # A vertex is counted by the first cell that has it.
    cdef int i, vertex, found = 0
    for i in range(form.size):
        for vertex in range(form.lattice.vertices[form.sites[i].cls]):
            found += count_links(form, form.sites[i], AROUND + vertex) == 0
    return found


cdef inline bint is_symmetry(const Polyform* form, const Move* move) noexcept nogil:
    cdef Site site, least = Site(INT_MAX, INT_MAX, INT_MAX, 0)
    cdef int i
    for i in range(form.size):
        site = moved(move, form.sites[i])
        least = Site(min(least.x, site.x), min(least.y, site.y), min(least.z, site.z), 0)
    for i in range(form.size):
        site = moved(move, form.sites[i])
        if index_of(form, Site(site.x - least.x, site.y - least.y, site.z - least.z, site.cls)) < 0:
            return False
    return True


cdef inline int measure_width(const Polyform* form) noexcept nogil:
    if not form.lattice.leans:
        return form.box.width - of_sticks(form)  # the box of sticks counts their end points
    cdef int i, column, left = INT_MAX, right = INT_MIN
    for i in range(form.size):
        column = 2 * form.sites[i].x + form.sites[i].y + form.sites[i].cls
        left, right = min(left, column), max(right, column)
    return right - left + 1


cdef inline int measure_height(const Polyform* form) noexcept nogil:
    return form.box.height - of_sticks(form)


cdef inline int measure_depth(const Polyform* form) noexcept nogil:
    return form.box.depth


cdef inline int measure_perimeter(const Polyform* form) noexcept nogil:
    cdef int i, sides = 0
    for i in range(form.size):
        sides += form.lattice.sides[form.sites[i].cls]
    return sides - total_links(form, SIDES)


cdef inline int first_neighbour(const Polyform* form, Site site) noexcept nogil:
    """The bit of the first cell that a site's links lead to, or -1."""
    cdef int k, index
    for k in range(form.lattice.lengths[site.cls][NEIGHBOURS]):
        index = index_of(form, follow(site, form.lattice.links[site.cls][NEIGHBOURS][k]))
        if index >= 0:
            return index
    return -1


cdef inline int measure_site_perimeter(const Polyform* form) noexcept nogil:
    # An empty site is counted by the first cell that it touches.
    cdef int i, k, own, found = 0
    cdef Site site, other
    for i in range(form.size):
        site = form.sites[i]
        own = index_of(form, site)
        for k in range(form.lattice.lengths[site.cls][NEIGHBOURS]):
            other = follow(site, form.lattice.links[site.cls][NEIGHBOURS][k])
            found += index_of(form, other) < 0 and first_neighbour(form, other) == own
    return found


cdef inline int count_cavities(const Polyform* form) noexcept nogil:
    """Flood each part of the gaps in a solid's box. A cavity is one that never reaches its edge."""
    cdef int width = form.box.width, height = form.box.height, depth = form.box.depth
    cdef int start, k, index, waiting, total = sites_in_box(form), found = 0
    cdef bint is_open
    cdef Site site, other
    if min(width, height, depth) < 3:
        return 0
    cdef int* stack = <int*>calloc(total, sizeof(int) + 1)
    if stack == NULL:
        return -1
    cdef char* seen = <char*>(stack + total)
    for start in range(total):
        if seen[start] or form.bits[start >> 3] >> (start & 7) & 1:
            continue
        stack[0], seen[start], waiting, is_open = start, True, 1, False
        while waiting:
            waiting -= 1
            index = stack[waiting]
            site = Site(index % width, index // width % height, index // width // height, 0)
            for k in range(form.lattice.lengths[0][SIDES]):
                other = follow(site, form.lattice.links[0][SIDES][k])
                index = (other.z * height + other.y) * width + other.x
                if not (0 <= other.x < width and 0 <= other.y < height and 0 <= other.z < depth):
                    is_open = True
                elif not seen[index] and index_of(form, other) < 0:
                    stack[waiting], seen[index], waiting = index, True, waiting + 1
        found += not is_open
    free(stack)
    return found


cdef inline bint may_enclose(const Polyform* form) noexcept nogil:
    """Whether some gap has cells on its three lower sides, as the first of a cavity has."""
    cdef int i
    cdef Site site
    for i in range(form.size):
        site = form.sites[i]
        if (index_of(form, Site(site.x + 1, site.y - 1, site.z, 0)) >= 0
                and index_of(form, Site(site.x + 1, site.y, site.z - 1, 0)) >= 0
                and index_of(form, Site(site.x + 1, site.y, site.z, 0)) < 0):
            return True
    return False


cdef inline int measure_holes(const Polyform* form) noexcept nogil:
    if form.lattice.is_solid:
        return count_cavities(form) if may_enclose(form) else 0
    # Euler's formula. Tiles are faces, and sticks are edges with no face.
    if of_sticks(form):
        return 1 - count_vertices(form) + form.size
    cdef int i, edges = -(total_links(form, SIDES) // 2)
    for i in range(form.size):
        edges += form.lattice.sides[form.sites[i].cls]
    return 1 - count_vertices(form) + edges - form.size


cdef inline int measure_symmetry(const Polyform* form) noexcept nogil:
    cdef int g
    cdef uint64_t moves = 0
    for g in range(form.lattice.moves):
        moves |= <uint64_t>is_symmetry(form, &form.lattice.move[g]) << g
    for g in range(form.lattice.subgroups):
        if form.lattice.subgroup[g].moves == moves:
            return form.lattice.subgroup[g].symmetry
    return -1  # the lattice lacks the property


cdef inline int measure_symmetry_order(const Polyform* form) noexcept nogil:
    cdef int g, found = 0
    for g in range(form.lattice.moves):
        found += is_symmetry(form, &form.lattice.move[g])
    return found


cdef inline int measure_is_chiral(const Polyform* form) noexcept nogil:
    cdef int g
    for g in range(form.lattice.moves):
        if form.lattice.move[g].mirrors and is_symmetry(form, &form.lattice.move[g]):
            return False
    return True


cdef inline int measure_is_convex(const Polyform* form) noexcept nogil:
    cdef int i, cls, row_ends = 0, column_ends = 0
    cdef Site right = Site(1, 0, 0, 0), up = Site(0, 1, 0, 0)
    for i in range(form.size):
        if form.lattice.leans:
            cls = form.sites[i].cls
            right, up = Site(cls, 0, 0, 1 - cls), Site(cls - 1, 1, 0, 1 - cls)
        row_ends += index_of(form, follow(form.sites[i], right)) < 0
        column_ends += index_of(form, follow(form.sites[i], up)) < 0
    return row_ends == form.box.height and column_ends == measure_width(form)


cdef inline int measure_is_tree(const Polyform* form) noexcept nogil:
    if of_sticks(form):
        return count_vertices(form) == form.size + 1
    return total_links(form, NEIGHBOURS) == 2 * (form.size - 1)


cdef inline int measure_is_snake(const Polyform* form) noexcept nogil:
    if of_sticks(form):
        # The last of three sticks at a vertex has two earlier ones.
        if most_links(form, AROUND) > 1 or most_links(form, AROUND + 1) > 1:
            return False
    elif most_links(form, NEIGHBOURS) > 2:
        return False
    return measure_is_tree(form)


cdef inline int measure_is_traversable(const Polyform* form) noexcept nogil:
    cdef const Lattice* lattice = form.lattice
    cdef int i, k, index, used, total = sites_in_box(form)
    cdef Site site
    cdef int* number = <int*>malloc((total + <size_t>lattice.degree * form.size) * sizeof(int))
    if number == NULL:
        return -1
    cdef int* links = number + total
    for i in range(form.size):
        number[index_of(form, form.sites[i])] = i
    for i in range(form.size):
        site = form.sites[i]
        used = 0
        for k in range(lattice.lengths[site.cls][NEIGHBOURS]):
            index = index_of(form, follow(site, lattice.links[site.cls][NEIGHBOURS][k]))
            if index >= 0:
                links[i * lattice.degree + used] = number[index]
                used += 1
        for k in range(used, lattice.degree):
            links[i * lattice.degree + k] = form.size
    cdef int found = has_hamiltonian_path(form.size, lattice.degree, links, form.stop)
    free(number)
    return found


cdef inline int measure_is_cube_net(const Polyform* form) noexcept nogil:
    # Hexominoes never come here: only searches for larger polyominoes use this kernel.
    return 0 if form.size != 6 else -1


cdef inline int measure_is_proper(const Polyform* form) noexcept nogil:
    cdef int i, diagonals = 0
    for i in range(form.size):
        diagonals += form.lattice.diagonal[form.sites[i].cls]
    return 0 < diagonals < form.size


cdef inline int measure_is_self_crossing(const Polyform* form) noexcept nogil:
    return total_links(form, CROSSINGS) > 0


cdef inline Measure find_measure(str name) except NULL:
    if name == "width":
        return <Measure>measure_width
    if name == "height":
        return <Measure>measure_height
    if name == "depth":
        return <Measure>measure_depth
    if name == "perimeter":
        return <Measure>measure_perimeter
    if name == "holes":
        return <Measure>measure_holes
    if name == "symmetry":
        return <Measure>measure_symmetry
    if name == "symmetry_order":
        return <Measure>measure_symmetry_order
    if name == "is_chiral":
        return <Measure>measure_is_chiral
    if name == "is_convex":
        return <Measure>measure_is_convex
    if name == "is_tree":
        return <Measure>measure_is_tree
    if name == "is_snake":
        return <Measure>measure_is_snake
    if name == "is_traversable":
        return <Measure>measure_is_traversable
    if name == "is_cube_net":
        return <Measure>measure_is_cube_net
    if name == "is_proper":
        return <Measure>measure_is_proper
    if name == "is_self_crossing":
        return <Measure>measure_is_self_crossing
    if name == "site_perimeter":
        return <Measure>measure_site_perimeter
    raise KeyError(name)
