/* Roots of unity for the floating-point transform.
 *
 * Rows are transformed down a tree of moduli. Node j stands for X^n - z with z = e^(2 pi i t),
 * where t is the bits of j reversed behind the binary point. Its factors at radix r are the nodes
 * r * j to r * j + r - 1. Since z does not depend on n, one table serves every length.
 * It holds the first FFT_NEAR nodes. Any other is one of those, turned by a very small angle. */
#ifndef MILU_MUL_CPU_FFT_TABLES_H
#define MILU_MUL_CPU_FFT_TABLES_H

#include "base/isa.h"
#include "mul/cpu/fft/plan.h"

enum {
    FFT_RIGHT_ANGLE_NODE = 2, /* X^n - i */
    FFT_NEAR_BITS = 9,
    FFT_NEAR = 1 << FFT_NEAR_BITS
};

struct fft_root {
    double re, im;
};

struct fft_node {
    double re[8], im[8]; /* z^(i / 8) */
};

/* Arrays of points. Point k of block b of line l has the weight coarse[l] * middle[b] * fine[k]. */
struct fft_weights {
    const double *fine, *middle, *coarse;
};

struct fft {
    void *block; /* the allocation that holds all this */
    enum isa isa;
    const struct fft_node *near;
    const struct fft_node *far; /* entry j is node j * FFT_NEAR, less 1 */
    struct fft_root odd[FFT_ROWS_MAX / 2 + 1]
                       [FFT_ROWS_MAX / 2 + 1]; /* [r / 2][k]: e^(2 pi i k/r) */
    struct fft_weights weights[];              /* one for each length */
};

#endif
