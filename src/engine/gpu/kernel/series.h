/* The leaves of the series: T, Q and P of a few terms, one leaf to a thread.
 *
 * The terms are shared out evenly in pairs, so that no sign appears. Unlike the Q of
 * engine/hypergeometric.h, this one keeps its power of two, since a leaf's share of that is not
 * whole limbs. */
#ifndef MILU_ENGINE_GPU_KERNEL_SERIES_H
#define MILU_ENGINE_GPU_KERNEL_SERIES_H

#include "engine/hypergeometric.h"
#include "mul/gpu/kernel/block.h"

enum { SERIES_THREADS = 32, SERIES_PAIRS_MAX = 12 };

/* Words that hold a(k), p(k) and 2^twos q(k). The kernel is compiled for narrow terms, which keep
 * few registers, and for the widest that a series may have. */
enum { SERIES_NARROW_WORDS = 3, SERIES_NARROW_P_WORDS = 2 };

struct series_arguments {
    const struct series *series; /* in the card's memory */
    uint64_t first, pairs;
    uint32_t q_bits, p_bits; /* the most that a term adds to Q and to P */
    unsigned depth;          /* there are 2^depth leaves */
    uint64_t *sums[PQT_PARTS];
    struct divisor limbs[PQT_PARTS]; /* of each leaf */
    uint32_t pitch;                  /* odd, and at least each of `limbs` */
};

HOST_DEVICE uint32_t series_shared_bytes(uint32_t pitch) {
    return (uint32_t)sizeof(uint64_t) * PQT_PARTS * SERIES_THREADS * pitch;
}

/* value = value * factor + added, modulo B^words. Constant words. */
KERNEL_PART void words_scale(uint64_t *value, uint32_t words, uint64_t factor, int64_t added) {
    uint64_t carry = 0;
    UNROLLED (i, words) {
        uint128 sum = (uint128)value[i] * factor + carry + (uint64_t)(i ? added >> 63 : added);
        value[i] = (uint64_t)sum;
        carry = (uint64_t)(sum >> 64);
    }
}

/* value = polynomial(k). Constant words. */
KERNEL_PART void words_evaluate(uint64_t *value, uint32_t words,
                                const struct polynomial *polynomial, uint64_t k) {
    uint32_t degree = polynomial->coefficients - 1;
    int64_t leading = polynomial->coefficient[degree];
    UNROLLED (i, words)
        value[i] = i ? 0 : (uint64_t)leading;
    ROLLED (i, degree)
        words_scale(value, words, k, polynomial->coefficient[degree - 1 - i]);
    ROLLED (i, polynomial->factors) {
        struct linear_factor factor = polynomial->factor[i];
        words_scale(value, words, (uint64_t)(factor.slope * (int64_t)k + factor.offset), 0);
    }
}

/* The next limb of a long number times a factor. The carry has as many words as the factor, and
 * starts as zeros. Constant words. */
KERNEL_PART uint64_t limb_times(uint64_t limb, const uint64_t *factor, uint64_t *carry,
                                uint32_t words) {
    uint128 sum = (uint128)limb * factor[0] + carry[0];
    uint64_t low = (uint64_t)sum;
    UNROLLED (i, words - 1) {
        sum = (uint128)limb * factor[i + 1] + carry[i + 1] + (uint64_t)(sum >> 64);
        carry[i] = (uint64_t)sum;
    }
    carry[words - 1] = (uint64_t)(sum >> 64);
    return low;
}

/* One thread's T, Q and P. After the next term T and Q fit in `limbs`, and P in `p_limbs`. */
struct series_leaf {
    uint64_t *t, *q, *p;
    uint32_t limbs, p_limbs;
};

/* Puts term k in front: T = a Q +- p T, Q = 2^twos q Q and P = p P, a limb at a time. Constant
 * wide. */
KERNEL_PART void series_prepend(struct series_leaf leaf, const struct series *series, uint64_t k,
                                bool wide) {
    uint32_t words = wide ? (uint32_t)POLYNOMIAL_WORDS_MAX : (uint32_t)SERIES_NARROW_WORDS;
    uint32_t p_words = wide ? words : (uint32_t)SERIES_NARROW_P_WORDS;
    uint64_t a[POLYNOMIAL_WORDS_MAX], p[POLYNOMIAL_WORDS_MAX], q[POLYNOMIAL_WORDS_MAX];
    words_evaluate(a, words, &series->a, k);
    words_evaluate(p, p_words, &series->p, k);
    words_evaluate(q, words, &series->q, k);
    words_scale(q, words, UINT64_C(1) << series->twos, 0);

    uint64_t carries[4][POLYNOMIAL_WORDS_MAX] = {{0}};
    uint64_t complement = series->alternating ? UINT64_MAX : 0;
    uint64_t carry = series->alternating;
    for (uint32_t i = 0; i < leaf.limbs; i++) {
        uint128 sum = (uint128)limb_times(leaf.q[i], a, carries[0], words) + carry +
                      (limb_times(leaf.t[i], p, carries[1], p_words) ^ complement);
        carry = (uint64_t)(sum >> 64);
        leaf.t[i] = (uint64_t)sum;
        leaf.q[i] = limb_times(leaf.q[i], q, carries[2], words);
        if (i < leaf.p_limbs)
            leaf.p[i] = limb_times(leaf.p[i], p, carries[3], p_words);
    }
}

/* Constant wide. */
KERNEL_PART void series_kernel(const struct series_arguments *a, struct block block, bool wide) {
    uint64_t *shared = (uint64_t *)block.shared;
    uint32_t part_pitch = SERIES_THREADS * a->pitch;
    uint64_t first = (uint64_t)block.index * SERIES_THREADS;
    uint32_t leaves = (uint32_t)word_min(SERIES_THREADS, (UINT64_C(1) << a->depth) - first);
    EACH (leaf, block, leaves) {
        uint64_t *t = shared + leaf * a->pitch;
        uint64_t *q = t + PQT_Q * part_pitch;
        uint64_t *p = t + PQT_P * part_pitch;
        for (uint32_t i = 0; i < a->pitch; i++) {
            t[i] = 0;
            q[i] = p[i] = i == 0;
        }
        uint64_t least = a->first + 2 * ((first + leaf) * a->pairs >> a->depth);
        uint64_t k = a->first + 2 * ((first + leaf + 1) * a->pairs >> a->depth);
        /* T is less than a limb longer than Q. */
        for (uint32_t terms = 1; k-- > least; terms++) {
            uint32_t limbs = terms * a->q_bits / 64 + 2;
            struct series_leaf sums = {t, q, p, limbs < a->pitch ? limbs : a->pitch,
                                       terms * a->p_bits / 64 + 1};
            series_prepend(sums, a->series, k, wide);
        }
    }
    BARRIER();
    for (unsigned part = 0; part < PQT_PARTS; part++) {
        struct divisor limbs = a->limbs[part];
        EACH (i, block, leaves * limbs.value)
            a->sums[part][first * limbs.value + i] =
                shared[part * part_pitch + i + divide(i, limbs) * (a->pitch - limbs.value)];
    }
}

#endif
