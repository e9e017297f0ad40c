/* The NTT on a card: its mathematics, and the data that the passes of a batch of products share.
 *
 * As a rule each limb is one coefficient, and the products are taken modulo x^N - 1 and five or six
 * primes. N = degree * 2^order: the transform stops after `order` levels, at polynomials modulo
 * x^degree - w, which basemul.h multiplies directly. Degrees of 4 to 7 give four lengths to an
 * octave. Higher ones carry N past the 2^23 roots of unity that these primes have.
 *
 * Five primes hold 1.13 million products of limbs. For a deeper product it is mostly cheaper to cut
 * the numbers into *narrow* coefficients, of 58 to 63 bits, than to take the sixth.
 *
 * A *plane* holds the N words of each item of the batch, one item after another, for one operand
 * and one prime. Result i takes the place of operand i. Indices within a plane are below 2^32. */
#ifndef MILU_MUL_GPU_KERNEL_NTT_H
#define MILU_MUL_GPU_KERNEL_NTT_H

#include "mul/gpu/kernel/round.h"
#include "mul/shape.h"

/* From this order on, the coefficients that a thread reads lie a multiple of 64 apart, and so
 * narrow ones all start at the same bit of a limb. */
enum { NARROW_BITS_MIN = 58, NARROW_ORDER_MIN = 6 + BUTTERFLY_LEVELS_MAX };

struct planes {
    uint32_t *words;
    uint64_t prime_stride; /* 0 if the primes take turns in one plane */
    bool common;           /* every item has the same operand, and the plane holds only the first */
};

struct transform_arguments {
    struct source source[PRODUCT_OPERANDS_MAX];
    struct planes planes[PRODUCT_OPERANDS_MAX];
    struct product_window window[PRODUCT_RESULTS_MAX];
    unsigned operands, results;
    uint32_t batch, order, degree, bits;

    struct field field[PRIMES_MAX];
    const struct factor *table;
    uint32_t table_stride;
    uint32_t first_prime;
    struct divisor primes; /* in this launch */

    uint32_t above; /* levels before this pass */

    /* For a pass over columns */
    struct divisor arrays; /* operands or results */
    struct divisor stride; /* from one row to the next */
    uint64_t stride_bytes; /* the same, so that addresses take no multiplier */
};

/* The work of one thread block: a prime, and an index among the blocks of that prime. Neighbouring
 * blocks differ in the prime, so that they find the limbs that they share in the cache. */
struct block_task {
    uint32_t index, prime;
    struct field field;
    const struct factor *table;
};

KERNEL_PART struct block_task block_task_of(const struct transform_arguments *a,
                                            struct block block) {
    struct block_task task;
    task.index = divide(block.index, a->primes);
    task.prime = a->first_prime + block.index - task.index * a->primes.value;
    task.field = a->field[task.prime];
    task.table = a->table + (uint64_t)task.prime * a->table_stride;
    return task;
}

KERNEL_PART uint32_t *plane_of(const struct planes *planes, uint32_t prime) {
    return planes->words + prime * planes->prime_stride;
}

#endif
