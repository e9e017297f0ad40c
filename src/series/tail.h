/* The sum of a series from some term to its end, as a fraction U / V.
 *
 * A block of exact sums is folded in front of a tail by
 *
 *     tail(first) = (T V + P U) / (2^(twos L) Q V)   where tail(last) = U / V.
 *
 * An error in tail(k) shrinks on its way to tail(1), by terms_gain bits. So each fold keeps only
 * the limbs that still matter; for pi, exact sums of the whole series would be 2.6 times as long as
 * the result. docs/internals/error-budget.md derives how many those are.
 *
 * A fold is a merge in which U and V take the places of the right half's T and Q. With a
 * derivative, dU and dV take those of its dT and dQ. */
#ifndef MILU_SERIES_TAIL_H
#define MILU_SERIES_TAIL_H

#include "series/binary_split.h"

/* Folds that V's precision allows for. */
enum { TAIL_FOLDS_MAX = 128 };

enum { TAIL_U = PQT_T, TAIL_V = PQT_Q, TAIL_DU = PQT_DT, TAIL_DV = PQT_DQ };

/* All that is known of a tail before it is computed. */
struct tail_size {
    struct term_range terms; /* to the end of the series */
    uint64_t precision;      /* n: tail(1) is wanted to within B^-n */
    double v_bits;           /* an upper bound on log2 V, at most 14 bits too high */
};

struct series_tail {
    struct tail_size size;
    struct checked of[PQT_PARTS]; /* without values while it has no terms */
};

/* A tail that has none of the terms yet. */
struct series_tail tail_empty(struct term_range terms, uint64_t precision);

struct pqt_limbs tail_limbs(struct tail_size size);

/* log2 of the factor by which the terms from the tail's first on rise to their peak, or 0. */
double tail_rise(struct tail_size size);

/* Releases both. The block needs no P if `later` is empty. */
struct series_tail tail_fold(struct checker *checker, struct pqt block, struct series_tail later);

/* times_sum * tail(1) + constant */
struct affine {
    int64_t times_sum, constant;
};

/* B^n numerator / denominator in n + 1 limbs, within CHECKED_QUOTIENT_ERROR + 2. The quotient must
 * lie in [2^-60, 2^10). Takes tail(1), and releases it. */
struct checked tail_quotient(struct checker *checker, struct series_tail tail,
                             struct affine numerator, struct affine denominator);

/* The same for tail(1) * numerator / denominator. */
static inline struct checked tail_times(struct checker *checker, struct series_tail tail,
                                        int64_t numerator, int64_t denominator) {
    return tail_quotient(checker, tail, (struct affine){.times_sum = numerator},
                         (struct affine){.constant = denominator});
}

#endif
