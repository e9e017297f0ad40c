#include "mul/cpu/job.h"

#include <string.h>

#include "base/linear.h"

void job_part_init(struct job_part *part, struct job *job, const struct job *whole) {
    *job = (struct job){.shape.mode = whole->shape.mode, .below = whole->below};
    *part = (struct job_part){job, whole, {0}};
}

void job_part_add(struct job_part *part, struct product_window window, uint64_t *result) {
    struct product_shape *shape = &part->job->shape;
    for (unsigned i = 0; i < 2 * window.terms; i++) {
        unsigned *factor = i % 2 ? &window.term[i / 2].b : &window.term[i / 2].a;
        if (!part->position[*factor]) {
            part->job->operand[shape->operands] = part->whole->operand[*factor];
            shape->operand[shape->operands] = part->whole->shape.operand[*factor];
            part->position[*factor] = ++shape->operands;
        }
        *factor = part->position[*factor] - 1;
    }
    part->job->result[shape->results] = result;
    shape->result[shape->results++] = window;
}

void job_deliver(const struct context *context, const struct job *job, unsigned result,
                 const uint64_t *sum, uint64_t limbs, int threads) {
    const struct product_window *window = &job->shape.result[result];
    uint64_t *to = job->result[result];
    uint64_t below = word_min(window->first, limbs);
    struct linear_term held = {sum + below, word_min(limbs - below, window->count), 1, 0};
    if (job_adds(job, result)) {
        linear_combine(context, to, window->count, (struct linear_term){to, window->count, 1, 0},
                       held, false, threads);
    } else if (threads > 1) {
        linear_combine(context, to, window->count, held, (struct linear_term){0}, false, threads);
    } else {
        memcpy(to, held.limbs, held.count * sizeof *to);
        memset(to + held.count, 0, (window->count - held.count) * sizeof *to);
    }
    if (job->shape.mode == PRODUCT_CHECKED)
        *job->below = linear_residue(context, sum, below, threads);
}
