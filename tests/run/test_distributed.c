/* The series over several workers, here threads with a CPU engine each. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/hash61.h"
#include "run/distributed/journal.h"
#include "run/distributed/threads.h"
#include "run/distributed/worker.h"
#include "series/terms.h"
#include "support/folder.h"
#include "support/oracle.h"
#include "support/sample_series.h"

enum { DECIMALS = 150000 };

static int set_up(void **state) {
    *state = oracle_digits(&constant_pi, DECIMALS, 10);
    return 0;
}

static int tear_down(void **state) {
    free(*state);
    return 0;
}

static struct context with_workers(int workers) {
    struct context context;
    context_init(&context);
    context.device.workers = workers;
    return context;
}

static struct digits_request shared_request(uint64_t digits) {
    return (struct digits_request){.constant = &constant_pi,
                                   .digits = digits,
                                   .base = 10,
                                   .delegates.series = distributed_threads};
}

static void any_count_of_workers_gives_the_digits(void **state) {
    uint64_t seed = 1;
    for (int round = 0; round < 60; round++) {
        struct context context = with_workers(round < 50 ? round % 10 : DEVICE_WORKERS_MAX);
        struct digits_request request = shared_request(random_size(&seed, 200, DECIMALS));
        struct tuning tuning = tuning_lowered(&seed);
        if (round % 2 && request.digits < 20000)
            request.limits.tuning = &tuning;
        assert_int_equal(assert_digits(&context, &request, *state).faults, 0);
    }
}

/* Bulk calls are sometimes too short to hold two of a factor's ranges. */
static void workers_divide_out_common_factors(void **state) {
    uint64_t seed = 2;
    for (int round = 0; round < 16; round++) {
        struct context context = with_workers(1 + round % 8);
        struct digits_request request =
            shared_request(random_between(&seed, DECIMALS / 2, DECIMALS));
        struct tuning tuning = tuning_default(context.isa);
        tuning.block_terms_min = 512;
        tuning.factor_levels = random_between(&seed, 1, 2);
        tuning.factor_terms_min = 0;
        tuning.bulk_terms = random_size(&seed, 64, 2000);
        request.limits.tuning = &tuning;
        assert_int_equal(assert_digits(&context, &request, *state).faults, 0);
    }
}

static void a_workers_fault_is_caught_and_counted(void **state) {
    struct context context = with_workers(3);
    struct digits_request request = shared_request(20000);
    for (request.fault = FAULT_BLOCK; request.fault <= FAULT_SERIES; request.fault++) {
        struct digits_result result = assert_digits(&context, &request, *state);
        assert_int_equal(result.faults, 1);
        assert_string_equal(result.failed_check, request.fault == FAULT_BLOCK ? "block" : "tail");
    }
}

static void workers_share_any_constant(void **state) {
    (void)state;
    const struct constant *constants[] = {&constant_zeta3, &constant_e, &constant_sqrt2};
    uint64_t seed = 3;
    for (int round = 0; round < 24; round++) {
        struct context context = with_workers(1 + round % 8);
        struct digits_request request = shared_request(random_size(&seed, 200, 50000));
        struct tuning tuning = tuning_lowered(&seed);
        request.constant = constants[round % 3];
        request.limits.tuning = round % 2 ? &tuning : NULL;
        char *expected = oracle_digits(request.constant, request.digits, 10);
        assert_digits(&context, &request, expected);
        free(expected);
    }
}

static milu_status starve_the_others(void *self, struct series_tail *tail, struct run *run) {
    struct digits_request request = *run->request;
    const struct digits_request *usual = run->request;
    request.limits.memory = 1;
    run->request = &request;
    milu_status status = distributed_threads(self, tail, run);
    run->request = usual;
    return status;
}

static void a_failing_worker_ends_the_run_with_its_message(void **state) {
    (void)state;
    struct context context = with_workers(4);
    struct digits_request request = shared_request(20000);
    request.delegates.series = starve_the_others;
    assert_int_equal(digits_compute(&context, &(struct digits_result){0}, &request, NULL),
                     MILU_NO_MEMORY);
    assert_non_null(strstr(context.message, "worker 1: the terms of a share of the series need"));
}

static void cancel_in_the_series(void *context, const char *phase, double done) {
    if (strcmp(phase, "series") == 0 && done > 0)
        context_cancel(context);
}

static void a_cancellation_stops_every_worker(void **state) {
    (void)state;
    struct context context = with_workers(5);
    context.progress = cancel_in_the_series;
    context.listener = &context;
    struct digits_request request = shared_request(DECIMALS);
    assert_int_equal(digits_compute(&context, &(struct digits_result){0}, &request, NULL),
                     MILU_CANCELLED);
}

static milu_status digest_message(void *self, int to, const void *data, size_t bytes) {
    (void)to;
    uint64_t *residue = self;
    if (bytes == sizeof(struct link_header))
        bytes = offsetof(struct link_header, log);
    *residue = hash61_add(hash61_shift(*residue, 1), hash61_limbs(data, bytes / sizeof(uint64_t)));
    return MILU_OK;
}

/* Returns the terms of pi's series. */
static struct term_range divide(struct partition *partitions, int count, const double *speeds,
                                const struct digits_request *request, uint64_t limbs) {
    static struct engine engine;
    engine.setup.tuning = tuning_default(ISA_PORTABLE);
    engine.setup.tuning.block_terms_min = TERM_UNIT;
    struct term_range terms = series_terms(constant_pi.step[0].series, limbs);
    partitions_make(partitions, count, speeds,
                    &(struct run){.request = request, .checker.engine = &engine, .limbs = limbs},
                    terms);
    return terms;
}

/* Does one share alone. Returns the terms that it summed, and a digest of what it sent. */
static uint64_t do_share(uint64_t *digest, const struct digits_request *request, int index,
                         int count) {
    struct context context = with_workers(1);
    struct partition partitions[4];
    divide(partitions, count, NULL, request, 2000);
    struct distributed_worker worker = {
        .partition = partitions[index], .link = {digest_message, NULL, digest}, .request = request};
    *digest = 0;
    assert_int_equal(distributed_help(&context, &worker, NULL, NULL), MILU_OK);
    return worker.effort.terms;
}

static void a_share_resumes_from_either_checkpoint(void **state) {
    (void)state;
    char path[PATH_BYTES];
    struct digits_request plain = {.constant = &constant_pi, .digits = 1, .base = 10},
                          saving = plain;
    saving.limits.scratch = "work";
    for (int index = 1; index <= 3; index += 2) { /* exact sums, and then a tail */
        uint64_t expected, digest, terms = do_share(&expected, &plain, index, 4);
        assert_int_equal(do_share(&digest, &saving, index, 4), terms);
        assert_int_equal(digest, expected);
        assert_int_equal(do_share(&digest, &saving, index, 4), 0);
        assert_int_equal(digest, expected);

        snprintf(path, sizeof path, "work/rank-%d/milu.checkpoint", index);
        assert_int_equal(truncate(path, 40), 0);
        assert_in_range(do_share(&digest, &saving, index, 4), 1, terms - 1);
        assert_int_equal(digest, expected);
    }
    uint64_t expected, digest, terms = do_share(&expected, &plain, 1, 2);
    assert_int_equal(do_share(&digest, &saving, 1, 2), terms);
    assert_int_equal(digest, expected);

    struct context context = with_workers(1);
    for (int index = 1; index <= 3; index += 2)
        assert_int_equal(rank_journal_forget(&context, &saving, index), MILU_OK);
    assert_int_equal(rmdir("work"), 0);
}

static double limbs_of(const struct partition *own) {
    struct pqt_limbs limbs = terms_limbs(partition_own_terms(own));
    return (double)(limbs.of[PQT_T] + limbs.of[PQT_Q] + limbs.of[PQT_P]);
}

static void shares_cover_the_series_in_proportion_to_speed(void **state) {
    (void)state;
    enum { WORKERS = PARTITION_WORKERS_MAX + 5 };
    static struct partition shares[WORKERS];
    static double speeds[WORKERS];
    for (int i = 0; i < WORKERS; i++)
        speeds[i] = 1 + i % 3;
    struct term_range terms =
        divide(shares, WORKERS, speeds, &(struct digits_request){0}, UINT64_C(1) << 36);

    uint64_t next = 1;
    for (int i = 0; i < PARTITION_WORKERS_MAX; next = shares[i++].last) {
        assert_int_equal(shares[i].first, next);
        assert_true(shares[i].parent < i && (i == 0 || shares[i].parent >= 0));
        double load = limbs_of(&shares[i]) / speeds[i] / limbs_of(&shares[0]);
        assert_true(load > 0.99 && load < (i == PARTITION_WORKERS_MAX - 1 ? 1.2 : 1.01));
    }
    assert_int_equal(next, terms.last);
    assert_int_equal(shares[0].blocks, TAIL_FOLDS_MAX);
    assert_int_equal(shares[WORKERS - 1].first, shares[WORKERS - 1].last);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_count_of_workers_gives_the_digits),
        cmocka_unit_test(workers_divide_out_common_factors),
        cmocka_unit_test(a_workers_fault_is_caught_and_counted),
        cmocka_unit_test(workers_share_any_constant),
        cmocka_unit_test(a_failing_worker_ends_the_run_with_its_message),
        cmocka_unit_test(a_cancellation_stops_every_worker),
        test_in_folder(a_share_resumes_from_either_checkpoint),
        cmocka_unit_test(shares_cover_the_series_in_proportion_to_speed),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
