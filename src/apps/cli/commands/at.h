/* The parts of `milu at` that another way of computing it can share. */
#ifndef MILU_APPS_CLI_COMMANDS_AT_H
#define MILU_APPS_CLI_COMMANDS_AT_H

#include "apps/cli/session.h"

struct at_request {
    uint64_t position;
    unsigned count;
};

/* Also records the position. The digits are to be recorded as "hex". */
milu_status at_request(struct session *session, struct at_request *request);

#endif
