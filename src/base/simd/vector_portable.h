/* vector.h for any 64-bit CPU. */
#ifndef MILU_BASE_SIMD_VECTOR_PORTABLE_H
#define MILU_BASE_SIMD_VECTOR_PORTABLE_H

#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define VEC_LANES 2
#define VEC_FUSED 0
#define VEC_SPILL_FREE 0
#include "base/simd/vector.h"

VEC_INLINE vec vec_broadcast(double value) {
    return (vec){value, value};
}

VEC_INLINE vec vec_fmadd(vec a, vec b, vec c) {
    return a * b + c;
}

VEC_INLINE vec vec_fmsub(vec a, vec b, vec c) {
    return a * b - c;
}

VEC_INLINE vec vec_fnmadd(vec a, vec b, vec c) {
    return c - a * b;
}

VEC_INLINE vec vec_max_abs(vec most, vec a) {
    a = vec_from_bits(vec_to_bits(a) & (UINT64_MAX >> 1));
#ifdef __SSE2__ /* GCC takes the plain form a lane at a time */
    return _mm_max_pd(most, a);
#else
    return (vec){most[0] > a[0] ? most[0] : a[0], most[1] > a[1] ? most[1] : a[1]};
#endif
}

VEC_INLINE void vec_transpose(vec rows[VEC_LANES]) {
    vec first = {rows[0][0], rows[1][0]};
    rows[1] = (vec){rows[0][1], rows[1][1]};
    rows[0] = first;
}

VEC_INLINE ivec ivec_shift_left_each(ivec a, ivec bits) {
    return a << bits;
}

VEC_INLINE ivec ivec_shift_right_each(ivec a, ivec bits) {
    return a >> bits;
}

VEC_INLINE ivec ivec_mul32(ivec a, ivec b) {
#ifdef __SSE2__ /* GCC makes three multiplications of the plain form */
    return (ivec)_mm_mul_epu32((__m128i)a, (__m128i)b);
#else
    return (a & UINT32_MAX) * (b & UINT32_MAX);
#endif
}

VEC_INLINE ivec ivec_pick(const unsigned char *from, ivec pieces) {
    uint64_t words[2];
    memcpy(&words[0], from + 4 * (pieces[0] & 7), 8);
    memcpy(&words[1], from + 4 * (pieces[1] & 7), 8);
    return (ivec){words[0], words[1]};
}

VEC_INLINE void ivec_store_triples(unsigned char *to, const uint64_t at[VEC_LANES],
                                   const ivec words[3]) {
    for (int i = 0; i < VEC_LANES; i++) {
        uint64_t triple[3] = {words[0][i], words[1][i], words[2][i]};
        memcpy(to + at[i], triple, sizeof triple);
    }
}

#endif
