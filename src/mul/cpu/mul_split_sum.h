/* A job in which one result is a sum of two products, as two jobs: one for each of those products,
 * with the other results that share a factor with it. A merge of the series then takes ten
 * transforms for nine, but they are shorter, and need two arrays at a time and not four. */
#ifndef MILU_MUL_CPU_MUL_SPLIT_SUM_H
#define MILU_MUL_CPU_MUL_SPLIT_SUM_H

#include "mul/cpu/job.h"

/* Whether only result 0 is a sum, and its window is the sum of its products' windows. */
bool mul_split_sum_applies(const struct product_shape *shape);

/* Makes job 0 or 1 of the two. The second adds to what the first wrote. For sizing, `job` may have
 * a shape and no pointers. */
void mul_split_sum_half(struct job *half, const struct job *job, unsigned index);

#endif
