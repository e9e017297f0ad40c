/* Least-squares fits. A coefficient is NaN unless two points differ in x. */
#ifndef MILU_APPS_LAB_SWEEP_FIT_H
#define MILU_APPS_LAB_SWEEP_FIT_H

#include <stddef.h>

/* Amdahl's law: w workers take serial + parallel / w seconds. Neither part is negative. */
struct amdahl {
    double serial, parallel;
};

/* Minimises the relative errors, so that the slow points do not drown the fast ones. */
struct amdahl fit_amdahl(const double *workers, const double *seconds, size_t count);

/* The k of y = c x^k. Leaves out the points with y <= floor. */
double fit_exponent(const double *x, const double *y, size_t count, double floor);

#endif
