/* Cases for a card that is too small for its numbers: a real one, or the one that the CPU plays.
 * They work in a folder of their own. */
#ifndef MILU_TESTS_TIER_CASES_H
#define MILU_TESTS_TIER_CASES_H

#include "engine/gpu/gpu.h"

/* `effort` scales the number of trials. Returns the number of cases that failed. */
int tier_cases_run(const struct queue_table *table, int effort);

#endif
