/* Batches of products of one shape, on the card. */
#ifndef MILU_MUL_GPU_PRODUCT_H
#define MILU_MUL_GPU_PRODUCT_H

#include "mul/gpu/multiplier.h"

/* Card memory that a call may overwrite. It starts on a multiple of AREA_ALIGNMENT. */
struct area {
    char *start;
    uint64_t bytes;
};

enum { AREA_ALIGNMENT = 256 };

/* What area_take uses up. */
static inline uint64_t area_bytes(uint64_t bytes) {
    return word_round_up(bytes, AREA_ALIGNMENT);
}

/* Takes bytes off the front. */
static inline void *area_take(struct area *area, uint64_t bytes) {
    char *taken = area->start;
    area->start += area_bytes(bytes);
    area->bytes -= area_bytes(bytes);
    return taken;
}

/* Item i of the batch is `stride` limbs after item i - 1. */
struct strided {
    uint64_t *limbs;
    uint64_t stride;
};

/* With more than one item, exact results must start at limb 0 and fit their windows. A wrapped
 * window that starts there need not fit, and is still exact. */
struct gpu_job {
    struct product_shape shape;
    uint64_t batch;
    struct strided operand[PRODUCT_OPERANDS_MAX];
    struct strided result[PRODUCT_RESULTS_MAX];
    uint64_t *below; /* for PRODUCT_CHECKED: receives the gpu_window_first limbs below the window */
};

/* The first limb of a result's window. One that lies wholly above the sum is moved down to its top,
 * where the limbs are zero too. */
static inline uint64_t gpu_window_first(const struct product_shape *shape, unsigned result) {
    return word_min(shape->result[result].first, product_span(shape, result) + 1);
}

struct gpu_product_needs {
    uint64_t bytes; /* of workspace */
    double seconds; /* by the model of layout_seconds */
};

/* For jobs that run one after the other. */
static inline void gpu_product_needs_add(struct gpu_product_needs *needs,
                                         struct gpu_product_needs more) {
    *needs = (struct gpu_product_needs){word_max(needs->bytes, more.bytes),
                                        needs->seconds + more.seconds};
}

/* Those of the fastest method that fits in `bytes_available` bytes, or of the leanest if none does.
 */
struct gpu_product_needs gpu_product_needs(const struct gpu_multiplier *multiplier,
                                           const struct product_shape *shape, uint64_t batch,
                                           uint64_t bytes_available);

/* Queues the method that gpu_product_needs picks for this area, which must fit. */
milu_status gpu_product(const struct gpu_multiplier *multiplier, const struct gpu_job *job,
                        struct area area);

#endif
