#include <cuda_runtime_api.h>
#include <stdlib.h>

#include "base/card.h"
#include "base/os/clock.h"
#include "sum/cost_model.h"
#include "sum/cuda/kernels.h"
#include "sum/cuda/shape.h"
#include "sum/launch.h"

enum { DEFAULT_BLOCK = 256, COLUMNS_MAX = 2 * LAUNCH_WORDS_MAX };

struct state {
    const void *kernel;
    cudaStream_t stream;
    void *columns;
};

static milu_status open_card(struct worker *worker, const struct sum_job *job) {
    struct context *context = &worker->context;
    struct state *state = worker->state = calloc(1, sizeof *state);
    if (!state)
        return context_fail(context, MILU_NO_MEMORY, "no memory for a worker");
    double started = clock_seconds();
    struct card card;
    TRY(card_open(context, &card, worker->index));
    state->kernel = sum_cuda_kernel(job->formula, cost_model_fast_doubles(&card) && !job->integers);
    TRY(shape_choose(context, &worker->seconds, &card, state->kernel, DEFAULT_BLOCK));
    TRY(card_check(context, cudaStreamCreateWithFlags(&state->stream, cudaStreamNonBlocking),
                   "starting the card"));
    double ready = clock_seconds();
    worker->seconds.start = ready - started;
    TRY(card_check(context, cudaMalloc(&state->columns, COLUMNS_MAX * sizeof(uint64_t)),
                   "allocating the sum"));
    worker->seconds.allocate = clock_seconds() - ready;
    return MILU_OK;
}

/* Waits for what was just queued, and adds the time since *lap to *seconds. */
static milu_status finish(struct worker *worker, cudaError_t queued, double *seconds, double *lap) {
    const struct state *state = worker->state;
    TRY(card_check(&worker->context, queued, "summing"));
    TRY(card_check(&worker->context, cudaStreamSynchronize(state->stream), "summing"));
    *seconds += sum_lap(lap);
    return MILU_OK;
}

static milu_status launch(struct worker *worker, uint64_t *sum, const struct launch_job *job) {
    struct state *state = worker->state;
    struct sum_seconds *seconds = &worker->seconds;
    uint64_t columns[COLUMNS_MAX];
    dim3 grid = {(unsigned)seconds->grid, 1, 1}, block = {(unsigned)seconds->block, 1, 1};
    void *arguments[] = {&state->columns, (void *)job};
    double lap = clock_seconds();
    TRY(card_select(&worker->context, worker->index));
    TRY(finish(worker, cudaMemsetAsync(state->columns, 0, sizeof columns, state->stream),
               &seconds->copy_in, &lap));
    TRY(finish(worker, cudaLaunchKernel(state->kernel, grid, block, arguments, 0, state->stream),
               &seconds->kernel, &lap));
    TRY(finish(worker,
               cudaMemcpyAsync(columns, state->columns, sizeof columns, cudaMemcpyDeviceToHost,
                               state->stream),
               &seconds->copy_out, &lap));
    uint128 carry = 0;
    for (unsigned i = 0; i < launch_words(job); i++, carry >>= 64) {
        carry += columns[2 * i] + ((uint128)columns[2 * i + 1] << 32);
        sum[i] = (uint64_t)carry;
    }
    return MILU_OK;
}

/* The sum is home by now, so a failure here changes nothing. */
static void close_card(struct worker *worker) {
    struct state *state = worker->state;
    struct context unheard = {0};
    if (state && state->stream) {
        card_select(&unheard, worker->index);
        card_check(&unheard, cudaFree(state->columns), "");
        card_check(&unheard, cudaStreamDestroy(state->stream), "");
    }
    free(state);
}

const struct launcher launcher_cuda = {open_card, launch, close_card};
