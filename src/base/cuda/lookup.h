/* How C code reaches the kernels of a .cu file: through one function there that returns their
 * addresses, for the launch of base/cuda/api.h. Compiles as C and CUDA. */
#ifndef MILU_BASE_CUDA_LOOKUP_H
#define MILU_BASE_CUDA_LOOKUP_H

/* Stands before the name of such a function, in its declaration. */
#ifdef __cplusplus
#define CUDA_LOOKUP extern "C" const void *
#else
#define CUDA_LOOKUP const void *
#endif

/* Stands around a call of it. A build without CUDA has no .cu files, and gets NULL. */
#ifdef MILU_HAVE_CUDA
#define CUDA_KERNEL(call) (call)
#else
#define CUDA_KERNEL(call) ((void)sizeof(call), (const void *)0)
#endif

#endif
