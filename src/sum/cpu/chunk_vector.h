/* The formulas of sum/formula, with one chunk in each lane. Include a vector_ISA.h first. */
#ifndef MILU_SUM_CPU_CHUNK_VECTOR_H
#define MILU_SUM_CPU_CHUNK_VECTOR_H

#include "sum/cpu/kernel.h"
#include "sum/formula/halton.h"
#include "sum/formula/montecarlo.h"
#include "sum/formula/real_terms.h"

/* Adds an edge, or up to VEC_LANES whole chunks before `last`. Returns how many chunks that was. */
SPECIALIZED uint64_t chunk_add_some(uint64_t *sum, enum sum_formula formula,
                                    const struct chunk_job *job, uint64_t unit, uint64_t last) {
    bool edge = chunk_is_edge(job, unit);
    uint64_t count = edge ? 1 : word_min(VEC_LANES, word_min(last, job->units - 1) - unit);
    ivec units = {0};
    for (int lane = 0; lane < VEC_LANES; lane++)
        units[lane] = unit + (uint64_t)lane;

    if (formula == SUM_HALTON) {
        vec bases = {0};
        for (int lane = 0; lane < VEC_LANES; lane++)
            bases[lane] = halton_base(units[lane]);
        ivec hits = edge ? halton_edge(job, unit) : halton_whole(units, bases);
        for (uint64_t lane = 0; lane < count; lane++)
            chunk_add_count(sum, hits[lane]);
        return count;
    }
    struct compensated total =
        edge ? real_edge(formula, job, unit) : real_whole(formula, job, units);
    for (uint64_t lane = 0; lane < count; lane++) {
        chunk_add_real(sum, vec_to_bits(total.sum)[lane]);
        chunk_add_real(sum, vec_to_bits(total.error)[lane]);
    }
    return count;
}

static inline void chunk_add_vectors(struct accumulator *sum, const struct sum_job *job,
                                     uint64_t first, uint64_t last) {
    const struct chunk_job chunks = sum_chunk_job(job);
    uint64_t words[CHUNK_WORDS] = {0};
    while (first < last) {
        switch (job->formula) {
        case SUM_LEIBNIZ:
            first += chunk_add_some(words, SUM_LEIBNIZ, &chunks, first, last);
            break;
        case SUM_MIDPOINT:
            first += chunk_add_some(words, SUM_MIDPOINT, &chunks, first, last);
            break;
        case SUM_TRAPEZOID:
            first += chunk_add_some(words, SUM_TRAPEZOID, &chunks, first, last);
            break;
        case SUM_INTEGRAL:
            first += chunk_add_some(words, SUM_INTEGRAL, &chunks, first, last);
            break;
        case SUM_HALTON:
            first += chunk_add_some(words, SUM_HALTON, &chunks, first, last);
            break;
        default: /* SUM_MONTECARLO, whose loop over samples the compiler vectorizes */
            chunk_add_count(words, montecarlo_chunk(&chunks, first++));
        }
    }
    accumulator_add_words(sum, words, CHUNK_WORDS, ACCUMULATOR_BITS - job->precision);
}

#endif
