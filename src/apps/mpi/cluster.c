#include "apps/mpi/cluster.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct tally cluster_tally(const struct context *context) {
    const struct device_choice *device = &context->device;
    struct tally tally = {0};
    char *text = tally.device.text;
    if (device->kind == DEVICE_CPU || device->kind == DEVICE_AUTO) {
        tally.threads = context->threads;
        snprintf(text, sizeof tally.device, "cpu (%d thread%s, %s)", context->threads,
                 count_plural((uint64_t)context->threads), isa_name(context->isa));
        return tally;
    }
    size_t length =
        (size_t)snprintf(text, sizeof tally.device, "%s", device_kind_name(device->kind));
    for (int i = 0; i < device->workers && length < sizeof tally.device; i++)
        length += (size_t)snprintf(text + length, sizeof tally.device - length, "%c%d",
                                   i ? ',' : ':', device->index[i]);
    return tally;
}

/* Open MPI binds each of one or two ranks to a single core unless told otherwise. */
static void warn_of_binding(const struct cluster *cluster) {
    for (int rank = 0; rank < cluster->world.size; rank++) {
        const struct member *member = &cluster->members[rank];
        const struct node *node = &member->node;
        bool wants_more = !member->threads_given || member->threads > node->share;
        if (member->tally.threads && wants_more && node->bound_cpus < node->usable_cpus) {
            fprintf(stderr,
                    "milu-mpi: warning: the ranks on %s are bound to %d of its %d CPUs; to use the "
                    "rest, give mpirun --bind-to none, or srun --cpus-per-task\n",
                    member->host, node->bound_cpus, node->usable_cpus);
            return;
        }
    }
}

static void warn_of_ignored_options(const struct cluster *cluster) {
    for (int rank = 1; rank < cluster->world.size; rank++) {
        const struct member *member = &cluster->members[rank];
        const char *option = job_ignored_option(&cluster->members[0].job, &member->job);
        if (option) {
            fprintf(stderr,
                    "milu-mpi: warning: the %s of rank %d on %s is ignored; only that of rank 0 "
                    "counts\n",
                    option, rank, member->host);
            return;
        }
    }
}

static milu_status gather_members(struct cluster *cluster, const struct member *own) {
    struct world *world = &cluster->world;
    cluster->members = calloc((size_t)world->size, sizeof *own);
    if (!cluster->members)
        return context_fail(world->context, MILU_NO_MEMORY, "no memory for the list of ranks");
    cluster->members[0] = *own;
    for (int rank = 1; rank < world->size; rank++) {
        struct member *member = &cluster->members[rank];
        TRY(world_receive(world, rank, TAG_REPLY, member, sizeof *member));
        char who[WORLD_HOST_BYTES + 32];
        snprintf(who, sizeof who, "rank %d on %s", rank, member->host);
        TRY(job_check(world->context, &own->job, &member->job, who));
    }
    record_set_count(&cluster->session.record, "ranks", (uint64_t)world->size);
    warn_of_ignored_options(cluster);
    if (!cluster->session.arguments.options.quiet)
        warn_of_binding(cluster);
    return MILU_OK;
}

milu_status cluster_join(struct cluster *cluster, const struct mpi_command *mpi) {
    const struct arguments *arguments = &cluster->session.arguments;
    struct world *world = &cluster->world;
    struct context *context = world->context;
    TRY(node_check_launch(world, arguments->options.expect_ranks));

    struct member own = {.node = cluster->node};
    TRY(job_init(&cluster->session, &own.job, mpi->describe));
    own.threads_given = arguments->options.compute.threads || getenv("OMP_NUM_THREADS");
    if (!own.threads_given)
        context->threads = cluster->node.share;
    own.threads = context->threads;
    own.tally = cluster_tally(context);
    memcpy(own.host, world->host, sizeof own.host);
    if (world->rank == 0)
        return gather_members(cluster, &own);
    world_send(world, 0, TAG_REPLY, &own, sizeof own);
    return MILU_OK;
}
