#include "base/tasks.h"

#include <stddef.h>

#include "base/task_queue.h"
#include "base/thread_pool.h"
#include "base/word.h"

struct tasks {
    const struct workers *workers;
    bool cancellable;
    task_function *task;
    const void *work;
    struct task_queue *queue;
};

static void run_range(const struct tasks *tasks, uint64_t first, uint64_t last, int thread) {
    const struct workers *workers = tasks->workers;
    char *scratch =
        workers->scratch ? workers->scratch + (uint64_t)thread * workers->scratch_bytes : NULL;
    for (uint64_t i = first; i < last; i++) {
        if (tasks->cancellable && context_cancelled(workers->context))
            return;
        tasks->task(tasks->work, i, scratch);
    }
}

static void drain(void *self, int thread) {
    const struct tasks *tasks = self;
    struct task_cursor cursor = task_queue_enter(tasks->queue, thread);
    while (task_queue_take(tasks->queue, &cursor))
        run_range(tasks, cursor.first, cursor.last, thread);
}

static void share(struct tasks tasks, uint64_t count, int team_threads) {
    int threads = (int)word_min((uint64_t)tasks.workers->threads, count);
    if (threads <= 1) {
        run_range(&tasks, 0, count, 0);
        return;
    }
    struct task_queue queue;
    task_queue_init(&queue, count, threads);
    tasks.queue = &queue;
    thread_pool_run_teams(tasks.workers->context, threads, team_threads, drain, &tasks);
}

void tasks_run(const struct workers *workers, uint64_t count, task_function *task,
               const void *work) {
    share((struct tasks){workers, true, task, work, NULL}, count, 1);
}

void tasks_run_teams(const struct workers *workers, int team_threads, uint64_t count,
                     task_function *task, const void *work) {
    share((struct tasks){workers, true, task, work, NULL}, count, team_threads);
}

void tasks_run_all(const struct context *context, int threads, uint64_t count, task_function *task,
                   const void *work) {
    share((struct tasks){&(struct workers){context, threads, NULL, 0}, false, task, work, NULL},
          count, 1);
}
