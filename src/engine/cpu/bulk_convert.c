/* Decimal conversion of one node of the radix tree.
 *
 * A split leaves the high half in place, in the top limbs of its parent. Within a subtree the low
 * halves form a stack. Above the subtrees, a node owns a stretch of each of two buffers, and lies
 * at the top of one of them. Its low half goes into the other, so two are enough for any depth. */

#include "base/linear.h"
#include "engine/cpu/leaf.h"
#include "engine/cpu/radix_walk.h"

struct conversion {
    struct radix_walk walk;
    const struct leaf_kernel *leaf;
    char *digits;
    uint64_t *buffer[2]; /* by the parity of the low halves on the way to a node */
};

static uint64_t limbs_at(const struct bulk_node *root, unsigned depth) {
    return radix_limbs(digits_at(root, depth));
}

/* Limbs of a node's stretch: those of all its subtrees, which are at least its own. */
static uint64_t stretch_limbs(const struct radix_walk *walk, unsigned depth) {
    return limbs_at(walk->root, walk->schedule.depth) << (walk->schedule.depth - depth);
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
        leaf_digits(conversion->leaf, digits, node, root->leaf_digits);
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
    uint64_t below = (UINT64_C(1) << depth) - index;
    return conversion->buffer[__builtin_parityll(index)] +
           below * stretch_limbs(&conversion->walk, depth) - limbs_at(root, depth);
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

/* The root's high halves stay in the root. So a buffer ends with the first low half that it gets:
 * node 1 of the subtrees, or node 3. */
static uint64_t buffer_bytes(const struct radix_walk *walk, unsigned parity) {
    uint64_t subtrees = sub_saturating(UINT64_C(1) << walk->schedule.depth, parity ? 1 : 3);
    uint64_t limbs = subtrees * stretch_limbs(walk, walk->schedule.depth);
    return word_round_up(limbs * sizeof(uint64_t), 64);
}

static uint64_t node_bytes(const struct radix_walk *walk, unsigned depth) {
    return depth < walk->schedule.depth ? 0 : path_bytes(walk->root, walk->schedule.depth);
}

uint64_t bulk_convert_workspace(const struct multiplier *multiplier, const struct bulk_node *node,
                                uint64_t bytes_available) {
    struct radix_walk walk = radix_walk_make(multiplier, node, radix_split);
    uint64_t own =
        word_round_up(digits_at(node, 0), 64) + buffer_bytes(&walk, 0) + buffer_bytes(&walk, 1);
    return own + radix_walk_workspace(&walk, node_bytes, sub_saturating(bytes_available, own));
}

void bulk_convert(const struct multiplier *multiplier, const struct bulk_node *node,
                  struct workspace workspace) {
    struct conversion conversion = {.walk = radix_walk_make(multiplier, node, radix_split),
                                    .leaf = leaf_kernel_best(multiplier->context->isa)};
    conversion.digits = workspace_take(&workspace, digits_at(node, 0));
    for (unsigned parity = 0; parity < 2; parity++)
        conversion.buffer[parity] =
            workspace_take(&workspace, buffer_bytes(&conversion.walk, parity));
    radix_walk_prepare(&conversion.walk, &workspace);
    for (unsigned depth = 0; depth <= conversion.walk.schedule.depth; depth++)
        radix_walk_level(&conversion.walk, depth, convert_node, &conversion, workspace);
}
