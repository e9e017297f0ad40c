/* What the commands that call pi_compute have in common. */
#ifndef MILU_APPS_CLI_COMPUTATION_H
#define MILU_APPS_CLI_COMPUTATION_H

#include "apps/cli/session.h"
#include "run/digits.h"

/* The limits on memory and the scratch folder. Notices go to stderr. */
struct pi_request computation_request(struct session *session);

/* The device, the times, the peaks and the faults. */
void computation_record(struct session *session, const struct pi_result *result);

/* Those, as the indented lines of a summary. */
void computation_summarize(const struct record *record);

#endif
