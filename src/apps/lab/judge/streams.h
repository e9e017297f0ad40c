/* Finds Monte Carlo programs whose workers all draw the same random numbers. Their values still lie
 * near pi, so no single one gives them away. */
#ifndef MILU_APPS_LAB_JUDGE_STREAMS_H
#define MILU_APPS_LAB_JUDGE_STREAMS_H

#include "apps/lab/judge/judge.h"

/* For two workers or more. A right program is usually cleared within four short runs. */
struct verdict streams_judge(const struct judge *judge);

#endif
