/* Chooses how to run a job: which results share one convolution, and which are cut into pieces. */
#ifndef MILU_MUL_CPU_MUL_GROUPED_H
#define MILU_MUL_CPU_MUL_GROUPED_H

#include "mul/cpu/mul_single.h"

struct cost mul_grouped_cost(const struct product_shape *shape, struct budget budget);
void mul_grouped(const struct multiplier *multiplier, const struct job *job,
                 const struct job_call *call);

#endif
