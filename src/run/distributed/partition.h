/* Who sums which terms of a series, and who hands them to whom.
 *
 * Each worker sums a run of terms, and the sums merge up a binary tree to worker 0:
 *
 *     0 <---------------- 2             A node on the right edge reaches the end of the series, so
 *     0 <----- 1          2 <----- 3    it is a tail, cut to the precision that still matters. Any
 *     T Q P    T Q P      T Q P    U V  other is an exact sum of at most half of the workers.
 *
 * No size depends on a value, so both ends of a link know every size. */
#ifndef MILU_RUN_DISTRIBUTED_PARTITION_H
#define MILU_RUN_DISTRIBUTED_PARTITION_H

#include "run/run.h"

/* Each level of the tree is a fold, so workers past this many get no terms. */
enum { PARTITION_DEPTH_MAX = TAIL_FOLDS_MAX - 1, PARTITION_WORKERS_MAX = 1 << PARTITION_DEPTH_MAX };

/* All that one worker needs to know. Plain data. */
struct partition {
    int worker;
    int parent; /* -1 for worker 0, and for one with nothing to do */
    struct series series;
    uint64_t precision;          /* n */
    uint64_t first, last;        /* its own terms; none for a worker with nothing to do */
    struct common_factor factor; /* of its own terms or blocks, without the inverse */
    bool unchecked;              /* as worker 0 was asked */
    bool injects_fault;          /* FAULT_BLOCK */

    int children; /* nearest first; each one's terms follow those of the one before */
    struct partition_child {
        int worker;
        uint64_t last;
        double removed; /* bits of common factors, if it sends exact sums */
    } child[PARTITION_DEPTH_MAX];

    int blocks; /* that the whole series is folded from; block i starts at term edge[i] */
    uint64_t edge[TAIL_FOLDS_MAX + 1];
    double block_removed[TAIL_FOLDS_MAX];
};

/* Gives each worker a partition with nothing to do. */
void partitions_init(struct partition *partitions, int workers);

/* Cuts the terms into a partition for each worker, with costs in proportion to `speeds`, which may
 * be NULL. If the run is to inject FAULT_BLOCK, the last worker with terms takes that over. */
void partitions_make(struct partition *partitions, int workers, const double *speeds,
                     struct run *run, struct term_range terms);

/* Terms of the partition's own copy of the series. */
static inline struct term_range partition_terms(const struct partition *partition, uint64_t first,
                                                uint64_t last) {
    return (struct term_range){&partition->series, first, last};
}

static inline struct term_range partition_own_terms(const struct partition *partition) {
    return partition_terms(partition, partition->first, partition->last);
}

/* Where the worker's sum ends once it has taken in so many of its children. */
static inline uint64_t partition_last(const struct partition *partition, int children) {
    return children ? partition->child[children - 1].last : partition->last;
}

static inline bool partition_reaches_end(const struct partition *partition, uint64_t last) {
    return last == partition->edge[partition->blocks];
}

/* The tail from the first block that starts at or after a term. */
struct tail_size partition_tail_size(const struct partition *partition, uint64_t first);

/* A node of the tree: a tail if it reaches the end of the series, and exact sums otherwise. */
struct partial_sum {
    bool is_tail;
    struct series_tail tail;
    struct pqt exact;
};

static inline struct term_range partial_sum_terms(const struct partial_sum *sum) {
    return sum->is_tail ? sum->tail.size.terms : sum->exact.terms;
}

/* Its numbers, with their names in a checkpoint and the limbs that they have. */
struct partial_numbers {
    unsigned count;
    struct checked *number[PQT_PARTS];
    const char *name[PQT_PARTS];
    uint64_t limbs[PQT_PARTS];
};

/* The node for these terms, without its numbers. `removed` is for exact sums. */
struct partial_sum partial_sum_of(const struct partition *partition, uint64_t first, uint64_t last,
                                  double removed);

struct partial_numbers partial_sum_numbers(struct partial_sum *sum);

#endif
