/* The inside of the disk engine. A dry one makes every decision that a live one does. */
#ifndef MILU_ENGINE_OUT_OF_CORE_STATE_H
#define MILU_ENGINE_OUT_OF_CORE_STATE_H

#include "engine/number.h"
#include "engine/out_of_core/out_of_core.h"
#include "engine/stream_numbers.h"

/* Where a number is: nowhere until it is written, and then in either place or in both. */
struct home {
    struct number *inner;
    struct blob *blob;
    uint64_t used; /* the call that last named it */
};

enum { LAYER_ANSWERS = 256 };

struct layer {
    struct engine engine;
    struct out_of_core_setup disk;
    struct store *store;
    struct engine_setup inner_setup;
    struct engine *inner; /* NULL while closed; a dry one only has numbers created and released */
    void *four_step_state;
    void *four_step_memory;
    bool tiled;
    uint64_t bulk_digits; /* of a live engine */

    uint64_t calls;
    struct home homes[ENGINE_NUMBERS_MAX];
    struct probe_answer {
        uint64_t digest, bytes;
    } answers[LAYER_ANSWERS];
};

extern const struct engine_table layer_table;

static inline struct home *layer_home(struct layer *layer, const struct number *number) {
    return &layer->homes[number - layer->engine.numbers];
}

static inline bool layer_pooled(const struct layer *layer) {
    return layer->store->setup.pool_bytes > 0;
}

/* probe.c: the bytes that a call takes of an empty inner engine, its numbers included. More than
 * the capacity means that it does not fit. */

uint64_t probe_multiply(struct layer *layer, const struct product_shape *shape);
uint64_t probe_sum_terms(struct layer *layer, struct term_range terms, struct common_factor factor,
                         bool with_p);
uint64_t probe_convert(struct layer *layer, uint64_t leaf_digits, unsigned level);

/* homes.c */

enum { LAYER_OPERANDS_MAX = RADIX_LEVELS_MAX + 1 };

/* Slices as the inner engine has them for one call. */
struct visit {
    struct slice slices[LAYER_OPERANDS_MAX];
    struct number *copies[LAYER_OPERANDS_MAX]; /* of parts of numbers that stay outside */
    unsigned count;
};

/* Makes room for a call that takes `bytes` in all, and brings in its operands. Slices of no number
 * pass through. The engine is of no more use after a failure, so only a success needs layer_leave.
 */
milu_status layer_enter(struct layer *layer, struct visit *visit, const struct slice *operands,
                        unsigned count, uint64_t bytes);

/* Returns the inner engine's status. */
milu_status layer_leave(struct layer *layer, struct visit *visit);

/* Gives a number its first place, with undefined limbs. */
milu_status layer_settle(struct layer *layer, struct number *number);

/* The slice in the store, to which its number is copied if need be. */
milu_status layer_view(struct layer *layer, struct view *view, struct slice slice, uint64_t shift);

/* Provides layer->four_step_memory. */
milu_status layer_lend(struct layer *layer);

/* multiply.c */

milu_status layer_multiply(struct engine *engine, struct number *const *results, uint64_t *below,
                           const struct slice *operands, const struct product_shape *shape);

/* For a job that probe_multiply admits. */
milu_status layer_multiply_inside(struct layer *layer, struct number *const *results,
                                  uint64_t *below, const struct slice *operands,
                                  const struct product_shape *shape);

/* grid.c: a job with one result, cut into products that the inner engine holds. */

/* The limbs of all the transforms that it takes; infinite if there would be too many pieces. */
double grid_cost(struct layer *layer, const struct product_shape *shape);

milu_status grid_multiply(struct layer *layer, struct number *result, uint64_t *below,
                          const struct slice *operands, const struct product_shape *shape);

#endif
