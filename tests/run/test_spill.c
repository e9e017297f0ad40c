/* Whole runs that spill, their plans, and disks that go wrong under them. */
#include <stdlib.h>
#include <string.h>

#include "support/attempt.h"
#include "support/folder.h"
#include "support/mishap.h"

static bool full(void) {
    return getenv("MILU_TEST_FULL") != NULL;
}

/* Sanitizers make these runs twelve times slower, so under them most wait for a full test. */
static bool brief(void) {
    return SANITIZED && !full();
}

static void assert_right(const struct context *context, milu_status status,
                         const struct comparison *comparison,
                         const struct digits_request *request) {
    if (status != MILU_OK)
        fail_msg("%s", context->message);
    assert_false(comparison->differs);
    assert_int_equal(comparison->count, request->digits);
}

static void random_runs_are_right_and_keep_to_their_plans(void **state) {
    (void)state;
    uint64_t seed = 1;
    mishap_disarm();
    for (int round = 0; round < (full() ? 300 : scaled(1, brief() ? 2 : 8)); round++) {
        struct context context;
        context_init(&context);
        context.threads = (int)random_between(&seed, 1, 3);
        const struct constant *constant =
            round % 3 == 2 ? &constant_pi : sample_constant((unsigned)(round - round / 3));
        if (constant->step[0].series != constant_pi.step[0].series) { /* whose leaves may be long */
            context.threads = 1;
            context.isa = ISA_PORTABLE;
        }
        struct tuning tuning = tuning_default(context.isa);
        tuning.blocks = random_between(&seed, 1, 8);
        tuning.block_terms_min = 64;
        tuning.checkpoint_parts = 0;
        bool hex = round % 7 == 5;
        struct spill spill = {4096 * random_size(&seed, 128, 200), round % 2 ? 0 : 100,
                              .pool_bytes = round % 4 >= 2 ? POOL_FOR_ALL : 0,
                              .lean = round % 3 == 0};
        struct digits_request request = {
            .constant = constant,
            .digits =
                word_max(200000, digits_like_pi(constant, random_between(&seed, 200000, 500000))),
            .base = hex ? 16 : 10,
            .limits.tuning = &tuning,
            .limits.scratch = folders_one(spill.pool_bytes && round % 8 < 4 ? NULL : "scratch")};
        struct comparison comparison;
        char *expected = oracle_digits(request.constant, request.digits, request.base);
        comparison_init(&comparison, expected, false);
        struct digits_result result;
        assert_right(&context, spill_run(&context, &result, spill, &request, &comparison),
                     &comparison, &request);
        free(expected);
        if (!request.limits.scratch.count)
            continue;
        assert_int_equal(spill_count_files("scratch"), 0);
        assert_in_range(result.plan.disk_bytes, result.peak_disk_bytes,
                        result.peak_disk_bytes * 11 / 10 + 32768);
        assert_in_range(result.plan.moved.read, result.moved.read * 3 / 4,
                        result.moved.read * 3 / 2 + (4 << 20));
        assert_in_range(result.plan.moved.written, result.moved.written * 3 / 4,
                        result.moved.written * 3 / 2 + (4 << 20));
    }
    assert_false(mishap_saw_unsynced());
}

/* Until the terms peak, every fold gives a V of the same length. */
static void each_tail_of_a_rising_series_is_planned_as_a_new_file(void **state) {
    (void)state;
    struct context context;
    context_init(&context);
    context.threads = 1;
    struct tuning tuning = tuning_default(context.isa);
    tuning.block_terms_min = 64;
    tuning.checkpoint_parts = 0;
    struct digits_request request = {
        .constant = &constant_gamma,
        .digits = scaled(10000, 40000),
        .base = 10,
        .limits = {.tuning = &tuning, .scratch = folders_one("scratch")}};
    struct digits_result result;
    mishap_disarm();
    assert_int_equal(digits_compute(&context, &result, &request, NULL), MILU_OK);
    assert_in_range(result.peak_disk_bytes, 1, result.plan.disk_bytes);
}

/* Either the run is right, or it names the file and the next run is right. */
static void a_bad_disk_never_gives_wrong_digits(void **state) {
    (void)state;
    skip_if_small();
    if (brief())
        skip_for("sanitizers", "too slow under the sanitizers");
    uint64_t seed = 2;
    struct context context;
    context_init(&context);
    struct tuning tuning = tuning_default(context.isa);
    tuning.blocks = 3;
    tuning.block_terms_min = 64;
    struct digits_request request = {.constant = &constant_pi,
                                     .digits = 300000,
                                     .base = 10,
                                     .limits.tuning = &tuning,
                                     .limits.scratch = folders_one("scratch")};
    char *expected = oracle_digits(&constant_pi, request.digits, 10);
    struct spill spill = {.capacity = 384 << 10};
    int errors = 0, resumes = 0;
    for (enum mishap kind = MISHAP_FULL; kind < MISHAP_KILLED; kind++) {
        uint64_t calls = 0;
        int rounds = full() ? 100 : 3;
        for (int round = 0; round <= rounds; round++) {
            struct comparison comparison;
            comparison_init(&comparison, expected, false);
            struct digits_result result;
            mishap_arm(kind, round ? random_between(&seed, 0, calls - 1) : UINT64_MAX);
            milu_status status = spill_run(&context, &result, spill, &request, &comparison);
            calls = word_max(calls, mishap_disarm());
            if (status != MILU_OK) {
                if (kind != MISHAP_LOST || status != MILU_WRONG) {
                    assert_int_equal(status, kind == MISHAP_FULL ? MILU_NO_MEMORY : MILU_IO);
                    assert_non_null(strstr(context.message, "scratch/milu"));
                    assert_false(comparison.differs);
                }
                comparison_init(&comparison, expected, false);
                status = spill_run(&context, &result, spill, &request, &comparison);
                errors++;
                resumes += result.resumed;
            }
            assert_right(&context, status, &comparison, &request);
            assert_int_equal(spill_count_files("scratch"), 0);
        }
    }
    assert_true(errors >= MISHAP_KILLED && resumes > errors / 2);
    free(expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(random_runs_are_right_and_keep_to_their_plans),
        test_in_folder(each_tail_of_a_rising_series_is_planned_as_a_new_file),
        test_in_folder(a_bad_disk_never_gives_wrong_digits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
