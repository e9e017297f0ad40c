/* The mathematics of the floating-point transform, and the choice of its length.
 *
 * Digits. A number is cut into 2N balanced digits of b bits, in [-2^(b-1), 2^(b-1)]. Digits j and
 * N + j form coefficient j of a complex polynomial, and polynomials are multiplied modulo X^N - i
 * (Crandall and Fagin's right-angle convolution). That is arithmetic modulo 2^(2Nb) + 1. An exact
 * job never wraps. A wrapped one subtracts what lies above 2^(2Nb) from the limbs below its window.
 *
 * Rows. With V lanes, the N coefficients are V * r rows, where r is odd and a row is a power of two
 * long. So the polynomial is one in Y = X^(row length), modulo Y^(V r) - i. Its roots are
 * Y = t w^u o^j, where t, w and o are primitive roots of unity of the orders 4 V r, V and r. Row p
 * is multiplied by t^p. By Good's prime-factor mapping, a butterfly of radix V by p mod V and one
 * of radix r by p mod r then need no twiddles between them. They leave a polynomial modulo X^n - Y
 * for each root, and each of those is halved down a tree (tables.h).
 *
 * A stretch is r rows in a row, so a butterfly of radix V takes one row from each of V stretches.
 *
 * Vectors. A point is V neighbouring coefficients, as a vector of real parts and one of imaginary
 * parts. So butterflies need no shuffles, until the tree is down to blocks of eight coefficients.
 * V of those are then transposed, and each ends its transform in one lane.
 *
 * Caches. Long rows are cut into lines, so that the array is a matrix of lines. A panel, which is
 * the same few blocks of every line, is split, transformed across the rows and down to single lines
 * while it stays in the second-level cache. Then each line is convolved. So data crosses to memory
 * twice a transform, as in the four-step method, and both passes are many independent tasks.
 *
 * Error. Random digits have variance 4^b / 12, so a product of p digits by q has coefficients of
 * mean square (p * q / 2N) * (4^b / 12)^2. A square has twice that, and the terms of a sum add.
 * Each level of each transform adds a relative error near 2^-53, spread over all the
 * coefficients. A plan keeps the standard deviation of the total under 0.05, and that of the
 * largest coefficients under 2^47.
 *
 * Operands need not be random, so the plan is not trusted: every result must pass the rounding test
 * of rounding.c. */
#ifndef MILU_MUL_CPU_FFT_PLAN_H
#define MILU_MUL_CPU_FFT_PLAN_H

#include "mul/shape.h"

enum {
    FFT_BITS_MIN = 17, /* eight digits fill more than two words */
    FFT_BITS_MAX = 24, /* and at most three */
    FFT_BLOCK = 8,     /* digits that are split or carried together: a whole number of bytes */
    FFT_ROWS_MAX = 11,
    FFT_LANES_MAX = 8
};

struct fft_plan {
    unsigned bits;
    uint64_t blocks; /* in a stretch */

    /* The matrix, which fft_plan_matrix sets. */
    unsigned rows;        /* in a stretch */
    unsigned row_levels;  /* a row has 2^row_levels lines */
    unsigned line_levels; /* a line has 2^line_levels blocks */
    uint64_t stride;      /* points from line to line; the spare ones spread them over cache sets */
    uint64_t panel_blocks, panels;
    bool prefetch_panels; /* their next few lines */
    bool prefetch_lines;  /* the next one, while each is convolved */
};

/* In one stretch. */
static inline uint64_t fft_lines(const struct fft_plan *plan) {
    return (uint64_t)plan->rows << plan->row_levels;
}

static inline uint64_t fft_line_blocks(const struct fft_plan *plan) {
    return UINT64_C(1) << plan->line_levels;
}

static inline uint64_t fft_stretch_bytes(const struct fft_plan *plan) {
    return plan->blocks * plan->bits;
}

/* The place that a stretch's row has in the butterfly of radix V. */
static inline unsigned fft_slot(unsigned lanes, unsigned rows, unsigned stretch, unsigned row) {
    return (stretch * rows + row) & (lanes - 1);
}

/* Chooses the length and the digits, which are the same on every machine with so many lanes. */
struct fft_plan fft_plan(unsigned lanes, const struct product_shape *shape);

/* Cuts the array into lines and panels, for threads that each have so much second-level cache. */
void fft_plan_matrix(struct fft_plan *plan, unsigned lanes, uint64_t cache_bytes, int threads);

#endif
