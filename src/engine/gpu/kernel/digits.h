/* The steps of engine/radix.h that are not products, on a whole level of the tree at once. */
#ifndef MILU_ENGINE_GPU_KERNEL_DIGITS_H
#define MILU_ENGINE_GPU_KERNEL_DIGITS_H

#include "mul/gpu/kernel/block.h"

enum { NUDGE_THREADS = 256, NUDGE_LIMBS = 1024 };

struct nudge_arguments {
    const uint64_t *parents;
    uint64_t *children; /* high and low halves in turn; a product has written the low ones */
    uint32_t parent_limbs, nodes;
    struct divisor child_limbs;
    uint32_t bit;
};

/* Each high half is its parent cut short, with one bit added or taken away. */
KERNEL_PART void nudge_kernel(const struct nudge_arguments *a, struct block block) {
    uint32_t limbs = a->child_limbs.value;
    uint32_t lowest = a->bit / 64;
    uint64_t nudge = UINT64_C(1) << a->bit % 64;
    EACH (i, block, NUDGE_LIMBS) {
        uint32_t place = block.index * NUDGE_LIMBS + i;
        uint32_t node = divide(place, a->child_limbs);
        uint32_t at = place - node * limbs;
        if (node >= a->nodes)
            continue;
        const uint64_t *cut = a->parents + ((uint64_t)(node + 1) * a->parent_limbs - limbs);
        uint64_t *high = a->children + (uint64_t)2 * node * limbs;
        /* Taking away from a number is adding to its complement. */
        uint64_t flip = 0 - (high[2 * limbs - 1] >> 63);
        uint64_t added = at == lowest ? nudge : 0;
        if (at > lowest) {
            uint32_t below = at - 1;
            while (below > lowest && (cut[below] ^ flip) == UINT64_MAX)
                below--;
            added = below == lowest && (cut[lowest] ^ flip) + nudge < nudge;
        }
        high[at] = ((cut[at] ^ flip) + added) ^ flip;
    }
}

/* A leaf of 304 digits has 17 limbs. */
enum { DIGITS_THREADS = 128, DIGITS_LEAF_MAX = 304, DIGITS_LEAF_WORDS = 34, DIGITS_A_STEP = 9 };

struct digits_arguments {
    const uint64_t *leaves;
    char *text;
    uint32_t count, limbs, digits; /* leaves, and the size of each */
};

/* Multiplies each fraction by 10^9 again and again, and takes the integer part as its next nine
 * digits. One thread has one leaf of the radix tree. */
KERNEL_PART void digits_kernel(const struct digits_arguments *a, struct block block) {
    char *shared = (char *)block.shared;
    uint64_t first = (uint64_t)block.index * DIGITS_THREADS;
    uint32_t leaves = (uint32_t)word_min(DIGITS_THREADS, a->count - first);
    EACH (leaf, block, leaves) {
        const uint64_t *end = a->leaves + (first + leaf + 1) * a->limbs;
        uint32_t words[DIGITS_LEAF_WORDS];
        UNROLLED (i, DIGITS_LEAF_WORDS / 2) {
            uint32_t back = DIGITS_LEAF_WORDS / 2 - i;
            uint64_t limb = back <= a->limbs ? *(end - back) : 0;
            words[2 * i] = (uint32_t)limb;
            words[2 * i + 1] = (uint32_t)(limb >> 32);
        }
        for (uint32_t done = 0; done < a->digits; done += DIGITS_A_STEP) {
            uint32_t lifted = 0;
            UNROLLED (i, DIGITS_LEAF_WORDS) {
                uint64_t product = (uint64_t)words[i] * 1000000000 + lifted;
                words[i] = (uint32_t)product;
                lifted = (uint32_t)(product >> 32);
            }
            UNROLLED (i, DIGITS_A_STEP) {
                uint32_t at = done + DIGITS_A_STEP - 1 - i;
                if (at < a->digits)
                    shared[leaf * a->digits + at] = (char)('0' + lifted % 10);
                lifted /= 10;
            }
        }
    }
    BARRIER();
    EACH (i, block, leaves * a->digits)
        a->text[first * a->digits + i] = shared[i];
}

#endif
