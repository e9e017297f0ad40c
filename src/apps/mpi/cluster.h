/* One rank's state, and the form of a command that runs on all ranks. */
#ifndef MILU_APPS_MPI_CLUSTER_H
#define MILU_APPS_MPI_CLUSTER_H

#include "apps/cli/session.h"
#include "apps/mpi/job.h"
#include "apps/mpi/node.h"
#include "base/card_assign.h"
#include "base/link.h"
#include "base/os/path.h"
#include "store/checkpoint.h"

/* What a rank did for the command. */
struct tally {
    struct device_text device;
    int threads; /* of the CPU; 0 on any other device */
    double work, seconds;
};

/* What rank 0 knows of a rank. */
struct member {
    struct job job;
    char host[WORLD_HOST_BYTES];
    struct node node;
    int threads;
    bool threads_given;     /* by --threads or OMP_NUM_THREADS */
    struct card_list cards; /* after cards_assign */
    struct tally tally;
};

struct cluster {
    struct session session;
    struct world world;
    struct node node;
    struct card_list cards; /* this rank's, after cards_assign */
    struct link *link;      /* NULL if there is one rank */
    struct member *members; /* on rank 0, after cluster_join */

    /* On the others: where ranks have saved parts of a job, to be removed if it succeeds. */
    struct folders scratch;
    struct checkpoint_job job;
    struct path *scratch_of_lead; /* rank 0's folders, which `scratch` may refer to */
};

/* A command of milu, with its `run` replaced. */
struct mpi_command {
    const struct command *base;
    const char *operands, *summary, *description; /* NULL keeps that of the base */
    struct example examples[COMMAND_EXAMPLES_MAX + 1];
    job_describer *describe;                       /* NULL if each rank follows its own options */
    milu_status (*lead)(struct cluster *cluster);  /* on rank 0 */
    milu_status (*serve)(struct cluster *cluster); /* on the others, until it fails or is stopped */
    void (*print)(const struct session *session);  /* NULL keeps that of the base */
    bool prints_table;                             /* so the summary does not */
};

extern const struct mpi_command digits_mpi, at_mpi, estimate_mpi, kernel_mpi, stress_mpi,
    devices_mpi;

/* Checks the launch, gives the context this rank's threads, and tells rank 0, which fails
 * unless all ranks have the same job. */
milu_status cluster_join(struct cluster *cluster, const struct mpi_command *mpi);

/* An empty tally for the context's device. */
struct tally cluster_tally(const struct context *context);

#endif
