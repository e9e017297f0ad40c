/* The step of residue54.h that each instruction set has its own copy of. */
#ifndef MILU_MUL_CPU_RESIDUE54_KERNEL_H
#define MILU_MUL_CPU_RESIDUE54_KERNEL_H

#include "mul/cpu/residue54.h"

typedef uint64_t residue54_kernel(const struct residue54 *tables, struct limb_span span);

residue54_kernel residue54_portable, residue54_avx2, residue54_avx512, residue54_neon;

#endif
