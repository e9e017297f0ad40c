#include "engine/cpu/tree_schedule.h"

#include <stddef.h>

#include "base/tasks.h"

/* Transforming a shared operand ahead pays from four jobs on. Above the subtrees it takes eight to
 * be worth the memory. */
enum { PRETRANSFORMED_DEPTH_MIN = 2 };

/* The part of a node's time by which one team is taken to end after the others. */
#define TEAM_LAG (1.0 / 16)

static uint64_t teams_at(const struct tree_schedule *schedule, unsigned depth, int team) {
    return word_min((uint64_t)(schedule->threads / team), UINT64_C(1) << depth);
}

/* Several subtrees each even out unequal subtrees and unequal cores. Small ones are only worth it
 * when the thread count is no power of two, since the last round then leaves some threads idle. */
static uint64_t subtrees_wanted(uint64_t threads, uint64_t useful) {
    if (threads & (threads - 1))
        return word_min(word_max(useful / 8, 4 * threads), 16 * threads);
    return threads > 1 && useful >= 32 * threads ? 4 * threads : threads;
}

struct tree_schedule tree_schedule_make(const struct multiplier *multiplier, uint64_t useful,
                                        uint64_t leaves) {
    uint64_t threads = word_max(1, word_min(useful, (uint64_t)multiplier->context->threads));
    uint64_t wanted = subtrees_wanted(threads, useful);
    unsigned depth = 0;
    while (UINT64_C(1) << depth < wanted && UINT64_C(2) << depth <= leaves)
        depth++;
    return (struct tree_schedule){multiplier, (int)threads, depth};
}

/* A level's time, in limbs of product. Sharing a node costs about as much as the least share that
 * pays. */
static double level_time(const struct tree_schedule *schedule, unsigned depth, int team,
                         const struct product_shape *shape) {
    const struct multiplier *multiplier = schedule->multiplier;
    uint64_t teams = teams_at(schedule, depth, team);
    int sharers = multiplier_threads(multiplier, shape, team);
    double node = (double)cyclic_length_max(shape) / sharers +
                  (sharers > 1 ? (double)multiplier->tuning.ntt_shared : 0);
    return node * ((double)ceil_div(UINT64_C(1) << depth, teams) + (teams > 1 ? TEAM_LAG : 0));
}

/* Tries the largest teams that do the level in 1, 2, 4 and more rounds. */
int tree_schedule_team(const struct tree_schedule *schedule, unsigned depth,
                       const struct product_shape *shape) {
    int best = 1;
    if (depth >= schedule->depth)
        return best;
    for (int teams = 1; teams < schedule->threads && (uint64_t)teams >> depth <= 1; teams *= 2) {
        int team = schedule->threads / teams;
        if (level_time(schedule, depth, team, shape) < level_time(schedule, depth, best, shape))
            best = team;
    }
    return best;
}

uint64_t tree_schedule_workspace(const struct tree_schedule *schedule, unsigned depth, int team,
                                 const struct product_shape *shape, uint64_t extra,
                                 uint64_t bytes_available) {
    uint64_t teams = teams_at(schedule, depth < schedule->depth ? depth : schedule->depth, team);
    uint64_t share = sub_saturating(bytes_available / teams / 64 * 64, extra);
    uint64_t bytes = multiplier_workspace(schedule->multiplier, shape, team, share);
    return teams * word_round_up(bytes + extra, 64);
}

/* A node that needs all the threads is large, and its level has no memory to spare. */
uint64_t tree_schedule_pretransformed_bytes(const struct tree_schedule *schedule, unsigned depth,
                                            int team, const struct product_shape *shape) {
    unsigned least = PRETRANSFORMED_DEPTH_MIN + (depth < schedule->depth);
    if (depth < least || (team > 1 && team == schedule->threads))
        return 0;
    return word_round_up(multiplier_pretransformed_bytes(schedule->multiplier, shape, team), 64);
}

void *tree_schedule_pretransform(const struct tree_schedule *schedule, unsigned depth, int team,
                                 const struct product_shape *shape, const uint64_t *operand,
                                 struct workspace *workspace) {
    uint64_t bytes = tree_schedule_pretransformed_bytes(schedule, depth, team, shape);
    if (!bytes)
        return NULL;
    void *transform = workspace_take(workspace, bytes);
    multiplier_pretransform(schedule->multiplier, transform, shape, operand, team,
                            schedule->threads);
    return transform;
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

void tree_schedule_run(const struct tree_schedule *schedule, unsigned depth, int team,
                       tree_schedule_task *task, const void *tree, struct workspace workspace) {
    uint64_t teams = teams_at(schedule, depth, team);
    uint64_t share = workspace.bytes / teams / 64 * 64;
    struct workers workers = {schedule->multiplier->context, (int)teams, workspace.start, share};
    struct level level = {task, tree, depth, team, share};
    tasks_run_teams(&workers, team, UINT64_C(1) << depth, run_node, &level);
}
