/* What products on a card run with: a queue, thresholds, and the tables of the primes. */
#ifndef MILU_MUL_GPU_MULTIPLIER_H
#define MILU_MUL_GPU_MULTIPLIER_H

#include "mul/gpu/kernel/products.h"
#include "mul/gpu/layout.h"
#include "mul/gpu/queue.h"

struct gpu_multiplier {
    struct context *context;
    struct gpu_mul_tuning tuning;
    struct crt crt[PRIMES_MAX - PRIMES_MIN + 1]; /* by count of primes; for an NTT of no levels */
    uint32_t twiddle_count;                      /* for each prime */

    /* Set by gpu_multiplier_load, and owned by its caller */
    const struct queue_table *table;
    struct queue *queue;
    struct factor *twiddles;
};

/* For jobs whose cyclic_length is at most `limbs`. Sizes can be asked for at once; running a job
 * needs gpu_multiplier_load. */
void gpu_multiplier_init(struct gpu_multiplier *multiplier, struct context *context,
                         const struct gpu_mul_tuning *tuning, uint64_t limbs);

/* The card memory that the twiddles of such a multiplier take. */
uint64_t gpu_multiplier_table_bytes(const struct gpu_mul_tuning *tuning, uint64_t limbs);

/* Queues the kernels that fill that memory. */
milu_status gpu_multiplier_load(struct gpu_multiplier *multiplier, const struct queue_table *table,
                                struct queue *queue, void *twiddles);

/* Whether it has the twiddles for a transform of so many levels. */
static inline bool gpu_multiplier_has_levels(const struct gpu_multiplier *multiplier,
                                             unsigned order) {
    return 1U << order <= 2 * multiplier->twiddle_count;
}

/* The constants for results of an NTT of `order` levels. */
struct crt gpu_multiplier_crt(const struct gpu_multiplier *multiplier, unsigned primes,
                              unsigned order);

static inline milu_status gpu_multiplier_launch(const struct gpu_multiplier *multiplier,
                                                unsigned kernel, uint64_t blocks,
                                                uint32_t shared_bytes,
                                                const union product_arguments *arguments) {
    return multiplier->table->launch(multiplier->queue,
                                     (struct launch){kernel, blocks, shared_bytes},
                                     (const union kernel_arguments *)arguments);
}

#endif
