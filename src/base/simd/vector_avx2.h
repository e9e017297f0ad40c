/* The names of vector_portable.h for AVX2. Multiply-adds round once. */
#ifndef MILU_BASE_SIMD_VECTOR_AVX2_H
#define MILU_BASE_SIMD_VECTOR_AVX2_H

#include <immintrin.h>
#include <stdint.h>

#define VEC_LANES 4
#define VEC_FUSED 1
#define VEC_INLINE static inline __attribute__((always_inline))

typedef __m256d vec;
typedef __m256i ivec;

VEC_INLINE vec vec_load(const double *from) {
    return _mm256_loadu_pd(from);
}

VEC_INLINE void vec_store(double *to, vec a) {
    _mm256_storeu_pd(to, a);
}

VEC_INLINE vec vec_broadcast(double value) {
    return _mm256_set1_pd(value);
}

VEC_INLINE vec vec_add(vec a, vec b) {
    return _mm256_add_pd(a, b);
}

VEC_INLINE vec vec_sub(vec a, vec b) {
    return _mm256_sub_pd(a, b);
}

VEC_INLINE vec vec_mul(vec a, vec b) {
    return _mm256_mul_pd(a, b);
}

/* a * b + c */
VEC_INLINE vec vec_fmadd(vec a, vec b, vec c) {
    return _mm256_fmadd_pd(a, b, c);
}

/* a * b - c */
VEC_INLINE vec vec_fmsub(vec a, vec b, vec c) {
    return _mm256_fmsub_pd(a, b, c);
}

/* c - a * b */
VEC_INLINE vec vec_fnmadd(vec a, vec b, vec c) {
    return _mm256_fnmadd_pd(a, b, c);
}

VEC_INLINE vec vec_min(vec a, vec b) {
    return _mm256_min_pd(a, b);
}

VEC_INLINE vec vec_max(vec a, vec b) {
    return _mm256_max_pd(a, b);
}

VEC_INLINE vec vec_abs(vec a) {
    return _mm256_andnot_pd(_mm256_set1_pd(-0.0), a);
}

/* The casts keep the bits. */
VEC_INLINE ivec vec_to_bits(vec a) {
    return _mm256_castpd_si256(a);
}

VEC_INLINE vec vec_from_bits(ivec a) {
    return _mm256_castsi256_pd(a);
}

VEC_INLINE ivec ivec_load(const uint64_t *from) {
    return _mm256_loadu_si256((const ivec *)from);
}

VEC_INLINE void ivec_store(uint64_t *to, ivec a) {
    _mm256_storeu_si256((ivec *)to, a);
}

VEC_INLINE ivec ivec_broadcast(uint64_t value) {
    return _mm256_set1_epi64x((long long)value);
}

VEC_INLINE ivec ivec_add(ivec a, ivec b) {
    return _mm256_add_epi64(a, b);
}

VEC_INLINE ivec ivec_sub(ivec a, ivec b) {
    return _mm256_sub_epi64(a, b);
}

VEC_INLINE ivec ivec_and(ivec a, ivec b) {
    return _mm256_and_si256(a, b);
}

VEC_INLINE ivec ivec_or(ivec a, ivec b) {
    return _mm256_or_si256(a, b);
}

VEC_INLINE ivec ivec_xor(ivec a, ivec b) {
    return _mm256_xor_si256(a, b);
}

/* Shifts fill with zeros and take counts below 64. */
VEC_INLINE ivec ivec_shift_left(ivec a, unsigned bits) {
    return _mm256_slli_epi64(a, (int)bits);
}

VEC_INLINE ivec ivec_shift_right(ivec a, unsigned bits) {
    return _mm256_srli_epi64(a, (int)bits);
}

VEC_INLINE ivec ivec_shift_left_each(ivec a, ivec bits) {
    return _mm256_sllv_epi64(a, bits);
}

VEC_INLINE ivec ivec_shift_right_each(ivec a, ivec bits) {
    return _mm256_srlv_epi64(a, bits);
}

/* The full product of the low 32 bits of each lane. */
VEC_INLINE ivec ivec_mul32(ivec a, ivec b) {
    return _mm256_mul_epu32(a, b);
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

VEC_INLINE vec vec_max_abs(vec most, vec a) {
    return vec_max(most, vec_abs(a));
}

VEC_INLINE ivec ivec_pick(const unsigned char *from, ivec pieces) {
    return _mm256_permutevar8x32_epi32(_mm256_loadu_si256((const __m256i_u *)from), pieces);
}

VEC_INLINE void ivec_store_triples(unsigned char *to, uint64_t stride, const ivec words[3]) {
    vec last = vec_from_bits(words[2]);
    vec rows[4] = {vec_from_bits(words[0]), vec_from_bits(words[1]), last, last};
    vec_transpose(rows);
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        _mm256_storeu_si256((__m256i_u *)(to + i * stride), vec_to_bits(rows[i]));
}

#endif
