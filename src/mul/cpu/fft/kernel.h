/* The steps of the floating-point transform that each instruction set has its own copy of.
 * plan.h gives the layout of their arrays of points. */
#ifndef MILU_MUL_CPU_FFT_KERNEL_H
#define MILU_MUL_CPU_FFT_KERNEL_H

#include <stdbool.h>

#include "mul/cpu/fft/output.h"
#include "mul/cpu/fft/tables.h"

enum { FFT_INPUTS_MAX = 4 };

/* Arrays to transform in place, then a sum of up to two products of transforms to form in `out`
 * and transform back. `out` may be one of the factors. */
struct fft_step {
    unsigned inputs, terms;
    void *input[FFT_INPUTS_MAX];
    const void *factor[2][2];
    void *out;
    const void *kept; /* a factor that an earlier task left in memory, or NULL */
};

/* Steps that go through each line together. No two have an input or an `out` in common, and an
 * `out` is no factor of a later step. */
struct fft_task {
    unsigned steps;
    struct fft_step step[PRODUCT_RESULTS_MAX];
};

/* Panels from `first` up to but not including `last`. */
struct fft_span {
    uint64_t first, last;
};

/* The signed carries out of a run of blocks, in every stretch of a result. They go by the slots of
 * the run's row, real parts first. A run of whole stretches counts as the row after its last. */
struct fft_carries {
    uint64_t of[2 * FFT_LANES_MAX];
};

/* Lines of up to V blocks are too short to be convolved alone, so the same line of every stretch
 * makes one twig (twig.h). */
static inline bool fft_lines_are_siblings(const struct fft_plan *plan, unsigned lanes) {
    return fft_line_blocks(plan) <= lanes;
}

static inline uint64_t fft_convolutions(const struct fft_plan *plan, unsigned lanes) {
    return fft_lines(plan) * (fft_lines_are_siblings(plan, lanes) ? 1 : lanes);
}

struct fft_kernel {
    void (*forward)(void *points, const struct fft *fft, const struct fft_plan *plan,
                    uint64_t panel, const uint64_t *limbs, struct product_operand operand);
    /* `line` counts up to fft_convolutions. */
    void (*convolve)(const struct fft_task *task, const struct fft *fft,
                     const struct fft_plan *plan, uint64_t line);
    /* Each line of the span is a run with carries of its own, but a plan of one panel is one run.
     * False if the rounding cannot be trusted. */
    bool (*inverse)(const struct fft_output *output, struct fft_carries *carries,
                    const struct fft *fft, const struct fft_plan *plan, struct fft_span span,
                    void *points);
};

extern const struct fft_kernel fft_kernel_portable, fft_kernel_avx2, fft_kernel_avx512,
    fft_kernel_neon;

#endif
