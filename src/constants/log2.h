/* The series of log 2, on which the other logarithms and Euler's constant build. */
#ifndef MILU_CONSTANTS_LOG2_H
#define MILU_CONSTANTS_LOG2_H

#include "engine/hypergeometric.h"

/* log 2 = tail(1) / 2, by each. */
extern const struct series log2_series, log2_second_series;

#endif
