/* Arithmetic on an engine's numbers.
 *
 * The first failure, or a cancellation, stays in engine->status and turns later calls into no-ops,
 * so a formula can be written straight through and checked once. Numbers that come back are always
 * valid handles. Values read from a failed or dry engine are zero. */
#ifndef MILU_ENGINE_NUMBER_H
#define MILU_ENGINE_NUMBER_H

#include "engine/engine.h"

/* True while calls really compute. */
static inline bool engine_live(const struct engine *engine) {
    return engine->status == MILU_OK && !engine->setup.dry;
}

/* Waits for queued work and returns the first failure. */
milu_status engine_wait(struct engine *engine);

/* Frees the engine with all its numbers. Takes NULL. */
void engine_close(struct engine *engine);

/* States a precondition. One that does not hold is a failure of the engine, be it dry, so planning
 * finds it before any work is done. Returns whether the engine is still sound. */
bool engine_require(struct engine *engine, bool holds, const char *condition);

/* The most terms of the range for one number_sum_terms; a unit or more. */
uint64_t engine_bulk_terms(struct engine *engine, struct term_range terms);

static inline void engine_charge(struct engine *engine, struct engine_cost cost) {
    engine->cost.seconds += cost.seconds;
    engine->cost.bus_bytes += cost.bus_bytes;
    engine->cost.sent_bytes += cost.sent_bytes;
    engine->cost.exchanges += cost.exchanges;
}

/* All that a dry engine has added up so far. */
struct engine_tally {
    struct engine_cost cost;
    struct traffic moved;
};

/* Whether a dry run may pass over the first of two like halves of a tree of so many bulk calls, and
 * let the second stand for both. It then brackets the second with the two calls that follow. */
bool engine_skips_half(const struct engine *engine, uint64_t calls);
struct engine_tally engine_tally(const struct engine *engine);
void engine_count_twice(struct engine *engine, struct engine_tally since);

/* The limbs are undefined. */
struct number *number_create(struct engine *engine, uint64_t limbs);

/* Numbers that stand for a caller's limbs, which must outlive them. An in_place engine works on
 * those limbs themselves. Any other copies an input at once, and an output in number_deliver. */
struct number *number_input(struct engine *engine, const uint64_t *limbs, uint64_t count);
struct number *number_output(struct engine *engine, uint64_t *limbs, uint64_t count);

/* Loads all of any number, unless `limbs` is where it is already or the engine is not live. */
void number_deliver(struct engine *engine, uint64_t *limbs, struct number *number);

/* Keeps the number through one more release. Returns it. */
struct number *number_hold(struct number *number);

/* Takes NULL. */
void number_release(struct engine *engine, struct number *number);

static inline struct slice slice_all(struct number *number) {
    return (struct slice){number, 0, number->limbs};
}

static inline struct slice slice_top(struct number *number, uint64_t count) {
    return (struct slice){number, number->limbs - count, count};
}

/* number * B^shift, rounded down. */
static inline struct addend addend_shifted(struct number *number, int64_t shift) {
    uint64_t dropped = shift < 0 ? word_min((uint64_t)-shift, number->limbs) : 0;
    return (struct addend){
        {number, dropped, number->limbs - dropped}, 1, shift < 0 ? 0 : (uint64_t)shift};
}

static inline struct addend addend_times(struct number *number, uint64_t word) {
    return (struct addend){slice_all(number), word, 0};
}

static inline struct addend addend_word(uint64_t word, uint64_t shift) {
    return (struct addend){{0, 0, 1}, word, shift};
}

void number_store(struct engine *engine, struct slice to, const uint64_t *limbs);
void number_load(struct engine *engine, uint64_t *limbs, struct slice from);

/* The same beside other work, as struct engine_table describes. An engine without a bus does each
 * transfer at once. */
void engine_pin(struct engine *engine, void *memory, uint64_t bytes);
void engine_mark(struct engine *engine);
void number_transfer(struct engine *engine, struct slice slice, uint64_t *limbs, bool loads);
milu_status engine_transferred(struct engine *engine);

uint64_t number_limb(struct engine *engine, struct number *number, uint64_t index);
/* Modulo 2^61 - 1. */
uint64_t number_residue(struct engine *engine, struct number *number);
uint64_t slice_residue(struct engine *engine, struct slice of);
void number_flip_bit(struct engine *engine, struct number *number, uint64_t bit);

/* New numbers of `limbs` limbs, modulo B^limbs. */
struct number *number_from(struct engine *engine, uint64_t limbs, struct addend a);
struct number *number_sum(struct engine *engine, uint64_t limbs, struct addend a, struct addend b);
struct number *number_difference(struct engine *engine, uint64_t limbs, struct addend a,
                                 struct addend b);

/* The sum in a number that exists, for an engine that does not spill. */
void number_sum_into(struct engine *engine, struct number *result, struct addend a,
                     struct addend b);

/* Creates the results of a job. `below` is for PRODUCT_CHECKED. */
void number_multiply(struct engine *engine, struct number **results, uint64_t *below,
                     const struct slice *operands, const struct product_shape *shape);

/* The same for results that exist. Unless the engine spills, they may be longer than their windows,
 * and may have been written before. */
void number_multiply_into(struct engine *engine, struct number *const *results, uint64_t *below,
                          const struct slice *operands, const struct product_shape *shape);

/* The shape of one window on a * b, which is a square when the slices are the same. */
struct product_shape number_product_shape(enum product_mode mode, struct slice a, struct slice b,
                                          uint64_t first, uint64_t count);

/* Differs between different shapes, but for a chance in 2^64. */
uint64_t number_shape_digest(const struct product_shape *shape);

/* A new number holding limbs [first, first + count) of a * b, exact or wrapped. */
struct number *number_product(struct engine *engine, enum product_mode mode, struct slice a,
                              struct slice b, uint64_t first, uint64_t count);

/* Creates the sums that the series keeps, but P only `with_p`. At most engine_bulk_terms terms. */
void number_sum_terms(struct engine *engine, struct number *sums[PQT_PARTS],
                      struct term_range terms, struct common_factor factor, bool with_p);

/* At most engine->bulk_digits digits. */
void number_convert(struct engine *engine, const struct digit_stream *stream, struct number *node,
                    const struct radix_tree *tree, unsigned level);

/* Creates the node. The same limit holds. */
struct number *number_merge_words(struct engine *engine, struct number *words,
                                  const struct radix_tree *tree, unsigned level);

#endif
