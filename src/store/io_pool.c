#include "store/io_pool.h"

#include "base/os/mapping.h"
#include "base/word.h"

enum { STACK_TOUCHED_BYTES = 32 << 10, HASHING_THREADS_MAX = 4 };

/* Each drive has two I/O threads, so that a read and a write can be under way at once. They also
 * copy and hash, so a run with more threads has a few more. */
int io_channels_for(const struct context *context, unsigned folders) {
    uint64_t for_drives = 2 * word_max(1, folders);
    return 1 + (int)word_max(for_drives, word_min(HASHING_THREADS_MAX, (uint64_t)context->threads));
}

uint64_t io_pool_bytes(int channels, uint64_t transfer_bytes) {
    return (uint64_t)channels * (transfer_bytes + STACK_TOUCHED_BYTES);
}

/* Takes items until none is left. The lock is held on entry and on return. */
static void serve(struct io_pool *io_pool, struct io_channel *channel) {
    while (io_pool->next < io_pool->items) {
        const struct pipeline *pipeline = io_pool->pipeline;
        uint64_t turn = io_pool->turn;
        uint64_t item = io_pool->next++;
        mutex_unlock(&io_pool->lock);
        if (turn >= 2 && !context_cancelled(io_pool->context))
            pipeline->flush(pipeline->self, channel, turn - 2, item);
        if (turn < pipeline->steps && !context_cancelled(io_pool->context))
            pipeline->fetch(pipeline->self, channel, turn, item);
        mutex_lock(&io_pool->lock);
        if (--io_pool->unfinished == 0)
            condition_wake(&io_pool->idle);
    }
}

static void *work(void *self) {
    struct io_thread *io_thread = self;
    struct io_pool *io_pool = io_thread->io_pool;
    mutex_lock(&io_pool->lock);
    for (serve(io_pool, io_thread->channel); !io_pool->stopping; serve(io_pool, io_thread->channel))
        condition_wait(&io_pool->wake, &io_pool->lock);
    mutex_unlock(&io_pool->lock);
    return NULL;
}

milu_status io_pool_start(struct io_pool *io_pool, struct context *context, int channels,
                          uint64_t transfer_bytes) {
    *io_pool = (struct io_pool){.context = context, .count = channels};
    for (struct io_channel *channel = io_pool->channels; channel < io_pool->channels + channels;
         channel++) {
        TRY(host_map(context, (void **)&channel->buffer, transfer_bytes));
        channel->bytes = transfer_bytes;
    }
    /* The caller serves too, so the transfers get done however few of these start. */
    for (; io_pool->started < channels - 1; io_pool->started++) {
        struct io_thread *io_thread = &io_pool->threads[io_pool->started];
        *io_thread = (struct io_thread){.io_pool = io_pool,
                                        .channel = &io_pool->channels[1 + io_pool->started]};
        if (thread_try_start(&io_thread->thread, THREAD_STACK_SMALL, work, io_thread) != 0)
            break;
    }
    return MILU_OK;
}

void io_pool_stop(struct io_pool *io_pool) {
    if (!io_pool->context)
        return;
    mutex_lock(&io_pool->lock);
    io_pool->stopping = true;
    condition_wake(&io_pool->wake);
    mutex_unlock(&io_pool->lock);
    for (int i = 0; i < io_pool->started; i++)
        thread_join(&io_pool->threads[i].thread);
    for (int i = 0; i < io_pool->count; i++)
        host_unmap(io_pool->channels[i].buffer, io_pool->channels[i].bytes);
}

static bool healthy(const struct io_pool *io_pool) {
    for (int i = 0; i < io_pool->count; i++)
        if (io_pool->channels[i].error)
            return false;
    return !context_cancelled(io_pool->context);
}

milu_status io_pool_run(struct io_pool *io_pool, const struct pipeline *pipeline) {
    milu_status status = MILU_OK;
    for (uint64_t turn = 0; turn < pipeline->steps + 2 && status == MILU_OK && healthy(io_pool);
         turn++) {
        mutex_lock(&io_pool->lock);
        io_pool->pipeline = pipeline;
        io_pool->turn = turn;
        io_pool->next = 0;
        io_pool->unfinished = io_pool->items = pipeline->items;
        mutex_unlock(&io_pool->lock);
        condition_wake(&io_pool->wake);

        if (turn >= 1 && turn <= pipeline->steps)
            status = pipeline->compute(pipeline->self, turn - 1);

        mutex_lock(&io_pool->lock);
        serve(io_pool, &io_pool->channels[0]);
        while (io_pool->unfinished)
            condition_wait(&io_pool->idle, &io_pool->lock);
        mutex_unlock(&io_pool->lock);
    }
    return status;
}
