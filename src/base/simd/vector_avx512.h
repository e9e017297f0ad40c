/* The names of vector_portable.h for AVX-512. Multiply-adds round once. */
#ifndef MILU_BASE_SIMD_VECTOR_AVX512_H
#define MILU_BASE_SIMD_VECTOR_AVX512_H

#include <immintrin.h>
#include <stdint.h>

#define VEC_LANES 8
#define VEC_FUSED 1
#define VEC_INLINE static inline __attribute__((always_inline))

typedef __m512d vec;
typedef __m512i ivec;

VEC_INLINE vec vec_load(const double *from) {
    return _mm512_loadu_pd(from);
}

VEC_INLINE void vec_store(double *to, vec a) {
    _mm512_storeu_pd(to, a);
}

VEC_INLINE vec vec_broadcast(double value) {
    return _mm512_set1_pd(value);
}

VEC_INLINE vec vec_add(vec a, vec b) {
    return _mm512_add_pd(a, b);
}

VEC_INLINE vec vec_sub(vec a, vec b) {
    return _mm512_sub_pd(a, b);
}

VEC_INLINE vec vec_mul(vec a, vec b) {
    return _mm512_mul_pd(a, b);
}

/* a * b + c */
VEC_INLINE vec vec_fmadd(vec a, vec b, vec c) {
    return _mm512_fmadd_pd(a, b, c);
}

/* a * b - c */
VEC_INLINE vec vec_fmsub(vec a, vec b, vec c) {
    return _mm512_fmsub_pd(a, b, c);
}

/* c - a * b */
VEC_INLINE vec vec_fnmadd(vec a, vec b, vec c) {
    return _mm512_fnmadd_pd(a, b, c);
}

VEC_INLINE vec vec_min(vec a, vec b) {
    return _mm512_min_pd(a, b);
}

VEC_INLINE vec vec_max(vec a, vec b) {
    return _mm512_max_pd(a, b);
}

VEC_INLINE vec vec_abs(vec a) {
    return _mm512_andnot_pd(_mm512_set1_pd(-0.0), a);
}

/* The casts keep the bits. */
VEC_INLINE ivec vec_to_bits(vec a) {
    return _mm512_castpd_si512(a);
}

VEC_INLINE vec vec_from_bits(ivec a) {
    return _mm512_castsi512_pd(a);
}

VEC_INLINE ivec ivec_load(const uint64_t *from) {
    return _mm512_loadu_si512((const ivec *)from);
}

VEC_INLINE void ivec_store(uint64_t *to, ivec a) {
    _mm512_storeu_si512((ivec *)to, a);
}

VEC_INLINE ivec ivec_broadcast(uint64_t value) {
    return _mm512_set1_epi64((long long)value);
}

VEC_INLINE ivec ivec_add(ivec a, ivec b) {
    return _mm512_add_epi64(a, b);
}

VEC_INLINE ivec ivec_sub(ivec a, ivec b) {
    return _mm512_sub_epi64(a, b);
}

VEC_INLINE ivec ivec_and(ivec a, ivec b) {
    return _mm512_and_si512(a, b);
}

VEC_INLINE ivec ivec_or(ivec a, ivec b) {
    return _mm512_or_si512(a, b);
}

VEC_INLINE ivec ivec_xor(ivec a, ivec b) {
    return _mm512_xor_si512(a, b);
}

/* Shifts fill with zeros and take counts below 64. */
VEC_INLINE ivec ivec_shift_left(ivec a, unsigned bits) {
    return _mm512_slli_epi64(a, bits);
}

VEC_INLINE ivec ivec_shift_right(ivec a, unsigned bits) {
    return _mm512_srli_epi64(a, bits);
}

VEC_INLINE ivec ivec_shift_left_each(ivec a, ivec bits) {
    return _mm512_sllv_epi64(a, bits);
}

VEC_INLINE ivec ivec_shift_right_each(ivec a, ivec bits) {
    return _mm512_srlv_epi64(a, bits);
}

/* The full product of the low 32 bits of each lane. */
VEC_INLINE ivec ivec_mul32(ivec a, ivec b) {
    return _mm512_mul_epu32(a, b);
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

VEC_INLINE vec vec_max_abs(vec most, vec a) {
    return _mm512_range_pd(most, a, 0x0b);
}

VEC_INLINE ivec ivec_pick(const unsigned char *from, ivec pieces) {
    __m256i bytes = _mm256_loadu_si256((const __m256i_u *)from);
    return _mm512_permutexvar_epi32(pieces, _mm512_castsi256_si512(bytes));
}

VEC_INLINE void ivec_store_triples(unsigned char *to, uint64_t stride, const ivec words[3]) {
    ivec pairs[2] = {_mm512_unpacklo_epi64(words[0], words[1]),
                     _mm512_unpackhi_epi64(words[0], words[1])};
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        int pair = i & 2;
        ivec order = _mm512_setr_epi64(pair, pair + 1, i + 8, 0, pair + 4, pair + 5, i + 12, 0);
        ivec both = _mm512_permutex2var_epi64(pairs[i & 1], order, words[2]);
        _mm256_storeu_si256((__m256i_u *)(to + i * stride), _mm512_castsi512_si256(both));
        _mm256_storeu_si256((__m256i_u *)(to + (i + 4) * stride),
                            _mm512_extracti64x4_epi64(both, 1));
    }
}

#endif
