/* What the parts of the GPU engine share. */
#ifndef MILU_ENGINE_GPU_STATE_H
#define MILU_ENGINE_GPU_STATE_H

#include "engine/gpu/gpu.h"
#include "engine/gpu/kernel/kernel.h"

struct gpu {
    struct engine engine;
    struct gpu_tuning tuning;
    const struct queue_table *table;
    struct queue *queue; /* NULL when dry */

    char *spare;
    struct factor *twiddles;
    uint32_t twiddle_count;                      /* for each prime */
    struct crt crt[PRIMES_MAX - PRIMES_MIN + 1]; /* scaled for a transform of no levels */

    /* Digits that are still on the card, and where they are to go. */
    struct number *text;
    uint64_t text_digits;
    struct digit_stream stream;
};

/* Free card memory, until the arena is next asked. */
struct area {
    char *start;
    uint64_t bytes;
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

/* Leaves area->start NULL on a dry engine. */
milu_status gpu_reserve(struct gpu *gpu, struct area *area, uint64_t bytes);

/* Takes bytes off the front. area_bytes is what that uses up. */
void *area_take(struct area *area, uint64_t bytes);
uint64_t area_bytes(uint64_t bytes);

milu_status gpu_create(struct engine *engine, struct number *number);

#endif
