/* The user's own programs, from --program. */
#ifndef MILU_APPS_CLI_LAB_PROGRAM_H
#define MILU_APPS_CLI_LAB_PROGRAM_H

#include "apps/cli/sweep/study.h"
#include "apps/lab/coursework/methods.h"

struct lab_program {
    const struct method *method;
    const char *command;
    bool takes_terms, takes_workers;
};

/* Reads METHOD=COMMAND, which must outlive the result. */
milu_status lab_program_parse(struct context *context, struct lab_program *program,
                              const char *text);

/* Probes, times and judges one of the sweep's points, whose threads are the program's workers.
 * `expected` is what the point's size should give. It fails only if the whole lab must stop. */
milu_status lab_program_measure(struct study *study, struct point *point,
                                const struct lab_program *program, double expected);

#endif
