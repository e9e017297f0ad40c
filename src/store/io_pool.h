/* Threads that move data while the caller computes. */
#ifndef MILU_STORE_IO_POOL_H
#define MILU_STORE_IO_POOL_H

#include "base/context.h"
#include "base/os/thread.h"

/* Lane 0 is the calling thread's. */
enum { IO_CHANNELS = 5 };

/* What one thread needs for its transfers. */
struct io_channel {
    uint64_t *buffer;
    uint64_t bytes, moved;

    int error; /* an errno; EBADMSG for damage */
    const char *doing;
    uint64_t file;
};

/* Steps that each read, compute and write, in two buffers: while step s is computed in buffer
 * s % 2, the other is emptied of step s - 1 and filled for step s + 1. The transfers of a step are
 * `items` independent parts. Each is flushed before it is fetched, so the two may share memory. */
struct pipeline {
    uint64_t steps, items;
    void (*fetch)(void *self, struct io_channel *channel, uint64_t step, uint64_t item);
    milu_status (*compute)(void *self, uint64_t step);
    void (*flush)(void *self, struct io_channel *channel, uint64_t step, uint64_t item);
    void *self;
};

struct io_thread {
    struct io_pool *io_pool;
    struct io_channel *channel;
    struct thread thread;
};

struct io_pool {
    struct context *context;
    struct io_channel channels[IO_CHANNELS];
    struct io_thread threads[IO_CHANNELS - 1];
    int started; /* of those */
    struct mutex lock, patch_lock;
    struct condition wake, idle;

    const struct pipeline *pipeline;
    uint64_t turn, next, items, unfinished;
    bool stopping;
};

uint64_t io_pool_bytes(const struct context *context, uint64_t transfer_bytes);

/* The movers must be zeroed, and need io_pool_stop even after a failure. */
milu_status io_pool_start(struct io_pool *io_pool, struct context *context,
                          uint64_t transfer_bytes);
void io_pool_stop(struct io_pool *io_pool);

/* Stops early when a channel fails or the context is cancelled, which is the caller's to find out.
 */
milu_status io_pool_run(struct io_pool *io_pool, const struct pipeline *pipeline);

#endif
