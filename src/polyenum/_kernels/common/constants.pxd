# The numbers of _kernels/constants.py, which explains them. setup.py passes each as a macro.

cdef extern from *:
    enum:
        STOP "POLYENUM_STOP"
        WORK "POLYENUM_WORK"
        MEMORY "POLYENUM_MEMORY"
        HEADER "POLYENUM_HEADER"
        VALUES "POLYENUM_VALUES"
