/* The geometry of decimal conversion by a scaled remainder tree (Bernstein; Bouvier and
 * Zimmermann).
 *
 * A node of k digits is a fraction y of radix_limbs(k) limbs, and its digits are floor(y 10^k). It
 * splits at h = k / 2 without a division: the low half is f = frac(y 10^h), a middle product, and
 * the high half is y cut short.
 *
 * Cutting y could lower the last digit of the high half when f begins 000..., and a wrapped product
 * could raise it when f begins 999.... So each high half is nudged by 1/16 to 1/4 of its last
 * digit, up when f < 1/2 and down otherwise. The digits stay the same, and frac(y 10^k) then lies
 * 1/16 or more from 0 and from 1 in every node. Each level errs by at most PRODUCT_SLACK units of
 * the last limb, which RADIX_GUARD_BITS makes 2^-16 of a digit, so no error can reach a digit.
 *
 * The way back to binary is a product tree on the same powers. Its nodes are integers, and have as
 * many limbs as their digits fill words in base WORD_POWER, so a merge can work in place. */
#ifndef MILU_ENGINE_RADIX_H
#define MILU_ENGINE_RADIX_H

#include "base/digit_words.h"
#include "mul/shape.h"

enum { RADIX_GUARD_BITS = 24, RADIX_LEVELS_MAX = 48 };

/* At least log2(10^digits), and less than two bits more. The constant is 2^62 log2(10), rounded up.
 */
HOST_DEVICE uint64_t radix_bits(uint64_t digits) {
    return (uint64_t)((uint128)digits * UINT64_C(0xd49a784bcd1b8aff) >> 62) + 1;
}

HOST_DEVICE uint64_t radix_limbs(uint64_t digits) {
    return ceil_div(radix_bits(digits) + RADIX_GUARD_BITS, 64);
}

/* The bit of a node that a nudge adds or subtracts, counted from the lowest. */
HOST_DEVICE uint64_t radix_nudge_bit(uint64_t digits) {
    return 64 * radix_limbs(digits) - radix_bits(digits) - 2;
}

/* Powers are stored as 10^digits / B^radix_zero_limbs(digits). */
HOST_DEVICE uint64_t radix_zero_limbs(uint64_t digits) {
    return digits / 64;
}

HOST_DEVICE uint64_t radix_power_limbs(uint64_t digits) {
    return ceil_div(radix_bits(digits), 64) - radix_zero_limbs(digits);
}

/* The low half of a node of 2 * half digits. Operand 0 is the lowest limbs of the node, and
 * operand 1 is the stored power for `half`. */
struct product_shape radix_split(uint64_t half);

/* The high half of such an integer, times the stored power for `half` digits. The result starts at
 * limb radix_zero_limbs(half) of the node, and reaches its top. */
struct product_shape radix_merge(uint64_t half);

#endif
