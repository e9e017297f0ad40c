#include "base/isa.h"

#ifdef __x86_64__
/* Another library's constructor may multiply before the compiler's own has read the features. */
#define X86_HAS(feature) (__builtin_cpu_init(), __builtin_cpu_supports(feature))
#else
#define X86_HAS(feature) false
#endif

static bool runs_always(void) {
    return true;
}

static bool runs_avx2(void) {
    return X86_HAS("avx2") && X86_HAS("fma") && X86_HAS("bmi2");
}

static bool runs_avx512(void) {
    return runs_avx2() && X86_HAS("avx512f") && X86_HAS("avx512dq") && X86_HAS("avx512vl") &&
           X86_HAS("avx512bw");
}

/* Every ARM64 CPU has NEON. */
static bool runs_neon(void) {
#ifdef __aarch64__
    return true;
#else
    return false;
#endif
}

const struct isa_row isa_table[] = {
    [ISA_PORTABLE] = {"portable", runs_always, .lanes = 2, .fft_min = 400,
                      .fft_min_unplanned = 800},
    [ISA_AVX2] = {"avx2", runs_avx2, .lanes = 4, .fft_min = 64, .fft_min_unplanned = 160},
    [ISA_AVX512] = {"avx512", runs_avx512, .lanes = 8, .fft_min = 40, .fft_min_unplanned = 144},
    /* Not measured. Four pipes of two lanes do as much in a cycle as AVX2, but many cores have two.
     */
    [ISA_NEON] = {"neon", runs_neon, .lanes = 2, .fft_min = 128, .fft_min_unplanned = 320},
};

bool isa_has_ifma(enum isa isa) {
    return isa == ISA_AVX512 && X86_HAS("avx512ifma");
}

enum isa isa_best(void) {
    enum isa isa = ISA_COUNT - 1;
    while (!isa_runs(isa))
        isa--;
    return isa;
}
