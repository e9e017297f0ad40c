/* The leaves of the series: T, Q and P of a few terms, one leaf to a thread.
 *
 * The terms are dealt out evenly in pairs, so that no sign appears. Unlike the Q of
 * engine/hypergeometric.h, this one keeps its power of two, since a leaf's share of that is not
 * whole limbs. */
#ifndef MILU_ENGINE_GPU_KERNEL_SERIES_H
#define MILU_ENGINE_GPU_KERNEL_SERIES_H

#include "engine/hypergeometric.h"
#include "mul/gpu/kernel/block.h"

enum { SERIES_THREADS = 32, SERIES_PAIRS_MAX = 12 };

struct series_arguments {
    uint64_t first, pairs;
    uint32_t term_bits; /* the most that a term adds to T or Q */
    unsigned depth;     /* there are 2^depth leaves */
    uint64_t *sums[SUM_PARTS];
    struct divisor limbs[SUM_PARTS]; /* of each leaf */
    uint32_t pitch;                  /* odd, and at least each of `limbs` */
};

HOST_DEVICE uint32_t series_shared_bytes(uint32_t pitch) {
    return (uint32_t)sizeof(uint64_t) * SUM_PARTS * SERIES_THREADS * pitch;
}

/* The next limb of a product by a word. */
KERNEL_PART uint64_t limb_times(uint64_t limb, uint64_t word, uint64_t *carry) {
    uint128 product = (uint128)limb * word + *carry;
    *carry = (uint64_t)(product >> 64);
    return (uint64_t)product;
}

/* The same by two words. */
KERNEL_PART uint64_t limb_times_wide(uint64_t limb, uint128 wide, uint128 *carry) {
    uint128 low = (uint128)limb * (uint64_t)wide + (uint64_t)*carry;
    *carry =
        (uint128)limb * (uint64_t)(wide >> 64) + (uint64_t)(*carry >> 64) + (uint64_t)(low >> 64);
    return (uint64_t)low;
}

/* Puts term k in front: T = p (a Q - T), Q = 2^15 q Q and P = p P, a limb at a time. Afterwards T
 * and Q fit in `limbs`, and P in `p_limbs`. */
KERNEL_PART void series_prepend(uint64_t *t, uint64_t *q, uint64_t *p, uint32_t limbs,
                                uint32_t p_limbs, uint64_t k) {
    uint128 p_of_k = (uint128)(6 * k - 5) * (2 * k - 1) * (6 * k - 1);
    uint128 t_carry = 0;
    uint128 p_carry = 0;
    uint64_t q_carries[4] = {0, 0, 0, 0};
    uint64_t carry = 1;
    for (uint32_t i = 0; i < limbs; i++) {
        uint64_t kq = limb_times(q[i], k, &q_carries[0]);
        uint128 difference = (uint128)q[i] * TERM_A + (uint128)kq * TERM_B + ~t[i] + carry;
        carry = (uint64_t)(difference >> 64);
        t[i] = limb_times_wide((uint64_t)difference, p_of_k, &t_carry);
        if (i < p_limbs)
            p[i] = limb_times_wide(p[i], p_of_k, &p_carry);
        uint64_t cubed = limb_times(limb_times(kq, k, &q_carries[1]), k, &q_carries[2]);
        q[i] = limb_times(cubed, TERM_Q << TERM_TWOS, &q_carries[3]);
    }
}

KERNEL_PART void series_kernel(const struct series_arguments *a, struct block block) {
    uint64_t *shared = (uint64_t *)block.shared;
    uint32_t part_pitch = SERIES_THREADS * a->pitch;
    uint64_t first = (uint64_t)block.index * SERIES_THREADS;
    uint32_t leaves = (uint32_t)word_min(SERIES_THREADS, (UINT64_C(1) << a->depth) - first);
    EACH (leaf, block, leaves) {
        uint64_t *t = shared + leaf * a->pitch;
        uint64_t *q = t + SUM_Q * part_pitch;
        uint64_t *p = t + SUM_P * part_pitch;
        for (uint32_t i = 0; i < a->pitch; i++) {
            t[i] = 0;
            q[i] = p[i] = i == 0;
        }
        uint64_t least = a->first + 2 * ((first + leaf) * a->pairs >> a->depth);
        uint64_t k = a->first + 2 * ((first + leaf + 1) * a->pairs >> a->depth);
        /* T is less than a limb longer than Q. */
        for (uint32_t terms = 1; k-- > least; terms++) {
            uint32_t limbs = terms * a->term_bits / 64 + 2;
            series_prepend(t, q, p, limbs < a->pitch ? limbs : a->pitch,
                           terms * (a->term_bits - (uint32_t)TERM_BITS_GAINED) / 64 + 1, k);
        }
    }
    BARRIER();
    for (unsigned part = 0; part < SUM_PARTS; part++) {
        struct divisor limbs = a->limbs[part];
        EACH (i, block, leaves * limbs.value)
            a->sums[part][first * limbs.value + i] =
                shared[part * part_pitch + i + divide(i, limbs) * (a->pitch - limbs.value)];
    }
}

#endif
