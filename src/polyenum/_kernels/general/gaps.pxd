# Whether a node of Redelmeier's search has room left to reach the order.
#
# A cell that a node has passed over is in none of its descendants. If it lies in the node's box it
# is a *gap*, and stays one. A box of c cells has room for c - order gaps.
#
# On squares, passed cells between two cells of a row or column make a *break*. A finished shape has
# the perimeter 2 (width + height + breaks), and is convex just if it has no break. So under a limit
# on the perimeter, each break shrinks the largest box.
#
# Invariant: if breaks matter, `lines` holds the cells that the node has taken and passed over, and
# `runs` is its width + height + breaks.
#
# Cost: constant for a node, but linear in the queue where its box has grown.

from libc.stdint cimport uint64_t

from polyenum._kernels.common.bits cimport bit, popcount
from polyenum._kernels.general.coords cimport Cell, Frame, Coords, side_of


cdef enum:
    MIDDLE = 31  # the root's place in a line. No side is over 32, so the last bit is free


cdef struct Line:
    uint64_t taken
    uint64_t passed
    int runs  # the stretches between passed cells that hold a taken one


cdef struct Room:
    int most_cells  # in the box of a finished shape; 0 turns every cut off
    int most_perimeter  # or 0; for squares only
    bint convex  # for squares only
    int runs  # in all lines
    Line[2][2 * MIDDLE + 1] lines  # the rows and the columns


cdef inline int inset(const Coords* most, const Cell* cell, int coord) noexcept nogil:
    """How far a cell is from one side of a box; negative beyond it."""
    return most.of[coord] - cell.coords.of[coord]


cdef inline bint in_box(const Frame* frame, const Coords* most, const Cell* cell) noexcept nogil:
    cdef int axis, signs = 0
    for axis in range(3):
        signs |= inset(most, cell, frame.low[axis]) | inset(most, cell, frame.high[axis])
    return signs >= 0


cdef inline int count_gaps(const Frame* frame, const Coords* most, int classes, const Cell* queue,
                           int tried, int size) noexcept nogil:
    """Of a node that has taken `size` cells of queue[:tried], the root first."""
    # Sites before the root are never taken. A box with no height holds only level sticks.
    cdef int i, gaps = (inset(most, queue, frame.low[1]) * side_of(frame, most, 0)
                        + inset(most, queue, frame.low[0]))
    if side_of(frame, most, 1) > 1:
        gaps *= classes
    for i in range(tried):
        gaps += in_box(frame, most, &queue[i])
    return gaps - size


cdef inline void toggle_in_line(Room* room, Line* line, int place, bint taken,
                                bint passed) noexcept nogil:
    line.taken ^= <uint64_t>taken << place
    line.passed ^= <uint64_t>passed << place
    # Each stretch that holds a taken cell carries a one into the stop that ends it.
    cdef uint64_t stops = line.passed | bit(63)
    cdef int runs = popcount((~stops + line.taken) & stops)
    room.runs += runs - line.runs
    line.runs = runs


cdef inline void toggle(Room* room, const Frame* frame, const Cell* cell, bint taken,
                        bint passed) noexcept nogil:
    """Change whether a cell counts as taken, as passed over, or both."""
    cdef int x = MIDDLE - cell.coords.of[frame.low[0]], y = MIDDLE - cell.coords.of[frame.low[1]]
    if (room.convex or room.most_perimeter) and 0 <= x <= 2 * MIDDLE and 0 <= y <= 2 * MIDDLE:
        toggle_in_line(room, &room.lines[0][y], x, taken, passed)
        toggle_in_line(room, &room.lines[1][x], y, taken, passed)


cdef inline bint has_room(const Room* room, const Frame* frame, const Coords* most,
                          int needed) noexcept nogil:
    """Whether a descendant's box may hold so many cells and gaps."""
    cdef int width = side_of(frame, most, 0), height = side_of(frame, most, 1)
    cdef int breaks = room.runs - width - height
    cdef int both = room.most_perimeter // 2 - breaks, longer = max(width, height, both // 2)
    if room.convex and breaks:
        return False
    if room.most_perimeter and (width + height > both or longer * (both - longer) < needed):
        return False
    return needed <= room.most_cells
