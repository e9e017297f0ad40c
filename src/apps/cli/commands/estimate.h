/* The parts of `milu estimate` that other commands and milu-mpi use. */
#ifndef MILU_APPS_CLI_COMMANDS_ESTIMATE_H
#define MILU_APPS_CLI_COMMANDS_ESTIMATE_H

#include "apps/cli/session.h"
#include "estimate/estimate.h"

/* Whether the method is a sum over a range. `polygon` is not: leave it to the command's `run`. */
bool estimate_is_sum(const struct session *session);

/* The job that the arguments ask for. Also records the method and its terms. */
milu_status estimate_request(struct session *session, struct sum_job *job);

/* Records the job and the result that the sum of all its units gives. With session_record_run,
 * that is all that the command's `print` and `summarize` need. */
void estimate_record(struct record *record, const struct sum_job *job,
                     const struct accumulator *sum);

/* The record as the command prints it. */
void estimate_print(const struct record *record);

#endif
