#include "sum/cpu/bellard_kernel.h"

#include "sum/bellard.h"

void bellard_add_portable(struct accumulator *sum, const struct sum_job *job, uint64_t first,
                          uint64_t last) {
    uint64_t words[ACCUMULATOR_WORDS] = {0};
    unsigned count = (unsigned)ceil_div(job->precision, 64);
    for (uint64_t n = first; n < last; n++)
        bellard_add_term(words, count, bellard_top(job->bit, job->precision), n);
    accumulator_add_words(sum, words, count, ACCUMULATOR_BITS - job->precision);
}

struct sum_kernel bellard_kernel(enum isa isa) {
    static sum_adder *const kernels[] =
        PER_ISA(bellard_add_portable, bellard_add_avx2, bellard_add_avx512);
    return (struct sum_kernel){kernels[isa], BELLARD_SLICE};
}
