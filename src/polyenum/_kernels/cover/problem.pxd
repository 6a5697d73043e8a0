# An exact-cover problem with multiplicities, in the words of Knuth's Algorithm M.
#
# Choose *options* so that each *item* is used from its least to its most times. An option takes
# some units of each of its items. An item is *wanted* while it is short of its least. To tile a
# strip of cells a, b, c with a monomino M and a domino D, use each of those five items once:
#
#   options    Ma  Mb  Mc  Dab  Dbc          solutions    {Ma, Dbc}  {Mc, Dab}
#
# An option's *weight* multiplies what each solution with it adds to a count.

from libc.stdint cimport int32_t


cdef enum:
    POLL_MASK = 0xff  # the stop flag is read once in 256 steps, so that reading it costs nothing


cdef struct Item:
    int32_t room  # the units that may still be used
    int32_t slack  # the room that may be left over: most less least
    int32_t most_units  # that one option takes
    int32_t row  # the first of its rows in a matrix
    int32_t place  # in the list of items that are still wanted


cdef struct Use:
    int32_t item
    int32_t units


cdef struct Instance:
    int items
    int options
    int rows  # of a matrix
    const int32_t* starts  # of each option's uses
    const Use* uses  # shared between searches, as `starts` is
    Item* item  # the search's own
