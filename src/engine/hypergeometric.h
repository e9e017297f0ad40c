/* The terms of the Chudnovskys' series, and the sizes of their sums.
 *
 *     426880 sqrt(10005) / pi = a(0) - tail(1)
 *     tail(k) = p(k) / (2^15 q(k)) * (a(k) - tail(k + 1))
 *
 *     a(k) = 13591409 + 545140134 k
 *     p(k) = (6k - 5)(2k - 1)(6k - 1)
 *     q(k) = k^3 640320^3 / (24 * 2^15)
 *
 * For the L terms from `first` up to but not including `last`, P and Q are the products of p and q,
 * and T is the integer for which
 *
 *     tail(first) = (T + (-1)^L P tail(last)) / (2^(15 L) Q).
 *
 * One term has T = a p. Neighbouring ranges merge as
 *
 *     P = P1 P2,   Q = Q1 Q2,   T = T1 2^(15 L2) Q2 + (-1)^L1 P1 T2.
 *
 * Ranges outside an engine are whole units of 64 terms. Then no sign appears, and the power of two
 * is a shift by 15 limbs a unit.
 *
 * All this still holds when T, Q and P of a range are divided by the same number. */
#ifndef MILU_ENGINE_HYPERGEOMETRIC_H
#define MILU_ENGINE_HYPERGEOMETRIC_H

#include <stdbool.h>

#include "mul/shape.h"

#define TERM_A UINT64_C(13591409)
#define TERM_B UINT64_C(545140134)
#define TERM_Q UINT64_C(333833583375)

/* A lower bound on log2(2^15 q(k) / p(k)). */
#define TERM_BITS_GAINED 47.11

enum { TERM_TWOS = 15, TERM_UNIT = 64 };

/* The order in which the three numbers of a range are stored. */
enum { SUM_T, SUM_Q, SUM_P, SUM_PARTS };

struct term_range {
    uint64_t first, last; /* 1 <= first < last < 2^40 */
};

struct sum_limbs {
    uint64_t of[SUM_PARTS];
};

/* A number G that divides T, Q and P of any `units` units in a row, and makes up a quarter to a
 * third of them (series/common_factor.c). A range that it suits halves down to ranges of that many
 * units or one more, and each of those is divided by G once. */
struct common_factor {
    uint64_t units; /* 0 for none */
    double bits;    /* log2 G */
    /* 1 / G modulo a power of B, with FACTOR_SPARE_LIMBS more limbs than any quotient. */
    struct number *inverse;
};

#define NO_FACTOR ((struct common_factor){0, 0, 0})

enum { FACTOR_UNITS_MIN = 3, FACTOR_UNITS_MAX = 1 << 13, FACTOR_SPARE_LIMBS = 3 };

/* Whether the range halves down to those of the factor, in one step or more. */
bool terms_suit(struct term_range terms, struct common_factor factor);

/* The count of those steps, for such a range or for any part that they make. */
unsigned terms_factor_depth(struct term_range terms, struct common_factor factor);

/* log2 of all that such a range is divided by; 0 for a part of one of the factor's ranges. */
double terms_removed_bits(struct term_range terms, struct common_factor factor);

/* An upper bound on log2 Q, less than one bit too high. */
double terms_q_bits(struct term_range terms);

/* Limbs that hold T, Q and P. */
struct sum_limbs terms_limbs(struct term_range terms);

/* The same after a division by a number of so many bits. */
struct sum_limbs terms_limbs_less(struct term_range terms, double removed);

HOST_DEVICE uint64_t terms_units(struct term_range terms) {
    return (terms.last - terms.first) / TERM_UNIT;
}

/* The power of two that Q leaves out, in limbs. */
HOST_DEVICE uint64_t terms_shift(struct term_range terms) {
    return terms_units(terms) * TERM_TWOS;
}

/* The left (0) or right (1) half of two or more units. */
HOST_DEVICE struct term_range terms_half(struct term_range terms, unsigned side) {
    uint64_t units = terms_units(terms);
    *(side ? &terms.first : &terms.last) = terms.first + (units + 1) / 2 * TERM_UNIT;
    return terms;
}

/* The merge of the two halves. Operands: T1, Q1, P1, T2, Q2 and, with P, P2. Results: T, Q, P,
 * before any division of the range itself. */
struct product_shape terms_merge(struct term_range terms, struct common_factor factor, bool with_p);

/* A quotient of so many limbs, from as many of the sum (operand 0) and of the inverse. */
struct product_shape terms_division(uint64_t limbs);

#endif
