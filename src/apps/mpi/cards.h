/* Assigns each machine's cards to its ranks. */
#ifndef MILU_APPS_MPI_CARDS_H
#define MILU_APPS_MPI_CARDS_H

#include "apps/mpi/cluster.h"

/* Every rank calls this once, after cluster_join. It narrows the context's device to this rank's
 * cards, which are also left in cluster->cards, and on rank 0 in every member.
 *
 * With DEVICE_GPU a rank always gets a card. With DEVICE_AUTO it gets only cards that it has to
 * itself, and without any the device becomes DEVICE_CPU. Such a rank loads the driver and asks for
 * a card only if `useful` says that one might pay. */
milu_status cards_assign(struct cluster *cluster, enum card_policy policy, bool useful);

/* Records `cards`, a list of each card's `index` on its rank and its `uuid`. */
void cards_record(struct record *record, const struct card_list *cards);

#endif
