#include <stdlib.h>
#include <string.h>

#include "apps/stress/worker.h"
#include "base/os/machine.h"
#include "support/testing.h"
#include "support/wrap.h"

static int open_worker(void **state) {
    struct context context;
    context_init(&context);
    struct stress_request request = {.seconds = 1, .memory = machine_resident_bytes() + (24 << 20)};
    struct worker *worker;
    int count;
    assert_int_equal(workers_plan(&context, &worker, &count, &request), MILU_OK);
    assert_int_equal(count, 1);
    assert_int_equal(worker_open(worker), MILU_OK);
    *state = worker;
    return 0;
}

static int close_worker(void **state) {
    worker_close(*state);
    free(*state);
    return 0;
}

static void take(struct worker *worker, enum stress_step step, unsigned times) {
    while (times--)
        assert_int_equal(worker_step(worker, step), MILU_OK);
}

static void every_step_counts_a_flipped_bit_once(void **state) {
    struct worker *worker = *state;
    for (enum stress_step step = STRESS_PI; step < STRESS_STEPS; step++) {
        take(worker, step, 2);
        assert_int_equal(worker->tally.faults, step);
        worker->fault = FAULT_DIVIDE;
        worker->faulty_step = step;
        take(worker, step, step == STRESS_MEMORY ? worker->load.slabs + 1 : 3);
        assert_int_equal(worker->tally.faults, step + 1);
    }
    assert_non_null(strstr(worker->tally.problem, "pi"));
}

static void a_bit_that_flips_in_idle_memory_is_found(void **state) {
    struct worker *worker = *state;
    take(worker, STRESS_MEMORY, 2 * worker->load.slabs);
    assert_int_equal(worker->tally.faults, 0);
    number_flip_bit(worker->state.memory, worker->state.slabs[worker->load.slabs - 1], 12345);
    take(worker, STRESS_MEMORY, worker->load.slabs);
    assert_int_equal(worker->tally.faults, 1);
    assert_non_null(strstr(worker->tally.problem, "left alone"));
}

static void a_worker_takes_a_cpu_that_was_chosen(void **state) {
    (void)state;
    struct context context;
    context_init(&context);
    struct cpu_mask chosen = {0};
    cpu_mask_add(&chosen, 777);
    struct stress_request request = {.seconds = 1,
                                     .memory = machine_resident_bytes() + (24 << 20),
                                     .local_rank = 1,
                                     .cpus = &chosen};
    struct worker *worker;
    assert_int_equal(workers_plan(&context, &worker, &(int){0}, &request), MILU_OK);
    assert_int_equal(worker->tally.index, 777);
    free(worker);
}

/* The process seems to be stopped for an hour before each of this thread's next `stops` readings.
 */
static _Thread_local int stops;
static _Atomic int seconds_stopped;

WRAP(double, clock_seconds, (void)) {
    if (stops > 0) {
        stops--;
        seconds_stopped += 3600;
    }
    return real_clock_seconds() + seconds_stopped;
}

static void stop_twice(void *listener, const struct stress_result *so_far) {
    (void)listener, (void)so_far;
    stops = 2;
}

/* The only log line comes at the end, just before the workers are told to finish. */
static void a_stop_while_workers_finish_is_no_hang(void **state) {
    (void)state;
    struct context context;
    context_init(&context);
    struct stress_request request = {
        .seconds = 1, .memory = machine_resident_bytes() + (24 << 20), .log = stop_twice};
    struct stress_result result;
    stress_run(&context, &result, &request);
    assert_true(seconds_stopped > 0);
    assert_int_equal(result.workers, 1);
    assert_int_equal(result.tallies->faults, 0);
    stress_clear(&result);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(every_step_counts_a_flipped_bit_once, open_worker,
                                        close_worker),
        cmocka_unit_test_setup_teardown(a_bit_that_flips_in_idle_memory_is_found, open_worker,
                                        close_worker),
        cmocka_unit_test(a_worker_takes_a_cpu_that_was_chosen),
        cmocka_unit_test(a_stop_while_workers_finish_is_no_hang),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
