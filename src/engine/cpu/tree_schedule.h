/* How threads share a binary tree of products. The subtrees at one depth go to one thread each,
 * depth first so that they stay in cache. Above them, the threads work a level at a time, in teams
 * that take a node each. A team is one thread for small nodes, and all of them for large ones. */
#ifndef MILU_ENGINE_CPU_TREE_SCHEDULE_H
#define MILU_ENGINE_CPU_TREE_SCHEDULE_H

#include "mul/cpu/multiplier.h"

struct tree_schedule {
    const struct multiplier *multiplier;
    int threads;
    unsigned depth; /* of the subtrees */
};

/* Work on the node with this index in its level. */
typedef void tree_schedule_task(const void *tree, unsigned depth, uint64_t index,
                                struct workspace workspace, int threads);

/* `useful` threads would be kept busy, and the tree has at least `leaves` leaves. */
struct tree_schedule tree_schedule_make(const struct multiplier *multiplier, uint64_t useful,
                                        uint64_t leaves);

/* The threads of a team at a depth whose jobs are like `shape`. */
int tree_schedule_team(const struct tree_schedule *schedule, unsigned depth,
                       const struct product_shape *shape);

/* Workspace for a level in which no job is larger than `shape`. Each node under way also needs
 * `extra` bytes, a multiple of 64. */
uint64_t tree_schedule_workspace(const struct tree_schedule *schedule, unsigned depth, int team,
                                 const struct product_shape *shape, uint64_t extra,
                                 uint64_t bytes_available);

/* Bytes for the transform of the operand that all such jobs at a depth share; 0 if making that
 * ahead does not pay. */
uint64_t tree_schedule_pretransformed_bytes(const struct tree_schedule *schedule, unsigned depth,
                                            int team, const struct product_shape *shape);

/* Makes that transform in the front of the workspace, on all the threads. NULL if there is none. */
void *tree_schedule_pretransform(const struct tree_schedule *schedule, unsigned depth, int team,
                                 const struct product_shape *shape, const uint64_t *operand,
                                 struct workspace *workspace);

void tree_schedule_run(const struct tree_schedule *schedule, unsigned depth, int team,
                       tree_schedule_task *task, const void *tree, struct workspace workspace);

#endif
