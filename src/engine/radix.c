#include "engine/radix.h"

struct product_shape radix_split(uint64_t half) {
    uint64_t fraction = radix_limbs(2 * half) - radix_zero_limbs(half);
    return (struct product_shape){
        .mode = PRODUCT_WRAPPED,
        .operands = 2,
        .results = 1,
        .operand = {{fraction, 0}, {radix_power_limbs(half), 0}},
        .result = {{1, {{0, 1}}, fraction - radix_limbs(half), radix_limbs(half)}},
    };
}

struct product_shape radix_merge(uint64_t half) {
    return (struct product_shape){
        .mode = PRODUCT_EXACT,
        .operands = 2,
        .results = 1,
        .operand = {{ceil_div(radix_bits(half), 64), 0}, {radix_power_limbs(half), 0}},
        .result = {{1, {{0, 1}}, 0, 2 * half / WORD_DIGITS - radix_zero_limbs(half)}},
    };
}
