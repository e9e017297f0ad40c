/* The length of an NTT on a card, and its division into passes. kernel/ntt.h has the
 * mathematics. */
#ifndef MILU_MUL_GPU_LAYOUT_H
#define MILU_MUL_GPU_LAYOUT_H

#include <stdbool.h>

#include "mul/shape.h"

/* Tests lower these so that small inputs walk the large paths. */
struct gpu_mul_tuning {
    uint64_t direct_max;     /* limbs of the shorter operand up to which the schoolbook wins */
    unsigned order_max;      /* levels of a transform; 4 to 23 */
    unsigned column_levels;  /* levels in one pass over columns; 1 to 10 */
    uint64_t five_prime_max; /* products of limbs in a coefficient; the primes set a lower limit */
};

struct layout {
    unsigned order, primes; /* the levels of the transform, and 5 or 6 */
    uint64_t degree;        /* coefficients of the polynomials at which it stops */
    unsigned span;          /* those that one thread holds; a *long* polynomial has several spans */
    uint64_t length;        /* degree * 2^order */
    unsigned bits;          /* of a coefficient: 64, or fewer if it is *narrow* */
};

/* The cheapest layout of at least `limbs` coefficients of 64 bits. Leaves `primes` unset. */
struct layout layout_for_length(const struct gpu_mul_tuning *tuning, uint64_t limbs);

/* The most levels in the layout of any shape whose cyclic_length is at most `limbs`. */
unsigned layout_order_max(const struct gpu_mul_tuning *tuning, uint64_t limbs);

struct layout layout_for_shape(const struct gpu_mul_tuning *tuning,
                               const struct product_shape *shape);

/* Whether one product of a longer job is cheaper apart. It then takes three transforms of its own
 * length, and otherwise adds two of the job's. */
bool layout_is_better_apart(struct layout product, struct layout job);

static inline bool layout_has_long_polys(struct layout layout) {
    return layout.degree > layout.span;
}

/* Whether the kernel for rows does the whole product. */
bool layout_is_one_pass(struct layout layout);

/* Returns the number of passes over columns. Pass i does levels starts[i] up to starts[i + 1].
 * The kernel for rows goes on from starts[passes], and folds a level before that if there is no
 * pass. */
unsigned layout_passes(unsigned *starts, const struct gpu_mul_tuning *tuning, struct layout layout);

/* A model of the time that a batch of such jobs takes on an H100, with all primes at once or
 * one at a time. */
double layout_seconds(const struct gpu_mul_tuning *tuning, struct layout layout,
                      const struct product_shape *shape, uint64_t batch, bool lean);

/* Whether the kernels' indices reach that far. */
bool layout_possible(struct layout layout);

#endif
