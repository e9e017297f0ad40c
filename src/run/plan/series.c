/* How many blocks a series is cut into, where a plan is free to choose.
 *
 * On a card every level of a block's tree is padded as much as its root, by up to a quarter: once
 * above the division by the common factor, and once below it. More blocks save levels and cost
 * folds, nearly evenly. So the count of blocks and the level of that division are free to be those
 * that pad best.
 *
 * A CPU pads little. There, fewer blocks replace the longest products with ones that suit its
 * caches, and give each of many threads longer tasks. */
#include <math.h>

#include "run/plan/plan.h"
#include "series/sum.h"

/* On a card, fewer blocks would take more memory than the final division does. */
enum { BLOCKS_MIN = 5 };

/* From whole runs of 10m to 1b digits, and bench_many_cores. Series with longer sums than pi's were
 * slower with these. */
enum { HOST_BLOCKS = 4 };

/* The best range to divide has at most RANGE_UNITS_MAX units, and lies LEVELS_MIN or more below the
 * root. The time changes little from level to level, so a few are tried, and no division at all. */
enum { RANGE_UNITS_MAX = 1 << 12, LEVELS_MIN = 5, LEVELS_TRIED = 3 };

static uint64_t block_count(const struct plan *plan, uint64_t blocks) {
    return series_block_count(&plan->setup.tuning, plan->program.terms, plan->program.limbs,
                              blocks);
}

/* Keeps the cut in plan->setup.tuning if it beats the least time so far. */
static milu_status try_cut(struct plan *plan, double *least, uint64_t blocks, uint64_t levels) {
    struct plan trial = *plan;
    trial.setup.tuning.blocks = blocks;
    trial.setup.tuning.factor_levels = levels;
    TRY(plan_dry_run(&trial, &(uint64_t){0}));
    if (trial.setup.capacity <= plan->setup.capacity && trial.needs.model_seconds < *least) {
        *least = trial.needs.model_seconds;
        plan->setup.tuning = trial.setup.tuning;
    }
    return MILU_OK;
}

milu_status plan_cut_series(struct plan *plan) {
    if (!plan->program.terms.series || plan_is_surely_past(plan, plan->setup.capacity))
        return MILU_OK;
    /* Blocks that are saved end at the same terms on any device. */
    uint64_t blocks_min = plan->limits.scratch.count ? plan->setup.tuning.blocks : BLOCKS_MIN;
    uint64_t blocks_max =
        plan->limits.scratch.count ? plan->setup.tuning.blocks : SERIES_BLOCKS_MAX;
    double least = INFINITY;
    for (uint64_t blocks = blocks_min; blocks <= blocks_max; blocks++) {
        uint64_t count = block_count(plan, blocks);
        uint64_t highest = LEVELS_MIN;
        while (terms_units(plan->program.terms) / count >> highest > RANGE_UNITS_MAX)
            highest++;
        TRY(try_cut(plan, &least, blocks, 0));
        for (uint64_t levels = highest; levels < highest + LEVELS_TRIED; levels++)
            TRY(try_cut(plan, &least, blocks, levels));
    }
    return MILU_OK;
}

/* Long blocks need more memory, and would leave a run fewer checkpoints. */
static bool suits_host_blocks(const struct plan *plan) {
    return plan->program.terms.series && !plan->limits.tuning && !plan->limits.scratch.count &&
           plan->setup.capacity >= plan_useful_bytes(plan) &&
           block_count(plan, HOST_BLOCKS) <= HOST_BLOCKS;
}

milu_status plan_dry_run_on_host(struct plan *plan, uint64_t *host_bytes) {
    if (suits_host_blocks(plan)) {
        struct plan trial = *plan;
        trial.setup.tuning.blocks = HOST_BLOCKS;
        TRY(plan_dry_run(&trial, host_bytes));
        if (trial.setup.capacity <= plan->setup.capacity) {
            *plan = trial;
            return MILU_OK;
        }
    }
    return plan_dry_run(plan, host_bytes);
}
