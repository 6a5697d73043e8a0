"""The numbers that Python and the kernels share. setup.py hands them to the C compiler."""

# The words of a task's control array.
STOP = 0  # set by the runner: return at once, with any result
WORK = 1  # the task may add its progress here, in the units of its weight
MEMORY = 2  # set by the runner: raise MemoryError rather than hold more bytes than this

HEADER = 6  # the bytes of a record before its bits: three 16-bit sides
VALUES = 256  # no property of a shape small enough to list reaches this
