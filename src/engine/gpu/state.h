/* What the parts of the GPU engine share. */
#ifndef MILU_ENGINE_GPU_STATE_H
#define MILU_ENGINE_GPU_STATE_H

#include "engine/gpu/gpu.h"
#include "engine/gpu/kernel/kernel.h"
#include "mul/gpu/bus.h"
#include "mul/gpu/product.h"

struct gpu {
    struct engine engine;
    struct gpu_tuning tuning;
    const struct queue_table *table;
    struct queue *queue; /* NULL when dry */

    struct bus bus;
    struct gpu_multiplier multiplier;
    char *spare; /* tuning.spare_bytes on the card, outside the arena */

    /* Digits that are still on the card, and where they are to go. */
    struct number *text;
    uint64_t text_digits;
    struct digit_stream stream;
};

static inline struct gpu *gpu_of(struct engine *engine) {
    return (struct gpu *)engine;
}

static inline uint64_t *gpu_limbs(const struct gpu *gpu, const struct number *number) {
    return (uint64_t *)(void *)(gpu->queue->memory + number->place);
}

static inline milu_status gpu_launch(struct gpu *gpu, unsigned kernel, uint64_t blocks,
                                     uint32_t shared_bytes, const union kernel_arguments *a) {
    return gpu->table->launch(gpu->queue, (struct launch){kernel, blocks, shared_bytes}, a);
}

/* Finds workspace, which holds until the arena is next asked. Leaves area->start NULL on a dry
 * engine. */
milu_status gpu_reserve(struct gpu *gpu, struct area *area, uint64_t bytes);

milu_status gpu_create(struct engine *engine, struct number *number);

#endif
