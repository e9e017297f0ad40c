#ifndef MILU_SUM_CUDA_KERNELS_H
#define MILU_SUM_CUDA_KERNELS_H

#include <stdbool.h>

#include "base/cuda/lookup.h"
#include "sum/formula/formula.h"

/* A kernel that is good for any block size. It takes (uint64_t *columns, struct
 * launch_job job), and adds bits 32 i to 32 i + 31 of every thread's sum to columns[i]. */
CUDA_LOOKUP sum_cuda_kernel(enum sum_formula formula, bool fast_doubles);

#endif
