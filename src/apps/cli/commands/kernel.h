/* The parts of `milu kernel integral` that other commands and milu-mpi use. */
#ifndef MILU_APPS_CLI_COMMANDS_KERNEL_H
#define MILU_APPS_CLI_COMMANDS_KERNEL_H

#include "apps/cli/session.h"
#include "estimate/estimate.h"

/* The job that the arguments ask for, which it also records. Refuses every other kernel. */
milu_status kernel_integral_request(struct session *session, struct sum_job *job);

/* Checks and records the result that the sum of all the job's units gives: MILU_WRONG if it is not
 * `ok`. With session_record_run, that is all that the command's `print` and `summarize` need. */
milu_status kernel_integral_record(struct session *session, const struct sum_job *job,
                                   const struct accumulator *sum);

#endif
