/* What a formula needs in order to compile as C, CUDA and OpenCL C alike. */
#ifndef MILU_SUM_PORTABLE_H
#define MILU_SUM_PORTABLE_H

#ifdef __OPENCL_C_VERSION__
#include <Random123/features/openclfeatures.h> /* for uint32_t and uint64_t, defined only once */
typedef long int64_t;
#define HOST_DEVICE static inline
#else
#include "base/word.h"
#endif

/* For a function whose arguments choose its code, and are constants where it is called. */
#define SPECIALIZED HOST_DEVICE __attribute__((always_inline))

#if defined(__CUDA_ARCH__) || defined(__OPENCL_C_VERSION__) || defined(__clang__)
#define UNROLL_LOOP _Pragma("unroll")
#elif defined(__CUDACC__)
#define UNROLL_LOOP
#else
#define UNROLL_LOOP _Pragma("GCC unroll 32")
#endif

/* Whether a product of 32-bit words is much cheaper than one of 64-bit words. */
#ifndef PORTABLE_NARROW_WORDS
#if defined(__CUDA_ARCH__) || defined(__OPENCL_C_VERSION__)
#define PORTABLE_NARROW_WORDS 1
#else
#define PORTABLE_NARROW_WORDS 0
#endif
#endif

/* For a word that is not 0. */
HOST_DEVICE int portable_bit_length(uint64_t word) {
#if defined(__OPENCL_C_VERSION__)
    return 64 - (int)clz(word);
#elif defined(__CUDA_ARCH__)
    return 64 - __clzll((long long)word);
#else
    return 64 - __builtin_clzll(word);
#endif
}

/* floor(a b / 2^64) */
HOST_DEVICE uint64_t portable_high_product(uint64_t a, uint64_t b) {
#if defined(__OPENCL_C_VERSION__)
    return mul_hi(a, b);
#elif defined(__CUDA_ARCH__)
    return __umul64hi(a, b);
#else
    return (uint64_t)(((uint128)a * b) >> 64);
#endif
}

#endif
