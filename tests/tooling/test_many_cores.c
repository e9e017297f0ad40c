/* The scheduler of the model of many cores, on made-up traces whose answers are known. */
#include <math.h>

#include "many_cores/schedule.h"
#include "support/testing.h"

static const struct sharing_costs free_sharing = {0};

static struct step *add_region(struct trace *trace, int threads, uint64_t tasks, float seconds) {
    struct step *step =
        trace_add(trace, (struct step){.tasks = tasks, .threads = threads, .team_threads = 1});
    for (uint64_t i = 0; i < tasks; i++)
        step->task_seconds[i] = seconds;
    return step;
}

static void assert_near(double found, double expected) {
    if (fabs(found - expected) > 1e-6)
        fail_msg("%g is not %g", found, expected);
}

/* All of the trace is of one function and phase. Clears it. */
static void assert_schedule(struct trace *trace, int threads, struct sharing_costs costs,
                            double seconds, const double thread_seconds[USES]) {
    struct ledger ledger;
    schedule_trace(&ledger, trace, threads, costs);
    assert_near(ledger.seconds[SERIES], seconds);
    assert_int_equal(ledger.count, 1);
    double total = 0;
    for (enum use use = 0; use < USES; use++) {
        assert_near(ledger.accounts[0].thread_seconds[use], thread_seconds[use]);
        total += thread_seconds[use];
    }
    assert_near(total, threads * seconds);
    trace_clear(trace);
}

static void a_serial_stretch_follows_amdahls_law(void **state) {
    (void)state;
    struct trace trace = {0};
    add_region(&trace, 256, 1024, 1)->serial_seconds = 2;
    assert_schedule(&trace, 256, free_sharing, 6, (double[USES]){1026, [USE_SERIAL] = 2 * 255});
}

static void few_tasks_and_a_last_round_leave_threads_idle(void **state) {
    (void)state;
    struct trace trace = {0};
    add_region(&trace, 64, 44, 1);
    assert_schedule(&trace, 64, free_sharing, 1, (double[USES]){44, [USE_FEW_TASKS] = 20});
    add_region(&trace, 64, 80, 1);
    assert_schedule(&trace, 64, free_sharing, 2, (double[USES]){80, [USE_IMBALANCE] = 48});
}

/* The first run is a quarter of the tasks, and here it has both of the long ones. */
static void tasks_come_in_runs_as_in_the_library(void **state) {
    (void)state;
    struct trace trace = {0};
    for (int singly = 0; singly < 2; singly++) {
        struct step *step = add_region(&trace, 2, 8, 1);
        step->task_seconds[0] = step->task_seconds[1] = 10;
        step->singly = singly;
        assert_schedule(&trace, 2, free_sharing, singly ? 13 : 20,
                        (double[USES]){26, [USE_IMBALANCE] = singly ? 0 : 14});
    }
}

static void teams_share_their_own_regions(void **state) {
    (void)state;
    struct trace trace = {0};
    struct step *level =
        trace_add(&trace, (struct step){.tasks = 3, .threads = 2, .team_threads = 4});
    for (int node = 0; node < 3; node++)
        add_region(&level->task_traces[node], 4, 8, 1)->serial_seconds = 1;
    assert_schedule(
        &trace, 9, free_sharing, 6,
        (double[USES]){27, [USE_SERIAL] = 9, [USE_FEW_TASKS] = 6, [USE_IMBALANCE] = 12});
}

/* The helper starts after 1 and notices at 3, and its end at 13 is noticed at 15. It then sleeps
 * through the serial second, so the next offer takes 4 and reaches it 8 later. */
static void starting_and_waking_cost_time(void **state) {
    (void)state;
    struct sharing_costs costs = {.start = 1, .notice = 2, .wake_call = 4, .wake = 8};
    struct trace trace = {0};
    add_region(&trace, 2, 2, 10);
    add_region(&trace, 2, 2, 10)->serial_seconds = 1;
    assert_schedule(
        &trace, 2, costs, 15 + 1 + 24,
        (double[USES]){41, [USE_SERIAL] = 1, [USE_IMBALANCE] = 2 + 8, [USE_BARRIERS] = 8 + 20});
}

/* Each of the empty tasks holds the counter for two lines. */
static void a_counter_serves_one_thread_at_a_time(void **state) {
    (void)state;
    struct trace trace = {0};
    struct ledger ledger;
    add_region(&trace, 8, 1000, 0)->singly = true;
    schedule_trace(&ledger, &trace, 8, (struct sharing_costs){.line = 1});
    assert_in_range((uint64_t)ledger.seconds[SERIES], 2000, 2020);
    trace_clear(&trace);
}

static void repeats_keep_the_least_of_each_task(void **state) {
    (void)state;
    struct trace trace = {0}, again = {0}, other = {0};
    add_region(&trace, 2, 2, 1)->task_seconds[0] = 9;
    add_region(&again, 2, 2, 1)->task_seconds[1] = 9;
    add_region(&other, 2, 3, 1);
    assert_true(trace_keep_least(&trace, &again));
    assert_false(trace_keep_least(&trace, &other));
    double seconds[PHASES] = {0};
    trace_sum(&again, seconds);
    assert_near(seconds[SERIES], 10);
    trace_scale(&trace, (double[PHASES]){[SERIES] = 5});
    assert_schedule(&trace, 2, free_sharing, 5, (double[USES]){10});
    trace_clear(&again);
    trace_clear(&other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_serial_stretch_follows_amdahls_law),
        cmocka_unit_test(few_tasks_and_a_last_round_leave_threads_idle),
        cmocka_unit_test(tasks_come_in_runs_as_in_the_library),
        cmocka_unit_test(teams_share_their_own_regions),
        cmocka_unit_test(starting_and_waking_cost_time),
        cmocka_unit_test(a_counter_serves_one_thread_at_a_time),
        cmocka_unit_test(repeats_keep_the_least_of_each_task)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
