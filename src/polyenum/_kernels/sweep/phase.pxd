# The tables that drive the general automaton. `_counting/plane/` derives them from a lattice.
#
# Each vertex on the frontier has a *slot*, which is one bit in a state's masks. A Step says what
# deciding one cell does to the slots. For example, take polyominoes in a strip of five straight
# columns, when the cell at position 2 is next. The numbers are slots:
#
#     row being filled    0  1  2              adds     {2}        filling the cell fills slot 2
#     row before                3  4  5        even     {1, 2, 3}  and joins it to 1 and 3, if full
#                                              retires  {3}        either way, 3 leaves the frontier
#
# The new cell is a vertex with no edge yet, so `excess` is -1. Each of slots 1 and 3 brings an edge
# if it is full, so gains[0] is {1, 3}.
#
# Rows that have the same steps are one *phase*. Here there is only one. On the diagonal grid, even
# and odd rows differ, and beside the centre of a half turn the first rows are phases of their own.
#
# A cell with no neighbour in the next row retires within its own. But a row keeps one cell to its
# end, where shapes are counted. So every later step of the row retires the slot again.
#
# A symmetric shape is swept as one half, so a step decides a cell and its image together.
#
# The names and values of these fields go into the names of tasks (`PlaneStrip.fingerprint`). So if
# one is renamed, stored checkpoints no longer resume from their fronts.

from libc.stdint cimport int8_t, uint8_t, uint64_t


cdef enum:
    MOST_SLOTS = 60
    MOST_PHASES = 256
    # A *face* is a set of cells, and a shape touches it if it has any of them. There are two kinds.
    CORNERS = 0  # the cells round a corner; the number touched gives the holes
    NEIGHBOURHOODS = 1  # a cell and its neighbours; the number touched gives the site perimeter
    FACE_KINDS = 2
    FACES = 64  # the most faces of one kind that are open, or partly decided, at once


cdef struct Step:
    int weight  # the cells that filling adds to the whole shape; -1 if it only pads a short row
    int walls  # which of the flags LEFT, RIGHT and BOTTOM filling sets
    int excess  # the edges less the vertices that filling adds, if every slot is empty
    int column  # the rightmost column that the cell lies in
    int vertex  # the number, in its row, of the cell or of a stick's later end
    int side_excess  # as `excess`, and `side_gains` as `gains`, for the edges across a side
    # Masks of slots.
    uint64_t adds  # those that filling makes full
    uint64_t even  # those that the cell is joined to, if they are full
    uint64_t odd  # those that the cell's image is joined to
    uint64_t retires  # those that leave the frontier after this step
    uint64_t[3] gains  # a full slot in gains[i] adds 2**i to the excess
    uint64_t[3] side_gains
    uint64_t[6] triangles  # for each corner of a hexagon, the decided cells that share it
    int[6] triangle_weights  # the corners of the whole shape that each of those stands for
    # Masks of open faces, for each kind.
    uint64_t[FACE_KINDS] touches  # those that hold the cell
    uint64_t[FACE_KINDS] doubles  # those of them that count twice, as they stand for an image too
    uint64_t[FACE_KINDS] closes  # those whose last cell this is
    # For the bound: each slot's undecided neighbours lie in the columns from `low` to `high`.
    int8_t[64] low
    int8_t[64] high


cdef struct Phase:
    int following  # the phase of the next row
    int trees  # the phase whose Steiner trees the bound uses: a like row far from the first
    int mirror  # the phase of this row's mirror image, if states merge with their images; or -1
    int span  # taking the mirror image reverses this many slots
    int drift  # how many columns further left the next row starts
    int wall  # the column of the left wall, or of a mirror's axis
    int discount  # how much less a cell in that column may weigh, as it is its own image
    bint may_be_empty  # true of the first row of sticks, since a shape may have no stick within it
    bint is_seam  # the row has links across the centre of a half turn, which join distant columns
    uint8_t[FACE_KINDS][FACES] moves  # for each open face's bit, its bit in the next row
    uint8_t[FACE_KINDS][FACES] reflections  # and its bit in the mirror image
