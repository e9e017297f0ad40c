/* A job as a single convolution, in which every operand is transformed once: by the FFT where it
 * fits, and otherwise by the NTT. */
#ifndef MILU_MUL_CPU_MUL_SINGLE_H
#define MILU_MUL_CPU_MUL_SINGLE_H

#include "mul/cpu/multiplier.h"

/* The tables, threads and workspace that a method may use. */
struct budget {
    const struct multiplier *multiplier;
    int threads;
    uint64_t bytes_available;
};

bool mul_single_takes_fft(const struct product_shape *shape, struct budget budget);
struct cost mul_single_cost(const struct product_shape *shape, struct budget budget);
void mul_single(const struct multiplier *multiplier, const struct job *job,
                const struct job_call *call);

#endif
