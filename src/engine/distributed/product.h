/* The state of one job on a matrix, which product.c, panels.c and row_carries.c share. */
#ifndef MILU_ENGINE_DISTRIBUTED_PRODUCT_H
#define MILU_ENGINE_DISTRIBUTED_PRODUCT_H

#include "engine/distributed/matrix.h"

struct product {
    struct distributed *dist;
    const struct matrix *matrix;
    struct four_step_layout layout; /* with this rank's threads and workspace */
    unsigned index;                 /* of this rank in the team */
    struct number *plane[FOUR_STEP_PRIMES_MAX][PRODUCT_OPERANDS_MAX];
    unsigned first_prime, last_prime; /* of the present pass */

    /* Two sets of a panel's elements and limbs, or else a row of each plane; then any workspace. */
    struct number *buffer;
    struct four_step_call call;

    /* For each row: what a panel carries out, a card's workspace, and what the next panel takes. */
    struct four_step_carry *carried_out, *card_workspace;
    struct carry *carries;
};

/* A slice of a number that stands at positions from `shift` on in the matrix's limbs. */
struct placed {
    struct slice slice;
    uint64_t shift;
};

static inline struct span positions_of(struct placed number) {
    return (struct span){number.shift, number.shift + number.slice.count};
}

static inline uint64_t row_limbs(const struct product *product) {
    return four_step_limbs(&product->layout, product->layout.columns);
}

static inline unsigned rank_at(const struct product *product, unsigned index) {
    return product->dist->engine.team.first + index;
}

static inline struct slice buffer_slice(const struct product *product, uint64_t first,
                                        uint64_t count) {
    return (struct slice){product->buffer, first, count};
}

static inline uint64_t *buffer_address(struct product *product, uint64_t first) {
    return local_address(product->dist, buffer_slice(product, first, 0));
}

/* The positions that a panel covers in one row. */
static inline struct span run_of(const struct product *product, struct span panel, uint64_t row) {
    uint64_t start = row * row_limbs(product);
    return (struct span){start + four_step_limbs(&product->layout, panel.first),
                         start + four_step_limbs(&product->layout, panel.last)};
}

/* The rows that some positions touch. */
static inline struct span rows_of(const struct product *product, struct span positions) {
    return span_limbs(positions) ? (struct span){positions.first / row_limbs(product),
                                                 ceil_div(positions.last, row_limbs(product))}
                                 : (struct span){0};
}

static inline struct span positions_on(const struct product *product, struct placed number,
                                       unsigned rank) {
    struct partition partition = partition_of(&product->dist->engine, number.slice.number);
    struct span own = span_within(span_of_part(partition, rank), span_of_slice(number.slice));
    return span_limbs(own) ? (struct span){own.first - number.slice.first + number.shift,
                                           own.last - number.slice.first + number.shift}
                           : (struct span){0};
}

void product_multiply(struct distributed *dist, const struct matrix *matrix,
                      struct number *const *results, uint64_t *below, const struct slice *operands);

/* panels.c */

/* Some numbers, each with the array of the same index. A step is one panel of one of them. */
struct pass {
    const struct placed *numbers;
    unsigned first, last;
    bool is_forward;
};

/* Of the buffer, for a pass. */
uint64_t panels_buffer_limbs(const struct product *product);

/* Forward, from the numbers to the planes of the present primes; or back, from those of all. */
void panels_pass(struct product *product, struct pass pass);

/* row_carries.c */

/* Adds the carries that a backward pass has left in product->carries to the result. */
void row_carries_deliver(struct product *product, struct placed result);

#endif
