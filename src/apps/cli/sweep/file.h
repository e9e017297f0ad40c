/* A sweep as JSON, as CSV and as a table. What `milu sweep --json` prints is the sweep file. */
#ifndef MILU_APPS_CLI_SWEEP_FILE_H
#define MILU_APPS_CLI_SWEEP_FILE_H

#include "apps/cli/record.h"
#include "apps/lab/sweep/sweep.h"

enum { SWEEP_FORMAT = 1 };

/* For a struct field. */
#define POINT(member) .offset = offsetof(struct point, member)

void sweep_record(struct record *record, const struct sweep *sweep);

/* The strings stay in `object`. The caller frees sweep->points, even after a failure. `name` is for
 * messages. */
milu_status sweep_read(struct context *context, struct sweep *sweep, json_t *object,
                       const char *name);

/* The parts of those two, for the lab's file. What a sweep is about is all but its points, which
 * are the array `points_key`. sweep_read_point returns the key of a bad field, or NULL. */
void sweep_record_about(struct record *record, const struct sweep *sweep);
void sweep_record_point(struct record *record, const struct point *point);
milu_status sweep_read_about(struct context *context, struct sweep *sweep, json_t *object,
                             const char *points_key, const char *name);
const char *sweep_read_point(struct point *point, json_t *object);

/* Reads the date and the machine alone. Returns the key of a bad field, or NULL. */
const char *sweep_read_machine(struct sweep *sweep, json_t *object);

/* Takes what sweep_record made, so that both forms have the same figures. */
void sweep_write_csv(FILE *stream, const struct record *record);

void sweep_write_table(FILE *stream, const struct sweep *sweep);

#endif
