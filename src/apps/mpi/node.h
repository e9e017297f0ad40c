/* A rank's place among the ranks that share its machine, and what the launcher says of the job. */
#ifndef MILU_APPS_MPI_NODE_H
#define MILU_APPS_MPI_NODE_H

#include "apps/mpi/world.h"
#include "base/os/machine.h"

struct node {
    int leader;      /* the lowest rank on the machine, which stands for it */
    int rank, ranks; /* within the machine */
    int share;       /* this rank's CPUs, with each divided among the ranks that may run on it */
    /* Which those are; empty if ranks outnumber CPUs and this one has none. */
    struct cpu_mask owned;
    int bound_cpus;  /* CPUs that some rank may run on */
    int usable_cpus; /* CPUs that the job could use if it were not bound */
};

/* Every rank calls this, before world_watch. */
void node_init(struct node *node, const struct world *world);

/* Fails unless the world has `expected` ranks. With 0, it fails where the environment shows that
 * this process is one of several that were each started as a world of their own. */
milu_status node_check_launch(struct world *world, uint64_t expected);

#endif
