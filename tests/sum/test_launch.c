/* The runner that CUDA and OpenCL share, on a device that the CPU plays. */
#include <string.h>

#include "sum/gpu_thread.h"
#include "sum/launch.h"
#include "support/device_cases.h"
#include "support/testing.h"

enum { FAILS_TO_OPEN = 1, FAILS_TO_LAUNCH };

static int opened, launches;

static milu_status open_fake(struct launch_worker *worker, const struct sum_job *job) {
    (void)job;
    __atomic_fetch_add(&opened, 1, __ATOMIC_RELAXED);
    worker->seconds.grid = worker->context.device.grid ? worker->context.device.grid : 2;
    worker->seconds.block = 3;
    return worker->index == FAILS_TO_OPEN ? context_fail(&worker->context, MILU_DEVICE, "no card")
                                          : MILU_OK;
}

static milu_status launch_fake(struct launch_worker *worker, uint64_t *sum,
                               const struct launch_job *job) {
    __atomic_fetch_add(&launches, 1, __ATOMIC_RELAXED);
    memset(sum, 0, launch_words(job) * sizeof *sum);
    gpu_thread_add(sum, SUM_LEIBNIZ, job, 0, 1);
    return worker->index == FAILS_TO_LAUNCH && job->first > 0
               ? context_fail(&worker->context, MILU_DEVICE, "card lost")
               : MILU_OK;
}

static void close_fake(struct launch_worker *worker) {
    (void)worker;
    __atomic_fetch_sub(&opened, 1, __ATOMIC_RELAXED);
}

static milu_status run(struct context *context, struct accumulator *sum,
                       struct device_choice devices, const struct sum_job *job, uint64_t first,
                       uint64_t last) {
    static const struct launcher fake = {open_fake, launch_fake, close_fake};
    struct sum_seconds seconds;
    launches = 0;
    milu_status status = launch_range(context, sum, &seconds, &fake, &devices, job, first, last);
    assert_int_equal(opened, 0);
    return status;
}

static void workers_cover_the_range_once(void **state) {
    (void)state;
    uint64_t seed = 1;
    struct context context;
    context_init(&context);
    for (int round = 0; round < 40; round++) {
        struct sum_job job = job_of_size(SUM_LEIBNIZ, random_size(&seed, 1, 2000000), &seed);
        uint64_t first = random_size(&seed, 1, job.units + 1) - 1;
        struct device_choice devices = {.workers = 1 + round % 5,
                                        .grid = round % 3 ? random_size(&seed, 1, INT32_MAX) : 0};
        struct accumulator expected = {0}, sum = {0};
        assert_int_equal(sum_range(&context, &expected, &job, first, job.units), MILU_OK);
        assert_int_equal(run(&context, &sum, devices, &job, first, job.units), MILU_OK);
        assert_memory_equal(&sum, &expected, sizeof sum);
    }
}

static void cancel_once_begun(void *listener, const char *phase, double done) {
    assert_string_equal(phase, "leibniz");
    if (done > 0)
        context_cancel(listener);
}

/* None of these would end in a day if the job ran on. */
static void a_failure_stops_every_worker(void **state) {
    (void)state;
    uint64_t seed = 2;
    struct sum_job job = job_of_size(SUM_LEIBNIZ, UINT64_C(1000000000000000), &seed);
    const struct accumulator before = {{1, 2, 3}};
    struct accumulator sum = before;
    struct context context;
    context_init(&context);

    struct device_choice devices = {.workers = 3, .index = {0, FAILS_TO_OPEN, 0}};
    assert_int_equal(run(&context, &sum, devices, &job, 0, job.units), MILU_DEVICE);
    assert_string_equal(context.message, "no card");
    assert_int_equal(launches, 0);

    devices.index[0] = FAILS_TO_LAUNCH;
    devices.index[1] = 0;
    assert_int_equal(run(&context, &sum, devices, &job, 0, job.units), MILU_DEVICE);
    assert_string_equal(context.message, "card lost");

    devices.index[0] = 0;
    context.progress = cancel_once_begun;
    context.listener = &context;
    assert_int_equal(run(&context, &sum, devices, &job, 0, job.units), MILU_CANCELLED);
    assert_memory_equal(&sum, &before, sizeof sum);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(workers_cover_the_range_once),
        cmocka_unit_test(a_failure_stops_every_worker),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
