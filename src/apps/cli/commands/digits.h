/* The parts of `milu digits` that another way of computing them can share. */
#ifndef MILU_APPS_CLI_COMMANDS_DIGITS_H
#define MILU_APPS_CLI_COMMANDS_DIGITS_H

#include "apps/cli/session.h"
#include "run/digits.h"

/* Has the contract of pi_compute. */
typedef milu_status digits_computer(struct context *context, struct pi_result *result,
                                    const struct pi_request *request, const struct pi_sink *sink);

milu_status digits_request(struct session *session, struct pi_request *request);

/* Opens the output, computes into it, records the result and makes the file appear. */
milu_status digits_produce(struct session *session, const struct pi_request *request,
                           digits_computer *compute);

#endif
