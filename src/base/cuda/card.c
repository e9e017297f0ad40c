#include "base/card.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <stdio.h>

#include "base/os/fork.h"

static struct fork_mark driver_started;

void *card_driver_function(const char *name) {
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    return driver ? dlsym(driver, name) : NULL;
}

bool card_driver_is_inherited(void) {
    return fork_mark_is_inherited(&driver_started);
}

milu_status card_check(struct context *context, int error, const char *doing) {
    if (error == cudaSuccess)
        return MILU_OK;
    cudaGetLastError();
    if (error == cudaErrorMemoryAllocation)
        return context_fail(context, MILU_NO_MEMORY,
                            "the card ran out of memory while %s; close other programs that use it",
                            doing);
    if (error == cudaErrorNoKernelImageForDevice || error == cudaErrorUnsupportedPtxVersion)
        return context_fail(context, MILU_DEVICE,
                            "this build has no code that the card and its driver run; build again "
                            "with CMAKE_CUDA_ARCHITECTURES=native");
    return context_fail(context, MILU_DEVICE, "CUDA failed while %s: %s; see milu devices", doing,
                        cudaGetErrorString((cudaError_t)error));
}

milu_status card_count(struct context *context, int *count) {
    int driver = 0;
    *count = 0;
    if (card_driver_is_inherited())
        return context_fail(context, MILU_DEVICE,
                            "CUDA was started before this process was forked; fork first, or use "
                            "the CPU");
    TRY(card_check(context, cudaDriverGetVersion(&driver), "reading the driver's version"));
    if (driver != 0)
        fork_mark_set(&driver_started);
    cudaError_t error = cudaGetDeviceCount(count);
    if (driver == 0 || error == cudaErrorStubLibrary)
        return context_fail(context, MILU_DEVICE,
                            "no NVIDIA driver is installed; install one, or use --device cpu");
    if (error == cudaErrorInsufficientDriver)
        return context_fail(context, MILU_DEVICE,
                            "the NVIDIA driver is for CUDA %d.%d and this build needs %d; update "
                            "the driver, or build with an older toolkit",
                            driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000);
    if (error == cudaErrorNoDevice || (error == cudaSuccess && *count == 0))
        return context_fail(context, MILU_DEVICE,
                            "the NVIDIA driver finds no card; check CUDA_VISIBLE_DEVICES, or use "
                            "--device cpu");
    return card_check(context, error, "counting the cards");
}

milu_status card_describe(struct context *context, struct card *card, int index) {
    const char *doing = "reading the card's properties";
    struct cudaDeviceProp properties;
    *card = (struct card){.index = index, .runtime = CUDART_VERSION};
    TRY(card_check(context, cudaGetDeviceProperties(&properties, index), doing));
    snprintf(card->name, sizeof card->name, "%s", properties.name);
    card->major = properties.major;
    card->minor = properties.minor;
    card->multiprocessors = properties.multiProcessorCount;
    card->multiprocessor_threads = properties.maxThreadsPerMultiProcessor;
    card->block_max = properties.maxThreadsPerBlock;
    card->grid_max = properties.maxGridSize[0];
    card->shared_bytes = properties.major < 7 ? properties.sharedMemPerBlock /* no opting in */
                                              : properties.sharedMemPerBlockOptin;
    card->memory_bytes = properties.totalGlobalMem;
    card->integrated = properties.integrated;
    TRY(card_check(context,
                   cudaDeviceGetAttribute(&card->double_ratio,
                                          cudaDevAttrSingleToDoublePrecisionPerfRatio, index),
                   doing));
    return card_check(context, cudaDriverGetVersion(&card->driver), doing);
}

milu_status card_open(struct context *context, struct card *card, int index) {
    TRY(card_describe(context, card, index));
    int capability = 10 * card->major + card->minor;
    if (capability < MILU_CUDA_OLDEST)
        return context_fail(context, MILU_DEVICE,
                            "%s is sm_%d and this build starts at sm_%d; build again with "
                            "CMAKE_CUDA_ARCHITECTURES=%d and a toolkit that knows it",
                            card->name, capability, MILU_CUDA_OLDEST, capability);
    size_t free_bytes;
    size_t total_bytes;
    TRY(card_select(context, index));
    TRY(card_check(context, cudaMemGetInfo(&free_bytes, &total_bytes), "starting the card"));
    card->free_bytes = free_bytes;
    return MILU_OK;
}
