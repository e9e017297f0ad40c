#include "engine/cpu/tree_schedule.h"

#include "base/tasks.h"

/* An image pays from four jobs on. */
enum { IMAGE_DEPTH_LEAST = 2 };

static uint64_t workers_at(const struct crew *crew, unsigned depth) {
    return word_min((uint64_t)crew->threads, UINT64_C(1) << depth);
}

/* Several subtrees each even out unequal subtrees and unequal cores. Small ones are only worth it
 * when the thread count is no power of two. */
struct crew crew_form(const struct multiplier *multiplier, uint64_t useful, uint64_t leaves) {
    uint64_t threads = word_max(1, word_min(useful, (uint64_t)multiplier->context->threads));
    uint64_t wanted =
        threads & (threads - 1) || (threads > 1 && useful >= 32 * threads) ? 4 * threads : threads;
    unsigned depth = 0;
    while (UINT64_C(1) << depth < wanted && UINT64_C(2) << depth <= leaves)
        depth++;
    return (struct crew){multiplier, (int)threads, depth};
}

bool crew_scatters(const struct crew *crew, unsigned depth, const struct product_shape *shape) {
    uint64_t sharers = (uint64_t)multiplier_threads(crew->multiplier, shape, crew->threads);
    return depth >= crew->depth || 2 * workers_at(crew, depth) > sharers + 2 || sharers == 1;
}

uint64_t crew_workspace(const struct crew *crew, unsigned depth, bool scattered,
                        const struct product_shape *shape, uint64_t extra, uint64_t room) {
    if (!scattered)
        return extra + multiplier_workspace(crew->multiplier, shape, crew->threads,
                                            word_excess(room, extra));
    uint64_t workers = workers_at(crew, depth < crew->depth ? depth : crew->depth);
    uint64_t share = word_excess(room / workers / 64 * 64, extra);
    uint64_t bytes = multiplier_workspace(crew->multiplier, shape, 1, share);
    return workers * word_round_up(bytes + extra, 64);
}

uint64_t crew_image_bytes(const struct crew *crew, unsigned depth, bool scattered,
                          const struct product_shape *shape) {
    if (depth < IMAGE_DEPTH_LEAST || !scattered)
        return 0;
    return word_round_up(multiplier_image_bytes(crew->multiplier, shape), 64);
}

struct level {
    crew_task *task;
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

void crew_run(const struct crew *crew, unsigned depth, bool scattered, crew_task *task,
              const void *tree, struct workspace workspace) {
    uint64_t count = scattered ? workers_at(crew, depth) : 1;
    uint64_t share = count > 1 ? workspace.bytes / count / 64 * 64 : workspace.bytes;
    struct workers workers = {crew->multiplier->context, (int)count, workspace.start, share};
    struct level level = {task, tree, depth, scattered ? 1 : crew->threads, share};
    tasks_run(&workers, UINT64_C(1) << depth, run_node, &level);
}
