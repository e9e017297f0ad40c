/* The sums of real terms, for i from 0 to N - 1:
 *
 *   leibniz    (-1)^i / (2i + 1)
 *   midpoint   1 / (1 + x^2)  at x = (i + 1/2) step
 *   trapezoid  1 / (1 + x^2)  at x = i step          term 0 is the mean of the two ends
 *   integral   x^2            at x = from + i step   likewise
 *
 * Only +, -, * and / appear, each rounded once, so every device gives the same bits. A division
 * costs as much as a dozen other operations or more, so eight fractions share one. */
#ifndef MILU_SUM_FORMULA_REAL_TERMS_H
#define MILU_SUM_FORMULA_REAL_TERMS_H

#include "sum/formula/chunk.h"
#include "sum/formula/vector.h"

enum { REAL_GROUP = 8 };

/* A sum, and the sum of the rounding errors that it has made. */
struct compensated {
    vec sum, error;
};

/* Knuth's two-sum finds the addition's error exactly. */
HOST_DEVICE void compensated_add(struct compensated *total, vec term) {
    vec sum = total->sum + term;
    vec taken = sum - total->sum;
    total->error += (total->sum - (sum - taken)) + (term - taken);
    total->sum = sum;
}

/* The sum of 1 / d[k], over a common denominator. Each d is from 1 to 2^127. */
SPECIALIZED vec real_reciprocals(const vec d[REAL_GROUP]) {
    vec d01 = d[0] * d[1], d23 = d[2] * d[3], d45 = d[4] * d[5], d67 = d[6] * d[7];
    vec low = (d[0] + d[1]) * d23 + (d[2] + d[3]) * d01, under_low = d01 * d23;
    vec high = (d[4] + d[5]) * d67 + (d[6] + d[7]) * d45, under_high = d45 * d67;
    return (low * under_high + high * under_low) / (under_low * under_high);
}

HOST_DEVICE vec real_constant(uint64_t bits) {
    return vec_from_bits(ivec_broadcast(bits));
}

SPECIALIZED vec real_point(enum sum_formula formula, const struct chunk_job *job, vec i) {
    if (formula == SUM_MIDPOINT)
        i += 0.5;
    vec x = i * real_constant(job->step);
    if (formula == SUM_INTEGRAL)
        x = real_constant(job->from) + x;
    return x;
}

SPECIALIZED vec real_height(enum sum_formula formula, vec x) {
    return formula == SUM_INTEGRAL ? x * x : 1.0 / (1.0 + x * x);
}

SPECIALIZED vec real_term(enum sum_formula formula, const struct chunk_job *job, uint64_t i) {
    vec index = vec_from_index(ivec_broadcast(i));
    if (formula == SUM_LEIBNIZ)
        return (i % 2 ? -1.0 : 1.0) / (2.0 * index + 1.0);
    vec height = real_height(formula, real_point(formula, job, index));
    if (formula != SUM_MIDPOINT && i == 0)
        return 0.5 * (height + real_height(formula, real_constant(job->to)));
    return height;
}

/* The 16 terms from an even i. Two neighbours add up to 2 / ((2i + 1) (2i + 3)). */
SPECIALIZED vec real_leibniz_group(vec i) {
    vec d[REAL_GROUP];
    UNROLL_LOOP
    for (int k = 0; k < REAL_GROUP; k++) {
        vec between = 2.0 * i + (4.0 * k + 2.0);
        d[k] = between * between - 1.0;
    }
    return 2.0 * real_reciprocals(d);
}

/* The 8 terms from i. */
SPECIALIZED vec real_quadrature_group(enum sum_formula formula, const struct chunk_job *job,
                                      vec i) {
    vec first = real_point(formula, job, i), y[REAL_GROUP];
    UNROLL_LOOP
    for (int k = 0; k < REAL_GROUP; k++) {
        vec x = first;
        if (k > 0)
            x += (double)k * real_constant(job->step);
        y[k] = formula == SUM_INTEGRAL ? x * x : 1.0 + x * x;
    }
    if (formula == SUM_INTEGRAL)
        return ((y[0] + y[1]) + (y[2] + y[3])) + ((y[4] + y[5]) + (y[6] + y[7]));
    return real_reciprocals(y);
}

SPECIALIZED struct compensated real_whole(enum sum_formula formula, const struct chunk_job *job,
                                          ivec unit) {
    const int stride = formula == SUM_LEIBNIZ ? 2 * REAL_GROUP : REAL_GROUP;
    struct compensated total = {vec_broadcast(0), vec_broadcast(0)};
    vec i = vec_from_index(unit * (uint64_t)CHUNK_TERMS);
    for (int done = 0; done < CHUNK_TERMS; done += stride, i += (double)stride)
        compensated_add(&total, formula == SUM_LEIBNIZ ? real_leibniz_group(i)
                                                       : real_quadrature_group(formula, job, i));
    return total;
}

/* The sum of a first or last chunk, repeated in every lane. */
SPECIALIZED struct compensated real_edge(enum sum_formula formula, const struct chunk_job *job,
                                         uint64_t unit) {
    struct compensated total = {vec_broadcast(0), vec_broadcast(0)};
    for (uint64_t i = unit * CHUNK_TERMS; i < chunk_end(job, unit, CHUNK_TERMS); i++)
        compensated_add(&total, real_term(formula, job, i));
    return total;
}

#endif
