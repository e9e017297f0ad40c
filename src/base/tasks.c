#include "base/tasks.h"

#include <stddef.h>

#include "base/thread_pool.h"
#include "base/word.h"

struct task_queue {
    struct workers workers;
    bool cancellable;
    task_function *task;
    const void *work;
    uint64_t count;
    uint64_t next; /* the first task that no thread has taken */
};

static void run_range(const struct task_queue *queue, uint64_t first, uint64_t last, int thread) {
    const struct workers *workers = &queue->workers;
    char *scratch =
        workers->scratch ? workers->scratch + (uint64_t)thread * workers->scratch_bytes : NULL;
    for (uint64_t i = first; i < last; i++) {
        if (queue->cancellable && context_cancelled(workers->context))
            return;
        queue->task(queue->work, i, scratch);
    }
}

/* Each thread takes runs of neighbouring tasks, which shorten towards the end. The counter only
 * shares out indices, and may be relaxed: the pool's gate orders what the tasks read and write. */
static void drain(void *self, int thread) {
    struct task_queue *queue = self;
    for (uint64_t last = 0; last < queue->count;) {
        uint64_t left =
            sub_saturating(queue->count, __atomic_load_n(&queue->next, __ATOMIC_RELAXED));
        uint64_t run = word_max(1, left / (2 * (uint64_t)queue->workers.threads));
        uint64_t first = __atomic_fetch_add(&queue->next, run, __ATOMIC_RELAXED);
        last = word_min(first + run, queue->count);
        run_range(queue, first, last, thread);
    }
}

static void run_queue(struct task_queue *queue) {
    if (queue->workers.threads == 1 || queue->count <= 1)
        run_range(queue, 0, queue->count, 0);
    else
        thread_pool_run(queue->workers.context, queue->workers.threads, drain, queue);
}

void tasks_run(const struct workers *workers, uint64_t count, task_function *task,
               const void *work) {
    run_queue(&(struct task_queue){*workers, true, task, work, count, 0});
}

void tasks_run_all(const struct context *context, int threads, uint64_t count, task_function *task,
                   const void *work) {
    run_queue(&(struct task_queue){{context, threads, NULL, 0}, false, task, work, count, 0});
}
