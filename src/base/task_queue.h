/* Hands out the indices of a region's tasks to its threads.
 *
 * The tasks are cut into shards, each with a counter of its own, since hundreds of threads would
 * queue for one. A thread takes from its home shard until that is empty, and then from the next
 * ones. It takes runs of neighbouring tasks, which shorten towards a shard's end. */
#ifndef MILU_BASE_TASK_QUEUE_H
#define MILU_BASE_TASK_QUEUE_H

#include <stdbool.h>
#include <stdint.h>

enum { TASK_SHARDS_MAX = 32 };

struct task_queue {
    int threads, shards;
    struct task_shard {
        _Alignas(64) uint64_t next; /* the first task that no thread has taken */
        uint64_t end;
    } shard[TASK_SHARDS_MAX];
};

/* One thread's place in a queue. */
struct task_cursor {
    int shard, emptied;   /* where it takes next, and how many shards it has found empty */
    uint64_t first, last; /* the run that it took last */
};

void task_queue_init(struct task_queue *queue, uint64_t count, int threads);

struct task_cursor task_queue_enter(const struct task_queue *queue, int thread);

/* False when no task is left. */
bool task_queue_take(struct task_queue *queue, struct task_cursor *cursor);

#endif
