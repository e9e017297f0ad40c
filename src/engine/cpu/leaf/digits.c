#include <string.h>

#include "base/gmp_guarded.h"
#include "engine/cpu/leaf.h"
#include "engine/cpu/leaf/digits.h"
#include "engine/cpu/leaf/kernel.h"
#include "engine/radix.h"

static uint64_t eight_digits(uint64_t value) {
    uint64_t fours = value / 10000 | value % 10000 << 32;
    return DIGITS_OF_FOURS(fours);
}

static inline void word_digits(char *digits, uint64_t word) {
    uint64_t upper = word / 100000000;
    uint64_t bytes[] = {eight_digits(upper / 100000000) >> 40, eight_digits(upper % 100000000),
                        eight_digits(word % 100000000)};
    memcpy(digits, &bytes[0], 4);
    memcpy(digits + 3, &bytes[1], 8);
    memcpy(digits + 11, &bytes[2], 8);
}

/* Each step lifts 19 digits out of the fraction, and drops the limbs that the rest do not need. */
static void leaf_digits_by_words(char *digits, uint64_t *node, uint64_t count) {
    uint64_t *end = node + radix_limbs(count);
    for (uint64_t done = 0; done < count; done += WORD_DIGITS) {
        uint64_t limbs = radix_limbs(count - done);
        uint64_t word = mpn_mul_1(end - limbs, end - limbs, gmp_length(limbs), WORD_POWER);
        char last[WORD_DIGITS];
        word_digits(count - done >= WORD_DIGITS ? digits + done : last, word);
        if (count - done < WORD_DIGITS)
            memcpy(digits + done, last, count - done);
    }
}

void leaf_digits(const struct leaf_kernel *kernel, char *digits, uint64_t *node, uint64_t count) {
    if (kernel->digits && count <= LEAF_IFMA_DIGITS_MAX)
        kernel->digits(digits, node, count);
    else
        leaf_digits_by_words(digits, node, count);
}

/* Horner's rule. The value grows downwards, into the place of each word that it takes in. */
void leaf_from_words(uint64_t *words, uint64_t count) {
    for (uint64_t *low = words + count - 1; low-- > words;) {
        uint64_t limbs = (uint64_t)(words + count - 1 - low);
        uint64_t word = *low;
        low[limbs] = mpn_mul_1(low, low + 1, gmp_length(limbs), WORD_POWER);
        mpn_add_1(low, low, gmp_length(limbs + 1), word);
    }
}
