/* The terms of bellard.h in vectors of doubles. Include a vector_ISA.h first.
 *
 * Lanes hold consecutive n, and the seven fractions of a term are the chains of a group. The power
 * of 2 is taken a whole number of limbs short of the term's, and long division supplies those:
 * reducing v = 2^51 x, for |x| < 0.9 m, gives a signed quotient limb and |x| < 0.73 m again. The
 * limbs make the floor of the quotient when the last x is positive, and 1 more when it is negative.
 * Each limb is summed over the terms in a column of its own, and carries wait for the end. */
#ifndef MILU_SUM_CPU_BELLARD_VECTOR_H
#define MILU_SUM_CPU_BELLARD_VECTOR_H

#include <string.h>

#include "sum/bellard.h"
#include "sum/cpu/kernel.h"
#include "sum/cpu/power_vector.h"

enum { BATCH = GROUPS * VEC_LANES, LIMBS_MAX = ACCUMULATOR_BITS / BELLARD_LIMB_BITS + 1 };

_Static_assert((int)CHAINS == (int)BELLARD_FRACTIONS, "a chain for each fraction");
_Static_assert(100ULL * BELLARD_PAIRED_END * BELLARD_PAIRED_END < WIDE_LIMIT, "a pair fits a lane");
_Static_assert(10ULL * BELLARD_NARROW_END <= NARROW_LIMIT, "10n + 9 is narrow");
_Static_assert(4ULL * BELLARD_MIXED_END <= NARROW_LIMIT, "4n + 3 is narrow");
_Static_assert(BELLARD_SLICE / VEC_LANES < 1 << (63 - BELLARD_LIMB_BITS), "a column fits its lane");

/* Signed sums of one quotient limb, for each fraction and lane. */
struct column {
    ivec fraction[CHAINS];
};

/* Terms n to n + BATCH - 1. The first has `exponent`, and each later one 10 less. */
VEC_INLINE void batch_init(struct group *groups, uint64_t n, uint64_t exponent) {
    for (int g = 0; g < GROUPS; g++) {
        ivec offset = {0};
        for (int lane = 0; lane < VEC_LANES; lane++)
            offset[lane] = (uint64_t)g * VEC_LANES + (uint64_t)lane;
        groups[g].exponent = exponent - 10 * offset;
        vec index = __builtin_convertvector(offset, vec) + (double)(int64_t)n;
        for (int j = 0; j < CHAINS; j++) {
            double base = (double)bellard_modulus(0, j);
            double slope = (double)bellard_modulus(1, j) - base;
            groups[g].modulus[j] = modulus_make(index * slope + base);
        }
    }
}

/* Fraction 0 runs alone. Fractions 2k - 1 and 2k share chain k, modulo their product. */
VEC_INLINE void batch_raise_paired(struct group *groups, struct ladder ladder) {
    struct group pairs[GROUPS];
    for (int g = 0; g < GROUPS; g++) {
        const struct modulus *single = groups[g].modulus;
        pairs[g].exponent = groups[g].exponent;
        pairs[g].modulus[0] = single[0];
        for (int j = 1; j < CHAINS; j += 2)
            pairs[g].modulus[(j + 1) / 2] = modulus_make(single[j].value * single[j + 1].value);
    }
    ladder_raise(pairs, ladder);
    for (int g = 0; g < GROUPS; g++)
        for (int j = 0; j < CHAINS; j++)
            groups[g].power[j] = modulus_reduce(pairs[g].power[(j + 1) / 2], &groups[g].modulus[j]);
}

/* Takes the cheapest method that the moduli allow. */
VEC_INLINE void batch_raise(struct group *groups, uint64_t n, uint64_t exponent) {
    uint64_t end = n + BATCH, least = bellard_modulus(n, 0), most = 10 * end;
    if (end <= BELLARD_PAIRED_END)
        batch_raise_paired(groups, ladder_plan(exponent, least, most * most, (CHAINS + 1) / 2, 1));
    else if (end <= BELLARD_NARROW_END)
        ladder_raise(groups, ladder_plan(exponent, least, most, CHAINS, CHAINS));
    else if (end <= BELLARD_MIXED_END)
        ladder_raise(groups, ladder_plan(exponent, least, most, CHAINS, 2));
    else
        ladder_raise(groups, ladder_plan(exponent, least, most, CHAINS, 0));
}

/* Long division of the powers, adding each limb to its column. Column 0 is the lowest. */
VEC_INLINE void batch_divide(struct column *columns, int limbs, struct group *groups) {
    const ivec rounder = vec_to_bits(vec_rounder());
    for (int limb = limbs - 1; limb >= 0; limb--) {
        for (int j = 0; j < CHAINS; j++) {
            ivec total = columns[limb].fraction[j] - rounder * GROUPS;
            for (int g = 0; g < GROUPS; g++) {
                vec v = groups[g].power[j] * (double)(UINT64_C(1) << BELLARD_LIMB_BITS);
                total += (ivec)modulus_quotient(v, &groups[g].modulus[j]);
                groups[g].power[j] = modulus_reduce(v, &groups[g].modulus[j]);
            }
            columns[limb].fraction[j] = total;
        }
    }
    for (int j = 0; j < CHAINS; j++)
        for (int g = 0; g < GROUPS; g++)
            columns[0].fraction[j] -= (ivec)groups[g].power[j] >> 63;
}

/* Applies the weights and the signs. Lane 0 holds terms of the parity of `first`. */
static inline __int128 column_total(const struct column *column, uint64_t first) {
    __int128 total = 0;
    for (int j = 0; j < CHAINS; j++) {
        __int128 alternating = 0;
        for (int lane = 0; lane < VEC_LANES; lane += 2)
            alternating += (__int128)(int64_t)column->fraction[j][lane] -
                           (int64_t)column->fraction[j][lane + 1];
        total += alternating * bellard_weight(j);
    }
    return first % 2 ? -total : total;
}

/* The integer kernel takes term 0, whose moduli include 1, the last terms of the series, whose
 * quotients are shorter than the limbs, and whatever does not fill a batch. */
static inline void bellard_add_vectors(struct accumulator *sum, const struct sum_job *job,
                                       uint64_t first, uint64_t last) {
    if (first == 0 && last > 0)
        bellard_add_integers(sum, job, 0, ++first);
    int limbs = (int)ceil_div(job->precision, BELLARD_LIMB_BITS);
    uint64_t top = bellard_top(job->bit, job->precision);
    uint64_t width = (uint64_t)limbs * BELLARD_LIMB_BITS;
    uint64_t end = top < width ? 0 : word_min(last, bellard_terms(top - width));

    struct column columns[LIMBS_MAX];
    memset(columns, 0, (size_t)limbs * sizeof *columns);
    uint64_t n = first;
    for (; n + BATCH <= end; n += BATCH) {
        struct group groups[GROUPS];
        uint64_t exponent = top - width - 10 * n;
        batch_init(groups, n, exponent);
        batch_raise(groups, n, exponent);
        batch_divide(columns, limbs, groups);
    }

    unsigned shift = ACCUMULATOR_BITS - job->precision;
    for (int limb = 0; limb < limbs; limb++, shift += BELLARD_LIMB_BITS)
        accumulator_add_signed(sum, column_total(&columns[limb], first), shift);
    bellard_add_integers(sum, job, n, last);
}

#endif
