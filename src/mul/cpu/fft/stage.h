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

/* The inputs of all the steps of a task, and the operand of each. */
struct stage_inputs {
    unsigned count;
    struct stage_input {
        void *points;
        const uint64_t *limbs;
        struct product_operand size;
    } of[PRODUCT_OPERANDS_MAX];
};

const struct fft_kernel *stage_kernel(const struct stages *stages);

/* How many of `threads` a plan can keep busy. */
int stage_threads(const struct fft_plan *plan, int threads);

uint64_t stage_seam_bytes(const struct fft_plan *plan, int threads);

/* Fills the task's inputs from their operands, and does the task. */
void stage_convolve(const struct stages *stages, const struct fft_task *task,
                    const struct stage_inputs *inputs);

/* Turns a convolution into the bytes of its stretches. The output must end within those. `seams`
 * has stage_seam_bytes. False if the rounding cannot be trusted, and the output is then spoiled. */
bool stage_carry(const struct stages *stages, const struct fft_output *output, void *points,
                 void *seams);

#endif
