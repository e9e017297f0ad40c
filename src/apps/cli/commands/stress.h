/* The parts of `milu stress` that other commands and milu-mpi use. */
#ifndef MILU_APPS_CLI_COMMANDS_STRESS_H
#define MILU_APPS_CLI_COMMANDS_STRESS_H

#include "apps/cli/session.h"
#include "apps/cli/stress_text.h"
#include "apps/stress/stress.h"

/* Fills the request from the options. Unless --quiet is given, request->log writes to stderr. An
 * MPI rank then sets its share of the machine and its own listener, and clears `fault` if that is
 * to be injected on another rank. */
milu_status stress_request(struct session *session, struct stress_request *request);

/* Runs the test, and returns its verdict as stress_run does. Always records the machine, the date,
 * `min_rate`, `ok`, `rounds`, `faults` and `first_fault_seconds`. If the test started, it also
 * records the other keys of docs/reference/json.md. */
milu_status stress_perform(struct session *session, const struct stress_request *request);

#endif
