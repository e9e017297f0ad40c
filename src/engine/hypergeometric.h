/* A hypergeometric series as data, and the sizes of the integers that binary splitting makes of it.
 *
 * Three polynomials, a sign and a power of two define the sum of the terms from k on:
 *
 *     tail(k) = (a(k) +- p(k) tail(k + 1)) / (2^twos q(k))
 *
 * For the L terms from `first` up to but not including `last`, P and Q are the products of p and q,
 * and T is the integer for which
 *
 *     tail(first) = (T + (+-1)^L P tail(last)) / (2^(twos L) Q).
 *
 * One term has T = a. Neighbouring ranges merge as
 *
 *     P = P1 P2,   Q = Q1 Q2,   T = T1 2^(twos L2) Q2 + (+-1)^L1 P1 T2.
 *
 * Ranges outside an engine are whole units of 64 terms. Then no sign appears, and the power of two
 * is a shift by `twos` limbs a unit.
 *
 * All this still holds when T, Q and P of a range are divided by the same number.
 *
 * If p is 2^p_twos and `twos` is 0, no P is kept: its product with T2 is a shift. Only such a
 * series may have `dq`, the derivative of q by some parameter. Then dT and dQ are the derivatives
 * of T and Q, and merge by the product rule:
 *
 *     dQ = dQ1 Q2 + Q1 dQ2,   dT = dT1 Q2 + T1 dQ2 + 2^(p_twos L1) dT2.
 *
 * That is how harmonic numbers come into a sum. */
#ifndef MILU_ENGINE_HYPERGEOMETRIC_H
#define MILU_ENGINE_HYPERGEOMETRIC_H

#include <stdbool.h>

#include "mul/shape.h"

enum {
    POLYNOMIAL_COEFFICIENTS_MAX = 12,
    POLYNOMIAL_FACTORS_MAX = 16,
    POLYNOMIAL_SLOPE_MAX = 32,
    POLYNOMIAL_WORDS_MAX = 10 /* of a(k), p(k) and 2^twos q(k) */
};

/* slope * k + offset */
struct linear_factor {
    int16_t slope, offset;
};

/* (coefficient[0] + coefficient[1] k + ...) times each linear factor. */
struct polynomial {
    unsigned coefficients, factors;
    int64_t coefficient[POLYNOMIAL_COEFFICIENTS_MAX];
    struct linear_factor factor[POLYNOMIAL_FACTORS_MAX];
};

/* 5 (2k - 1) k is written {COEFFICIENTS(5), FACTORS({2, -1}, {1, 0})}. */
#define COEFFICIENTS(...)                                                                          \
    .coefficients = sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t), .coefficient = {__VA_ARGS__}
#define FACTORS(...)                                                                               \
    .factors = sizeof((struct linear_factor[]){__VA_ARGS__}) / sizeof(struct linear_factor),       \
    .factor = {__VA_ARGS__}

/* Plain data. series/terms.h lists what it must satisfy, and checks that. */
struct series {
    struct polynomial a;
    struct polynomial p, q; /* one coefficient each, so that their factors are known */
    struct polynomial dq;   /* or no coefficients */
    unsigned twos, p_twos;
    bool alternating;
    uint64_t checksum; /* series_checksum, written out; or 0 to go without */
};

static inline bool series_keeps_p(const struct series *series) {
    return series->twos || series->p.factors || series->p.coefficient[0] != 1;
}

static inline bool series_has_derivative(const struct series *series) {
    return series->dq.coefficients != 0;
}

/* dQ / Q and dT / T are below 2 to this power, since dq(k) / q(k) is 1 / k. */
enum { DERIVATIVE_BITS = 5 };

enum { TERM_UNIT = 64 };
#define TERM_MAX (UINT64_C(1) << 40)

struct term_range {
    const struct series *series;
    uint64_t first, last; /* 1 <= first < last <= TERM_MAX */
};

/* The sums of a range, in the order in which they are stored. */
enum { PQT_T, PQT_Q, PQT_P, PQT_DT, PQT_DQ, PQT_PARTS };

struct pqt_limbs {
    uint64_t of[PQT_PARTS]; /* 0 for a sum that is not kept */
};

static inline uint64_t pqt_limbs_total(struct pqt_limbs limbs) {
    uint64_t total = 0;
    for (unsigned part = 0; part < PQT_PARTS; part++)
        total += limbs.of[part];
    return total;
}

static inline struct pqt_limbs pqt_limbs_with_p(struct pqt_limbs limbs, bool with_p) {
    limbs.of[PQT_P] *= with_p;
    return limbs;
}

/* A number G that divides T, Q and P of any `units` units in a row (series/common_factor.c). A
 * range that it suits halves down to ranges of that many units or one more, and each of those is
 * divided by G once. */
struct common_factor {
    uint64_t units;   /* 0 for none */
    double bits;      /* log2 G */
    uint64_t residue; /* G mod 2^61 - 1 */
    /* 1 / G modulo a power of B, with FACTOR_SPARE_LIMBS more limbs than any quotient. */
    struct number *inverse;
};

#define NO_FACTOR ((struct common_factor){0, 0, 0, 0})

enum { FACTOR_UNITS_MIN = 3, FACTOR_UNITS_MAX = 1 << 13, FACTOR_SPARE_LIMBS = 3 };

/* An upper bound on log2 of the value at k. It leaves out the negative offsets. */
double polynomial_bits(const struct polynomial *polynomial, uint64_t k);

/* Bits of precision that each term adds in the long run, rounded down to hundredths. It takes p and
 * q to have the same degree; terms_gain_beyond_rate makes up for that. */
double series_rate(const struct series *series);

/* The terms rise until this one, which is the first unless p_twos is set. */
uint64_t series_peak(const struct series *series);

/* A lower bound on log2(2^(twos L) Q / P) - L * series_rate. */
double terms_gain_beyond_rate(struct term_range terms);

/* A lower bound on log2(2^(twos L) Q / P): the bits by which an error in tail(last) has shrunk when
 * it reaches tail(first). The range may be empty. */
double terms_gain(struct term_range terms);

/* How many terms of 128 bits the last of these terms is like, and at least 1. Thresholds that count
 * terms are divided by it. */
uint64_t terms_weight(struct term_range terms);

/* Whether the range halves down to those of the factor, in one step or more. */
bool terms_suit(struct term_range terms, struct common_factor factor);

/* The count of those steps, for such a range or for any part that they make. */
unsigned terms_factor_depth(struct term_range terms, struct common_factor factor);

/* log2 of all that such a range is divided by; 0 for a part of one of the factor's ranges. */
double terms_removed_bits(struct term_range terms, struct common_factor factor);

/* Below TERM_MAX terms, the rounding of all the log_gamma calls for a range stays under this. */
#define TERMS_ROUNDING_BITS 0.5

/* An upper bound on log2 Q, less than one bit too high. */
double terms_q_bits(struct term_range terms);

/* Limbs that hold a number whose log2 is at most `bits`. */
HOST_DEVICE uint64_t limbs_for(double bits) {
    return (uint64_t)(bits / 64) + 1;
}

/* Limbs that hold each sum. T has the most. */
struct pqt_limbs terms_limbs(struct term_range terms);

/* The same after a division by a number of so many bits. */
struct pqt_limbs terms_limbs_less(struct term_range terms, double removed);

/* A bound on the products that an engine makes in summing the terms; 0 for no series. Engines size
 * each level of a tree by its last terms, and may round it up by two units. */
uint64_t terms_padded_limbs(struct term_range terms);

HOST_DEVICE uint64_t terms_count(struct term_range terms) {
    return terms.last - terms.first;
}

HOST_DEVICE uint64_t terms_units(struct term_range terms) {
    return terms_count(terms) / TERM_UNIT;
}

/* The power of two that Q leaves out, in limbs. */
HOST_DEVICE uint64_t terms_shift(struct term_range terms) {
    return terms_units(terms) * terms.series->twos;
}

/* The same for the power of two that is all of a P which is not kept. */
HOST_DEVICE uint64_t terms_p_shift(struct term_range terms) {
    return terms_units(terms) * terms.series->p_twos;
}

/* Other terms of the same series. */
HOST_DEVICE struct term_range terms_between(struct term_range terms, uint64_t first,
                                            uint64_t last) {
    terms.first = first;
    terms.last = last;
    return terms;
}

/* The last `count` terms before the range's end. */
HOST_DEVICE struct term_range terms_ending(struct term_range terms, uint64_t count) {
    return terms_between(terms, terms.last - count, terms.last);
}

/* Part `index` of `parts` parts, which differ by at most a unit. */
HOST_DEVICE struct term_range terms_part(struct term_range terms, uint64_t index, uint64_t parts) {
    uint64_t units = terms_units(terms);
    return terms_between(terms, terms.first + units * index / parts * TERM_UNIT,
                         terms.first + units * (index + 1) / parts * TERM_UNIT);
}

/* The left (0) or right (1) half of two or more units. */
HOST_DEVICE struct term_range terms_half(struct term_range terms, unsigned side) {
    uint64_t units = terms_units(terms);
    *(side ? &terms.first : &terms.last) = terms.first + (units + 1) / 2 * TERM_UNIT;
    return terms;
}

/* A quotient of so many limbs, from as many of the sum (operand 0) and of the inverse. */
struct product_shape terms_division(uint64_t limbs);

#endif
