/* Independent tasks, shared between the threads of a context's pool. */
#ifndef MILU_BASE_TASKS_H
#define MILU_BASE_TASKS_H

#include "base/context.h"

struct workers {
    const struct context *context;
    int threads;
    char *scratch;
    uint64_t scratch_bytes; /* for each thread */
};

typedef void task_function(const void *work, uint64_t index, void *scratch);

/* Runs tasks 0 to count - 1, and skips those that have not begun when the context is cancelled. */
void tasks_run(const struct workers *workers, uint64_t count, task_function *task,
               const void *work);

/* The same, but each worker leads a team of `team_threads`, on which its tasks may run tasks. */
void tasks_run_teams(const struct workers *workers, int team_threads, uint64_t count,
                     task_function *task, const void *work);

/* Runs them all, cancelled or not, and without scratch memory: for short passes over data that must
 * not be left half done. */
void tasks_run_all(const struct context *context, int threads, uint64_t count, task_function *task,
                   const void *work);

#endif
