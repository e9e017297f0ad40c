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

struct series {
    struct gpu_tuning tuning;
    uint64_t units, limbs;
};

static struct layout layout_of(const struct series *series, double limbs) {
    return layout_for_length(&series->tuning.mul, (uint64_t)(1.003 * limbs) + 1);
}

static double level_cost(const struct series *series, struct layout root, unsigned depth) {
    if (root.order < ROUND_LEVELS + depth)
        return 0;
    unsigned order = root.order - depth;
    double passes = order <= ROW_LEVELS                                      ? ONE_PASS
                    : order <= ROW_LEVELS + series->tuning.mul.column_levels ? TWO_PASSES
                                                                             : THREE_PASSES;
    return LEVEL_PICOSECONDS + (double)root.length * (passes + EACH_LEAF_WORD * root.span);
}

/* Depths from `top` up to but not including `bottom`. P has two of a merge's nine transforms. */
static double merges_cost(const struct series *series, double t_limbs, double p_limbs, unsigned top,
                          unsigned bottom) {
    struct layout t = layout_of(series, t_limbs);
    struct layout p = layout_of(series, p_limbs);
    double cost = 0;
    for (unsigned depth = top; depth < bottom; depth++)
        cost += layout_is_better_apart(p, t) && p.order >= ROUND_LEVELS + depth
                    ? level_cost(series, t, depth) * 7 / 9 + level_cost(series, p, depth) / 3
                    : level_cost(series, t, depth);
    return cost;
}

/* Units `first` up to `end`, with their fold. The nodes of a level all have the size of the last
 * one, and the common factor of L terms has about 3 log2 L - 13.2 bits a term. */
static double block_cost(const struct series *series, uint64_t first, uint64_t end,
                         unsigned factor_levels) {
    double units = (double)(end - first);
    double t = units * (3 * log2((double)end * TERM_UNIT) + log2(TERM_Q) + TERM_TWOS);
    double p = t - units * TERM_BITS_GAINED;
    double cost = merges_cost(series, t, p, factor_levels, ORDER_MAX);
    if (factor_levels) {
        double removed = units * (3 * (log2(units * TERM_UNIT) - factor_levels) - 13.2);
        t -= removed;
        p -= removed;
        cost += merges_cost(series, t, p, 0, factor_levels) +
                DIVISION_SHARE * (2 * level_cost(series, layout_of(series, 2 * t), factor_levels) +
                                  level_cost(series, layout_of(series, 2 * p), factor_levels));
    }
    if (end == series->units)
        return cost;
    double later = (double)series->limbs * (1 - (double)end / (double)series->units);
    struct layout fold = layout_of(series, later + t - units * TERM_TWOS);
    return cost + FOLD_SHARE * level_cost(series, fold, 0);
}

static double series_cost(const struct series *series, uint64_t blocks, unsigned factor_levels) {
    double cost = factor_levels ? FACTOR_PICOSECONDS : 0;
    for (uint64_t block = 0; block < blocks; block++)
        cost += block_cost(series, series->units * block / blocks,
                           series->units * (block + 1) / blocks, factor_levels);
    return cost;
}

void blocks_choose(struct tuning *chosen, uint64_t units, uint64_t limbs, uint64_t most) {
    struct series series = {gpu_tuning_default(), units, limbs};
    double least = INFINITY;
    for (uint64_t blocks = BLOCKS_MIN; blocks <= word_min(most, units); blocks++)
        for (unsigned levels = 0; levels <= FACTOR_LEVELS_MAX; levels++) {
            uint64_t range = units / blocks >> levels;
            if (levels &&
                (range > FACTOR_UNITS_MAX || range * TERM_UNIT < chosen->factor_terms_min))
                continue;
            double cost = series_cost(&series, blocks, levels);
            if (cost < least) {
                least = cost;
                chosen->blocks = blocks;
                chosen->factor_levels = levels;
            }
        }
}
