/* The size of a transform, as kernel/transform.h describes it. */
#ifndef MILU_MUL_GPU_LAYOUT_H
#define MILU_MUL_GPU_LAYOUT_H

#include <stdbool.h>

#include "mul/shape.h"

/* Tests lower these so that small inputs walk the large paths. */
struct gpu_mul_tuning {
    uint64_t direct_max;     /* limbs of the shorter operand up to which the schoolbook wins */
    unsigned order_max;      /* levels of a transform; 4 to 23 */
    unsigned column_levels;  /* levels in one pass over columns; 1 to 9 */
    uint64_t five_prime_max; /* products in a coefficient; the primes set a lower limit */
};

struct layout {
    unsigned order, primes;
    uint64_t degree;
    unsigned span; /* divides the degree; less than it if the leaves are long */
    uint64_t length;
};

/* The cheapest layout of at least `limbs` coefficients. Leaves `primes` unset. */
struct layout layout_for_length(const struct gpu_mul_tuning *tuning, uint64_t limbs);

struct layout layout_for_shape(const struct gpu_mul_tuning *tuning,
                               const struct product_shape *shape);

/* Whether a product's own three transforms beat the two that it would add to a longer job. */
bool layout_is_better_apart(struct layout product, struct layout job);

static inline bool layout_has_long_polys(struct layout layout) {
    return layout.degree > layout.span;
}

/* Whether the kernel for rows does the whole product. */
bool layout_is_one_row(struct layout layout);

/* Returns the number of passes over columns. Pass i does levels starts[i] up to starts[i + 1]. */
unsigned layout_passes(unsigned *starts, const struct gpu_mul_tuning *tuning, struct layout layout);

/* Whether the kernels' indices reach that far. */
bool layout_possible(struct layout layout);

#endif
