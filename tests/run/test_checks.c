/* What a run does about faults. test_bit_flips.c has the search for one that it misses. */
#include <stdlib.h>
#include <string.h>

#include "base/hash61.h"
#include "bbp/bbp.h"
#include "engine/cpu/cpu.h"
#include "support/attempt.h"
#include "support/folder.h"
#include "support/oracle.h"

static void each_injected_fault_fires_its_check(void **state) {
    (void)state;
    static const uint64_t sizes[] = {1, 2, 17, 1000, 30000};
    struct context context;
    context_init(&context);
    for (unsigned trial = 0; trial < 2 * SAMPLE_CONSTANTS; trial += scaled(7, 1)) {
        struct digits_request request = {.constant = sample_constant(trial / 2),
                                         .base = trial % 2 ? 16 : 10};
        bool sums = !request.constant->step[0].compute;
        const char *series = request.constant->bbp ? "tail" : "residue";
        /* NULL for a fault that is refused */
        const char *checks[] = {
            NULL, sums ? "block" : NULL, sums ? series : NULL, "residue", "output", "output"};
        char *expected = oracle_digits(
            request.constant, digits_like_pi(request.constant, scaled(1000, 30000)), request.base);
        for (size_t i = 0; i < scaled(4, sizeof sizes / sizeof *sizes); i++)
            for (request.fault = FAULT_BLOCK; request.fault <= FAULT_WRITE; request.fault++) {
                const char *check = checks[request.fault];
                request.digits = digits_like_pi(request.constant, sizes[i]);
                if (!check) {
                    assert_int_equal(digits_plan(&context, &(struct plan_needs){0}, &request),
                                     MILU_INVALID);
                    continue;
                }
                struct digits_result result = assert_digits(&context, &request, expected);
                assert_int_equal(result.faults, 1);
                assert_string_equal(result.failed_check, check);
            }
        free(expected);
    }
}

/* An engine that gets each block wrong so many times before it gets it right. */
enum { BLOCKS = 8 };
static struct {
    const struct engine_table *real;
    struct engine_table table;
    unsigned failures, opened, blocks;
    uint64_t first_term[BLOCKS];
    unsigned sums[BLOCKS];
} flaky;

static milu_status flaky_sum_terms(struct engine *engine, struct number *const *sums,
                                   struct term_range terms, struct common_factor factor) {
    TRY(flaky.real->sum_terms(engine, sums, terms, factor));
    unsigned block = 0;
    while (block < flaky.blocks && flaky.first_term[block] != terms.first)
        block++;
    assert_true(block < BLOCKS);
    flaky.blocks += block == flaky.blocks;
    flaky.first_term[block] = terms.first;
    if (flaky.sums[block]++ < flaky.failures)
        number_flip_bit(engine, sums[PQT_Q], 100);
    return MILU_OK;
}

static milu_status open_flaky(struct engine **engine, const struct engine_setup *setup) {
    TRY(cpu_engine_open(engine, setup));
    if (setup->dry)
        return MILU_OK;
    flaky.opened++;
    flaky.real = (*engine)->table;
    flaky.table = *flaky.real;
    flaky.table.sum_terms = flaky_sum_terms;
    (*engine)->table = &flaky.table;
    return MILU_OK;
}

static milu_status run_flaky(struct digits_result *result, unsigned failures) {
    struct context context;
    context_init(&context);
    struct backend backend = cpu_backend;
    backend.open = open_flaky;
    struct tuning tuning = tuning_default(context.isa);
    tuning.blocks = BLOCKS;
    tuning.block_terms_min = 64;
    struct digits_request request = {
        .constant = &constant_pi,
        .digits = 20000,
        .base = 10,
        .limits = {.scratch = folders_one("scratch"), .tuning = &tuning, .backend = &backend}};
    memset(&flaky, 0, sizeof flaky);
    flaky.failures = failures;
    return digits_compute(&context, result, &request, NULL);
}

/* A second failure opens the engine afresh, and the checkpoint spares the blocks before it. */
static void the_limit_is_on_repeats_of_the_same_step(void **state) {
    (void)state;
    struct digits_result clean, result;
    assert_int_equal(run_flaky(&clean, 0), MILU_OK);
    for (unsigned failures = 1; failures < STEP_FAILURES_MAX; failures++) {
        assert_int_equal(run_flaky(&result, failures), MILU_OK);
        assert_int_equal(result.hash61, clean.hash61);
        assert_int_equal(result.faults, failures * BLOCKS);
        assert_int_equal(flaky.opened, 1 + (failures - 1) * BLOCKS);
        for (unsigned block = 0; block < BLOCKS; block++)
            assert_int_equal(flaky.sums[block], failures + 1);
    }
    assert_int_equal(run_flaky(&result, STEP_FAILURES_MAX), MILU_WRONG);
    assert_int_equal(result.faults, STEP_FAILURES_MAX);
    assert_string_equal(result.failed_check, "block");
    assert_false(result.checked);
}

static int bad_extractions;

static milu_status extract_badly(struct context *context, struct link *link, uint64_t *window,
                                 uint64_t bit, const struct sum_prefix *known) {
    TRY(bbp_window(context, link, window, bit, known));
    *window ^= bad_extractions-- > 0 ? 1 << 20 : 0;
    return MILU_OK;
}

static void count_attempts(void *attempts, const char *phase, double done) {
    *(int *)attempts += strcmp(phase, "series") == 0 && done == 0;
}

static void a_fault_in_the_extraction_costs_only_that(void **state) {
    (void)state;
    int attempts = 0;
    struct constant pi = constant_pi;
    pi.bbp = &(const struct bbp_check){bbp_window_plan, extract_badly};
    bad_extractions = 1;
    struct context context;
    context_init(&context);
    context.progress = count_attempts;
    context.listener = &attempts;
    struct digits_request request = {.constant = &pi, .digits = 3000, .base = 10};
    struct digits_result result;
    assert_int_equal(digits_compute(&context, &result, &request, NULL), MILU_OK);
    assert_true(result.faults == 1 && attempts == 1);

    bad_extractions = INT32_MAX;
    assert_int_equal(digits_compute(&context, &result, &request, NULL), MILU_WRONG);
    assert_int_equal(result.faults, STEP_FAILURES_MAX);
}

/* The sums and their residues would agree with each other. */
static void a_flipped_coefficient_fails_the_block_check(void **state) {
    (void)state;
    struct context context;
    context_init(&context);
    struct series flipped = *constant_zeta3.step[0].series;
    struct constant constant = constant_zeta3;
    flipped.a.coefficient[0] ^= 1;
    constant.step[0].series = &flipped;
    struct digits_request request = {.constant = &constant, .digits = 1000, .base = 10};
    struct digits_result result;
    assert_int_equal(digits_compute(&context, &result, &request, NULL), MILU_WRONG);
    assert_string_equal(result.failed_check, "block");
}

static void a_series_that_stops_too_soon_fails_the_fold_check(void **state) {
    (void)state;
    struct context context;
    context_init(&context);
    struct digits_request request = {.constant = &constant_catalan, .digits = 1000, .base = 10};
    struct attempt attempt;
    assert_int_equal(attempt_plan(&attempt, &context, &request, NULL), MILU_OK);
    attempt.run.terms[0].last -= TERM_UNIT;
    assert_int_equal(attempt_open(&attempt), MILU_OK);
    assert_int_equal(attempt_finish(&attempt), MILU_WRONG);
    assert_string_equal(attempt.result.failed_check, "fold");
}

static unsigned roots_taken;

static void take_root_and_spoil_the_quotient(struct evaluation *e) {
    constant_pi.step[2].compute(e);
    if (engine_live(e->checker->engine) && roots_taken++ == 0)
        number_flip_bit(e->checker->engine, e->number[0].value, 1000);
}

static unsigned products_made;

static void multiply_and_spoil_x(struct evaluation *e) {
    constant_pi.step[3].compute(e);
    if (engine_live(e->checker->engine) && products_made++ == 0)
        number_flip_bit(e->checker->engine, e->number[0].value, 1000);
}

/* Two checkpoints share a file, so a spoiled one would cost them both. */
static void a_number_that_changes_while_it_waits_costs_one_step(void **state) {
    (void)state;
    int attempts = 0;
    struct context context;
    context_init(&context);
    context.progress = count_attempts;
    context.listener = &attempts;
    struct constant constant = constant_pi;
    constant.step[2].compute = take_root_and_spoil_the_quotient;
    constant.step[3].compute = multiply_and_spoil_x;
    struct digits_request request = {.constant = &constant,
                                     .digits = 3000,
                                     .base = 10,
                                     .limits.scratch = folders_one("scratch")};
    for (unsigned spoils_x = 0; spoils_x < 2; spoils_x++) {
        struct digits_result result;
        roots_taken = spoils_x;
        products_made = !spoils_x;
        attempts = 0;
        assert_int_equal(digits_compute(&context, &result, &request, NULL), MILU_OK);
        assert_true(result.faults == 1 && result.damaged_checkpoints == 0 && attempts == 1);
        assert_int_equal(roots_taken, spoils_x + 1);
    }
}

static void a_wrong_integer_part_fails_the_output_check(void **state) {
    (void)state;
    struct context context;
    context_init(&context);
    struct constant wrong = *constant_of("sqrt2");
    wrong.integer_part = 2;
    struct digits_request request = {.constant = &wrong, .digits = 100, .base = 10};
    struct digits_result result;
    assert_int_equal(digits_compute(&context, &result, &request, NULL), MILU_WRONG);
    assert_string_equal(result.failed_check, "output");
}

static void a_late_fault_is_retried_only_where_output_can_be_taken_back(void **state) {
    (void)state;
    struct context context;
    context_init(&context);
    struct tuning tuning = tuning_default(context.isa);
    tuning.bulk_digits = 2000;
    struct digits_request request = {.constant = &constant_pi,
                                     .digits = 9000,
                                     .base = 10,
                                     .fault = FAULT_WRITE,
                                     .limits.tuning = &tuning};
    char *expected = oracle_digits(&constant_pi, request.digits, 10);
    assert_int_equal(assert_digits(&context, &request, expected).faults, 1);

    struct comparison pipe;
    comparison_init(&pipe, expected, false);
    struct digits_result result;
    assert_int_equal(digits_compute(&context, &result, &request, &pipe.sink), MILU_WRONG);
    assert_int_equal(result.faults, 1);
    assert_false(result.checked);
    assert_in_range(pipe.count, 1, request.digits - 1);
    free(expected);
}

/* Six 9s follow digit 761, which is 19 bits and a little. */
static void an_ambiguous_guard_extends_the_precision(void **state) {
    (void)state;
    char *expected = oracle_digits(&constant_pi, 761, 10);
    struct context context;
    context_init(&context);
    struct tuning tuning = tuning_default(context.isa);
    static const int cases[][2] = {{1, 6}, {5, 4}, {16, 2}, {32, 1}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        int attempts = 0;
        context.progress = count_attempts;
        context.listener = &attempts;
        tuning.guard_bits = (uint64_t)cases[i][0];
        assert_digits(
            &context,
            &(struct digits_request){
                .constant = &constant_pi, .digits = 761, .base = 10, .limits.tuning = &tuning},
            expected);
        assert_int_equal(attempts, cases[i][1]);
    }
    free(expected);
}

static void the_hash_takes_only_digits(void **state) {
    (void)state;
    for (unsigned base = 10; base <= 16; base += 6)
        for (int byte = 0; byte < 256; byte++)
            for (size_t place = 0; place < 19; place += 3) {
                char text[19];
                memset(text, '0', sizeof text);
                text[place] = (char)byte;
                const char *digit = memchr("0123456789abcdef", byte, base);
                uint64_t hash = 0;
                assert_int_equal(hash61_append(&hash, text, sizeof text, base), digit != NULL);
                uint64_t value = (uint64_t)(byte > '9' ? byte - 'a' + 10 : byte - '0');
                if (digit)
                    assert_int_equal(hash, hash61_multiply(value, hash61_power(base, 18 - place)));
            }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(the_limit_is_on_repeats_of_the_same_step),
        cmocka_unit_test(a_fault_in_the_extraction_costs_only_that),
        cmocka_unit_test(a_flipped_coefficient_fails_the_block_check),
        test_in_folder(a_number_that_changes_while_it_waits_costs_one_step),
        cmocka_unit_test(a_series_that_stops_too_soon_fails_the_fold_check),
        cmocka_unit_test(a_wrong_integer_part_fails_the_output_check),
        cmocka_unit_test(each_injected_fault_fires_its_check),
        cmocka_unit_test(a_late_fault_is_retried_only_where_output_can_be_taken_back),
        cmocka_unit_test(an_ambiguous_guard_extends_the_precision),
        cmocka_unit_test(the_hash_takes_only_digits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
