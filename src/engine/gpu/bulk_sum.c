/* A perfect binary tree over the leaves of kernel/series.h. The nodes of a level all get the size
 * of the last, which is the largest, and lie in three arrays: T, Q and P. Each step reads one of
 * two buffers and writes the other. */
#include "engine/arena.h"
#include "engine/gpu/bulk.h"
#include "mul/gpu/product.h"

/* For the cost model: what the leaves take for each byte of their sums. */
#define LEAF_BYTE_SECONDS 6e-12

struct tree {
    struct term_range terms;
    uint64_t pairs;
    unsigned depth;        /* of the leaves */
    unsigned factor_depth; /* of the nodes that are divided by the common factor; 0 for none */
    double removed;        /* bits, from the root */
    bool with_p;
};

/* A node of the factor's depth has other sizes once it is `divided`. */
static struct pqt_limbs node_limbs(const struct tree *tree, unsigned depth, bool divided) {
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): depths stay below 40
    uint64_t count = 2 * ceil_div(tree->pairs, UINT64_C(1) << depth);
    bool smaller = depth < tree->factor_depth + divided;
    struct pqt_limbs limbs =
        terms_limbs_less(terms_ending(tree->terms, count),
                         smaller ? tree->removed / (double)(UINT64_C(1) << depth) : 0);
    if (depth > 0)
        limbs.of[PQT_Q] += ceil_div(tree->terms.series->twos * count, 64);
    return limbs;
}

static uint64_t level_bytes(const struct tree *tree, unsigned depth) {
    struct pqt_limbs limbs = node_limbs(tree, depth, false);
    return (limbs.of[PQT_T] + limbs.of[PQT_Q] + limbs.of[PQT_P]) * sizeof(uint64_t) << depth;
}

static void level_arrays(struct strided arrays[PQT_PARTS], const struct tree *tree, unsigned depth,
                         bool divided, uint64_t *buffer) {
    struct pqt_limbs limbs = node_limbs(tree, depth, divided);
    for (unsigned part = 0; part < PQT_PARTS; buffer += limbs.of[part++] << depth)
        arrays[part] = (struct strided){buffer, limbs.of[part]};
}

/* The merge that gives a node at `depth`. The root drops Q's power of two. */
static struct product_shape merge_shape(const struct tree *tree, unsigned depth) {
    struct pqt_limbs child = node_limbs(tree, depth + 1, true);
    struct product_shape shape =
        pqt_merge_shape(child, child, node_limbs(tree, depth, false), 0, depth > 0 || tree->with_p);
    shape.result[PQT_Q].first = depth ? 0 : terms_shift(tree->terms);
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
    struct pqt_limbs limbs = node_limbs(tree, tree->depth, false);
    uint64_t most = word_max(limbs.of[PQT_T], limbs.of[PQT_Q]);
    return (uint32_t)most | 1;
}

static bool is_narrow(const struct series *series, uint64_t last) {
    return polynomial_bits(&series->a, last) < 64 * SERIES_NARROW_WORDS - 1 &&
           polynomial_bits(&series->q, last) + series->twos < 64 * SERIES_NARROW_WORDS - 1 &&
           polynomial_bits(&series->p, last) < 64 * SERIES_NARROW_P_WORDS - 1;
}

/* The series is copied to `on_card`. */
static milu_status sum_leaves(struct gpu *gpu, const struct tree *tree, struct series *on_card,
                              uint64_t *buffer) {
    const struct series *series = tree->terms.series;
    uint64_t last = tree->terms.last;
    struct strided arrays[PQT_PARTS];
    level_arrays(arrays, tree, tree->depth, false, buffer);
    union kernel_arguments a = {
        .series = {
            .series = on_card,
            .first = tree->terms.first,
            .pairs = tree->pairs,
            .q_bits = (uint32_t)polynomial_bits(&series->q, last) + 1 + series->twos,
            .p_bits = (uint32_t)polynomial_bits(&series->p, last) + 1,
            .depth = tree->depth,
            .pitch = leaf_pitch(tree),
        }};
    for (unsigned part = 0; part < PQT_PARTS; part++) {
        a.series.sums[part] = arrays[part].limbs;
        a.series.limbs[part] = divisor_of(arrays[part].stride);
    }
    TRY(gpu->table->copy(gpu->queue, strided_copy_of(on_card, series, sizeof *series)));
    /* Waiting also keeps the host one call ahead at most, so that progress is true and a stop is
     * prompt. */
    TRY(gpu->table->wait(gpu->queue));
    return gpu_launch(gpu, is_narrow(series, last) ? KERNEL_SERIES : KERNEL_WIDE_SERIES,
                      ceil_div(UINT64_C(1) << tree->depth, SERIES_THREADS),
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
    struct strided children[PQT_PARTS];
    turn(walk);
    level_arrays(job.result, walk->tree, depth, false, walk->to);
    level_arrays(children, walk->tree, depth + 1, true, walk->from);
    for (unsigned part = 0; part < PQT_PARTS; part++) {
        struct strided child = children[part];
        job.operand[part] = (struct strided){child.limbs, 2 * child.stride};
        job.operand[PQT_PARTS + part] =
            (struct strided){child.limbs + child.stride, 2 * child.stride};
        if (depth == 0 && sums[part])
            job.result[part].limbs = gpu_limbs(walk->gpu, sums[part]);
    }
    return gpu_product(&walk->gpu->multiplier, &job, walk->area);
}

static milu_status divide_level(struct walk *walk, const struct number *inverse) {
    unsigned depth = walk->tree->factor_depth;
    struct strided sums[PQT_PARTS];
    struct strided quotients[PQT_PARTS];
    turn(walk);
    level_arrays(sums, walk->tree, depth, false, walk->from);
    level_arrays(quotients, walk->tree, depth, true, walk->to);
    for (unsigned part = 0; part < PQT_PARTS; part++) {
        struct gpu_job job = {.shape = division_shape(walk->tree, part),
                              .batch = UINT64_C(1) << depth,
                              .operand = {sums[part], {gpu_limbs(walk->gpu, inverse), 0}},
                              .result = {quotients[part]}};
        TRY(gpu_product(&walk->gpu->multiplier, &job, walk->area));
    }
    return MILU_OK;
}

static struct gpu_product_needs needs_of(const struct gpu *gpu, const struct tree *tree,
                                         uint64_t bytes_available) {
    struct gpu_product_needs needs = {0,
                                      LEAF_BYTE_SECONDS * (double)level_bytes(tree, tree->depth)};
    for (unsigned depth = 0; depth < tree->depth; depth++) {
        struct product_shape shape = merge_shape(tree, depth);
        gpu_product_needs_add(&needs, gpu_product_needs(&gpu->multiplier, &shape,
                                                        UINT64_C(1) << depth, bytes_available));
    }
    for (unsigned part = 0; part < PQT_PARTS && tree->factor_depth; part++) {
        struct product_shape shape = division_shape(tree, part);
        uint64_t batch = UINT64_C(1) << tree->factor_depth;
        gpu_product_needs_add(&needs,
                              gpu_product_needs(&gpu->multiplier, &shape, batch, bytes_available));
    }
    return needs;
}

milu_status gpu_sum_terms(struct engine *engine, struct number *const *sums,
                          struct term_range terms, struct common_factor factor) {
    struct gpu *gpu = gpu_of(engine);
    struct tree tree = {.terms = terms,
                        .pairs = terms_count(terms) / 2,
                        .depth = 1,
                        .factor_depth = factor.units ? terms_factor_depth(terms, factor) : 0,
                        .removed = terms_removed_bits(terms, factor),
                        .with_p = sums[PQT_P] != NULL};
    /* Leaves of long terms outgrow the shared memory of some cards. The depth sets the size of the
     * buffers, which are planned without a card, so it suits them all. */
    while (gpu->tuning.leaf_pairs << tree.depth < tree.pairs ||
           series_shared_bytes(leaf_pitch(&tree)) > QUEUE_SHARED_BYTES_MIN)
        tree.depth++;
    uint64_t buffer_bytes = 0;
    for (unsigned depth = 0; depth <= tree.depth; depth++)
        buffer_bytes = word_max(buffer_bytes, area_bytes(level_bytes(&tree, depth)));
    uint64_t fixed_bytes = 2 * buffer_bytes + area_bytes(sizeof(struct series));
    uint64_t bytes_available = sub_saturating(arena_bytes_available(engine), fixed_bytes);
    struct walk walk = {.gpu = gpu, .tree = &tree};
    struct gpu_product_needs needs = needs_of(gpu, &tree, bytes_available);
    engine->cost.seconds += needs.seconds;
    TRY(gpu_reserve(gpu, &walk.area, fixed_bytes + needs.bytes));
    if (!walk.area.start)
        return MILU_OK;
    walk.from = area_take(&walk.area, buffer_bytes);
    walk.to = area_take(&walk.area, buffer_bytes);
    struct series *series = area_take(&walk.area, sizeof *series);
    TRY(sum_leaves(gpu, &tree, series, walk.to));
    for (unsigned depth = tree.depth; depth-- > 0;) {
        TRY(merge_level(&walk, sums, depth));
        if (depth && depth == tree.factor_depth)
            TRY(divide_level(&walk, factor.inverse));
    }
    return MILU_OK;
}
