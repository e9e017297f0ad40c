/* milu_mul on an engine, which the context keeps from one call to the next. */
#ifndef MILU_API_MUL_H
#define MILU_API_MUL_H

#include "engine/dry_run.h"
#include "mul/cpu/residue54.h"

/* The longest operand that goes to GMP in one call, which cannot be cancelled. */
enum { MUL_GMP_MAX = 1 << 18 };

/* a is the longer operand. */
struct mul_operands {
    const uint64_t *a, *b;
    uint64_t a_limbs, b_limbs;
};

struct mul_cache {
    struct context *context;
    uint64_t memory, gpu_memory; /* caps; 0 for none */
    uint64_t transform_min;      /* limbs of b below which GMP is faster */
    uint64_t square_min;         /* the same for a square */
    struct residue54 residue;
    struct engine *engine; /* or NULL */
};

/* An engine on a card, and the most capacity that it may have. */
struct mul_card {
    engine_opener *open;
    uint64_t bytes_available;
};

/* Allocates nothing. */
void mul_cache_init(struct mul_cache *cache, struct context *context, uint64_t memory,
                    uint64_t gpu_memory);

/* Closes the engine. The cache stays usable. */
void mul_cache_clear(struct mul_cache *cache);

static inline bool mul_is_square(struct mul_operands in) {
    return in.a == in.b && in.a_limbs == in.b_limbs;
}

/* Selects the first card of the context's device choice, for a product of `limbs` limbs. */
milu_status mul_card_find(struct mul_card *found, const struct mul_cache *cache, uint64_t limbs);

/* limbs = a * b on the card, or on the CPU if that is NULL, checked by its residue. One
 * that fails is made once more, by an exact transform, and a second failure is MILU_WRONG. */
milu_status mul_on_engine(struct mul_cache *cache, uint64_t *limbs, struct mul_operands in,
                          const struct mul_card *card);

#endif
