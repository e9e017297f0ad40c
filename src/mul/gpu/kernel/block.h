/* Kernels that compile both as CUDA and as plain C.
 *
 * A kernel is a sequence of EACH loops with a BARRIER between them, and keeps nothing in a thread
 * from one loop to the next. So one thread can play a whole block, which is how tests run every
 * kernel without a card. Parameters called constant are known when the CUDA compiler inlines the
 * call. */
#ifndef MILU_MUL_GPU_KERNEL_BLOCK_H
#define MILU_MUL_GPU_KERNEL_BLOCK_H

#include <stdbool.h>
#include <stddef.h>

#include "base/word.h"

#ifdef __CUDACC__
#define KERNEL_PART static __device__ __forceinline__
#define BARRIER() __syncthreads()
#define BARRIER_ANY(flag) __syncthreads_or(flag)
#define HINT(text) _Pragma(text)
#else
#define KERNEL_PART static inline
#define BARRIER() ((void)0)
#define BARRIER_ANY(flag) (flag)
#define HINT(text)
#endif

enum { WARP = 32 };

struct block {
    uint32_t index;
    uint32_t thread, threads;
    void *shared;
};

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): `i` is being declared
#define UNROLLED(i, count) HINT("unroll") for (uint32_t i = 0; i < (count); i++)
#define ROLLED(i, count) HINT("unroll 1") for (uint32_t i = 0; i < (count); i++)
#define EACH(i, block, count) \
    HINT("unroll 1") for (uint32_t i = (block).thread; i < (count); i += (block).threads)
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

/* Division of 32-bit numbers by one multiplication (Lemire, Kaser and Kurz). */
struct divisor {
    uint64_t magic; /* 2^64 / value, rounded up; 0 for a value of 1 */
    uint32_t value;
};

HOST_DEVICE struct divisor divisor_of(uint64_t value) {
    struct divisor divisor = {UINT64_MAX / value + 1, (uint32_t)value};
    return divisor;
}

KERNEL_PART uint32_t divide(uint32_t x, struct divisor by) {
    uint64_t low = (uint64_t)x * (uint32_t)by.magic;
    return by.magic ? (uint32_t)((x * (by.magic >> 32) + (low >> 32)) >> 32) : x;
}

/* The 64 bits of two limbs from the given one on, which is 0 to 63. */
KERNEL_PART uint64_t limbs_window(uint64_t low, uint64_t high, uint32_t bit) {
    return low >> bit | high << 1 << (63 - bit);
}

/* One operand of each product in a batch: `count` limbs, after `shift` zeros. */
struct source {
    const uint64_t *limbs;
    uint32_t stride, count, shift;
};

KERNEL_PART const uint64_t *source_item(const struct source *source, uint32_t item) {
    return source->limbs + (uint64_t)item * source->stride;
}

#endif
