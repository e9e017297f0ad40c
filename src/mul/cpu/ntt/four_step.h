/* The four-step product by the CPU's NTT. */
#ifndef MILU_MUL_CPU_NTT_FOUR_STEP_H
#define MILU_MUL_CPU_NTT_FOUR_STEP_H

#include "mul/four_step.h"

extern const struct four_step_table four_step_cpu;

#endif
