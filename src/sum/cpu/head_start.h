/* The first units of a sum, added by helper threads whenever another computation leaves them idle.
 * What they have done by the time that the sum is needed has then cost nothing. */
#ifndef MILU_SUM_CPU_HEAD_START_H
#define MILU_SUM_CPU_HEAD_START_H

#include "base/thread_pool.h"
#include "sum/sum.h"

/* The sum of a job's units from 0 up to but not including `units`. */
struct sum_prefix {
    struct accumulator sum;
    uint64_t units;
};

/* Zeros stand for one that has not begun. The members are head_start.c's. */
struct head_start {
    const struct context *context;
    struct sum_job job;
    struct idle_work idle;
    struct share *shares; /* one for each helper */
    uint64_t next;        /* the first unit that no helper has taken */
};

/* For a job of SUM_BELLARD. Does nothing without helpers, or without memory for their sums. */
void head_start_begin(struct head_start *head, const struct context *context,
                      const struct sum_job *job);

/* Stops the helpers, and returns what they have done. Leaves `head` as one that has not begun. */
struct sum_prefix head_start_end(struct head_start *head);

#endif
