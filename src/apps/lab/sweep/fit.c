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

struct amdahl fit_amdahl(const double *workers, const double *seconds, size_t count) {
    struct moments sums = {0};
    for (size_t i = 0; i < count; i++)
        add(&sums, 1 / workers[i], seconds[i], 1 / (seconds[i] * seconds[i]));
    double parallel = slope(&sums), serial = (sums.y - parallel * sums.x) / sums.one;
    if (parallel < 0)
        return (struct amdahl){sums.y / sums.one, 0};
    if (serial < 0)
        return (struct amdahl){0, sums.xy / sums.xx};
    return (struct amdahl){serial, parallel};
}

double fit_exponent(const double *x, const double *y, size_t count, double floor) {
    struct moments sums = {0};
    for (size_t i = 0; i < count; i++)
        if (y[i] > floor)
            add(&sums, log(x[i]), log(y[i]), 1);
    return slope(&sums);
}
