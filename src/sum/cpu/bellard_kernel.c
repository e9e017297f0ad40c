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
    struct sum_kernel kernel = {bellard_add_portable, BELLARD_SLICE};
#ifdef __x86_64__
    if (isa == ISA_AVX2)
        kernel.add = bellard_add_avx2;
    if (isa == ISA_AVX512)
        kernel.add = bellard_add_avx512;
#else
    (void)isa;
#endif
    return kernel;
}
