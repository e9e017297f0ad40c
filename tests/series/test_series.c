/* Sums of series against exact fractions, and the sizes that checkpoints depend on. */
#include <gmp.h>
#include <math.h>
#include <mpfr.h>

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

/* x -= sign * a / b */
static void take_ratio(mpfr_t x, int sign, const mpz_t a, const mpz_t b) {
    mpfr_t ratio;
    mpfr_init2(ratio, mpfr_get_prec(x));
    mpfr_set_z(ratio, a, MPFR_RNDN);
    mpfr_div_z(ratio, ratio, b, MPFR_RNDN);
    (sign > 0 ? mpfr_sub : mpfr_add)(x, x, ratio, MPFR_RNDN);
    mpfr_clear(ratio);
}

/* Within 2^-4 units: the sum, relatively if its terms rise, and its logarithmic derivative. The
 * exact sums have twice as many terms, so the error of stopping is measured too. */
static void assert_within_budget(mpz_t found[PQT_PARTS], struct term_range terms, uint64_t n) {
    mpz_t exact[PQT_PARTS];
    sums_init(exact);
    exact_sums(exact, terms.series, 1, 2 * terms.last);
    mpfr_t error;
    mpfr_init2(error, (mpfr_prec_t)(64 * n + 256));
    mpfr_set_zero(error, 1);
    take_ratio(error, -1, found[TAIL_U], found[TAIL_V]);
    take_ratio(error, 1, exact[PQT_T], exact[PQT_Q]);
    if (terms.series->p_twos) {
        mpfr_mul_z(error, error, exact[PQT_Q], MPFR_RNDN);
        mpfr_div_z(error, error, exact[PQT_T], MPFR_RNDN);
    }
    assert_true(mpfr_zero_p(error) || mpfr_get_exp(error) <= -64 * (mpfr_exp_t)n - 4);
    if (series_has_derivative(terms.series)) {
        mpfr_set_zero(error, 1);
        take_ratio(error, -1, found[TAIL_DU], found[TAIL_U]);
        take_ratio(error, 1, found[TAIL_DV], found[TAIL_V]);
        take_ratio(error, 1, exact[PQT_DT], exact[PQT_T]);
        take_ratio(error, -1, exact[PQT_DQ], exact[PQT_Q]);
        assert_true(mpfr_zero_p(error) || mpfr_get_exp(error) <= -64 * (mpfr_exp_t)n - 4);
    }
    mpfr_clear(error);
    sums_clear(exact);
}

static void a_tail_keeps_within_its_error_budget(void **state) {
    (void)state;
    uint64_t seed = 1;
    mpz_t found[PQT_PARTS];
    sums_init(found);
    for (unsigned round = 0; round < scaled(1, 20) * SAMPLE_SERIES; round++) {
        if (series_peak(sample_series(round)) > 10000)
            continue;
        uint64_t n = random_size(&seed, sample_series(round)->p_twos ? 40 : 4, scaled(300, 1200)),
                 folds = 0;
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
        uint64_t count =
            word_min(terms_units(terms), round % 2 ? TAIL_FOLDS_MAX : setup.tuning.blocks);
        struct series_tail tail = series_sum(
            &checker, series_cut(&setup.tuning, terms, count, UINT64_MAX, 1), tail_empty(terms, n),
            &(struct series_listener){.folded = count_fold, .self = &folds});
        for (unsigned part = 0; part < PQT_PARTS; part++)
            if (tail.of[part].value)
                load(found[part], checker.engine, tail.of[part].value);
        if (checker_status(&checker) != MILU_OK)
            fail_msg("%s", context.message);
        assert_true(folds == count && checker.log.faults == 0);
        engine_close(checker.engine);
        uint64_t v_limbs = n + 2 + (terms.series->p_twos > 0);
        assert_in_range(mpz_sizeinbase(found[TAIL_V], 2), 64 * (v_limbs - 1) - 1, 64 * v_limbs);
        assert_within_budget(found, terms, n);
    }
    sums_clear(found);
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
    for (int round = 0; round < scaled(1000, 20000); round++) {
        /* Every other n puts the count of terms exactly on a boundary. */
        uint64_t n = round % 2 ? random_size(&seed, 4, UINT64_C(1) << 36)
                               : 1177 + 4711 * random_size(&seed, 1, 1 << 20);
        struct term_range all = series_terms(pi, n);
        uint64_t units = terms_units(all);
        assert_int_equal(units, (uint64_t)((64 * (double)n + 48) / 47.11 / TERM_UNIT) + 1);

        uint64_t first = 1 + TERM_UNIT * (random_size(&seed, 1, units) - 1);
        struct tail_size size = {terms_between(all, first, all.last), n, 0};
        assert_int_equal(tail_limbs(size).of[TAIL_V],
                         n + 2 - (uint64_t)(47.11 * (double)(first - 1) / 64));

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

/* The counts of terms and the limbs of tails are part of the checkpoint format. The hash is that of
 * the first release, which took its logarithms from glibc. */
static void every_constant_keeps_the_sizes_of_its_checkpoints(void **state) {
    (void)state;
    uint64_t seed = 3, hash = 0;
    for (unsigned round = 0; round < 100 * SAMPLE_CONSTANTS; round++) {
        const struct constant *constant = sample_constant(round);
        uint64_t n = 4 + (random_word(&seed) >> (30 + round / SAMPLE_CONSTANTS % 30));
        for (unsigned step = 0; step < constant_steps(constant); step++) {
            struct series room;
            const struct series *series = constant_series(&room, constant, step, n);
            if (!series)
                continue;
            struct term_range all = series_terms(series, n);
            uint64_t first = 1 + TERM_UNIT * (random_word(&seed) % terms_units(all));
            struct tail_size size = {terms_between(all, first, all.last), n, 0};
            hash = (hash * 31 + all.last) * 31 + pqt_limbs_total(tail_limbs(size));
            hash = hash * 31 + pqt_limbs_total(terms_limbs(size.terms));
        }
    }
    assert_int_equal(hash, 0x402a07370d54abe7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tail_keeps_within_its_error_budget),
        cmocka_unit_test(a_cut_in_the_wrong_place_fails_the_fold),
        cmocka_unit_test(pi_keeps_the_sizes_of_its_checkpoints),
        cmocka_unit_test(every_constant_keeps_the_sizes_of_its_checkpoints)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
