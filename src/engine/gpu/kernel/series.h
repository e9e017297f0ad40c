/* The leaves of the series: the sums of a few terms, one leaf to a thread.
 *
 * The terms are shared out evenly in pairs, so that no sign appears. Unlike the Q of
 * engine/hypergeometric.h, this one keeps its power of two, since a leaf's share of that is not
 * whole limbs. */
#ifndef MILU_ENGINE_GPU_KERNEL_SERIES_H
#define MILU_ENGINE_GPU_KERNEL_SERIES_H

#include "engine/hypergeometric.h"
#include "mul/gpu/kernel/block.h"

enum { SERIES_THREADS = 32, SERIES_PAIRS_MAX = 12 };

/* The kernel is compiled for narrow terms, which keep few registers, for the widest that a series
 * may have, and for narrow ones with a derivative. */
enum series_kind { SERIES_NARROW, SERIES_WIDE, SERIES_DERIVATIVE, SERIES_KINDS };

/* Words that hold a narrow a(k) or 2^twos q(k), and a narrow p(k). */
enum { SERIES_NARROW_WORDS = 3, SERIES_NARROW_P_WORDS = 2 };

struct series_arguments {
    const struct series *series; /* in the card's memory */
    uint64_t first, pairs;
    uint64_t spread;           /* pairs or more, which are shared out as if they all existed */
    uint32_t q_bits, p_bits;   /* the most that a term adds to T or Q, and to P */
    unsigned depth;            /* there are 2^depth leaves */
    uint64_t *sums[PQT_PARTS]; /* NULL for one that is not kept */
    struct divisor limbs[PQT_PARTS]; /* of each leaf */
    uint32_t pitch;                  /* odd, and at least each of `limbs` */
};

/* Where a sum lies in shared memory. dT takes the place of the P that its series lacks. */
HOST_DEVICE uint32_t series_slot(unsigned part) {
    return part > PQT_P ? part - 1 : part;
}

HOST_DEVICE uint32_t series_shared_bytes(enum series_kind kind, uint32_t pitch) {
    uint32_t slots = series_slot(kind == SERIES_DERIVATIVE ? PQT_DQ : PQT_P) + 1;
    return (uint32_t)sizeof(uint64_t) * slots * SERIES_THREADS * pitch;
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

/* One thread's sums. After the next term P fits in `p_limbs`, and the others in `limbs`. */
struct series_leaf {
    uint64_t *t, *q, *p, *dt, *dq;
    uint32_t limbs, p_limbs;
};

/* A limb at a time, x a + y b, or x a - y b if `complement` is all ones. Starts as zeros, but for a
 * `carry` of 1 in a difference. */
struct limb_sum {
    uint64_t carries[2][POLYNOMIAL_WORDS_MAX];
    uint64_t carry;
};

/* Constant words. */
KERNEL_PART uint64_t limb_sum_next(struct limb_sum *sum, uint64_t x, const uint64_t *a,
                                   uint32_t a_words, uint64_t y, const uint64_t *b,
                                   uint32_t b_words, uint64_t complement) {
    uint128 limb = (uint128)limb_times(x, a, sum->carries[0], a_words) + sum->carry +
                   (limb_times(y, b, sum->carries[1], b_words) ^ complement);
    sum->carry = (uint64_t)(limb >> 64);
    return (uint64_t)limb;
}

/* Puts term k in front: T = a Q +- p T, Q = 2^twos q Q and P = p P, or in P's place the derivatives
 * of those. Constant kind. */
KERNEL_PART void series_prepend(struct series_leaf leaf, const struct series *series, uint64_t k,
                                enum series_kind kind) {
    bool wide = kind == SERIES_WIDE;
    uint32_t words = wide ? (uint32_t)POLYNOMIAL_WORDS_MAX : (uint32_t)SERIES_NARROW_WORDS;
    uint32_t p_words = wide ? words : (uint32_t)SERIES_NARROW_P_WORDS;
    uint64_t a[POLYNOMIAL_WORDS_MAX], p[POLYNOMIAL_WORDS_MAX], q[POLYNOMIAL_WORDS_MAX];
    uint64_t dq[SERIES_NARROW_WORDS];
    words_evaluate(a, words, &series->a, k);
    words_evaluate(p, p_words, &series->p, k);
    words_evaluate(q, words, &series->q, k);
    words_scale(q, words, UINT64_C(1) << series->twos, 0);
    if (series->p_twos) {
        words_scale(p, p_words, UINT64_C(1) << series->p_twos / 2, 0);
        words_scale(p, p_words, UINT64_C(1) << (series->p_twos + 1) / 2, 0);
    }
    if (kind == SERIES_DERIVATIVE)
        words_evaluate(dq, words, &series->dq, k);

    uint64_t complement = series->alternating ? UINT64_MAX : 0;
    struct limb_sum t_sum = {{{0}}, series->alternating}, dt_sum = {{{0}}, 0}, dq_sum = {{{0}}, 0};
    uint64_t carries[2][POLYNOMIAL_WORDS_MAX] = {{0}};
    for (uint32_t i = 0; i < leaf.limbs; i++) {
        if (kind == SERIES_DERIVATIVE) {
            leaf.dt[i] = limb_sum_next(&dt_sum, leaf.dq[i], a, words, leaf.dt[i], p, p_words, 0);
            leaf.dq[i] = limb_sum_next(&dq_sum, leaf.dq[i], q, words, leaf.q[i], dq, words, 0);
        } else if (i < leaf.p_limbs) {
            leaf.p[i] = limb_times(leaf.p[i], p, carries[1], p_words);
        }
        leaf.t[i] = limb_sum_next(&t_sum, leaf.q[i], a, words, leaf.t[i], p, p_words, complement);
        leaf.q[i] = limb_times(leaf.q[i], q, carries[0], words);
    }
}

KERNEL_PART uint64_t series_leaf_start(const struct series_arguments *a, uint64_t leaf) {
    return a->first + 2 * word_min(leaf * a->spread >> a->depth, a->pairs);
}

/* Constant kind. */
KERNEL_PART void series_kernel(const struct series_arguments *a, struct block block,
                               enum series_kind kind) {
    uint64_t *shared = (uint64_t *)block.shared;
    uint32_t part_pitch = SERIES_THREADS * a->pitch;
    uint64_t first = (uint64_t)block.index * SERIES_THREADS;
    uint32_t leaves = (uint32_t)word_min(SERIES_THREADS, (UINT64_C(1) << a->depth) - first);
    EACH (leaf, block, leaves) {
        struct series_leaf sums = {.t = shared + leaf * a->pitch};
        sums.q = sums.t + part_pitch;
        sums.p = sums.dt = sums.q + part_pitch;
        sums.dq = kind == SERIES_DERIVATIVE ? sums.dt + part_pitch : NULL;
        for (uint32_t i = 0; i < a->pitch; i++) {
            sums.t[i] = 0;
            sums.q[i] = sums.p[i] = i == 0;
            if (kind == SERIES_DERIVATIVE)
                sums.dt[i] = sums.dq[i] = 0;
        }
        uint64_t least = series_leaf_start(a, first + leaf);
        uint64_t k = series_leaf_start(a, first + leaf + 1);
        /* No sum is a limb longer than its terms make it. */
        for (uint32_t terms = 1; k-- > least; terms++) {
            sums.limbs = (uint32_t)word_min(terms * a->q_bits / 64 + 2, a->pitch);
            sums.p_limbs = terms * a->p_bits / 64 + 1;
            series_prepend(sums, a->series, k, kind);
        }
    }
    BARRIER();
    for (unsigned part = 0; part < PQT_PARTS; part++) {
        struct divisor limbs = a->limbs[part];
        const uint64_t *slot = shared + series_slot(part) * part_pitch;
        EACH (i, block, a->sums[part] ? leaves * limbs.value : 0)
            a->sums[part][first * limbs.value + i] =
                slot[i + divide(i, limbs) * (a->pitch - limbs.value)];
    }
}

#endif
