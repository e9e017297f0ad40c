/* The formulas of estimate.h on one CPU thread, for each instruction set. */
#ifndef MILU_SUM_CPU_CHUNK_KERNEL_H
#define MILU_SUM_CPU_CHUNK_KERNEL_H

#include "sum/cpu/runner.h"

struct sum_kernel chunk_kernel(enum isa isa);

sum_adder chunk_add_avx2, chunk_add_avx512;

#endif
