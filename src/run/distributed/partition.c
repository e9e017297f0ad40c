#include "run/distributed/partition.h"

#include <string.h>

#include "series/common_factor.h"
#include "series/sum.h"

/* The last worker truncates and forms fewer P, so it gets through this much more than the others.
 * From the seconds in the tables of `milu-mpi digits` at 30m and 100m on two ranks. */
#define LAST_WORKER_BONUS 1.1

static uint64_t term_at(uint64_t unit) {
    return 1 + unit * TERM_UNIT;
}

/* Runs of like size take time in proportion to their limbs. */
static double cost_before(const struct series *series, uint64_t unit) {
    struct pqt_limbs limbs = terms_limbs((struct term_range){series, 1, term_at(unit)});
    return (double)(limbs.of[PQT_T] + limbs.of[PQT_Q] + limbs.of[PQT_P]);
}

static uint64_t unit_at_cost(const struct series *series, double cost, uint64_t least,
                             uint64_t most) {
    while (least < most) {
        uint64_t middle = least + (most - least) / 2;
        if (cost_before(series, middle) < cost)
            least = middle + 1;
        else
            most = middle;
    }
    return least;
}

static double speed_of(const double *speeds, int worker, int workers) {
    return (speeds ? speeds[worker] : 1) * (worker == workers - 1 ? LAST_WORKER_BONUS : 1);
}

static void assign_terms(struct partition *partitions, int workers, const double *speeds,
                         struct term_range terms) {
    double total = 0, so_far = 0;
    for (int i = 0; i < workers; i++)
        total += speed_of(speeds, i, workers);
    uint64_t first = 0, units = terms_units(terms);
    for (int i = 0; i < workers; i++) {
        so_far += speed_of(speeds, i, workers);
        double cost = cost_before(terms.series, units) * so_far / total;
        uint64_t most = units - (uint64_t)(workers - 1 - i);
        uint64_t last =
            i == workers - 1 ? units : unit_at_cost(terms.series, cost, first + 1, most);
        partitions[i].series = *terms.series;
        partitions[i].first = term_at(first);
        partitions[i].last = term_at(last);
        first = last;
    }
}

/* Bits that workers `low` up to `high` divide their exact sums by. */
static double removed_by(const struct partition *partitions, int low, int high) {
    double bits = 0;
    for (int i = low; i < high; i++)
        bits += terms_removed_bits(partition_own_terms(&partitions[i]), partitions[i].factor);
    return bits;
}

static void link_tree(struct partition *partitions, int low, int high) {
    if (high - low < 2)
        return;
    int middle = low + (high - low) / 2;
    link_tree(partitions, low, middle);
    link_tree(partitions, middle, high);
    partitions[middle].parent = low;
    partitions[low].child[partitions[low].children++] = (struct partition_child){
        middle, partitions[high - 1].last, removed_by(partitions, middle, high)};
}

/* One block for each level, and then the last worker's part of the usual count. They go into the
 * first partition. */
static void cut_blocks(struct partition *partitions, int workers, const struct tuning *tuning) {
    struct partition *whole = &partitions[0], *last = &partitions[workers - 1];
    for (int low = 0; low < workers - 1; low += (workers - low) / 2) {
        whole->block_removed[whole->blocks] =
            removed_by(partitions, low, low + (workers - low) / 2);
        whole->edge[whole->blocks++] = partitions[low].first;
    }
    uint64_t most = word_min(ceil_div(tuning->blocks, (uint64_t)workers),
                             (uint64_t)(TAIL_FOLDS_MAX - whole->blocks));
    struct series_blocks blocks = series_cut(tuning, partition_own_terms(last), most, UINT64_MAX);
    last->factor = blocks.factor;
    for (uint64_t index = 0; index < blocks.count; index++) {
        struct term_range block = terms_part(blocks.terms, index, blocks.count);
        whole->block_removed[whole->blocks] = terms_removed_bits(block, blocks.factor);
        whole->edge[whole->blocks++] = block.first;
    }
    whole->edge[whole->blocks] = last->last;
}

void partitions_init(struct partition *partitions, int workers) {
    for (int i = 0; i < workers; i++)
        partitions[i] = (struct partition){.worker = i, .parent = -1};
}

void partitions_make(struct partition *partitions, int workers, const double *speeds,
                     struct run *run, struct term_range terms) {
    int busy =
        (int)word_min(word_min((uint64_t)workers, PARTITION_WORKERS_MAX), terms_units(terms));
    partitions_init(partitions, workers);
    assign_terms(partitions, busy, speeds, terms);
    struct tuning tuning = run->checker.engine->setup.tuning;
    if (run->request->limits.scratch) /* the workers' checkpoints keep the common factors */
        tuning.factor_levels = 0;
    for (int i = 0; i < busy - 1; i++)
        partitions[i].factor =
            factor_choose(&tuning, partition_own_terms(&partitions[i]), UINT64_MAX);
    link_tree(partitions, 0, busy);
    cut_blocks(partitions, busy, &tuning);
    for (struct partition *each = partitions; each < partitions + busy; each++) {
        each->precision = run->limbs;
        each->unchecked = run->request->unchecked;
        each->blocks = partitions->blocks;
        memmove(each->edge, partitions->edge, sizeof each->edge);
        memmove(each->block_removed, partitions->block_removed, sizeof each->block_removed);
    }
    if (busy > 1)
        partitions[busy - 1].injects_fault = checker_injects(&run->checker, FAULT_BLOCK);
}

struct tail_size partition_tail_size(const struct partition *partition, uint64_t first) {
    const uint64_t *edge = partition->edge;
    struct tail_size size =
        tail_empty(partition_terms(partition, 1, edge[partition->blocks]), partition->precision)
            .size;
    for (int block = partition->blocks; block-- > 0 && edge[block] >= first;)
        size = tail_size_folded(partition_terms(partition, edge[block], edge[block + 1]),
                                partition->block_removed[block], size);
    return size;
}

struct partial_sum partial_sum_of(const struct partition *partition, uint64_t first, uint64_t last,
                                  double removed) {
    if (partition_reaches_end(partition, last))
        return (struct partial_sum){.is_tail = true,
                                    .tail.size = partition_tail_size(partition, first)};
    return (struct partial_sum){
        .exact = {.terms = partition_terms(partition, first, last), .removed = removed}};
}

struct partial_numbers partial_sum_numbers(struct partial_sum *sum) {
    if (sum->is_tail) {
        uint64_t limbs = tail_limbs(sum->tail.size);
        return (struct partial_numbers){
            2, {&sum->tail.u, &sum->tail.v}, {"u", "v"}, {limbs + 1, limbs}};
    }
    struct partial_numbers numbers = {.count = PQT_PARTS,
                                      .name = {[PQT_T] = "t", [PQT_Q] = "q", [PQT_P] = "p"}};
    struct pqt_limbs limbs = terms_limbs_less(sum->exact.terms, sum->exact.removed);
    for (unsigned part = 0; part < PQT_PARTS; part++) {
        numbers.number[part] = &sum->exact.of[part];
        numbers.limbs[part] = limbs.of[part];
    }
    return numbers;
}
