/* A sum over all ranks that survives being killed. */
#ifndef MILU_APPS_MPI_RESUME_H
#define MILU_APPS_MPI_RESUME_H

#include "apps/mpi/cluster.h"
#include "sum/sum.h"

/* On rank 0: sets `sum` to that of a whole job from bbp_plan, whose precision it may raise. The job
 * is done as a row of tasks, whose sum lines are kept in the folder until resume_forget. */
milu_status resume_sum(struct cluster *cluster, struct accumulator *sum, struct sum_job *job,
                       const char *folder);

void resume_forget(const char *folder);

#endif
