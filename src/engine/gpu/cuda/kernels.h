#ifndef MILU_ENGINE_GPU_CUDA_KERNELS_H
#define MILU_ENGINE_GPU_CUDA_KERNELS_H

#ifdef __cplusplus
extern "C"
#endif
    /* The entry point of a kernel of engine/gpu/kernel/kernel.h, for cudaLaunchKernel. */
    const void *
    cuda_kernel(unsigned kernel);

#endif
