/* One worker's part of a series that MPI ranks share, or threads with a card each. */
#ifndef MILU_RUN_DISTRIBUTED_WORKER_H
#define MILU_RUN_DISTRIBUTED_WORKER_H

#include "run/distributed/link.h"

/* A worker, for the length of one series. */
struct distributed_worker {
    struct partition partition;
    struct link link;
    /* Gives the job and the limits. With a scratch folder, the worker keeps checkpoints
     * of its own terms until rank_journal_forget. */
    const struct digits_request *request;

    /* Set to the terms that no checkpoint spared it, and their time without merging and waiting. */
    struct distributed_effort {
        uint64_t terms;
        double seconds;
    } effort;
};

/* For worker 0: tail(1), from its own terms and those of its children, in the run's workplace. It
 * takes an empty tail. Returns the engine's status, and leaves a failed check in
 * the run's checker. */
milu_status distributed_lead(struct distributed_worker *worker, struct run *run,
                             struct series_tail *tail);

/* For any other worker: the same for its subtree, which it sends to its parent. */
milu_status distributed_contribute(struct distributed_worker *worker,
                                   const struct workplace *workplace);

/* Sizes an engine for that, on the context's device. Fills plan->needs even after a refusal. */
milu_status distributed_plan(struct context *context, struct plan *plan,
                             const struct distributed_worker *worker);

/* Plans, opens an engine, calls `opened` unless it is NULL, and contributes. */
milu_status distributed_help(struct context *context, struct distributed_worker *worker,
                             void (*opened)(void *self), void *self);

#endif
