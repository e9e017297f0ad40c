/* A perfect binary tree over the leaves of kernel/series.h. The nodes of a level all get the size
 * of the last, which is the largest, and lie in an array for each sum. Each step reads one of
 * two buffers and writes the other. */
#include "engine/arena.h"
#include "engine/gpu/bulk.h"
#include "engine/pqt_merge.h"
#include "mul/gpu/crt_carry.h"

/* For the cost model: what the leaves take for each byte of their sums, and an addition. */
#define LEAF_BYTE_SECONDS 6e-12
#define SUM_BYTE_SECONDS 1.2e-12

struct tree {
    struct term_range terms;
    uint64_t pairs;
    uint64_t spread;       /* as the kernel takes it */
    unsigned depth;        /* of the leaves */
    unsigned factor_depth; /* of the nodes that are divided by the common factor; 0 for none */
    double removed;        /* bits, from the root */
    bool with_p;
};

/* A node of the factor's depth has other sizes once it is `divided`. */
static struct pqt_limbs node_limbs(const struct tree *tree, unsigned depth, bool divided) {
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): depths stay below 40
    uint64_t count = 2 * (depth ? ceil_div(tree->spread, UINT64_C(1) << depth) : tree->pairs);
    bool smaller = depth < tree->factor_depth + divided;
    struct pqt_limbs limbs =
        terms_limbs_less(terms_ending(tree->terms, count),
                         smaller ? tree->removed / (double)(UINT64_C(1) << depth) : 0);
    if (depth > 0)
        limbs.of[PQT_Q] += ceil_div(tree->terms.series->twos * count, 64);
    return limbs;
}

static uint64_t level_bytes(const struct tree *tree, unsigned depth) {
    return pqt_limbs_total(node_limbs(tree, depth, false)) * sizeof(uint64_t) << depth;
}

static void level_arrays(struct strided arrays[PQT_PARTS], const struct tree *tree, unsigned depth,
                         bool divided, uint64_t *buffer) {
    struct pqt_limbs limbs = node_limbs(tree, depth, divided);
    for (unsigned part = 0; part < PQT_PARTS; buffer += limbs.of[part++] << depth)
        arrays[part] = (struct strided){buffer, limbs.of[part]};
}

/* The merge that gives a node at `depth`. The root drops Q's power of two. */
static struct pqt_merge merge_at(const struct tree *tree, unsigned depth) {
    struct pqt_limbs child = node_limbs(tree, depth + 1, true);
    struct pqt_limbs whole = node_limbs(tree, depth, false);
    struct pqt_merge merge =
        pqt_merge_of(child, child, pqt_limbs_with_p(whole, depth > 0 || tree->with_p), 0);
    merge.job[0].shape.result[PQT_Q].first = depth ? 0 : terms_shift(tree->terms);
    return merge;
}

/* The products of a job that still lack an addend wait in the workspace. */
static uint64_t waiting_bytes(const struct pqt_merge *merge, const struct pqt_job *job,
                              unsigned result, unsigned depth) {
    return pqt_merge_adds(merge, job->part[result])
               ? area_bytes(job->shape.result[result].count * sizeof(uint64_t) << depth)
               : 0;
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

static enum series_kind kind_of(struct term_range terms) {
    const struct series *series = terms.series;
    if (series_has_derivative(series))
        return SERIES_DERIVATIVE;
    bool is_narrow =
        polynomial_bits(&series->a, terms.last) < 64 * SERIES_NARROW_WORDS - 1 &&
        polynomial_bits(&series->q, terms.last) + series->twos < 64 * SERIES_NARROW_WORDS - 1 &&
        polynomial_bits(&series->p, terms.last) + series->p_twos < 64 * SERIES_NARROW_P_WORDS - 1;
    return is_narrow ? SERIES_NARROW : SERIES_WIDE;
}

/* The depth sets the size of the buffers, which are planned without a card. So the leaves must fit
 * the shared memory of any. With p_twos all the leaves but the last get the same count of terms, so
 * that all the merges of a level shift alike. */
static void choose_depth(struct tree *tree, uint64_t leaf_pairs) {
    for (tree->depth = 1;; tree->depth++) {
        tree->spread =
            word_round_up(tree->pairs, tree->terms.series->p_twos ? UINT64_C(1) << tree->depth : 1);
        if (leaf_pairs << tree->depth >= tree->pairs &&
            series_shared_bytes(kind_of(tree->terms), leaf_pitch(tree)) <= QUEUE_SHARED_BYTES_MIN)
            return;
    }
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
            .spread = tree->spread,
            .q_bits = (uint32_t)word_max((uint64_t)polynomial_bits(&series->q, last) + series->twos,
                                         series->p_twos) +
                      1,
            .p_bits = (uint32_t)polynomial_bits(&series->p, last) + 1,
            .depth = tree->depth,
            .pitch = leaf_pitch(tree),
        }};
    for (unsigned part = 0; part < PQT_PARTS; part++) {
        a.series.sums[part] = arrays[part].stride ? arrays[part].limbs : NULL;
        a.series.limbs[part] = divisor_of(word_max(arrays[part].stride, 1));
    }
    TRY(gpu->table->copy(gpu->queue, strided_copy_of(on_card, series, sizeof *series)));
    /* Waiting also keeps the host one call ahead at most, so that progress is true and a stop is
     * prompt. */
    TRY(gpu->table->wait(gpu->queue));
    return gpu_launch(gpu, KERNEL_SERIES + kind_of(tree->terms),
                      ceil_div(UINT64_C(1) << tree->depth, SERIES_THREADS),
                      series_shared_bytes(kind_of(tree->terms), a.series.pitch), &a);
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

/* sums = products + the right children's sums times 2^(p_twos L1) */
static milu_status add_right(struct walk *walk, struct strided sums, struct strided products,
                             struct strided right, unsigned depth, void *workspace) {
    uint64_t twos = walk->tree->terms.series->p_twos * (walk->tree->spread >> depth);
    struct from_addends addends = {
        {{products.limbs, (uint32_t)products.stride, (uint32_t)products.stride, 0},
         {right.limbs, (uint32_t)right.stride, (uint32_t)right.stride / 2, (uint32_t)(twos / 64)}},
        {1, UINT64_C(1) << twos % 64},
        false};
    return gpu_combine(&walk->gpu->multiplier, sums.limbs, sums.stride, UINT64_C(1) << depth,
                       &addends, workspace);
}

static milu_status run_job(struct walk *walk, const struct pqt_merge *merge,
                           const struct pqt_job *each, const struct strided *sums,
                           const struct strided *halves, unsigned depth) {
    struct gpu_job job = {.shape = each->shape, .batch = UINT64_C(1) << depth};
    struct area area = walk->area;
    for (unsigned i = 0; i < job.shape.operands; i++)
        job.operand[i] = halves[each->source[i]];
    for (unsigned i = 0; i < job.shape.results; i++) {
        uint64_t bytes = waiting_bytes(merge, each, i, depth);
        job.result[i] = bytes ? (struct strided){area_take(&area, bytes), job.shape.result[i].count}
                              : sums[each->part[i]];
    }
    TRY(gpu_product(&walk->gpu->multiplier, &job, area));
    for (unsigned i = 0; i < job.shape.results; i++)
        if (pqt_merge_adds(merge, each->part[i]))
            TRY(add_right(walk, sums[each->part[i]], job.result[i],
                          halves[PQT_RIGHT + each->part[i]], depth, area.start));
    return MILU_OK;
}

static milu_status merge_level(struct walk *walk, struct number *const *root, unsigned depth) {
    struct pqt_merge merge = merge_at(walk->tree, depth);
    struct strided sums[PQT_PARTS], halves[2 * PQT_PARTS];
    turn(walk);
    level_arrays(sums, walk->tree, depth, false, walk->to);
    level_arrays(halves, walk->tree, depth + 1, true, walk->from);
    for (unsigned part = 0; part < PQT_PARTS; part++) {
        struct strided child = halves[part];
        halves[part] = (struct strided){child.limbs, 2 * child.stride};
        halves[PQT_RIGHT + part] = (struct strided){child.limbs + child.stride, 2 * child.stride};
        if (depth == 0 && root[part])
            sums[part].limbs = gpu_limbs(walk->gpu, root[part]);
    }
    for (unsigned i = 0; i < merge.jobs; i++)
        TRY(run_job(walk, &merge, &merge.job[i], sums, halves, depth));
    return MILU_OK;
}

static milu_status divide_level(struct walk *walk, const struct number *inverse) {
    unsigned depth = walk->tree->factor_depth;
    struct strided sums[PQT_PARTS];
    struct strided quotients[PQT_PARTS];
    turn(walk);
    level_arrays(sums, walk->tree, depth, false, walk->from);
    level_arrays(quotients, walk->tree, depth, true, walk->to);
    for (unsigned part = 0; part <= PQT_P; part++) {
        struct gpu_job job = {.shape = division_shape(walk->tree, part),
                              .batch = UINT64_C(1) << depth,
                              .operand = {sums[part], {gpu_limbs(walk->gpu, inverse), 0}},
                              .result = {quotients[part]}};
        TRY(gpu_product(&walk->gpu->multiplier, &job, walk->area));
    }
    return MILU_OK;
}

static struct gpu_product_needs job_needs(const struct gpu *gpu, const struct pqt_merge *merge,
                                          const struct pqt_job *job, unsigned depth,
                                          uint64_t bytes_available) {
    uint64_t waiting = 0;
    for (unsigned i = 0; i < job->shape.results; i++)
        waiting += waiting_bytes(merge, job, i, depth);
    struct gpu_product_needs needs =
        gpu_product_needs(&gpu->multiplier, &job->shape, UINT64_C(1) << depth,
                          sub_saturating(bytes_available, waiting));
    uint64_t adding = waiting ? gpu_combine_bytes(merge->whole.of[PQT_T] << depth) : 0;
    return (struct gpu_product_needs){waiting + word_max(needs.bytes, area_bytes(adding)),
                                      needs.seconds + SUM_BYTE_SECONDS * (double)waiting};
}

static struct gpu_product_needs needs_of(const struct gpu *gpu, const struct tree *tree,
                                         uint64_t bytes_available) {
    struct gpu_product_needs needs = {0,
                                      LEAF_BYTE_SECONDS * (double)level_bytes(tree, tree->depth)};
    for (unsigned depth = 0; depth < tree->depth; depth++) {
        struct pqt_merge merge = merge_at(tree, depth);
        for (unsigned i = 0; i < merge.jobs; i++)
            gpu_product_needs_add(&needs,
                                  job_needs(gpu, &merge, &merge.job[i], depth, bytes_available));
    }
    for (unsigned part = 0; part <= PQT_P && tree->factor_depth; part++) {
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
                        .factor_depth = factor.units ? terms_factor_depth(terms, factor) : 0,
                        .removed = terms_removed_bits(terms, factor),
                        .with_p = sums[PQT_P] != NULL};
    choose_depth(&tree, gpu->tuning.leaf_pairs);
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
