#include "sum/cuda/launcher.h"

#include <stdlib.h>

#include "base/os/clock.h"
#include "sum/cost_model.h"
#include "sum/cuda/kernels.h"

enum { DEFAULT_BLOCK = 256, COLUMNS_MAX = 2 * LAUNCH_WORDS_MAX };

struct state {
    cuda_kernel kernel;
    cuda_stream stream;
    void *columns;
};

static const char *kernel_name(enum sum_formula formula, bool fast_doubles) {
    static const char *const names[SUM_FORMULAS] = {
        [SUM_BELLARD] = "sum_bellard",       [SUM_LEIBNIZ] = "sum_leibniz",
        [SUM_MIDPOINT] = "sum_midpoint",     [SUM_TRAPEZOID] = "sum_trapezoid",
        [SUM_MONTECARLO] = "sum_montecarlo", [SUM_HALTON] = "sum_halton",
        [SUM_INTEGRAL] = "sum_integral",
    };
    return formula == SUM_BELLARD && fast_doubles ? "sum_bellard_fused" : names[formula];
}

milu_status cuda_choose_shape(struct context *context, struct sum_seconds *seconds,
                              const struct card *card, cuda_kernel kernel, int default_block) {
    TRY(launch_check_block(context, card->name, (uint64_t)card->block_max));
    if (context->device.grid > (uint64_t)card->grid_max)
        return context_fail(context, MILU_INVALID,
                            "--grid is too large; %s takes at most %d blocks in a launch",
                            card->name, card->grid_max);
    int block = context->device.block ? (int)context->device.block : default_block, resident;
    TRY(cuda_check(context, cuda_api->kernel_resident_blocks(&resident, kernel, block),
                   "sizing the launch"));
    seconds->block = (uint64_t)block;
    seconds->grid = context->device.grid
                        ? context->device.grid
                        : word_max((uint64_t)resident, 1) * (uint64_t)card->multiprocessors;
    return MILU_OK;
}

static milu_status open_card(struct launch_worker *worker, const struct sum_job *job) {
    struct context *context = &worker->context;
    struct state *state = worker->state = calloc(1, sizeof *state);
    if (!state)
        return context_fail(context, MILU_NO_MEMORY, "no memory for a worker");
    double started = clock_seconds();
    struct card card;
    TRY(card_open(context, &card, worker->index));
    bool doubles = cost_model_fast_doubles(&card) && !job->integers;
    TRY(cuda_load(context, &state->kernel, &sum_image, kernel_name(job->formula, doubles)));
    TRY(cuda_choose_shape(context, &worker->seconds, &card, state->kernel, DEFAULT_BLOCK));
    TRY(cuda_check(context, cuda_api->stream_create(&state->stream), "starting the card"));
    double ready = clock_seconds();
    worker->seconds.start = ready - started;
    TRY(cuda_check(context, cuda_api->allocate(&state->columns, COLUMNS_MAX * sizeof(uint64_t)),
                   "allocating the sum"));
    worker->seconds.allocate = clock_seconds() - ready;
    return MILU_OK;
}

/* Waits for what was just queued, and adds the time since *lap to *seconds. */
static milu_status finish(struct launch_worker *worker, cuda_error queued, double *seconds,
                          double *lap) {
    const struct state *state = worker->state;
    TRY(cuda_finish(&worker->context, queued, state->stream, "summing"));
    *seconds += sum_lap(lap);
    return MILU_OK;
}

static milu_status launch(struct launch_worker *worker, uint64_t *sum,
                          const struct launch_job *job) {
    struct state *state = worker->state;
    struct sum_seconds *seconds = &worker->seconds;
    uint64_t columns[COLUMNS_MAX];
    unsigned grid = (unsigned)seconds->grid, block = (unsigned)seconds->block;
    void *arguments[] = {&state->columns, (void *)job};
    double lap = clock_seconds();
    TRY(card_select(&worker->context, worker->index));
    TRY(finish(worker, cuda_api->fill(state->columns, 0, sizeof columns, state->stream),
               &seconds->copy_in, &lap));
    TRY(finish(worker, cuda_api->launch(state->kernel, grid, block, arguments, 0, state->stream),
               &seconds->kernel, &lap));
    TRY(finish(worker, cuda_api->copy(columns, state->columns, sizeof columns, state->stream),
               &seconds->copy_out, &lap));
    uint128 carry = 0;
    for (unsigned i = 0; i < launch_words(job); i++, carry >>= 64) {
        carry += columns[2 * i] + ((uint128)columns[2 * i + 1] << 32);
        sum[i] = (uint64_t)carry;
    }
    return MILU_OK;
}

/* Ignores errors, since the sum has already been copied to the host. */
static void close_card(struct launch_worker *worker) {
    struct state *state = worker->state;
    if (state && state->stream) {
        card_select(&(struct context){0}, worker->index);
        cuda_api->release(state->columns);
        cuda_api->stream_destroy(state->stream);
    }
    free(state);
}

const struct launcher launcher_cuda = {open_card, launch, close_card};
