/* The engine that keeps its numbers on a card, over any queue. cuda/cuda.h opens it on CUDA. */
#ifndef MILU_ENGINE_GPU_GPU_H
#define MILU_ENGINE_GPU_GPU_H

#include "engine/engine.h"
#include "mul/gpu/layout.h"
#include "mul/gpu/queue.h"

/* Kernels index the limbs of a number in 32 bits. */
#define GPU_LIMBS_MAX (UINT64_C(1) << 31)

/* Tests lower these so that small inputs walk the large paths. */
struct gpu_tuning {
    struct gpu_mul_tuning mul;
    uint64_t leaf_pairs; /* pairs of terms that one thread sums; 1 to 12 */
    uint64_t bulk_terms, bulk_digits, leaf_digits;
    uint64_t slot_bytes;  /* of each pinned buffer */
    uint64_t spare_bytes; /* for moving a number by less than its length; 8 KiB or more */
    uint64_t
        pin_bytes; /* in one call, since drivers limit that; 0 leaves all to the staging ring */
};

struct gpu_tuning gpu_tuning_default(void);

/* Card memory that the engine takes beside its capacity. */
uint64_t gpu_overhead_bytes(const struct engine_setup *setup, const struct gpu_tuning *tuning);

/* A dry engine never touches the queue's table. */
milu_status gpu_engine_open(struct engine **engine, const struct engine_setup *setup,
                            const struct queue_table *table, const struct gpu_tuning *tuning);

#endif
