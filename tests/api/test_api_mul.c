/* milu_mul against GMP. Also the path that a card takes, with its kernels run by the CPU. */
#include <gmp.h>
#include <stdlib.h>

#include "api/integer/arguments.h"
#include "api/integer/product.h"
#include "api_support.h"
#include "engine/gpu/gpu.h"
#include "support/host_card.h"

static void test_shapes(void **state) {
    (void)state;
    for (enum isa isa = ISA_PORTABLE; isa < ISA_COUNT; isa = next_isa(isa)) {
        milu_context *context = CONTEXT_WITH("isa", isa_name(isa), "threads", isa % 2 ? "1" : "3");
        assert_products(context, getenv("MILU_TEST_FULL") ? 2000000 : scaled(2000, 20000));
        milu_destroy(context);
    }
}

static void test_thresholds(void **state) {
    (void)state;
    uint64_t seed = 1;
    milu_context *context = CONTEXT_WITH("threads", "3");
    uint64_t least = context->integers.min.product, shorter = context->integers.min.shorter;
    for (enum fill fill = 0; fill < scaled(FILL_ONES, FILL_KINDS); fill++)
        for (uint64_t side = 0; side < 2; side++) {
            assert_product(context, least - side, least - side, fill, &seed);
            assert_product(context, context->integers.min.square - side, SQUARE, fill, &seed);
            assert_product(context, shorter - side, 5000, fill, &seed);
            assert_product(context, scaled(2, shorter - 1), GMP_LIMBS_MAX + side, fill, &seed);
            assert_product(context, 1, 3 * GMP_LIMBS_MAX + side, fill, &seed);
            assert_product(context, 2048 + side, least, fill, &seed);
            assert_product(context, 8000 + side, 1000, fill, &seed);
        }
    assert_product(context, scaled(15001, 150001), scaled(14000, 140000), FILL_ONES, &seed);
    assert_product(context, scaled(30001, 300001), scaled(3300, 33000), FILL_RUNS, &seed);
    milu_destroy(context);
}

static void test_arguments(void **state) {
    (void)state;
    uint64_t limbs[8] = {3, 5, 7, 7, 7, 7};
    milu_context *context = milu_create();
    assert_succeeds(context, milu_mul(context, limbs + 2, limbs, 2, limbs, 1));
    assert_true(limbs[2] == 9 && limbs[3] == 15 && limbs[4] == 0 && limbs[5] == 7);
    assert_succeeds(context, milu_mul(context, limbs + 2, NULL, 0, limbs, 2));
    assert_true(limbs[2] == 0 && limbs[3] == 0);
    assert_succeeds(context, milu_mul(context, NULL, NULL, 0, NULL, 0));
    assert_fails(context, milu_mul(context, limbs + 1, limbs, 2, limbs + 7, 1), MILU_INVALID,
                 "overlaps");
    assert_fails(context, milu_mul(context, limbs, limbs + 4, 2, limbs + 2, 1), MILU_INVALID,
                 "overlaps");
    assert_fails(context, milu_mul(context, limbs, NULL, 1, limbs + 4, 1), MILU_INVALID, "NULL");
    assert_fails(context, milu_mul(context, NULL, limbs, 1, limbs, 1), MILU_INVALID, "NULL");
    assert_fails(context, milu_mul(context, limbs, limbs + 4, SIZE_MAX, limbs + 5, 1), MILU_INVALID,
                 "the most is");
    milu_cancel(context);
    assert_int_equal(milu_mul(context, limbs + 2, limbs, 1, limbs, 1), MILU_CANCELLED);
    milu_resume(context);
    assert_succeeds(context, milu_set(context, "device", "opencl"));
    assert_int_equal(milu_mul(context, limbs + 2, limbs, 1, limbs, 1), MILU_DEVICE);
    assert_succeeds(context, milu_set(context, "device", "gpu:9999"));
    assert_int_equal(milu_mul(context, limbs + 2, limbs, 1, limbs, 1), MILU_DEVICE);
    milu_destroy(context);
}

static void test_memory_cap(void **state) {
    (void)state;
    static uint64_t a[5000];
    static uint64_t product[10000];
    milu_context *context = CONTEXT_WITH("memory", "1KiB");
    assert_fails(context, milu_mul(context, product, a, 5000, a, 5000), MILU_NO_MEMORY, "allowed");
    assert_product(context, 5000, 100, FILL_RANDOM, &(uint64_t){1});
    assert_succeeds(context, milu_set(context, "memory", "1TB"));
    assert_product(context, 5000, 5000, FILL_RANDOM, &(uint64_t){1});
    milu_destroy(context);
}

/* Once the engine has grown, a product neither renews it nor leaves a message. */
static void test_the_engine_is_kept(void **state) {
    (void)state;
    uint64_t seed = 1;
    milu_context *context = CONTEXT_WITH("threads", "1");
    assert_product(context, 40000, 1000, FILL_RANDOM, &seed);
    uint64_t for_blocks = context->integers.engine->setup.capacity;
    assert_product(context, 20000, 20000, FILL_RANDOM, &seed);
    struct engine *engine = context->integers.engine;
    assert_true(engine->setup.capacity > for_blocks);
    engine->peak = UINT64_MAX; /* which a new engine would not have */
    assert_product(context, 40000, 1000, FILL_RANDOM, &seed);
    assert_product(context, 20000, SQUARE, FILL_RANDOM, &seed);
    assert_product(context, 1000, 1000, FILL_RANDOM, &seed);
    assert_true(context->integers.engine->peak == UINT64_MAX &&
                context->integers.engine->arena.held == 0);
    assert_string_equal(milu_message(context), "");
    milu_destroy(context);
}

static milu_status open_host_card(struct engine **engine, const struct engine_setup *setup) {
    struct gpu_tuning tuning = gpu_tuning_default();
    return gpu_engine_open(engine, setup, &host_card_table, &tuning);
}

static milu_status on_engine(milu_context *context, uint64_t m, uint64_t n, uint64_t room) {
    static uint64_t limbs[2][9000];
    static uint64_t ours[18000];
    static uint64_t theirs[18000];
    random_fill(limbs[0], m, FILL_RANDOM, &(uint64_t){m});
    random_fill(limbs[1], m, FILL_RANDOM, &(uint64_t){n});
    struct product in = {ours, limbs[0], limbs[m != n], m, n};
    struct operation operation = product_operation(&in);
    TRY(operation_run(&context->integers, &operation,
                      &(struct integer_card){open_host_card, room}));
    mpn_mul(theirs, in.a, (mp_size_t)m, in.b, (mp_size_t)n);
    assert_memory_equal(ours, theirs, (m + n) * sizeof *ours);
    return MILU_OK;
}

static void test_engine(void **state) {
    (void)state;
    milu_context *context = milu_create();
    assert_succeeds(context, on_engine(context, 1, 1, 1 << 30));
    assert_succeeds(context, on_engine(context, 9000, 8000, 1 << 30));
    uint64_t capacity = context->integers.engine->setup.capacity;
    assert_succeeds(context, on_engine(context, 700, 700, 1 << 30));
    assert_int_equal(context->integers.engine->setup.capacity, capacity);
    assert_fails(context, on_engine(context, 9000, 9000, 1000), MILU_NO_MEMORY, "gpu-memory");
    milu_cancel(context);
    assert_int_equal(on_engine(context, 700, 3, 1 << 30), MILU_CANCELLED);
    context->context.cancelled = 0; /* as the next public call would, after milu_resume */
    assert_succeeds(context, on_engine(context, 700, 3, 1 << 30));
    milu_destroy(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_shapes),
        cmocka_unit_test(test_thresholds),
        cmocka_unit_test(test_arguments),
        cmocka_unit_test(test_memory_cap),
        cmocka_unit_test(test_the_engine_is_kept),
        cmocka_unit_test(test_engine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
