/* The temperature of a card in degrees Celsius, or NaN where its driver offers none. */
#ifndef MILU_APPS_STRESS_TEMPERATURE_H
#define MILU_APPS_STRESS_TEMPERATURE_H

#include <math.h>

/* The card must have been opened. */
double temperature_of_card(int index);

#endif
