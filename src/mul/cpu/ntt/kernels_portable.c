#include "base/simd/vector_portable.h"

#include "mul/cpu/ntt/modular_portable.h"
#include "mul/cpu/ntt/reader_words.h"

#include "mul/cpu/ntt/kernel_all.h"

const struct ntt_kernels ntt_kernels_portable = NTT_KERNELS;
