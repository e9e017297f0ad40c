#ifndef MILU_APPS_LAB_KERNEL_CUDA_KERNELS_H
#define MILU_APPS_LAB_KERNEL_CUDA_KERNELS_H

#include "apps/lab/kernel/element.h"
#include "base/cuda/lookup.h"

/* A kernel that is good for any shape. It takes a struct kernel_arguments. */
CUDA_LOOKUP kernel_on_card(enum kernel_id kernel);

#endif
