/* Bellard's formula on one CPU thread, for each instruction set. */
#ifndef MILU_SUM_CPU_BELLARD_KERNEL_H
#define MILU_SUM_CPU_BELLARD_KERNEL_H

#include "sum/bellard.h"
#include "sum/cpu/runner.h"

enum {
    BELLARD_SLICE = 6144, /* terms; whole batches for every kernel */

    /* The terms at which the vector kernels change method, from the limits in power_lanes.h. */
    BELLARD_PAIRED_END = 3329000,
    BELLARD_NARROW_END = 18600000,
    BELLARD_MIXED_END = 46500000
};

struct sum_kernel bellard_kernel(enum isa isa);

sum_adder bellard_add_portable, bellard_add_avx2, bellard_add_avx512;

#endif
