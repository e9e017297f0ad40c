/* A lab as JSON and as a table. What `milu lab --json` prints is the lab file. */
#ifndef MILU_APPS_CLI_LAB_FILE_H
#define MILU_APPS_CLI_LAB_FILE_H

#include "apps/cli/record.h"
#include "apps/lab/coursework/coursework.h"

/* Records all but the rows, whose arrays it leaves empty. */
void lab_record_about(struct record *record, const struct sweep *sweep, const char *title,
                      const char *author);

/* Appends the sweep's points to the rows of that part. */
void lab_record_rows(struct record *record, enum coursework_part part, const struct sweep *sweep);

/* The strings stay in `object`. Needs lab_clear_read even after a failure. `name` is for messages.
 */
milu_status lab_read(struct context *context, struct coursework *coursework, json_t *object,
                     const char *name);
void lab_clear_read(struct coursework *coursework);

void lab_write_table(FILE *stream, const struct coursework *coursework);

#endif
