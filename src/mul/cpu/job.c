#include "mul/cpu/job.h"

#include "base/linear.h"
#include "mul/blocked.h"

void job_set_part(struct job *job, const struct job *whole, const struct product_part *part) {
    job->shape = part->shape;
    job->below = whole->below;
    for (unsigned i = 0; i < part->shape.operands; i++)
        job->operand[i] = whole->operand[part->source[i]];
}

void job_finish(const struct context *context, const struct job *job, unsigned result,
                uint64_t written, const uint64_t *below, uint64_t below_limbs, int threads) {
    uint64_t count = job->shape.result[result].count;
    if (written < count) /* the limbs above a sum may be a third of its window */
        linear_combine(context, job->result[result] + written, count - written,
                       (struct linear_term){0}, (struct linear_term){0}, false, threads);
    if (job->shape.mode == PRODUCT_CHECKED)
        *job->below = linear_residue(context, below, below_limbs, threads);
}

void job_deliver(const struct context *context, const struct job *job, unsigned result,
                 const uint64_t *sum, uint64_t limbs, int threads) {
    const struct product_window *window = &job->shape.result[result];
    uint64_t *to = job->result[result];
    struct window_overlap overlap = window_overlap(*window, 0, limbs);
    struct linear_term held = {sum + overlap.below, overlap.inside, 1, 0};
    if (job_adds(job, result))
        linear_combine(context, to, window->count, (struct linear_term){to, window->count, 1, 0},
                       held, false, threads);
    else
        linear_combine(context, to, window->count, held, (struct linear_term){0}, false, threads);
    job_finish(context, job, result, window->count, sum, overlap.below, threads);
}
