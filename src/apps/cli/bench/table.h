/* A bench beside the reference machines, in the record and as text. */
#ifndef MILU_APPS_CLI_BENCH_TABLE_H
#define MILU_APPS_CLI_BENCH_TABLE_H

#include "apps/cli/session.h"
#include "apps/lab/sweep/sweep.h"

/* Sets `comparison`, whose keys docs/reference/result-files.md lists. */
milu_status bench_record_comparison(struct session *session, const struct sweep *bench);

/* Prints that from the record, if it is there. */
void bench_print_comparison(const struct record *record);

#endif
