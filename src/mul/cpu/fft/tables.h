/* Roots of unity for the floating-point transform.
 *
 * Rows are transformed down a tree of moduli. A node stands for X^n - z with z = e^(2 pi i a), and
 * is known by its angle a, a fraction of a turn in 64 bits. At radix R, factor c of it has the
 * angle a / R plus the bits of c reversed behind the binary point.
 *
 * The table has the nodes whose angles are whole 64ths. Any other is the nearest of those, turned
 * by a small angle (node.h). So the tables are the same for every length, and stay in cache. */
#ifndef MILU_MUL_CPU_FFT_TABLES_H
#define MILU_MUL_CPU_FFT_TABLES_H

#include "mul/cpu/fft.h"
#include "mul/cpu/fft/plan.h"

enum { FFT_NODE_BITS = 6, FFT_TWIG_SIBLINGS = 8 };

struct fft_root {
    double re, im;
};

struct fft_node {
    _Alignas(64) double re[8], im[8]; /* z^(i / 8) */
};

/* Row j of the r in each stretch, in the terms of plan.h. */
struct fft_row {
    struct fft_node twiddles;       /* t^p for the row p in each slot, spaced as for radix V */
    uint64_t angle;                 /* of t o^j */
    uint8_t stretch[FFT_LANES_MAX]; /* in each slot */
};

struct fft {
    struct fft_node node[(1 << FFT_NODE_BITS) + 1];

    /* Eight points for each leaf of a twig whose angle is 0. Point i has z^(i / 8) of every block.
     */
    double leaf[FFT_TWIG_SIBLINGS][8 * 2 * FFT_LANES_MAX];

    /* These two are indexed by r / 2. */
    struct fft_row row[FFT_ROWS_MAX / 2 + 1][FFT_ROWS_MAX];
    struct fft_root odd[FFT_ROWS_MAX / 2 + 1][FFT_ROWS_MAX / 2 + 1]; /* o^k */

    struct fft_target target;
    void *block; /* the allocation that holds all this */
};

/* The angle that factor `index` of a node adds. */
static inline uint64_t fft_factor_angle(uint64_t index) {
    uint64_t angle = __builtin_bswap64(index);
    angle = (angle >> 4 & 0x0f0f0f0f0f0f0f0f) | (angle & 0x0f0f0f0f0f0f0f0f) << 4;
    angle = (angle >> 2 & 0x3333333333333333) | (angle & 0x3333333333333333) << 2;
    return (angle >> 1 & 0x5555555555555555) | (angle & 0x5555555555555555) << 1;
}

/* The angle of a row, once the butterflies across the stretches and the rows are done. */
static inline uint64_t fft_row_angle(const struct fft *fft, unsigned rows, unsigned stretch,
                                     unsigned row) {
    return fft->row[rows / 2][row].angle + fft_factor_angle(stretch);
}

/* The node in the table at the angle that factor `index` adds. The index is below 64. */
static inline const struct fft_node *fft_factor_node(const struct fft *fft, uint64_t index) {
    return &fft->node[fft_factor_angle(index) >> (64 - FFT_NODE_BITS)];
}

#endif
