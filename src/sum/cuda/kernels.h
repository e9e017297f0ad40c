/* What kernels.cu and the C code that launches its kernels agree on. */
#ifndef MILU_SUM_CUDA_KERNELS_H
#define MILU_SUM_CUDA_KERNELS_H

#include <assert.h>

#include "sum/launch_job.h"

/* Each kernel is good for any block size. It takes (uint64_t *columns, struct launch_job job), and
 * adds bits 32 i to 32 i + 31 of every thread's sum to columns[i]. */
extern struct cuda_image sum_image;

static_assert(sizeof(struct launch_job) == 80, "nvcc and every system's C must agree on this");

#endif
