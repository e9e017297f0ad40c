/* Each operand has a *plane* for each prime, which holds its matrix row after row. The passes are
 *
 *     forward    a panel of an operand's limbs      -> that panel of its planes
 *     convolve   a row of every operand's plane     -> that row of the results', in place
 *     backward   a panel of a result's planes       -> that panel of its limbs
 *
 * so in a file a row is one sequential transfer and a panel is one for each row, whatever the size.
 */
#ifndef MILU_ENGINE_OUT_OF_CORE_PASSES_H
#define MILU_ENGINE_OUT_OF_CORE_PASSES_H

#include "engine/out_of_core/mul_four_step.h"
#include "engine/out_of_core/plane.h"

struct four_step_run {
    const struct four_step_job *job;
    const struct four_step_layout *layout;
    struct plane_format format;
    uint64_t panels;
    struct plane plane[FOUR_STEP_PRIMES_MAX][PRODUCT_OPERANDS_MAX];

    /* The present pass */
    unsigned index; /* of its operand or result, or of its prime when it convolves */
    unsigned first_prime, last_prime; /* of its panels */
    uint64_t rows_a_step;             /* when it convolves: all, if no plane is in a file */
    struct view number;               /* the limbs that it reads or writes */
    struct four_step_carry *carries;  /* out of each row, after pass_backward */
};

/* For primes `first` to `last` - 1. */
milu_status pass_forward(struct four_step_run *run, unsigned operand, unsigned first,
                         unsigned last);

milu_status pass_convolve(struct four_step_run *run, unsigned prime);

/* Leaves the rows' carries to be added. */
milu_status pass_backward(struct four_step_run *run, struct view to, unsigned result);

#endif
