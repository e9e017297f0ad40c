/* The parts of `milu at` that other commands and milu-mpi use. */
#ifndef MILU_APPS_CLI_COMMANDS_AT_H
#define MILU_APPS_CLI_COMMANDS_AT_H

#include "apps/cli/session.h"

struct at_request {
    uint64_t position;
    unsigned count;
};

/* Parses the arguments and records the position. The caller records the digits as "hex". */
milu_status at_request(struct session *session, struct at_request *request);

#endif
