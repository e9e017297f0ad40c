/* mul/gpu/queue.h on two CUDA streams: one for the work, and one for digits on their way out. */
#include <stdlib.h>

#include "base/cuda/api.h"
#include "engine/gpu/cuda/cuda.h"
#include "engine/gpu/cuda/kernels.h"
#include "engine/gpu/kernel/kernel.h"

struct cuda_queue {
    struct queue queue;
    struct context *context;
    int card;
    uint64_t slot_bytes;
    cuda_stream work, out;
    cuda_event mark, filled[QUEUE_SLOTS];
};

static struct cuda_queue *cuda_of(struct queue *queue) {
    return (struct cuda_queue *)queue;
}

/* A failure of queued work shows in whichever call comes next. */
static milu_status check(struct queue *queue, cuda_error error) {
    return cuda_check(cuda_of(queue)->context, error, "computing digits");
}

/* Ignores errors: by now the digits have been checked, or the run has failed. */
static void release(struct cuda_queue *cuda) {
    struct queue *queue = &cuda->queue;
    card_select(&(struct context){0}, cuda->card); /* a kept engine may be closed on any thread */
    cuda_stream streams[] = {cuda->work, cuda->out};
    for (unsigned i = 0; i < 2 && streams[i]; i++) {
        cuda_api->stream_synchronize(streams[i]);
        cuda_api->stream_destroy(streams[i]);
    }
    for (unsigned i = 0; i < QUEUE_SLOTS && cuda->filled[i]; i++)
        cuda_api->event_destroy(cuda->filled[i]);
    if (cuda->mark)
        cuda_api->event_destroy(cuda->mark);
    if (queue->slots)
        cuda_api->release_pinned(queue->slots);
    if (queue->memory)
        cuda_api->release(queue->memory);
}

static void cuda_close(struct queue *queue) {
    if (!card_driver_is_inherited())
        release(cuda_of(queue));
    free(cuda_of(queue));
}

/* Allowing shared memory also loads each kernel, which would otherwise happen in mid-run. */
static milu_status prepare(struct cuda_queue *cuda, uint64_t card_bytes) {
    struct queue *queue = &cuda->queue;
    struct context *context = cuda->context;
    const char *doing = "setting up the run";
    for (unsigned kernel = 0; kernel < KERNELS; kernel++)
        TRY(cuda_check(context,
                       cuda_api->kernel_allow_shared(CUDA_KERNEL(cuda_kernel(kernel)),
                                                     (int)queue->shared_bytes),
                       doing));
    TRY(cuda_check(context, cuda_api->stream_create(&cuda->work), doing));
    TRY(cuda_check(context, cuda_api->stream_create(&cuda->out), doing));
    for (unsigned i = 0; i <= QUEUE_SLOTS; i++) {
        cuda_event *event = i < QUEUE_SLOTS ? &cuda->filled[i] : &cuda->mark;
        TRY(cuda_check(context, cuda_api->event_create(event), doing));
    }
    TRY(cuda_check(context, cuda_api->allocate((void **)&queue->memory, card_bytes), doing));
    return cuda_check(
        context, cuda_api->allocate_pinned((void **)&queue->slots, QUEUE_SLOTS * cuda->slot_bytes),
        "pinning host memory");
}

static milu_status cuda_open(struct queue **queue, struct context *context, uint64_t card_bytes,
                             uint64_t slot_bytes) {
    struct card card;
    struct device_choice workers;
    TRY(card_workers(context, &workers));
    TRY(card_open(context, &card, workers.index[0]));
    struct cuda_queue *cuda = calloc(1, sizeof *cuda);
    if (!cuda)
        return context_fail(context, MILU_NO_MEMORY, "out of memory; close other programs");
    cuda->context = context;
    cuda->card = card.index;
    cuda->slot_bytes = slot_bytes;
    cuda->queue.shared_bytes = card.shared_bytes;
    milu_status status = prepare(cuda, card_bytes);
    if (status == MILU_OK)
        *queue = &cuda->queue;
    else
        cuda_close(&cuda->queue);
    return status;
}

static milu_status cuda_launch(struct queue *queue, struct launch launch,
                               const union kernel_arguments *arguments) {
    void *parameters[] = {(void *)arguments};
    return check(queue, cuda_api->launch(CUDA_KERNEL(cuda_kernel(launch.kernel)),
                                         (unsigned)launch.blocks, KERNEL_THREADS(launch.kernel),
                                         parameters, launch.shared_bytes, cuda_of(queue)->work));
}

static milu_status cuda_copy(struct queue *queue, void *to, const void *from, uint64_t bytes) {
    return check(queue, cuda_api->copy(to, from, bytes, cuda_of(queue)->work));
}

static milu_status cuda_wait(struct queue *queue) {
    return check(queue, cuda_api->stream_synchronize(cuda_of(queue)->work));
}

static milu_status cuda_mark(struct queue *queue) {
    struct cuda_queue *cuda = cuda_of(queue);
    TRY(check(queue, cuda_api->event_record(cuda->mark, cuda->work)));
    return check(queue, cuda_api->stream_wait_event(cuda->out, cuda->mark));
}

static milu_status cuda_fetch(struct queue *queue, unsigned slot, const void *from,
                              uint64_t bytes) {
    struct cuda_queue *cuda = cuda_of(queue);
    TRY(check(queue,
              cuda_api->copy(queue->slots + slot * cuda->slot_bytes, from, bytes, cuda->out)));
    return check(queue, cuda_api->event_record(cuda->filled[slot], cuda->out));
}

static milu_status cuda_fetched(struct queue *queue, unsigned slot) {
    return check(queue, cuda_api->event_synchronize(cuda_of(queue)->filled[slot]));
}

const struct queue_table cuda_queue_table = {
    .open = cuda_open,
    .close = cuda_close,
    .launch = cuda_launch,
    .copy = cuda_copy,
    .wait = cuda_wait,
    .mark = cuda_mark,
    .fetch = cuda_fetch,
    .fetched = cuda_fetched,
};
