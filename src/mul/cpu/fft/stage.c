#include "mul/cpu/fft/stage.h"

const struct fft_kernel *stage_kernel(const struct stages *stages) {
    static const struct fft_kernel *const kernels[] =
        PER_ISA(&fft_kernel_portable, &fft_kernel_avx2, &fft_kernel_avx512, &fft_kernel_neon);
    return kernels[stages->fft->isa];
}

int stage_threads(const struct fft_plan *plan, int threads) {
    return (int)word_min((uint64_t)threads, plan->panels);
}

struct convolution {
    const struct stages *stages;
    const struct fft_task *task;
    const struct stage_operands *operands;
};

static void forward_task(const void *work, uint64_t index, void *scratch) {
    (void)scratch;
    const struct convolution *convolution = work;
    const struct stages *stages = convolution->stages;
    uint64_t input = index >> __builtin_ctzll(stages->plan.panels);
    uint64_t panel = index & (stages->plan.panels - 1);
    stage_kernel(stages)->forward(convolution->task->input[input], stages->fft, &stages->plan,
                                  panel, convolution->operands->limbs[input],
                                  convolution->operands->size[input]);
}

static void line_task(const void *work, uint64_t line, void *scratch) {
    (void)scratch;
    const struct convolution *convolution = work;
    const struct stages *stages = convolution->stages;
    stage_kernel(stages)->convolve(convolution->task, stages->fft, &stages->plan, line);
}

void stage_convolve(const struct stages *stages, const struct fft_task *task,
                    const struct stage_operands *operands) {
    struct convolution convolution = {stages, task, operands};
    tasks_run(&stages->workers, task->inputs * stages->plan.panels, forward_task, &convolution);
    tasks_run(&stages->workers, fft_lines(&stages->plan), line_task, &convolution);
}
