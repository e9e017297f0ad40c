/* The GPU engine without a card: the CPU runs its kernels. */
#include <stdlib.h>

#include "support/engine_cases.h"
#include "support/gpu_cases.h"
#include "support/host_card.h"
#include "support/testing.h"

static void a_run_in_pascals_shared_memory(void **state) {
    (void)state;
    assert_int_equal(gpu_cases_narrow_hash(&host_card_table, 1000), 989907357433747996);
    if (!SANITIZED && !tests_are_small())
        assert_int_equal(gpu_cases_narrow_hash(&host_card_table, 1000000), 404089929205932130);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_run_in_pascals_shared_memory)};
    int failures =
        tests_are_small()
            ? engine_cases_run(&(struct engine_subject){"gpu", host_card_open, 2000, 2, false})
            : gpu_cases_run(&host_card_table, getenv("MILU_TEST_FULL") ? 4 : 1);
    return failures + cmocka_run_group_tests(tests, NULL, NULL);
}
