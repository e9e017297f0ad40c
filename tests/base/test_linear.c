/* Passes over limbs against GMP, whole and in the stretches that GMP's lengths force on Windows. */
#include <string.h>

#include "base/hash61.h"
#include "base/linear.h"
#include "base/thread_pool.h"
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

/* All ones and one: the carry crosses every piece. */
static void passes_are_right_in_a_thousand_pieces(void **state) {
    (void)state;
    enum { LIMBS = 300000 };
    static uint64_t limbs[LIMBS];
    static const int threads[] = {2, 65, 1500};
    uint64_t seed = 3, one = 1;
    struct thread_pool pool = {.busy = true}; /* so that the caller does every piece */
    struct context context = {.pool = &pool};
    for (int i = 0; i < 3; i++) {
        random_fill(limbs, LIMBS, FILL_RANDOM, &seed);
        assert_int_equal(linear_residue(&context, limbs, LIMBS, threads[i]),
                         hash61_limbs(limbs, LIMBS));
        memset(limbs, 0xff, sizeof limbs);
        for (int subtract = 0; subtract < 2; subtract++) {
            linear_combine(&context, limbs, LIMBS, (struct linear_term){limbs, LIMBS, 1, 0},
                           (struct linear_term){&one, 1, 1, 0}, subtract, threads[i]);
            assert_int_equal(limbs[0], subtract ? UINT64_MAX : 0);
            assert_true(memcmp(limbs, limbs + 1, sizeof limbs - sizeof *limbs) == 0);
        }
    }
}

static void moves_are_right_at_any_distance(void **state) {
    (void)state;
    enum { LIMBS = 1 << 19 };
    static uint64_t moved[LIMBS], expected[LIMBS];
    uint64_t seed = 4;
    struct context context = {0};
    for (int round = 0; round < scaled(10, 40); round++) {
        uint64_t distance = random_size(&seed, 2000, sizeof moved / 2);
        uint64_t bytes = random_between(&seed, 1, sizeof moved - distance);
        random_fill(moved, LIMBS, FILL_RANDOM, &seed);
        memcpy(expected, moved, sizeof moved);
        memmove(expected, (char *)expected + distance, bytes);
        linear_move(&context, (char *)moved, (char *)moved + distance, bytes, 1 + round % 7);
        assert_true(memcmp(moved, expected, sizeof moved) == 0);
    }
}

static void touching_stays_within_its_range(void **state) {
    (void)state;
    enum { BYTES = 5 << 20, MARGIN = 12345, PAGE = 4096 };
    static char memory[MARGIN + BYTES + MARGIN];
    memset(memory, 1, sizeof memory);
    linear_touch(&(struct context){.threads = 3}, memory + MARGIN, BYTES);
    assert_null(memchr(memory, 0, MARGIN));
    assert_null(memchr(memory + MARGIN + BYTES, 0, MARGIN));
    for (int at = 0; at < BYTES; at += PAGE)
        assert_non_null(memchr(memory + MARGIN + at, 0, PAGE));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(combinations_are_right_in_any_stretches),
                                       cmocka_unit_test(sums_in_place_return_their_carries),
                                       cmocka_unit_test(passes_are_right_in_a_thousand_pieces),
                                       cmocka_unit_test(moves_are_right_at_any_distance),
                                       cmocka_unit_test(touching_stays_within_its_range)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
