/* vector.h for AVX-512. */
#ifndef MILU_BASE_SIMD_VECTOR_AVX512_H
#define MILU_BASE_SIMD_VECTOR_AVX512_H

#include <immintrin.h>

#define VEC_LANES 8
#define VEC_FUSED 1
#define VEC_SPILL_FREE 0
#include "base/simd/vector.h"

VEC_INLINE vec vec_broadcast(double value) {
    return _mm512_set1_pd(value);
}

VEC_INLINE vec vec_fmadd(vec a, vec b, vec c) {
    return _mm512_fmadd_pd(a, b, c);
}

VEC_INLINE vec vec_fmsub(vec a, vec b, vec c) {
    return _mm512_fmsub_pd(a, b, c);
}

VEC_INLINE vec vec_fnmadd(vec a, vec b, vec c) {
    return _mm512_fnmadd_pd(a, b, c);
}

VEC_INLINE vec vec_max_abs(vec most, vec a) {
    return _mm512_range_pd(most, a, 0x0b);
}

VEC_INLINE void vec_transpose(vec rows[VEC_LANES]) {
    vec pairs[8];
    vec quads[8];
#pragma GCC unroll 4
    for (int i = 0; i < 8; i += 2) {
        pairs[i] = _mm512_unpacklo_pd(rows[i], rows[i + 1]);
        pairs[i + 1] = _mm512_unpackhi_pd(rows[i], rows[i + 1]);
    }
#pragma GCC unroll 4
    for (int j = 0; j < 4; j++) {
        int i = j + (j & 2);
        quads[i] = _mm512_shuffle_f64x2(pairs[i], pairs[i + 2], 0x88);
        quads[i + 2] = _mm512_shuffle_f64x2(pairs[i], pairs[i + 2], 0xdd);
    }
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        rows[i] = _mm512_shuffle_f64x2(quads[i], quads[i + 4], 0x88);
        rows[i + 4] = _mm512_shuffle_f64x2(quads[i], quads[i + 4], 0xdd);
    }
}

VEC_INLINE ivec ivec_shift_left_each(ivec a, ivec bits) {
    return (ivec)_mm512_sllv_epi64((__m512i)a, (__m512i)bits);
}

VEC_INLINE ivec ivec_shift_right_each(ivec a, ivec bits) {
    return (ivec)_mm512_srlv_epi64((__m512i)a, (__m512i)bits);
}

VEC_INLINE ivec ivec_mul32(ivec a, ivec b) {
    return (ivec)_mm512_mul_epu32((__m512i)a, (__m512i)b);
}

VEC_INLINE ivec ivec_pick(const unsigned char *from, ivec pieces) {
    __m256i bytes = _mm256_loadu_si256((const __m256i_u *)from);
    return (ivec)_mm512_permutexvar_epi32((__m512i)pieces, _mm512_castsi256_si512(bytes));
}

VEC_INLINE void ivec_store_triples(unsigned char *to, const uint64_t at[VEC_LANES],
                                   const ivec words[3]) {
    __m512i pairs[2] = {_mm512_unpacklo_epi64((__m512i)words[0], (__m512i)words[1]),
                        _mm512_unpackhi_epi64((__m512i)words[0], (__m512i)words[1])};
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        int pair = i & 2;
        __m512i order = _mm512_setr_epi64(pair, pair + 1, i + 8, 0, pair + 4, pair + 5, i + 12, 0);
        __m512i both = _mm512_permutex2var_epi64(pairs[i & 1], order, (__m512i)words[2]);
        _mm256_storeu_si256((__m256i_u *)(to + at[i]), _mm512_castsi512_si256(both));
        _mm256_storeu_si256((__m256i_u *)(to + at[i + 4]), _mm512_extracti64x4_epi64(both, 1));
    }
}

#endif
