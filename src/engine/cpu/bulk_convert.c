/* Decimal conversion of one node of the radix tree.
 *
 * A split leaves the high half in place, in the top limbs of its parent. Above the subtrees every
 * low half has a place of its own; within a subtree they form a stack. */
#include <gmp.h>

#include "base/tasks.h"
#include "engine/cpu/bulk.h"
#include "engine/cpu/leaf.h"
#include "engine/cpu/tree_schedule.h"

struct conversion {
    struct tree_schedule schedule;
    const struct bulk_node *root;
    char *digits;
    uint64_t *halves; /* the low halves made above the subtrees, level by level */
    void *pretransformed[RADIX_LEVELS_MAX]; /* by depth */
};

static uint64_t digits_at(const struct bulk_node *root, unsigned depth) {
    return root->leaf_digits << (root->level - depth);
}

static uint64_t limbs_at(const struct bulk_node *root, unsigned depth) {
    return radix_limbs(digits_at(root, depth));
}

static struct tree_schedule tree_schedule_for(const struct multiplier *multiplier,
                                              const struct bulk_node *root) {
    return tree_schedule_make(multiplier, digits_at(root, 0) / multiplier->tuning.thread_digits,
                              UINT64_C(1) << root->level);
}

/* Limbs of all the low halves that the splits above a depth make. */
static uint64_t halves_above(const struct bulk_node *root, unsigned depth) {
    uint64_t limbs = 0;
    for (unsigned above = 0; above < depth; above++)
        limbs += limbs_at(root, above + 1) << above;
    return limbs;
}

/* Bytes of the low halves along one path from a depth down to a leaf. */
static uint64_t path_bytes(const struct bulk_node *root, unsigned depth) {
    uint64_t bytes = 0;
    while (depth++ < root->level)
        bytes += word_round_up(limbs_at(root, depth) * sizeof(uint64_t), 64);
    return bytes;
}

static uint64_t pretransformed_bytes(const struct tree_schedule *schedule,
                                     const struct bulk_node *root, unsigned depth) {
    struct product_shape shape = radix_split(digits_at(root, depth + 1));
    return tree_schedule_pretransformed_bytes(
        schedule, depth, tree_schedule_scatters(schedule, depth, &shape), &shape);
}

static uint64_t *high_half(const struct bulk_node *root, uint64_t *node, unsigned depth) {
    return node + limbs_at(root, depth) - limbs_at(root, depth + 1);
}

static void split(const struct conversion *conversion, uint64_t *low, uint64_t *node,
                  unsigned depth, struct workspace workspace, int threads) {
    const struct bulk_node *root = conversion->root;
    uint64_t half = digits_at(root, depth + 1);
    struct job job = {.shape = radix_split(half),
                      .operand = {node, root->power[root->level - depth - 1]},
                      .result = {low}};
    multiplier_run(conversion->schedule.multiplier, &job, conversion->pretransformed[depth],
                   workspace, threads);

    uint64_t bit = radix_nudge_bit(half);
    uint64_t *nudged = high_half(root, node, depth) + bit / 64;
    mp_size_t above = (mp_size_t)(radix_limbs(half) - bit / 64);
    if (low[radix_limbs(half) - 1] >> 63)
        mpn_sub_1(nudged, nudged, above, UINT64_C(1) << bit % 64);
    else
        mpn_add_1(nudged, nudged, above, UINT64_C(1) << bit % 64);
}

static void convert_subtree(const struct conversion *conversion, char *digits, uint64_t *node,
                            unsigned depth, struct workspace workspace) {
    const struct bulk_node *root = conversion->root;
    if (context_cancelled(conversion->schedule.multiplier->context))
        return;
    if (depth == root->level) {
        leaf_digits(digits, node, root->leaf_digits);
        return;
    }
    uint64_t *low = workspace_take(&workspace, limbs_at(root, depth + 1) * sizeof *low);
    split(conversion, low, node, depth, workspace, 1);
    convert_subtree(conversion, digits, high_half(root, node, depth), depth + 1, workspace);
    convert_subtree(conversion, digits + digits_at(root, depth + 1), low, depth + 1, workspace);
}

/* A node no deeper than the subtrees. Odd indices are low halves. */
static uint64_t *locate(const struct conversion *conversion, unsigned depth, uint64_t index) {
    const struct bulk_node *root = conversion->root;
    if (depth == 0)
        return root->limbs;
    if (index % 2 == 0)
        return high_half(root, locate(conversion, depth - 1, index / 2), depth - 1);
    return conversion->halves + halves_above(root, depth - 1) + index / 2 * limbs_at(root, depth);
}

static void convert_node(const void *tree, unsigned depth, uint64_t index,
                         struct workspace workspace, int threads) {
    const struct conversion *conversion = tree;
    uint64_t *node = locate(conversion, depth, index);
    if (depth == conversion->schedule.depth)
        convert_subtree(conversion, conversion->digits + index * digits_at(conversion->root, depth),
                        node, depth, workspace);
    else
        split(conversion, locate(conversion, depth + 1, 2 * index + 1), node, depth, workspace,
              threads);
}

static void prepare_pretransformed(const void *work, uint64_t depth, void *scratch) {
    (void)scratch;
    const struct conversion *conversion = work;
    const struct bulk_node *root = conversion->root;
    struct product_shape shape = radix_split(digits_at(root, (unsigned)depth + 1));
    if (conversion->pretransformed[depth])
        multiplier_pretransform(conversion->schedule.multiplier, conversion->pretransformed[depth],
                                &shape, root->power[root->level - depth - 1]);
}

uint64_t bulk_convert_workspace(const struct multiplier *multiplier, const struct bulk_node *node,
                                uint64_t bytes_available) {
    struct tree_schedule schedule = tree_schedule_for(multiplier, node);
    uint64_t fixed = word_round_up(digits_at(node, 0), 64) +
                     word_round_up(halves_above(node, schedule.depth) * sizeof(uint64_t), 64);
    for (unsigned depth = 0; depth < node->level; depth++)
        fixed += pretransformed_bytes(&schedule, node, depth);
    uint64_t most = 0;
    for (unsigned depth = 0; depth < node->level; depth++) {
        struct product_shape shape = radix_split(digits_at(node, depth + 1));
        uint64_t path = depth < schedule.depth ? 0 : path_bytes(node, schedule.depth);
        most =
            word_max(most, tree_schedule_workspace(
                               &schedule, depth, tree_schedule_scatters(&schedule, depth, &shape),
                               &shape, path, sub_saturating(bytes_available, fixed)));
    }
    return fixed + most;
}

void bulk_convert(const struct multiplier *multiplier, const struct bulk_node *node,
                  struct workspace workspace) {
    struct conversion conversion = {.schedule = tree_schedule_for(multiplier, node), .root = node};
    const struct tree_schedule *schedule = &conversion.schedule;
    conversion.digits = workspace_take(&workspace, digits_at(node, 0));
    conversion.halves =
        workspace_take(&workspace, halves_above(node, schedule->depth) * sizeof(uint64_t));
    for (unsigned depth = 0; depth < node->level; depth++) {
        uint64_t bytes = pretransformed_bytes(schedule, node, depth);
        conversion.pretransformed[depth] = bytes ? workspace_take(&workspace, bytes) : NULL;
    }
    tasks_run_all(multiplier->context, schedule->threads, node->level, prepare_pretransformed,
                  &conversion);
    for (unsigned depth = 0; depth <= schedule->depth; depth++) {
        struct product_shape shape = radix_split(digits_at(node, depth) / 2);
        tree_schedule_run(schedule, depth, tree_schedule_scatters(schedule, depth, &shape),
                          convert_node, &conversion, workspace);
    }
}
