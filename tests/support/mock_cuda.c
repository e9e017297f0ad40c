#include "support/mock_cuda.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct mock_cuda mock_cuda;

static cuda_error answer(void) {
    int call = __atomic_add_fetch(&mock_cuda.calls, 1, __ATOMIC_RELAXED);
    return call == mock_cuda.failing ? mock_cuda.error : CUDA_OK;
}

static const char *error_text(cuda_error error) {
    (void)error;
    return "a mock error";
}

static cuda_error driver_version(int *version) {
    *version = mock_cuda.driver;
    return answer();
}

static cuda_error count(int *cards) {
    *cards = mock_cuda.cards;
    return answer();
}

static cuda_error describe(struct card *card, int index) {
    snprintf(card->name, sizeof card->name, "mock %d", index);
    card->major = 9;
    card->multiprocessors = 132;
    card->block_max = 1024;
    card->grid_max = INT32_MAX;
    card->double_ratio = 2;
    card->shared_bytes = 64 << 10;
    return answer();
}

static cuda_error identify(struct card_uuid *uuid, int index) {
    *uuid = (struct card_uuid){.bytes[15] = (unsigned char)index};
    return answer();
}

static cuda_error bus_address(char *text, int size, int index) {
    snprintf(text, (size_t)size, "mock %d", index);
    return answer();
}

static cuda_error context_set(cuda_context context) {
    __atomic_store_n(&mock_cuda.current, context, __ATOMIC_RELAXED);
    return CUDA_OK;
}

static cuda_error context_get(cuda_context *context) {
    *context = __atomic_load_n(&mock_cuda.current, __ATOMIC_RELAXED);
    return CUDA_OK;
}

static cuda_error select_card(int index) {
    static char contexts[DEVICE_WORKERS_MAX];
    context_set((cuda_context)&contexts[index]);
    return answer();
}

static cuda_error memory_info(size_t *free_bytes, size_t *total_bytes) {
    *free_bytes = *total_bytes = (size_t)1000 << 20;
    return answer();
}

static cuda_error allocate(void **memory, size_t bytes) {
    cuda_error error = answer();
    if (error == CUDA_OK) {
        *memory = malloc(bytes);
        __atomic_add_fetch(&mock_cuda.held, 1, __ATOMIC_RELAXED);
    }
    return error;
}

static cuda_error release(void *memory) {
    __atomic_sub_fetch(&mock_cuda.held, memory != NULL, __ATOMIC_RELAXED);
    free(memory);
    return CUDA_OK;
}

static cuda_error pin(void *memory, size_t bytes) {
    (void)memory, (void)bytes;
    cuda_error error = answer();
    __atomic_add_fetch(&mock_cuda.held, error == CUDA_OK, __ATOMIC_RELAXED);
    return error;
}

static cuda_error unpin(void *memory) {
    (void)memory;
    __atomic_sub_fetch(&mock_cuda.held, 1, __ATOMIC_RELAXED);
    return CUDA_OK;
}

static cuda_error stream_create(cuda_stream *stream) {
    void *handle = NULL;
    cuda_error error = allocate(&handle, 1);
    *stream = handle;
    return error;
}

static cuda_error event_create(cuda_event *event) {
    void *handle = NULL;
    cuda_error error = allocate(&handle, 1);
    *event = handle;
    return error;
}

static cuda_error stream_destroy(cuda_stream stream) {
    return release(stream);
}

static cuda_error event_destroy(cuda_event event) {
    return release(event);
}

static cuda_error stream_synchronize(cuda_stream stream) {
    (void)stream;
    return answer();
}

static cuda_error event_synchronize(cuda_event event) {
    return event ? answer() : CUDA_NO_CARD;
}

static cuda_error stream_wait_event(cuda_stream stream, cuda_event event) {
    (void)stream;
    return event_synchronize(event);
}

static cuda_error event_record(cuda_event event, cuda_stream stream) {
    return stream_wait_event(stream, event);
}

static cuda_error kernel_load(cuda_kernel *kernel, struct cuda_image *image, const char *name) {
    (void)name;
    *kernel = (cuda_kernel)image;
    return answer();
}

static cuda_error kernel_allow_shared(cuda_kernel kernel, int bytes) {
    (void)kernel, (void)bytes;
    return answer();
}

static cuda_error kernel_resident_blocks(int *blocks, cuda_kernel kernel, int threads) {
    (void)kernel;
    *blocks = 2048 / threads;
    return answer();
}

static cuda_error peer_enable(int index) {
    (void)index;
    return stream_synchronize(NULL);
}

static cuda_error copy(void *to, const void *from, size_t bytes, cuda_stream stream) {
    memcpy(to, from, bytes);
    return stream_synchronize(stream);
}

static cuda_error copy_strided(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                               size_t bytes, size_t runs, cuda_stream stream) {
    for (size_t run = 0; run < runs; run++)
        memcpy((char *)to + run * to_pitch, (const char *)from + run * from_pitch, bytes);
    return stream_synchronize(stream);
}

static cuda_error fill(void *to, int byte, size_t bytes, cuda_stream stream) {
    memset(to, byte, bytes);
    return stream_synchronize(stream);
}

static cuda_error launch(cuda_kernel kernel, unsigned blocks, unsigned threads, void **parameters,
                         size_t shared_bytes, cuda_stream stream) {
    (void)kernel, (void)blocks, (void)threads, (void)parameters, (void)shared_bytes;
    return stream_synchronize(stream);
}

void mock_cuda_install(void) {
    mock_cuda = (struct mock_cuda){.driver = 13000, .cards = 1};
    mock_cuda.api = (struct cuda_api){
        .toolkit_version = 13000,
        .architectures = "sm_75 sm_90",
        .capability_min = 75,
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
        .allocate_pinned = allocate,
        .release_pinned = release,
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
    cuda_api = &mock_cuda.api;
}
