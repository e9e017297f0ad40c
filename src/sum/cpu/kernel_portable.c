#include "base/simd/vector_portable.h"

#include "sum/bellard.h"
#include "sum/cpu/chunk_vector.h"

void bellard_add_integers(struct accumulator *sum, const struct sum_job *job, uint64_t first,
                          uint64_t last) {
    uint64_t words[ACCUMULATOR_WORDS] = {0};
    unsigned count = (unsigned)ceil_div(job->precision, 64);
    for (uint64_t n = first; n < last; n++)
        bellard_add_term(words, count, bellard_top(job->bit, job->precision), n);
    accumulator_add_words(sum, words, count, ACCUMULATOR_BITS - job->precision);
}

const struct sum_kernel sum_kernel_portable = {bellard_add_integers, chunk_add_vectors};
