/* Every kernel, for the vector type, modular arithmetic and reader of the including file. */
#ifndef MILU_MUL_CPU_NTT_KERNEL_ALL_H
#define MILU_MUL_CPU_NTT_KERNEL_ALL_H

#include "mul/cpu/ntt/kernel_butterfly.h"
#include "mul/cpu/ntt/kernel_split.h"

#include "mul/cpu/ntt/kernel_columns.h"
#include "mul/cpu/ntt/kernel_crt.h"
#include "mul/cpu/ntt/kernel_pack.h"
#include "mul/cpu/ntt/kernel_rows.h"

#define NTT_KERNELS                                                                                \
    {                                                                                              \
        VEC_LANES, columns_prepare, columns_split_forward, columns_forward, columns_inverse,       \
            rows_convolve, make_band, crt_recombine, pack_residues, unpack_residues                \
    }

#endif
