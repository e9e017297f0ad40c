/* The instruction sets (ISAs) that have kernels of their own. None is taken to include another.
 *
 * A new one needs a name in each of the three lists here, a row in isa.c, a vector header in simd/,
 * and its compiler flags in cmake/flags.cmake. Every use of PER_ISA then fails to compile until it
 * names a kernel for it, which may be the portable one. */
#ifndef MILU_BASE_ISA_H
#define MILU_BASE_ISA_H

#include <stdbool.h>
#include <stdint.h>

/* Of those that a CPU runs, the last is preferred. */
enum isa { ISA_PORTABLE, ISA_AVX2, ISA_AVX512, ISA_NEON, ISA_COUNT };

/* The same, for a usage line. */
#define ISA_NAMES "portable|avx2|avx512|neon"

/* Initializes an array that is indexed by ISA. Another architecture's kernels are not built, so the
 * portable one stands in their places. */
#if defined(__x86_64__)
#define PER_ISA(portable, avx2, avx512, neon)                                                      \
    { portable, avx2, avx512, portable }
#elif defined(__aarch64__)
#define PER_ISA(portable, avx2, avx512, neon)                                                      \
    { portable, portable, portable, neon }
#else
#define PER_ISA(portable, avx2, avx512, neon)                                                      \
    { portable, portable, portable, portable }
#endif

struct isa_row {
    const char *name;
    bool (*runs)(void); /* on this CPU and its operating system */
    unsigned lanes;     /* VEC_LANES of its vector header, for code that is compiled once */

    /* Limbs of the shorter operand from which a transform beats GMP. */
    uint64_t fft_min; /* in an engine; from bench_multiply */
    uint64_t
        fft_min_unplanned; /* in milu_mul, which plans each product anew; from bench_api_integers */
};

extern const struct isa_row isa_table[ISA_COUNT];

static inline const char *isa_name(enum isa isa) {
    return isa_table[isa].name;
}

static inline bool isa_runs(enum isa isa) {
    return isa_table[isa].runs();
}

static inline unsigned isa_lanes(enum isa isa) {
    return isa_table[isa].lanes;
}

/* Whether the kernels of this ISA may also use AVX-512 IFMA, which its first CPUs lack. */
bool isa_has_ifma(enum isa isa);

enum isa isa_best(void);

#endif
