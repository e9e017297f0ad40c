#include "mul/cpu/ntt/team.h"

const struct ntt_kernels *ntt_kernels_for(enum isa isa) {
#ifdef __x86_64__
    if (isa == ISA_AVX512)
        return &ntt_kernels_avx512;
    if (isa == ISA_AVX2)
        return &ntt_kernels_avx2;
#endif
    (void)isa;
    return &ntt_kernels_portable;
}

void team_run(const struct ntt_team *team, uint64_t count, task_function *task, const void *work) {
    struct workers workers = {team->context, team->threads, team->scratch, team->scratch_bytes};
    tasks_run(&workers, count, task, work);
}
