#include "mul/cpu/basecase.h"

#include <gmp.h>
#include <string.h>

_Static_assert(GMP_NUMB_BITS == 64, "limbs are shared with GMP");

void basecase_product(uint64_t *product, const uint64_t *a, uint64_t a_limbs, const uint64_t *b,
                      uint64_t b_limbs) {
    if (a_limbs >= b_limbs)
        mpn_mul(product, a, (mp_size_t)a_limbs, b, (mp_size_t)b_limbs);
    else
        mpn_mul(product, b, (mp_size_t)b_limbs, a, (mp_size_t)a_limbs);
}

/* Holds the sum of a result and one of its products. */
uint64_t basecase_workspace(const struct product_shape *shape) {
    uint64_t span = 0;
    for (unsigned i = 0; i < shape->results; i++)
        span = word_max(span, product_span(shape, i));
    return (2 * span + 1) * sizeof(uint64_t);
}

static void run_window(const struct job *job, unsigned index, uint64_t *sum) {
    const struct product_window *window = &job->shape.result[index];
    uint64_t limbs = product_span(&job->shape, index) + 1;
    memset(sum, 0, limbs * sizeof *sum);
    for (unsigned i = 0; i < window->terms; i++) {
        struct product_term term = window->term[i];
        struct product_operand a = job->shape.operand[term.a];
        struct product_operand b = job->shape.operand[term.b];
        uint64_t *target = sum + a.shift + b.shift;
        uint64_t *product = i ? sum + limbs : target;
        basecase_product(product, job->operand[term.a], a.limbs, job->operand[term.b], b.limbs);
        if (i)
            mpn_add(target, target, sum + limbs - target, product, (mp_size_t)(a.limbs + b.limbs));
    }
    job_deliver(NULL, job, index, sum, limbs, 1);
}

void basecase_multiply(const struct job *job, struct workspace workspace) {
    for (unsigned i = 0; i < job->shape.results; i++)
        run_window(job, i, (uint64_t *)(void *)workspace.start);
}
