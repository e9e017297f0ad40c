/* A perfect binary tree over the leaves of kernel/series.h. The nodes of a level all get the size
 * of the last, which is the largest, and lie in three arrays: T, Q and P. Each step reads one of
 * two buffers and writes the other. */
#include "engine/arena.h"
#include "engine/gpu/bulk.h"
#include "mul/gpu/product.h"

struct tree {
    struct term_range terms;
    uint64_t pairs;
    unsigned depth;        /* of the leaves */
    unsigned factor_depth; /* of the nodes that are divided by the common factor; 0 for none */
    double removed;        /* bits, from the root */
    bool with_p;
};

/* A node of the factor's depth has other sizes once it is `divided`. */
static struct sum_limbs node_limbs(const struct tree *tree, unsigned depth, bool divided) {
    uint64_t count = 2 * ceil_div(tree->pairs, UINT64_C(1) << depth);
    bool smaller = depth < tree->factor_depth + divided;
    struct sum_limbs limbs =
        terms_limbs_less((struct term_range){tree->terms.last - count, tree->terms.last},
                         smaller ? tree->removed / (double)(UINT64_C(1) << depth) : 0);
    if (depth > 0)
        limbs.of[SUM_Q] += ceil_div(TERM_TWOS * count, 64);
    return limbs;
}

static uint64_t level_bytes(const struct tree *tree, unsigned depth) {
    struct sum_limbs limbs = node_limbs(tree, depth, false);
    return (limbs.of[SUM_T] + limbs.of[SUM_Q] + limbs.of[SUM_P]) * sizeof(uint64_t) << depth;
}

static void level_arrays(struct strided arrays[SUM_PARTS], const struct tree *tree, unsigned depth,
                         bool divided, uint64_t *buffer) {
    struct sum_limbs limbs = node_limbs(tree, depth, divided);
    for (unsigned part = 0; part < SUM_PARTS; buffer += limbs.of[part++] << depth)
        arrays[part] = (struct strided){buffer, limbs.of[part]};
}

/* The merge that gives a node at `depth`. The root drops Q's power of two. */
static struct product_shape merge_shape(const struct tree *tree, unsigned depth) {
    enum { T1, Q1, P1, T2, Q2, P2 };
    struct sum_limbs child = node_limbs(tree, depth + 1, true);
    struct sum_limbs node = node_limbs(tree, depth, false);
    bool with_p = depth > 0 || tree->with_p;
    struct product_shape shape = {
        .mode = PRODUCT_EXACT,
        .operands = with_p ? 6 : 5,
        .results = with_p ? 3 : 2,
        .result = {{2, {{T1, Q2}, {P1, T2}}, 0, node.of[SUM_T]},
                   {1, {{Q1, Q2}}, depth ? 0 : terms_shift(tree->terms), node.of[SUM_Q]},
                   {1, {{P1, P2}}, 0, node.of[SUM_P]}},
    };
    for (unsigned i = 0; i < shape.operands; i++)
        shape.operand[i].limbs = child.of[i % SUM_PARTS];
    return shape;
}

static struct product_shape division_shape(const struct tree *tree, unsigned part) {
    struct product_shape shape =
        terms_division(node_limbs(tree, tree->factor_depth, true).of[part]);
    shape.mode = PRODUCT_WRAPPED;
    return shape;
}

/* Limbs from one thread's number to the next in shared memory. */
static uint32_t leaf_pitch(const struct tree *tree) {
    struct sum_limbs limbs = node_limbs(tree, tree->depth, false);
    uint64_t most = word_max(limbs.of[SUM_T], word_max(limbs.of[SUM_Q], limbs.of[SUM_P]));
    return (uint32_t)most | 1;
}

static milu_status sum_leaves(struct gpu *gpu, const struct tree *tree, uint64_t *buffer) {
    struct strided arrays[SUM_PARTS];
    level_arrays(arrays, tree, tree->depth, false, buffer);
    union kernel_arguments a = {
        .series = {.first = tree->terms.first, .pairs = tree->pairs, .depth = tree->depth}};
    struct term_range last = {tree->terms.last - 1, tree->terms.last};
    a.series.term_bits = (uint32_t)terms_q_bits(last) + 1 + TERM_TWOS;
    a.series.pitch = leaf_pitch(tree);
    for (unsigned part = 0; part < SUM_PARTS; part++) {
        a.series.sums[part] = arrays[part].limbs;
        a.series.limbs[part] = divisor_of(arrays[part].stride);
    }
    return gpu_launch(gpu, KERNEL_SERIES, ceil_div(UINT64_C(1) << tree->depth, SERIES_THREADS),
                      series_shared_bytes(a.series.pitch), &a);
}

struct walk {
    struct gpu *gpu;
    const struct tree *tree;
    uint64_t *from, *to;
    struct area area;
};

static void turn(struct walk *walk) {
    uint64_t *written = walk->to;
    walk->to = walk->from;
    walk->from = written;
}

static milu_status merge_level(struct walk *walk, struct number *const *sums, unsigned depth) {
    struct gpu_job job = {.shape = merge_shape(walk->tree, depth), .batch = UINT64_C(1) << depth};
    struct strided children[SUM_PARTS];
    turn(walk);
    level_arrays(job.result, walk->tree, depth, false, walk->to);
    level_arrays(children, walk->tree, depth + 1, true, walk->from);
    for (unsigned part = 0; part < SUM_PARTS; part++) {
        struct strided child = children[part];
        job.operand[part] = (struct strided){child.limbs, 2 * child.stride};
        job.operand[SUM_PARTS + part] =
            (struct strided){child.limbs + child.stride, 2 * child.stride};
        if (depth == 0 && sums[part])
            job.result[part].limbs = gpu_limbs(walk->gpu, sums[part]);
    }
    return gpu_product(&walk->gpu->multiplier, &job, walk->area);
}

static milu_status divide_level(struct walk *walk, const struct number *inverse) {
    unsigned depth = walk->tree->factor_depth;
    struct strided sums[SUM_PARTS];
    struct strided quotients[SUM_PARTS];
    turn(walk);
    level_arrays(sums, walk->tree, depth, false, walk->from);
    level_arrays(quotients, walk->tree, depth, true, walk->to);
    for (unsigned part = 0; part < SUM_PARTS; part++) {
        struct gpu_job job = {.shape = division_shape(walk->tree, part),
                              .batch = UINT64_C(1) << depth,
                              .operand = {sums[part], {gpu_limbs(walk->gpu, inverse), 0}},
                              .result = {quotients[part]}};
        TRY(gpu_product(&walk->gpu->multiplier, &job, walk->area));
    }
    return MILU_OK;
}

static uint64_t workspace_for(const struct gpu *gpu, const struct tree *tree, uint64_t room) {
    uint64_t most = 0;
    for (unsigned depth = 0; depth < tree->depth; depth++) {
        struct product_shape shape = merge_shape(tree, depth);
        most = word_max(
            most, gpu_product_workspace(&gpu->multiplier, &shape, UINT64_C(1) << depth, room));
    }
    for (unsigned part = 0; part < SUM_PARTS && tree->factor_depth; part++) {
        struct product_shape shape = division_shape(tree, part);
        uint64_t batch = UINT64_C(1) << tree->factor_depth;
        most = word_max(most, gpu_product_workspace(&gpu->multiplier, &shape, batch, room));
    }
    return most;
}

milu_status gpu_sum_terms(struct engine *engine, struct number *const *sums,
                          struct term_range terms, struct common_factor factor) {
    struct gpu *gpu = gpu_of(engine);
    struct tree tree = {.terms = terms,
                        .pairs = (terms.last - terms.first) / 2,
                        .depth = 1,
                        .factor_depth = factor.units ? terms_factor_depth(terms, factor) : 0,
                        .removed = terms_removed_bits(terms, factor),
                        .with_p = sums[SUM_P] != NULL};
    /* Past 3 * 10^12 digits, the longest leaves outgrow the shared memory of some cards. The depth
     * sets the size of the buffers, which are planned without a card, so it suits them all. */
    while (gpu->tuning.leaf_pairs << tree.depth < tree.pairs ||
           series_shared_bytes(leaf_pitch(&tree)) > QUEUE_SHARED_BYTES_MIN)
        tree.depth++;
    uint64_t buffer_bytes = 0;
    for (unsigned depth = 0; depth <= tree.depth; depth++)
        buffer_bytes = word_max(buffer_bytes, area_bytes(level_bytes(&tree, depth)));
    uint64_t room = sub_saturating(arena_bytes_available(engine), 2 * buffer_bytes);
    struct walk walk = {.gpu = gpu, .tree = &tree};
    TRY(gpu_reserve(gpu, &walk.area, 2 * buffer_bytes + workspace_for(gpu, &tree, room)));
    if (!walk.area.start)
        return MILU_OK;
    walk.from = area_take(&walk.area, buffer_bytes);
    walk.to = area_take(&walk.area, buffer_bytes);
    /* The host stays one call ahead at most, so that progress is true and a stop is prompt. */
    TRY(gpu->table->wait(gpu->queue));
    TRY(sum_leaves(gpu, &tree, walk.to));
    for (unsigned depth = tree.depth; depth-- > 0;) {
        TRY(merge_level(&walk, sums, depth));
        if (depth && depth == tree.factor_depth)
            TRY(divide_level(&walk, factor.inverse));
    }
    return MILU_OK;
}
