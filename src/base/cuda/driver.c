/* The table of api.h, filled from NVIDIA's driver, which is loaded at the first call.
 *
 * milu works in each card's *primary context*, which it shares with any user of the CUDA runtime in
 * the process. Images are loaded as *libraries*, which belong to no context: the driver puts a
 * kernel into each context that asks for it, and again after a host has reset that context. */
#include "base/cuda/functions.h"
#include "base/os/library.h"
#include "base/os/thread.h"

#define CUDA_TRY(call)                                                                             \
    do {                                                                                           \
        cuda_error tried = (call);                                                                 \
        if (tried != CUDA_OK)                                                                      \
            return tried;                                                                          \
    } while (0)

static struct {
#define DECLARE(name, ...) cuda_error (*(name))(__VA_ARGS__);
    CUDA_FUNCTIONS(DECLARE)
    struct once loading;
    bool complete;
} driver;

static void load(void) {
    void *library = library_open(LIBRARY_CUDA);
    int missing = 0;
#define FIND(name, ...) missing += !(driver.name = library_function(library, #name));
    CUDA_FUNCTIONS(FIND)
    driver.complete = missing == 0;
}

static cuda_error start(void) {
    once_run(&driver.loading, load);
    return driver.complete ? driver.cuInit(0) : CUDA_INCOMPLETE_DRIVER;
}

static const char *error_text(cuda_error error) {
    const char *text = NULL;
    if (driver.cuGetErrorString)
        driver.cuGetErrorString(error, &text);
    return text ? text : "unknown error";
}

/* Works on a driver that is too old for the other calls. */
static cuda_error driver_version(int *version) {
    once_run(&driver.loading, load);
    *version = 0;
    return driver.cuDriverGetVersion ? driver.cuDriverGetVersion(version) : CUDA_OK;
}

static cuda_error count(int *cards) {
    CUDA_TRY(start());
    return driver.cuDeviceGetCount(cards);
}

static cuda_error find_device(cuda_device *device, int index) {
    CUDA_TRY(start());
    return driver.cuDeviceGet(device, index);
}

static cuda_error describe(struct card *card, int index) {
    cuda_device device;
    size_t memory_bytes;
    int integrated, shared_bytes;
    CUDA_TRY(find_device(&device, index));
    CUDA_TRY(driver.cuDeviceGetName(card->name, sizeof card->name, device));
    CUDA_TRY(driver.cuDeviceTotalMem_v2(&memory_bytes, device));
    const struct {
        int *value;
        unsigned attribute;
    } wanted[] = {
        {&card->major, CUDA_CARD_MAJOR},
        {&card->minor, CUDA_CARD_MINOR},
        {&card->multiprocessors, CUDA_CARD_MULTIPROCESSORS},
        {&card->block_max, CUDA_CARD_BLOCK_MAX},
        {&card->grid_max, CUDA_CARD_GRID_MAX},
        {&card->double_ratio, CUDA_CARD_DOUBLE_RATIO},
        {&integrated, CUDA_CARD_INTEGRATED},
    };
    for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++)
        CUDA_TRY(driver.cuDeviceGetAttribute(wanted[i].value, wanted[i].attribute, device));
    unsigned shared = card->major < 7 ? CUDA_CARD_SHARED_BYTES : CUDA_CARD_SHARED_BYTES_OPT_IN;
    CUDA_TRY(driver.cuDeviceGetAttribute(&shared_bytes, shared, device));
    card->shared_bytes = (uint64_t)shared_bytes;
    card->memory_bytes = memory_bytes;
    card->integrated = integrated;
    return CUDA_OK;
}

static cuda_error identify(struct card_uuid *uuid, int index) {
    cuda_device device;
    CUDA_TRY(find_device(&device, index));
    return driver.cuDeviceGetUuid_v2((struct CUuuid_st *)uuid, device);
}

static cuda_error bus_address(char *text, int size, int index) {
    cuda_device device;
    CUDA_TRY(find_device(&device, index));
    return driver.cuDeviceGetPCIBusId(text, size, device);
}

/* Retaining a primary context starts it, also after a reset, so every call does that. The first
 * reference is kept until the process ends, and the later ones are given back. */
static cuda_error primary_context(cuda_context *context, int index) {
    static bool kept[256];
    cuda_device device;
    CUDA_TRY(find_device(&device, index));
    CUDA_TRY(driver.cuDevicePrimaryCtxRetain(context, device));
    if ((size_t)index < sizeof kept && __atomic_exchange_n(&kept[index], true, __ATOMIC_ACQ_REL))
        return driver.cuDevicePrimaryCtxRelease_v2(device);
    return CUDA_OK;
}

static cuda_error select_card(int index) {
    cuda_context context;
    CUDA_TRY(primary_context(&context, index));
    return driver.cuCtxSetCurrent(context);
}

static cuda_error context_get(cuda_context *context) {
    CUDA_TRY(start());
    return driver.cuCtxGetCurrent(context);
}

static cuda_error context_set(cuda_context context) {
    return driver.cuCtxSetCurrent(context);
}

static cuda_error peer_enable(int index) {
    cuda_context peer;
    CUDA_TRY(primary_context(&peer, index));
    return driver.cuCtxEnablePeerAccess(peer, 0);
}

static cuda_address address_of(const void *memory) {
    return (uintptr_t)memory;
}

static cuda_error memory_info(size_t *free_bytes, size_t *total_bytes) {
    return driver.cuMemGetInfo_v2(free_bytes, total_bytes);
}

/* The driver refuses to allocate no bytes. */
static cuda_error allocate(void **memory, size_t bytes) {
    cuda_address address;
    CUDA_TRY(driver.cuMemAlloc_v2(&address, bytes ? bytes : 1));
    *memory = (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
    return CUDA_OK;
}

static cuda_error release(void *memory) {
    return memory ? driver.cuMemFree_v2(address_of(memory)) : CUDA_OK;
}

static cuda_error allocate_pinned(void **memory, size_t bytes) {
    return driver.cuMemHostAlloc(memory, bytes ? bytes : 1, CUDA_PINNED_FOR_ALL);
}

static cuda_error release_pinned(void *memory) {
    return driver.cuMemFreeHost(memory);
}

static cuda_error pin(void *memory, size_t bytes) {
    return driver.cuMemHostRegister_v2(memory, bytes, CUDA_PINNED_FOR_ALL);
}

static cuda_error unpin(void *memory) {
    return driver.cuMemHostUnregister(memory);
}

static cuda_error stream_create(cuda_stream *stream) {
    return driver.cuStreamCreate(stream, CUDA_STREAM_NON_BLOCKING);
}

static cuda_error stream_destroy(cuda_stream stream) {
    return driver.cuStreamDestroy_v2(stream);
}

static cuda_error stream_synchronize(cuda_stream stream) {
    return driver.cuStreamSynchronize(stream);
}

static cuda_error stream_wait_event(cuda_stream stream, cuda_event event) {
    return driver.cuStreamWaitEvent(stream, event, 0);
}

static cuda_error event_create(cuda_event *event) {
    return driver.cuEventCreate(event, CUDA_EVENT_UNTIMED);
}

static cuda_error event_destroy(cuda_event event) {
    return driver.cuEventDestroy_v2(event);
}

static cuda_error event_record(cuda_event event, cuda_stream stream) {
    return driver.cuEventRecord(event, stream);
}

static cuda_error event_synchronize(cuda_event event) {
    return driver.cuEventSynchronize(event);
}

/* An image is loaded once and stays loaded. One that failed to load is tried again. */
static cuda_error load_image(cuda_library *library, struct cuda_image *image) {
    static struct mutex mutex;
    cuda_error error = CUDA_OK;
    mutex_lock(&mutex);
    *library = image->library;
    if (!*library)
        error = driver.cuLibraryLoadData(library, image->start, NULL, NULL, 0,
                                         (unsigned[]){CUDA_IMAGE_STAYS}, (void *[]){(void *)1}, 1);
    if (error == CUDA_OK)
        image->library = *library;
    mutex_unlock(&mutex);
    return error;
}

static cuda_error kernel_load(cuda_kernel *kernel, struct cuda_image *image, const char *name) {
    cuda_library library;
    struct CUkern_st *found;
    CUDA_TRY(load_image(&library, image));
    CUDA_TRY(driver.cuLibraryGetKernel(&found, library, name));
    return driver.cuKernelGetFunction(kernel, found);
}

static cuda_error kernel_allow_shared(cuda_kernel kernel, int bytes) {
    return driver.cuFuncSetAttribute(kernel, CUDA_KERNEL_SHARED_BYTES, bytes);
}

static cuda_error kernel_resident_blocks(int *blocks, cuda_kernel kernel, int threads) {
    return driver.cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, 0);
}

static cuda_error copy(void *to, const void *from, size_t bytes, cuda_stream stream) {
    return bytes ? driver.cuMemcpyAsync(address_of(to), address_of(from), bytes, stream) : CUDA_OK;
}

static cuda_error copy_strided(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                               size_t bytes, size_t runs, cuda_stream stream) {
    struct cuda_copy_2d request = {
        .from = {.memory = CUDA_MEMORY_UNIFIED, .address = address_of(from), .pitch = from_pitch},
        .to = {.memory = CUDA_MEMORY_UNIFIED, .address = address_of(to), .pitch = to_pitch},
        .bytes = bytes,
        .runs = runs,
    };
    return driver.cuMemcpy2DAsync_v2((const struct CUDA_MEMCPY2D_st *)&request, stream);
}

static cuda_error fill(void *to, int byte, size_t bytes, cuda_stream stream) {
    return driver.cuMemsetD8Async(address_of(to), (unsigned char)byte, bytes, stream);
}

static cuda_error launch(cuda_kernel kernel, unsigned blocks, unsigned threads, void **parameters,
                         size_t shared_bytes, cuda_stream stream) {
    return driver.cuLaunchKernel(kernel, blocks, 1, 1, threads, 1, 1, (unsigned)shared_bytes,
                                 stream, parameters, NULL);
}

const struct cuda_api cuda_driver = {
    .toolkit_version = MILU_CUDA_VERSION,
    .architectures = MILU_CUDA_ARCHITECTURES,
    .capability_min = MILU_CUDA_OLDEST,
    .error_text = error_text,
    .driver_version = driver_version,
    .count = count,
    .describe = describe,
    .identify = identify,
    .bus_address = bus_address,
    .select = select_card,
    .context_get = context_get,
    .context_set = context_set,
    .peer_enable = peer_enable,
    .memory_info = memory_info,
    .allocate = allocate,
    .release = release,
    .allocate_pinned = allocate_pinned,
    .release_pinned = release_pinned,
    .pin = pin,
    .unpin = unpin,
    .stream_create = stream_create,
    .stream_destroy = stream_destroy,
    .stream_synchronize = stream_synchronize,
    .stream_wait_event = stream_wait_event,
    .event_create = event_create,
    .event_destroy = event_destroy,
    .event_record = event_record,
    .event_synchronize = event_synchronize,
    .kernel_load = kernel_load,
    .kernel_allow_shared = kernel_allow_shared,
    .kernel_resident_blocks = kernel_resident_blocks,
    .copy = copy,
    .copy_strided = copy_strided,
    .fill = fill,
    .launch = launch,
};
