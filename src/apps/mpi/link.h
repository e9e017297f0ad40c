/* base/link.h on MPI-3's nonblocking collectives. */
#ifndef MILU_APPS_MPI_LINK_H
#define MILU_APPS_MPI_LINK_H

#include "apps/mpi/node.h"
#include "base/link.h"

/* Every rank calls this, before world_watch. NULL for a world of one rank. It lasts as long as the
 * process. */
struct link *mpi_link_create(struct world *world, const struct node *node);

/* MPI moves a message only during its calls. Between these two a thread makes some while the rank
 * computes, if the job has several machines. Both take NULL. */
milu_status mpi_link_overlap(struct link *link);
void mpi_link_rest(struct link *link);

/* The CPU time that this rank has spent waiting for others, and not moving data. Takes NULL. */
double mpi_link_waited_seconds(const struct link *link);

#endif
