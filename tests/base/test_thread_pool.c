/* The thread pool and the tasks on it. */

#include "base/os/clock.h"
#include "base/os/thread.h"
#include "base/task_queue.h"
#include "base/tasks.h"
#include "base/thread_pool.h"
#include "support/testing.h"

enum { THREADS_MAX = 9, TASKS_MAX = 200 };

/* Plain counts, so that ThreadSanitizer sees any two threads that share a task or a scratch. */
static void count_task(const void *work, uint64_t index, void *scratch) {
    int *const *runs = work;
    (*runs)[index]++;
    if (scratch)
        ++*(uint64_t *)scratch;
}

static void every_task_runs_once(void **state) {
    (void)state;
    struct thread_pool pool = {0};
    struct context context = {.pool = &pool};
    uint64_t seed = 1;
    for (int round = 0; round < scaled(4000, 20000); round++) {
        int runs[TASKS_MAX] = {0}, threads = (int)random_between(&seed, 1, THREADS_MAX);
        uint64_t count = random_size(&seed, 1, TASKS_MAX), by_thread[THREADS_MAX] = {0}, total = 0;
        struct workers workers = {&context, threads, (char *)by_thread, sizeof *by_thread};
        tasks_run(&workers, count, count_task, &(int *){runs});
        for (uint64_t i = 0; i < TASKS_MAX; i++)
            assert_int_equal(runs[i], i < count);
        for (int i = 0; i < threads; i++)
            total += by_thread[i];
        assert_int_equal(total, count);
        if (round % 1000 == 0)
            clock_sleep(5e-3); /* so that the helpers fall asleep */
        if (round % 3000 == 0)
            thread_pool_clear(&pool);
    }
    thread_pool_clear(&pool);
}

static void only_some_tasks_are_cancelled(void **state) {
    (void)state;
    struct context context = {0};
    int runs[2] = {0};
    context_cancel(&context);
    tasks_run(&(struct workers){.context = &context, .threads = 2}, 2, count_task, &(int *){runs});
    assert_int_equal(runs[0] + runs[1], 0);
    tasks_run_all(&context, 2, 2, count_task, &(int *){runs});
    assert_int_equal(runs[0] + runs[1], 2);
}

static void tasks_run_once_unless_cancelled(void **state) {
    (void)state;
    struct context context = {0};
    for (int round = 1; round <= 2000; round++) {
        int runs[TASKS_MAX] = {0};
        uint64_t count = (uint64_t)round % 7;
        bool cancelled = round > 1900;
        if (cancelled)
            context_cancel(&context);
        tasks_run(&(struct workers){&context, .threads = 1 + round % 3}, count, count_task,
                  &(int *){runs});
        for (uint64_t i = 0; i < count; i++)
            assert_int_equal(runs[i], !cancelled);
    }
}

/* A host's thread-local variables share a thread's memory with its stack. */
static _Thread_local volatile unsigned char host_variables[2 * THREAD_STACK_SMALL];

struct meeting {
    atomic_uint arrived; /* a bit for each thread */
    int left[THREADS_MAX];
};

/* Each waits up to a minute for all the others. The helpers stay on after the caller, who has to
 * wait. */
static void meet(void *self, int thread) {
    struct meeting *meeting = self;
    host_variables[sizeof host_variables - 1] = 1;
    meeting->arrived |= 1U << thread;
    for (int i = 0; i < 600000 && meeting->arrived != (1U << THREADS_MAX) - 1; i++)
        clock_sleep(1e-4);
    clock_sleep(1e-3 * thread);
    meeting->left[thread] = host_variables[sizeof host_variables - 1];
}

static void sleeping_helpers_join_and_are_awaited(void **state) {
    (void)state;
    struct thread_pool pool = {0};
    struct context context = {.threads = THREADS_MAX, .pool = &pool};
    for (unsigned round = 0; round < 20; round++) {
        struct meeting meeting = {0};
        thread_pool_run(&context, THREADS_MAX, meet, &meeting);
        for (int i = 0; i < THREADS_MAX; i++)
            assert_int_equal(meeting.left[i], 1);
        clock_sleep(3e-4 * round);
    }
    assert_int_equal(thread_pool_granted(&context), THREADS_MAX);
    thread_pool_clear(&pool);
}

static void nest(const void *context, uint64_t index, void *scratch) {
    (void)index;
    int runs[3] = {0};
    tasks_run_all(context, 3, 3, count_task, &(int *){runs});
    *(int *)scratch += runs[0] + runs[1] + runs[2];
}

static void a_region_may_hold_another(void **state) {
    (void)state;
    struct context context = {0};
    int totals[2] = {0};
    tasks_run(&(struct workers){&context, 2, (char *)totals, sizeof *totals}, 100, nest, &context);
    assert_int_equal(totals[0] + totals[1], 300);
}

/* Enough for a tree of three levels, and for many shards. */
static void hundreds_of_threads_run_every_task_once(void **state) {
    (void)state;
    enum { THREADS = 300, TASKS = 3000 };
    struct thread_pool pool = {0};
    struct context context = {.pool = &pool};
    uint64_t seed = 2;
    for (int round = 0; round < 30; round++) {
        int runs[TASKS] = {0}, threads = (int)random_between(&seed, 17, scaled(40, THREADS));
        uint64_t count = random_size(&seed, 1, TASKS), by_thread[THREADS] = {0};
        struct workers workers = {&context, threads, (char *)by_thread, sizeof *by_thread};
        tasks_run(&workers, count, count_task, &(int *){runs});
        for (uint64_t i = 0; i < TASKS; i++)
            assert_int_equal(runs[i], i < count);
    }
    thread_pool_clear(&pool);
}

static void any_one_thread_can_empty_a_queue(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (int round = 0; round < 500; round++) {
        int runs[TASKS_MAX] = {0}, threads = (int)random_size(&seed, 1, 4096);
        uint64_t count = random_between(&seed, 0, TASKS_MAX);
        struct task_queue queue;
        task_queue_init(&queue, count, threads);
        struct task_cursor cursor =
            task_queue_enter(&queue, (int)random_between(&seed, 0, (uint64_t)threads - 1));
        while (task_queue_take(&queue, &cursor))
            for (uint64_t i = cursor.first; i < cursor.last; i++)
                runs[i]++;
        for (uint64_t i = 0; i < TASKS_MAX; i++)
            assert_int_equal(runs[i], i < count);
    }
}

enum { TEAM_THREADS = 3, TEAMS = THREADS_MAX / TEAM_THREADS };

struct team_meeting {
    const struct context *context;
    struct meeting *meeting;
    int team;
};

static void meet_as_member(void *self, int thread) {
    const struct team_meeting *own = self;
    meet(own->meeting, own->team * TEAM_THREADS + thread);
}

static void bring_team(void *self, int team) {
    struct team_meeting own = *(const struct team_meeting *)self;
    own.team = team;
    thread_pool_run(own.context, 2 * TEAM_THREADS, meet_as_member, &own);
}

static void teams_work_at_the_same_time(void **state) {
    (void)state;
    struct thread_pool pool = {0};
    struct context context = {.pool = &pool};
    for (int round = 0; round < 5; round++) {
        struct meeting meeting = {0};
        thread_pool_run_teams(&context, TEAMS, TEAM_THREADS, bring_team,
                              &(struct team_meeting){&context, &meeting, 0});
        assert_int_equal(meeting.arrived, (1U << THREADS_MAX) - 1);
        for (int i = 0; i < THREADS_MAX; i++)
            assert_int_equal(meeting.left[i], 1);
    }
    thread_pool_clear(&pool);
}

static void nest_twice(const void *context, uint64_t index, void *scratch) {
    (void)index;
    int totals[4] = {0};
    tasks_run(&(struct workers){context, 4, (char *)totals, sizeof *totals}, 10, nest, context);
    *(int *)scratch += totals[0] + totals[1] + totals[2] + totals[3];
}

static void teams_run_every_task_once(void **state) {
    (void)state;
    struct thread_pool pool = {0};
    struct context context = {.pool = &pool};
    for (int round = 0; round < 300; round++) {
        int totals[3] = {0};
        struct workers workers = {&context, 1 + round % 3, (char *)totals, sizeof *totals};
        tasks_run_teams(&workers, 1 + round % 5, 20, nest_twice, &context);
        assert_int_equal(totals[0] + totals[1] + totals[2], 20 * 10 * 3);
    }
    thread_pool_clear(&pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_task_runs_once),
                                       cmocka_unit_test(only_some_tasks_are_cancelled),
                                       cmocka_unit_test(tasks_run_once_unless_cancelled),
                                       cmocka_unit_test(sleeping_helpers_join_and_are_awaited),
                                       cmocka_unit_test(a_region_may_hold_another),
                                       cmocka_unit_test(hundreds_of_threads_run_every_task_once),
                                       cmocka_unit_test(any_one_thread_can_empty_a_queue),
                                       cmocka_unit_test(teams_work_at_the_same_time),
                                       cmocka_unit_test(teams_run_every_task_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
