/* Queues the passes of a batch of products by transforms. */
#ifndef MILU_MUL_GPU_NTT_H
#define MILU_MUL_GPU_NTT_H

#include "mul/gpu/layout.h"
#include "mul/gpu/product.h"

struct transform_plan {
    struct layout layout;
    uint64_t batch; /* most items */
    bool lean;      /* one prime at a time, so that only the results need a plane for each */
};

/* The planes. Settling takes settle_product_bytes more. */
uint64_t transform_bytes(const struct product_shape *shape, const struct transform_plan *plan);

/* Whether the card's shared memory holds the job's operands at once. It holds any five. */
bool transform_fits(const struct gpu_multiplier *multiplier, const struct product_shape *shape,
                    struct layout layout);

milu_status transform_multiply(const struct gpu_multiplier *multiplier, const struct gpu_job *job,
                               const struct transform_plan *plan, struct area area);

/* The job's operands as kernels take them. */
void transform_sources(struct source *sources, const struct gpu_job *job);

#endif
