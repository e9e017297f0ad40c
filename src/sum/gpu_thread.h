/* The share of a launch that one GPU thread sums, for every formula. Compiles as C, CUDA and
 * OpenCL C. SUM_INTEGERS_ONLY leaves out the formulas that need doubles. */
#ifndef MILU_SUM_GPU_THREAD_H
#define MILU_SUM_GPU_THREAD_H

#include "sum/bellard.h"
#include "sum/formula/montecarlo.h"
#include "sum/launch_job.h"

#ifndef SUM_INTEGERS_ONLY
#include "sum/formula/halton.h"
#include "sum/formula/real_terms.h"

SPECIALIZED void gpu_thread_add_real(uint64_t *sum, enum sum_formula formula,
                                     const struct chunk_job *job, uint64_t unit) {
    int edge = chunk_is_edge(job, unit);
    if (formula == SUM_HALTON) {
        chunk_add_count(sum, edge ? halton_edge(job, unit) : halton_whole(unit, halton_base(unit)));
        return;
    }
    struct compensated total =
        edge ? real_edge(formula, job, unit) : real_whole(formula, job, unit);
    chunk_add_real(sum, vec_to_bits(total.sum));
    chunk_add_real(sum, vec_to_bits(total.error));
}
#endif

/* Adds to `sum`, of launch_words(job) words. */
SPECIALIZED void gpu_thread_add(uint64_t *sum, enum sum_formula formula,
                                const struct launch_job *job, uint64_t thread, uint64_t threads) {
    for (uint64_t unit = job->first + thread; unit < job->last; unit += threads) {
        if (formula == SUM_BELLARD)
            bellard_add_term(sum, launch_words(job), job->top, unit);
        else if (formula == SUM_MONTECARLO)
            chunk_add_count(sum, montecarlo_chunk(&job->chunks, unit));
#ifndef SUM_INTEGERS_ONLY
        else
            gpu_thread_add_real(sum, formula, &job->chunks, unit);
#endif
    }
}

#ifndef __OPENCL_C_VERSION__
#include "sum/bellard_fused.h"

/* gpu_thread_add for SUM_BELLARD, in doubles. Each method has a loop of its own, so that only one
 * needs registers at a time. */
SPECIALIZED void gpu_thread_add_fused(uint64_t *sum, const struct launch_job *job, uint64_t thread,
                                      uint64_t threads) {
    unsigned limbs = (unsigned)ceil_div(job->precision, BELLARD_LIMB_BITS);
    __int128 columns[64 * LAUNCH_WORDS_MAX / BELLARD_LIMB_BITS + 1];
    for (unsigned limb = 0; limb < limbs; limb++)
        columns[limb] = 0;
    for (uint64_t n = job->first + thread; n < job->last;) {
        for (; n < word_min(job->last, FUSED_NARROW_END) && fused_takes(job->top, limbs, n);
             n += threads)
            fused_add_term(columns, limbs, job->top, n, 1);
        for (; n < job->last && fused_takes(job->top, limbs, n); n += threads)
            fused_add_term(columns, limbs, job->top, n, 0);
        for (; n < job->last && !fused_takes(job->top, limbs, n); n += threads)
            bellard_add_term(sum, launch_words(job), job->top, n);
    }
    fused_carry(sum, launch_words(job), columns, limbs);
}
#endif

#endif
