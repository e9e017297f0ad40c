/* What kernels.cu and the C code that launches its kernels agree on. */
#ifndef MILU_ENGINE_GPU_CUDA_KERNELS_H
#define MILU_ENGINE_GPU_CUDA_KERNELS_H

#include "engine/gpu/kernel/kernel.h"

extern struct cuda_image engine_image;

/* The mangled name of entry<kernel>, as a format that takes the kernel's number. */
#define ENGINE_KERNEL_NAME "_Z5entryILi%uEEv16kernel_arguments"

/* nvcc lays these out for Linux, and the compiler of any system fills them. So their members have
 * fixed widths, and none is a bit-field. Both compilers check the sizes. */
#define LAYOUT_DIFFERS "nvcc and every system's C must agree on this"
static_assert(sizeof(struct table_arguments) == 208, LAYOUT_DIFFERS);
static_assert(sizeof(struct transform_arguments) == 608, LAYOUT_DIFFERS);
static_assert(sizeof(struct carry_arguments) == 672, LAYOUT_DIFFERS);
static_assert(sizeof(struct from_limbs) == 264, LAYOUT_DIFFERS);
static_assert(sizeof(struct from_addends) == 72, LAYOUT_DIFFERS);
static_assert(sizeof(struct row_copy_arguments) == 96, LAYOUT_DIFFERS);
static_assert(sizeof(struct series_arguments) == 176, LAYOUT_DIFFERS);
static_assert(sizeof(struct series) == 696, LAYOUT_DIFFERS);
static_assert(sizeof(struct nudge_arguments) == 48, LAYOUT_DIFFERS);
static_assert(sizeof(struct digits_arguments) == 32, LAYOUT_DIFFERS);
static_assert(sizeof(struct residue_arguments) == 24, LAYOUT_DIFFERS);

#endif
