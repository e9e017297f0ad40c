/* A card that is too small for its numbers, as the CPU plays it. */
#include <stdlib.h>

#include "support/attempt.h"
#include "support/host_card.h"
#include "support/testing.h"
#include "support/tier_cases.h"

static void numbers_cross_from_pinned_memory_unless_that_is_refused(void **state) {
    (void)state;
    struct digits_request request = {
        .constant = constant_of("sqrt2"), .digits = 100000, .base = 10};
    struct spill spill = {100 << 10, 1000, POOL_FOR_ALL, .card = host_card_open};
    char *expected = oracle_digits(request.constant, request.digits, request.base);
    for (int refused = 0; refused < 2; refused++) {
        struct context context;
        struct comparison comparison;
        context_init(&context);
        comparison_init(&comparison, expected, false);
        host_card_bus = (struct host_card_bus){.refuses_pins = refused};
        assert_int_equal(
            spill_run(&context, &(struct digits_result){0}, spill, &request, &comparison), MILU_OK);
        assert_false(comparison.differs);
        assert_true(refused ? host_card_bus.pinned_bytes == 0 &&
                                  host_card_bus.staged_bytes > 5 * request.digits
                            : host_card_bus.staged_bytes < 2 * request.digits);
    }
    free(expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_cross_from_pinned_memory_unless_that_is_refused)};
    if (tests_are_small())
        return cmocka_run_group_tests(tests, NULL, NULL);
    int failures = tier_cases_run(&host_card_table, getenv("MILU_TEST_FULL") ? 8 : 1);
    return failures + cmocka_run_group_tests(tests, NULL, NULL);
}
