/* Operands that are worst for a floating-point transform, whose plan expects random digits. */
#ifndef MILU_TESTS_HARD_OPERANDS_H
#define MILU_TESTS_HARD_OPERANDS_H

#include "mul/cpu/job.h"
#include "support/testing.h"

enum hard_family {
    HARD_MIRRORED, /* one factor has the other's digits in reverse: a lone large coefficient */
    HARD_PERIODIC, /* a few digits repeat: the spectrum has a few large lines */
    HARD_ONE_BIT,  /* one bit in every W is set */
    HARD_ONES,     /* all bits are set */
    HARD_EXTREME,  /* digits of one large size and random signs: every error is large */
    HARD_FAMILIES,
    /* Mirrored at full size with the middle half negated, so that the large coefficient cancels.
     * The FFT's rounding test cannot be relied on for these. */
    HARD_CANCELLING = HARD_FAMILIES
};

const char *hard_family_name(enum hard_family family);

/* Overwrites the operands of a job. Digits have the width that the FFT of `isa` cuts for its shape,
 * and mostly a size that brings the product near to where rounding fails. */
void hard_fill(const struct job *job, enum hard_family family, enum isa isa, uint64_t *seed);

/* Mirrors the operands of a plain product, so that its one large coefficient is near 2^exponent. */
void hard_fill_peak(const struct job *job, double exponent, enum isa isa, uint64_t *seed);

/* Sets bits 0, `width`, 2 * `width` and so on, and clears the others. */
void hard_one_bit_in(uint64_t *limbs, uint64_t count, uint64_t width);

#endif
