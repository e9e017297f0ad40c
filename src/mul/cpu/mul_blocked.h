/* A job with one result as a sum of smaller products, for when a whole transform does not fit. */
#ifndef MILU_MUL_CPU_MUL_BLOCKED_H
#define MILU_MUL_CPU_MUL_BLOCKED_H

#include "mul/cpu/mul_single.h"

struct cost mul_blocked_cost(const struct product_shape *shape, struct budget budget);
void mul_blocked(const struct multiplier *multiplier, const struct job *job,
                 const struct job_call *call);

#endif
