/* What the environment says of the MPI launcher, or the Slurm step, that started this process. */
#ifndef MILU_BASE_OS_LAUNCHER_H
#define MILU_BASE_OS_LAUNCHER_H

struct launch {
    const char *variable; /* that gave the count; NULL if no launcher did */
    long processes, rank;
};

struct launch launcher_read(void);

#endif
