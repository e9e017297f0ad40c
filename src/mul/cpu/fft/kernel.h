/* The steps of the floating-point transform that each instruction set has its own copy of.
 * plan.h gives the layout of their arrays of points. */
#ifndef MILU_MUL_CPU_FFT_KERNEL_H
#define MILU_MUL_CPU_FFT_KERNEL_H

#include <stdbool.h>

#include "mul/cpu/fft/tables.h"

enum { FFT_INPUTS_MAX = 4 };

/* Arrays to transform in place, then a sum of up to two products of transforms to form in `out`
 * and transform back. `out` may be one of the factors. */
struct fft_task {
    unsigned inputs, terms;
    void *input[FFT_INPUTS_MAX];
    const void *factor[2][2];
    void *out;
};

/* Panels from `first` up to but not including `last`. */
struct fft_span {
    uint64_t first, last;
};

/* What is left to do at the ends of a run of blocks, in every stretch of a result. The last store
 * of a run reaches up to FFT_BLOCK_REACH - FFT_BITS_MIN bytes into the next, which may be another
 * thread's. So the head of each run is kept here, and written once all runs are done. */
struct fft_seams {
    uint64_t head[2][2 * FFT_LANES_MAX]; /* the first two words of each, yet to be written */
    uint64_t carry[2 * FFT_LANES_MAX];   /* the signed carry out of each */
};

/* Bytes that are read or written at once for a block of digits. */
enum { FFT_BLOCK_REACH = 32 };

struct fft_kernel {
    void (*forward)(void *points, const struct fft *fft, const struct fft_plan *plan,
                    uint64_t panel, const uint64_t *limbs, struct product_operand operand);
    void (*convolve)(const struct fft_task *task, const struct fft *fft,
                     const struct fft_plan *plan, uint64_t line);
    /* Each line of the span is a run with seams of its own, but a plan of one panel is one run.
     * Overwrites the head of the run after each, and up to FFT_BLOCK_REACH bytes after the last
     * stretch. False if the rounding cannot be trusted. */
    bool (*inverse)(unsigned char *bytes, struct fft_seams *seams, const struct fft *fft,
                    const struct fft_plan *plan, struct fft_span span, void *points);
};

extern const struct fft_kernel fft_kernel_portable, fft_kernel_avx2, fft_kernel_avx512,
    fft_kernel_neon;

#endif
