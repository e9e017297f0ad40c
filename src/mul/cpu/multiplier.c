#include "mul/cpu/multiplier.h"

#include <stddef.h>

#include "mul/cpu/basecase.h"
#include "mul/cpu/fft.h"
#include "mul/cpu/mul_grouped.h"
#include "mul/cpu/mul_split_sum.h"
#include "mul/cpu/ntt.h"

static uint64_t fft_limbs(const struct multiplier *multiplier) {
    return word_min(multiplier->limbs, word_min(multiplier->tuning.fft_max, FFT_LIMBS_MAX));
}

/* While the transform stays short, a longer operand makes up for a shorter one. */
static bool pays_for_transform(uint64_t a, uint64_t b, uint64_t least) {
    return word_min(a, b) >= least ||
           (word_max(a, b) / 4 < least && (uint128)a * b >= (uint128)least * least);
}

/* Whether every product of the job is too small for a transform. */
static bool suits_basecase(const struct multiplier *multiplier, const struct product_shape *shape) {
    for (unsigned i = 0; i < shape->results; i++)
        for (unsigned j = 0; j < shape->result[i].terms; j++) {
            struct product_term term = shape->result[i].term[j];
            if (pays_for_transform(shape->operand[term.a].limbs, shape->operand[term.b].limbs,
                                   multiplier->tuning.fft_min))
                return false;
        }
    return true;
}

bool multiplier_suits_fft(const struct multiplier *multiplier, const struct product_shape *shape) {
    return cyclic_length_max(shape) <= fft_limbs(multiplier);
}

void multiplier_init(struct multiplier *multiplier, struct context *context,
                     const struct tuning *tuning, uint64_t limbs) {
    *multiplier = (struct multiplier){.context = context, .tuning = *tuning, .limbs = limbs};
}

milu_status multiplier_load(struct multiplier *multiplier) {
    multiplier->fft = fft_create(multiplier_fft_target(multiplier));
    multiplier->ntt = ntt_create(multiplier->context->isa, multiplier->tuning.cache_bytes);
    if (!multiplier->fft || !multiplier->ntt)
        return context_fail(multiplier->context, MILU_NO_MEMORY,
                            "no memory for the transform tables; close other programs");
    return MILU_OK;
}

void multiplier_clear(struct multiplier *multiplier) {
    if (multiplier->fft)
        fft_destroy(multiplier->fft);
    ntt_destroy(multiplier->ntt);
}

uint64_t multiplier_table_bytes(void) {
    return fft_table_bytes() + ntt_table_bytes();
}

int multiplier_threads(const struct multiplier *multiplier, const struct product_shape *shape,
                       int threads) {
    if (threads == 1 || suits_basecase(multiplier, shape))
        return 1;
    uint64_t useful = cyclic_length_max(shape) / multiplier->tuning.ntt_shared;
    return (int)word_max(1, word_min(useful, (uint64_t)threads));
}

/* Apart, the two products of a sum need an inverse transform each, but the shorter gets shorter
 * transforms. That pays in most merges of a series, and not in its folds. */
static bool halves_are_faster(const struct product_shape *shape, struct budget budget) {
    struct fft_target target = multiplier_fft_target(budget.multiplier);
    double cycles = 0;
    for (unsigned i = 0; i < 2; i++) {
        struct job half;
        mul_split_sum_half(&half, &(struct job){.shape = *shape}, i);
        cycles += fft_cost(target, &half.shape, 1).cycles;
    }
    return cycles < fft_cost(target, shape, 1).cycles;
}

/* The halves also need about half the memory. A whole sum that is longer than this share of the
 * engine's longest product would raise the peak of a run, to save a hundredth of its time. */
#define WHOLE_SUM_SHARE 0.22

static bool suits_split_sum(const struct product_shape *shape, struct budget budget) {
    if (!mul_split_sum_applies(shape))
        return false;
    uint64_t span = product_span(shape, 0);
    if (span < budget.multiplier->tuning.split_sum_min)
        return false;
    return (shape->mode == PRODUCT_EXACT &&
            (double)span > WHOLE_SUM_SHARE * (double)budget.multiplier->limbs) ||
           !multiplier_suits_fft(budget.multiplier, shape) || halves_are_faster(shape, budget) ||
           !mul_single_takes_fft(shape, budget);
}

uint64_t multiplier_workspace(const struct multiplier *multiplier,
                              const struct product_shape *shape, int threads,
                              uint64_t bytes_available) {
    if (suits_basecase(multiplier, shape))
        return basecase_workspace(shape);
    struct budget budget = {multiplier, multiplier_threads(multiplier, shape, threads),
                            word_min(bytes_available, UINT64_MAX - 1)};
    if (suits_split_sum(shape, budget)) {
        uint64_t bytes = 0;
        for (unsigned i = 0; i < 2; i++) {
            struct job half;
            mul_split_sum_half(&half, &(struct job){.shape = *shape}, i);
            bytes = word_max(
                bytes, multiplier_workspace(multiplier, &half.shape, threads, bytes_available));
        }
        return bytes;
    }
    return (mul_single_takes_fft(shape, budget) ? mul_single_cost : mul_grouped_cost)(shape, budget)
        .bytes;
}

uint64_t multiplier_pretransformed_bytes(const struct multiplier *multiplier,
                                         const struct product_shape *shape, int job_threads) {
    if (suits_basecase(multiplier, shape) || !multiplier_suits_fft(multiplier, shape))
        return 0;
    return fft_pretransformed_bytes(multiplier_fft_target(multiplier), shape,
                                    multiplier_threads(multiplier, shape, job_threads));
}

void multiplier_pretransform(const struct multiplier *multiplier, void *pretransformed,
                             const struct product_shape *shape, const uint64_t *operand,
                             int job_threads, int threads) {
    struct job_call call = {multiplier->context,
                            .threads = multiplier_threads(multiplier, shape, threads)};
    fft_pretransform(multiplier->fft, pretransformed, shape, operand,
                     multiplier_threads(multiplier, shape, job_threads), &call);
}

void multiplier_run(const struct multiplier *multiplier, const struct job *job,
                    const void *pretransformed, struct workspace workspace, int threads) {
    const struct product_shape *shape = &job->shape;
    if (suits_basecase(multiplier, shape)) {
        basecase_multiply(job, workspace);
        return;
    }
    struct job_call call = {multiplier->context, multiplier_threads(multiplier, shape, threads),
                            workspace};
    struct budget budget = {multiplier, call.threads, workspace.bytes};
    if (suits_split_sum(shape, budget)) {
        for (unsigned i = 0; i < 2; i++) {
            struct job half;
            mul_split_sum_half(&half, job, i);
            multiplier_run(multiplier, &half, NULL, workspace, threads);
        }
    } else if (!multiplier_suits_fft(multiplier, shape) ||
               !fft_multiply(multiplier->fft, job, pretransformed, &call)) {
        /* If the FFT had its workspace, its rounding test refused the job, and would do so
         * again. */
        if (mul_single_takes_fft(shape, budget))
            ntt_multiply(multiplier->ntt, job, &call);
        else
            mul_grouped(multiplier, job, &call);
    }
}
