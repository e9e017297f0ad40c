/* Divisions and roots against GMP, at the ends of their ranges. Each must keep within the error
 * that docs/internals/error-budget.md allows it, and so pass its check. */
#include <gmp.h>

#include "arith/checked.h"
#include "engine/cpu/cpu.h"
#include "support/big_words.h"
#include "support/oracle.h"
#include "support/testing.h"

static struct context context;
static uint64_t seed = 1;

static struct checker open_checker(void) {
    context_init(&context);
    struct checker checker = {.enabled = true, .checks_newton = true, .final_step = true};
    struct engine_setup setup = {.context = &context,
                                 .tuning = tuning_lowered(&seed),
                                 .product_limbs = 4096,
                                 .capacity = 8 << 20};
    assert_int_equal(cpu_engine_open(&checker.engine, &setup), MILU_OK);
    return checker;
}

static struct checked upload(struct checker *checker, const mpz_t value, uint64_t count) {
    uint64_t limbs[1024] = {0};
    assert_true(mpz_size(value) <= count);
    mpz_export(limbs, NULL, -1, sizeof *limbs, 0, 0, value);
    struct number *number = number_create(checker->engine, count);
    number_store(checker->engine, slice_all(number), limbs);
    return (struct checked){number, big_residue(value)};
}

/* Closes the engine, and returns found - exact. */
static double error_of(struct checker *checker, struct checked found, const mpz_t exact) {
    mpz_t value;
    mpz_init(value);
    mp_size_t limbs = (mp_size_t)found.value->limbs;
    number_load(checker->engine, mpz_limbs_write(value, limbs), slice_all(found.value));
    mpz_limbs_finish(value, limbs);
    assert_int_equal(checker_status(checker), MILU_OK);
    assert_int_equal(big_residue(value), found.residue);
    engine_close(checker->engine);
    mpz_sub(value, value, exact);
    double error = mpz_get_d(value);
    mpz_clear(value);
    return error;
}

/* Of just so many bits: the least, the greatest, or with long runs of zeros and ones. */
static void hard_value(mpz_t value, uint64_t bits, int kind, gmp_randstate_t random) {
    mpz_ui_pow_ui(value, 2, bits - (kind == 0));
    if (kind == 1)
        mpz_sub_ui(value, value, 1);
    if (kind > 1)
        mpz_rrandomb(value, random, bits);
}

static void quotients(void **state) {
    (void)state;
    gmp_randstate_t random;
    gmp_randinit_default(random);
    mpz_t w, d, exact;
    mpz_inits(w, d, exact, NULL);
    for (int round = 0; round < 540; round += scaled(13, 1)) {
        uint64_t n = round < 100 ? 4 + (uint64_t)round / 4 : random_size(&seed, 4, 1000);
        uint64_t d_bits = 64 * (n + 3) - (round % 2 ? 119 : random_between(&seed, 10, 119));
        hard_value(d, d_bits, round / 2 % 3, random);
        hard_value(w, d_bits + (round % 5 ? 9 : 1), round / 6 % 3, random);
        if (round % 7 == 0) { /* a quotient of 1, or just below 2^10 */
            mpz_mul_2exp(w, d, round % 14 ? 10 : 0);
            mpz_sub_ui(w, w, round % 14 != 0);
        }
        mpz_mul_2exp(exact, w, 64 * n);
        mpz_fdiv_q(exact, exact, d);
        struct checker checker = open_checker();
        checker.fault = round % 3 ? FAULT_NONE : FAULT_DIVIDE;
        struct checked q =
            checked_divide(&checker, (struct multiple){upload(&checker, w, n + 3), 1, 0},
                           upload(&checker, d, n + 3), n);
        double error = error_of(&checker, q, exact);
        assert_true(error > -300 && error < 300);
        assert_int_equal(checker.log.faults, round % 3 == 0);
    }
    mpz_clears(w, d, exact, NULL);
    gmp_randclear(random);
}

/* A repeat must multiply the dividend out again. */
static void quotients_of_a_multiple(void **state) {
    (void)state;
    mpz_t x, d, exact;
    mpz_inits(x, d, exact, NULL);
    for (int round = 0; round < 8; round++) {
        uint64_t n = random_size(&seed, 4, 500), word = round % 4 < 2 ? UINT64_MAX >> 14 : 1;
        hard_value(x, 64 * (n + 2), 1, NULL);
        hard_value(d, 64 * (n + 2) + (word == 1 ? 0 : 50), round / 4, NULL);
        mpz_mul(exact, x, big_word(word));
        mpz_mul_2exp(exact, exact, 64 * n);
        mpz_fdiv_q(exact, exact, d);
        struct checker checker = open_checker();
        checker.fault = round % 2 ? FAULT_DIVIDE : FAULT_NONE;
        struct multiple w = {upload(&checker, x, n + 2), word, 0};
        struct checked q = checked_divide(&checker, w, upload(&checker, d, n + 3), n);
        double error = error_of(&checker, q, exact);
        assert_true(error > -300 && error < 300);
        assert_int_equal(checker.log.faults, round % 2);
    }
    mpz_clears(x, d, exact, NULL);
}

static void inverse_roots(void **state) {
    (void)state;
    mpz_t exact;
    mpz_init(exact);
    for (int round = 0; round < 900; round += scaled(23, 1)) {
        unsigned degree = 2U << round / 300;
        uint64_t most = (UINT64_C(1) << 36) / degree - 1;
        uint64_t multiples[] = {1, 2, 3, 4096, most / 2 + 1, most, random_size(&seed, 1, most)};
        uint64_t c = degree * multiples[round % 7];
        uint64_t k =
            round % 300 < 100 ? 4 + (uint64_t)round % 300 / 3 : random_size(&seed, 4, 1000);
        mpz_ui_pow_ui(exact, 2, 64 * (k + 1) * degree);
        mpz_fdiv_q(exact, exact, big_word(c));
        mpz_root(exact, exact, degree);
        struct checker checker = open_checker();
        checker.fault = round % 3 ? FAULT_NONE : FAULT_DIVIDE;
        double error = error_of(&checker, checked_inverse_root(&checker, c, degree, k), exact);
        assert_true(error > 0 && error < 0x1p33);
        assert_int_equal(checker.log.faults, round % 3 == 0);
    }
    mpz_clear(exact);
}

/* It would be no use to do the step again. */
static void an_input_that_changed_spoils_the_attempt(void **state) {
    (void)state;
    mpz_t value;
    mpz_init(value);
    mpz_ui_pow_ui(value, 3, 1700); /* 43 limbs, the last with 7 bits */
    for (int operation = 0; operation < 4; operation++) {
        struct checker checker = open_checker();
        struct checked a = upload(&checker, value, 43), b = upload(&checker, value, 43);
        number_flip_bit(checker.engine, a.value, 1000);
        if (operation == 0)
            checked_product(&checker, a, b, 40);
        if (operation == 1)
            checked_divide(&checker, (struct multiple){b, 1, 0}, a, 40);
        if (operation == 2)
            checked_difference(&checker, 44, (struct multiple){a, 5, 0},
                               (struct multiple){b, 3, 0});
        if (operation == 3)
            checked_shift(&checker, 40, a, -3);
        assert_int_equal(checker_status(&checker), MILU_WRONG);
        assert_int_equal(checker.log.faults, 1);
        engine_close(checker.engine);
    }
    mpz_clear(value);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(quotients),
                                       cmocka_unit_test(quotients_of_a_multiple),
                                       cmocka_unit_test(inverse_roots),
                                       cmocka_unit_test(an_input_that_changed_spoils_the_attempt)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
