/* The table of api.h, filled from the CUDA runtime. No other C file includes the toolkit. */
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdio.h>

#include "base/cuda/api.h"
#include "base/os/library.h"

#define SAME(ours, theirs) _Static_assert((int)(ours) == (int)(theirs), #theirs)
SAME(CUDA_NO_MEMORY, cudaErrorMemoryAllocation);
SAME(CUDA_STUB_DRIVER, cudaErrorStubLibrary);
SAME(CUDA_OLD_DRIVER, cudaErrorInsufficientDriver);
SAME(CUDA_NO_CARD, cudaErrorNoDevice);
SAME(CUDA_NO_KERNEL_IMAGE, cudaErrorNoKernelImageForDevice);
SAME(CUDA_UNSUPPORTED_PTX, cudaErrorUnsupportedPtxVersion);
SAME(sizeof(struct card_uuid), sizeof(CUuuid));

/* A function that only the driver has, or NULL before the runtime has loaded the driver. */
static void *driver_function(void **cache, const char *name) {
    void *function = __atomic_load_n(cache, __ATOMIC_ACQUIRE);
    if (!function) {
        function = library_function(library_find("libcuda.so.1"), name);
        __atomic_store_n(cache, function, __ATOMIC_RELEASE);
    }
    return function;
}

#define DRIVER_CALL(name, ...)                                                                     \
    ({                                                                                             \
        static void *cache;                                                                        \
        __typeof__(name) *function = driver_function(&cache, #name);                               \
        function ? function(__VA_ARGS__) : CUDA_ERROR_NOT_FOUND;                                   \
    })

static const char *error_take(cuda_error error) {
    cudaGetLastError();
    return cudaGetErrorString(error);
}

static cuda_error describe(struct card *card, int index) {
    struct cudaDeviceProp properties;
    cuda_error error = cudaGetDeviceProperties(&properties, index);
    if (error != CUDA_OK)
        return error;
    snprintf(card->name, sizeof card->name, "%s", properties.name);
    card->major = properties.major;
    card->minor = properties.minor;
    card->multiprocessors = properties.multiProcessorCount;
    card->block_max = properties.maxThreadsPerBlock;
    card->grid_max = properties.maxGridSize[0];
    card->shared_bytes = properties.major < 7 ? properties.sharedMemPerBlock /* no opting in */
                                              : properties.sharedMemPerBlockOptin;
    card->memory_bytes = properties.totalGlobalMem;
    card->integrated = properties.integrated;
    return cudaDeviceGetAttribute(&card->double_ratio, cudaDevAttrSingleToDoublePrecisionPerfRatio,
                                  index);
}

/* Only this call of the driver is documented to tell the MIG instances of one card apart. */
static cuda_error identify(struct card_uuid *uuid, int index) {
    CUdevice device;
    cuda_error error = DRIVER_CALL(cuDeviceGet, &device, index);
    return error != CUDA_OK ? error : DRIVER_CALL(cuDeviceGetUuid_v2, (CUuuid *)uuid, device);
}

static cuda_error context_get(cuda_context *context) {
    return DRIVER_CALL(cuCtxGetCurrent, context);
}

static cuda_error context_set(cuda_context context) {
    return DRIVER_CALL(cuCtxSetCurrent, context);
}

static cuda_error peer_enable(int index) {
    return cudaDeviceEnablePeerAccess(index, 0);
}

static cuda_error pin(void *memory, size_t bytes) {
    return cudaHostRegister(memory, bytes, cudaHostRegisterDefault);
}

static cuda_error stream_create(cuda_stream *stream) {
    return cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking);
}

static cuda_error stream_wait_event(cuda_stream stream, cuda_event event) {
    return cudaStreamWaitEvent(stream, event, 0);
}

static cuda_error event_create(cuda_event *event) {
    return cudaEventCreateWithFlags(event, cudaEventDisableTiming);
}

static cuda_error kernel_allow_shared(const void *kernel, int bytes) {
    return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
}

static cuda_error kernel_resident_blocks(int *blocks, const void *kernel, int threads) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, 0);
}

static cuda_error copy(void *to, const void *from, size_t bytes, cuda_stream stream) {
    return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream);
}

static cuda_error copy_strided(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                               size_t bytes, size_t runs, cuda_stream stream) {
    return cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, bytes, runs, cudaMemcpyDefault,
                             stream);
}

static cuda_error launch(const void *kernel, unsigned blocks, unsigned threads, void **parameters,
                         size_t shared_bytes, cuda_stream stream) {
    return cudaLaunchKernel(kernel, (dim3){blocks, 1, 1}, (dim3){threads, 1, 1}, parameters,
                            shared_bytes, stream);
}

const struct cuda_api cuda_runtime = {
    .toolkit_version = CUDART_VERSION,
    .capability_min = MILU_CUDA_OLDEST,
    .error_take = error_take,
    .driver_version = cudaDriverGetVersion,
    .count = cudaGetDeviceCount,
    .describe = describe,
    .identify = identify,
    .bus_address = cudaDeviceGetPCIBusId,
    .select = cudaSetDevice,
    .context_get = context_get,
    .context_set = context_set,
    .peer_enable = peer_enable,
    .memory_info = cudaMemGetInfo,
    .allocate = cudaMalloc,
    .release = cudaFree,
    .allocate_pinned = cudaMallocHost,
    .release_pinned = cudaFreeHost,
    .pin = pin,
    .unpin = cudaHostUnregister,
    .stream_create = stream_create,
    .stream_destroy = cudaStreamDestroy,
    .stream_synchronize = cudaStreamSynchronize,
    .stream_wait_event = stream_wait_event,
    .event_create = event_create,
    .event_destroy = cudaEventDestroy,
    .event_record = cudaEventRecord,
    .event_synchronize = cudaEventSynchronize,
    .kernel_allow_shared = kernel_allow_shared,
    .kernel_resident_blocks = kernel_resident_blocks,
    .copy = copy,
    .copy_strided = copy_strided,
    .fill = cudaMemsetAsync,
    .launch = launch,
};
