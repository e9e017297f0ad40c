/* The batched hashes against one remainder for each word or digit. */
#include "base/hash61.h"
#include "support/testing.h"

static uint64_t plain_append(uint64_t hash, uint64_t value, uint64_t radix) {
    return (uint64_t)(((uint128)hash * radix + value) % HASH61_PRIME);
}

static void words_of_any_size(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (uint64_t round = 0; round < 2000; round++) {
        uint64_t words[40], count = round % 41;
        uint64_t radix = round % 3 ? random_word(&seed) % HASH61_PRIME : HASH61_PRIME - 1;
        uint64_t expected = HASH61_PRIME - 1;
        for (uint64_t i = 0; i < count; i++) {
            words[i] = round % 2 ? random_word(&seed) : UINT64_MAX;
            expected = plain_append(expected, words[i], radix);
        }
        assert_int_equal(hash61_append_words(HASH61_PRIME - 1, words, count, radix), expected);
    }
}

/* All ones fill the sums of a column fastest. The longest counts take several tables. */
static void limbs_of_any_count(void **state) {
    (void)state;
    static uint64_t limbs[300000];
    const uint64_t radix = (uint64_t)(((uint128)1 << 64) % HASH61_PRIME);
    uint64_t seed = 1;
    for (uint64_t round = 0; round < 1100; round++) {
        uint64_t count = round < 1090 ? round : random_between(&seed, 100000, 300000), expected = 0;
        for (uint64_t i = count; i-- > 0;) {
            limbs[i] = round % 2 ? random_word(&seed) : UINT64_MAX;
            expected = plain_append(expected, limbs[i], radix);
        }
        assert_int_equal(hash61_limbs(limbs, count), expected);
    }
}

static void digits_in_both_bases(void **state) {
    (void)state;
    static char digits[20000];
    uint64_t seed = 1;
    for (int round = 0; round < 400; round++) {
        unsigned base = round % 2 ? 10 : 16;
        uint64_t count = random_size(&seed, 1, sizeof digits), hash = 3, expected = 3;
        for (uint64_t i = 0; i < count; i++) {
            uint64_t value = round % 5 ? random_word(&seed) % base : base - 1;
            digits[i] = "0123456789abcdef"[value];
            expected = plain_append(expected, value, base);
        }
        assert_true(hash61_append(&hash, digits, count, base));
        assert_int_equal(hash, expected);
        digits[random_between(&seed, 0, count - 1)] = base == 10 ? 'a' : 'g';
        assert_false(hash61_append(&hash, digits, count, base));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(words_of_any_size),
                                       cmocka_unit_test(limbs_of_any_count),
                                       cmocka_unit_test(digits_in_both_bases)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
