/* What the parts of the out-of-core engine share. A dry engine makes every decision that a live one
 * does, so it counts the same traffic and disk space. */
#ifndef MILU_ENGINE_OUT_OF_CORE_STATE_H
#define MILU_ENGINE_OUT_OF_CORE_STATE_H

#include "engine/number.h"
#include "engine/out_of_core/out_of_core.h"
#include "engine/stream_numbers.h"
#include "mul/blocked.h"

/* Where a number is: nowhere until it is written, and then in any of the three tiers. */
struct residency {
    struct number *inner;
    struct blob *blob; /* in the pool or in a file */
    struct blob *file; /* another copy, in a file, if the store has a pool */
    uint64_t used;     /* the value of `calls` at its last use */
};

enum { PROBE_ANSWERS = 256 };

struct out_of_core {
    struct engine engine;
    struct out_of_core_setup config;
    struct store *store;
    struct engine_setup inner_setup;
    struct engine *inner; /* a dry one only has numbers created and released */
    void *four_step_state;
    void *four_step_mapping; /* NULL if the inner engine lends its memory */
    bool used_four_step;
    uint64_t bulk_digits; /* of a live engine */
    uint64_t limbs_max;   /* of a number in the inner engine */

    uint64_t calls;
    struct residency residency[ENGINE_NUMBERS_MAX];
    struct probe_answer {
        uint64_t digest;
        struct engine_needs needs;
    } answers[PROBE_ANSWERS];
};

extern const struct engine_table ooc_table;

static inline struct residency *residency_of(struct out_of_core *ooc, const struct number *number) {
    return &ooc->residency[number - ooc->engine.numbers];
}

/* For the model of time: limbs that cross the bus, or that the host's threads read or write, while
 * the inner engine does nothing. */
static inline void ooc_charge_bus(struct out_of_core *ooc, uint64_t limbs) {
    double bytes = (double)limbs * sizeof(uint64_t);
    engine_charge(
        &ooc->engine,
        (struct engine_cost){.seconds = bytes * ooc->config.costs.bus_seconds, .bus_bytes = bytes});
}

static inline void ooc_charge_host(struct out_of_core *ooc, uint64_t limbs) {
    ooc->engine.cost.seconds += (double)limbs * sizeof(uint64_t) * ooc->config.costs.host_seconds;
}

/* probe.c: what a call takes of an empty inner engine, its numbers included. More than the capacity
 * means that it does not fit. */

/* The numbers that a blocked product keeps in the inner engine, in limbs. */
struct piece_buffers {
    uint64_t block[2]; /* of each factor; there are ooc_block_slots of each */
    uint64_t product;  /* there are also two running sums, one limb longer */
};

struct engine_needs probe_multiply(struct out_of_core *ooc, const struct product_shape *shape);
struct engine_needs probe_piece(struct out_of_core *ooc, struct piece_buffers buffers);
struct engine_needs probe_sum_terms(struct out_of_core *ooc, struct term_range terms,
                                    struct common_factor factor, bool with_p);
struct engine_needs probe_convert(struct out_of_core *ooc, uint64_t leaf_digits, unsigned level);

/* open.c */

uint64_t ooc_fit_terms(struct engine *engine, struct term_range terms, uint64_t most);

/* pool.c: the tier between the inner engine and the files. */

/* Moves numbers that the present call does not use out of the pool, until so many bytes are
 * free. Does nothing if that cannot be reached. */
milu_status pool_make_room(struct out_of_core *ooc, uint64_t bytes);

/* A blob for a number, in the pool if room can be made there. */
milu_status pool_create(struct out_of_core *ooc, struct blob **blob, uint64_t limbs);

/* Copies a number that is to be read several times from its file to the pool, if room can be made.
 */
milu_status pool_admit(struct out_of_core *ooc, struct residency *where);

/* The first gives a pooled number its `file`, and the second makes that its `blob`. */
milu_status pool_write_back(struct out_of_core *ooc, struct residency *where);
void pool_leave(struct out_of_core *ooc, struct residency *where);

/* residency.c */

/* Begins a call that uses these numbers, which are then the last to be evicted from any tier.
 * Slices of no number are passed over. */
milu_status residency_begin(struct out_of_core *ooc, const struct slice *operands, unsigned count);

/* Evicts numbers until so many bytes of the inner engine are free. */
milu_status residency_make_room(struct out_of_core *ooc, uint64_t bytes);

/* Drops the store's copies of a number. */
void residency_drop_blobs(struct out_of_core *ooc, struct residency *where);

enum { VISIT_OPERANDS_MAX = RADIX_LEVELS_MAX + 1 };

/* Slices as the inner engine has them for one call. */
struct visit {
    struct slice slices[VISIT_OPERANDS_MAX];
    struct number *copies[VISIT_OPERANDS_MAX]; /* of parts of numbers that stay outside */
    unsigned count;
};

/* Begins a call, evicts numbers until it fits the inner engine, and brings its operands in. The
 * engine is of no more use after a failure, so only a success needs residency_leave. */
milu_status residency_enter(struct out_of_core *ooc, struct visit *visit,
                            const struct slice *operands, unsigned count,
                            struct engine_needs needs);

/* Releases the visit's copies, and returns the inner engine's status. */
milu_status residency_leave(struct out_of_core *ooc, struct visit *visit);

/* Gives a number that is nowhere yet a place, with undefined limbs. */
milu_status residency_place(struct out_of_core *ooc, struct number *number);

/* An operand of the present call in the store, to which its number is copied if need be. */
milu_status residency_view(struct out_of_core *ooc, struct view *view, struct slice slice,
                           uint64_t shift);

/* A new hold on a file with the number, which is written if there is none. */
milu_status residency_file(struct out_of_core *ooc, struct blob **file, struct number *number);

/* The host memory of a four-step product. It starts on a page. */
struct four_step_memory {
    void *start;
    struct number *borrowed; /* of the inner engine, to be released after the product; or NULL */
};

/* Finds that memory, and frees the inner engine's part of the layout. */
milu_status residency_ready_four_step(struct out_of_core *ooc, struct four_step_memory *memory,
                                      const struct four_step_layout *layout);

/* multiply.c */

milu_status ooc_multiply(struct engine *engine, struct number *const *results, uint64_t *below,
                         const struct slice *operands, const struct product_shape *shape);

/* cut.c and mul_blocked.c: a job with one result, cut into products that the inner engine holds. */

/* Blocks of one factor that the inner engine has at a time. A second one arrives while the first is
 * multiplied. */
static inline unsigned ooc_block_slots(const struct out_of_core *ooc) {
    return ooc->config.shares_memory ? 1 : 2;
}

struct cut {
    struct blocking blockings[2];
    unsigned pieces;
    struct piece_buffers buffers;
    uint64_t bytes;      /* of the inner engine */
    uint64_t limbs_read; /* of the operands */
    double seconds;      /* infinite if there would be too many pieces */
};

struct cut ooc_blocked_cut(struct out_of_core *ooc, const struct product_shape *shape);

milu_status ooc_blocked_multiply(struct out_of_core *ooc, struct number *result, uint64_t *below,
                                 const struct slice *operands, const struct product_shape *shape,
                                 const struct cut *cut);

#endif
