/* Vectors of doubles and of 64-bit words for any CPU. The three vector headers define the same
 * names, so that a kernel is written once. Loads and stores need no alignment. Multiply-adds here
 * round twice (VEC_FUSED is 0). */
#ifndef MILU_BASE_SIMD_VECTOR_PORTABLE_H
#define MILU_BASE_SIMD_VECTOR_PORTABLE_H

#include <stdint.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define VEC_LANES 2
#define VEC_FUSED 0
#define VEC_INLINE static inline __attribute__((always_inline))

typedef double vec __attribute__((vector_size(16), may_alias));
typedef uint64_t ivec __attribute__((vector_size(16), may_alias));

VEC_INLINE vec vec_load(const double *from) {
    return (vec){from[0], from[1]};
}

VEC_INLINE void vec_store(double *to, vec a) {
    memcpy(to, &a, sizeof a);
}

VEC_INLINE vec vec_broadcast(double value) {
    return (vec){value, value};
}

VEC_INLINE vec vec_add(vec a, vec b) {
    return a + b;
}

VEC_INLINE vec vec_sub(vec a, vec b) {
    return a - b;
}

VEC_INLINE vec vec_mul(vec a, vec b) {
    return a * b;
}

/* a * b + c */
VEC_INLINE vec vec_fmadd(vec a, vec b, vec c) {
    return a * b + c;
}

/* a * b - c */
VEC_INLINE vec vec_fmsub(vec a, vec b, vec c) {
    return a * b - c;
}

/* c - a * b */
VEC_INLINE vec vec_fnmadd(vec a, vec b, vec c) {
    return c - a * b;
}

VEC_INLINE vec vec_min(vec a, vec b) {
    return (vec){a[0] < b[0] ? a[0] : b[0], a[1] < b[1] ? a[1] : b[1]};
}

VEC_INLINE vec vec_max(vec a, vec b) {
#ifdef __SSE2__ /* GCC takes the plain form a lane at a time */
    return _mm_max_pd(a, b);
#else
    return (vec){a[0] > b[0] ? a[0] : b[0], a[1] > b[1] ? a[1] : b[1]};
#endif
}

VEC_INLINE vec vec_abs(vec a) {
    return (vec)((ivec)a & (UINT64_MAX >> 1));
}

/* The casts keep the bits. */
VEC_INLINE ivec vec_to_bits(vec a) {
    return (ivec)a;
}

VEC_INLINE vec vec_from_bits(ivec a) {
    return (vec)a;
}

VEC_INLINE ivec ivec_load(const uint64_t *from) {
    return (ivec){from[0], from[1]};
}

VEC_INLINE void ivec_store(uint64_t *to, ivec a) {
    memcpy(to, &a, sizeof a);
}

VEC_INLINE ivec ivec_broadcast(uint64_t value) {
    return (ivec){value, value};
}

VEC_INLINE ivec ivec_add(ivec a, ivec b) {
    return a + b;
}

VEC_INLINE ivec ivec_sub(ivec a, ivec b) {
    return a - b;
}

VEC_INLINE ivec ivec_and(ivec a, ivec b) {
    return a & b;
}

VEC_INLINE ivec ivec_or(ivec a, ivec b) {
    return a | b;
}

VEC_INLINE ivec ivec_xor(ivec a, ivec b) {
    return a ^ b;
}

/* Shifts fill with zeros and take counts below 64. */
VEC_INLINE ivec ivec_shift_left(ivec a, unsigned bits) {
    return a << bits;
}

VEC_INLINE ivec ivec_shift_right(ivec a, unsigned bits) {
    return a >> bits;
}

VEC_INLINE ivec ivec_shift_left_each(ivec a, ivec bits) {
    return a << bits;
}

VEC_INLINE ivec ivec_shift_right_each(ivec a, ivec bits) {
    return a >> bits;
}

/* The full product of the low 32 bits of each lane. */
VEC_INLINE ivec ivec_mul32(ivec a, ivec b) {
#ifdef __SSE2__ /* GCC makes three multiplications of the plain form */
    return (ivec)_mm_mul_epu32((__m128i)a, (__m128i)b);
#else
    return (a & UINT32_MAX) * (b & UINT32_MAX);
#endif
}

VEC_INLINE void vec_transpose(vec rows[VEC_LANES]) {
    vec first = {rows[0][0], rows[1][0]};
    rows[1] = (vec){rows[0][1], rows[1][1]};
    rows[0] = first;
}

/* The larger of `most`, which is not negative, and |a|. */
VEC_INLINE vec vec_max_abs(vec most, vec a) {
    return vec_max(most, vec_abs(a));
}

/* Sees 32 bytes at `from` as eight 32-bit pieces. A lane whose halves hold k and k + 1 receives
 * those two pieces. */
VEC_INLINE ivec ivec_pick(const unsigned char *from, ivec pieces) {
    uint64_t words[2];
    memcpy(&words[0], from + 4 * (pieces[0] & 7), 8);
    memcpy(&words[1], from + 4 * (pieces[1] & 7), 8);
    return ivec_load(words);
}

/* Writes lane i of the three words at to + i * stride, and may spoil the 8 bytes after them. */
VEC_INLINE void ivec_store_triples(unsigned char *to, uint64_t stride, const ivec words[3]) {
    for (int i = 0; i < VEC_LANES; i++) {
        uint64_t triple[3] = {words[0][i], words[1][i], words[2][i]};
        memcpy(to + i * stride, triple, sizeof triple);
    }
}

#endif
