/* The sums on one CPU thread, for each instruction set. */
#ifndef MILU_SUM_CPU_KERNEL_H
#define MILU_SUM_CPU_KERNEL_H

#include "sum/sum.h"

enum {
    /* Units in a slice: enough to repay a thread's start, and few enough to cancel promptly. */
    BELLARD_SLICE = 6144, /* whole batches for every kernel */
    CHUNK_SLICE = 256,

    /* The terms at which the vector kernels change method, from the limits in power_vector.h. */
    BELLARD_PAIRED_END = 3329000,
    BELLARD_NARROW_END = 18600000,
    BELLARD_MIXED_END = 46500000
};

/* Adds units first to last - 1, at most a slice of them. */
typedef void sum_adder(struct accumulator *sum, const struct sum_job *job, uint64_t first,
                       uint64_t last);

struct sum_kernel {
    sum_adder *bellard, *chunks;
};

extern const struct sum_kernel sum_kernel_portable, sum_kernel_avx2, sum_kernel_avx512,
    sum_kernel_neon;

const struct sum_kernel *sum_kernel_of(enum isa isa);

/* Needs no fused multiply-add. The vector kernels leave their irregular terms to it. */
sum_adder bellard_add_integers;

#endif
