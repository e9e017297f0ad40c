/* Checked operations on a caller's integers, by an engine that is kept from one to the next.
 *
 * The CPU's engine works on the caller's limbs in place, and a card's on copies. The residues are
 * always taken on the host from the caller's own memory, so they also cover the copies both ways.
 */
#ifndef MILU_API_INTEGER_OPERATION_H
#define MILU_API_INTEGER_OPERATION_H

#include "engine/dry_run.h"
#include "mul/cpu/residue54.h"

/* The limbs from which an engine beats GMP. Tests lower them. */
struct integer_thresholds {
    uint64_t shorter; /* of a product's operands, however long the other is */
    uint64_t product; /* the geometric mean of its operands */
    uint64_t square;
    uint64_t divide_shorter, divide; /* likewise, of a divisor and its quotient */
    uint64_t root;                   /* of the radicand */
    uint64_t to_decimal, from_decimal, hex;
};

struct integer_cache {
    struct context *context;
    uint64_t memory, gpu_memory; /* caps; 0 for none */
    struct integer_thresholds min;
    struct residue54 residue;
    struct engine *engine; /* or NULL */
};

struct operation {
    const char *name;       /* such as "the product" */
    uint64_t product_limbs; /* no cyclic_length is larger */
    uint64_t result_bytes;  /* of the caller's, which may not be resident yet */

    /* Computes, releases its numbers, and tells whether the result passed its check. That means
     * nothing unless the engine is live, and on one that is not it touches no result. */
    bool (*attempt)(struct engine *engine, const struct integer_cache *cache, const void *self);
    const void *self;
};

/* An engine on a card, and the most capacity that it may have. */
struct integer_card {
    engine_opener *open;
    uint64_t bytes_available;
};

struct integer_thresholds integer_thresholds_default(enum isa isa);

/* Allocates nothing. */
void integer_cache_init(struct integer_cache *cache, struct context *context, uint64_t memory,
                        uint64_t gpu_memory);

/* Closes the engine. The cache stays usable. */
void integer_cache_clear(struct integer_cache *cache);

/* On the card, or on the CPU if that is NULL. An operation that fails its check is made once more,
 * by exact transforms, and a second failure is MILU_WRONG. */
milu_status operation_run(struct integer_cache *cache, const struct operation *operation,
                          const struct integer_card *card);

/* The same on the context's device: the first card that it names, or else the CPU. */
milu_status operation_run_on_device(struct integer_cache *cache, const struct operation *operation);

/* MILU_NO_MEMORY unless the host has room for so much workspace, beside the result. */
milu_status operation_require_memory(const struct integer_cache *cache,
                                     const struct operation *operation, uint64_t bytes);

/* For an operation's check. */
void operation_residues(const struct integer_cache *cache, uint64_t *residues,
                        const struct limb_span *spans, unsigned count);

/* Says that the check failed twice. */
milu_status operation_blame(const struct integer_cache *cache, const char *name, bool on_card);

#endif
