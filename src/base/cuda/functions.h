/* The part of the CUDA driver API that driver.c uses, declared here so that no toolkit is needed.
 * tests/base/cuda/declarations.c holds it to the toolkit's cuda.h. */
#ifndef MILU_BASE_CUDA_FUNCTIONS_H
#define MILU_BASE_CUDA_FUNCTIONS_H

#include "base/cuda/api.h"

typedef int cuda_device;
typedef unsigned long long cuda_address; /* on a card or on the host: they share one space */
struct CUkern_st;                        /* a kernel of a library, apart from any context */
struct CUuuid_st;                        /* struct card_uuid */
struct CUDA_MEMCPY2D_st;                 /* struct cuda_copy_2d */

enum {
    CUDA_CARD_BLOCK_MAX = 1,
    CUDA_CARD_GRID_MAX = 5,
    CUDA_CARD_SHARED_BYTES = 8,
    CUDA_CARD_MULTIPROCESSORS = 16,
    CUDA_CARD_INTEGRATED = 18,
    CUDA_CARD_MAJOR = 75,
    CUDA_CARD_MINOR = 76,
    CUDA_CARD_DOUBLE_RATIO = 87,
    CUDA_CARD_SHARED_BYTES_OPT_IN = 97,

    CUDA_KERNEL_SHARED_BYTES = 8,
    CUDA_IMAGE_STAYS = 1,    /* so the driver need not copy it */
    CUDA_PINNED_FOR_ALL = 1, /* contexts */
    CUDA_STREAM_NON_BLOCKING = 1,
    CUDA_EVENT_UNTIMED = 2,
    CUDA_MEMORY_UNIFIED = 4 /* the address says where it is */
};

struct cuda_copy_2d {
    struct cuda_copy_side {
        size_t x, y;
        unsigned memory;
        const void *host;
        cuda_address address;
        void *array;
        size_t pitch;
    } from, to;
    size_t bytes, runs;
};

/* Each function's exported name and parameters. All return a cuda_error. A name without the suffix
 * of its version would find an older function with other parameters. */
#define CUDA_FUNCTIONS(F)                                                                          \
    F(cuDriverGetVersion, int *)                                                                   \
    F(cuGetErrorString, cuda_error, const char **)                                                 \
    F(cuInit, unsigned)                                                                            \
    F(cuDeviceGetCount, int *)                                                                     \
    F(cuDeviceGet, cuda_device *, int)                                                             \
    F(cuDeviceGetName, char *, int, cuda_device)                                                   \
    F(cuDeviceGetAttribute, int *, unsigned, cuda_device)                                          \
    F(cuDeviceTotalMem_v2, size_t *, cuda_device)                                                  \
    F(cuDeviceGetUuid_v2, struct CUuuid_st *, cuda_device)                                         \
    F(cuDeviceGetPCIBusId, char *, int, cuda_device)                                               \
    F(cuDevicePrimaryCtxRetain, cuda_context *, cuda_device)                                       \
    F(cuDevicePrimaryCtxRelease_v2, cuda_device)                                                   \
    F(cuCtxGetCurrent, cuda_context *)                                                             \
    F(cuCtxSetCurrent, cuda_context)                                                               \
    F(cuCtxEnablePeerAccess, cuda_context, unsigned)                                               \
    F(cuMemGetInfo_v2, size_t *, size_t *)                                                         \
    F(cuMemAlloc_v2, cuda_address *, size_t)                                                       \
    F(cuMemFree_v2, cuda_address)                                                                  \
    F(cuMemHostAlloc, void **, size_t, unsigned)                                                   \
    F(cuMemFreeHost, void *)                                                                       \
    F(cuMemHostRegister_v2, void *, size_t, unsigned)                                              \
    F(cuMemHostUnregister, void *)                                                                 \
    F(cuStreamCreate, cuda_stream *, unsigned)                                                     \
    F(cuStreamDestroy_v2, cuda_stream)                                                             \
    F(cuStreamSynchronize, cuda_stream)                                                            \
    F(cuStreamWaitEvent, cuda_stream, cuda_event, unsigned)                                        \
    F(cuEventCreate, cuda_event *, unsigned)                                                       \
    F(cuEventDestroy_v2, cuda_event)                                                               \
    F(cuEventRecord, cuda_event, cuda_stream)                                                      \
    F(cuEventSynchronize, cuda_event)                                                              \
    F(cuLibraryLoadData, cuda_library *, const void *, unsigned *, void **, unsigned, unsigned *,  \
      void **, unsigned)                                                                           \
    F(cuLibraryGetKernel, struct CUkern_st **, cuda_library, const char *)                         \
    F(cuKernelGetFunction, cuda_kernel *, struct CUkern_st *)                                      \
    F(cuFuncSetAttribute, cuda_kernel, unsigned, int)                                              \
    F(cuOccupancyMaxActiveBlocksPerMultiprocessor, int *, cuda_kernel, int, size_t)                \
    F(cuMemcpyAsync, cuda_address, cuda_address, size_t, cuda_stream)                              \
    F(cuMemcpy2DAsync_v2, const struct CUDA_MEMCPY2D_st *, cuda_stream)                            \
    F(cuMemsetD8Async, cuda_address, unsigned char, size_t, cuda_stream)                           \
    F(cuLaunchKernel, cuda_kernel, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,     \
      unsigned, cuda_stream, void **, void **)

#endif
