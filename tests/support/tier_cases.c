#include "support/tier_cases.h"

#include <stdlib.h>

#include "engine/gpu/four_step.h"
#include "engine/out_of_core/out_of_core.h"
#include "store/scratch.h"
#include "support/attempt.h"
#include "support/folder.h"
#include "support/job_oracle.h"
#include "support/narrow_card.h"

enum { FOUR_STEP = 0, BLOCKED = 1000 }; /* slowdowns that leave no choice */

static const struct queue_table *card;
static int effort;
static struct gpu_tuning tuning;
static bool narrow;
static uint64_t seed = 7;

static milu_status open_card(struct engine **engine, const struct engine_setup *setup) {
    return gpu_engine_open(engine, setup, narrow ? narrow_card_table(card) : card, &tuning);
}

static void choose_card(void) {
    tuning = gpu_tuning_default();
    tuning.mul.column_levels = (unsigned)random_between(&seed, 2, 10);
    tuning.mul.five_prime_max = random_word(&seed) % 2 ? 100 : UINT64_MAX;
    tuning.slot_bytes = random_size(&seed, 3000, 100000);
    if (random_word(&seed) % 2) /* in pieces, of which there may be too many, or not at all */
        tuning.pin_bytes = random_between(&seed, 0, 3) << 16;
    narrow = random_word(&seed) % 2;
}

static void assert_product(const struct product_shape *shape, enum fill fill, struct spill spill) {
    struct context context;
    struct store *store;
    struct engine *engine;
    context_init(&context);
    context.threads = (int)random_between(&seed, 1, 2);
    assert_int_equal(
        store_open(&store,
                   &(struct store_setup){.context = &context,
                                         .folders = folders_one("."),
                                         .pool_bytes = spill.pool_bytes,
                                         .transfer_bytes = 4096 * random_between(&seed, 1, 9)}),
        MILU_OK);
    assert_int_equal(scratch_claim(store, "product"), MILU_OK);
    struct out_of_core_setup config = {
        .open = open_card,
        .costs = {.four_step_slowdown = spill.four_step_slowdown, .limb_bytes_min = 8},
        .four_step = &four_step_gpu,
        .four_step_bytes = 4096 * random_size(&seed, 1000, 2000),
        .disk_budget = spill.lean ? 0 : UINT64_MAX};
    struct engine_setup setup = {
        .context = &context, .product_limbs = 1 << 24, .capacity = spill.capacity};
    assert_int_equal(out_of_core_open(&engine, &setup, &config, store), MILU_OK);

    struct job job;
    struct slice operands[PRODUCT_OPERANDS_MAX];
    struct number *results[PRODUCT_RESULTS_MAX];
    job_init(&job, shape, fill, &seed);
    for (unsigned i = 0; i < shape->operands; i++) {
        uint64_t limbs = shape->operand[i].limbs;
        operands[i] = (struct slice){number_create(engine, limbs + i), i, limbs};
        number_store(engine, operands[i], job.operand[i]);
    }
    number_multiply(engine, results, job.below, operands, shape);
    for (unsigned i = 0; i < shape->results; i++)
        number_load(engine, job.result[i], slice_all(results[i]));
    if (engine_wait(engine) != MILU_OK)
        fail_msg("%s", context.message);
    job_check(&job);
    job_clear(&job);
    assert_int_equal(out_of_core_used_four_step(engine), spill.four_step_slowdown == FOUR_STEP);
    engine_close(engine);
    scratch_leave(store);
    store_close(store);
    assert_int_equal(spill_count_files("."), 0);
}

/* No pool, one for some of the planes or numbers, and one for all. */
static uint64_t pool_for(unsigned round) {
    return round % 3 == 0 ? 0 : round % 3 == 1 ? 4096 * random_size(&seed, 60, 600) : 64 << 20;
}

static struct product_shape shape_past(unsigned kind, uint64_t limbs) {
    for (;;) {
        struct product_shape shape =
            job_random_shape(kind, random_size(&seed, limbs / 2, 2 * limbs), &seed);
        if (cyclic_length_max(&shape) > limbs)
            return shape;
    }
}

static void blocked_products(void **state) {
    (void)state;
    for (unsigned round = 0; round < JOB_KINDS * FILL_KINDS * (unsigned)effort; round++) {
        choose_card();
        struct spill spill = {4096 * random_size(&seed, 24, 48), BLOCKED,
                              .pool_bytes = pool_for(round / 2)};
        struct product_shape shape = shape_past(round % JOB_KINDS, spill.capacity / 32);
        assert_product(&shape, round / JOB_KINDS % FILL_KINDS, spill);
    }
}

static void four_step_products(void **state) {
    (void)state;
    for (unsigned round = 0; round < JOB_KINDS * FILL_KINDS * (unsigned)effort; round++) {
        choose_card();
        if (round % 4 == 3) /* rows with long polynomials */
            tuning.mul.order_max = 10;
        struct spill spill = {4096 * random_size(&seed, 180, 240), FOUR_STEP, pool_for(round / 2),
                              .lean = round % 5 == 0};
        struct product_shape shape = shape_past(round % JOB_KINDS, spill.capacity / 24);
        assert_product(&shape, round / JOB_KINDS % FILL_KINDS, spill);
    }
}

/* (B^n - 1)^2 has the largest coefficients, and carries that run through every run and row. It
 * fills its matrix to the last limb, or needs the next size. */
static void four_step_products_of_all_ones_that_fill_the_matrix(void **state) {
    (void)state;
    for (uint64_t past = 0; past < 2; past++) {
        choose_card();
        uint64_t half = (effort > 1 ? 64 : 8) * UINT64_C(4096);
        struct product_shape shape = product_plain(half, half + past);
        assert_product(&shape, FILL_ONES,
                       (struct spill){effort > 1 ? 5 << 20 : 800 << 10, FOUR_STEP,
                                      .pool_bytes = pool_for(2 * past)});
    }
}

static void whole_runs(void **state) {
    (void)state;
    const struct constant *constants[] = {&constant_pi, &constant_zeta3, constant_of("sqrt2")};
    for (unsigned round = 0; round < 4 * (unsigned)effort; round++) {
        choose_card();
        struct context context;
        context_init(&context);
        struct tuning driver = tuning_default(context.isa);
        driver.block_terms_min = 64;
        driver.checkpoint_parts = round % 8 < 4 ? 0 : driver.checkpoint_parts;
        bool by_four_step = round % 4 == 2, tiered = round % 2;
        struct digits_request request = {
            .constant = constants[by_four_step && effort == 1 ? 2 : round / 3 % 3],
            .digits = by_four_step ? random_between(&seed, 500000, 600000)
                                   : random_between(&seed, 50000, 90000),
            .base = round % 5 == 3 ? 16 : 10,
            .limits = {.tuning = &driver, .scratch = folders_one("scratch")}};
        struct spill spill = {by_four_step ? 700 << 10 : 4096 * random_size(&seed, 32, 48),
                              by_four_step ? FOUR_STEP : BLOCKED,
                              tiered ? 32768 * random_size(&seed, 2, 12) : POOL_FOR_ALL, open_card,
                              .snapshot = !tiered};
        char *expected = oracle_digits(request.constant, request.digits, request.base);
        struct comparison comparison;
        struct digits_result result;
        comparison_init(&comparison, expected, false);
        if (spill_run(&context, &result, spill, &request, &comparison) != MILU_OK)
            fail_msg("%s", context.message);
        assert_true(!comparison.differs && comparison.count == request.digits && !result.faults);
        assert_in_range(result.peak_disk_bytes, 1, result.plan.disk_bytes);
        assert_int_equal(spill_count_files("scratch"), 0);
        free(expected);
    }
}

int tier_cases_run(const struct queue_table *tested, int trials) {
    const struct CMUnitTest tests[] = {
        test_in_folder(blocked_products),
        test_in_folder(four_step_products),
        test_in_folder(four_step_products_of_all_ones_that_fill_the_matrix),
        test_in_folder(whole_runs),
    };
    card = tested;
    effort = trials;
    return cmocka_run_group_tests_name("tiers", tests, NULL, NULL);
}
