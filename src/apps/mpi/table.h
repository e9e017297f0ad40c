/* The table of ranks: `rank_table` in the record, and its text. */
#ifndef MILU_APPS_MPI_TABLE_H
#define MILU_APPS_MPI_TABLE_H

#include <stdio.h>

#include "apps/mpi/cluster.h"

/* Past this many rows, only the marked ones are printed. */
enum { TABLE_ROWS_SHOWN = 64 };

/* Records a row for each member from its tally. `unit` names what the work counts. */
void table_record(struct cluster *cluster, const char *unit);

/* A row to read or to add to. It belongs to the session's record. */
struct record table_row(const struct session *session, size_t rank);

/* Prints nothing unless table_record was called. A row's "problem" is shown beside it. */
void table_print(FILE *stream, const struct session *session);

#endif
