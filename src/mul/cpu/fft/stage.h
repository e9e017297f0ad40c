/* The threaded stages of a product by the FFT. */
#ifndef MILU_MUL_CPU_FFT_STAGE_H
#define MILU_MUL_CPU_FFT_STAGE_H

#include "base/tasks.h"
#include "mul/cpu/fft/kernel.h"

struct stages {
    const struct fft *fft;
    struct fft_plan plan;
    struct workers workers;
};

/* The operand of each input of a task. */
struct stage_operands {
    const uint64_t *limbs[FFT_INPUTS_MAX];
    struct product_operand size[FFT_INPUTS_MAX];
};

const struct fft_kernel *stage_kernel(const struct stages *stages);

/* How many of `threads` a plan can keep busy. */
int stage_threads(const struct fft_plan *plan, int threads);

uint64_t stage_seam_bytes(const struct fft_plan *plan, int threads);

/* Fills the task's inputs from the operands, and does the task. */
void stage_convolve(const struct stages *stages, const struct fft_task *task,
                    const struct stage_operands *operands);

/* Turns a convolution into the bytes of all its stretches, and overwrites FFT_BLOCK_REACH more.
 * False if the rounding cannot be trusted. */
bool stage_carry(const struct stages *stages, unsigned char *bytes, void *points,
                 struct fft_seams *seams);

#endif
