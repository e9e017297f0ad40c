/* A sum over all ranks. Each takes a range from rank 0 whenever it is free. */
#ifndef MILU_APPS_MPI_WORK_QUEUE_H
#define MILU_APPS_MPI_WORK_QUEUE_H

#include "apps/mpi/cluster.h"
#include "sum/sum.h"

struct range {
    uint64_t first, last;
};

/* One range of a job, while it is being handed out. */
struct work_queue {
    struct cluster *cluster;
    struct work_queue_order {
        struct sum_job job;
        struct range whole;
    } order;
    uint64_t next;        /* on rank 0: the first unit that nobody has taken */
    struct thread server; /* on rank 0: answers the others' requests */
};

/* On rank 0, where the others are in work_queue_serve: has every rank choose its device for the
 * job. */
milu_status work_queue_choose_devices(struct cluster *cluster, const struct sum_job *job);

/* On rank 0: sum_range, by every rank. It adds to the members' tallies, in units. */
milu_status work_queue_range(struct cluster *cluster, struct accumulator *sum,
                             const struct sum_job *job, uint64_t first, uint64_t last);

/* The same in two steps, between which rank 0 is free. On closing, it helps with what is left. A
 * queue that is not closed must be abandoned, which stops the job. The work counts towards the
 * members' tallies only if `tallied`. */
milu_status work_queue_open(struct work_queue *queue, struct cluster *cluster,
                            const struct sum_job *job, struct range whole);
milu_status work_queue_close(struct work_queue *queue, struct accumulator *sum, bool tallied);
void work_queue_abandon(struct work_queue *queue);

/* On the other ranks: works from the next queue, on the context's device. */
milu_status work_queue_help(struct cluster *cluster);

/* On the other ranks: chooses a device, and works from each queue until the job ends. */
milu_status work_queue_serve(struct cluster *cluster);

#endif
