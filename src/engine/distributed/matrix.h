/* One job by the four-step transform of mul/four_step.h, on the first ranks of a team: its
 * *workers*.
 *
 * Each worker has some adjacent columns of the matrix, which it takes a panel at a time, and some
 * adjacent rows. The parts of a number are neither, so the limbs cross once too:
 *
 *     parts  -->  panels  -->  rows  -->  panels  -->  parts
 *         limbs       elements    elements      limbs
 *
 * Between the steps a worker keeps its rows of each operand, for each prime, as a *plane*. */
#ifndef MILU_ENGINE_DISTRIBUTED_MATRIX_H
#define MILU_ENGINE_DISTRIBUTED_MATRIX_H

#include "engine/distributed/state.h"

/* The same on every rank. */
struct matrix {
    struct four_step_layout layout;
    unsigned workers;
    unsigned primes_at_once; /* that are transformed from one crossing of the operands */
    uint64_t bytes;          /* that a worker needs besides its parts of operands and results */
};

/* The fastest within so many bytes, or else the leanest. False if there is no layout at all. */
bool matrix_plan(struct matrix *matrix, struct distributed *dist, const struct product_shape *shape,
                 unsigned workers, uint64_t bytes);

/* These two take any rank's index in the team. One that is no worker has nothing. */
static inline struct span matrix_rows(const struct matrix *matrix, unsigned index) {
    return span_of_part((struct partition){{0, matrix->workers}, matrix->layout.rows}, index);
}

static inline struct span matrix_columns(const struct matrix *matrix, unsigned index) {
    uint64_t grain = matrix->layout.grain;
    struct span grains = span_of_part(
        (struct partition){{0, matrix->workers}, matrix->layout.columns / grain}, index);
    return (struct span){grains.first * grain, grains.last * grain};
}

/* The most columns, and the most panels, that a worker has. */
static inline uint64_t matrix_share(const struct matrix *matrix) {
    const struct four_step_layout *layout = &matrix->layout;
    return ceil_div(layout->columns / layout->grain, matrix->workers) * layout->grain;
}

static inline uint64_t matrix_panels(const struct matrix *matrix) {
    return ceil_div(matrix_share(matrix), matrix->layout.width);
}

/* The columns of a worker's panel, of which the last may have none. */
static inline struct span matrix_panel(const struct matrix *matrix, unsigned index,
                                       uint64_t panel) {
    struct span columns = matrix_columns(matrix, index);
    uint64_t first = columns.first + panel * matrix->layout.width;
    return span_within(columns, (struct span){first, first + matrix->layout.width});
}

/* The limbs that so many elements take up. */
static inline uint64_t matrix_element_limbs(const struct matrix *matrix, uint64_t elements) {
    return elements * matrix->layout.element_bytes / sizeof(uint64_t);
}

#endif
