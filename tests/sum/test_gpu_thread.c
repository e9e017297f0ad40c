/* The code of a GPU thread, run on the CPU, against the CPU's own kernels. */
#define PORTABLE_NARROW_WORDS 1

#include "bbp/bbp.h"
#include "estimate/estimate.h"
#include "sum/gpu_thread.h"
#include "sum/launch.h"
#include "support/device_cases.h"
#include "support/testing.h"

static void expect_launch(const struct sum_job *job, uint64_t first, uint64_t last,
                          uint64_t threads) {
    struct context context;
    context_init(&context);
    struct accumulator expected = {0};
    assert_int_equal(sum_range(&context, &expected, job, first, last), MILU_OK);

    struct launch_job launch = launch_job_of(job);
    launch.first = first;
    launch.last = last;
    for (int fused = 0; fused <= (job->formula == SUM_BELLARD); fused++) {
        struct accumulator sum = {0};
        for (uint64_t thread = 0; thread < threads; thread++) {
            uint64_t words[LAUNCH_WORDS_MAX] = {0};
            if (fused)
                gpu_thread_add_fused(words, &launch, thread, threads);
            else
                gpu_thread_add(words, job->formula, &launch, thread, threads);
            accumulator_add_words(&sum, words, launch_words(&launch),
                                  ACCUMULATOR_BITS - job->precision);
        }
        assert_memory_equal(&sum, &expected, sizeof sum);
    }
}

static struct sum_job bellard_job(uint64_t bit, unsigned precision) {
    return (struct sum_job){.formula = SUM_BELLARD,
                            .units = bellard_terms(bellard_top(bit, precision)),
                            .bit = bit,
                            .precision = precision};
}

/* A short run of units at any scale of distance from either end. */
static void expect_somewhere(const struct sum_job *job, uint64_t *seed) {
    uint64_t length = random_between(seed, 1, word_min(job->units, 40));
    uint64_t room = job->units - length, offset = random_size(seed, 1, room + 1) - 1;
    uint64_t first = random_word(seed) % 2 ? offset : room - offset;
    expect_launch(job, first, first + length, random_size(seed, 1, 50));
}

static void bellard_at_every_scale(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 400; round++) {
        uint64_t bit = round % 4 ? random_size(&seed, 1, BBP_BIT_MAX) : BBP_BIT_MAX;
        struct sum_job job = bellard_job(bit, (unsigned)random_size(&seed, 8, ACCUMULATOR_BITS));
        expect_somewhere(&job, &seed);
    }
}

static void bellard_at_the_ends_and_the_largest_moduli(void **state) {
    (void)state;
    for (uint64_t bit = 0; bit < 12; bit++) {
        struct sum_job job = bellard_job(400 * bit + bit, 102);
        expect_launch(&job, 0, job.units, bit + 1);
    }
    struct sum_job job = bellard_job(BBP_BIT_MAX, 153);
    const uint64_t middles[] = {1000,
                                UINT32_MAX / 20,
                                FUSED_NARROW_END,
                                UINT32_MAX / 10,
                                job.units - job.units / 99,
                                job.units - 1000};
    for (size_t i = 0; i < sizeof middles / sizeof *middles; i++)
        expect_launch(&job, middles[i] - 1000, middles[i] + 1000, 3);
}

static void chunks_at_every_scale(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int round = 0; round < 300; round++) {
        enum sum_formula formula = (enum sum_formula)(1 + round % (SUM_FORMULAS - 1));
        struct sum_job job = job_of_size(formula, random_size(&seed, 1, ESTIMATE_TERMS_MAX), &seed);
        expect_somewhere(&job, &seed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bellard_at_every_scale),
        cmocka_unit_test(bellard_at_the_ends_and_the_largest_moduli),
        cmocka_unit_test(chunks_at_every_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
