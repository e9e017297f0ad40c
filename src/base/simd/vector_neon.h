/* vector.h for NEON, as in ARMv8.0.
 *
 * A vector is one register. A butterfly of radix 8 then has 16 independent vectors, which is what
 * four pipes with a latency of 4 need, and leaves 16 registers for its twiddles. With a pair of
 * registers to a vector, its points alone would fill all 32. */
#ifndef MILU_BASE_SIMD_VECTOR_NEON_H
#define MILU_BASE_SIMD_VECTOR_NEON_H

#include <arm_neon.h>

#define VEC_LANES 2
#define VEC_FUSED 1
#define VEC_SPILL_FREE 1
#include "base/simd/vector.h"

VEC_INLINE vec vec_broadcast(double value) {
    return vdupq_n_f64(value);
}

VEC_INLINE vec vec_fmadd(vec a, vec b, vec c) {
    return vfmaq_f64(c, a, b);
}

/* NEON has only c - a * b. The sum or magnitude that follows absorbs the negation. */
VEC_INLINE vec vec_fmsub(vec a, vec b, vec c) {
    return -vfmsq_f64(c, a, b);
}

VEC_INLINE vec vec_fnmadd(vec a, vec b, vec c) {
    return vfmsq_f64(c, a, b);
}

/* FMAX keeps a NaN, so that the FFT's rounding test fails on one. FMAXNM would drop it. */
VEC_INLINE vec vec_max_abs(vec most, vec a) {
    return vmaxq_f64(most, vabsq_f64(a));
}

VEC_INLINE void vec_transpose(vec rows[VEC_LANES]) {
    vec first = vzip1q_f64(rows[0], rows[1]);
    rows[1] = vzip2q_f64(rows[0], rows[1]);
    rows[0] = first;
}

VEC_INLINE ivec ivec_shift_left_each(ivec a, ivec bits) {
    return vshlq_u64(a, (int64x2_t)bits);
}

VEC_INLINE ivec ivec_shift_right_each(ivec a, ivec bits) {
    return vshlq_u64(a, -(int64x2_t)bits);
}

VEC_INLINE ivec ivec_mul32(ivec a, ivec b) {
    return vmull_u32(vmovn_u64(a), vmovn_u64(b));
}

VEC_INLINE ivec ivec_pick(const unsigned char *from, ivec pieces) {
    uint32x4_t bytes = (uint32x4_t)pieces * 0x04040404 + 0x03020100;
    return (ivec)vqtbl2q_u8(vld1q_u8_x2(from), (uint8x16_t)bytes);
}

VEC_INLINE void ivec_store_triples(unsigned char *to, const uint64_t at[VEC_LANES],
                                   const ivec words[3]) {
    vst1q_u8(to + at[0], (uint8x16_t)vzip1q_u64(words[0], words[1]));
    vst1_u8(to + at[0] + 16, (uint8x8_t)vget_low_u64(words[2]));
    vst1q_u8(to + at[1], (uint8x16_t)vzip2q_u64(words[0], words[1]));
    vst1_u8(to + at[1] + 16, (uint8x8_t)vget_high_u64(words[2]));
}

/* Beyond vector.h, since x86 has no such instruction: each lane's bits in the opposite order. */
#define VEC_REVERSES_BITS
VEC_INLINE ivec ivec_reverse_bits(ivec a) {
    return (ivec)vrev64q_u8(vrbitq_u8((uint8x16_t)a));
}

#endif
