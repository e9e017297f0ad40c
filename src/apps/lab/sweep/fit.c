#include "apps/lab/sweep/fit.h"

#include <math.h>

/* Weighted sums for a straight line. */
struct moments {
    double one, x, y, xx, xy;
};

static void add(struct moments *sums, double x, double y, double weight) {
    sums->one += weight;
    sums->x += weight * x;
    sums->y += weight * y;
    sums->xx += weight * x * x;
    sums->xy += weight * x * y;
}

static double slope(const struct moments *sums) {
    double spread = sums->one * sums->xx - sums->x * sums->x;
    if (spread <= 1e-12 * sums->one * sums->xx)
        return NAN;
    return (sums->one * sums->xy - sums->x * sums->y) / spread;
}

/* The first count of workers takes its time from `first`, and the others from `rest`. */
static struct amdahl fit_times(const struct timings *timings, const double *first,
                               const double *rest) {
    struct moments sums = {0};
    for (size_t i = 0; i < timings->count; i++) {
        double seconds = (i ? rest : first)[i];
        add(&sums, 1 / timings->workers[i], seconds, 1 / (seconds * seconds));
    }
    struct amdahl fit = {.parallel = slope(&sums)};
    fit.serial = (sums.y - fit.parallel * sums.x) / sums.one;
    if (fit.parallel < 0)
        fit = (struct amdahl){.serial = sums.y / sums.one};
    else if (fit.serial < 0)
        fit = (struct amdahl){.parallel = sums.xy / sums.xx};
    fit.fraction = fit.serial / (fit.serial + fit.parallel);
    return fit;
}

struct amdahl fit_amdahl(const struct timings *timings) {
    const double widest_range = 0.2, worst_miss = 0.15;
    if (timings->count < AMDAHL_POINTS_MIN)
        return (struct amdahl){.outcome = AMDAHL_TOO_FEW};
    struct amdahl fit = fit_times(timings, timings->median, timings->median);
    fit.least = fmin(fit.fraction, fit_times(timings, timings->slowest, timings->fastest).fraction);
    fit.most = fmax(fit.fraction, fit_times(timings, timings->fastest, timings->slowest).fraction);
    for (size_t i = 0; i < timings->count; i++) {
        double law = fit.serial + fit.parallel / timings->workers[i];
        if (!(fabs(law / timings->median[i] - 1) <= worst_miss))
            fit.outcome = AMDAHL_MISFIT;
    }
    if (fit.most - fit.least > widest_range)
        fit.outcome = AMDAHL_TOO_NOISY;
    if (timings->median[timings->count - 1] >= timings->fastest[0])
        fit.outcome = AMDAHL_NO_GAIN;
    return fit;
}

double fit_exponent(const double *x, const double *y, size_t count, double floor) {
    struct moments sums = {0};
    for (size_t i = 0; i < count; i++)
        if (y[i] > floor)
            add(&sums, log(x[i]), log(y[i]), 1);
    return slope(&sums);
}
