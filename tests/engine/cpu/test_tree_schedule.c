/* The teams that share the levels of a tree. */
#include <stdlib.h>

#include "constants/constants.h"
#include "engine/cpu/tree_schedule.h"
#include "support/oracle.h"
#include "support/testing.h"

/* For a level of a tree whose root is a product of `limbs` limbs. */
static int team_for(int threads, uint64_t limbs, unsigned depth) {
    struct context context;
    context_init(&context);
    context.threads = threads;
    struct tuning tuning = tuning_default(context.isa);
    struct multiplier multiplier;
    multiplier_init(&multiplier, &context, &tuning, limbs);
    struct tree_schedule schedule = tree_schedule_make(&multiplier, UINT64_MAX, 1 << 20);
    struct product_shape shape = product_plain(limbs / 2 >> depth, limbs / 2 >> depth);
    return tree_schedule_team(&schedule, depth, &shape);
}

static void teams_fill_the_machine(void **state) {
    (void)state;
    for (unsigned depth = 0; depth <= 8; depth++)
        assert_int_equal(team_for(256, 1 << 23, depth), 256 >> depth);
    assert_int_equal(team_for(96, 1 << 23, 6), 3);
    assert_int_equal(team_for(96, 1 << 16, 6), 1);
    assert_int_equal(team_for(2, 1 << 23, 2), 2);
    assert_int_equal(team_for(2, 1 << 16, 2), 1);
}

/* Half of the runs have the least memory that their plan admits. */
static void digits_are_right_on_any_teams(void **state) {
    (void)state;
    enum { DIGITS = 40000 };
    char *expected = oracle_digits(&constant_pi, DIGITS, 10);
    uint64_t seed = 1;
    for (int i = 0; i < scaled(4, 24); i++) {
        struct context context;
        context_init(&context);
        context.threads = (int)random_size(&seed, 4, 40);
        struct tuning tuning = tuning_lowered(&seed);
        tuning.bulk_terms = tuning.bulk_digits = tuning.fft_max = DIGITS;
        tuning.ntt_shared = random_size(&seed, 5, 100);
        struct digits_request request = {.constant = &constant_pi,
                                         .digits = random_between(&seed, DIGITS / 2, DIGITS),
                                         .base = 10,
                                         .limits.tuning = &tuning};
        if (i % 2)
            limit_to_least_memory(&context, &request);
        assert_int_equal(assert_digits(&context, &request, expected).faults, 0);
    }
    free(expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(teams_fill_the_machine),
                                       cmocka_unit_test(digits_are_right_on_any_teams)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
