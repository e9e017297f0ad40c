/* Temperatures in degrees Celsius, or NaN where the system offers none. */
#ifndef MILU_APPS_STRESS_TEMPERATURE_H
#define MILU_APPS_STRESS_TEMPERATURE_H

#include <math.h>

/* The hottest sensor of any CPU. `root` is the folder that holds sys/: "" on a live system. */
double temperature_of_cpus(const char *root);

/* Of a card that has been opened. */
double temperature_of_card(int index);

#endif
