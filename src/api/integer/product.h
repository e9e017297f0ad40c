/* The checked product of a caller's limbs, for milu_mul and the accelerator. */
#ifndef MILU_API_INTEGER_PRODUCT_H
#define MILU_API_INTEGER_PRODUCT_H

#include "api/integer/limbs.h"
#include "api/integer/operation.h"

/* a is the longer operand, and b has a limb or more. */
struct product {
    uint64_t *result;
    const uint64_t *a, *b;
    uint64_t a_limbs, b_limbs;
};

static inline bool product_is_square(const struct product *product) {
    return product->a == product->b && product->a_limbs == product->b_limbs;
}

static inline bool product_overlaps(const struct product *product) {
    uint64_t limbs = product->a_limbs + product->b_limbs;
    return limbs_overlap(product->result, limbs, product->a, product->a_limbs) ||
           limbs_overlap(product->result, limbs, product->b, product->b_limbs);
}

/* Whether GMP is the faster. */
static inline bool product_is_short(const struct integer_thresholds *min,
                                    const struct product *product) {
    if (product->b_limbs < min->shorter)
        return true;
    return product_is_square(product)
               ? product->b_limbs < min->square
               : (uint128)product->a_limbs * product->b_limbs < min->product * min->product;
}

/* The product must outlive it. */
struct operation product_operation(const struct product *product);

#endif
