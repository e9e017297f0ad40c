#include "base/tuning.h"

#include "base/os/machine.h"

/* The multiplication thresholds come from bench_multiply, the others from whole runs of 1m to 1b
 * digits. */
struct tuning tuning_default(enum isa isa) {
    return (struct tuning){
        .blocks = 8,
        .block_terms_min = 1 << 15,
        .factor_levels = 5,
        .factor_terms_min = 1 << 9,
        .factor_terms_max = 1 << 17,
        .seed_limbs = 32,
        .guard_bits = 32,
        .checkpoint_parts = 10,
        .part_limbs = 1 << 15,
        .piece_bytes = 4 << 20,
        .cache_bytes = machine_cache_bytes(),
        .fft_min = isa_table[isa].fft_min,
        .fft_max = UINT64_MAX,
        .split_sum_min = 2000,
        .ntt_shared = 1 << 13,
        .thread_limbs = 1 << 15,
        .thread_terms = 512,
        .thread_digits = 1 << 14,
        .bulk_terms = 1 << 19,
        .bulk_digits = 1 << 24,
        .leaf_digits = 1600,
        .leaf_words = 48,
    };
}
