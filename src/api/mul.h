/* Products for milu_mul, with what they keep from one call to the next.
 *
 * A product of our own transforms is checked by its residue. One that fails is made once more, by
 * an exact transform, and a second failure is MILU_WRONG. */
#ifndef MILU_API_MUL_H
#define MILU_API_MUL_H

#include <gmp.h>

#include "engine/dry_run.h"
#include "mul/cpu/multiplier.h"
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

    struct residue54 residue; /* for the check of every product of a transform */

    struct multiplier multiplier; /* loaded unless its limbs are 0 */
    struct workspace workspace;   /* mapped unless its bytes are 0 */

    struct engine *engine; /* or NULL */
};

/* Allocates nothing. */
void mul_cache_init(struct mul_cache *cache, struct context *context, uint64_t memory,
                    uint64_t gpu_memory);

/* Frees what is kept. The cache stays usable. */
void mul_cache_clear(struct mul_cache *cache);

/* Loads the multiplier for products of this many limbs. */
milu_status mul_cache_tables(struct mul_cache *cache, uint64_t limbs);

/* Finds workspace for a shape, or for none, within a product of `limbs` limbs. It follows the first
 * `front` bytes of cache->workspace, which are the caller's. */
milu_status mul_cache_workspace(struct mul_cache *cache, struct workspace *workspace,
                                const struct product_shape *shape, uint64_t front, uint64_t limbs);

static inline struct mul_operands mul_order(const uint64_t *a, uint64_t a_limbs, const uint64_t *b,
                                            uint64_t b_limbs) {
    return a_limbs >= b_limbs ? (struct mul_operands){a, b, a_limbs, b_limbs}
                              : (struct mul_operands){b, a, b_limbs, a_limbs};
}

static inline bool mul_is_square(struct mul_operands in) {
    return in.a == in.b && in.a_limbs == in.b_limbs;
}

static inline void mul_by_gmp(uint64_t *product, struct mul_operands in) {
    if (mul_is_square(in))
        mpn_sqr(product, in.a, (mp_size_t)in.a_limbs);
    else
        mpn_mul(product, in.a, (mp_size_t)in.a_limbs, in.b, (mp_size_t)in.b_limbs);
}

milu_status mul_on_cpu(struct mul_cache *cache, uint64_t *product, struct mul_operands in);

/* On the first card of the context's device choice. */
milu_status mul_on_card(struct mul_cache *cache, uint64_t *product, struct mul_operands in);

/* Stores, multiplies, loads and checks on cache->engine. When that is missing or too small, opens
 * another in its place, of at most `room` bytes. */
milu_status mul_on_engine(struct mul_cache *cache, uint64_t *product, struct mul_operands in,
                          engine_opener *open, uint64_t room);

#endif
