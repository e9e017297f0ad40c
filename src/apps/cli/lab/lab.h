/* A running `milu lab`: one sweep after another, on one study. */
#ifndef MILU_APPS_CLI_LAB_LAB_H
#define MILU_APPS_CLI_LAB_LAB_H

#include "apps/cli/lab/program.h"
#include "apps/lab/coursework/coursework.h"

struct lab {
    struct study study;
    size_t method_count;
    const struct method *methods[COURSEWORK_METHODS_MAX];
    size_t program_count;
    struct lab_program programs[TEXT_LIST_MAX];
    struct count_list threads, ranks; /* the threads start with 1, which is the serial point */

    const char *mpi_absence; /* the note of every MPI row; NULL if MPI works */
    bool has_launches;
    double done; /* the share of the work, for the progress bar */
};

/* Reads the methods, programs and counts from the command line, and refuses what cannot run. */
milu_status lab_plan(struct lab *lab);

/* Measures everything, and records each sweep as it ends. */
milu_status lab_measure(struct lab *lab);

uint64_t lab_terms(const struct lab *lab, const struct method *method);

#endif
