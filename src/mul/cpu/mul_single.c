#include "mul/cpu/mul_single.h"

#include <stddef.h>

#include "mul/cpu/fft.h"
#include "mul/cpu/ntt.h"

static struct cost cost_by_ntt(const struct product_shape *shape, struct budget budget,
                               uint64_t bytes_available) {
    const struct multiplier *multiplier = budget.multiplier;
    return ntt_cost(multiplier->context->isa, multiplier->tuning.cache_bytes, shape, budget.threads,
                    bytes_available);
}

/* The cost by the FFT. The workspace also covers the NTT, which takes over if the rounding test
 * fails. */
static struct cost cost_by_fft(const struct product_shape *shape, struct budget budget) {
    if (!multiplier_suits_fft(budget.multiplier, shape))
        return COST_NONE;
    struct cost cost = fft_cost(multiplier_fft_target(budget.multiplier), shape, budget.threads);
    if (cost.bytes <= budget.bytes_available)
        cost.bytes = word_max(cost.bytes, cost_by_ntt(shape, budget, 0).bytes);
    return cost;
}

bool mul_single_takes_fft(const struct product_shape *shape, struct budget budget) {
    return cost_by_fft(shape, budget).bytes <= budget.bytes_available;
}

struct cost mul_single_cost(const struct product_shape *shape, struct budget budget) {
    struct cost cost = cost_by_fft(shape, budget);
    if (cost.bytes <= budget.bytes_available)
        return cost;
    return cost_by_ntt(shape, budget, budget.bytes_available);
}

void mul_single(const struct multiplier *multiplier, const struct job *job,
                const struct job_call *call) {
    if (!multiplier_suits_fft(multiplier, &job->shape) ||
        !fft_multiply(multiplier->fft, job, NULL, call))
        ntt_multiply(multiplier->ntt, job, call);
}
