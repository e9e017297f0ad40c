#ifndef MILU_APPS_LAB_KERNEL_CUDA_KERNELS_H
#define MILU_APPS_LAB_KERNEL_CUDA_KERNELS_H

#include "apps/lab/kernel/element.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A kernel for cudaLaunchKernel, good for any shape. It takes a struct kernel_arguments. */
const void *kernel_on_card(enum kernel_id kernel);

#ifdef __cplusplus
}
#endif

#endif
