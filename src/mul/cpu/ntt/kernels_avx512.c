#include "base/simd/vector_avx512.h"

#include "mul/cpu/ntt/modular_fused.h"

/* The reader of kernel_split.h as a permutation of 128 bytes in 16-bit units. The last lane ends
 * by bit 7 * COEFFICIENT_BITS_MAX + 64 <= 1024, and a shift of up to 15 leaves 49 bits. */
struct reader {
    ivec units, shift;
};

static struct reader reader_of(unsigned first, unsigned step) {
    uint64_t units[VEC_LANES];
    uint64_t shift[VEC_LANES];
    for (unsigned lane = 0; lane < VEC_LANES; lane++) {
        unsigned bit = first + lane * step;
        units[lane] = bit / 16 * UINT64_C(0x0001000100010001) + UINT64_C(0x0003000200010000);
        shift[lane] = bit % 16;
    }
    return (struct reader){ivec_load(units), ivec_load(shift)};
}

VEC_INLINE ivec reader_load(const struct reader *reader, const char *bytes) {
    ivec words = (ivec)_mm512_permutex2var_epi16(_mm512_loadu_si512(bytes), (__m512i)reader->units,
                                                 _mm512_loadu_si512(bytes + 64));
    return ivec_shift_right_each(words, reader->shift);
}

#include "mul/cpu/ntt/kernel_all.h"

const struct ntt_kernels ntt_kernels_avx512 = NTT_KERNELS;
