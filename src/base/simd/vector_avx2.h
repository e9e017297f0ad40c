/* vector.h for AVX2 with FMA. */
#ifndef MILU_BASE_SIMD_VECTOR_AVX2_H
#define MILU_BASE_SIMD_VECTOR_AVX2_H

#include <immintrin.h>

#define VEC_LANES 4
#define VEC_FUSED 1
#define VEC_SPILL_FREE 0
#include "base/simd/vector.h"

VEC_INLINE vec vec_broadcast(double value) {
    return _mm256_set1_pd(value);
}

VEC_INLINE vec vec_fmadd(vec a, vec b, vec c) {
    return _mm256_fmadd_pd(a, b, c);
}

VEC_INLINE vec vec_fmsub(vec a, vec b, vec c) {
    return _mm256_fmsub_pd(a, b, c);
}

VEC_INLINE vec vec_fnmadd(vec a, vec b, vec c) {
    return _mm256_fnmadd_pd(a, b, c);
}

VEC_INLINE vec vec_max_abs(vec most, vec a) {
    return _mm256_max_pd(most, _mm256_andnot_pd(_mm256_set1_pd(-0.0), a));
}

VEC_INLINE void vec_transpose(vec rows[VEC_LANES]) {
    vec even01 = _mm256_unpacklo_pd(rows[0], rows[1]);
    vec odd01 = _mm256_unpackhi_pd(rows[0], rows[1]);
    vec even23 = _mm256_unpacklo_pd(rows[2], rows[3]);
    vec odd23 = _mm256_unpackhi_pd(rows[2], rows[3]);
    rows[0] = _mm256_permute2f128_pd(even01, even23, 0x20);
    rows[1] = _mm256_permute2f128_pd(odd01, odd23, 0x20);
    rows[2] = _mm256_permute2f128_pd(even01, even23, 0x31);
    rows[3] = _mm256_permute2f128_pd(odd01, odd23, 0x31);
}

VEC_INLINE ivec ivec_shift_left_each(ivec a, ivec bits) {
    return (ivec)_mm256_sllv_epi64((__m256i)a, (__m256i)bits);
}

VEC_INLINE ivec ivec_shift_right_each(ivec a, ivec bits) {
    return (ivec)_mm256_srlv_epi64((__m256i)a, (__m256i)bits);
}

VEC_INLINE ivec ivec_mul32(ivec a, ivec b) {
    return (ivec)_mm256_mul_epu32((__m256i)a, (__m256i)b);
}

VEC_INLINE ivec ivec_pick(const unsigned char *from, ivec pieces) {
    __m256i bytes = _mm256_loadu_si256((const __m256i_u *)from);
    return (ivec)_mm256_permutevar8x32_epi32(bytes, (__m256i)pieces);
}

VEC_INLINE void ivec_store_triples(unsigned char *to, const uint64_t at[VEC_LANES],
                                   const ivec words[3]) {
    vec last = vec_from_bits(words[2]);
    vec rows[4] = {vec_from_bits(words[0]), vec_from_bits(words[1]), last, last};
    vec_transpose(rows);
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        _mm256_storeu_si256((__m256i_u *)(to + at[i]), (__m256i)rows[i]);
}

#endif
