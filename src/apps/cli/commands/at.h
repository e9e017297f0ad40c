/* The parts of `milu at` that other commands and milu-mpi use. */
#ifndef MILU_APPS_CLI_COMMANDS_AT_H
#define MILU_APPS_CLI_COMMANDS_AT_H

#include "apps/cli/session.h"
#include "bbp/extract.h"

struct at_request {
    uint64_t position;
    unsigned count;
};

/* Parses the arguments and records the position. */
milu_status at_request(struct session *session, struct at_request *request);

/* An extraction in this process, with the session's scratch folder. */
struct bbp_extraction at_extraction(struct session *session);

/* Runs it, and records the digits as "hex" and what became of its checkpoints. */
milu_status at_extract(struct session *session, struct sum_job *job,
                       struct bbp_extraction *extraction);

#endif
