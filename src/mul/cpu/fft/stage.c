#include "mul/cpu/fft/stage.h"

const struct fft_kernel *stage_kernel(const struct stages *stages) {
    static const struct fft_kernel *const kernels[] =
        PER_ISA(&fft_kernel_portable, &fft_kernel_avx2, &fft_kernel_avx512, &fft_kernel_neon);
    return kernels[stages->fft->target.isa];
}

int stage_threads(const struct fft_plan *plan, int threads) {
    return (int)word_min((uint64_t)threads, plan->panels);
}

struct convolution {
    const struct stages *stages;
    const struct fft_task *task;
    const struct stage_inputs *inputs;
};

static void forward_task(const void *work, uint64_t index, void *scratch) {
    (void)scratch;
    const struct convolution *convolution = work;
    const struct stages *stages = convolution->stages;
    const struct stage_input *input =
        &convolution->inputs->of[index >> __builtin_ctzll(stages->plan.panels)];
    stage_kernel(stages)->forward(input->points, stages->fft, &stages->plan,
                                  index & (stages->plan.panels - 1), input->limbs, input->size);
}

static void line_task(const void *work, uint64_t line, void *scratch) {
    (void)scratch;
    const struct convolution *convolution = work;
    const struct stages *stages = convolution->stages;
    stage_kernel(stages)->convolve(convolution->task, stages->fft, &stages->plan, line);
}

void stage_convolve(const struct stages *stages, const struct fft_task *task,
                    const struct stage_inputs *inputs) {
    struct convolution convolution = {stages, task, inputs};
    tasks_run(&stages->workers, inputs->count * stages->plan.panels, forward_task, &convolution);
    tasks_run(&stages->workers, fft_convolutions(&stages->plan, isa_lanes(stages->fft->target.isa)),
              line_task, &convolution);
}
