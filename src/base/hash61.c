#include "base/hash61.h"

#include "base/digit_words.h"

uint64_t hash61_power(uint64_t base, uint64_t exponent) {
    uint64_t power = 1;
    for (; exponent; exponent >>= 1) {
        if (exponent & 1)
            power = hash61_multiply(power, base);
        base = hash61_multiply(base, base);
    }
    return power;
}

/* Limbs 61 apart have the same weight, so they are summed first. */
uint64_t hash61_limbs(const uint64_t *limbs, uint64_t count) {
    uint128 sums[61] = {0};
    for (uint64_t start = 0; start < count; start += 61)
        for (uint64_t i = 0; i < word_min(61, count - start); i++)
            sums[i] += limbs[start + i];
    uint64_t hash = 0;
    for (uint64_t i = 0; i < word_min(61, count); i++) {
        uint64_t high = hash61_shift(hash61_reduce((uint64_t)(sums[i] >> 64)), 64);
        uint64_t sum = hash61_add(high, hash61_reduce((uint64_t)sums[i]));
        hash = hash61_add(hash, hash61_shift(sum, 64 * i));
    }
    return hash;
}

static inline bool append(uint64_t *hash, const char *digits, uint64_t count, uint64_t base) {
    uint64_t eight = hash61_power(base, 8);
    uint64_t sixteen = hash61_multiply(eight, eight);
    uint64_t stray = 0;
    uint64_t sum = *hash;
    for (; count >= 16; count -= 16, digits += 16) {
        uint64_t value = eight_digits_value(eight_bytes(digits), base, &stray) * eight;
        value += eight_digits_value(eight_bytes(digits + 8), base, &stray);
        sum = hash61_add(hash61_multiply(sum, sixteen), hash61_reduce(value));
    }
    for (; count; count--, digits++) {
        uint64_t value = eight_digits_value(few_bytes(digits, 1), base, &stray);
        sum = hash61_add(hash61_multiply(sum, base), value);
    }
    *hash = sum;
    return stray == 0;
}

bool hash61_append(uint64_t *hash, const char *digits, uint64_t count, unsigned base) {
    return base == 10 ? append(hash, digits, count, 10) : append(hash, digits, count, 16);
}
