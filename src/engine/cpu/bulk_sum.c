/* Binary splitting of a block of terms.
 *
 * Two buffers hold all the sums. A range owns a stretch of each, in proportion to its units, and
 * keeps its sums in the buffer of its depth's parity. So a merge overwrites only the sums of its
 * own grandchildren, and threads never meet. */
#include <stddef.h>

#include "base/linear.h"
#include "engine/cpu/bulk.h"
#include "engine/cpu/divexact.h"
#include "engine/cpu/leaf.h"
#include "engine/pqt_merge.h"

struct block {
    struct tree_schedule schedule;
    struct term_range terms;
    struct common_factor factor;
    struct divexact divexact;
    uint64_t unit_limbs; /* enough for the sums of any one unit */
    uint64_t *buffer[2];
    uint64_t *const *sums;
};

static uint64_t buffer_bytes(const struct block *block) {
    return word_round_up(terms_units(block->terms) * block->unit_limbs * sizeof(uint64_t), 64);
}

/* A range with sums at least as large as any at a depth: the most units, of the latest terms. */
static struct term_range largest_range(const struct block *block, unsigned depth) {
    uint64_t units = word_max(2, ceil_div(terms_units(block->terms), UINT64_C(1) << depth));
    uint64_t last = word_max(block->terms.last, units * TERM_UNIT + 1);
    return terms_between(block->terms, last - units * TERM_UNIT, last);
}

static struct pqt_merge largest_merge(const struct block *block, unsigned depth) {
    return terms_merge(largest_range(block, depth), block->factor, true);
}

static int team_at(const struct block *block, unsigned depth) {
    struct pqt_merge merge = largest_merge(block, depth);
    return tree_schedule_team(&block->schedule, depth, &merge.job[0].shape);
}

static bool divides_at(const struct block *block, unsigned depth) {
    return block->factor.units && depth == block->divexact.depth;
}

static void block_init(struct block *block, const struct multiplier *multiplier,
                       struct term_range terms, struct common_factor factor) {
    struct pqt_limbs last = terms_limbs(terms_ending(terms, TERM_UNIT));
    uint64_t useful = terms_count(terms) * terms_weight(terms) / multiplier->tuning.thread_terms;
    *block = (struct block){
        .schedule = tree_schedule_make(multiplier, useful, terms_units(terms)),
        .terms = terms,
        .factor = factor,
        .unit_limbs = pqt_limbs_total(last) + PQT_PARTS,
    };
    if (!factor.units)
        return;
    unsigned depth = terms_factor_depth(terms, factor);
    block->divexact =
        (struct divexact){.schedule = &block->schedule,
                          .depth = depth,
                          .team = team_at(block, depth),
                          .limbs = terms_limbs_less(largest_range(block, depth), factor.bits)};
}

/* P of the last range at any depth only goes into P of the whole. */
static bool needs_p(const struct block *block, struct term_range terms) {
    return block->sums[PQT_P] || terms.last != block->terms.last;
}

static void locate(uint64_t *sums[PQT_PARTS], const struct block *block, struct term_range terms,
                   unsigned depth, const struct pqt_limbs *limbs) {
    uint64_t unit = (terms.first - block->terms.first) / TERM_UNIT;
    uint64_t *next = block->buffer[depth % 2] + unit * block->unit_limbs;
    for (unsigned part = 0; part < PQT_PARTS; next += limbs->of[part++])
        sums[part] = depth == 0 ? block->sums[part] : limbs->of[part] ? next : NULL;
}

/* For a series with a common factor, whose one job gives T, Q and P in their order. The sums stay
 * in the workspace, and only their quotients go into the buffers. */
static struct pqt_limbs merge_and_divide(const struct block *block, struct job *job,
                                         struct term_range terms, struct workspace workspace,
                                         int threads) {
    const struct divexact *divexact = &block->divexact;
    for (unsigned part = 0; part < job->shape.results; part++) {
        job->shape.result[part].count = divexact->limbs.of[part];
        job->result[part] = workspace_take(&workspace, divexact->limbs.of[part] * sizeof(uint64_t));
    }
    multiplier_run(block->schedule.multiplier, job, NULL, workspace, threads);
    struct pqt_limbs limbs = terms_limbs_less(terms, block->factor.bits);
    uint64_t *quotients[PQT_PARTS];
    locate(quotients, block, terms, divexact->depth, &limbs);
    for (unsigned part = 0; part < job->shape.results; part++)
        divexact_run(divexact, quotients[part], limbs.of[part], job->result[part], part, workspace,
                     threads);
    return pqt_limbs_with_p(limbs, needs_p(block, terms));
}

/* Returns the limbs of the sums that it leaves. */
static struct pqt_limbs merge(const struct block *block, const struct pqt_merge *merge,
                              struct term_range terms, unsigned depth, struct workspace workspace,
                              int threads) {
    const struct multiplier *multiplier = block->schedule.multiplier;
    uint64_t *halves[2 * PQT_PARTS], *sums[PQT_PARTS];
    locate(halves, block, terms_half(terms, 0), depth + 1, &merge->half[0]);
    locate(halves + PQT_RIGHT, block, terms_half(terms, 1), depth + 1, &merge->half[1]);
    if (!divides_at(block, depth))
        locate(sums, block, terms, depth, &merge->whole);
    for (const struct pqt_job *each = merge->job; each < merge->job + merge->jobs; each++) {
        struct job job = {.shape = each->shape};
        for (unsigned i = 0; i < job.shape.operands; i++)
            job.operand[i] = halves[each->source[i]];
        if (divides_at(block, depth))
            return merge_and_divide(block, &job, terms, workspace, threads);
        for (unsigned i = 0; i < job.shape.results; i++)
            job.result[i] = sums[each->part[i]];
        multiplier_run(multiplier, &job, NULL, workspace, threads);
        for (unsigned i = 0; i < job.shape.results; i++) {
            unsigned part = each->part[i];
            if (!pqt_merge_adds(merge, part))
                continue;
            struct linear_term product = {sums[part], job.shape.result[i].count, 1, 0};
            struct linear_term right = {halves[PQT_RIGHT + part], merge->half[1].of[part], 1,
                                        terms_p_shift(terms_half(terms, 0))};
            linear_combine(multiplier->context, sums[part], merge->whole.of[part], product, right,
                           false, threads);
        }
    }
    return merge->whole;
}

/* Returns the limbs of its sums, so that the parent need not work them out again. Their logarithms
 * cost a tenth of a short merge. */
static struct pqt_limbs sum_subtree(const struct block *block, struct term_range terms,
                                    unsigned depth, struct leaves *leaves,
                                    struct workspace workspace) {
    if (terms_units(terms) == 1) {
        uint64_t *sums[PQT_PARTS];
        struct pqt_limbs limbs = pqt_limbs_with_p(terms_limbs(terms), needs_p(block, terms));
        locate(sums, block, terms, depth, &limbs);
        leaves_sum(leaves, sums, terms, &limbs);
        return limbs;
    }
    struct pqt_limbs half[2];
    for (unsigned side = 0; side < 2; side++) {
        half[side] = sum_subtree(block, terms_half(terms, side), depth + 1, leaves, workspace);
        if (context_cancelled(block->schedule.multiplier->context))
            return half[side];
    }
    struct pqt_merge sizes = terms_merge_of(terms, block->factor, half[0], half[1]);
    return merge(block, &sizes, terms, depth, workspace, 1);
}

static void sum_node(const void *tree, unsigned depth, uint64_t index, struct workspace workspace,
                     int threads) {
    const struct block *block = tree;
    struct term_range terms = block->terms;
    for (unsigned bit = depth; bit-- > 0;)
        terms = terms_half(terms, index >> bit & 1);
    const struct context *context = block->schedule.multiplier->context;
    if (depth == block->schedule.depth) {
        struct leaves leaves = {.kernel = leaf_kernel_best(context->isa)};
        leaves.memory = workspace_take(&workspace, leaves_bytes(leaves.kernel, block->terms));
        sum_subtree(block, terms, depth, &leaves, workspace);
    } else if (!context_cancelled(context)) {
        struct pqt_merge sizes = terms_merge(terms, block->factor, needs_p(block, terms));
        merge(block, &sizes, terms, depth, workspace, threads);
    }
}

static uint64_t level_workspace(const struct block *block, unsigned depth,
                                uint64_t bytes_available) {
    const struct tree_schedule *schedule = &block->schedule;
    struct pqt_merge merge = largest_merge(block, depth);
    uint64_t extra =
        depth < schedule->depth
            ? 0
            : leaves_bytes(leaf_kernel_best(schedule->multiplier->context->isa), block->terms);
    uint64_t most = 0;
    if (divides_at(block, depth)) {
        extra += divexact_sum_bytes(&block->divexact);
        most = divexact_workspace(&block->divexact, extra, bytes_available);
    }
    for (unsigned i = 0; i < merge.jobs; i++)
        most = word_max(most, tree_schedule_workspace(schedule, depth, team_at(block, depth),
                                                      &merge.job[i].shape, extra, bytes_available));
    return most;
}

uint64_t bulk_sum_workspace(const struct multiplier *multiplier, struct term_range terms,
                            struct common_factor factor, uint64_t bytes_available) {
    struct block block;
    block_init(&block, multiplier, terms, factor);
    uint64_t fixed = 2 * buffer_bytes(&block) +
                     (factor.units ? divexact_pretransformed_bytes(&block.divexact) : 0);
    uint64_t most = 0;
    for (unsigned depth = 0; UINT64_C(1) << depth <= terms_units(terms); depth++)
        most =
            word_max(most, level_workspace(&block, depth, sub_saturating(bytes_available, fixed)));
    return fixed + most;
}

void bulk_sum(const struct multiplier *multiplier, uint64_t *const sums[PQT_PARTS],
              struct term_range terms, struct common_factor factor, const uint64_t *inverse,
              struct workspace workspace) {
    struct block block;
    block_init(&block, multiplier, terms, factor);
    block.sums = sums;
    block.divexact.inverse = inverse;
    for (int i = 0; i < 2; i++)
        block.buffer[i] = workspace_take(&workspace, buffer_bytes(&block));
    if (factor.units)
        divexact_prepare(&block.divexact, &workspace);
    for (unsigned depth = block.schedule.depth + 1; depth-- > 0;)
        tree_schedule_run(&block.schedule, depth, team_at(&block, depth), sum_node, &block,
                          workspace);
}
