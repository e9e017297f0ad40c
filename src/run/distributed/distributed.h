/* The series over several workers, be they MPI ranks or threads with a card each.
 *
 * Each worker sums a run of terms, and the sums merge up a binary tree to worker 0:
 *
 *     0 <---------------- 2             A node on the right edge reaches the end of the series, so
 *     0 <----- 1          2 <----- 3    it is a tail, cut to the precision that still matters. Any
 *     T Q P    T Q P      T Q P    U V  other is an exact sum of at most half of the workers.
 *
 * No size depends on a value, so both ends of a link know every size, and only limbs travel. */
#ifndef MILU_RUN_DISTRIBUTED_DISTRIBUTED_H
#define MILU_RUN_DISTRIBUTED_DISTRIBUTED_H

#include <stddef.h>

#include "run/plan/plan.h"
#include "series/sum.h"

/* Each level of the tree is a fold, so workers past this many get no terms. */
enum { SPREAD_DEPTH_MAX = SERIES_BLOCKS_MAX - 1, SPREAD_WORKERS_MAX = 1 << SPREAD_DEPTH_MAX };

/* Messages between two workers arrive in order. A call may block, must end if either worker is
 * cancelled, and sets the context's message when it fails. */
struct spread_link {
    milu_status (*send)(void *self, int to, const void *data, size_t bytes);
    milu_status (*receive)(void *self, int from, void *data, size_t bytes);
    void *self;
};

/* All that one worker needs to know. Plain data. */
struct spread_share {
    int worker;
    uint64_t limbs;              /* of the run */
    struct term_range own;       /* empty for a worker with nothing to do */
    struct common_factor factor; /* of its own terms or blocks, without the inverse */
    int parent;                  /* -1 for worker 0 */

    int children; /* nearest first; each one's terms follow those of the one before */
    int child[SPREAD_DEPTH_MAX];
    uint64_t child_last[SPREAD_DEPTH_MAX];
    double child_removed[SPREAD_DEPTH_MAX]; /* bits of common factors, if it sends exact sums */

    int blocks; /* that the whole series is folded from; block i starts at term edge[i] */
    uint64_t edge[SERIES_BLOCKS_MAX + 1];
    double block_removed[SERIES_BLOCKS_MAX];
};

/* A worker, for the length of one series. */
struct spread_worker {
    struct spread_share share;
    struct spread_link link;
    /* Gives the caps on memory and the tuning. With a scratch folder, the worker keeps checkpoints
     * of its own terms until spread_journal_forget. */
    const struct digits_request *request;

    /* Set to the terms that no checkpoint spared it, and their time without merging and waiting. */
    struct spread_effort {
        uint64_t terms;
        double seconds;
    } effort;
};

/* A node of the tree: a tail if it reaches the end of the series, and exact sums otherwise. */
struct spread_node {
    struct term_range terms;
    struct number *sums[SUM_PARTS];
    double removed; /* log2 of what the sums are divided by */
    struct series_tail tail;
};

/* Cuts the run's series into a share for each worker, with costs in proportion to `speeds`, which
 * may be NULL. Reads only run->limbs, the tuning of run->engine, and whether run->request has a
 * scratch folder: the workers' checkpoints keep the common factors. */
void spread_divide(struct spread_share *shares, const struct run *run, const double *speeds,
                   int workers);

/* The worker's own terms, merged with those of its children. For worker 0 its tail is that of
 * series_sum. On a dry engine it does not use the link. A failure stays in the engine's status. */
struct spread_node spread_sum(struct spread_worker *worker, struct run *run);

/* Sizes an engine for any other worker, on the context's device. Fills plan->needs even if they are
 * too much. */
milu_status spread_plan(struct context *context, struct plan *plan, struct spread_worker *worker);

/* Any other worker: plans, opens an engine, calls `opened` unless it is NULL, does its share and
 * sends it on. */
milu_status spread_help(struct context *context, struct spread_worker *worker,
                        void (*opened)(void *self), void *self);

static inline bool spread_reaches_end(const struct spread_share *share, uint64_t last) {
    return last == share->edge[share->blocks];
}

/* What the tail from the first block at or after a term will be like. */
struct spread_tail_shape {
    uint64_t first, u_limbs, v_limbs;
    double v_bits;
} spread_tail_shape(const struct spread_share *share, uint64_t first);

/* A number of any size, in pieces of SPREAD_PIECE_LIMBS. A failure stays in the engine's status. */
enum { SPREAD_PIECE_LIMBS = 1 << 18 };
void spread_send(struct engine *engine, const struct spread_link *link, int to,
                 struct number *number);
struct number *spread_receive(struct engine *engine, const struct spread_link *link, int from,
                              uint64_t limbs);

#endif
