/* The terms of bellard.h in doubles, for cards that have fast ones. Compiles as C and CUDA.
 *
 * As in cpu/bellard_vector.h, the power of 2 is taken a whole number of limbs short of the term's,
 * and long division supplies those. With the bounds of power_fused.h, v = 2^51 x for
 * |x| <= 5/4 m gives a signed limb below 2^52 in size, and leaves |x| <= 13/16 m. */
#ifndef MILU_SUM_BELLARD_FUSED_H
#define MILU_SUM_BELLARD_FUSED_H

#include "sum/power_fused.h"

#define FUSED_ROUNDER 0x1p-1022 /* makes the bits of a quotient its two's complement */

/* Whether term n can be summed in doubles. Term 0 has moduli of 1, and the last terms have
 * quotients that are shorter than the limbs. */
HOST_DEVICE int fused_takes(uint64_t top, unsigned limbs, uint64_t n) {
    return n > 0 && 10 * n + limbs * BELLARD_LIMB_BITS <= top;
}

/* Adds limb i of term n to columns[i]. A negative last residue means a quotient 1 too high. */
SPECIALIZED void fused_add_term(__int128 *columns, unsigned limbs, uint64_t top, uint64_t n,
                                int narrow) {
    struct fused_chain chains[BELLARD_FRACTIONS];
    fused_raise(chains, n, top - 10 * n - limbs * BELLARD_LIMB_BITS, narrow);
    for (unsigned limb = limbs; limb-- > 0;) {
        int64_t total = 0;
        UNROLL_LOOP
        for (int j = 0; j < BELLARD_FRACTIONS; j++) {
            double v = chains[j].residue * (double)((uint64_t)1 << BELLARD_LIMB_BITS);
            double rounded = fma(v, chains[j].reciprocal, FUSED_ROUNDER);
            chains[j].residue = fma(FUSED_ROUNDER - rounded, chains[j].modulus, v);
            uint64_t excess = limb == 0 ? vec_to_bits(chains[j].residue) >> 63 : 0;
            total += bellard_weight(j) *
                     (int64_t)(vec_to_bits(rounded) - vec_to_bits(FUSED_ROUNDER) - excess);
        }
        columns[limb] += n % 2 ? -total : total;
    }
}

/* Adds the columns to the little-endian integer `sum`, modulo 2^(51 limbs). */
HOST_DEVICE void fused_carry(uint64_t *sum, unsigned words, const __int128 *columns,
                             unsigned limbs) {
    __int128 carry = 0;
    uint128 pending = 0;
    for (unsigned i = 0, limb = 0; i < words; i++) {
        pending += sum[i];
        for (; limb < limbs && limb * BELLARD_LIMB_BITS < 64 * (i + 1); limb++) {
            carry += columns[limb];
            uint64_t digit = (uint64_t)carry & (((uint64_t)1 << BELLARD_LIMB_BITS) - 1);
            pending += (uint128)digit << (limb * BELLARD_LIMB_BITS - 64 * i);
            carry >>= BELLARD_LIMB_BITS;
        }
        sum[i] = (uint64_t)pending;
        pending >>= 64;
    }
}

#endif
