/* What the commands that call digits_compute have in common. */
#ifndef MILU_APPS_CLI_COMPUTATION_H
#define MILU_APPS_CLI_COMPUTATION_H

#include "apps/cli/session.h"
#include "run/digits.h"

/* The request for these options, with `digits` left 0. Its notices go to stderr. */
struct digits_request computation_request(struct session *session);

/* Records the device, the times, the peak memory and disk, and the faults. */
void computation_record(struct session *session, const struct digits_result *result);

/* Prints what computation_record recorded, as the indented lines of a summary on stderr. */
void computation_summarize(const struct record *record);

#endif
