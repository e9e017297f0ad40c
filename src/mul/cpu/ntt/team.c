#include "mul/cpu/ntt/team.h"

const struct ntt_kernels *ntt_kernels_for(enum isa isa) {
    static const struct ntt_kernels *const kernels[] =
        PER_ISA(&ntt_kernels_portable, &ntt_kernels_avx2, &ntt_kernels_avx512, &ntt_kernels_neon);
    return kernels[isa];
}

void team_run(const struct ntt_team *team, uint64_t count, task_function *task, const void *work) {
    struct workers workers = {team->context, team->threads, team->scratch, team->scratch_bytes};
    tasks_run(&workers, count, task, work);
}
