/* Jobs with short operands, by GMP. At these sizes it allocates nothing. */
#ifndef MILU_MUL_CPU_BASECASE_H
#define MILU_MUL_CPU_BASECASE_H

#include "mul/cpu/job.h"

/* The whole product, with either operand the longer. */
void basecase_product(uint64_t *product, const uint64_t *a, uint64_t a_limbs, const uint64_t *b,
                      uint64_t b_limbs);

uint64_t basecase_workspace(const struct product_shape *shape);
void basecase_multiply(const struct job *job, struct workspace workspace);

#endif
