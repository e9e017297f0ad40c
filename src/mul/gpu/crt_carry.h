/* Queues the kernels of kernel/settle.h. */
#ifndef MILU_MUL_GPU_CRT_CARRY_H
#define MILU_MUL_GPU_CRT_CARRY_H

#include "mul/gpu/product.h"

uint64_t settle_product_bytes(const struct product_shape *shape, uint64_t batch);

/* The caller has filled a->settle.from. */
milu_status settle_product(struct gpu *gpu, union kernel_arguments *a, enum settle_from from,
                           const struct gpu_job *job, struct area area);

/* The engine's `combine`. */
milu_status settle_combine(struct engine *engine, struct number *result, struct addend a,
                           struct addend b, bool subtract);

#endif
