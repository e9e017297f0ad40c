/* Whole runs on the CPU against the oracle. Each size runs on one of the pairs of instruction set
 * and thread count, in turn. With MILU_TEST_FULL set it runs on all of them, and sizes go further.
 */
#include <stdlib.h>
#include <string.h>

#include "support/attempt.h"
#include "support/testing.h"

enum { SMALL_DECIMALS = 50000, DECIMALS = 200000, FULL_DECIMALS = 1700000, HEX_DIGITS = 70000 };

struct fixture {
    char *digits[17]; /* by base */
    uint64_t decimals;
    bool full;
    unsigned turn;
};

static int set_up(void **state) {
    static struct fixture fixture;
    fixture.full = getenv("MILU_TEST_FULL");
    fixture.decimals = fixture.full ? FULL_DECIMALS : scaled(SMALL_DECIMALS, DECIMALS);
    fixture.digits[10] = oracle_digits(&constant_pi, fixture.decimals, 10);
    fixture.digits[16] = oracle_digits(&constant_pi, HEX_DIGITS, 16);
    *state = &fixture;
    return 0;
}

static int tear_down(void **state) {
    struct fixture *fixture = *state;
    free(fixture->digits[10]);
    free(fixture->digits[16]);
    return 0;
}

static void try_request(struct fixture *fixture, struct digits_request request) {
    static const int threads[] = {1, 2, 3, 64};
    unsigned pairs = 4 * isas_that_run();
    for (unsigned i = 0; i < (fixture->full ? pairs : 1); i++) {
        unsigned pair = fixture->turn++ % pairs;
        struct context context;
        context_init(&context);
        context.isa = nth_isa(pair / 4);
        context.threads = threads[pair % 4];
        assert_digits(&context, &request, fixture->digits[request.base]);
    }
}

static void try_around(struct fixture *fixture, uint64_t digits, unsigned base) {
    for (uint64_t n = digits - 1; n <= digits + 1; n++)
        try_request(fixture,
                    (struct digits_request){.constant = &constant_pi, .digits = n, .base = base});
}

static void oracle_matches_published_digits(void **state) {
    struct fixture *fixture = *state;
    assert_memory_equal(fixture->digits[10] + 980, "66111959092164201989", 20);
    if (!tests_are_small())
        assert_memory_equal(fixture->digits[10] + 193033, "999999", 6);
    if (fixture->full)
        assert_memory_equal(fixture->digits[10] + 999980, "22090106105779458151", 20);
    assert_memory_equal(fixture->digits[16] + 3707, "6ffeafe28ed61ee7", 16);
}

static void every_small_size(void **state) {
    const struct fixture *fixture = *state;
    for (uint64_t n = 1; n <= 2000; n += fixture->full || n < scaled(20, 100) ? 1 : scaled(67, 7)) {
        try_request(*state,
                    (struct digits_request){.constant = &constant_pi, .digits = n, .base = 10});
        if (n <= 300)
            try_request(*state,
                        (struct digits_request){.constant = &constant_pi, .digits = n, .base = 16});
    }
}

static void runs_of_nines_and_zeros(void **state) {
    struct fixture *fixture = *state;
    static const uint64_t starts[] = {762, 17534, 193034};
    for (size_t i = 0; i < scaled(1, sizeof starts / sizeof *starts); i++)
        for (uint64_t n = starts[i] - 1; n <= starts[i] + 6; n += fixture->full || i < 2 ? 3 : 8)
            try_around(fixture, n, 10);
    if (fixture->full)
        try_around(fixture, 1699927, 10);
}

static void powers_of_two(void **state) {
    const struct fixture *fixture = *state;
    for (uint64_t n = 2048; n < scaled(5000, fixture->decimals); n *= 2) {
        try_around(*state, n, 10);
        if (n < HEX_DIGITS)
            try_around(*state, n, 16);
    }
}

/* The sizes at which the tree gains a level, a thread joins, and the series gains a block. */
static void both_sides_of_the_thresholds(void **state) {
    const struct fixture *fixture = *state;
    struct tuning tuning = tuning_default(isa_best());
    for (uint64_t n = tuning.leaf_digits; n < scaled(5000, 100000); n *= 2)
        try_around(*state, n, 10);
    for (uint64_t times = 2; times <= scaled(2, 3); times++) {
        try_around(*state, times * tuning.thread_digits, 10);
        for (uint64_t terms = 0; terms <= 128; terms += 64) {
            try_around(*state, (times * tuning.thread_terms - terms) * 1418 / 100, 10);
            if (fixture->full)
                try_around(*state, (times * tuning.block_terms_min - terms) * 1418 / 100, 10);
        }
    }
}

static void random_sizes(void **state) {
    uint64_t seed = 1;
    for (int i = 0; i < scaled(3, 24); i++) {
        struct digits_request request = {
            .constant = &constant_pi, .base = i % 5 ? 10 : 16, .unchecked = i % 7 == 0};
        request.digits = random_size(
            &seed, 2000, request.base == 10 ? scaled(SMALL_DECIMALS, DECIMALS) : HEX_DIGITS);
        try_request(*state, request);
    }
}

static void lowered_thresholds(void **state) {
    uint64_t seed = 2;
    for (int i = 0; i < scaled(8, 60); i++) {
        struct tuning tuning = tuning_lowered(&seed);
        limit_gmp_lengths(i % 2 ? 0 : 5 + (uint64_t)i);
        try_request(*state,
                    (struct digits_request){.constant = &constant_pi,
                                            .digits = random_size(&seed, 1, scaled(10000, 30000)),
                                            .base = i % 5 ? 10 : 16,
                                            .limits.tuning = &tuning});
    }
    limit_gmp_lengths(0);
}

static void the_least_memory_is_enough(void **state) {
    struct fixture *fixture = *state;
    for (int threads = 1; threads <= 3; threads++) {
        struct context context;
        context_init(&context);
        context.threads = threads;
        struct digits_request request = {.constant = &constant_pi,
                                         .digits = fixture->decimals / 3 * (uint64_t)threads,
                                         .base = 10};
        limit_to_least_memory(&context, &request);
        assert_digits(&context, &request, fixture->digits[10]);
    }
}

static uint64_t blocks_planned(const struct constant *constant, struct plan_limits limits) {
    struct context context;
    context_init(&context);
    context.threads = 2;
    limits.as_if = true;
    struct digits_request request = {
        .constant = constant, .digits = 100000000, .base = 10, .limits = limits};
    struct attempt attempt;
    assert_int_equal(attempt_plan(&attempt, &context, &request, NULL), MILU_OK);
    return attempt.plan.setup.tuning.blocks;
}

/* Checkpoints must end at the same terms on any device. */
static void only_some_runs_get_longer_blocks(void **state) {
    (void)state;
    uint64_t usual = tuning_default(isa_best()).blocks;
    struct plan_limits ample = {.memory = 1 << 30}, tight = {.memory = 400 << 20}, saved = ample;
    saved.scratch = folders_one("scratch");
    assert_in_range(blocks_planned(&constant_pi, ample), 1, usual - 1);
    assert_int_equal(blocks_planned(&constant_pi, tight), usual);
    assert_int_equal(blocks_planned(&constant_pi, saved), usual);
    assert_int_equal(blocks_planned(&constant_zeta3, ample), usual);
}

static void limits(void **state) {
    (void)state;
    struct context context;
    context_init(&context);
    struct plan_needs plan;
    struct digits_request request = {.constant = &constant_pi, .digits = DIGITS_MAX, .base = 10};
    assert_int_equal(digits_plan(&context, &plan, &request), MILU_NO_MEMORY);
    assert_in_range(plan.memory_bytes, 2 * DIGITS_MAX, 6 * DIGITS_MAX);
    request.digits++;
    assert_int_equal(digits_plan(&context, &plan, &request), MILU_INVALID);
    request.digits = 0;
    assert_int_equal(digits_plan(&context, &plan, &request), MILU_INVALID);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(oracle_matches_published_digits),
        cmocka_unit_test(every_small_size),
        cmocka_unit_test(runs_of_nines_and_zeros),
        cmocka_unit_test(powers_of_two),
        cmocka_unit_test(both_sides_of_the_thresholds),
        cmocka_unit_test(random_sizes),
        cmocka_unit_test(lowered_thresholds),
        cmocka_unit_test(the_least_memory_is_enough),
        cmocka_unit_test(only_some_runs_get_longer_blocks),
        cmocka_unit_test(limits),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
