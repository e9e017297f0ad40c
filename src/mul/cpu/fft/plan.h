/* The mathematics of the floating-point transform, and the choice of its length.
 *
 * Digits. A number is cut into 2N balanced digits of b bits, in [-2^(b-1), 2^(b-1)]. Digits j and
 * N + j form coefficient j of a complex polynomial, and polynomials are multiplied modulo X^N - i
 * (Crandall and Fagin's right-angle convolution). That is arithmetic modulo 2^(2Nb) + 1. An exact
 * job never wraps. A wrapped one subtracts what lies above 2^(2Nb) from the limbs below its window.
 *
 * Layout. With V lanes and N = V * M, the digits fall into 2V stretches of M. One butterfly across
 * the stretches leaves V polynomials modulo X^M - z, and weights z^(m/M) make each of them cyclic.
 * Each then takes one lane, so that all later work has no shuffles: a point is a vector of real
 * parts and a vector of imaginary parts. The M points fill an odd number of rows, each a power of
 * two long. By Good's prime-factor mapping, the transforms across and along the rows need no
 * twiddles between them.
 *
 * Caches. Long rows are cut into lines, so that the array is a matrix of lines. A panel, which is
 * the same few blocks of every line, is split, transformed across the rows and down to single lines
 * while it stays in the second-level cache. Then each line is convolved. So data crosses to memory
 * twice a transform, and both passes are many independent tasks for threads.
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
    FFT_OCTAVE = 6, /* lengths between one power of two and the next */
    FFT_LANES_MAX = 8
};

struct fft_plan {
    unsigned length; /* an index for fft_length_blocks */
    unsigned bits;
    uint64_t blocks; /* M / FFT_BLOCK */
    unsigned rows;
    unsigned row_levels;  /* a row has 2^row_levels lines */
    unsigned line_levels; /* a line has 2^line_levels points */
    uint64_t stride;      /* points from line to line; the spare ones spread them over cache sets */
    uint64_t panel_blocks, panels;
};

/* Lengths have 1 to 8 blocks, then 9, 10, 11, 12, 14 or 16 times a power of two. With 13 or 15
 * rows a transform would take longer than the next one does. */
static inline uint64_t fft_length_blocks(unsigned length) {
    static const uint64_t octave[FFT_OCTAVE] = {9, 10, 11, 12, 14, 16};
    if (length < 8)
        return length + 1;
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): lengths stay below 200
    return octave[(length - 8) % FFT_OCTAVE] << (length - 8) / FFT_OCTAVE;
}

static inline uint64_t fft_lines(const struct fft_plan *plan) {
    return (uint64_t)plan->rows << plan->row_levels;
}

static inline uint64_t fft_line_blocks(const struct fft_plan *plan) {
    return (UINT64_C(1) << plan->line_levels) / FFT_BLOCK;
}

static inline uint64_t fft_stretch_bytes(const struct fft_plan *plan) {
    return plan->blocks * plan->bits;
}

/* Sets all but `bits`. */
struct fft_plan fft_plan_length(unsigned lanes, unsigned length);

struct fft_plan fft_plan(unsigned lanes, const struct product_shape *shape);

/* No shape whose cyclic_length is at most `limbs` is given a greater length than this. */
unsigned fft_length_max(unsigned lanes, uint64_t limbs);

#endif
