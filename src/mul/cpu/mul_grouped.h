/* A job that is short of memory. Finds the cheapest way to put its results into groups, each of
 * which shares one convolution. A result on its own may also be a blocked product. */
#ifndef MILU_MUL_CPU_MUL_GROUPED_H
#define MILU_MUL_CPU_MUL_GROUPED_H

#include "mul/cpu/mul_single.h"

struct cost mul_grouped_cost(const struct product_shape *shape, struct budget budget);
void mul_grouped(const struct multiplier *multiplier, const struct job *job,
                 const struct job_call *call);

#endif
