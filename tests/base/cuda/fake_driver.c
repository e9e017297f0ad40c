/* A libcuda.so.1 that needs no card. Its memory is the host's and its kernels do nothing, but it is
 * as strict as NVIDIA's about initialization and about each thread's current context. Card 0 is a
 * Pascal, and the others are later. With INCOMPLETE it lacks one function. */
#include "fake_driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(performance-no-int-to-ptr): the driver takes addresses as integers

#define DECLARE(name, ...) cuda_error name(__VA_ARGS__);
CUDA_FUNCTIONS(DECLARE)

enum { NOT_INITIALIZED = 3, INVALID_DEVICE = 101, INVALID_HANDLE = 400 };

struct fake_driver fake_driver = {.version = 99000};
static bool initialized;
static _Thread_local cuda_context current;

#define ADD(counter, amount) __atomic_add_fetch(&(counter), amount, __ATOMIC_RELAXED)
#define GET(variable) __atomic_load_n(&(variable), __ATOMIC_RELAXED)
#define SET(variable, value) __atomic_store_n(&(variable), value, __ATOMIC_RELAXED)

static cuda_error in_context(void) {
    return current && GET(current->active) ? CUDA_OK : FAKE_INVALID_CONTEXT;
}

static cuda_error hold(int change) {
    if (in_context() == CUDA_OK)
        ADD(fake_driver.held, change);
    return in_context();
}

static cuda_error allocate(void *handle, size_t bytes) {
    cuda_error error = bytes ? hold(1) : CUDA_INVALID_VALUE;
    if (error == CUDA_OK)
        memcpy(handle, &(void *){malloc(bytes)}, sizeof(void *));
    return error;
}

static cuda_error release(void *memory) {
    free(memory);
    return hold(-1);
}

cuda_error cuDriverGetVersion(int *version) {
    *version = fake_driver.version;
    return CUDA_OK;
}

cuda_error cuGetErrorString(cuda_error error, const char **text) {
    *text = error == FAKE_MISMATCH ? "a fake mismatch" : NULL;
    return *text ? CUDA_OK : CUDA_INVALID_VALUE;
}

cuda_error cuInit(unsigned flags) {
    SET(initialized, fake_driver.init_error == CUDA_OK);
    return fake_driver.init_error;
}

cuda_error cuDeviceGetCount(int *count) {
    *count = FAKE_CARDS;
    return GET(initialized) ? CUDA_OK : NOT_INITIALIZED;
}

/* A device's handle is not its index. */
cuda_error cuDeviceGet(cuda_device *device, int index) {
    *device = ~index;
    return !GET(initialized) ? NOT_INITIALIZED : index < FAKE_CARDS ? CUDA_OK : INVALID_DEVICE;
}

cuda_error cuDeviceGetName(char *name, int size, cuda_device device) {
    snprintf(name, (size_t)size, "fake %d", ~device);
    return CUDA_OK;
}

cuda_error cuDeviceGetAttribute(int *value, unsigned attribute, cuda_device device) {
    const int values[] = {
        [CUDA_CARD_MAJOR] = ~device ? 99 : 6,
        [CUDA_CARD_MINOR] = 1,
        [CUDA_CARD_BLOCK_MAX] = 1024,
        [CUDA_CARD_GRID_MAX] = INT32_MAX,
        [CUDA_CARD_MULTIPROCESSORS] = 28,
        [CUDA_CARD_DOUBLE_RATIO] = 32,
        [CUDA_CARD_INTEGRATED] = ~device == 2,
        [CUDA_CARD_SHARED_BYTES] = 48 << 10,
        [CUDA_CARD_SHARED_BYTES_OPT_IN] = ~device ? 99 << 10 : 0,
    };
    *value = values[attribute];
    return CUDA_OK;
}

cuda_error cuDeviceTotalMem_v2(size_t *bytes, cuda_device device) {
    *bytes = (size_t)11 << 30;
    return CUDA_OK;
}

cuda_error cuDeviceGetUuid_v2(struct CUuuid_st *uuid, cuda_device device) {
    memset(uuid, ~device, sizeof(struct card_uuid));
    return CUDA_OK;
}

cuda_error cuDeviceGetPCIBusId(char *text, int size, cuda_device device) {
    return cuDeviceGetName(text, size, device);
}

cuda_error cuDevicePrimaryCtxRetain(cuda_context *context, cuda_device device) {
    *context = &fake_driver.cards[~device];
    ADD((*context)->references, 1);
    SET((*context)->active, true);
    return CUDA_OK;
}

cuda_error cuDevicePrimaryCtxRelease_v2(cuda_device device) {
    if (ADD(fake_driver.cards[~device].references, -1) == 0)
        SET(fake_driver.cards[~device].active, false);
    return CUDA_OK;
}

cuda_error cuCtxGetCurrent(cuda_context *context) {
    *context = current;
    return GET(initialized) ? CUDA_OK : NOT_INITIALIZED;
}

cuda_error cuCtxSetCurrent(cuda_context context) {
    current = context;
    return CUDA_OK;
}

cuda_error cuCtxEnablePeerAccess(cuda_context peer, unsigned flags) {
    return peer != current && GET(peer->active) ? in_context() : FAKE_INVALID_CONTEXT;
}

cuda_error cuMemGetInfo_v2(size_t *free_bytes, size_t *total_bytes) {
    *free_bytes = (size_t)10 << 30;
    *total_bytes = (size_t)11 << 30;
    return in_context();
}

cuda_error cuMemAlloc_v2(cuda_address *address, size_t bytes) {
    return allocate(address, bytes);
}

cuda_error cuMemFree_v2(cuda_address address) {
    return release((void *)address);
}

cuda_error cuMemHostAlloc(void **memory, size_t bytes, unsigned flags) {
    return allocate(memory, bytes);
}

cuda_error cuMemFreeHost(void *memory) {
    return release(memory);
}

cuda_error cuMemHostRegister_v2(void *memory, size_t bytes, unsigned flags) {
    return hold(1);
}

cuda_error cuMemHostUnregister(void *memory) {
    return hold(-1);
}

cuda_error cuStreamCreate(cuda_stream *stream, unsigned flags) {
    return allocate(stream, 1);
}

cuda_error cuStreamDestroy_v2(cuda_stream stream) {
    return release(stream);
}

cuda_error cuStreamSynchronize(cuda_stream stream) {
    return in_context();
}

cuda_error cuStreamWaitEvent(cuda_stream stream, cuda_event event, unsigned flags) {
    return in_context();
}

cuda_error cuEventCreate(cuda_event *event, unsigned flags) {
    return allocate(event, 1);
}

cuda_error cuEventDestroy_v2(cuda_event event) {
    return release(event);
}

cuda_error cuEventRecord(cuda_event event, cuda_stream stream) {
    return in_context();
}

cuda_error cuEventSynchronize(cuda_event event) {
    return in_context();
}

cuda_error cuLibraryLoadData(cuda_library *library, const void *image, unsigned *jit_options,
                             void **jit_values, unsigned jit_count, unsigned *options,
                             void **values, unsigned count) {
    *library = (cuda_library)image;
    ADD(fake_driver.images, fake_driver.load_error == CUDA_OK);
    return fake_driver.load_error;
}

cuda_error cuLibraryGetKernel(struct CUkern_st **kernel, cuda_library library, const char *name) {
    *kernel = (struct CUkern_st *)library;
    return strcmp(name, "absent") == 0 ? CUDA_NOT_FOUND : CUDA_OK;
}

/* All kernels of the current context, until it is reset, have this handle. */
static cuda_kernel current_kernel(void) {
    return (cuda_kernel)((char *)current + current->generation);
}

static cuda_error use_kernel(cuda_kernel kernel) {
    return in_context() == CUDA_OK && kernel != current_kernel() ? INVALID_HANDLE : in_context();
}

#ifndef INCOMPLETE
cuda_error cuKernelGetFunction(cuda_kernel *function, struct CUkern_st *kernel) {
    *function = current ? current_kernel() : NULL;
    return in_context();
}
#endif

cuda_error cuFuncSetAttribute(cuda_kernel kernel, unsigned attribute, int value) {
    return use_kernel(kernel);
}

cuda_error cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, cuda_kernel kernel, int threads,
                                                       size_t shared_bytes) {
    *blocks = 2048 / threads;
    return use_kernel(kernel);
}

cuda_error cuMemcpyAsync(cuda_address to, cuda_address from, size_t bytes, cuda_stream stream) {
    memcpy((void *)to, (const void *)from, bytes);
    return in_context();
}

cuda_error cuMemcpy2DAsync_v2(const struct CUDA_MEMCPY2D_st *request, cuda_stream stream) {
    const struct cuda_copy_2d *copy = (const struct cuda_copy_2d *)request;
    if (fake_driver.refuses_pitches)
        return CUDA_INVALID_VALUE;
    for (size_t run = 0; run < copy->runs; run++)
        cuMemcpyAsync(copy->to.address + run * copy->to.pitch,
                      copy->from.address + run * copy->from.pitch, copy->bytes, stream);
    return in_context();
}

cuda_error cuMemsetD8Async(cuda_address to, unsigned char byte, size_t bytes, cuda_stream stream) {
    memset((void *)to, byte, bytes);
    return in_context();
}

cuda_error cuLaunchKernel(cuda_kernel kernel, unsigned blocks_x, unsigned blocks_y,
                          unsigned blocks_z, unsigned threads_x, unsigned threads_y,
                          unsigned threads_z, unsigned shared_bytes, cuda_stream stream,
                          void **parameters, void **extra) {
    if (use_kernel(kernel) == CUDA_OK)
        ADD(current->launches, 1);
    return use_kernel(kernel);
}
// NOLINTEND(performance-no-int-to-ptr)
