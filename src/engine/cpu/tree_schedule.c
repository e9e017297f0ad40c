#include "engine/cpu/tree_schedule.h"

#include "base/tasks.h"

/* Transforming a shared operand ahead pays from four jobs on. */
enum { PRETRANSFORMED_DEPTH_MIN = 2 };

static uint64_t workers_at(const struct tree_schedule *schedule, unsigned depth) {
    return word_min((uint64_t)schedule->threads, UINT64_C(1) << depth);
}

/* Several subtrees each even out unequal subtrees and unequal cores. Small ones are only worth it
 * when the thread count is no power of two. */
struct tree_schedule tree_schedule_make(const struct multiplier *multiplier, uint64_t useful,
                                        uint64_t leaves) {
    uint64_t threads = word_max(1, word_min(useful, (uint64_t)multiplier->context->threads));
    uint64_t wanted =
        threads & (threads - 1) || (threads > 1 && useful >= 32 * threads) ? 4 * threads : threads;
    unsigned depth = 0;
    while (UINT64_C(1) << depth < wanted && UINT64_C(2) << depth <= leaves)
        depth++;
    return (struct tree_schedule){multiplier, (int)threads, depth};
}

bool tree_schedule_scatters(const struct tree_schedule *schedule, unsigned depth,
                            const struct product_shape *shape) {
    uint64_t sharers = (uint64_t)multiplier_threads(schedule->multiplier, shape, schedule->threads);
    return depth >= schedule->depth || 2 * workers_at(schedule, depth) > sharers + 2 ||
           sharers == 1;
}

uint64_t tree_schedule_workspace(const struct tree_schedule *schedule, unsigned depth,
                                 bool scattered, const struct product_shape *shape, uint64_t extra,
                                 uint64_t bytes_available) {
    if (!scattered)
        return extra + multiplier_workspace(schedule->multiplier, shape, schedule->threads,
                                            sub_saturating(bytes_available, extra));
    uint64_t workers = workers_at(schedule, depth < schedule->depth ? depth : schedule->depth);
    uint64_t share = sub_saturating(bytes_available / workers / 64 * 64, extra);
    uint64_t bytes = multiplier_workspace(schedule->multiplier, shape, 1, share);
    return workers * word_round_up(bytes + extra, 64);
}

uint64_t tree_schedule_pretransformed_bytes(const struct tree_schedule *schedule, unsigned depth,
                                            bool scattered, const struct product_shape *shape) {
    if (depth < PRETRANSFORMED_DEPTH_MIN || !scattered)
        return 0;
    return word_round_up(multiplier_pretransformed_bytes(schedule->multiplier, shape), 64);
}

struct level {
    tree_schedule_task *task;
    const void *tree;
    unsigned depth;
    int threads;
    uint64_t bytes;
};

static void run_node(const void *work, uint64_t index, void *scratch) {
    const struct level *level = work;
    level->task(level->tree, level->depth, index, (struct workspace){scratch, level->bytes},
                level->threads);
}

void tree_schedule_run(const struct tree_schedule *schedule, unsigned depth, bool scattered,
                       tree_schedule_task *task, const void *tree, struct workspace workspace) {
    uint64_t count = scattered ? workers_at(schedule, depth) : 1;
    uint64_t share = count > 1 ? workspace.bytes / count / 64 * 64 : workspace.bytes;
    struct workers workers = {schedule->multiplier->context, (int)count, workspace.start, share};
    struct level level = {task, tree, depth, scattered ? 1 : schedule->threads, share};
    tasks_run(&workers, UINT64_C(1) << depth, run_node, &level);
}
