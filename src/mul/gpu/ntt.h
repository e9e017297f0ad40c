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

/* The shared memory that holds the job's operands at once. Every card has enough for any five. */
uint32_t gpu_ntt_shared_bytes(const struct product_shape *shape, struct layout layout);

milu_status gpu_ntt_multiply(const struct gpu_multiplier *multiplier, const struct gpu_job *job,
                             const struct gpu_ntt_plan *plan, struct area area);

/* The job's operands as kernels take them. */
void gpu_job_sources(struct source *sources, const struct gpu_job *job);

/* The parts of gpu_ntt_multiply, for a four-step product. */

/* For one item and one prime at a time. The sources, planes and windows are left to fill in. */
union product_arguments gpu_ntt_arguments(const struct gpu_multiplier *multiplier,
                                          struct layout layout, unsigned operands,
                                          unsigned results);

/* All the passes over columns: forward from the limbs or from the planes, or backward. */
milu_status gpu_ntt_columns(const struct gpu_multiplier *multiplier, union product_arguments *a,
                            struct layout layout, enum column_pass first_pass);

/* Forward, the products, and backward. */
milu_status gpu_ntt_convolve(const struct gpu_multiplier *multiplier, union product_arguments *a,
                             struct layout layout, enum column_pass first_pass);

#endif
