/* The ranks in a run of digits: their orders, their plans, and carrying the orders out. */
#ifndef MILU_APPS_MPI_RANKS_H
#define MILU_APPS_MPI_RANKS_H

#include "apps/mpi/cluster.h"
#include "run/distributed/worker.h"

/* ORDER_SERIES is answered with a distributed_effort. After ORDER_EXTRACT comes a work queue.
 * ORDER_FORGET removes the rank's own checkpoints, and ORDER_FORGET_ALL those of every rank in its
 * scratch folder, which may be one that rank 0 cannot see. Both are answered with an empty reply.
 */
enum order_kind { ORDER_PLAN, ORDER_SERIES, ORDER_EXTRACT, ORDER_FORGET, ORDER_FORGET_ALL };

/* On rank 0: to each other rank, with its partition. */
void ranks_order(struct world *world, enum order_kind kind, const struct partition *partitions);

struct distributed_worker rank_worker(struct world *world, const struct partition *partition,
                                      const struct digits_request *request);

/* On every rank: takes a card or the CPU, and tells rank 0. */
milu_status ranks_choose_device(struct cluster *cluster, const struct digits_request *request);

/* On rank 0: fails unless every rank and every machine has room, and records the plan if --plan is
 * given. Planning `request` fills in `partitions`, if it has a series. */
milu_status ranks_plan(struct cluster *cluster, const struct digits_request *request,
                       const struct partition *partitions);

void ranks_print_plan(const struct record *record);

/* On the other ranks: follows orders until the job ends. */
milu_status ranks_serve(struct cluster *cluster);

#endif
