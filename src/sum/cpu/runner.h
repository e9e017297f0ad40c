/* The CPU runner: threads take slices of a range, and a formula's kernel sums each slice. */
#ifndef MILU_SUM_CPU_RUNNER_H
#define MILU_SUM_CPU_RUNNER_H

#include "sum/sum.h"

milu_status sum_range_cpu(struct context *context, struct accumulator *sum,
                          const struct sum_job *job, uint64_t first, uint64_t last);

#endif
