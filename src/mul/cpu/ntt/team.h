/* The threads of one call, each with scratch memory of its own. */
#ifndef MILU_MUL_CPU_NTT_TEAM_H
#define MILU_MUL_CPU_NTT_TEAM_H

#include <stddef.h>

#include "base/tasks.h"
#include "mul/cpu/ntt/kernels.h"

struct ntt {
    const struct ntt_kernels *kernels;
    uint64_t cache_bytes;
    struct prime prime[PRIMES_MAX];
};

struct ntt_team {
    const struct ntt *ntt;
    const struct context *context;
    int threads;
    char *scratch;
    uint64_t scratch_bytes; /* for each thread */
};

const struct ntt_kernels *ntt_kernels_for(enum isa isa);

void team_run(const struct ntt_team *team, uint64_t count, task_function *task, const void *work);

#endif
