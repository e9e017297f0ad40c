#include "apps/lab/judge/reference.h"

#include <float.h>
#include <math.h>

#include "estimate/estimate.h"

double reference_value(enum sum_formula method, uint64_t terms) {
    if (method == SUM_MONTECARLO)
        return acos(-1);
    struct context context;
    struct sum_job job;
    struct accumulator sum = {0};
    struct estimate estimate;
    context_init(&context);
    if (terms > REFERENCE_TERMS_MAX || estimate_plan(&context, &job, method, terms, 0) != MILU_OK ||
        sum_range(&context, &sum, &job, 0, job.units) != MILU_OK)
        return NAN;
    estimate_finish(&estimate, &sum, &job);
    return estimate.value;
}

double reference_term(enum sum_formula method, uint64_t terms, double i) {
    double n = (double)terms, x = (method == SUM_MIDPOINT ? i + 0.5 : i) / n;
    if (method == SUM_LEIBNIZ)
        return (fmod(i, 2) == 0 ? 4 : -4) / (2 * i + 1);
    return method == SUM_MIDPOINT || method == SUM_TRAPEZOID ? 4 / (1 + x * x) / n : NAN;
}

double reference_unit(struct printed_number number) {
    return pow(10, -(double)number.decimals);
}

/* A right program adds in doubles, in any order. Each addition errs by up to half a step of the
 * running sum, which is at most 16 epsilon: a cyclic split of Leibniz's series has sums near 20.
 * Such errors add up like a random walk, to the root of n. Past 10^10 terms, neighbours differ by
 * less than that step and so round alike, for runs of about n^2 epsilon terms. */
static double rounding_allowance(double n) {
    return 16 * DBL_EPSILON * (sqrt(n) + DBL_EPSILON * n * n);
}

bool reference_agrees(enum sum_formula method, uint64_t terms, double expected,
                      struct printed_number number) {
    double n = (double)terms, unit = reference_unit(number), excess = number.value - expected;
    double allowance = method == SUM_MONTECARLO
                           ? MONTE_CARLO_DEVIATIONS * sqrt(expected * (4 - expected) / n)
                           : rounding_allowance(n);
    return excess <= unit / 2 + allowance && -excess <= unit + allowance;
}
