#include "estimate/estimate.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

milu_status estimate_plan(struct context *context, struct sum_job *job, enum sum_formula formula,
                          uint64_t terms, uint64_t seed) {
    if (formula <= SUM_BELLARD || formula >= SUM_FORMULAS)
        return context_fail(context, MILU_INVALID, "formula %d is not an estimate", (int)formula);
    if (terms < 1 || terms > ESTIMATE_TERMS_MAX)
        return context_fail(context, MILU_INVALID,
                            "%" PRIu64 " terms are out of range; give from 1 to 10^15", terms);
    *job = (struct sum_job){.formula = formula,
                            .units = formula == SUM_HALTON ? terms / CHUNK_HALTON_TERMS + 1
                                                           : ceil_div(terms, CHUNK_TERMS),
                            .precision = 64 * CHUNK_WORDS,
                            .terms = terms,
                            .seed = formula == SUM_MONTECARLO ? seed : 0};
    return MILU_OK;
}

milu_status integral_plan(struct context *context, struct sum_job *job, uint64_t intervals,
                          double from, double to) {
    if (!(fabs(from) <= INTEGRAL_LIMIT_MAX && fabs(to) <= INTEGRAL_LIMIT_MAX))
        return context_fail(context, MILU_INVALID,
                            "the range %g to %g is too wide; give limits from %g to %g", from, to,
                            -INTEGRAL_LIMIT_MAX, INTEGRAL_LIMIT_MAX);
    TRY(estimate_plan(context, job, SUM_INTEGRAL, intervals, 0));
    job->from = from;
    job->to = to;
    return MILU_OK;
}

static long double integral_exact(const struct sum_job *job) {
    long double from = job->from, to = job->to;
    return (to - from) * (from * from + from * to + to * to) / 3;
}

/* For x^2, the trapezoid rule's error is exactly width * step^2 / 6. */
bool integral_is_right(const struct sum_job *job, double value) {
    long double width = (long double)job->to - job->from, step = width / job->terms;
    long double expected = integral_exact(job) + width * step * step / 6;
    return fabsl(value - expected) <= 16 * DBL_EPSILON * fabsl(expected) + DBL_TRUE_MIN;
}

static double expected_error(const struct sum_job *job) {
    double n = (double)job->terms;
    switch (job->formula) {
    case SUM_LEIBNIZ:
        return 1 / n;
    case SUM_MIDPOINT:
        return 1 / (12 * n * n);
    case SUM_TRAPEZOID:
        return 1 / (6 * n * n);
    case SUM_MONTECARLO:
        return sqrt(M_PI * (4 - M_PI) / n);
    case SUM_HALTON: /* the circle cuts 4 sqrt(n) of n equal cells, each with variance near 1/9 */
        return 8 / (3 * pow(n, 0.75));
    default:
        return pow(fabs(job->to - job->from), 3) / (6 * n * n);
    }
}

/* Wilson's interval keeps its meaning for few samples, where value +- 1.96 deviations does not. */
static void set_interval(struct estimate *estimate, double n) {
    const double z = 1.959963984540054;
    double hits = (double)estimate->hits;
    double centre = hits + z * z / 2, reach = z * sqrt(hits * (n - hits) / n + z * z / 4);
    estimate->low = fmax(0, 4 * (centre - reach) / (n + z * z));
    estimate->high = fmin(4, 4 * (centre + reach) / (n + z * z));
}

void estimate_finish(struct estimate *estimate, const struct accumulator *sum,
                     const struct sum_job *job) {
    const uint64_t *words = sum->word + ACCUMULATOR_WORDS - CHUNK_WORDS;
    long double total = words[2] + ldexpl(words[1] + ldexpl(words[0], -64), -64);
    long double value = job->formula == SUM_LEIBNIZ ? 4 * total : 4 * total / job->terms;
    long double truth = acosl(-1);
    if (job->formula == SUM_INTEGRAL) {
        long double width = (long double)job->to - job->from;
        value = ldexpl(total, 2 * sum_integral_scale(job)) * width / job->terms;
        truth = integral_exact(job);
    }
    *estimate = (struct estimate){.value = (double)value,
                                  .error = (double)fabsl(value - truth),
                                  .expected_error = expected_error(job)};
    accumulator_hex(estimate->sum, sum, ESTIMATE_HEX_DIGITS);
    if (job->formula == SUM_MONTECARLO || job->formula == SUM_HALTON)
        estimate->hits = words[2];
    if (job->formula == SUM_MONTECARLO)
        set_interval(estimate, (double)job->terms);
}
