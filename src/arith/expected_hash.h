/* The hash that the digits of a number must have, found without converting it. */
#ifndef MILU_ARITH_EXPECTED_HASH_H
#define MILU_ARITH_EXPECTED_HASH_H

#include "arith/checker.h"

struct expected_hash {
    uint64_t hash;        /* floor(X base^digits / B^n) mod 2^61 - 1 */
    bool past_half;       /* what follows the last digit is half a digit or more */
    bool guard_ambiguous; /* its first guard_bits bits are all 0 or all 1 */
};

/* X has n limbs after the point and one before it. The base is 10 or 16. */
struct expected_hash expected_hash_of(struct engine *engine, struct checked x, uint64_t digits,
                                      unsigned base, uint64_t guard_bits);

#endif
