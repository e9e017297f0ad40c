#include "mul/cpu/basecase.h"

#include <string.h>

#include "base/gmp_guarded.h"
#include "base/linear.h"

static void product_by_gmp(uint64_t *product, const uint64_t *a, uint64_t a_limbs,
                           const uint64_t *b, uint64_t b_limbs) {
    if (a_limbs >= b_limbs)
        mpn_mul(product, a, gmp_length(a_limbs), b, gmp_length(b_limbs));
    else
        mpn_mul(product, b, gmp_length(b_limbs), a, gmp_length(a_limbs));
}

/* For an `a` that is longer than GMP can count. Its blocks are b_limbs apart, so that their
 * products do not overlap and need no workspace. The limbs between them are multiplied one at a
 * time. */
static void product_in_blocks(uint64_t *product, const uint64_t *a, uint64_t a_limbs,
                              const uint64_t *b, uint64_t b_limbs) {
    uint64_t stride = gmp_length_max + b_limbs;
    memset(product + a_limbs, 0, b_limbs * sizeof *product);
    for (uint64_t at = 0; at < a_limbs; at += stride)
        product_by_gmp(product + at, a + at, word_min(a_limbs - at, gmp_length_max), b, b_limbs);
    for (uint64_t gap = gmp_length_max; gap < a_limbs; gap += stride)
        for (uint64_t at = gap; at < word_min(gap + b_limbs, a_limbs); at++)
            linear_add(product, a_limbs + b_limbs, (struct linear_term){b, b_limbs, a[at], at});
}

void basecase_product(uint64_t *product, const uint64_t *a, uint64_t a_limbs, const uint64_t *b,
                      uint64_t b_limbs) {
    if (word_max(a_limbs, b_limbs) <= gmp_length_max)
        product_by_gmp(product, a, a_limbs, b, b_limbs);
    else if (a_limbs >= b_limbs)
        product_in_blocks(product, a, a_limbs, b, b_limbs);
    else
        product_in_blocks(product, b, b_limbs, a, a_limbs);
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
        uint64_t shift = a.shift + b.shift;
        uint64_t *product = sum + (i ? limbs : shift);
        basecase_product(product, job->operand[term.a], a.limbs, job->operand[term.b], b.limbs);
        if (i)
            linear_add(sum, limbs, (struct linear_term){product, a.limbs + b.limbs, 1, shift});
    }
    job_deliver(NULL, job, index, sum, limbs, 1);
}

void basecase_multiply(const struct job *job, struct workspace workspace) {
    for (unsigned i = 0; i < job->shape.results; i++)
        run_window(job, i, (uint64_t *)(void *)workspace.start);
}
