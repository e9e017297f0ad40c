#include "support/device_cases.h"

#include <string.h>

#include "bbp/bbp.h"
#include "estimate/estimate.h"
#include "support/testing.h"

struct sum_job job_of_size(enum sum_formula formula, uint64_t size, uint64_t *seed) {
    struct context context;
    struct sum_job job;
    milu_status status;
    if (formula == SUM_BELLARD)
        status = bbp_plan(&context, &job, word_min(size / 4 + 1, BBP_POSITION_MAX),
                          (unsigned)random_size(seed, 1, BBP_COUNT_MAX));
    else if (formula == SUM_INTEGRAL)
        status = integral_plan(&context, &job, size, -0.3 * (double)(random_word(seed) % 99), 7);
    else
        status = estimate_plan(&context, &job, formula, size, random_word(seed));
    assert_int_equal(status, MILU_OK);
    return job;
}

void add_range(struct accumulator *sum, const struct sum_job *job, uint64_t first, uint64_t last,
               enum isa isa, int threads) {
    struct context context;
    context_init(&context);
    context.isa = isa;
    context.threads = threads;
    assert_int_equal(sum_range(&context, sum, job, first, last), MILU_OK);
}

void expect_as_on_cpu(struct device_choice device, const struct sum_job *job, uint64_t first,
                      uint64_t last) {
    struct context context;
    context_init(&context);
    struct accumulator expected = {0}, sum = {0};
    assert_int_equal(sum_range(&context, &expected, job, first, last), MILU_OK);
    context.device = device;
    struct sum_seconds seconds;
    if (sum_range_timed(&context, &sum, &seconds, job, first, last) != MILU_OK)
        fail_msg("%s", context.message);
    assert_memory_equal(&sum, &expected, sizeof sum);
    assert_true(seconds.grid > 0 && (!device.grid || seconds.grid == device.grid));
    assert_true(seconds.block > 0 && (!device.block || seconds.block == device.block));
}

void expect_formula_as_on_cpu(struct device_choice device, enum sum_formula formula,
                              bool integers) {
    uint64_t seed = 1 + device.grid + device.block;
    const uint64_t whole[] = {1, 5, 2048, 100003};
    for (size_t i = 0; i < sizeof whole / sizeof *whole; i++) {
        struct sum_job job = job_of_size(formula, whole[i], &seed);
        job.integers = integers;
        expect_as_on_cpu(device, &job, 0, job.units);
    }
    const uint64_t large[] = {(UINT64_C(1) << 32) + 100003, ESTIMATE_TERMS_MAX};
    for (size_t i = 0; i < sizeof large / sizeof *large; i++) {
        struct sum_job job = job_of_size(formula, large[i], &seed);
        job.integers = integers;
        uint64_t first = random_between(&seed, 0, job.units - 1100);
        expect_as_on_cpu(device, &job, first, first + 1100);
        expect_as_on_cpu(device, &job, job.units - 300, job.units);
    }
}

void expect_failures(struct device_choice device) {
    uint64_t seed = 1;
    struct sum_job job = job_of_size(SUM_MIDPOINT, 100000, &seed);
    const struct accumulator before = {{1, 2, 3}};
    struct accumulator sum = before;
    struct context context;
    context_init(&context);

    context.device = device;
    context.device.block = 1000000;
    assert_int_equal(sum_range(&context, &sum, &job, 0, job.units), MILU_INVALID);
    assert_non_null(strstr(context.message, "takes at most"));
    context.device = (struct device_choice){.kind = device.kind, .workers = 1, .index = {999}};
    assert_int_equal(sum_range(&context, &sum, &job, 0, job.units), MILU_DEVICE);
    assert_non_null(strstr(context.message, "999"));
    context.device = device;
    context_cancel(&context);
    assert_int_equal(sum_range(&context, &sum, &job, 0, job.units), MILU_CANCELLED);
    assert_memory_equal(&sum, &before, sizeof sum);
}
