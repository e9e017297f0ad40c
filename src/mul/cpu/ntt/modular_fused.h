/* Exact modular arithmetic on vectors of doubles with a fused multiply-add. Include a
 * vector_ISA.h first. Residues are signed integers, and p < 0.65 * 2^50.
 *
 * Adding 1.5 * 2^52 rounds anything below 2^51 to an integer. A product a * w is exactly
 * high + low, and q = round(high / p) misses a * w / p by at most 1/2 + |a * w / p| * 2^-52: one
 * rounding in high and one in 1 / p. So for |w| <= p/2 and |a| <= 6.15p, which keeps q below 2^51,
 *
 *     |a * w - q * p| <= p/2 + 0.082 |a|,
 *
 * and as high - q * p is an integer below 2^53, no step of the remainder rounds. */
#ifndef MILU_MUL_CPU_NTT_MODULAR_FUSED_H
#define MILU_MUL_CPU_NTT_MODULAR_FUSED_H

#include "mul/cpu/ntt/modulus.h"

VEC_INLINE vec mod_quotient(vec a, struct modulus modulus) {
    return vec_sub(vec_fmadd(a, modulus.inverse, vec_rounder()), vec_rounder());
}

/* Into [-p/2, p/2], give or take 1. */
VEC_INLINE vec mod_reduce(vec a, struct modulus modulus) {
    return vec_fnmadd(mod_quotient(a, modulus), modulus.p, a);
}

VEC_INLINE vec mod_multiply(vec a, vec w, struct modulus modulus) {
    vec high = vec_mul(a, w);
    vec low = vec_fmsub(a, w, high);
    return vec_add(vec_fnmadd(mod_quotient(high, modulus), modulus.p, high), low);
}

/* An exact sum of products, high - offset + low. The offset, 1.5 * 2^(52 + unit), makes `high`
 * round to a multiple of 2^unit, and each product leaves at most 2^(unit - 1) over for `low`.
 * The sum must stay below 2^(51 + unit), and `low` below 2^53. */
struct wide {
    vec offset, high, low;
};

VEC_INLINE struct wide wide_start(unsigned unit, vec a, vec b) {
    struct wide sum = {.offset = vec_broadcast(0x1.8p52 * (double)(INT64_C(1) << unit))};
    sum.high = vec_fmadd(a, b, sum.offset);
    sum.low = vec_fmadd(a, b, vec_sub(sum.offset, sum.high));
    return sum;
}

VEC_INLINE struct wide wide_add(struct wide sum, vec a, vec b) {
    vec high = vec_fmadd(a, b, sum.high);
    sum.low = vec_add(sum.low, vec_fmadd(a, b, vec_sub(sum.high, high)));
    sum.high = high;
    return sum;
}

/* The sum is wide_high * 2^unit + wide_low. Both are signed, and the second is below 2^51. */
VEC_INLINE ivec wide_high(struct wide sum) {
    return ivec_sub(vec_to_bits(sum.high), vec_to_bits(sum.offset));
}

VEC_INLINE vec wide_low(struct wide sum) {
    return sum.low;
}

/* For a sum below 2^51 p. Three roundings, each of at most 1/4 in the quotient, leave 1.25p. */
VEC_INLINE vec wide_residue(struct wide sum, struct modulus modulus) {
    vec high = vec_sub(sum.high, sum.offset);
    vec quotient = mod_quotient(vec_add(high, sum.low), modulus);
    return vec_add(vec_fnmadd(quotient, modulus.p, high), sum.low);
}

#endif
