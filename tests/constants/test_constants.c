/* Each constant against another formula and against published hashes, on the CPU. */
#include <stdlib.h>
#include <string.h>

#include "base/options.h"
#include "base/os/libc.h"
#include "run/run.h"
#include "series/residues.h"
#include "support/oracle.h"
#include "support/sample_series.h"
#include "support/testing.h"

static const struct constant *const others[] = {constant_of("sqrt2"), &constant_zeta3, &constant_e};
enum { OTHERS = 3, DIGITS = 120000 };

static void the_option_offers_whole_constants(void **state) {
    (void)state;
    char *words = strdup(compute_option_table[OPTION_CONSTANT].value);
    int count = 0;
    for (const char *word = strtok(words, "|"); word; word = strtok(NULL, "|"), count++) {
        const struct constant *constant = constant_named(word);
        assert_string_equal(constant->name, word);
        for (const struct constant_step *step = constant->step; step->name; step++)
            if (step->series)
                assert_int_equal(step->series->checksum, series_checksum(step->series));
    }
    assert_int_equal(count, 3);
    assert_null(constant_named("tau"));
    free(words);
}

static void any_size_base_and_threshold(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (unsigned trial = 0; trial < 2 * OTHERS; trial++) {
        struct digits_request request = {.constant = others[trial / 2],
                                         .base = trial % 2 ? 16 : 10};
        char *expected = oracle_digits(request.constant, DIGITS, request.base);
        for (uint64_t round = 1; round <= 160; round++) {
            struct context context;
            context_init(&context);
            context.isa = nth_isa((unsigned)(round % isas_that_run()));
            context.threads = (int)random_between(&seed, 1, 3);
            struct tuning tuning = tuning_lowered(&seed);
            bool lowered = round > 100 && round <= 150;
            request.digits =
                round <= 100 ? round : random_size(&seed, 100, lowered ? 20000 : DIGITS);
            request.limits.tuning = lowered ? &tuning : NULL;
            request.unchecked = round % 7 == 0;
            assert_digits(&context, &request, expected);
        }
        free(expected);
    }
}

static void published_hashes(void **state) {
    (void)state;
    const struct {
        const struct constant *constant;
        uint64_t digits, hash;
    } cases[] = {{constant_of("sqrt2"), 1000000, 1667497326575606817},
                 {&constant_zeta3, 1000000, 452046854001924539},
                 {constant_of("sqrt2"), 10000000, 1575565259932045315},
                 {&constant_zeta3, 10000000, 736426859981621244}};
    for (size_t i = 0; i < (SANITIZED ? 2 : 4); i++) {
        struct context context;
        context_init(&context);
        context.threads = 2;
        struct digits_request request = {
            .constant = cases[i].constant, .digits = cases[i].digits, .base = 10};
        struct digits_result result;
        assert_int_equal(digits_compute(&context, &result, &request, NULL), MILU_OK);
        assert_int_equal(result.hash61, cases[i].hash);
        assert_true(result.checked && result.faults == 0);
    }
}

/* The preconditions hold up to the most digits that may be asked for. */
static void the_longest_runs_lack_only_memory(void **state) {
    (void)state;
    for (unsigned i = 0; i < OTHERS; i++) {
        struct context context;
        struct plan_needs plan;
        context_init(&context);
        struct digits_request request = {.constant = others[i], .digits = DIGITS_MAX, .base = 16};
        assert_int_equal(digits_plan(&context, &plan, &request), MILU_NO_MEMORY);
        assert_in_range(plan.memory_bytes, DIGITS_MAX, 12 * DIGITS_MAX);
    }
}

static void assert_refused_by_the_plan(const struct constant *constant, const char *need) {
    struct context context;
    context_init(&context);
    struct digits_request request = {.constant = constant, .digits = 1000000, .base = 10};
    assert_int_equal(digits_plan(&context, &(struct plan_needs){0}, &request), MILU_INVALID);
    if (!strstr(context.message, need))
        fail_msg("%s", context.message);
}

static void assert_series_refused(struct series series, const char *need) {
    struct constant constant = constant_e;
    constant.step[0].series = &series;
    assert_refused_by_the_plan(&constant, need);
}

static void take_an_odd_root(struct evaluation *e) {
    e->number[0] = checked_inverse_root(e->checker, 8193, e->limbs);
}

static void take_a_short_root(struct evaluation *e) {
    e->number[0] = checked_inverse_root(e->checker, 8192, e->limbs - 1);
}

static void the_dry_run_finds_a_broken_precondition(void **state) {
    (void)state;
    struct polynomial one = {COEFFICIENTS(1)}, k = {COEFFICIENTS(8), FACTORS({1, 0})};
    struct polynomial falling = {COEFFICIENTS(100, -10, 1)}, huge = {COEFFICIENTS(INT64_MAX)};
    struct polynomial too_steep = {COEFFICIENTS(1), FACTORS({33, 0})};
    struct polynomial zero_at_one = {COEFFICIENTS(1), FACTORS({1, -1})};
    struct polynomial nine_k = {COEFFICIENTS(9), FACTORS({1, 0})};
    assert_series_refused((struct series){.a = falling, .p = one, .q = k}, "rises");
    assert_series_refused((struct series){.a = huge, .p = one, .q = k}, "below 2^23");
    assert_series_refused((struct series){.a = one, .p = k, .q = nine_k}, "halve");
    assert_series_refused((struct series){.a = one, .p = one, .q = too_steep}, "form");
    assert_series_refused((struct series){.a = one, .p = one, .q = zero_at_one}, "form");
    assert_series_refused((struct series){.a = {COEFFICIENTS(1 << 20)}, .p = one, .q = k},
                          "[1, 2^10)");

    struct constant constant = *constant_of("sqrt2");
    constant.step[0].compute = take_an_odd_root;
    assert_refused_by_the_plan(&constant, "radicand");
    constant.step[0].compute = take_a_short_root;
    assert_refused_by_the_plan(&constant, "n + 1 limbs");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_option_offers_whole_constants),
        cmocka_unit_test(any_size_base_and_threshold),
        cmocka_unit_test(published_hashes),
        cmocka_unit_test(the_longest_runs_lack_only_memory),
        cmocka_unit_test(the_dry_run_finds_a_broken_precondition),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
