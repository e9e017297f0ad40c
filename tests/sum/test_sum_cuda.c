/* Sums on CUDA cards, against the CPU. Skipped where there is no card. */
#include <stdio.h>

#include "base/card.h"
#include "support/device_cases.h"
#include "support/testing.h"

static void expect_every_formula(struct device_choice device) {
    for (enum sum_formula formula = 0; formula < SUM_FORMULAS; formula++)
        expect_formula_as_on_cpu(device, formula, false);
    expect_formula_as_on_cpu(device, SUM_BELLARD, true);
}

static void every_shape(void **state) {
    (void)state;
    const uint64_t shapes[][2] = {{0, 0}, {1, 1}, {10, 10}, {3, 33}, {0, 100}, {1000, 1000}};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++)
        expect_every_formula(
            (struct device_choice){DEVICE_GPU, .grid = shapes[i][0], .block = shapes[i][1]});
}

static void two_workers_on_one_card(void **state) {
    (void)state;
    expect_every_formula((struct device_choice){DEVICE_GPU, .workers = 2});
}

/* Long enough to fill the card over several launches. */
static void whole_jobs_past_32_bits(void **state) {
    (void)state;
    uint64_t seed = 1;
    struct sum_job job = job_of_size(SUM_MIDPOINT, UINT64_C(4294967311), &seed);
    expect_as_on_cpu((struct device_choice){DEVICE_GPU, .workers = 2}, &job, 0, job.units);
    job = job_of_size(SUM_BELLARD, UINT64_C(1) << 32, &seed);
    for (int integers = 0; integers <= 1; integers++) {
        job.integers = integers;
        expect_as_on_cpu((struct device_choice){.kind = DEVICE_GPU}, &job, job.units - 3000000,
                         job.units);
    }
}

static void failures(void **state) {
    (void)state;
    expect_failures((struct device_choice){.kind = DEVICE_GPU});
}

int main(int argc, char **argv) {
    struct context context;
    int cards;
    if (card_count(&context, &cards) != MILU_OK)
        return skip_program("card", context.message);
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape),
        cmocka_unit_test(two_workers_on_one_card),
        cmocka_unit_test(whole_jobs_past_32_bits),
        cmocka_unit_test(failures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
