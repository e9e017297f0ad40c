/* The parts of `milu digits` that other commands and milu-mpi use. */
#ifndef MILU_APPS_CLI_COMMANDS_DIGITS_H
#define MILU_APPS_CLI_COMMANDS_DIGITS_H

#include "apps/cli/session.h"
#include "run/digits.h"

/* Has the contract of digits_compute. */
typedef milu_status digits_computer(struct context *context, struct digits_result *result,
                                    const struct digits_request *request,
                                    const struct digit_sink *sink);

/* Parses and validates the arguments, and records the digit count and the base. */
milu_status digits_command_request(struct session *session, struct digits_request *request);

/* For --plan: takes what digits_plan gave, and returns the command's status. */
milu_status digits_record_plan(struct session *session, const struct digits_request *request,
                               const struct plan_needs *plan, milu_status status);

/* Opens the output, computes into it, records the result and makes the file appear. */
milu_status digits_produce(struct session *session, const struct digits_request *request,
                           digits_computer *compute);

#endif
