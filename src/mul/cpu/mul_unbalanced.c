/* The pieces are written straight into the result, lowest first. Each lands on the top limbs of the
 * one before, which are saved and added back. */
#include "mul/cpu/mul_unbalanced.h"

#include <string.h>

#include "base/linear.h"
#include "mul/cpu/basecase.h"
#include "mul/cpu/mul_single.h"

/* Limbs in a block, from bench_api_integers. GMP's are cut only so that a cancellation is seen. */
enum { TRANSFORM_BLOCK_MIN = 1 << 11, BASECASE_BLOCK = 1 << 18 };

struct plan {
    struct product_shape lowest, others; /* the lowest block is the short one */
    uint64_t saved_bytes, pretransformed_bytes, bytes;
};

static bool by_basecase(const struct multiplier *multiplier, const struct product_shape *shape) {
    return shape->operand[1].limbs < multiplier->tuning.fft_min;
}

static uint64_t block_max(const struct multiplier *multiplier, const struct product_shape *shape) {
    if (by_basecase(multiplier, shape))
        return BASECASE_BLOCK;
    return word_max(multiplier->tuning.unbalanced_ratio * shape->operand[1].limbs,
                    TRANSFORM_BLOCK_MIN);
}

bool mul_unbalanced_applies(const struct multiplier *multiplier,
                            const struct product_shape *shape) {
    return multiplier->tuning.unbalanced_ratio && product_is_plain(shape) &&
           shape->operand[0].limbs > block_max(multiplier, shape);
}

static struct plan plan_for(const struct multiplier *multiplier, const struct product_shape *shape,
                            int threads, uint64_t bytes_available) {
    uint64_t a = shape->operand[0].limbs, b = shape->operand[1].limbs;
    uint64_t block = ceil_div(a, ceil_div(a, block_max(multiplier, shape)));
    struct plan plan = {.lowest = product_plain((a - 1) % block + 1, b),
                        .others = product_plain(block, b),
                        .saved_bytes = word_round_up(b * sizeof(uint64_t), 64)};
    uint64_t rest = sub_saturating(bytes_available, plan.saved_bytes);
    uint64_t bytes = 0;
    if (!by_basecase(multiplier, shape))
        bytes = word_max(multiplier_workspace(multiplier, &plan.lowest, threads, rest),
                         multiplier_workspace(multiplier, &plan.others, threads, rest));
    uint64_t kept =
        word_round_up(multiplier_pretransformed_bytes(multiplier, &plan.others, threads), 64);
    if (multiplier_threads(multiplier, &plan.others, threads) == 1 && bytes + kept <= rest &&
        mul_single_takes_fft(&plan.others, (struct budget){multiplier, 1, bytes}))
        plan.pretransformed_bytes = kept;
    plan.bytes = plan.saved_bytes + plan.pretransformed_bytes + bytes;
    return plan;
}

uint64_t mul_unbalanced_workspace(const struct multiplier *multiplier,
                                  const struct product_shape *shape, int threads,
                                  uint64_t bytes_available) {
    return plan_for(multiplier, shape, threads, bytes_available).bytes;
}

void mul_unbalanced(const struct multiplier *multiplier, const struct job *job,
                    struct workspace workspace, int threads) {
    struct plan plan = plan_for(multiplier, &job->shape, threads, workspace.bytes);
    uint64_t a_limbs = job->shape.operand[0].limbs, b_limbs = job->shape.operand[1].limbs;
    const uint64_t *a = job->operand[0], *b = job->operand[1];
    uint64_t *saved = workspace_take(&workspace, plan.saved_bytes);
    void *pretransformed = NULL;
    if (plan.pretransformed_bytes) {
        pretransformed = workspace_take(&workspace, plan.pretransformed_bytes);
        multiplier_pretransform(multiplier, pretransformed, &plan.others, b, threads, threads);
    }
    for (uint64_t done = 0; done < a_limbs && !context_cancelled(multiplier->context);) {
        uint64_t *at = job->result[0] + done;
        struct job piece = {done ? plan.others : plan.lowest, {a + done, b}, .result = {at}};
        uint64_t block = piece.shape.operand[0].limbs;
        if (done)
            memcpy(saved, at, b_limbs * sizeof *at);
        if (by_basecase(multiplier, &job->shape))
            basecase_product(at, a + done, block, b, b_limbs);
        else
            multiplier_run(multiplier, &piece, done ? pretransformed : NULL, workspace, threads);
        if (done)
            linear_add(at, block + b_limbs, (struct linear_term){saved, b_limbs, 1, 0});
        done += block;
    }
}
