/* Every level of a block's tree is padded as much as its root, by up to a quarter: once above the
 * division by the common factor, and once below it. More blocks save levels and cost folds, nearly
 * evenly. So the count of blocks and the level of that division are free to be those that pad best.
 */
#include "engine/gpu/blocks.h"

#include <math.h>

#include "engine/gpu/gpu.h"
#include "mul/gpu/kernel/rows.h"
#include "mul/gpu/layout.h"

/* Picoseconds for one coefficient of one level, fitted to bench_gpu on an H100. */
enum { ONE_PASS = 120, TWO_PASSES = 190, THREE_PASSES = 340, EACH_LEAF_WORD = 8 };

/* What a level's launches take, however small it is, and those that make the factor's inverse. */
#define LEVEL_PICOSECONDS 2e7
#define FACTOR_PICOSECONDS 3e9

/* A fold and a division by the factor, as shares of a level of the same length. */
#define FOLD_SHARE 0.9
#define DIVISION_SHARE 0.24

/* Fewer blocks would take more memory than the final division does. */
enum { BLOCKS_MIN = 5, FACTOR_LEVELS_MAX = 16 };

struct model {
    struct gpu_tuning tuning;
    struct term_range terms;
    uint64_t limbs;
};

static struct layout layout_of(const struct model *model, double limbs) {
    return layout_for_length(&model->tuning.mul, (uint64_t)(1.003 * limbs) + 1);
}

static double level_cost(const struct model *model, struct layout root, unsigned depth) {
    if (root.order < ROUND_LEVELS + depth)
        return 0;
    unsigned order = root.order - depth;
    double passes = order <= ROW_LEVELS                                     ? ONE_PASS
                    : order <= ROW_LEVELS + model->tuning.mul.column_levels ? TWO_PASSES
                                                                            : THREE_PASSES;
    return LEVEL_PICOSECONDS + (double)root.length * (passes + EACH_LEAF_WORD * root.span);
}

/* Depths from `top` up to but not including `bottom`. P has two of a merge's nine transforms. */
static double merges_cost(const struct model *model, double t_limbs, double p_limbs, unsigned top,
                          unsigned bottom) {
    struct layout t = layout_of(model, t_limbs);
    struct layout p = layout_of(model, p_limbs);
    double cost = 0;
    for (unsigned depth = top; depth < bottom; depth++)
        cost += layout_is_better_apart(p, t) && p.order >= ROUND_LEVELS + depth
                    ? level_cost(model, t, depth) * 7 / 9 + level_cost(model, p, depth) / 3
                    : level_cost(model, t, depth);
    return cost;
}

/* A block with its fold. The nodes of a level all have the size of the last one, and the common
 * factor of L terms has about log2 L - 4.4 bits a term for each linear factor. */
static double block_cost(const struct model *model, struct term_range block,
                         unsigned factor_levels) {
    const struct series *series = block.series;
    double units = (double)terms_units(block);
    double t = units * (polynomial_bits(&series->q, block.last) + series->twos);
    double p = fmax(1, units * polynomial_bits(&series->p, block.last));
    double cost = merges_cost(model, t, p, factor_levels, ORDER_MAX);
    if (factor_levels) {
        double removed = units * (double)word_min(series->p.factors, series->q.factors) *
                         (log2(units * TERM_UNIT) - factor_levels - 4.4);
        t -= removed;
        p -= removed;
        cost += merges_cost(model, t, p, 0, factor_levels) +
                DIVISION_SHARE * (2 * level_cost(model, layout_of(model, 2 * t), factor_levels) +
                                  level_cost(model, layout_of(model, 2 * p), factor_levels));
    }
    if (block.last == model->terms.last)
        return cost;
    double later =
        (double)model->limbs * (1 - (double)(block.last - 1) / (double)terms_count(model->terms));
    struct layout fold = layout_of(model, later + t - units * series->twos);
    return cost + FOLD_SHARE * level_cost(model, fold, 0);
}

static double series_cost(const struct model *model, uint64_t blocks, unsigned factor_levels) {
    double cost = factor_levels ? FACTOR_PICOSECONDS : 0;
    for (uint64_t block = 0; block < blocks; block++)
        cost += block_cost(model, terms_part(model->terms, block, blocks), factor_levels);
    return cost;
}

void blocks_choose(struct tuning *chosen, struct term_range terms, uint64_t limbs, uint64_t most) {
    struct model model = {gpu_tuning_default(), terms, limbs};
    uint64_t units = terms_units(terms);
    double least = INFINITY;
    for (uint64_t blocks = BLOCKS_MIN; blocks <= word_min(most, units); blocks++)
        for (unsigned levels = 0; levels <= FACTOR_LEVELS_MAX; levels++) {
            uint64_t range = units / blocks >> levels;
            if (levels &&
                (range > FACTOR_UNITS_MAX || range * TERM_UNIT < chosen->factor_terms_min))
                continue;
            double cost = series_cost(&model, blocks, levels);
            if (cost < least) {
                least = cost;
                chosen->blocks = blocks;
                chosen->factor_levels = levels;
            }
        }
}
