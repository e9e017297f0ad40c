/* One node of the product tree from decimal words to binary. A merge moves its high half aside, and
 * adds that times the power to the low half. */
#include <string.h>

#include "engine/cpu/leaf.h"
#include "engine/cpu/radix_walk.h"

static uint64_t words_at(const struct bulk_node *root, unsigned depth) {
    return digits_at(root, depth) / WORD_DIGITS;
}

static uint64_t half_bytes(const struct radix_walk *walk, unsigned depth) {
    return word_round_up(words_at(walk->root, depth + 1) * sizeof(uint64_t), 64);
}

static void merge(const struct radix_walk *walk, uint64_t *node, unsigned depth,
                  struct workspace workspace, int threads) {
    uint64_t half = words_at(walk->root, depth + 1);
    uint64_t *high = workspace_take(&workspace, half_bytes(walk, depth));
    memcpy(high, node + half, half * sizeof *high);
    memset(node + half, 0, half * sizeof *high);
    uint64_t *sum = node + radix_zero_limbs(digits_at(walk->root, depth + 1));
    radix_walk_multiply(walk, depth, &(struct job){.operand = {high}, .result = {sum}, .add = true},
                        workspace, threads);
}

static void merge_subtree(const struct radix_walk *walk, uint64_t *node, unsigned depth,
                          struct workspace workspace) {
    if (context_cancelled(walk->schedule.multiplier->context))
        return;
    if (depth == walk->root->level) {
        leaf_from_words(node, words_at(walk->root, depth));
        return;
    }
    merge_subtree(walk, node, depth + 1, workspace);
    merge_subtree(walk, node + words_at(walk->root, depth + 1), depth + 1, workspace);
    merge(walk, node, depth, workspace, 1);
}

static void merge_node(const void *tree, unsigned depth, uint64_t index, struct workspace workspace,
                       int threads) {
    const struct radix_walk *walk = tree;
    uint64_t *node = walk->root->limbs + index * words_at(walk->root, depth);
    if (depth == walk->schedule.depth)
        merge_subtree(walk, node, depth, workspace);
    else
        merge(walk, node, depth, workspace, threads);
}

uint64_t bulk_merge_workspace(const struct multiplier *multiplier, const struct bulk_node *node,
                              uint64_t bytes_available) {
    struct radix_walk walk = radix_walk_make(multiplier, node, radix_merge);
    return radix_walk_workspace(&walk, half_bytes, bytes_available);
}

void bulk_merge(const struct multiplier *multiplier, const struct bulk_node *node,
                struct workspace workspace) {
    struct radix_walk walk = radix_walk_make(multiplier, node, radix_merge);
    radix_walk_prepare(&walk, &workspace);
    for (unsigned depth = walk.schedule.depth + 1; depth-- > 0;)
        radix_walk_level(&walk, depth, merge_node, &walk, workspace);
}
