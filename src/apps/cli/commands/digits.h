/* The parts of `milu digits` that another way of computing them can share. */
#ifndef MILU_APPS_CLI_COMMANDS_DIGITS_H
#define MILU_APPS_CLI_COMMANDS_DIGITS_H

#include "apps/cli/session.h"
#include "run/digits.h"

/* Has the contract of digits_compute. */
typedef milu_status digits_computer(struct context *context, struct digits_result *result,
                                    const struct digits_request *request,
                                    const struct digit_sink *sink);

milu_status digits_command_request(struct session *session, struct digits_request *request);

/* Opens the output, computes into it, records the result and makes the file appear. */
milu_status digits_produce(struct session *session, const struct digits_request *request,
                           digits_computer *compute);

#endif
