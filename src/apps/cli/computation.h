/* What the commands that call digits_compute have in common. */
#ifndef MILU_APPS_CLI_COMPUTATION_H
#define MILU_APPS_CLI_COMPUTATION_H

#include "apps/cli/session.h"
#include "run/digits.h"

/* The request that the options make, but for its number of digits. Notices go to stderr. */
struct digits_request computation_request(struct session *session);

/* The device, the times, the peaks and the faults. */
void computation_record(struct session *session, const struct digits_result *result);

/* Those, as the indented lines of a summary. */
void computation_summarize(const struct record *record);

#endif
