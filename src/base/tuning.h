/* Every threshold of the computation. Tests lower them so that small inputs walk the large paths.
 */
#ifndef MILU_BASE_TUNING_H
#define MILU_BASE_TUNING_H

#include "base/context.h"

struct tuning {
    /* The driver */
    uint64_t blocks;           /* most blocks that the series is folded from */
    uint64_t block_terms_min;  /* fewest terms worth a block of their own */
    uint64_t factor_levels;    /* top levels of a block that keep common factors; 0 means all */
    uint64_t factor_terms_min; /* fewest terms whose common factor is worth dividing out */
    uint64_t factor_terms_max; /* most terms whose division by that factor fits the cache */
    uint64_t seed_limbs;       /* Newton's iterations start at this precision; 3 to 32 */
    uint64_t guard_bits;       /* bits after the last digit that must not be all 0 or all 1 */
    uint64_t checkpoint_parts; /* checkpoints may take one in so many of the time; 0 for any */

    /* The distributed engine */
    uint64_t part_limbs;  /* of a number or a product, that pay for another rank */
    uint64_t piece_bytes; /* per thread, that a rank sends in one exchange if it can choose */

    /* The CPU engine */
    uint64_t cache_bytes;      /* second-level cache of a thread; no stored size may depend on it */
    uint64_t fft_min;          /* limbs of the shorter operand from which a transform beats GMP */
    uint64_t fft_max;          /* limbs of product up to which the FFT is used, memory allowing */
    uint64_t split_sum_min;    /* limbs from which the two products of a sum may be better apart */
    uint64_t unbalanced_ratio; /* of lengths, past which the longer operand is cut; 0 for never */
    uint64_t ntt_shared;       /* limbs of product, per thread, that pay for sharing a transform */
    uint64_t thread_limbs;     /* limbs that pay for a thread in a pass over a number */
    uint64_t thread_terms;     /* terms that pay for a thread */
    uint64_t thread_digits;    /* digits that pay for a thread */
    uint64_t bulk_terms;       /* terms per thread in one call of sum_terms */
    uint64_t bulk_digits;      /* digits per thread in one call of convert */
    uint64_t leaf_digits;      /* most digits converted by repeated multiplication */
    uint64_t leaf_words;       /* the same for words of 19 digits, on their way to binary */
};

struct tuning tuning_default(enum isa isa);

#endif
