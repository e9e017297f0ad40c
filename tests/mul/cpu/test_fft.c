/* The floating-point transform against GMP, on every instruction set that this CPU runs. */
#include <stdlib.h>
#include <string.h>

#include "mul/cpu/fft.h"
#include "mul/cpu/fft/kernel.h"
#include "support/hard_operands.h"
#include "support/job_oracle.h"

/* Runs a job with workspace and pretransformed operand of exactly the sizes asked for. A result
 * that is not refused must be right. */
static bool multiply_on(struct fft_target target, int threads, const struct job *job,
                        bool prepared) {
    const struct product_shape *shape = &job->shape;
    struct context context;
    context_init(&context);
    struct fft *fft = fft_create(target);
    struct workspace workspace = {.bytes = fft_cost(target, shape, threads).bytes};
    workspace.start = workspace_allocate(workspace.bytes);
    assert_non_null(fft);
    assert_non_null(workspace.start);
    memset(workspace.start, 0xff, workspace.bytes);

    struct job_call call = {&context, threads, workspace};
    struct job given = *job;
    void *pretransformed = NULL;
    if (prepared) {
        pretransformed = workspace_allocate(fft_pretransformed_bytes(target, shape, threads));
        assert_non_null(pretransformed);
        fft_pretransform(fft, pretransformed, shape, job->operand[1], threads,
                         &(struct job_call){&context, .threads = 2});
        given.operand[1] = NULL;
        (void)fft_multiply(fft, &given, pretransformed, &call); /* it survives its use */
    }
    bool done = fft_multiply(fft, &given, pretransformed, &call);
    if (done)
        job_check(job);
    workspace_free(pretransformed);
    workspace_free(workspace.start);
    fft_destroy(fft);
    return done;
}

/* The job's length chooses the threads, and a cache from 16 KiB to 2 MiB. The small ones cut short
 * jobs into many lines and panels. */
static bool multiply_and_check(enum isa isa, const struct job *job, bool prepared) {
    uint64_t cycle = cyclic_length_max(&job->shape);
    struct fft_target target = {isa, UINT64_C(1) << (14 + cycle / 3 % 8)};
    return multiply_on(target, cycle % 7 ? (int)(cycle % 3) + 1 : 24, job, prepared);
}

static void expect_success(enum isa isa, enum job_kind kind, uint64_t limbs, enum fill fill,
                           uint64_t *seed) {
    struct job job;
    job_init_random(&job, kind, limbs, fill, seed);
    bool prepared = job.shape.operands == 2 && random_word(seed) % 2 == 0;
    if (!multiply_and_check(isa, &job, prepared))
        fail_msg("%s refused kind %d at %lu limbs", isa_name(isa), kind, (unsigned long)limbs);
    job_clear(&job);
}

static void every_kind_of_job_is_right(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (enum isa isa = ISA_PORTABLE; isa < ISA_COUNT; isa = next_isa(isa))
        for (enum job_kind kind = JOB_PLAIN; kind < JOB_KINDS; kind++)
            for (int i = 0; i < scaled(4, 30); i++)
                expect_success(isa, kind, random_size(&seed, 8, 6000), i % FILL_KINDS, &seed);
}

static uint64_t plain_length(enum isa isa, uint64_t limbs) {
    uint64_t seed = 0;
    struct product_shape shape = job_random_shape(JOB_PLAIN, limbs, &seed);
    return fft_plan(isa_lanes(isa), &shape).blocks;
}

/* The last size that a length takes has its widest digits and its greatest error. */
static void both_sides_of_every_length_are_right(void **state) {
    (void)state;
    uint64_t seed = 2;
    uint64_t most = getenv("MILU_TEST_FULL") ? 300000 : scaled(2000, 12000);
    for (enum isa isa = ISA_PORTABLE; isa < ISA_COUNT; isa = next_isa(isa)) {
        for (uint64_t limbs = 8; limbs < most; limbs++) {
            if (plain_length(isa, limbs) == plain_length(isa, limbs + 1))
                continue;
            expect_success(isa, JOB_PLAIN, limbs, FILL_RANDOM, &seed);
            expect_success(isa, JOB_PLAIN, limbs + 1, FILL_RUNS, &seed);
            expect_success(isa, JOB_WRAPPED, limbs, FILL_RANDOM, &seed);
        }
    }
}

static void large_jobs_are_right(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (enum isa isa = ISA_PORTABLE; isa < ISA_COUNT; isa = next_isa(isa)) {
        expect_success(isa, JOB_SQUARE,
                       getenv("MILU_TEST_FULL") ? 1 << 23 : scaled(1 << 15, 1 << 18), FILL_RANDOM,
                       &seed);
        expect_success(isa, JOB_MERGE, random_size(&seed, scaled(4000, 40000), scaled(8000, 80000)),
                       FILL_RANDOM, &seed);
    }
}

/* Of all ones, a product is a run of zeros and then a run of ones, so carries cross every seam. */
static void carries_cross_every_cut_of_the_array(void **state) {
    (void)state;
    uint64_t seed = 7;
    static const int threads[] = {1, 2, 7, 40};
    for (enum isa isa = ISA_PORTABLE; isa < ISA_COUNT; isa = next_isa(isa))
        for (int i = 0; i < scaled(8, 48); i++) {
            struct job job;
            job_init_random(&job, i % JOB_KINDS, random_size(&seed, 2000, scaled(8000, 40000)),
                            i / 4 % 2 ? FILL_ONES : FILL_RUNS, &seed);
            struct fft_target target = {isa, random_size(&seed, 1 << 13, 1 << 20)};
            assert_true(multiply_on(target, threads[i % 4], &job, false));
            job_clear(&job);
        }
}

/* A cache that is no power of two may hold the whole array, and yet want its rows cut. */
static void one_panel_may_have_several_lines_in_a_row(void **state) {
    (void)state;
    uint64_t seed = 10;
    struct fft_target target = {ISA_PORTABLE, 96 << 10};
    struct product_shape shape = product_plain(680, 680);
    struct fft_plan plan = fft_plan(isa_lanes(target.isa), &shape);
    fft_plan_matrix(&plan, isa_lanes(target.isa), target.cache_bytes, 1);
    assert_true(plan.panels == 1 && plan.row_levels > 0);
    struct job job;
    job_init(&job, &shape, FILL_RANDOM, &seed);
    assert_true(multiply_on(target, 1, &job, false));
    job_clear(&job);
}

/* A result is written in its place, and may end anywhere in a block. */
static void a_window_may_end_at_any_limb(void **state) {
    (void)state;
    uint64_t seed = 9;
    for (enum isa isa = ISA_PORTABLE; isa < ISA_COUNT; isa = next_isa(isa))
        for (uint64_t count = 1; count < 640; count += scaled(7, 1)) {
            struct product_shape shape = product_plain(300, 300);
            shape.result[0].count = count;
            struct job job;
            job_init(&job, &shape, count % 2 ? FILL_ONES : FILL_RANDOM, &seed);
            assert_true(multiply_on((struct fft_target){isa, count % 3 ? 1 << 13 : 1 << 20}, 1,
                                    &job, false));
            job_clear(&job);
        }
}

static void both_passes_have_tasks_for_many_threads(void **state) {
    (void)state;
    for (unsigned lanes = 2; lanes <= FFT_LANES_MAX; lanes *= 2)
        for (uint64_t limbs = 1 << 23; limbs < FFT_LIMBS_MAX / 2; limbs += limbs / 8) {
            struct product_shape shape = product_plain(limbs, limbs);
            struct fft_plan plan = fft_plan(lanes, &shape);
            fft_plan_matrix(&plan, lanes, 1 << 20, 256);
            assert_true(fft_convolutions(&plan, lanes) >= 1024 && plan.panels >= 1024);
        }
}

/* Three products of two operands leave the first result no array to take over. */
static void results_may_share_every_operand(void **state) {
    (void)state;
    uint64_t seed = 4;
    struct product_shape shape = {
        .operands = 2,
        .results = 3,
        .operand = {{300, 0}, {290, 7}},
        .result = {{1, {{0, 0}}, 0, 600}, {2, {{0, 0}, {1, 1}}, 0, 601}, {1, {{0, 1}}, 5, 900}}};
    struct job job;
    job_init(&job, &shape, FILL_RANDOM, &seed);
    for (enum isa isa = ISA_PORTABLE; isa < ISA_COUNT; isa = next_isa(isa))
        assert_true(multiply_and_check(isa, &job, false));
    job_clear(&job);
}

/* Every family meets every kind of job, with and without a pretransformed operand. No residue check
 * stands behind the transform here. */
static void hard_operands_are_right_or_refused(void **state) {
    (void)state;
    uint64_t seed = 5;
    int rounds = getenv("MILU_TEST_FULL") ? 400 : scaled(2, 8);
    for (enum isa isa = ISA_PORTABLE; isa < ISA_COUNT; isa = next_isa(isa))
        for (enum hard_family family = 0; family < HARD_FAMILIES; family++) {
            int outcomes[2] = {0, 0};
            for (int i = 0; i < rounds * JOB_KINDS; i++) {
                struct job job;
                job_init_random(&job, i % JOB_KINDS, random_size(&seed, 100, 6000), FILL_ONES,
                                &seed);
                hard_fill(&job, family, isa, &seed);
                outcomes[multiply_and_check(isa, &job, job.shape.operands == 2 && i % 2)]++;
                job_clear(&job);
            }
            /* Else the family does not reach the edge that it is meant to try. */
            assert_true(outcomes[true] > 0);
            assert_true(outcomes[false] > 0 || family == HARD_ONES || family == HARD_ONE_BIT);
        }
}

/* No other coefficient shows the error of a lone one, so its size alone must refuse it. */
static void a_lone_large_coefficient_is_refused(void **state) {
    (void)state;
    uint64_t seed = 8;
    for (enum isa isa = ISA_PORTABLE; isa < ISA_COUNT; isa = next_isa(isa))
        for (uint64_t limbs = 13173; limbs > 1000; limbs = limbs * 2 / 3) {
            struct job job;
            job_init_random(&job, JOB_PLAIN, 2 * limbs, FILL_ONES, &seed);
            hard_fill_peak(&job, 49.5, isa, &seed);
            assert_false(multiply_and_check(isa, &job, false));
            hard_fill_peak(&job, 48, isa, &seed);
            assert_true(multiply_and_check(isa, &job, false));
            job_clear(&job);
        }
}

/* Without fused multiply-adds its largest coefficients are multiples of 1/8, and an error of 5/8
 * looks like one of 3/8. */
static void one_bit_in_19_is_right_or_refused(void **state) {
    (void)state;
    struct product_shape shape = product_plain(1562, 1561);
    struct job job;
    job_init(&job, &shape, FILL_ONES, &(uint64_t){1});
    for (int i = 0; i < 2; i++)
        hard_one_bit_in((uint64_t *)job.operand[i], shape.operand[i].limbs, 19);
    for (enum isa isa = ISA_PORTABLE; isa < ISA_COUNT; isa = next_isa(isa))
        multiply_and_check(isa, &job, false);
    job_clear(&job);
}

static void sparse_operands_are_right(void **state) {
    (void)state;
    uint64_t seed = 6;
    for (int i = 0; i < scaled(20, 200); i++) {
        struct job job;
        job_init_random(&job, i % JOB_CHECKED, random_size(&seed, 8, 3000), FILL_RANDOM, &seed);
        for (unsigned j = 0; j < job.shape.operands; j++)
            for (uint64_t k = 0; k < job.shape.operand[j].limbs; k++)
                if (random_word(&seed) % 64 != 0)
                    ((uint64_t *)job.operand[j])[k] = 0;
        for (enum isa isa = ISA_PORTABLE; isa < ISA_COUNT; isa = next_isa(isa))
            assert_true(multiply_and_check(isa, &job, false));
        job_clear(&job);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_job_is_right),
        cmocka_unit_test(both_sides_of_every_length_are_right),
        cmocka_unit_test(large_jobs_are_right),
        cmocka_unit_test(carries_cross_every_cut_of_the_array),
        cmocka_unit_test(one_panel_may_have_several_lines_in_a_row),
        cmocka_unit_test(a_window_may_end_at_any_limb),
        cmocka_unit_test(both_passes_have_tasks_for_many_threads),
        cmocka_unit_test(results_may_share_every_operand),
        cmocka_unit_test(hard_operands_are_right_or_refused),
        cmocka_unit_test(a_lone_large_coefficient_is_refused),
        cmocka_unit_test(one_bit_in_19_is_right_or_refused),
        cmocka_unit_test(sparse_operands_are_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
