/* A sweep as JSON, as CSV and as a table. What `milu sweep --json` prints is the sweep file. */
#ifndef MILU_APPS_CLI_SWEEP_FILE_H
#define MILU_APPS_CLI_SWEEP_FILE_H

#include "apps/cli/record.h"
#include "apps/lab/sweep/sweep.h"

enum { SWEEP_FORMAT = 1 };

void sweep_record(struct record *record, const struct sweep *sweep);

/* The strings stay in `object`. The caller frees sweep->points, even after a failure. `name` is for
 * messages. */
milu_status sweep_read(struct context *context, struct sweep *sweep, json_t *object,
                       const char *name);

/* Takes what sweep_record made, so that both forms have the same figures. */
void sweep_write_csv(FILE *stream, const struct record *record);

void sweep_write_table(FILE *stream, const struct sweep *sweep);

#endif
