/* Runs a job through the stages. The workspace holds the seams, then the arrays. */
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

static struct fft_plan plan_job(struct fft_target target, const struct product_shape *shape,
                                int threads) {
    struct fft_plan plan = fft_plan(isa_lanes(target.isa), shape);
    fft_plan_matrix(&plan, isa_lanes(target.isa), target.cache_bytes, threads);
    return plan;
}

static uint64_t array_bytes(uint64_t lanes, const struct fft_plan *plan) {
    return word_round_up(lanes * fft_lines(plan) * plan->stride * 2 * lanes * sizeof(double), 64);
}

/* A result's bytes need room only up to the top of its window. */
static uint64_t short_array_bytes(const struct product_shape *shape, uint64_t limbs) {
    uint64_t top = 0;
    for (unsigned i = 0; i < shape->results; i++)
        top = word_max(top, shape->result[i].first + shape->result[i].count);
    return word_round_up(word_min(top, limbs) * sizeof(uint64_t), 64);
}

static void layout_init(struct layout *layout, struct fft_target target,
                        const struct product_shape *shape, int threads) {
    unsigned lanes = isa_lanes(target.isa);
    layout->plan = plan_job(target, shape, threads);
    layout->array_bytes = array_bytes(lanes, &layout->plan);
    schedule_init(&layout->schedule, shape,
                  shape->operands * layout->array_bytes <= target.cache_bytes / 2);
    layout->threads = stage_threads(&layout->plan, threads);
    layout->limbs = 2 * fft_stretch_bytes(&layout->plan) * lanes / 8;
    layout->seam_bytes = stage_seam_bytes(&layout->plan, layout->threads);
    layout->bytes = layout->seam_bytes + layout->schedule.arrays * layout->array_bytes +
                    layout->schedule.short_arrays * short_array_bytes(shape, layout->limbs);
}

struct cost fft_cost(struct fft_target target, const struct product_shape *shape, int threads) {
    struct layout layout;
    layout_init(&layout, target, shape, threads);
    double digits = 64.0 * (double)layout.limbs / layout.plan.bits;
    double levels = 64 - __builtin_clzll(layout.limbs);
    return (struct cost){(shape->operands + shape->results) * digits * (0.6 * levels + 5),
                         layout.bytes};
}

uint64_t fft_pretransformed_bytes(struct fft_target target, const struct product_shape *shape,
                                  int job_threads) {
    struct fft_plan plan = plan_job(target, shape, job_threads);
    return array_bytes(isa_lanes(target.isa), &plan);
}

void fft_pretransform(const struct fft *fft, void *pretransformed,
                      const struct product_shape *shape, const uint64_t *operand, int job_threads,
                      const struct job_call *call) {
    struct stages stages = {
        fft, plan_job(fft->target, shape, job_threads), {call->context, .threads = call->threads}};
    stage_convolve(&stages, &(struct fft_task){1, {{.inputs = 1, .input = {pretransformed}}}},
                   &(struct stage_inputs){1, {{pretransformed, operand, shape->operand[1]}}});
}

/* A job under way. */
struct multiplication {
    const struct job *job;
    const struct job_call *call;
    struct layout layout;
    struct stages stages;
    const void *transform[PRODUCT_OPERANDS_MAX]; /* of each operand that has had a step */
};

static void *array_at(const struct multiplication *m, unsigned array) {
    return m->call->workspace.start + m->layout.seam_bytes +
           word_min(array, m->layout.schedule.arrays) * m->layout.array_bytes;
}

/* The step that makes a result. Appends its inputs to the others. */
static void step_init(struct fft_step *step, struct stage_inputs *inputs, struct multiplication *m,
                      unsigned result) {
    const struct schedule *schedule = &m->layout.schedule;
    const struct product_window *window = &m->job->shape.result[result];
    *step = (struct fft_step){.terms = window->terms, .out = array_at(m, schedule->result[result])};
    struct product_term first = window->term[0];
    step->kept = m->transform[m->transform[first.a] ? first.a : first.b];
    for (unsigned set = schedule->fresh[result]; set != 0; set &= set - 1) {
        int operand = __builtin_ctz(set);
        if (m->transform[operand] != NULL)
            continue;
        void *points = array_at(m, schedule->operand[operand]);
        m->transform[operand] = step->input[step->inputs++] = points;
        inputs->of[inputs->count++] =
            (struct stage_input){points, m->job->operand[operand], m->job->shape.operand[operand]};
    }
    for (unsigned j = 0; j < window->terms; j++) {
        step->factor[j][0] = m->transform[window->term[j].a];
        step->factor[j][1] = m->transform[window->term[j].b];
    }
}

/* A window is written in its place, and only the limbs below it go to the workspace. One that is
 * added to its result goes there too. */
static bool finish_result(const struct multiplication *m, unsigned result, void *points) {
    const struct job *job = m->job;
    const struct product_window *window = &job->shape.result[result];
    uint64_t *sum = array_at(m, m->layout.schedule.bytes[result]), *to = job->result[result];
    uint64_t last = word_min(m->layout.limbs, window->first + window->count);
    uint64_t first = job_adds(job, result) ? last : word_min(window->first, last);
    struct fft_output output = {(unsigned char *)sum, (unsigned char *)to, 8 * first, 8 * last};
    if (!stage_carry(&m->stages, &output, points, m->call->workspace.start))
        return false;
    const struct context *context = m->call->context;
    if (job_adds(job, result))
        job_deliver(context, job, result, sum, last, m->layout.threads);
    else
        job_finish(context, job, result, last - first, sum, first, m->layout.threads);
    return true;
}

/* Makes `count` results in one task. False if the rounding cannot be trusted. */
static bool make_results(struct multiplication *m, unsigned first, unsigned count) {
    struct fft_task task;
    struct stage_inputs inputs;
    inputs.count = 0;
    for (task.steps = 0; task.steps < count; task.steps++)
        step_init(&task.step[task.steps], &inputs, m, first + task.steps);
    stage_convolve(&m->stages, &task, &inputs);
    for (unsigned i = 0; i < count; i++)
        if (!finish_result(m, first + i, task.step[i].out))
            return false;
    return true;
}

bool fft_multiply(const struct fft *fft, const struct job *job, const void *pretransformed,
                  const struct job_call *call) {
    struct multiplication m = {job, call, .transform = {[1] = pretransformed}};
    layout_init(&m.layout, fft->target, &job->shape, call->threads);
    if (m.layout.bytes > call->workspace.bytes)
        return false;
    m.stages = (struct stages){fft, m.layout.plan, {call->context, .threads = m.layout.threads}};
    unsigned count = m.layout.schedule.together ? job->shape.results : 1;
    for (unsigned first = 0; first < job->shape.results; first += count)
        if (!make_results(&m, first, count))
            return false;
    return true;
}
