/* Vectors of eight 32-bit lanes, as AVX2 intrinsics. lanes.pxd says what each one does. */
#ifndef POLYENUM_LANES_H
#define POLYENUM_LANES_H

#include <stddef.h>
#include <stdint.h>

/* Not on Windows, where GCC does not align the stack for these vectors. */
#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)
#include <immintrin.h>

#define PE_VECTOR_CODE __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define PE_RECOMPILED PE_VECTOR_CODE __attribute__((flatten))
typedef uint32_t pe_lanes __attribute__((vector_size(32), aligned(4), may_alias));

static inline int pe_has_lanes(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi")
        && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
}

#define PE_BINARY(intrinsic, a, b) ((pe_lanes)intrinsic((__m256i)(a), (__m256i)(b)))
#define pe_least(a, b) PE_BINARY(_mm256_min_epu32, a, b)
#define pe_most(a, b) PE_BINARY(_mm256_max_epu32, a, b)
#define pe_equal(a, b) PE_BINARY(_mm256_cmpeq_epi32, a, b)
#define pe_greater(a, b) PE_BINARY(_mm256_cmpgt_epi32, a, b)
#define pe_shift_up(a, b) PE_BINARY(_mm256_sllv_epi32, a, b)
#define pe_shift_down(a, b) PE_BINARY(_mm256_srlv_epi32, a, b)
#define pe_dot(a, b) PE_BINARY(_mm256_madd_epi16, a, b)
#define pe_pick(a, b) PE_BINARY(_mm256_permutevar8x32_epi32, a, b)
#define pe_spread(value) ((pe_lanes)_mm256_set1_epi32((int)(value)))
#define pe_load(from) ((pe_lanes)_mm256_loadu_si256((const __m256i *)(from)))
#define pe_widen(from) ((pe_lanes)_mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)(from))))
#define pe_store(to, a) _mm256_storeu_si256((__m256i *)(to), (__m256i)(a))
#define pe_signs(a) _mm256_movemask_ps((__m256)(a))
#define pe_store_rows(to, step, a, b, c, d) \
    pe_interleave(to, step, (__m256i)(a), (__m256i)(b), (__m256i)(c), (__m256i)(d))

static inline PE_VECTOR_CODE void pe_interleave(uint8_t *to, ptrdiff_t step, __m256i a, __m256i b,
                                                __m256i c, __m256i d) {
    __m256i ab[2] = {_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b)};
    __m256i cd[2] = {_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d)};
    __m256i rows[4]; /* row i, and row i + 4 in the upper half */
    for (int i = 0; i < 2; i++) {
        rows[2 * i] = _mm256_unpacklo_epi64(ab[i], cd[i]);
        rows[2 * i + 1] = _mm256_unpackhi_epi64(ab[i], cd[i]);
    }
    for (int i = 0; i < 4; i++, to += step)
        _mm_storeu_si128((__m128i *)to, _mm256_castsi256_si128(rows[i]));
    for (int i = 0; i < 4; i++, to += step)
        _mm_storeu_si128((__m128i *)to, _mm256_extracti128_si256(rows[i], 1));
}

#else
/* Cython has no conditional compilation, so vector code must compile here. It is never called. */
#define PE_VECTOR_CODE
#define PE_RECOMPILED
typedef uint32_t pe_lanes;
#define pe_has_lanes() 0
static inline pe_lanes pe_absent(pe_lanes first, ...) { return first; }
#define pe_least pe_absent
#define pe_most pe_absent
#define pe_equal pe_absent
#define pe_greater pe_absent
#define pe_shift_up pe_absent
#define pe_shift_down pe_absent
#define pe_dot pe_absent
#define pe_pick pe_absent
#define pe_spread pe_absent
#define pe_signs pe_absent
#define pe_load(from) pe_absent(0, from)
#define pe_widen(from) pe_absent(0, from)
#define pe_store(to, a) pe_absent(a, to)
#define pe_store_rows(to, step, a, b, c, d) pe_absent(a, b, c, d, to, step)
#endif

#endif
