/* Runs a job one result at a time. The workspace holds the seams, then the arrays. */
#include "mul/cpu/fft.h"

#include <stddef.h>

#include "mul/cpu/fft/schedule.h"
#include "mul/cpu/fft/stage.h"

struct layout {
    struct fft_plan plan;
    struct schedule schedule;
    int threads;
    uint64_t limbs; /* in all the stretches */
    uint64_t seam_bytes, array_bytes, bytes;
};

static uint64_t array_bytes(unsigned lanes, const struct fft_plan *plan) {
    return word_round_up(fft_lines(plan) * plan->stride * 2 * lanes * sizeof(double), 64);
}

static void layout_init(struct layout *layout, enum isa isa, const struct product_shape *shape,
                        int threads) {
    unsigned lanes = isa_lanes(isa);
    layout->plan = fft_plan(lanes, shape);
    schedule_init(&layout->schedule, shape);
    layout->threads = stage_threads(&layout->plan, threads);
    layout->limbs = 2 * fft_stretch_bytes(&layout->plan) * lanes / 8;
    layout->seam_bytes = stage_seam_bytes(&layout->plan, layout->threads);
    layout->array_bytes = array_bytes(lanes, &layout->plan);
    layout->bytes =
        layout->seam_bytes + layout->schedule.arrays * layout->array_bytes +
        layout->schedule.short_arrays * word_round_up(8 * layout->limbs + 8 + FFT_BLOCK_REACH, 64);
}

struct cost fft_cost(enum isa isa, const struct product_shape *shape, int threads) {
    struct layout layout;
    layout_init(&layout, isa, shape, threads);
    double digits = 64.0 * (double)layout.limbs / layout.plan.bits;
    double levels = 64 - __builtin_clzll(layout.limbs);
    return (struct cost){(shape->operands + shape->results) * digits * (0.6 * levels + 5),
                         layout.bytes};
}

uint64_t fft_pretransformed_bytes(enum isa isa, const struct product_shape *shape) {
    struct fft_plan plan = fft_plan(isa_lanes(isa), shape);
    return array_bytes(isa_lanes(isa), &plan);
}

void fft_pretransform(const struct fft *fft, void *pretransformed,
                      const struct product_shape *shape, const uint64_t *operand,
                      const struct context *context) {
    struct stages stages = {fft, fft_plan(isa_lanes(fft->isa), shape), {context, .threads = 1}};
    stage_convolve(&stages, &(struct fft_task){.inputs = 1, .input = {pretransformed}},
                   &(struct stage_operands){{operand}, {shape->operand[1]}});
}

static void *array_at(const struct layout *layout, struct workspace workspace, unsigned array) {
    return workspace.start + layout->seam_bytes +
           word_min(array, layout->schedule.arrays) * layout->array_bytes;
}

bool fft_multiply(const struct fft *fft, const struct job *job, const void *pretransformed,
                  const struct job_call *call) {
    const struct product_shape *shape = &job->shape;
    struct layout layout;
    layout_init(&layout, fft->isa, shape, call->threads);
    if (layout.bytes > call->workspace.bytes)
        return false;
    const struct schedule *schedule = &layout.schedule;
    struct stages stages = {fft, layout.plan, {call->context, .threads = layout.threads}};
    const void *transforms[PRODUCT_OPERANDS_MAX] = {[1] = pretransformed};

    for (unsigned i = 0; i < shape->results; i++) {
        const struct product_window *window = &shape->result[i];
        struct fft_task task = {.terms = window->terms,
                                .out = array_at(&layout, call->workspace, schedule->result[i])};
        struct stage_operands operands;
        for (unsigned set = schedule->fresh[i]; set != 0; set &= set - 1) {
            int operand = __builtin_ctz(set);
            if (transforms[operand] != NULL)
                continue;
            operands.limbs[task.inputs] = job->operand[operand];
            operands.size[task.inputs] = shape->operand[operand];
            transforms[operand] = task.input[task.inputs++] =
                array_at(&layout, call->workspace, schedule->operand[operand]);
        }
        for (unsigned j = 0; j < window->terms; j++) {
            task.factor[j][0] = transforms[window->term[j].a];
            task.factor[j][1] = transforms[window->term[j].b];
        }
        stage_convolve(&stages, &task, &operands);
        void *sum = array_at(&layout, call->workspace, schedule->bytes[i]);
        if (!stage_carry(&stages, sum, task.out, (void *)call->workspace.start))
            return false;
        job_deliver(call->context, job, i, sum, layout.limbs, layout.threads);
    }
    return true;
}
