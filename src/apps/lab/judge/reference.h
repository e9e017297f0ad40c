/* What a user's program should print, and how far from that it may be. */
#ifndef MILU_APPS_LAB_JUDGE_REFERENCE_H
#define MILU_APPS_LAB_JUDGE_REFERENCE_H

#include "apps/lab/judge/printed.h"
#include "sum/sum.h"

enum { REFERENCE_TERMS_MAX = 1 << 21, MONTE_CARLO_DEVIATIONS = 6 };

/* The exact finite sum by milu's own code, or NaN past REFERENCE_TERMS_MAX. For Monte Carlo, whose
 * samples are the program's own, it is pi. */
double reference_value(enum sum_formula method, uint64_t terms);

/* What term i of `terms` adds to the value. NaN for a method that counts hits. */
double reference_term(enum sum_formula method, uint64_t terms, double i);

/* The step between two values that are printed with so many decimals. */
double reference_unit(struct printed_number number);

/* Whether `number` is `expected`, rounded or cut to its decimals, apart from what adding up so many
 * doubles may lose. For Monte Carlo, whether it is within MONTE_CARLO_DEVIATIONS of it. */
bool reference_agrees(enum sum_formula method, uint64_t terms, double expected,
                      struct printed_number number);

#endif
