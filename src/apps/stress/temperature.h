/* Temperatures in degrees Celsius, or NaN where the system offers none. */
#ifndef MILU_APPS_STRESS_TEMPERATURE_H
#define MILU_APPS_STRESS_TEMPERATURE_H

#include <math.h>

/* The hottest sensor of any CPU. `root` is the folder that holds sys/: "" on a live system. */
double temperature_of_cpus(const char *root);

#ifdef MILU_HAVE_CUDA
double temperature_of_card(int index);
#else
static inline double temperature_of_card(int index) {
    (void)index;
    return NAN;
}
#endif

#endif
