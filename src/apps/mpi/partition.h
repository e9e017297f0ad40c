/* The ranks' shares of a run of digits: the orders for them, their plans, and doing them. */
#ifndef MILU_APPS_MPI_PARTITION_H
#define MILU_APPS_MPI_PARTITION_H

#include "apps/mpi/cluster.h"
#include "run/distributed/distributed.h"

/* ORDER_SERIES is answered with a spread_effort. After ORDER_TAIL comes a deal. ORDER_FORGET
 * removes the rank's own checkpoints, and ORDER_FORGET_ALL those of every rank in its scratch
 * folder, which may be one that rank 0 cannot see. Both are answered with an empty reply. */
enum order_kind { ORDER_PLAN, ORDER_SERIES, ORDER_TAIL, ORDER_FORGET, ORDER_FORGET_ALL };

/* On rank 0: to each other rank, with its share. */
void shares_order(struct world *world, enum order_kind kind, const struct spread_share *shares);

struct spread_worker shares_worker(struct world *world, const struct spread_share *share,
                                   const struct digits_request *request);

/* On every rank: takes a card or settles for the CPU, and tells rank 0. */
milu_status shares_choose_device(struct cluster *cluster, const struct digits_request *request);

/* On rank 0: fails unless every rank and every machine has room, and records the plan if --plan is
 * given. Planning `request` must fill in `shares`. */
milu_status shares_plan(struct cluster *cluster, const struct digits_request *request,
                        const struct spread_share *shares);

void shares_print_plan(const struct record *record);

/* On the other ranks: follows orders until the job ends. */
milu_status shares_serve(struct cluster *cluster);

#endif
