/* The operations of modular_fused.h, within the same bounds, where a fused multiply-add would be
 * slow. Doubles estimate a quotient, and the small remainder is found modulo 2^64. */
#ifndef MILU_MUL_CPU_NTT_MODULAR_PORTABLE_H
#define MILU_MUL_CPU_NTT_MODULAR_PORTABLE_H

#include "mul/cpu/ntt/modulus.h"

VEC_INLINE uint64_t word_of(double a) {
    return (uint64_t)(int64_t)a;
}

/* The quotient is at most 6, so its product with p is exact. */
VEC_INLINE vec mod_reduce(vec a, struct modulus modulus) {
    return a - vec_round(a * modulus.inverse) * modulus.p;
}

/* The estimate rounds once more than the fused one, so the remainder is reduced again. */
VEC_INLINE vec mod_multiply(vec a, vec w, struct modulus modulus) {
    vec quotient = a * (w * modulus.inverse);
    uint64_t p = word_of(modulus.p[0]);
    uint64_t first = word_of(a[0]) * word_of(w[0]) - word_of(quotient[0]) * p;
    uint64_t second = word_of(a[1]) * word_of(w[1]) - word_of(quotient[1]) * p;
    return mod_reduce((vec){(double)(int64_t)first, (double)(int64_t)second}, modulus);
}

struct wide {
    __int128 lane[VEC_LANES];
    unsigned unit;
};

VEC_INLINE struct wide wide_add(struct wide sum, vec a, vec b) {
    sum.lane[0] += (__int128)(int64_t)a[0] * (int64_t)b[0];
    sum.lane[1] += (__int128)(int64_t)a[1] * (int64_t)b[1];
    return sum;
}

VEC_INLINE struct wide wide_start(unsigned unit, vec a, vec b) {
    return wide_add((struct wide){.unit = unit}, a, b);
}

VEC_INLINE ivec wide_high(struct wide sum) {
    return (ivec){(uint64_t)(sum.lane[0] >> sum.unit), (uint64_t)(sum.lane[1] >> sum.unit)};
}

VEC_INLINE vec wide_low(struct wide sum) {
    int64_t mask = (INT64_C(1) << sum.unit) - 1;
    return (vec){(double)(int64_t)(sum.lane[0] & mask), (double)(int64_t)(sum.lane[1] & mask)};
}

VEC_INLINE vec wide_residue(struct wide sum, struct modulus modulus) {
    vec remainder = {0};
    for (int i = 0; i < VEC_LANES; i++) {
        double quotient = (double)(int64_t)(sum.lane[i] >> 40) * (0x1p40 * modulus.inverse[0]);
        remainder[i] =
            (double)(int64_t)((uint64_t)sum.lane[i] - word_of(quotient) * word_of(modulus.p[0]));
    }
    return mod_reduce(remainder, modulus);
}

#endif
