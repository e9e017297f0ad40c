#include "base/os/launcher.h"

#include <stdlib.h>

struct launch launcher_read(void) {
    /* Innermost launcher first: mpirun -n 1 may well run inside a Slurm step of many tasks. */
    static const struct {
        const char *processes, *rank;
    } variables[] = {{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
                     {"MV2_COMM_WORLD_SIZE", "MV2_COMM_WORLD_RANK"},
                     {"PMI_SIZE", "PMI_RANK"},
                     {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"}};
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        const char *processes = getenv(variables[i].processes), *rank = getenv(variables[i].rank);
        if (processes)
            return (struct launch){variables[i].processes, strtol(processes, NULL, 10),
                                   rank ? strtol(rank, NULL, 10) : 0};
    }
    return (struct launch){.processes = 1};
}
