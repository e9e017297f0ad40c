/* Small arithmetic on 64-bit words, for host code and CUDA kernels alike. */
#ifndef MILU_BASE_WORD_H
#define MILU_BASE_WORD_H

#include <stdint.h>

#ifdef __CUDACC__
#define HOST_DEVICE static inline __host__ __device__
#else
#define HOST_DEVICE static inline
#endif

typedef unsigned __int128 uint128;

/* A word with `value` in all eight bytes. */
#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

HOST_DEVICE uint64_t word_min(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

HOST_DEVICE uint64_t word_max(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

/* a - b, or 0 where that would be negative. */
HOST_DEVICE uint64_t sub_saturating(uint64_t a, uint64_t b) {
    return a > b ? a - b : 0;
}

HOST_DEVICE uint64_t ceil_div(uint64_t a, uint64_t b) {
    return (a + b - 1) / b;
}

HOST_DEVICE uint64_t word_round_up(uint64_t a, uint64_t multiple) {
    return ceil_div(a, multiple) * multiple;
}

#endif
