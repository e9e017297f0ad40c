/* The lists of ISAs agree, and the preferred one is the last that this CPU runs. */
#include <stdio.h>

#include "support/testing.h"

static void every_isa_has_a_row(void **state) {
    (void)state;
    char names[200];
    int used = 0;
    for (enum isa isa = 0; isa < ISA_COUNT; isa++) {
        const struct isa_row *row = &isa_table[isa];
        assert_true(row->name && row->runs && row->lanes && row->fft_min && row->fft_min_unplanned);
        used += snprintf(names + used, sizeof names - (size_t)used, "|%s", row->name);
    }
    assert_string_equal(names + 1, ISA_NAMES);

    const int entries[] = PER_ISA(1, 1, 1, 1);
    assert_int_equal(sizeof entries / sizeof *entries, ISA_COUNT);
}

static void the_last_that_runs_is_best(void **state) {
    (void)state;
    assert_true(isa_runs(ISA_PORTABLE));
    assert_int_equal(isa_best(), nth_isa(isas_that_run() - 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_isa_has_a_row),
                                       cmocka_unit_test(the_last_that_runs_is_best)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
