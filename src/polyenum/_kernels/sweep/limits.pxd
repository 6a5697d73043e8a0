# The limits that the sweep and its automata share.

cdef enum:
    MOST_WORDS = 12  # in a key
    MOST_WEIGHT = 15  # cells that one choice adds
    MOST_SIZE = 100  # the highest order, and the most rows
    WINDOW = 14  # rows whose bounds are asked for at once
