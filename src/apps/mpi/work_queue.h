/* A sum over all ranks. Each takes a range from rank 0 whenever it is free. */
#ifndef MILU_APPS_MPI_WORK_QUEUE_H
#define MILU_APPS_MPI_WORK_QUEUE_H

#include "apps/mpi/cluster.h"
#include "sum/sum.h"

/* On rank 0, where the others are in work_queue_serve: has every rank choose its device for the
 * job. */
milu_status work_queue_choose_devices(struct cluster *cluster, const struct sum_job *job);

/* On rank 0: sum_range, by every rank. It adds to the members' tallies, in units. */
milu_status work_queue_range(struct cluster *cluster, struct accumulator *sum,
                             const struct sum_job *job, uint64_t first, uint64_t last);

/* On the other ranks: chooses a device, and works from each queue until the job ends. */
milu_status work_queue_serve(struct cluster *cluster);

#endif
