# The limits that the sweep and its automata share.

cdef enum:
    MOST_WORDS = 12  # in a key
    MOST_WEIGHT = 15  # cells that one choice adds
    MOST_SIZE = 239  # the highest order; with MOST_WEIGHT more, a size still fits a byte
    MOST_ROWS = 100  # that a sweep may fill
    WINDOW = 14  # rows whose bounds are asked for at once
    BATCH = 64  # states that are looked up together, or whose bounds are asked for together
