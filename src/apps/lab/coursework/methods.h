/* The methods of the assignment. */
#ifndef MILU_APPS_LAB_COURSEWORK_METHODS_H
#define MILU_APPS_LAB_COURSEWORK_METHODS_H

#include "apps/lab/sweep/sweep.h"
#include "sum/sum.h"

struct method {
    enum sum_formula id;
    const char *workload; /* of its sweeps */
    uint64_t default_terms;
    const char *title[LANGUAGES];
    const char *formula;
    const char *description[LANGUAGES];
};

/* NULL if there is none. A name is that of sum_formula_name. */
const struct method *method_named(const char *name);
const struct method *method_of_workload(const char *workload);

/* The name of the method of one of a lab's sweeps. */
const char *method_name(const struct sweep *sweep);

/* What could not be checked in a row of a user's program, or why it has no time; else "". */
const char *method_caveat(const struct method *method, const struct point *point,
                          enum language language);

#endif
