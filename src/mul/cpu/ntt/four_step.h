/* The tile table on the CPU. Its engine is a `struct ntt`. */
#ifndef MILU_MUL_CPU_NTT_FOUR_STEP_H
#define MILU_MUL_CPU_NTT_FOUR_STEP_H

#include "mul/cpu/ntt.h"
#include "mul/four_step.h"

extern const struct four_step_table four_step_cpu;

#endif
