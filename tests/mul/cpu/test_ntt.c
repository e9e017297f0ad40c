/* The number-theoretic transform, and jobs cut up to fit their room, against GMP on every
 * instruction set that this CPU runs. */
#include <stdlib.h>
#include <string.h>

#include "base/os/machine.h"
#include "mul/cpu/multiplier.h"
#include "support/hard_operands.h"
#include "support/job_oracle.h"

static uint64_t fft_max; /* 0 but in two tests */
static uint64_t cache_bytes = MACHINE_CACHE_USUAL;

static void multiplier_for(struct multiplier *multiplier, struct context *context) {
    struct tuning tuning = {.cache_bytes = cache_bytes,
                            .fft_min = 1,
                            .fft_max = fft_max,
                            .split_sum_min = 8000,
                            .ntt_shared = 1};
    multiplier_init(multiplier, context, &tuning, UINT64_MAX);
}

static uint64_t workspace_for(enum isa isa, const struct product_shape *shape, int threads,
                              uint64_t room) {
    struct multiplier multiplier;
    struct context context = {.isa = isa};
    multiplier_for(&multiplier, &context);
    return multiplier_workspace(&multiplier, shape, threads, room);
}

/* The workspace is exactly as asked for, and full of NaNs. */
static void multiply(const struct job *job, enum isa isa, int threads, uint64_t room,
                     struct context *context) {
    struct multiplier multiplier;
    context->isa = isa;
    context->threads = threads;
    multiplier_for(&multiplier, context);
    assert_int_equal(multiplier_load(&multiplier), MILU_OK);
    uint64_t bytes = workspace_for(isa, &job->shape, threads, room);
    assert_true(workspace_for(isa, &job->shape, threads, bytes) <= bytes);
    assert_int_equal(bytes % 64, 0);
    char *memory = workspace_allocate(bytes);
    assert_non_null(memory);
    memset(memory, 0xff, bytes);
    multiplier_run(&multiplier, job, NULL, (struct workspace){memory, bytes}, threads);
    workspace_free(memory);
    multiplier_clear(&multiplier);
}

static void check_shape(const struct product_shape *shape, enum fill fill, enum isa isa,
                        int threads, uint64_t room, uint64_t *seed) {
    struct context context;
    struct job job;
    context_init(&context);
    job_init(&job, shape, fill, seed);
    multiply(&job, isa, threads, room, &context);
    job_check(&job);
    job_clear(&job);
}

static void test_random_jobs_in_any_room(void **state) {
    (void)state;
    static const int threads[] = {1, 1, 2, 3, 64};
    uint64_t seed = 1;
    for (unsigned i = 0; i < (getenv("MILU_TEST_FULL") ? 2000 : scaled(10, 140)); i++) {
        fft_max = i % 7 < 3 ? 40000 : 0;
        uint64_t limbs = random_size(&seed, i % 4 ? 2000 : 8, scaled(12000, 40000));
        struct product_shape shape = job_random_shape(i % JOB_KINDS, limbs, &seed);
        enum isa isa = random_isa(&seed);
        int team = threads[random_between(&seed, 0, 4)];
        uint64_t room = workspace_for(isa, &shape, team, UINT64_MAX);
        room = room * random_between(&seed, 1, 6) / 5;
        check_shape(&shape, random_between(&seed, 0, FILL_KINDS - 1), isa, team, room, &seed);
    }
    fft_max = 0;
}

/* Many of these are refused by the FFT, and come to the NTT in the workspace that it had. */
static void test_hard_jobs_in_any_room(void **state) {
    (void)state;
    uint64_t seed = 9;
    fft_max = 12000;
    for (unsigned i = 0; i < (getenv("MILU_TEST_FULL") ? 9000 : scaled(12, 180)); i++) {
        struct context context;
        struct job job;
        enum isa isa = random_isa(&seed);
        int team = i % 4 ? 1 : 3;
        context_init(&context);
        job_init_random(&job, i % JOB_KINDS, random_size(&seed, 100, fft_max), FILL_ONES, &seed);
        hard_fill(&job, i % HARD_FAMILIES, isa, &seed);
        uint64_t room = workspace_for(isa, &job.shape, team, UINT64_MAX);
        multiply(&job, isa, team, room * random_between(&seed, 2, 6) / 4, &context);
        job_check(&job);
        job_clear(&job);
    }
    fft_max = 0;
}

static void test_smallest_products(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (uint64_t limbs = 0; limbs < 36; limbs++) {
        struct product_shape shape = product_plain(limbs / 6 + 1, limbs % 6 + 1);
        check_shape(&shape, FILL_ONES, random_isa(&seed), 1, 0, &seed);
    }
}

static uint64_t plain_workspace(uint64_t limbs) {
    struct product_shape shape = product_plain(limbs, limbs);
    return workspace_for(isa_best(), &shape, 1, UINT64_MAX);
}

/* All ones make the largest coefficients. The workspace changes where the layout does, so these
 * are the fullest transforms and their successors. */
static void test_both_sides_of_each_layout(void **state) {
    (void)state;
    uint64_t seed = 3;
    unsigned changes = 0;
    for (uint64_t limbs = 4000; limbs < scaled(4500, 14000); limbs++) {
        uint64_t bytes = plain_workspace(limbs);
        for (uint64_t step = 2048; step > 0; step /= 2)
            limbs += plain_workspace(limbs + step) == bytes ? step : 0;
        struct product_shape full = product_plain(limbs, limbs);
        struct product_shape next = product_plain(limbs + 1, limbs + 1);
        changes++;
        check_shape(&full, FILL_ONES, isa_best(), 1, UINT64_MAX, &seed);
        check_shape(&full, FILL_ONES, random_isa(&seed), 1, 0, &seed);
        check_shape(&next, FILL_ONES, isa_best(), 1, UINT64_MAX, &seed);
    }
    assert_true(changes >= scaled(1, 10));
}

/* Windows that start just before, at and after the end of a band, where carries change hands. */
static void test_windows_at_band_edges(void **state) {
    (void)state;
    uint64_t seed = 4;
    for (uint64_t first = 1; first < 1000; first += scaled(13, 1)) {
        struct product_shape shape = product_plain(500, 450);
        shape.mode = first % 3 ? PRODUCT_CHECKED : PRODUCT_WRAPPED;
        shape.result[0].first = first;
        shape.result[0].count = random_size(&seed, 1, 600);
        check_shape(&shape, first % 2 ? FILL_RUNS : FILL_ONES, ISA_PORTABLE, 1, UINT64_MAX, &seed);
    }
}

static void test_large_jobs(void **state) {
    (void)state;
    uint64_t seed = 5;
    uint64_t scale = getenv("MILU_TEST_FULL") ? 400000 : scaled(6000, 50000);
    struct product_shape shape = product_plain(3 * scale, 2 * scale);
    check_shape(&shape, FILL_RANDOM, isa_best(), 2, UINT64_MAX, &seed);
    for (enum job_kind kind = JOB_UNBALANCED; kind < JOB_KINDS; kind++) {
        shape = job_random_shape(kind, scale, &seed);
        check_shape(&shape, kind % FILL_KINDS, random_isa(&seed), 3, kind % 2 ? 0 : UINT64_MAX,
                    &seed);
    }
}

static void test_workspace_at_any_size(void **state) {
    (void)state;
    for (uint64_t limbs = 1000000; limbs < UINT64_C(700000000000); limbs += limbs / 7) {
        struct product_shape shape = product_plain(limbs, limbs);
        shape.mode = PRODUCT_CHECKED;
        shape.result[0].first = shape.result[0].count = limbs;
        uint64_t cycle_bytes = 2 * limbs * sizeof(uint64_t);
        assert_in_range(workspace_for(isa_best(), &shape, 2, UINT64_MAX), 0, 5 * cycle_bytes);
        assert_in_range(workspace_for(isa_best(), &shape, 2, 0), 0, 5 * cycle_bytes / 2);
    }
}

static void test_cancelled_job_writes_nothing(void **state) {
    (void)state;
    uint64_t seed = 6;
    struct context context;
    struct job job;
    struct product_shape shape = product_plain(30000, 30000);
    context_init(&context);
    context_cancel(&context);
    job_init(&job, &shape, FILL_RANDOM, &seed);
    job.result[0][100] = 7;
    multiply(&job, isa_best(), 2, UINT64_MAX, &context);
    assert_int_equal(job.result[0][100], 7);
    job_clear(&job);
}

/* Long enough for the cache to decide the length of a row. */
static void test_any_cache(void **state) {
    (void)state;
    uint64_t seed = 9, bytes[2];
    struct product_shape shape = product_plain(scaled(2000, 1500000), 1000);
    for (int large = 0; large < 2; large++) {
        cache_bytes = large ? MACHINE_CACHE_MAX : MACHINE_CACHE_MIN;
        bytes[large] = workspace_for(isa_best(), &shape, 2, UINT64_MAX);
        check_shape(&shape, FILL_ONES, isa_best(), 2, UINT64_MAX, &seed);
    }
    assert_true(bytes[0] != bytes[1] || scaled(1, 0));
    cache_bytes = MACHINE_CACHE_USUAL;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_hard_jobs_in_any_room),
        cmocka_unit_test(test_smallest_products),
        cmocka_unit_test(test_random_jobs_in_any_room),
        cmocka_unit_test(test_any_cache),
        cmocka_unit_test(test_both_sides_of_each_layout),
        cmocka_unit_test(test_windows_at_band_edges),
        cmocka_unit_test(test_large_jobs),
        cmocka_unit_test(test_workspace_at_any_size),
        cmocka_unit_test(test_cancelled_job_writes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
