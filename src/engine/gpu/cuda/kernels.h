#ifndef MILU_ENGINE_GPU_CUDA_KERNELS_H
#define MILU_ENGINE_GPU_CUDA_KERNELS_H

#include "base/cuda/lookup.h"

/* The entry point of a kernel of engine/gpu/kernel/kernel.h. */
CUDA_LOOKUP cuda_kernel(unsigned kernel);

#endif
