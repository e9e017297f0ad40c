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

/* Limbs 61 apart have the same weight, so they are summed first, in rows of twice that. Beside each
 * sum modulo 2^64 goes that of the upper halves, which needs no carries and so suits vectors. */
enum { ROW = 2 * 61, ROWS_AT_ONCE = 4, TABLE_LIMBS = ROW << 10 };

static uint64_t hash_table(const uint64_t *limbs, uint64_t count) {
    uint64_t sums[ROW] = {0}, uppers[ROW] = {0}, start = 0;
    for (; count - start >= (uint64_t)ROWS_AT_ONCE * ROW; start += (uint64_t)ROWS_AT_ONCE * ROW)
        for (uint64_t i = 0; i < ROW; i++)
            for (uint64_t row = 0; row < ROWS_AT_ONCE; row++) {
                sums[i] += limbs[start + row * ROW + i];
                uppers[i] += limbs[start + row * ROW + i] >> 32;
            }
    for (; start < count; start += ROW)
        for (uint64_t i = 0; i < word_min(ROW, count - start); i++) {
            sums[i] += limbs[start + i];
            uppers[i] += limbs[start + i] >> 32;
        }
    uint64_t hash = 0;
    for (uint64_t i = 0; i < word_min(ROW, count); i++) {
        uint64_t lowers = sums[i] - (uppers[i] << 32);
        hash =
            hash61_add(hash, hash61_shift(hash61_add(lowers, hash61_shift(uppers[i], 32)), 64 * i));
    }
    return hash;
}

uint64_t hash61_limbs(const uint64_t *limbs, uint64_t count) {
    uint64_t hash = 0;
    for (uint64_t start = 0; start < count; start += TABLE_LIMBS)
        hash = hash61_add(hash, hash_table(limbs + start, word_min(TABLE_LIMBS, count - start)));
    return hash;
}

/* Horner's rule, STRIDE words at a time: their products wait for no other, and are reduced
 * together. Each is below 2^125, so the sum fits. */
enum { STRIDE = 8 };

uint64_t hash61_append_words(uint64_t hash, const uint64_t *words, uint64_t count, uint64_t radix) {
    uint64_t weights[STRIDE + 1] = {1};
    for (int i = 1; i <= STRIDE && count >= STRIDE; i++)
        weights[i] = hash61_multiply(weights[i - 1], radix);
    for (; count >= STRIDE; count -= STRIDE, words += STRIDE) {
        uint128 sum = words[STRIDE - 1];
        for (int i = 1; i < STRIDE; i++)
            sum += (uint128)words[STRIDE - 1 - i] * weights[i];
        sum += (uint128)hash * weights[STRIDE];
        hash = hash61_reduce(((uint64_t)sum & HASH61_PRIME) +
                             ((uint64_t)(sum >> 61) & HASH61_PRIME) + (uint64_t)(sum >> 122));
    }
    for (; count; count--)
        hash = hash61_add(hash61_multiply(hash, radix), hash61_reduce(*words++));
    return hash;
}

enum { BATCH_WORDS = 512 };

__attribute__((always_inline)) static inline bool append(uint64_t *hash, const char *digits,
                                                         uint64_t count, uint16_t base) {
    uint64_t sixteen = hash61_power(base, 16);
    signed_16 stray_lanes = {0};
    while (count >= 16) {
        uint64_t words[BATCH_WORDS], length = word_min(count / 16, BATCH_WORDS);
        for (uint64_t i = 0; i < length; i++, digits += 16)
            words[i] = sixteen_digits_value(digits, base, &stray_lanes);
        *hash = hash61_append_words(*hash, words, length, sixteen);
        count -= 16 * length;
    }
    uint64_t stray[2];
    memcpy(stray, &stray_lanes, sizeof stray);
    for (; count; count--, digits++) {
        uint64_t value = eight_digits_value(few_bytes(digits, 1), base, &stray[0]);
        *hash = hash61_add(hash61_multiply(*hash, base), value);
    }
    return (stray[0] | stray[1]) == 0;
}

bool hash61_append(uint64_t *hash, const char *digits, uint64_t count, unsigned base) {
    return base == 10 ? append(hash, digits, count, 10) : append(hash, digits, count, 16);
}
