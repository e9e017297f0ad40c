/* From exact integers in doubles to limbs, with a number to each lane. Include a vector_ISA.h
 * first. */
#ifndef MILU_BASE_SIMD_VECTOR_LIMBS_H
#define MILU_BASE_SIMD_VECTOR_LIMBS_H

#include "base/word.h"

/* Adding this rounds a number below 2^51 to an integer, which the low bits then hold. */
VEC_INLINE vec vec_rounder(void) {
    return vec_broadcast(0x1.8p52);
}

/* These three take magnitudes below 2^51. */
VEC_INLINE vec vec_round(vec a) {
    return vec_sub(vec_add(a, vec_rounder()), vec_rounder());
}

VEC_INLINE ivec vec_to_integer(vec a) {
    return ivec_sub(vec_to_bits(vec_add(a, vec_rounder())), vec_to_bits(vec_rounder()));
}

VEC_INLINE vec vec_from_natural(ivec a) {
    return vec_sub(vec_from_bits(ivec_or(a, vec_to_bits(vec_rounder()))), vec_rounder());
}

/* Carries through places of `unit` bits until `count` limbs are full, and returns the carry. A
 * bias of 2^62 lets an unsigned shift serve signed places. */
static inline ivec limbs_pack(ivec *limbs, unsigned count, const ivec *places, unsigned unit,
                              ivec carry) {
    ivec bias = ivec_broadcast(UINT64_C(1) << 62);
    ivec shifted_bias = ivec_broadcast(UINT64_C(1) << (62 - unit));
    ivec mask = ivec_broadcast((UINT64_C(1) << unit) - 1);
    ivec limb = ivec_broadcast(0);
    unsigned used = 0;
    for (const ivec *end = limbs + count; limbs < end; places++) {
        ivec sum = ivec_add(ivec_add(*places, bias), carry);
        ivec digit = ivec_and(sum, mask);
        carry = ivec_sub(ivec_shift_right(sum, unit), shifted_bias);
        limb = ivec_or(limb, ivec_shift_left(digit, used));
        used += unit;
        if (used >= 64) {
            used -= 64;
            *limbs++ = limb;
            limb = ivec_shift_right(digit, unit - used);
        }
    }
    return carry;
}

/* Gives each lane's limbs to its row. The last square overlaps the one before it. */
static inline void limbs_store(uint64_t *rows, uint64_t stride, const ivec *limbs, unsigned count) {
    for (unsigned next = 0; next < count; next += VEC_LANES) {
        uint64_t at = word_min(next, count - VEC_LANES);
        vec square[VEC_LANES];
#pragma GCC unroll 8
        for (uint64_t i = 0; i < VEC_LANES; i++)
            square[i] = vec_from_bits(limbs[at + i]);
        vec_transpose(square);
#pragma GCC unroll 8
        for (uint64_t i = 0; i < VEC_LANES; i++)
            ivec_store(rows + i * stride + at, vec_to_bits(square[i]));
    }
}

#endif
