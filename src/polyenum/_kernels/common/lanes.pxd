# Vectors of eight unsigned 32-bit lanes. The operators + - * & | ~, and shifts by a constant, work
# on each lane.
#
# The build targets every processor, so a function that uses vectors must return `vector_code`,
# which is void with leave to use those instructions. Call one only if `has_lanes()`.

from libc.stdint cimport uint8_t, uint16_t, uint32_t


cdef extern from "polyenum/_kernels/common/lanes.h" nogil:
    ctypedef uint32_t Lanes "pe_lanes"
    ctypedef void vector_code "PE_VECTOR_CODE void"
    ctypedef void recompiled "PE_RECOMPILED void"  # likewise, with a copy of all that it calls

    bint has_lanes "pe_has_lanes"() noexcept

    Lanes spread "pe_spread"(uint32_t value) noexcept  # the value in every lane
    Lanes load "pe_load"(const uint32_t* source) noexcept
    Lanes widen "pe_widen"(const uint16_t* source) noexcept
    void store "pe_store"(uint32_t* target, Lanes a) noexcept
    # For each lane i in turn, writes the 16 bytes a[i], b[i], c[i], d[i] at target + i * step.
    void store_rows "pe_store_rows"(uint8_t* target, Py_ssize_t step, Lanes a, Lanes b, Lanes c,
                                    Lanes d) noexcept

    Lanes least "pe_least"(Lanes a, Lanes b) noexcept
    Lanes most "pe_most"(Lanes a, Lanes b) noexcept
    Lanes equal "pe_equal"(Lanes a, Lanes b) noexcept  # all ones where true, and otherwise 0
    Lanes greater "pe_greater"(Lanes a, Lanes b) noexcept  # likewise, as signed numbers
    Lanes shift_up "pe_shift_up"(Lanes a, Lanes counts) noexcept  # 0 for any count from 32 up
    Lanes shift_down "pe_shift_down"(Lanes a, Lanes counts) noexcept  # likewise
    Lanes dot "pe_dot"(Lanes a, Lanes b) noexcept  # of a lane's two signed 16-bit halves
    Lanes pick "pe_pick"(Lanes a, Lanes indices) noexcept  # lane i is a[indices[i] % 8]
    int signs "pe_signs"(Lanes a) noexcept  # bit i is the highest bit of lane i


cdef enum:
    LANES = 8
