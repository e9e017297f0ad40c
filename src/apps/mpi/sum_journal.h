/* Reads the file milu.sums, in which earlier releases of milu-mpi saved an extraction: one sum line
 * (task/task.h) for each task that it had finished. Nothing writes such a file any more. */
#ifndef MILU_APPS_MPI_SUM_JOURNAL_H
#define MILU_APPS_MPI_SUM_JOURNAL_H

#include "bbp/extract.h"

/* Turns the milu.sums of a scratch folder, if there is one, into a checkpoint, and removes it.
 * Tasks that are missing before its last are added up again. `planned` is from bbp_plan, and the
 * extraction must have an `add`. */
milu_status sum_journal_import(struct context *context, const struct sum_job *planned,
                               struct bbp_extraction *extraction);

#endif
