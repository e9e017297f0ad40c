/* What a rank was asked to do, in a form that rank 0 can compare with its own. */
#ifndef MILU_APPS_MPI_JOB_H
#define MILU_APPS_MPI_JOB_H

#include "apps/cli/session.h"

enum { JOB_OUTPUT_OPTIONS = 8 };

/* The operands and options that decide the result, written out with their defaults. So "1k" and
 * "1000" give the same text, and the choice of device, threads or scratch folder is left out. */
struct job_arguments {
    char text[128];
};

/* Fails where the command itself would refuse the session's arguments. */
typedef milu_status job_describer(struct session *session, struct job_arguments *arguments);

struct job {
    char version[16], command[16];
    struct job_arguments arguments;
    uint64_t output_options[JOB_OUTPUT_OPTIONS]; /* the values, or 0 for one that was not given */
};

/* `describe` is NULL for a command in which each rank follows its own options. */
milu_status job_init(struct session *session, struct job *job, job_describer *describe);

/* On rank 0: fails unless another rank has the same job. `who` names that rank in the message. */
milu_status job_check(struct context *context, const struct job *own, const struct job *other,
                      const char *who);

/* The name of an option that only rank 0 acts on, which the other rank was given and rank 0 was
 * not, or not with that value. NULL if there is none. */
const char *job_ignored_option(const struct job *own, const struct job *other);

#endif
