/* Powers of 2 modulo odd numbers, in vectors of doubles. Include a vector_ISA.h first.
 *
 * A batch is GROUPS groups of up to CHAINS vectors. The vectors of a group share their exponents,
 * and all chains of squarings advance together, which hides their latency. A residue is a signed
 * integer held exactly. None is 0, since the moduli are odd and above 1.
 *
 * Reducing v modulo m takes q = round(v * (1/m)) and v - q m, one fused operation each. For
 * |v / m| < 2^51 the result x is exact, and |x| <= (1/2 + 2^-53 |v / m|) m.
 *
 *   start   v = 2^a <= 2^46 m, for the exponent's leading bits a, gives |x| < 0.508 m.
 *   step    v = 2^s x^2, where s holds the exponent's next `window` bits after window - 1 steps
 *           with s = 0. A wider window saves operations, and s <= 15.
 *   narrow  For m <= NARROW_LIMIT, x^2 < (0.508 m)^2 < 2^53 is exact, and v < 2^46 m again.
 *   wide    A fused operation recovers the rounding error of v, at most 2^-53 v, to be added back.
 *           So |x| <= c m becomes c' = 1/2 + 2^(s-52) c^2 m. While 2^(s-1) m < WIDE_LIMIT, which
 *           is 2^50 * 63/64, c = 0.9 gives c' < 0.9, and |v / m| < 2^51. */
#ifndef MILU_SUM_CPU_POWER_VECTOR_H
#define MILU_SUM_CPU_POWER_VECTOR_H

#include <stdbool.h>

#include "base/simd/vector_limbs.h"

#define NARROW_LIMIT UINT64_C(186000000)
#define WIDE_LIMIT (UINT64_C(63) << 44)

_Static_assert(VEC_FUSED, "a multiply-add must round once");

/* One group, with its moduli, is what 32 registers hold. */
enum { GROUPS = VEC_SPILL_FREE ? 1 : 3, CHAINS = 7, START_BITS = 46, WINDOW_MAX = 4 };

struct modulus {
    vec value, reciprocal;
};

struct group {
    ivec exponent;
    struct modulus modulus[CHAINS];
    vec power[CHAINS];
};

/* The plan of a square-and-multiply exponentiation. */
struct ladder {
    int steps;  /* squarings; the exponent's bits above them give the start */
    int window; /* exponent bits multiplied in at a time */
    int chains; /* in use in each group */
    int narrow; /* how many of them, from the first, are within NARROW_LIMIT */
};

VEC_INLINE struct modulus modulus_make(vec value) {
    return (struct modulus){value, 1.0 / value};
}

/* round(v / m) + vec_rounder() */
VEC_INLINE vec modulus_quotient(vec v, const struct modulus *m) {
    return vec_fmadd(v, m->reciprocal, vec_rounder());
}

VEC_INLINE vec modulus_reduce(vec v, const struct modulus *m) {
    return vec_fnmadd(modulus_quotient(v, m) - vec_rounder(), m->value, v);
}

/* 2^s x^2 modulo m. `shift` is s, placed in the exponent field of a double. */
VEC_INLINE vec modulus_square(vec x, ivec shift, const struct modulus *m, bool narrow) {
    vec y = (vec)((ivec)x + shift);
    vec v = x * y;
    if (narrow)
        return modulus_reduce(v, m);
    return modulus_reduce(v, m) + vec_fmsub(x, y, v);
}

/* For exponents up to `exponent` and moduli from `least` to `most`. */
VEC_INLINE struct ladder ladder_plan(uint64_t exponent, uint64_t least, uint64_t most, int chains,
                                     int narrow) {
    uint64_t start_max = START_BITS + 63 - (uint64_t)__builtin_clzll(least);
    int steps = 63 - __builtin_clzll(2 * (exponent / (start_max + 1)) + 1);
    int window = WINDOW_MAX;
    while (window > 1 && most >= WIDE_LIMIT >> ((1 << window) - 2))
        window--;
    return (struct ladder){steps, window, chains, narrow};
}

/* Squares every chain and multiplies in the exponents' bits under `mask << step`. */
VEC_INLINE void ladder_step(vec x[GROUPS][CHAINS], const struct group *groups, struct ladder ladder,
                            int step, uint64_t mask) {
    for (int g = 0; g < GROUPS; g++) {
        ivec shift = (groups[g].exponent << (52 - step)) & (mask << 52);
        for (int j = 0; j < ladder.chains; j++)
            x[g][j] = modulus_square(x[g][j], shift, &groups[g].modulus[j], j < ladder.narrow);
    }
}

/* Sets each power to 2^exponent modulo its modulus m, below 0.9 m in size. */
VEC_INLINE void ladder_raise(struct group *groups, struct ladder ladder) {
    vec x[GROUPS][CHAINS];
    for (int g = 0; g < GROUPS; g++) {
        vec start = (vec)(((groups[g].exponent >> ladder.steps) + 1023) << 52);
        for (int j = 0; j < ladder.chains; j++)
            x[g][j] = modulus_reduce(start, &groups[g].modulus[j]);
    }
    for (int step = ladder.steps; step > 0;) {
        int bits = step < ladder.window ? step : ladder.window;
        for (int plain = 1; plain < bits; plain++)
            ladder_step(x, groups, ladder, 0, 0);
        step -= bits;
        ladder_step(x, groups, ladder, step, (UINT64_C(1) << bits) - 1);
    }
    for (int g = 0; g < GROUPS; g++)
        for (int j = 0; j < ladder.chains; j++)
            groups[g].power[j] = x[g][j];
}

#endif
