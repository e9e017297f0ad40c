#include "apps/lab/kernel/stage.h"

#include <cuda_runtime_api.h>

#include "apps/lab/kernel/cuda/kernels.h"
#include "sum/cuda/shape.h"

static milu_status open_card(struct stage *stage, int index) {
    TRY(card_open(stage->context, &stage->card, index));
    return shape_choose(stage->context, &stage->seconds, &stage->card,
                        kernel_on_card(stage->kernel), stage->kernel == KERNEL_NBODY ? 64 : 256);
}

static milu_status allocate(struct stage *stage, struct array *array) {
    return card_check(stage->context,
                      cudaMalloc((void **)&array->device, array->count * sizeof(double)),
                      "allocating the arrays");
}

/* A copy to the card may return before it has arrived, and a launch returns at once. */
static milu_status finish(struct stage *stage, cudaError_t queued, const char *doing) {
    TRY(card_check(stage->context, queued, doing));
    return card_check(stage->context, cudaDeviceSynchronize(), doing);
}

static milu_status copy(struct stage *stage, void *to, const void *from, uint64_t bytes) {
    return finish(stage, cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "copying an array");
}

static milu_status launch(struct stage *stage, const struct kernel_arguments *arguments) {
    dim3 grid = {(unsigned)stage->seconds.grid, 1, 1},
         block = {(unsigned)stage->seconds.block, 1, 1};
    void *list[] = {(void *)arguments};
    return finish(stage,
                  cudaLaunchKernel(kernel_on_card(stage->kernel), grid, block, list, 0, NULL),
                  "running the kernel");
}

/* The results are home by now, so a failure here changes nothing. */
static void release(struct array *array) {
    if (array->device)
        card_check(&(struct context){0}, cudaFree(array->device), "");
}

const struct stage_card stage_cuda = {open_card, allocate, copy, launch, release};
