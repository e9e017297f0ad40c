#include "support/gpu_cases.h"

#include <stdlib.h>

#include "engine/gpu/kernel/kernel.h"
#include "engine/pqt_merge.h"
#include "mul/gpu/multiplier.h"
#include "support/attempt.h"
#include "support/engine_cases.h"
#include "support/host_card.h"
#include "support/integer_cases.h"
#include "support/job_oracle.h"
#include "support/narrow_card.h"
#include "support/sample_series.h"

static const struct queue_table *card;
static bool narrow; /* the card is limited to 48 KiB of shared memory */
static int effort;
static struct gpu_tuning tuning;
static uint64_t seed = 3;

static milu_status open_tuned(struct engine **engine, const struct engine_setup *setup) {
    return gpu_engine_open(engine, setup, narrow ? narrow_card_table(card) : card, &tuning);
}

static milu_status open_lowered(struct engine **engine, const struct engine_setup *setup) {
    tuning = gpu_tuning_lowered(&seed, setup->product_limbs);
    narrow = random_word(&seed) % 2;
    return open_tuned(engine, setup);
}

/* Returns the peak. */
static uint64_t multiply(struct job *job, struct engine_setup setup) {
    struct engine *engine;
    assert_int_equal(open_tuned(&engine, &setup), MILU_OK);
    struct slice operands[PRODUCT_OPERANDS_MAX];
    struct number *results[PRODUCT_RESULTS_MAX];
    for (unsigned i = 0; i < job->shape.operands; i++) {
        operands[i] = slice_all(number_create(engine, job->shape.operand[i].limbs));
        number_store(engine, operands[i], job->operand[i]);
    }
    number_multiply(engine, results, job->below, operands, &job->shape);
    for (unsigned i = 0; i < job->shape.results; i++)
        number_load(engine, job->result[i], slice_all(results[i]));
    if (engine_wait(engine) != MILU_OK)
        fail_msg("%s", setup.context->message);
    uint64_t peak = engine->peak;
    engine_close(engine);
    return peak;
}

/* Runs the job in exactly what a dry engine that is offered `offer` bytes asks for. */
static uint64_t assert_product(const struct product_shape *shape, enum fill fill, uint64_t offer) {
    struct context context;
    context_init(&context);
    struct job job;
    job_init(&job, shape, fill, &seed);
    struct engine_setup setup = {.context = &context, .capacity = offer, .dry = true};
    for (unsigned i = 0; i < shape->results; i++)
        setup.product_limbs = word_max(setup.product_limbs, cyclic_length(shape, i));
    setup.capacity = multiply(&job, setup);
    setup.dry = false;
    assert_int_equal(multiply(&job, setup), setup.capacity);
    job_check(&job);
    job_clear(&job);
    return setup.capacity;
}

static void every_pass_over_columns(void **state) {
    (void)state;
    for (unsigned levels = 1; levels <= COLUMN_LEVELS_MAX; levels++) {
        /* Long polynomials leave all levels to the columns, so the least transform has two passes.
         */
        tuning = gpu_tuning_default();
        tuning.mul.column_levels = levels;
        tuning.mul.order_max = (unsigned)word_max(2 * levels, ROUND_LEVELS);
        uint64_t limbs = (uint64_t)(2 * (SPAN_MIN + levels % SPAN_KINDS)) << tuning.mul.order_max;
        if (levels >= COLUMN_LEVELS_MAX - 1 && effort == 1) {
            tuning.mul.order_max = levels;
            limbs >>= levels;
        }
        struct product_shape shape = product_plain(limbs - 100, 101);
        assert_product(&shape, FILL_RANDOM, UINT32_MAX);
    }
}

static void passes_cover_the_levels(void **state) {
    (void)state;
    struct gpu_tuning tried = gpu_tuning_default();
    for (tried.mul.column_levels = 1; tried.mul.column_levels <= COLUMN_LEVELS_MAX;
         tried.mul.column_levels++)
        for (unsigned order = ROUND_LEVELS; order <= ORDER_MAX; order++)
            for (uint64_t spans = 1; spans <= 2; spans++) {
                unsigned starts[ORDER_MAX + 1];
                struct layout layout = {.order = order, .degree = 4 * spans, .span = 4};
                unsigned passes = layout_passes(starts, &tried.mul, layout);
                for (unsigned i = 0; i < passes; i++)
                    assert_in_range(starts[i + 1] - starts[i], 1, tried.mul.column_levels);
                assert_in_range(order - starts[passes], spans == 1 ? ROUND_LEVELS : 0,
                                spans == 1 ? ROW_LEVELS : 0);
                assert_int_equal(passes == 0, layout_is_one_pass(layout));
            }
}

static void both_sides_of_every_length(void **state) {
    (void)state;
    tuning = gpu_tuning_default();
    tuning.mul.direct_max = 0;
    for (unsigned order = ROUND_LEVELS; order <= (effort > 1 ? 19U : 10U); order++)
        for (uint64_t degree = SPAN_MIN; degree <= SPAN_MAX; degree++)
            for (uint64_t past = 0; past < 2; past++) {
                uint64_t half = degree << (order - 1);
                struct product_shape shape = product_plain(half, half + 1 + past);
                assert_product(&shape, past ? FILL_RANDOM : FILL_ONES, UINT32_MAX);
            }
}

static struct layout layout_of(const struct product_shape *shape) {
    struct gpu_multiplier multiplier;
    gpu_multiplier_init(&multiplier, NULL, &tuning.mul, cyclic_length_max(shape));
    return layout_for_shape(&multiplier.tuning, shape);
}

/* Multiplies all-ones limbs, which give the largest coefficients, in the layout that is named. */
static void assert_largest_square(uint64_t limbs, unsigned primes, unsigned bits) {
    struct product_shape shape = product_plain(limbs, limbs);
    assert_int_equal(layout_of(&shape).primes, primes);
    assert_int_equal(layout_of(&shape).bits, bits);
    assert_product(&shape, FILL_ONES, UINT32_MAX);
}

/* The five primes multiply to just over 1131001 B^2, and the CRT's margin takes two off that. With
 * one bit less they hold four times the products. */
static void five_primes_at_their_limit(void **state) {
    (void)state;
    skip_if_sanitized("too slow under the sanitizers");
    if (getenv("MILU_TEST_SMALL"))
        skip_for("sanitizers", "too slow under compute-sanitizer");
    tuning = gpu_tuning_default();
    assert_largest_square(1130999, PRIMES_MIN, 64);
    assert_largest_square(1131000, PRIMES_MIN, 63);
    if (effort == 1)
        return;
    assert_largest_square(1310720, PRIMES_MAX, 64);
    assert_largest_square(4453304, PRIMES_MIN, 63);
    assert_largest_square(4453305, PRIMES_MIN, 62);
    assert_largest_square(17530480, PRIMES_MIN, 62);
    assert_largest_square(17530481, PRIMES_MIN, 61);
}

/* Every kind of job with every width, which a lower limit for five primes brings about. */
static void narrow_coefficients(void **state) {
    (void)state;
    tuning = gpu_tuning_default();
    for (unsigned round = 0; round < JOB_KINDS * (64U - NARROW_BITS_MIN) * (unsigned)effort;
         round++) {
        unsigned bits = NARROW_BITS_MIN + round / JOB_KINDS % (64 - NARROW_BITS_MIN);
        struct product_shape shape;
        do {
            shape = job_random_shape(round % JOB_KINDS, random_size(&seed, 4000, 20000), &seed);
            tuning.mul.five_prime_max = (product_depth(&shape) >> 2 * (64 - bits)) * 2 + 1;
        } while (layout_of(&shape).bits != bits);
        assert_product(&shape, (enum fill)(random_word(&seed) % FILL_KINDS), UINT32_MAX);
    }
}

/* Six operands with polynomials of seven fill the most shared memory, in one row or in several, or
 * with long ones. The least memory shows that their parts need no more than the whole. */
static void merges_with_every_degree(void **state) {
    (void)state;
    tuning = gpu_tuning_default();
    const unsigned orders[] = {ROUND_LEVELS + 1, ROW_LEVELS + 1, ROW_LEVELS + 2, ROUND_LEVELS};
    for (unsigned i = 0; i < 4; i++)
        for (uint64_t span = SPAN_MIN; span <= SPAN_MAX; span++) {
            bool long_polys = i == 3;
            tuning.mul.order_max = long_polys ? orders[i] : ORDER_MAX;
            uint64_t half = (long_polys ? 3 * span : span) << (orders[i] - 1);
            struct product_shape shape =
                terms_merge((struct term_range){sample_series(0), 1, 129}, NO_FACTOR, true)
                    .job[0]
                    .shape;
            for (unsigned j = 0; j < shape.operands; j++)
                shape.operand[j] = (struct product_operand){half - 1, 0};
            for (unsigned j = 0; j < shape.results; j++)
                shape.result[j].count = 2 * half - 1;
            assert_int_equal(layout_for_shape(&tuning.mul, &shape).length, 2 * half);
            assert_product(&shape, FILL_ONES, UINT32_MAX);
            uint64_t whole = assert_product(&shape, FILL_RANDOM, UINT32_MAX);
            assert_product(&shape, FILL_RANDOM, whole - 1);
        }
}

/* The last terms of 10^13 digits, 24 to a thread, make the longest leaves of the series. */
static void the_longest_terms(void **state) {
    (void)state;
    struct context context;
    context_init(&context);
    tuning = gpu_tuning_default();
    struct engine_setup setup = {
        .context = &context, .capacity = 1 << 24, .product_limbs = 1 << 16};
    struct engine *engine;
    assert_int_equal(open_tuned(&engine, &setup), MILU_OK);
    uint64_t first = 1 + TERM_UNIT * UINT64_C(11000000000);
    for (unsigned i = 0; i < SAMPLE_SERIES; i++)
        engine_assert_sums(
            engine, (struct term_range){sample_series(i), first, first + UINT64_C(3) * TERM_UNIT},
            true);
    engine_close(engine);
}

static void less_and_less_memory(void **state) {
    (void)state;
    tuning = gpu_tuning_default();
    struct product_shape shape =
        terms_merge((struct term_range){sample_series(0), 1, 1 + 160 * TERM_UNIT}, NO_FACTOR, true)
            .job[0]
            .shape;
    uint64_t whole = assert_product(&shape, FILL_RANDOM, UINT32_MAX);
    uint64_t lean = assert_product(&shape, FILL_ONES, whole - 1);
    uint64_t apart = assert_product(&shape, FILL_RUNS, lean - 1);
    uint64_t least = assert_product(&shape, FILL_RANDOM, 0);
    assert_true(least < apart && apart < lean && lean < whole);
}

/* With a lowered tuning, or else the one that is set. Returns the hash of the digits. */
static uint64_t run_digits(struct digits_request request, uint64_t capacity, bool lowered,
                           struct digit_sink *sink) {
    struct context context;
    struct attempt attempt;
    context_init(&context);
    assert_int_equal(attempt_plan(&attempt, &context, &request, sink), MILU_OK);
    if (lowered)
        tuning = gpu_tuning_lowered(&seed, attempt.plan.setup.product_limbs);
    if (attempt_move(&attempt, open_tuned, capacity) != MILU_OK ||
        attempt_open(&attempt) != MILU_OK || attempt_finish(&attempt) != MILU_OK)
        fail_msg("%s", context.message);
    assert_int_equal(attempt.result.faults, 0);
    return attempt.result.hash61;
}

static void whole_runs(void **state) {
    (void)state;
    /* compute-sanitizer takes long over each launch. */
    uint64_t most = getenv("MILU_TEST_SMALL") ? 6000 : 60000;
    for (int round = 0; round < 8 * effort * effort; round++) {
        struct tuning lowered = tuning_lowered(&seed);
        lowered.guard_bits = 64;
        const struct constant *constant = sample_constant((unsigned)round);
        struct digits_request request = {
            .constant = constant,
            .digits = digits_like_pi(constant, random_size(&seed, round % 3 == 2 ? 1 : 5000, most)),
            .base = round % 4 ? 10 : 16,
            .limits.tuning = &lowered};
        char *expected = oracle_digits(request.constant, request.digits, request.base);
        struct comparison comparison;
        comparison_init(&comparison, expected, false);
        run_digits(request, random_size(&seed, 1, 1000) * run_limbs(&request, 64), true,
                   &comparison.sink);
        assert_int_equal(comparison.count, request.digits);
        assert_false(comparison.differs);
        free(expected);
    }
}

/* The merges, divisions and splits near the root are batches of a few long products. */
static void batches_with_narrow_coefficients(void **state) {
    (void)state;
    skip_if_sanitized("too slow under the sanitizers");
    struct tuning driver = tuning_default(ISA_PORTABLE);
    driver.blocks = 1;
    driver.factor_levels = 1;
    struct digits_request request = {
        .constant = &constant_pi, .digits = 1000000, .base = 10, .limits.tuning = &driver};
    tuning = gpu_tuning_default();
    tuning.mul.five_prime_max = 500;
    assert_int_equal(run_digits(request, 64 << 20, false, NULL), 404089929205932130);
}

uint64_t gpu_cases_narrow_hash(const struct queue_table *tested, uint64_t digits) {
    card = tested;
    narrow = true;
    tuning = gpu_tuning_default();
    struct digits_request request = {.constant = &constant_pi, .digits = digits, .base = 10};
    return run_digits(request, 10 * digits + (16 << 20), false, NULL);
}

int gpu_cases_run(const struct queue_table *tested, int trials) {
    const struct CMUnitTest any_card[] = {
        cmocka_unit_test(passes_cover_the_levels),
        cmocka_unit_test(both_sides_of_every_length),
        cmocka_unit_test(five_primes_at_their_limit),
        cmocka_unit_test(narrow_coefficients),
        cmocka_unit_test(batches_with_narrow_coefficients),
    };
    const struct CMUnitTest by_shared_memory[] = {
        cmocka_unit_test(every_pass_over_columns),
        cmocka_unit_test(merges_with_every_degree),
        cmocka_unit_test(the_longest_terms),
        cmocka_unit_test(less_and_less_memory),
        cmocka_unit_test(whole_runs),
    };
    card = tested;
    effort = trials;
    int failures =
        engine_cases_run(&(struct engine_subject){"gpu", open_lowered, 8000, 16 * effort, false});
    failures += integer_cases_run(
        &(struct engine_subject){"gpu integers", open_lowered, 1500, 10 * effort, false});
    narrow = false;
    failures += cmocka_run_group_tests_name("gpu paths", any_card, NULL, NULL);
    failures += cmocka_run_group_tests_name("all shared memory", by_shared_memory, NULL, NULL);
    narrow = true;
    return failures + cmocka_run_group_tests_name("48 KiB", by_shared_memory, NULL, NULL);
}
