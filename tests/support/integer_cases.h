/* arith/integer.h against GMP, for an engine that holds all its numbers itself. */
#ifndef MILU_TESTS_INTEGER_CASES_H
#define MILU_TESTS_INTEGER_CASES_H

#include "support/engine_cases.h"

/* Returns the number of cases that failed. */
int integer_cases_run(const struct engine_subject *tested);

#endif
