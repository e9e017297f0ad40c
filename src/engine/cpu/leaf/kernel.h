/* Sums of consecutive units of terms, one to each lane, in signed digits that doubles hold. */
#ifndef MILU_ENGINE_CPU_LEAF_KERNEL_H
#define MILU_ENGINE_CPU_LEAF_KERNEL_H

#include "engine/hypergeometric.h"

enum {
    LEAF_DIGIT_BITS = 24,
    LEAF_LEVELS = 6,
    /* Products are formed in tiles of this many digits of the result by this many of one factor. */
    LEAF_TILE_WIDTH = 8,
    LEAF_TILE_DEPTH = 4,
    LEAF_MARGIN = LEAF_TILE_WIDTH + LEAF_TILE_DEPTH - 2 /* zeros on both sides of a number */
};

_Static_assert(1 << LEAF_LEVELS == TERM_UNIT, "the top level is a unit");

struct leaf_plan {
    const struct series *series;
    unsigned digits[LEAF_LEVELS + 1]
                   [PQT_PARTS]; /* of 2^level terms, with two bits to spare; or 0 */
    unsigned limbs;             /* enough for any sum of a unit */
    unsigned columns;           /* of the longest product, and a tile more */
};

/* Writes T of every lane, then Q, and so on, each as plan->limbs limbs. The scratch holds a vector
 * for each of the columns and, with margins, for each digit of two nodes a level. */
typedef void leaf_kernel(uint64_t *sums, const struct leaf_plan *plan, uint64_t first,
                         void *scratch);

leaf_kernel leaf_kernel_portable, leaf_kernel_avx2, leaf_kernel_avx512, leaf_kernel_neon;

#endif
