# The properties of a polyomino: a function for each row of _properties/table.py that
# applies. Each returns a number from 0 up, or -1 if it ran out of memory.
#
# Cost: a few passes over the grid's words, except for is_traversable, which searches.

from libc.stdint cimport uint64_t
from libc.stdlib cimport free, malloc

from polyenum._kernels.common.bits cimport bit, low_bits, lowest_bit, popcount
from polyenum._kernels.common.collector cimport Measure
from polyenum._kernels.common.hamilton cimport has_hamiltonian_path
from polyenum._kernels.common.symmetry cimport AXIS_MIRRORS, DIAGONAL_MIRRORS, symmetry_class
from polyenum._kernels.square.bitboard cimport Grid, has_cell, row_bits, side_x, side_y, stabiliser


cdef inline int count_pairs(const Grid* grid, int dx, int dy) noexcept nogil:
    """The number of cells with another at the given offset."""
    cdef int y, index, found = 0
    for y in range(grid.height - dy):
        for index in range(grid.span):
            found += popcount(row_bits(grid, y, 64 * index)
                              & row_bits(grid, y + dy, 64 * index + dx))
    return found


cdef inline int count_joins(const Grid* grid) noexcept nogil:
    return count_pairs(grid, 1, 0) + count_pairs(grid, 0, 1)


cdef inline int measure_width(const Grid* grid) noexcept nogil:
    return grid.width


cdef inline int measure_height(const Grid* grid) noexcept nogil:
    return grid.height


cdef inline int measure_perimeter(const Grid* grid) noexcept nogil:
    return 4 * grid.size - 2 * count_joins(grid)


cdef inline int measure_site_perimeter(const Grid* grid) noexcept nogil:
    cdef uint64_t touched
    cdef int y, index, x, found = 0
    for y in range(-1, grid.height + 1):
        found += has_cell(grid, 0, y) + has_cell(grid, grid.width - 1, y)  # beside the box
        for index in range(grid.span):
            x = 64 * index
            touched = (row_bits(grid, y, x - 1) | row_bits(grid, y, x + 1)
                       | row_bits(grid, y - 1, x) | row_bits(grid, y + 1, x))
            found += popcount(touched & ~row_bits(grid, y, x) & low_bits(grid.width - x))
    return found


cdef inline int measure_holes(const Grid* grid) noexcept nogil:
    # Euler's formula. A hole is a cycle of cells, which may touch by a corner alone, other than
    # the cycle around a full 2x2 block.
    cdef uint64_t a, b, c, d
    cdef int y, index, cycles = count_joins(grid) - grid.size + 1
    for y in range(grid.height - 1):
        for index in range(grid.span):
            a, b = row_bits(grid, y, 64 * index), row_bits(grid, y, 64 * index + 1)
            c, d = row_bits(grid, y + 1, 64 * index), row_bits(grid, y + 1, 64 * index + 1)
            cycles += popcount((a ^ b) & (a ^ c) & (b ^ d)) - popcount(a & b & c & d)
    return cycles


cdef inline int measure_symmetry(const Grid* grid) noexcept nogil:
    return symmetry_class(stabiliser(grid))


cdef inline int measure_symmetry_order(const Grid* grid) noexcept nogil:
    return popcount(stabiliser(grid))


cdef inline int measure_is_chiral(const Grid* grid) noexcept nogil:
    return not stabiliser(grid) & (AXIS_MIRRORS | DIAGONAL_MIRRORS)


cdef inline int measure_is_convex(const Grid* grid) noexcept nogil:
    # Every run but its last cell is paired, so cells less pairs counts runs.
    return (grid.size - count_pairs(grid, 1, 0) == grid.height
            and grid.size - count_pairs(grid, 0, 1) == grid.width)


cdef inline int measure_is_tree(const Grid* grid) noexcept nogil:
    return count_joins(grid) == grid.size - 1


cdef inline int measure_is_snake(const Grid* grid) noexcept nogil:
    cdef uint64_t east, west, north, south, forks
    cdef int y, index, x
    for y in range(grid.height):
        for index in range(grid.span):
            x = 64 * index
            east, west = row_bits(grid, y, x + 1), row_bits(grid, y, x - 1)
            north, south = row_bits(grid, y + 1, x), row_bits(grid, y - 1, x)
            forks = (east & west & (north | south)) | (north & south & (east | west))
            if forks & row_bits(grid, y, x):
                return False
    return measure_is_tree(grid)


cdef inline int measure_is_traversable(const Grid* grid) noexcept nogil:
    cdef int x, y, side, site, cell = 0, area = grid.width * grid.height
    cdef int* number = <int*>malloc((area + 4 * <size_t>grid.size) * sizeof(int))
    if number == NULL:
        return -1
    cdef int* links = number + area
    for y in range(grid.height):
        for x in range(grid.width):
            number[y * grid.width + x] = cell
            cell += has_cell(grid, x, y)
    for y in range(grid.height):
        for x in range(grid.width):
            if not has_cell(grid, x, y):
                continue
            site = y * grid.width + x
            for side in range(4):
                cell = grid.size
                if has_cell(grid, x + side_x(side), y + side_y(side)):
                    cell = number[site + side_y(side) * grid.width + side_x(side)]
                links[4 * number[site] + side] = cell
    cdef int found = has_hamiltonian_path(grid.size, 4, links, grid.stop)
    free(number)
    return found


cdef inline int roll(const Grid* grid, int x, int y, int down, int east, int north,
                     uint64_t* seen) noexcept nogil:
    """Roll a die over the cells from (x, y), and return the set of faces that touch them."""
    if not has_cell(grid, x, y) or seen[0] & bit(8 * y + x):
        return 0
    seen[0] |= bit(8 * y + x)
    return (1 << down
            | roll(grid, x + 1, y, east, 7 - down, north, seen)
            | roll(grid, x - 1, y, 7 - east, down, north, seen)
            | roll(grid, x, y + 1, north, east, 7 - down, seen)
            | roll(grid, x, y - 1, 7 - north, east, down, seen))


cdef inline int measure_is_cube_net(const Grid* grid) noexcept nogil:
    cdef uint64_t seen = 0
    if grid.size != 6 or max(grid.width, grid.height) > 6 or not measure_is_tree(grid):
        return False
    return popcount(roll(grid, lowest_bit(grid.rows[0] | bit(6)), 0, 1, 2, 3, &seen)) == 6


cdef inline Measure find_measure(str name) except NULL:
    if name == "width":
        return <Measure>measure_width
    if name == "height":
        return <Measure>measure_height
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
    if name == "site_perimeter":
        return <Measure>measure_site_perimeter
    raise KeyError(name)
