/* Sums of series against exact fractions, and the sizes that checkpoints depend on. */
#include <gmp.h>
#include <math.h>

#include "engine/cpu/cpu.h"
#include "series/sum.h"
#include "series/terms.h"
#include "support/engine_cases.h"
#include "support/oracle.h"
#include "support/sample_series.h"
#include "support/testing.h"

static void load(mpz_t value, struct engine *engine, struct number *number) {
    number_load(engine, mpz_limbs_write(value, (mp_size_t)number->limbs), slice_all(number));
    mpz_limbs_finish(value, (mp_size_t)number->limbs);
}

static void count_fold(void *folds, const struct series_tail *tail) {
    (void)tail;
    ++*(uint64_t *)folds;
}

/* The exact sum has twice as many terms, so the error of stopping is measured too. */
static void a_tail_keeps_within_its_error_budget(void **state) {
    (void)state;
    uint64_t seed = 1;
    mpz_t exact[PQT_PARTS], u, v;
    mpz_inits(exact[0], exact[1], exact[2], u, v, NULL);
    for (unsigned round = 0; round < 20 * SAMPLE_SERIES; round++) {
        uint64_t n = random_size(&seed, 4, 1200), folds = 0;
        struct term_range terms = series_terms(sample_series(round), n);
        struct context context;
        context_init(&context);
        context.threads = 1 + (int)round % 3;
        struct engine_setup setup = {.context = &context,
                                     .tuning = tuning_lowered(&seed),
                                     .product_limbs = 4 * n + 256 + terms_padded_limbs(terms),
                                     .capacity = 64 << 20};
        struct checker checker = {.enabled = true};
        assert_int_equal(cpu_engine_open(&checker.engine, &setup), MILU_OK);
        if (!series_require_valid(checker.engine, terms))
            fail_msg("%s", context.message);
        struct series_blocks blocks = series_cut(
            &setup.tuning, terms, round % 2 ? TAIL_FOLDS_MAX : setup.tuning.blocks, UINT64_MAX, 1);
        struct series_tail tail =
            series_sum(&checker, blocks, tail_empty(terms, n),
                       &(struct series_listener){.folded = count_fold, .self = &folds});
        load(u, checker.engine, tail.u.value);
        load(v, checker.engine, tail.v.value);
        if (checker_status(&checker) != MILU_OK)
            fail_msg("%s", context.message);
        assert_true(folds == blocks.count && checker.log.faults == 0);
        engine_close(checker.engine);
        assert_in_range(mpz_sizeinbase(v, 2), 64 * (n + 1) - 13, 64 * (n + 2));

        /* |U / V - T / Q| < 2^-21 / B^n */
        exact_sums(exact, terms.series, 1, 2 * terms.last);
        mpz_mul(u, u, exact[PQT_Q]);
        mpz_submul(u, v, exact[PQT_T]);
        mpz_mul_2exp(u, u, 64 * n + 21);
        mpz_mul(v, v, exact[PQT_Q]);
        assert_true(mpz_cmpabs(u, v) < 0);
    }
    mpz_clears(exact[0], exact[1], exact[2], u, v, NULL);
}

static void a_cut_in_the_wrong_place_fails_the_fold(void **state) {
    (void)state;
    struct context context;
    context_init(&context);
    struct engine_setup setup = {.context = &context,
                                 .tuning = tuning_default(context.isa),
                                 .product_limbs = 4096,
                                 .capacity = 16 << 20};
    struct checker checker = {.enabled = true};
    assert_int_equal(cpu_engine_open(&checker.engine, &setup), MILU_OK);
    struct term_range terms = series_terms(sample_series(0), 500);
    struct splitter splitter;
    splitter_init(&splitter, &checker, terms, NO_FACTOR, NULL, NULL);
    struct series_tail tail = tail_fold(
        &checker, binary_split(&splitter, terms_half(terms, 1), false), tail_empty(terms, 500));
    assert_int_equal(checker_status(&checker), MILU_OK);
    tail.size.v_bits += 64;
    tail_fold(&checker, binary_split(&splitter, terms_half(terms, 0), true), tail);
    assert_int_equal(checker_status(&checker), MILU_WRONG);
    assert_int_equal(checker.log.last, CHECK_FOLD);
    engine_close(checker.engine);
}

/* Checkpoint format 1 has numbers of just these sizes, here in the closed form that it was defined
 * with. */
static void pi_keeps_the_sizes_of_its_checkpoints(void **state) {
    (void)state;
    uint64_t seed = 2;
    const struct series *pi = sample_series(0);
    for (int round = 0; round < 20000; round++) {
        /* Every other n puts the count of terms exactly on a boundary. */
        uint64_t n = round % 2 ? random_size(&seed, 4, UINT64_C(1) << 36)
                               : 1177 + 4711 * random_size(&seed, 1, 1 << 20);
        struct term_range all = series_terms(pi, n);
        uint64_t units = terms_units(all);
        assert_int_equal(units, (uint64_t)((64 * (double)n + 48) / 47.11 / TERM_UNIT) + 1);

        uint64_t first = 1 + TERM_UNIT * (random_size(&seed, 1, units) - 1);
        struct tail_size size = {terms_between(all, first, all.last), n, 0};
        assert_int_equal(tail_limbs(size), n + 2 - (uint64_t)(47.11 * (double)(first - 1) / 64));

        double count = (double)terms_count(size.terms);
        double cubes = 3 * M_LOG2E * (lgamma((double)all.last) - lgamma((double)first)) + 0.5;
        double q_bits = cubes + count * log2(333833583375);
        double first_bits = log2(13591409 + 545140134 * (double)first) - 47.11;
        struct pqt_limbs limbs = terms_limbs(size.terms);
        assert_int_equal(limbs.of[PQT_Q], (uint64_t)(q_bits / 64) + 1);
        assert_int_equal(limbs.of[PQT_P], (uint64_t)((cubes + count * log2(72)) / 64) + 1);
        assert_int_equal(limbs.of[PQT_T], (uint64_t)((q_bits + 15 * count + first_bits) / 64) + 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_tail_keeps_within_its_error_budget),
                                       cmocka_unit_test(a_cut_in_the_wrong_place_fails_the_fold),
                                       cmocka_unit_test(pi_keeps_the_sizes_of_its_checkpoints)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
