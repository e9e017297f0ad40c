/* What the parts of the out-of-core engine share. A dry engine makes every decision that a live one
 * does, so it counts the same traffic and disk space. */
#ifndef MILU_ENGINE_OUT_OF_CORE_STATE_H
#define MILU_ENGINE_OUT_OF_CORE_STATE_H

#include "engine/number.h"
#include "engine/out_of_core/out_of_core.h"
#include "engine/stream_numbers.h"

/* Where a number is: nowhere until it is written, and then in the inner engine, in the store, or in
 * both. */
struct residency {
    struct number *inner;
    struct blob *blob;
    uint64_t used; /* the value of `calls` at its last use */
};

enum { PROBE_ANSWERS = 256 };

struct out_of_core {
    struct engine engine;
    struct out_of_core_setup config;
    struct store *store;
    struct engine_setup inner_setup;
    struct engine *inner; /* NULL while closed; a dry one only has numbers created and released */
    void *four_step_state;
    void *four_step_memory;
    bool used_four_step;
    uint64_t bulk_digits; /* of a live engine */

    uint64_t calls;
    struct residency residency[ENGINE_NUMBERS_MAX];
    struct probe_answer {
        uint64_t digest, bytes;
    } answers[PROBE_ANSWERS];
};

extern const struct engine_table ooc_table;

static inline struct residency *residency_of(struct out_of_core *ooc, const struct number *number) {
    return &ooc->residency[number - ooc->engine.numbers];
}

/* Whether numbers spill to the store's pool of host memory, and not to files. */
static inline bool ooc_pooled(const struct out_of_core *ooc) {
    return ooc->store->setup.pool_bytes > 0;
}

/* probe.c: the bytes that a call takes of an empty inner engine, its numbers included. More than
 * the capacity means that it does not fit. */

uint64_t probe_multiply(struct out_of_core *ooc, const struct product_shape *shape);
uint64_t probe_sum_terms(struct out_of_core *ooc, struct term_range terms,
                         struct common_factor factor, bool with_p);
uint64_t probe_convert(struct out_of_core *ooc, uint64_t leaf_digits, unsigned level);

/* open.c */

uint64_t ooc_fit_terms(struct engine *engine, struct term_range terms, uint64_t most);

/* residency.c */

enum { VISIT_OPERANDS_MAX = RADIX_LEVELS_MAX + 1 };

/* Slices as the inner engine has them for one call. */
struct visit {
    struct slice slices[VISIT_OPERANDS_MAX];
    struct number *copies[VISIT_OPERANDS_MAX]; /* of parts of numbers that stay outside */
    unsigned count;
};

/* Evicts numbers until a call that takes `bytes` in all fits the inner engine, and brings its
 * operands in. Slices of no number pass through. The engine is of no more use after a failure, so
 * only a success needs residency_leave. */
milu_status residency_enter(struct out_of_core *ooc, struct visit *visit,
                            const struct slice *operands, unsigned count, uint64_t bytes);

/* Releases the visit's copies, and returns the inner engine's status. */
milu_status residency_leave(struct out_of_core *ooc, struct visit *visit);

/* Gives a number that is nowhere yet a place, with undefined limbs. */
milu_status residency_place(struct out_of_core *ooc, struct number *number);

/* The slice in the store, to which its number is copied if need be. */
milu_status residency_view(struct out_of_core *ooc, struct view *view, struct slice slice,
                           uint64_t shift);

/* Maps ooc->four_step_memory. If the inner engine shares that memory, it is emptied and closed
 * first. */
milu_status residency_map_four_step(struct out_of_core *ooc);

/* multiply.c */

milu_status ooc_multiply(struct engine *engine, struct number *const *results, uint64_t *below,
                         const struct slice *operands, const struct product_shape *shape);

/* Runs a job that fits, by probe_multiply, in the inner engine. */
milu_status ooc_multiply_inside(struct out_of_core *ooc, struct number *const *results,
                                uint64_t *below, const struct slice *operands,
                                const struct product_shape *shape);

/* mul_blocked.c: a job with one result, cut into products that the inner engine holds. */

/* The limbs of all the transforms that it takes; infinite if there would be too many pieces. */
double ooc_blocked_cost(struct out_of_core *ooc, const struct product_shape *shape);

milu_status ooc_blocked_multiply(struct out_of_core *ooc, struct number *result, uint64_t *below,
                                 const struct slice *operands, const struct product_shape *shape);

#endif
