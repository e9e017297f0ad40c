/* The files that a sweep or a lab writes. They are opened before any work, and appear only when
 * whole. */
#ifndef MILU_APPS_CLI_SWEEP_OUTPUTS_H
#define MILU_APPS_CLI_SWEEP_OUTPUTS_H

#include "apps/cli/session.h"
#include "apps/lab/page/page.h"

struct sweep_outputs {
    struct output json, csv;
    struct page page;
    bool has_json, has_csv, has_page;
};

/* How many of the files are standard output. */
int sweep_outputs_on_stdout(const struct option_values *options);

/* Needs sweep_outputs_clear even after a failure. */
milu_status sweep_outputs_init(struct session *session, struct sweep_outputs *outputs);

/* From the session's record, as `milu report` would read it. */
milu_status sweep_outputs_write(struct session *session, struct sweep_outputs *outputs);

/* Names the page, which may be NULL, and the export, and says if they lack their charts. */
void sweep_outputs_summarize(const struct session *session, const char *page);

void sweep_outputs_clear(struct sweep_outputs *outputs);

#endif
