#include "mul/cpu/mul_single.h"

#include <stddef.h>

#include "mul/cpu/fft.h"
#include "mul/cpu/ntt.h"

/* A job that the FFT gives up on goes to the NTT in the same workspace. */
static struct price fft_offer(const struct product_shape *shape, struct budget budget) {
    enum isa isa = budget.multiplier->context->isa;
    if (!multiplier_suits_fft(budget.multiplier, shape))
        return COST_NONE;
    struct price price = fft_cost(isa, shape, budget.threads);
    if (price.bytes <= budget.room)
        price.bytes = word_max(price.bytes, ntt_cost(isa, shape, budget.threads, 0).bytes);
    return price;
}

bool whole_takes_fft(const struct product_shape *shape, struct budget budget) {
    return fft_offer(shape, budget).bytes <= budget.room;
}

struct price whole_cost(const struct product_shape *shape, struct budget budget) {
    struct price price = fft_offer(shape, budget);
    if (price.bytes <= budget.room)
        return price;
    return ntt_cost(budget.multiplier->context->isa, shape, budget.threads, budget.room);
}

void whole_multiply(const struct multiplier *multiplier, const struct job *job,
                    const struct job_call *call) {
    if (!multiplier_suits_fft(multiplier, &job->shape) ||
        !fft_multiply(multiplier->fft, job, NULL, call))
        ntt_multiply(multiplier->ntt, job, call);
}
