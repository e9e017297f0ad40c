#include "apps/lab/openmp.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/os/thread.h"
#include "base/thread_pool.h"
#include "base/word.h"

/* The team that OpenMP keeps between regions, the first thread included. */
static int team_size = 1;
static bool starting_team;

static void run_region(int threads, region_function *function, void *work) {
#pragma omp parallel num_threads(threads)
    function(work, omp_get_thread_num());
}

static void *wait_for_lock(void *lock) {
    mutex_lock(lock);
    mutex_unlock(lock);
    return NULL;
}

/* OpenMP ends the process if it cannot start a thread, so as many of milu's own are started first,
 * as a trial. */
static milu_status try_threads(struct context *context, int count) {
    struct thread *threads = calloc((size_t)count, sizeof *threads);
    if (!threads)
        return context_fail(context, MILU_NO_MEMORY, "no memory for %d threads", count);
    struct mutex lock = {0};
    milu_status status = MILU_OK;
    int started = 0;
    mutex_lock(&lock);
    while (started < count && status == MILU_OK) {
        status = thread_start(context, &threads[started], THREAD_STACK_LARGE, wait_for_lock, &lock);
        started += status == MILU_OK;
    }
    mutex_unlock(&lock);
    while (started > 0)
        thread_join(&threads[--started]);
    free(threads);
    return status;
}

/* The trial can pass and OpenMP still fail, as with a huge OMP_STACKSIZE. It then exits with 1,
 * which from milu would mean a failed check. */
static void correct_exit_code(void) {
    if (!starting_team)
        return;
    fputs("milu: OpenMP cannot start its threads; lower --threads or OMP_STACKSIZE\n", stderr);
    _Exit(3);
}

static void watch_exit(void) {
    atexit(correct_exit_code);
}

static void count_team(void *size, int thread) {
    if (thread == 0)
        *(int *)size = omp_get_num_threads();
}

milu_status openmp_start(struct context *context) {
    static struct once once;
    once_run(&once, watch_exit);
    omp_set_dynamic(0); /* or later regions could get fewer threads than this one */
    int threads = (int)word_min((uint64_t)context->threads, (uint64_t)omp_get_thread_limit());
    if (threads > team_size)
        TRY(try_threads(context, threads - team_size));
    starting_team = true;
    run_region(threads, count_team, &team_size);
    starting_team = false;
    context->threads = team_size;
    context->openmp_region = run_region;
    return MILU_OK;
}
