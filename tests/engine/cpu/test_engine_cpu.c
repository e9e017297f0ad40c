#include "engine/cpu/cpu.h"
#include "support/engine_cases.h"
#include "support/testing.h"

static void a_callers_limbs_are_used_in_place(void **state) {
    (void)state;
    struct context context;
    context_init(&context);
    struct engine_setup setup = {.context = &context,
                                 .tuning = tuning_default(context.isa),
                                 .product_limbs = 4,
                                 .capacity = 1 << 12};
    struct engine *engine;
    assert_int_equal(cpu_engine_open(&engine, &setup), MILU_OK);
    const uint64_t limbs[] = {3, 5};
    uint64_t square[4];
    uint64_t sum[4];
    struct slice x = slice_all(number_input(engine, limbs, 2));
    struct number *result = number_output(engine, square, 4);
    struct product_shape shape = number_product_shape(PRODUCT_EXACT, x, x, 0, 4);
    number_multiply_into(engine, &result, NULL, &x, &shape);
    assert_int_equal(engine->arena.held, 0);
    assert_memory_equal(square, ((uint64_t[]){9, 30, 25, 0}), sizeof square);
    number_deliver(engine, sum,
                   number_sum(engine, 4, addend_times(result, 2), addend_times(x.number, 1)));
    assert_memory_equal(sum, ((uint64_t[]){21, 65, 50, 0}), sizeof sum);
    assert_int_equal(engine_wait(engine), MILU_OK);
    engine_close(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_callers_limbs_are_used_in_place)};
    return cmocka_run_group_tests(tests, NULL, NULL) +
           engine_cases_run(&(struct engine_subject){"cpu", cpu_engine_open, scaled(2000, 20000),
                                                     scaled(6, 40), false});
}
