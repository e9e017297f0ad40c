/* Levels of the remainder tree (prime.h) on arrays of vectors. Include a modular_*.h first.
 *
 * Twiddles are in heap order: entry 1 splits the top node, and entries 2t and 2t + 1 split the
 * halves of t. With e = 0.082, a product of a residue below Xp is below (1/2 + eX)p, and each
 * radix-4 step reduces one of its four values. In units of p:
 *
 * - Forward, values below X become at most 1/2 + (1/2 + eX) + (1/2 + e(X + 1/2 + eX)), so they stay
 *   below X = 1.86. The largest factor is 2.52.
 * - Inverse, they become at most 2(1/2 + 2eX), so they stay below X = 1.49. The largest factor is
 *   4X = 5.96, within the limit of 6.15.
 *
 * The inverse leaves a factor of 2 for each level. */
#ifndef MILU_MUL_CPU_NTT_KERNEL_BUTTERFLY_H
#define MILU_MUL_CPU_NTT_KERNEL_BUTTERFLY_H

/* Nodes that fit this many bytes are finished level by level, and larger ones depth first. */
enum { BLOCK_BYTES = 1 << 15 };

struct tree {
    double p;
    const double *twiddles;
    bool per_lane; /* whether an entry is a vector, or one double for all lanes */
};

VEC_INLINE vec tree_twiddle(const struct tree *tree, uint64_t entry) {
    return tree->per_lane ? vec_load(tree->twiddles + entry * VEC_LANES)
                          : vec_broadcast(tree->twiddles[entry]);
}

VEC_INLINE vec twiddle_multiply(vec a, vec b, struct modulus modulus) {
    return mod_reduce(mod_multiply(a, b, modulus), modulus);
}

static void forward2(vec *x, uint64_t half, const struct tree *tree, uint64_t entry) {
    struct modulus modulus = modulus_of(tree->p);
    vec w = tree_twiddle(tree, entry);
    for (uint64_t i = 0; i < half; i++) {
        vec a = mod_reduce(x[i], modulus);
        vec b = mod_multiply(x[i + half], w, modulus);
        x[i] = vec_add(a, b);
        x[i + half] = vec_sub(a, b);
    }
}

static void inverse2(vec *x, uint64_t half, const struct tree *tree, uint64_t entry) {
    struct modulus modulus = modulus_of(tree->p);
    vec w = tree_twiddle(tree, entry);
    for (uint64_t i = 0; i < half; i++) {
        vec a = x[i];
        vec b = x[i + half];
        x[i] = mod_reduce(vec_add(a, b), modulus);
        x[i + half] = mod_multiply(vec_sub(a, b), w, modulus);
    }
}

/* Two levels of `nodes` adjacent nodes. */
static void forward4(vec *x, uint64_t quarter, uint64_t nodes, const struct tree *tree,
                     uint64_t first) {
    struct modulus modulus = modulus_of(tree->p);
    for (uint64_t entry = first; entry < first + nodes; entry++, x += 3 * quarter) {
        vec w = tree_twiddle(tree, entry);
        vec left = tree_twiddle(tree, 2 * entry);
        vec right = tree_twiddle(tree, 2 * entry + 1);
        for (const vec *end = x + quarter; x < end; x++) {
            vec d = mod_multiply(x[3 * quarter], w, modulus);
            vec c = mod_multiply(x[2 * quarter], w, modulus);
            vec b = x[quarter];
            vec a = mod_reduce(x[0], modulus);
            vec upper = mod_multiply(vec_add(b, d), left, modulus);
            vec lower = mod_multiply(vec_sub(b, d), right, modulus);
            x[0] = vec_add(vec_add(a, c), upper);
            x[quarter] = vec_sub(vec_add(a, c), upper);
            x[2 * quarter] = vec_add(vec_sub(a, c), lower);
            x[3 * quarter] = vec_sub(vec_sub(a, c), lower);
        }
    }
}

static void inverse4(vec *x, uint64_t quarter, uint64_t nodes, const struct tree *tree,
                     uint64_t first) {
    struct modulus modulus = modulus_of(tree->p);
    for (uint64_t entry = first; entry < first + nodes; entry++, x += 3 * quarter) {
        vec w = tree_twiddle(tree, entry);
        vec left = tree_twiddle(tree, 2 * entry);
        vec right = tree_twiddle(tree, 2 * entry + 1);
        for (const vec *end = x + quarter; x < end; x++) {
            vec a = vec_add(x[0], x[quarter]);
            vec b = mod_multiply(vec_sub(x[0], x[quarter]), left, modulus);
            vec c = vec_add(x[2 * quarter], x[3 * quarter]);
            vec d = mod_multiply(vec_sub(x[2 * quarter], x[3 * quarter]), right, modulus);
            x[0] = mod_reduce(vec_add(a, c), modulus);
            x[2 * quarter] = mod_multiply(vec_sub(a, c), w, modulus);
            x[quarter] = vec_add(b, d);
            x[3 * quarter] = mod_multiply(vec_sub(b, d), w, modulus);
        }
    }
}

/* A node of degree << levels vectors, and the entry of its twiddle. */
struct node {
    uint64_t entry, degree;
    unsigned levels;
};

VEC_INLINE uint64_t node_size(struct node node) {
    return node.degree << node.levels;
}

/* The levels that a node takes in its first pass. An odd one goes first. */
VEC_INLINE unsigned node_step(struct node node) {
    return 2 - node.levels % 2;
}

VEC_INLINE struct node node_child(struct node node, unsigned step, uint64_t index) {
    return (struct node){(node.entry << step) + index, node.degree, node.levels - step};
}

static void forward_step(vec *x, const struct tree *tree, struct node node) {
    if (node_step(node) == 1)
        forward2(x, node_size(node) / 2, tree, node.entry);
    else
        forward4(x, node_size(node) / 4, 1, tree, node.entry);
}

static void inverse_step(vec *x, const struct tree *tree, struct node node) {
    if (node_step(node) == 1)
        inverse2(x, node_size(node) / 2, tree, node.entry);
    else
        inverse4(x, node_size(node) / 4, 1, tree, node.entry);
}

static void forward_block(vec *x, const struct tree *tree, struct node node) {
    if (node.levels % 2)
        forward_step(x, tree, node);
    for (unsigned done = node.levels % 2; done < node.levels; done += 2)
        forward4(x, node_size(node) >> (done + 2), UINT64_C(1) << done, tree, node.entry << done);
}

static void inverse_block(vec *x, const struct tree *tree, struct node node) {
    for (unsigned below = 0; below + 2 <= node.levels; below += 2) {
        unsigned above = node.levels - below - 2;
        inverse4(x, node.degree << below, UINT64_C(1) << above, tree, node.entry << above);
    }
    if (node.levels % 2)
        inverse_step(x, tree, node);
}

#endif
