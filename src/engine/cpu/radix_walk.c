#include "engine/cpu/radix_walk.h"

struct radix_walk radix_walk_make(const struct multiplier *multiplier, const struct bulk_node *root,
                                  radix_product *product) {
    uint64_t useful = digits_at(root, 0) / multiplier->tuning.thread_digits;
    return (struct radix_walk){tree_schedule_make(multiplier, useful, UINT64_C(1) << root->level),
                               root, .product = product};
}

static struct product_shape shape_at(const struct radix_walk *walk, unsigned depth) {
    return walk->product(digits_at(walk->root, depth) / 2);
}

static const uint64_t *power_at(const struct radix_walk *walk, unsigned depth) {
    return walk->root->power[walk->root->level - depth - 1];
}

static int team_at(const struct radix_walk *walk, unsigned depth) {
    struct product_shape shape = shape_at(walk, depth);
    return tree_schedule_team(&walk->schedule, depth, &shape);
}

static uint64_t pretransformed_bytes(const struct radix_walk *walk, unsigned depth) {
    struct product_shape shape = shape_at(walk, depth);
    return tree_schedule_pretransformed_bytes(&walk->schedule, depth, team_at(walk, depth), &shape);
}

uint64_t radix_walk_workspace(const struct radix_walk *walk,
                              uint64_t (*node_bytes)(const struct radix_walk *walk, unsigned depth),
                              uint64_t bytes_available) {
    uint64_t fixed = 0, most = 0;
    for (unsigned depth = 0; depth < walk->root->level; depth++)
        fixed += pretransformed_bytes(walk, depth);
    for (unsigned depth = 0; depth < walk->root->level; depth++) {
        struct product_shape shape = shape_at(walk, depth);
        most = word_max(most, tree_schedule_workspace(&walk->schedule, depth, team_at(walk, depth),
                                                      &shape, node_bytes(walk, depth),
                                                      sub_saturating(bytes_available, fixed)));
    }
    return fixed + most;
}

void radix_walk_prepare(struct radix_walk *walk, struct workspace *workspace) {
    for (unsigned depth = 0; depth < walk->root->level; depth++) {
        struct product_shape shape = shape_at(walk, depth);
        walk->pretransformed[depth] = tree_schedule_pretransform(
            &walk->schedule, depth, team_at(walk, depth), &shape, power_at(walk, depth), workspace);
    }
}

void radix_walk_level(const struct radix_walk *walk, unsigned depth, tree_schedule_task *task,
                      const void *tree, struct workspace workspace) {
    tree_schedule_run(&walk->schedule, depth, team_at(walk, depth), task, tree, workspace);
}

void radix_walk_multiply(const struct radix_walk *walk, unsigned depth, struct job *job,
                         struct workspace workspace, int threads) {
    job->shape = shape_at(walk, depth);
    job->operand[1] = power_at(walk, depth);
    multiplier_run(walk->schedule.multiplier, job, walk->pretransformed[depth], workspace, threads);
}
