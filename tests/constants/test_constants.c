/* Each formula against MPFR and against published hashes, on the CPU. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/option_parser.h"
#include "base/os/libc.h"
#include "run/run.h"
#include "series/residues.h"
#include "support/oracle.h"
#include "support/testing.h"

static void the_table_offers_whole_constants(void **state) {
    (void)state;
    struct context context;
    context_init(&context);
    unsigned seconds = 0;
    for (unsigned i = 0; i < 2 * constant_table_rows; i++) {
        struct constant constant;
        const char *name = constant_table[i / 2].example;
        if (constant_find(&context, &constant, name, i % 2) != MILU_OK) {
            assert_true(i % 2 && strstr(context.message, "no second formula"));
            continue;
        }
        seconds += i % 2;
        assert_string_equal(constant.name, name);
        assert_true(constant.formula && constant.source && constant.is_second == i % 2);
        for (const struct constant_step *step = constant.step; step->name; step++)
            if (step->series && step->series->checksum != series_checksum(step->series))
                fail_msg("step %s of %s needs .checksum = %#" PRIx64, step->name, name,
                         series_checksum(step->series));
    }
    assert_true(seconds >= 6);
}

static void bad_names_are_refused(void **state) {
    (void)state;
    static const char *const members[] = {
        "sqrt",  "sqrtK", "sqrt0",   "log1",    "log02",         "log-2",
        "log 2", "log+2", "sqrt2.5", "sqrt1e3", "log1000000001", "log18446744073709551618"};
    static const char *const others[] = {"", "tau", "Pi", "zeta", "zeta5", "logs", "ee"};
    struct context context;
    struct constant constant;
    context_init(&context);
    for (size_t i = 0; i < sizeof members / sizeof *members; i++) {
        assert_true(constant_is_meant(members[i]));
        assert_int_equal(constant_find(&context, &constant, members[i], false), MILU_INVALID);
        assert_non_null(strstr(context.message, "from 2 to 10^9"));
    }
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        assert_false(constant_is_meant(others[i]));
        assert_int_equal(constant_find(&context, &constant, others[i], false), MILU_INVALID);
        assert_non_null(strstr(context.message, constant_table[constant_table_rows - 1].name));
    }
    assert_int_equal(constant_find(&context, &constant, "log3", true), MILU_INVALID);
}

/* Both formulas meet the same oracle, and so each other. */
static void any_size_base_and_threshold(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (unsigned trial = 2; trial < 2 * SAMPLE_CONSTANTS; trial += scaled(3, 1)) {
        struct digits_request request = {.constant = sample_constant(trial / 2),
                                         .base = trial % 2 ? 16 : 10};
        uint64_t most = digits_like_pi(request.constant, SANITIZED ? 30000 : scaled(12000, 80000));
        char *expected = oracle_digits(request.constant, most, request.base);
        for (uint64_t round = 1; round <= 130; round += SANITIZED ? 3 : scaled(21, 1)) {
            struct context context;
            context_init(&context);
            context.isa = nth_isa((unsigned)(round % isas_that_run()));
            context.threads = (int)random_between(&seed, 1, 3);
            struct tuning tuning = tuning_lowered(&seed);
            bool lowered = round > 100 && round <= 122;
            request.digits =
                round <= 100 ? round : random_size(&seed, 100, most / (lowered ? 6 : 1));
            request.limits.tuning = lowered ? &tuning : NULL;
            request.unchecked = round % 7 == 0;
            assert_digits(&context, &request, expected);
        }
        free(expected);
    }
}

static void assert_members(uint64_t k, uint64_t *seed) {
    for (int family = 0; family < 2 && k >= CONSTANT_K_MIN && k <= CONSTANT_K_MAX; family++) {
        char name[CONSTANT_NAME_BYTES];
        snprintf(name, sizeof name, "%s%" PRIu64, family ? "log" : "sqrt", k);
        struct context context;
        context_init(&context);
        struct digits_request request = {.constant = constant_of(name),
                                         .digits = random_size(seed, 1, scaled(600, 3000)),
                                         .base = random_word(seed) % 2 ? 10 : 16};
        char *expected = oracle_digits(request.constant, request.digits, request.base);
        assert_digits(&context, &request, expected);
        free(expected);
    }
}

/* Around each K where the integer part, the nearest power of two or the sign of the atanh changes.
 */
static void any_k(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (uint64_t k = 2; k < 130; k += scaled(9, 1))
        assert_members(k, &seed);
    for (int power = 5; power <= 30; power += scaled(25, 1)) {
        uint64_t root = random_size(&seed, 12, 31622);
        const uint64_t edges[] = {UINT64_C(1) << power, (uint64_t)ldexp(M_SQRT2, power - 1),
                                  (uint64_t)exp(power), power == 30 ? 31622 * 31622 : root * root};
        for (unsigned i = 0; i < 12; i++)
            assert_members(edges[i / 3] + i % 3 - 1, &seed);
    }
    assert_members(CONSTANT_K_MAX, &seed);
    for (int round = 0; round < (SANITIZED ? 20 : scaled(6, 200)); round++)
        assert_members(round % 2 ? random_size(&seed, 2, CONSTANT_K_MAX)
                                 : random_between(&seed, 2, CONSTANT_K_MAX),
                       &seed);
}

static void published_hashes(void **state) {
    (void)state;
    skip_if_small();
    unsigned compared = 0;
    for (unsigned i = 0; i < SAMPLE_CONSTANTS; i++) {
        struct context context;
        context_init(&context);
        context.threads = 2;
        struct digits_request request = {.constant = sample_constant(i), .base = 10};
        request.digits = getenv("MILU_TEST_FULL") ? 10000000 : 1000000;
        uint64_t hash = published_hash(request.constant, request.digits);
        if (!hash || (SANITIZED && digits_like_pi(request.constant, 100) < 50))
            continue;
        struct digits_result result;
        assert_int_equal(digits_compute(&context, &result, &request, NULL), MILU_OK);
        assert_int_equal(result.hash61, hash);
        assert_true(result.checked && result.faults == 0);
        compared++;
    }
    assert_in_range(compared, SANITIZED ? 6 : 16, 16);
}

/* The preconditions hold up to the most digits that may be asked for, and the memory keeps in
 * proportion. */
static void the_longest_runs_lack_only_memory(void **state) {
    (void)state;
    skip_if_small();
    for (unsigned i = 0; i < SAMPLE_CONSTANTS; i++) {
        struct context context;
        struct plan_needs plan;
        context_init(&context);
        struct digits_request request = {
            .constant = sample_constant(i), .digits = DIGITS_MAX, .base = 10};
        if (digits_plan(&context, &plan, &request) == MILU_INVALID) {
            const char *limit = strstr(context.message, "ask for at most ");
            assert_non_null(limit);
            char *most = strdup(limit + strlen("ask for at most "));
            assert_int_equal(
                option_parse_count(&context, &request.digits, most, "digits", 1, DIGITS_MAX),
                MILU_OK);
            free(most);
        }
        if (digits_plan(&context, &plan, &request) != MILU_NO_MEMORY)
            fail_msg("%s: %s", request.constant->name, context.message);
        uint64_t tenths = strcmp(request.constant->name, "gamma") == 0 ? 90 : 65;
        assert_in_range(plan.memory_bytes, request.digits, request.digits / 10 * tenths);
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
    e->number[0] = checked_inverse_root(e->checker, 8193, 2, e->limbs);
}

static void take_a_short_root(struct evaluation *e) {
    e->number[0] = checked_inverse_root(e->checker, 8192, 2, e->limbs - 1);
}

static void the_dry_run_finds_a_broken_precondition(void **state) {
    (void)state;
    struct polynomial one = {COEFFICIENTS(1)}, k = {COEFFICIENTS(8), FACTORS({1, 0})};
    struct polynomial falling = {COEFFICIENTS(100, -10, 1)}, huge = {COEFFICIENTS(INT64_MAX)};
    struct polynomial too_steep = {COEFFICIENTS(1), FACTORS({33, 0})};
    struct polynomial zero_at_one = {COEFFICIENTS(1), FACTORS({1, -1})};
    struct polynomial twelve_k = {COEFFICIENTS(12), FACTORS({1, 0})};
    assert_series_refused((struct series){.a = falling, .p = one, .q = k}, "rises");
    assert_series_refused((struct series){.a = huge, .p = one, .q = k}, "below 2^38");
    assert_series_refused((struct series){.a = one, .p = k, .q = twelve_k}, "halve");
    struct polynomial odd = {COEFFICIENTS(1), FACTORS({8, -7})};
    struct polynomial odd_times_3 = {COEFFICIENTS(3), FACTORS({8, -7})};
    assert_series_refused((struct series){.a = one, .p = odd, .q = odd_times_3}, "offsets");
    assert_series_refused((struct series){.a = one, .p = one, .q = too_steep}, "form");
    assert_series_refused((struct series){.a = one, .p = one, .q = zero_at_one}, "form");
    assert_series_refused((struct series){.a = one, .p = one, .q = k, .dq = one}, "form");
    assert_series_refused((struct series){.a = one, .p = one, .q = k, .p_twos = 9}, "form");
    assert_series_refused((struct series){.a = {COEFFICIENTS(1 << 20)}, .p = one, .q = k}, "2^10)");

    struct constant constant = *constant_of("sqrt2");
    constant.step[0].compute = take_an_odd_root;
    assert_refused_by_the_plan(&constant, "radicand");
    constant.step[0].compute = take_a_short_root;
    assert_refused_by_the_plan(&constant, "n + 1 limbs");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_table_offers_whole_constants),
        cmocka_unit_test(bad_names_are_refused),
        cmocka_unit_test(any_k),
        cmocka_unit_test(any_size_base_and_threshold),
        cmocka_unit_test(published_hashes),
        cmocka_unit_test(the_longest_runs_lack_only_memory),
        cmocka_unit_test(the_dry_run_finds_a_broken_precondition),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
