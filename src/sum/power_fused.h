/* Powers of 2 modulo the moduli of a term of bellard.h, in doubles. Compiles as C and CUDA.
 *
 * The method is that of cpu/power_vector.h, with one operation less in each squaring. A card is as
 * fast with subnormal numbers as with others, and they are the multiples of 2^-1074. So a product
 * that is scaled to land among them is rounded to an integer for free:
 *
 *   a residue x is held as x 2^-512, a modulus m as m 2^562, and so a quotient q as q 2^-1074.
 *
 * Reducing v by q = round(v * (1/m)) leaves |x| <= c m exactly, for c = 1/2 + 2^-53 |v / m|.
 *
 *   start    v = 2^a <= 2^46 m gives c < 0.508.
 *   square   v = y^2 for y = x or 2x, with its rounding error added back. c becomes
 *            1/2 + 2^-50 c^2 m, which stays below 5/8 for m < 2^48.
 *   narrow   v = 2^s x^2 for s <= 15 and m < 2^32, itself rounded, gives c < 0.508 too. While x
 *            fits 32 bits, doubles need only find q, and v - q m is taken modulo 2^32.
 *
 * A card is limited here by its registers, not its multipliers. So each step is a square, which
 * reads one operand, and the doubling is folded into the change of scale. */
#ifndef MILU_SUM_POWER_FUSED_H
#define MILU_SUM_POWER_FUSED_H

#include <math.h>

#include "sum/bellard.h"
#include "sum/formula/vector.h"

enum {
    FUSED_SCALE = 512,
    FUSED_START_BITS = 46,
    FUSED_WINDOW = 4,
    FUSED_NARROW_END = 420000000 /* terms; 0.508 m < 2^31 */
};

#define FUSED_MODULUS_SCALE 0x1p562

struct fused_chain {
    double residue, modulus, reciprocal;
};

HOST_DEVICE double fused_reduce(double v, const struct fused_chain *chain) {
    return fma(-(v * chain->reciprocal), chain->modulus, v);
}

/* x 2^shift, by an addition to its bits. A residue is never 0. */
HOST_DEVICE double fused_shift(double x, uint32_t shift) {
#ifdef __CUDA_ARCH__
    return __hiloint2double(__double2hiint(x) + (int)(shift << 20), __double2loint(x));
#else
    return vec_from_bits(vec_to_bits(x) + ((uint64_t)shift << 52));
#endif
}

/* Takes the exponent's low `steps` bits into the residues. Each is multiplied in by the step after
 * its own. */
SPECIALIZED void fused_ladder(struct fused_chain *chains, uint64_t exponent, int steps) {
    exponent &= ((uint64_t)1 << steps) - 1;
    for (; steps > 0; steps--) {
        uint32_t shift = FUSED_SCALE / 2 + (uint32_t)(exponent >> steps & 1);
        UNROLL_LOOP
        for (int j = 0; j < BELLARD_FRACTIONS; j++) {
            double y = fused_shift(chains[j].residue, shift), v = y * y;
            chains[j].residue = fused_reduce(v, &chains[j]) + fma(y, y, -v);
        }
    }
    UNROLL_LOOP
    for (int j = 0; j < BELLARD_FRACTIONS; j++)
        chains[j].residue = fused_shift(chains[j].residue, exponent & 1);
}

/* Adding this rounds a quotient of unscaled residues, which the low word then holds. */
#define FUSED_NARROW_ROUNDER (0x1p52 / FUSED_MODULUS_SCALE)

SPECIALIZED void fused_square_narrow(uint32_t *x, const uint32_t *m,
                                     const struct fused_chain *chains, uint32_t shift) {
    UNROLL_LOOP
    for (int j = 0; j < BELLARD_FRACTIONS; j++) {
        double y = (int32_t)x[j];
        double q = fma(fused_shift(y * y, shift), chains[j].reciprocal, FUSED_NARROW_ROUNDER);
        x[j] = ((x[j] * x[j]) << shift) - (uint32_t)vec_to_bits(q) * m[j];
    }
}

/* fused_ladder, several bits at a time, for a term before FUSED_NARROW_END. */
SPECIALIZED void fused_ladder_narrow(struct fused_chain *chains, uint64_t n, uint64_t exponent,
                                     int steps) {
    uint32_t x[BELLARD_FRACTIONS], m[BELLARD_FRACTIONS];
    UNROLL_LOOP
    for (int j = 0; j < BELLARD_FRACTIONS; j++) {
        x[j] = (uint32_t)(int32_t)fused_shift(chains[j].residue, FUSED_SCALE);
        m[j] = (uint32_t)bellard_modulus(n, j);
    }
    for (; steps % FUSED_WINDOW != 0; steps--)
        fused_square_narrow(x, m, chains, exponent >> (steps - 1) & 1);
    for (; steps > 0; steps -= FUSED_WINDOW) {
        UNROLL_LOOP
        for (int plain = 1; plain < FUSED_WINDOW; plain++)
            fused_square_narrow(x, m, chains, 0);
        fused_square_narrow(x, m, chains,
                            exponent >> (steps - FUSED_WINDOW) & ((1 << FUSED_WINDOW) - 1));
    }
    UNROLL_LOOP
    for (int j = 0; j < BELLARD_FRACTIONS; j++)
        chains[j].residue = (int32_t)x[j] * 0x1p-512;
}

/* Sets the residues of term n to 2^exponent. `narrow` is allowed before FUSED_NARROW_END. */
SPECIALIZED void fused_raise(struct fused_chain *chains, uint64_t n, uint64_t exponent,
                             int narrow) {
    uint64_t start_max = FUSED_START_BITS + portable_bit_length(bellard_modulus(n, 0)) - 1;
    int steps = portable_bit_length(exponent | 127) - 7;
    while (exponent >> steps > start_max)
        steps++;
    double start = vec_from_bits(((exponent >> steps) + 1023 - FUSED_SCALE) << 52);
    UNROLL_LOOP
    for (int j = 0; j < BELLARD_FRACTIONS; j++) {
        double base = (double)bellard_modulus(0, j) * FUSED_MODULUS_SCALE;
        double slope = (double)bellard_modulus(1, j) * FUSED_MODULUS_SCALE - base;
        chains[j].modulus = fma((double)n, slope, base);
        chains[j].reciprocal = 1 / chains[j].modulus;
        chains[j].residue = fused_reduce(start, &chains[j]);
    }
    if (narrow)
        fused_ladder_narrow(chains, n, exponent, steps);
    else
        fused_ladder(chains, exponent, steps);
}

#endif
