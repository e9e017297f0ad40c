#include "base/simd/vector_neon.h"

#include "mul/cpu/ntt/modular_fused.h"
#include "mul/cpu/ntt/reader_words.h"

#include "mul/cpu/ntt/kernel_all.h"

const struct ntt_kernels ntt_kernels_neon = NTT_KERNELS;
