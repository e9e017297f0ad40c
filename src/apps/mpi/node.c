#include "apps/mpi/node.h"

#include <inttypes.h>
#include <mpi.h>
#include <stdlib.h>

#include "base/os/launcher.h"
#include "base/word.h"

void node_init(struct node *node, const struct world *world) {
    MPI_Comm local;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, world->rank, MPI_INFO_NULL, &local);
    *node = (struct node){.leader = world->rank};
    MPI_Comm_rank(local, &node->rank);
    MPI_Comm_size(local, &node->ranks);
    MPI_Bcast(&node->leader, 1, MPI_INT, 0, local);

    int own[MACHINE_CPUS_MAX], users[MACHINE_CPUS_MAX], turn[MACHINE_CPUS_MAX];
    struct cpu_mask given = machine_affinity(), job = machine_job_cpus();
    for (int cpu = 0; cpu < MACHINE_CPUS_MAX; cpu++)
        own[cpu] = cpu_mask_has(&given, cpu);
    MPI_Allreduce(own, users, MACHINE_CPUS_MAX, MPI_INT, MPI_SUM, local);
    MPI_Scan(own, turn, MACHINE_CPUS_MAX, MPI_INT, MPI_SUM, local);
    MPI_Comm_free(&local);

    /* The ranks that may run on a CPU take turns at owning one. */
    for (int cpu = 0, seen = 0; cpu < MACHINE_CPUS_MAX; cpu++) {
        node->bound_cpus += users[cpu] > 0;
        if (own[cpu] && seen++ % users[cpu] == turn[cpu] - 1)
            cpu_mask_add(&node->owned, cpu);
    }
    uint64_t share = (uint64_t)cpu_mask_count(&node->owned), quota = machine_cpu_quota();
    node->share = (int)word_max(1, word_min(share, quota / (uint64_t)node->ranks));
    node->usable_cpus = (int)word_min((uint64_t)cpu_mask_count(&job), quota);
}

#define MISMATCH "start milu-mpi with the launcher of the MPI that it was built with"

milu_status node_check_launch(struct world *world, uint64_t expected) {
    if (expected && expected != (uint64_t)world->size)
        return context_fail(
            world->context, MILU_INVALID, "--expect-ranks is %" PRIu64 " but this job has %d; %s",
            expected, world->size, world->size == 1 ? MISMATCH : "check the launcher's rank count");
    struct launch launch = launcher_read();
    if (!expected && world->size == 1 && launch.processes > 1)
        return context_fail(world->context, MILU_INVALID,
                            "%s is %ld but this process is alone in its job; " MISMATCH
                            ", or give --expect-ranks 1",
                            launch.variable, launch.processes);
    return MILU_OK;
}
