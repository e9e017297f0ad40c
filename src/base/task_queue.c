#include "base/task_queue.h"

#include "base/word.h"

enum { SHARD_THREADS = 16 };

/* A shard has its home threads' share of the tasks. */
void task_queue_init(struct task_queue *queue, uint64_t count, int threads) {
    uint64_t all = (uint64_t)threads;
    uint64_t shards = word_min(ceil_div(all, SHARD_THREADS), TASK_SHARDS_MAX), first = 0;
    queue->threads = threads;
    queue->shards = (int)shards;
    for (uint64_t i = 0; i < shards; i++) {
        uint64_t end = count * ceil_div((i + 1) * all, shards) / all;
        queue->shard[i] = (struct task_shard){first, end};
        first = end;
    }
}

struct task_cursor task_queue_enter(const struct task_queue *queue, int thread) {
    return (struct task_cursor){.shard = thread * queue->shards / queue->threads};
}

/* The counters only share out indices, and may be relaxed: the pool orders what the tasks read and
 * write. */
bool task_queue_take(struct task_queue *queue, struct task_cursor *cursor) {
    uint64_t parts = 2 * (uint64_t)(queue->threads / queue->shards);
    for (; cursor->emptied < queue->shards; cursor->emptied++) {
        struct task_shard *shard = &queue->shard[cursor->shard];
        uint64_t left = sub_saturating(shard->end, __atomic_load_n(&shard->next, __ATOMIC_RELAXED));
        uint64_t run = word_max(1, left / parts);
        cursor->first = left ? __atomic_fetch_add(&shard->next, run, __ATOMIC_RELAXED) : shard->end;
        cursor->last = word_min(cursor->first + run, shard->end);
        if (cursor->first < cursor->last)
            return true;
        cursor->shard = (cursor->shard + 1) % queue->shards;
    }
    return false;
}
