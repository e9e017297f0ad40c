/* Passes over limbs against GMP, whole and in the stretches that GMP's lengths force on Windows. */
#include "base/linear.h"
#include "support/big_words.h"
#include "support/testing.h"

enum { LIMBS_MAX = 200 };

static struct linear_term random_term(mpz_t value, uint64_t *limbs, uint64_t *seed) {
    const uint64_t words[] = {1, 1, UINT64_MAX, random_word(seed), 0};
    uint64_t count = random_size(seed, 1, LIMBS_MAX), word = words[random_word(seed) % 5];
    uint64_t shift = random_size(seed, 1, LIMBS_MAX) - 1;
    random_fill(limbs, count, (enum fill)(random_word(seed) % FILL_KINDS), seed);
    mpz_import(value, count, -1, sizeof *limbs, 0, 0, limbs);
    mpz_mul(value, value, big_word(word));
    mpz_mul_2exp(value, value, 64 * shift);
    return (struct linear_term){limbs, count, word, shift};
}

static void assert_low_limbs(const uint64_t *limbs, uint64_t count, mpz_t value) {
    mpz_fdiv_r_2exp(value, value, 64 * count);
    for (uint64_t i = 0; i < count; i++)
        assert_int_equal(limbs[i], mpz_getlimbn(value, (mp_size_t)i));
}

static void combinations_are_right_in_any_stretches(void **state) {
    (void)state;
    uint64_t seed = 1, limbs[2][LIMBS_MAX], result[LIMBS_MAX];
    struct context context;
    context_init(&context);
    mpz_t x, y;
    mpz_inits(x, y, NULL);
    for (int round = 0; round < 3000; round++) {
        limit_gmp_lengths(random_size(&seed, 1, LIMBS_MAX));
        uint64_t count = random_between(&seed, 1, LIMBS_MAX);
        struct linear_term a = random_term(x, limbs[0], &seed), b = random_term(y, limbs[1], &seed);
        linear_combine(&context, result, count, a, b, round % 2, 1 + round % 3);
        (round % 2 ? mpz_sub : mpz_add)(x, x, y);
        assert_low_limbs(result, count, x);
    }
    mpz_clears(x, y, NULL);
}

static void sums_in_place_return_their_carries(void **state) {
    (void)state;
    uint64_t seed = 2, limbs[LIMBS_MAX], result[2 * LIMBS_MAX + 9];
    mpz_t x, y;
    mpz_inits(x, y, NULL);
    for (int round = 0; round < 3000; round++) {
        limit_gmp_lengths(random_size(&seed, 1, LIMBS_MAX));
        struct linear_term term = random_term(y, limbs, &seed);
        uint64_t count = term.shift + term.count + random_size(&seed, 1, 9) - 1;
        random_fill(result, count, (enum fill)(round % FILL_KINDS), &seed);
        mpz_import(x, count, -1, sizeof *result, 0, 0, result);
        result[count] =
            round % 2 ? -linear_subtract(result, count, term) : linear_add(result, count, term);
        (round % 2 ? mpz_sub : mpz_add)(x, x, y);
        assert_low_limbs(result, count + 1, x);
    }
    mpz_clears(x, y, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(combinations_are_right_in_any_stretches),
                                       cmocka_unit_test(sums_in_place_return_their_carries)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
