/* The CPU runner: threads take slices of a range, and a formula's kernel sums each slice. */
#ifndef MILU_SUM_CPU_RUNNER_H
#define MILU_SUM_CPU_RUNNER_H

#include "sum/sum.h"

/* Adds units first to last - 1, at most a slice of them. */
typedef void sum_adder(struct accumulator *sum, const struct sum_job *job, uint64_t first,
                       uint64_t last);

struct sum_kernel {
    sum_adder *add;
    uint64_t slice; /* long enough to repay a thread's start, short enough to cancel promptly */
};

milu_status sum_range_cpu(struct context *context, struct accumulator *sum,
                          const struct sum_job *job, uint64_t first, uint64_t last);

#endif
