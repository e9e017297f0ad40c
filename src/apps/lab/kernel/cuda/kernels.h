/* What kernels.cu and the C code that launches its kernels agree on. */
#ifndef MILU_APPS_LAB_KERNEL_CUDA_KERNELS_H
#define MILU_APPS_LAB_KERNEL_CUDA_KERNELS_H

#include <assert.h>

#include "apps/lab/kernel/element.h"

/* Each kernel is good for any shape, and takes a struct kernel_arguments. */
extern struct cuda_image lab_image;

static_assert(sizeof(struct kernel_arguments) == 72,
              "nvcc and every system's C must agree on this");

#endif
