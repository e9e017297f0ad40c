/* Sums of consecutive units of terms, one to each lane. */
#ifndef MILU_ENGINE_CPU_LEAF_KERNEL_H
#define MILU_ENGINE_CPU_LEAF_KERNEL_H

#include "engine/hypergeometric.h"

enum { LEAF_LEVELS = 6 };

_Static_assert(1 << LEAF_LEVELS == TERM_UNIT, "the top level is a unit");

struct leaf_plan {
    const struct series *series;
    unsigned digits[LEAF_LEVELS + 1]
                   [PQT_PARTS]; /* of 2^level terms, with two bits to spare; or 0 */
    unsigned limbs;             /* enough for any sum of a unit */
    unsigned columns;           /* of the longest product, and its margin */
};

struct leaf_kernel {
    /* Writes T of every lane, then Q, and so on, each as plan->limbs limbs. The scratch holds a
     * vector for each of the columns and, with margins, for each digit of two nodes a level. */
    void (*sum)(uint64_t *sums, const struct leaf_plan *plan, uint64_t first, void *scratch);
    unsigned lanes, digit_bits;
    unsigned digit_margin, column_margin; /* zeros between numbers, and spare columns */
    bool is_signed;

    void (*digits)(char *digits, const uint64_t *node, uint64_t count); /* see digits.h; or NULL */
};

extern const struct leaf_kernel leaf_kernel_portable, leaf_kernel_avx2, leaf_kernel_avx512,
    leaf_kernel_ifma, leaf_kernel_neon;

#endif
