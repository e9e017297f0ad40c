/* What both directions of decimal conversion share: a binary tree in which every node at one depth
 * is multiplied by the same power of ten, whose transform is therefore made once. */
#ifndef MILU_ENGINE_CPU_RADIX_WALK_H
#define MILU_ENGINE_CPU_RADIX_WALK_H

#include "engine/cpu/bulk.h"
#include "engine/cpu/tree_schedule.h"

/* The product of a node whose halves have so many digits. Operand 1 is the power. */
typedef struct product_shape radix_product(uint64_t half);

struct radix_walk {
    struct tree_schedule schedule;
    const struct bulk_node *root;
    radix_product *product;
    void *pretransformed[RADIX_LEVELS_MAX]; /* by depth */
};

static inline uint64_t digits_at(const struct bulk_node *root, unsigned depth) {
    return root->leaf_digits << (root->level - depth);
}

struct radix_walk radix_walk_make(const struct multiplier *multiplier, const struct bulk_node *root,
                                  radix_product *product);

/* `node_bytes` gives what a node under way needs beside its product, a multiple of 64. */
uint64_t radix_walk_workspace(const struct radix_walk *walk,
                              uint64_t (*node_bytes)(const struct radix_walk *walk, unsigned depth),
                              uint64_t bytes_available);

/* Transforms the powers, in memory that it takes from the workspace. */
void radix_walk_prepare(struct radix_walk *walk, struct workspace *workspace);

/* Runs the task on every node at a depth, which is no deeper than the schedule's subtrees. */
void radix_walk_level(const struct radix_walk *walk, unsigned depth, tree_schedule_task *task,
                      const void *tree, struct workspace workspace);

/* Fills in the job's shape and its power, and runs it. */
void radix_walk_multiply(const struct radix_walk *walk, unsigned depth, struct job *job,
                         struct workspace workspace, int threads);

#endif
