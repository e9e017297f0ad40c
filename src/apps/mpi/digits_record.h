/* What the ranks of a run of digits add to its record. All ranks call the first two, and rank 0
 * records. */
#ifndef MILU_APPS_MPI_DIGITS_RECORD_H
#define MILU_APPS_MPI_DIGITS_RECORD_H

#include "apps/mpi/cluster.h"
#include "run/digits.h"

/* Each rank's needs, as `rank_table`, and the most of any but rank 0, as `other_ranks`. */
milu_status digits_record_plans(struct cluster *cluster, const struct plan_needs *own);

/* `rank_table`, with each rank's own terms, time, memory and traffic. */
milu_status digits_record_ranks(struct cluster *cluster, const struct digits_result *own,
                                double busy_seconds);

void digits_print_plans(const struct session *session);

#endif
