/* The one or two outputs of `milu digits`: the digits themselves, and those of --hex-output. */
#ifndef MILU_APPS_CLI_DIGIT_OUTPUTS_H
#define MILU_APPS_CLI_DIGIT_OUTPUTS_H

#include "apps/cli/destination.h"
#include "apps/cli/session.h"
#include "apps/cli/witness.h"

struct digit_output {
    struct digits_request request; /* for its own digits and base */
    struct sink sink;
    struct witness witness;
    const struct digit_sink *calls; /* NULL if nobody wants the digits */
    bool is_open;
};

struct digit_outputs {
    struct digit_output main, hex;
    struct preview preview;
};

/* Checks the options about output, and tells the request what the files will take. */
milu_status digit_outputs_check(struct session *session, struct digits_request *request);

/* For a plan: what the files take in all, and whether they could be written. The second warns as a
 * run would, and touches nothing. */
uint64_t digit_outputs_bytes(const struct session *session, const struct digits_request *request);
milu_status digit_outputs_probe(struct session *session, const struct digits_request *request);

/* The struct must not move, and needs digit_outputs_clear even after a failure. */
milu_status digit_outputs_open(struct session *session, struct digit_outputs *outputs,
                               const struct digits_request *request);

/* After a success: shows the digits to a terminal, and records what was written. */
milu_status digit_outputs_record(struct session *session, struct digit_outputs *outputs,
                                 const struct digits_result *result);

/* Removes the files unless the computation has finished them. */
void digit_outputs_clear(struct digit_outputs *outputs);

#endif
