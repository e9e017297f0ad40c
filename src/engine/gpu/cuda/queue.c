/* mul/gpu/queue.h on three CUDA streams: one for the work, and one for each direction of the bus.
 */
#include <stdio.h>
#include <stdlib.h>

#include "base/cuda/api.h"
#include "engine/gpu/cuda/cuda.h"
#include "engine/gpu/cuda/kernels.h"

struct cuda_queue {
    struct queue queue;
    struct context *context;
    int card;
    cuda_kernel kernels[KERNELS];
    cuda_stream work, bus[2]; /* by enum bus_direction */
    cuda_event mark, signals[QUEUE_SIGNALS];
};

static struct cuda_queue *cuda_of(struct queue *queue) {
    return (struct cuda_queue *)queue;
}

/* A failure of queued work shows in whichever call comes next. */
static milu_status check(struct queue *queue, cuda_error error) {
    return cuda_check(cuda_of(queue)->context, error, "computing digits");
}

/* A kept engine may be closed on any thread, which has no card selected. */
static void select_for_closing(const struct cuda_queue *cuda) {
    card_select(&(struct context){0}, cuda->card);
}

/* Ignores errors: by now the digits have been checked, or the run has failed. */
static void release(struct cuda_queue *cuda) {
    struct queue *queue = &cuda->queue;
    select_for_closing(cuda);
    cuda_stream streams[] = {cuda->work, cuda->bus[BUS_TO_CARD], cuda->bus[BUS_TO_HOST]};
    for (unsigned i = 0; i < 3 && streams[i]; i++) {
        cuda_api->stream_synchronize(streams[i]);
        cuda_api->stream_destroy(streams[i]);
    }
    for (unsigned i = 0; i < QUEUE_SIGNALS && cuda->signals[i]; i++)
        cuda_api->event_destroy(cuda->signals[i]);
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

static milu_status prepare(struct cuda_queue *cuda, uint64_t card_bytes, uint64_t slot_bytes) {
    struct queue *queue = &cuda->queue;
    struct context *context = cuda->context;
    const char *doing = "setting up the run";
    for (unsigned i = 0; i < KERNELS; i++) {
        char name[sizeof ENGINE_KERNEL_NAME + 8];
        snprintf(name, sizeof name, ENGINE_KERNEL_NAME, i);
        TRY(cuda_load(context, &cuda->kernels[i], &engine_image, name));
        TRY(cuda_check(context,
                       cuda_api->kernel_allow_shared(cuda->kernels[i], (int)queue->shared_bytes),
                       doing));
    }
    TRY(cuda_check(context, cuda_api->stream_create(&cuda->work), doing));
    for (unsigned i = 0; i < 2; i++)
        TRY(cuda_check(context, cuda_api->stream_create(&cuda->bus[i]), doing));
    for (unsigned i = 0; i <= QUEUE_SIGNALS; i++) {
        cuda_event *event = i < QUEUE_SIGNALS ? &cuda->signals[i] : &cuda->mark;
        TRY(cuda_check(context, cuda_api->event_create(event), doing));
    }
    TRY(cuda_check(context, cuda_api->allocate((void **)&queue->memory, card_bytes), doing));
    return cuda_check(context,
                      cuda_api->allocate_pinned((void **)&queue->slots, QUEUE_SLOTS * slot_bytes),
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
    cuda->queue.shared_bytes = card.shared_bytes;
    milu_status status = prepare(cuda, card_bytes, slot_bytes);
    if (status == MILU_OK)
        *queue = &cuda->queue;
    else
        cuda_close(&cuda->queue);
    return status;
}

static milu_status cuda_launch(struct queue *queue, struct launch launch,
                               const union kernel_arguments *arguments) {
    void *parameters[] = {(void *)arguments};
    return check(queue, cuda_api->launch(cuda_of(queue)->kernels[launch.kernel],
                                         (unsigned)launch.blocks, KERNEL_THREADS(launch.kernel),
                                         parameters, launch.shared_bytes, cuda_of(queue)->work));
}

/* CUDA limits a pitch to the card's memPitch, which is 2^31 - 1 on every card that milu runs on.
 * Within a card, the driver may also refuse a pitch that it did not choose itself. */
static milu_status cuda_copy(struct queue *queue, struct strided_copy copy) {
    cuda_stream stream = cuda_of(queue)->work;
    if (copy.runs > 1 && word_max(copy.to_pitch, copy.from_pitch) <= INT32_MAX) {
        cuda_error error = cuda_api->copy_strided(copy.to, copy.to_pitch, copy.from,
                                                  copy.from_pitch, copy.bytes, copy.runs, stream);
        if (error != CUDA_INVALID_VALUE)
            return check(queue, error);
    }
    for (uint64_t i = 0; i < copy.runs; i++) {
        struct strided_copy run = strided_copy_run(copy, i);
        TRY(check(queue, cuda_api->copy(run.to, run.from, run.bytes, stream)));
    }
    return MILU_OK;
}

static milu_status cuda_wait(struct queue *queue) {
    return check(queue, cuda_api->stream_synchronize(cuda_of(queue)->work));
}

static milu_status cuda_mark(struct queue *queue) {
    return check(queue, cuda_api->event_record(cuda_of(queue)->mark, cuda_of(queue)->work));
}

/* Waiting for an event that was never recorded does nothing, here and in cuda_transferred. */
static milu_status cuda_transfer(struct queue *queue, struct transfer transfer, unsigned signal) {
    struct cuda_queue *cuda = cuda_of(queue);
    cuda_stream stream = cuda->bus[transfer.direction];
    bool to_card = transfer.direction == BUS_TO_CARD;
    TRY(check(queue, cuda_api->stream_wait_event(stream, cuda->mark)));
    TRY(check(queue,
              cuda_api->copy(to_card ? transfer.card : transfer.host,
                             to_card ? transfer.host : transfer.card, transfer.bytes, stream)));
    return check(queue, cuda_api->event_record(cuda->signals[signal], stream));
}

static milu_status cuda_transferred(struct queue *queue, unsigned signal) {
    return check(queue, cuda_api->event_synchronize(cuda_of(queue)->signals[signal]));
}

static bool cuda_pin(struct queue *queue, void *memory, uint64_t bytes) {
    (void)queue;
    return cuda_api->pin(memory, bytes) == CUDA_OK;
}

/* A run that has failed may have left transfers under way. */
static void cuda_unpin(struct queue *queue, void *memory) {
    if (card_driver_is_inherited())
        return;
    select_for_closing(cuda_of(queue));
    for (unsigned i = 0; i < 2; i++)
        cuda_api->stream_synchronize(cuda_of(queue)->bus[i]);
    cuda_api->unpin(memory);
}

const struct queue_table cuda_queue_table = {
    .open = cuda_open,
    .close = cuda_close,
    .launch = cuda_launch,
    .copy = cuda_copy,
    .wait = cuda_wait,
    .mark = cuda_mark,
    .transfer = cuda_transfer,
    .transferred = cuda_transferred,
    .pin = cuda_pin,
    .unpin = cuda_unpin,
};
