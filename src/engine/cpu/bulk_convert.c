/* Decimal conversion of one node of the radix tree.
 *
 * A split leaves the high half in place, in the top limbs of its parent. Above the subtrees every
 * low half has a place of its own; within a subtree they form a stack. */

#include "base/linear.h"
#include "engine/cpu/leaf.h"
#include "engine/cpu/radix_walk.h"

struct conversion {
    struct radix_walk walk;
    char *digits;
    uint64_t *halves; /* the low halves made above the subtrees, level by level */
};

static uint64_t limbs_at(const struct bulk_node *root, unsigned depth) {
    return radix_limbs(digits_at(root, depth));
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

static uint64_t *high_half(const struct bulk_node *root, uint64_t *node, unsigned depth) {
    return node + limbs_at(root, depth) - limbs_at(root, depth + 1);
}

static void split(const struct conversion *conversion, uint64_t *low, uint64_t *node,
                  unsigned depth, struct workspace workspace, int threads) {
    const struct bulk_node *root = conversion->walk.root;
    uint64_t half = digits_at(root, depth + 1);
    radix_walk_multiply(&conversion->walk, depth, &(struct job){.operand = {node}, .result = {low}},
                        workspace, threads);

    uint64_t bit = radix_nudge_bit(half);
    uint64_t *high = high_half(root, node, depth);
    struct linear_term nudge = {&(uint64_t){UINT64_C(1) << bit % 64}, 1, 1, bit / 64};
    if (low[radix_limbs(half) - 1] >> 63)
        linear_subtract(high, radix_limbs(half), nudge);
    else
        linear_add(high, radix_limbs(half), nudge);
}

static void convert_subtree(const struct conversion *conversion, char *digits, uint64_t *node,
                            unsigned depth, struct workspace workspace) {
    const struct bulk_node *root = conversion->walk.root;
    if (context_cancelled(conversion->walk.schedule.multiplier->context))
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
    const struct bulk_node *root = conversion->walk.root;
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
    if (depth == conversion->walk.schedule.depth)
        convert_subtree(conversion,
                        conversion->digits + index * digits_at(conversion->walk.root, depth), node,
                        depth, workspace);
    else
        split(conversion, locate(conversion, depth + 1, 2 * index + 1), node, depth, workspace,
              threads);
}

static uint64_t halves_bytes(const struct radix_walk *walk) {
    return word_round_up(halves_above(walk->root, walk->schedule.depth) * sizeof(uint64_t), 64);
}

static uint64_t node_bytes(const struct radix_walk *walk, unsigned depth) {
    return depth < walk->schedule.depth ? 0 : path_bytes(walk->root, walk->schedule.depth);
}

uint64_t bulk_convert_workspace(const struct multiplier *multiplier, const struct bulk_node *node,
                                uint64_t bytes_available) {
    struct radix_walk walk = radix_walk_make(multiplier, node, radix_split);
    uint64_t own = word_round_up(digits_at(node, 0), 64) + halves_bytes(&walk);
    return own + radix_walk_workspace(&walk, node_bytes, sub_saturating(bytes_available, own));
}

void bulk_convert(const struct multiplier *multiplier, const struct bulk_node *node,
                  struct workspace workspace) {
    struct conversion conversion = {.walk = radix_walk_make(multiplier, node, radix_split)};
    conversion.digits = workspace_take(&workspace, digits_at(node, 0));
    conversion.halves = workspace_take(&workspace, halves_bytes(&conversion.walk));
    radix_walk_prepare(&conversion.walk, &workspace);
    for (unsigned depth = 0; depth <= conversion.walk.schedule.depth; depth++)
        radix_walk_level(&conversion.walk, depth, convert_node, &conversion, workspace);
}
