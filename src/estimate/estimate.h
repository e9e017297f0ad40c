/* The classic estimates of pi, and the integral of x^2, as sums over a range: plan a job, add up
 * its units with sum_range in any split, and finish. docs/guides/estimates.md has the methods. */
#ifndef MILU_ESTIMATE_ESTIMATE_H
#define MILU_ESTIMATE_ESTIMATE_H

#include "sum/formula/chunk.h"
#include "sum/sum.h"

#define ESTIMATE_TERMS_MAX UINT64_C(1000000000000000)
#define INTEGRAL_LIMIT_MAX 1e100

enum { ESTIMATE_HEX_DIGITS = 16 * CHUNK_WORDS };

struct estimate {
    double value;
    double error;          /* the distance from pi, or from the true integral */
    double expected_error; /* theory's leading term; for sampling, one standard deviation */
    double low, high;      /* SUM_MONTECARLO: Wilson's 95% confidence interval */
    uint64_t hits;         /* SUM_MONTECARLO and SUM_HALTON */
    char sum[ESTIMATE_HEX_DIGITS + 1];
};

/* For SUM_LEIBNIZ to SUM_HALTON; only SUM_MONTECARLO uses the seed. MILU_INVALID if too long. */
milu_status estimate_plan(struct context *context, struct sum_job *job, enum sum_formula formula,
                          uint64_t terms, uint64_t seed);

/* The trapezoid rule for x^2. MILU_INVALID past the limits. */
milu_status integral_plan(struct context *context, struct sum_job *job, uint64_t intervals,
                          double from, double to);

/* `sum` holds every unit of a job from either planning function. */
void estimate_finish(struct estimate *estimate, const struct accumulator *sum,
                     const struct sum_job *job);

/* Compares the value of an integral with the closed form of its finite sum. */
bool integral_is_right(const struct sum_job *job, double value);

#endif
