/* Queues the passes of a batch of products by transforms. */
#ifndef MILU_MUL_GPU_NTT_H
#define MILU_MUL_GPU_NTT_H

#include "mul/gpu/layout.h"
#include "mul/gpu/product.h"

struct gpu_ntt_plan {
    struct layout layout;
    uint64_t batch; /* most items */
    bool lean;      /* one prime at a time, so that only the results need a plane for each */
};

/* The workspace for the planes. The carries take crt_carry_bytes more. */
uint64_t gpu_ntt_bytes(const struct product_shape *shape, const struct gpu_ntt_plan *plan);

/* Whether the card's shared memory holds the job's operands at once. It holds any five. */
bool gpu_ntt_fits(const struct gpu_multiplier *multiplier, const struct product_shape *shape,
                  struct layout layout);

milu_status gpu_ntt_multiply(const struct gpu_multiplier *multiplier, const struct gpu_job *job,
                             const struct gpu_ntt_plan *plan, struct area area);

/* The job's operands as kernels take them. */
void gpu_job_sources(struct source *sources, const struct gpu_job *job);

#endif
