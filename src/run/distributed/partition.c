/* Who sums which terms, and who hands them to whom. */
#include <string.h>

#include "run/distributed/distributed.h"
#include "series/common_factor.h"

/* The last worker truncates and forms fewer P, so it gets through this much more than the others.
 * From the seconds in the tables of `milu-mpi digits` at 30m and 100m on two ranks. */
#define LAST_WORKER_BONUS 1.1

static uint64_t term_at(uint64_t unit) {
    return 1 + unit * TERM_UNIT;
}

/* Runs of like size take time in proportion to their limbs. */
static double cost_before(uint64_t unit) {
    struct sum_limbs limbs = terms_limbs((struct term_range){1, term_at(unit)});
    return (double)(limbs.of[SUM_T] + limbs.of[SUM_Q] + limbs.of[SUM_P]);
}

static uint64_t unit_at_cost(double cost, uint64_t least, uint64_t most) {
    while (least < most) {
        uint64_t middle = least + (most - least) / 2;
        if (cost_before(middle) < cost)
            least = middle + 1;
        else
            most = middle;
    }
    return least;
}

static double speed_of(const double *speeds, int worker, int workers) {
    return (speeds ? speeds[worker] : 1) * (worker == workers - 1 ? LAST_WORKER_BONUS : 1);
}

static void work_queue_terms(struct spread_share *shares, const double *speeds, int workers,
                             uint64_t units) {
    double total = 0, so_far = 0;
    for (int i = 0; i < workers; i++)
        total += speed_of(speeds, i, workers);
    uint64_t first = 0;
    for (int i = 0; i < workers; i++) {
        so_far += speed_of(speeds, i, workers);
        uint64_t most = units - (uint64_t)(workers - 1 - i);
        uint64_t last = i == workers - 1
                            ? units
                            : unit_at_cost(cost_before(units) * so_far / total, first + 1, most);
        shares[i].own = (struct term_range){term_at(first), term_at(last)};
        first = last;
    }
}

/* Bits that workers `low` up to `high` divide their exact sums by. */
static double removed_by(const struct spread_share *shares, int low, int high) {
    double bits = 0;
    for (int i = low; i < high; i++)
        bits += terms_removed_bits(shares[i].own, shares[i].factor);
    return bits;
}

static void link_tree(struct spread_share *shares, int low, int high) {
    if (high - low < 2)
        return;
    int middle = low + (high - low) / 2;
    link_tree(shares, low, middle);
    link_tree(shares, middle, high);
    struct spread_share *parent = &shares[low];
    shares[middle].parent = low;
    parent->child[parent->children] = middle;
    parent->child_removed[parent->children] = removed_by(shares, middle, high);
    parent->child_last[parent->children++] = shares[high - 1].own.last;
}

/* One block for each level, and then the last worker's part of the usual count. */
static void cut_blocks(struct spread_share *shares, int workers, const struct tuning *tuning) {
    struct spread_share *whole = &shares[0];
    for (int low = 0; low < workers - 1; low += (workers - low) / 2) {
        whole->block_removed[whole->blocks] = removed_by(shares, low, low + (workers - low) / 2);
        whole->edge[whole->blocks++] = shares[low].own.first;
    }
    struct term_range last = shares[workers - 1].own;
    uint64_t units = terms_units(last);
    uint64_t blocks = ceil_div(tuning->blocks, (uint64_t)workers);
    blocks = word_min(blocks, units / ceil_div(tuning->block_terms_min, TERM_UNIT));
    blocks = word_max(1, word_min(blocks, (uint64_t)(SERIES_BLOCKS_MAX - whole->blocks)));
    shares[workers - 1].factor = factor_choose(tuning, units / blocks, UINT64_MAX);
    for (uint64_t block = 0; block < blocks; block++) {
        struct term_range terms = {last.first + units * block / blocks * TERM_UNIT,
                                   last.first + units * (block + 1) / blocks * TERM_UNIT};
        whole->block_removed[whole->blocks] = terms_removed_bits(terms, shares[workers - 1].factor);
        whole->edge[whole->blocks++] = terms.first;
    }
    whole->edge[whole->blocks] = last.last;
}

void spread_divide(struct spread_share *shares, const struct run *run, const double *speeds,
                   int workers) {
    uint64_t units = series_units(run);
    int busy = (int)word_min(word_min((uint64_t)workers, SPREAD_WORKERS_MAX), units);
    for (int i = 0; i < workers; i++)
        shares[i] = (struct spread_share){.worker = i, .limbs = run->limbs, .parent = -1};
    work_queue_terms(shares, speeds, busy, units);
    struct tuning tuning = run->engine->setup.tuning;
    if (run->request->scratch)
        tuning.factor_levels = 0;
    for (int i = 0; i < busy - 1; i++)
        shares[i].factor = factor_choose(&tuning, terms_units(shares[i].own), UINT64_MAX);
    link_tree(shares, 0, busy);
    cut_blocks(shares, busy, &tuning);
    for (int i = 1; i < busy; i++) {
        shares[i].blocks = shares[0].blocks;
        memcpy(shares[i].edge, shares[0].edge, sizeof shares[i].edge);
        memcpy(shares[i].block_removed, shares[0].block_removed, sizeof shares[i].block_removed);
    }
}
