/* A number modulo 2^61 - 1, as one partial sum from each block. */
#ifndef MILU_ENGINE_GPU_KERNEL_RESIDUE_H
#define MILU_ENGINE_GPU_KERNEL_RESIDUE_H

#include "base/hash61.h"
#include "mul/gpu/kernel/block.h"

/* The blocks are a multiple of 61, so all the limbs of one thread have the same weight. */
enum { RESIDUE_THREADS = 256, RESIDUE_BLOCKS = 61 * 16 };

struct residue_arguments {
    const uint64_t *limbs;
    uint64_t count;
    uint64_t *partial;
};

KERNEL_PART void residue_kernel(const struct residue_arguments *a, struct block block) {
    uint64_t *shared = (uint64_t *)block.shared;
    EACH (i, block, RESIDUE_THREADS) {
        uint64_t first = (uint64_t)block.index * RESIDUE_THREADS + i;
        uint64_t sum = 0;
        for (uint64_t at = first; at < a->count; at += (uint64_t)RESIDUE_BLOCKS * RESIDUE_THREADS)
            sum = hash61_add(sum, hash61_reduce(a->limbs[at]));
        shared[i] = hash61_shift(sum, 64 * first);
    }
    BARRIER();
    EACH (only, block, 1) {
        uint64_t sum = 0;
        for (uint32_t i = 0; i < RESIDUE_THREADS; i++)
            sum = hash61_add(sum, shared[i]);
        a->partial[block.index] = sum;
    }
}

#endif
