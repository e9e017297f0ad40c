/* The whole product of a long operand and a much shorter one. A transform costs more per limb as it
 * grows, so the long operand is cut into blocks, and the short one is transformed once for all. */
#ifndef MILU_MUL_CPU_MUL_UNBALANCED_H
#define MILU_MUL_CPU_MUL_UNBALANCED_H

#include "mul/cpu/multiplier.h"

/* Whether the shape is a product_plain whose first operand is long by tuning.unbalanced_ratio. */
bool mul_unbalanced_applies(const struct multiplier *multiplier, const struct product_shape *shape);

/* These stand in for multiplier_workspace and multiplier_run. The job may not `add`. */
uint64_t mul_unbalanced_workspace(const struct multiplier *multiplier,
                                  const struct product_shape *shape, int threads,
                                  uint64_t bytes_available);
void mul_unbalanced(const struct multiplier *multiplier, const struct job *job,
                    struct workspace workspace, int threads);

#endif
