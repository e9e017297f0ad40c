/* Least-squares fits. A coefficient is NaN unless two points differ in x. */
#ifndef MILU_APPS_LAB_SWEEP_FIT_H
#define MILU_APPS_LAB_SWEEP_FIT_H

#include <stddef.h>

enum {
    AMDAHL_POINTS_MIN = 3
}; /* the law has two parameters, so it passes through any two points */

enum amdahl_outcome {
    AMDAHL_FITS,
    AMDAHL_TOO_FEW,
    AMDAHL_NO_GAIN,   /* the most workers were no faster than the fewest, within the spread */
    AMDAHL_TOO_NOISY, /* the spread of the runs leaves the serial fraction open */
    AMDAHL_MISFIT     /* the best curve misses a point */
};

/* Amdahl's law: w workers take serial + parallel / w seconds. Neither part is negative. */
struct amdahl {
    enum amdahl_outcome outcome;
    double serial, parallel;
    double fraction, least, most; /* the serial fraction, and its range over the runs' spread */
};

/* The seconds that each count of workers took, in rising order of the counts. */
struct timings {
    size_t count;
    const double *workers, *median, *fastest, *slowest;
};

/* Minimises the relative errors, so that the slow points do not drown the fast ones. */
struct amdahl fit_amdahl(const struct timings *timings);

/* The k of y = c x^k. Leaves out the points with y <= floor. */
double fit_exponent(const double *x, const double *y, size_t count, double floor);

#endif
