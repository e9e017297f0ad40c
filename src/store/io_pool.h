/* Threads that read and write files while the caller computes. */
#ifndef MILU_STORE_IO_POOL_H
#define MILU_STORE_IO_POOL_H

#include "base/folders.h"
#include "base/os/thread.h"
#include "store/traffic.h"

/* One channel for each thread that transfers. Channel 0 is the caller's. */
enum { IO_CHANNELS = 1 + 2 * FOLDERS_MAX };

/* A thread's aligned buffer, its count of bytes moved, and its latest failure. */
struct io_channel {
    uint64_t *buffer;
    uint64_t bytes;
    struct traffic moved;

    int error; /* an errno; EBADMSG for damage */
    const char *doing;
    uint64_t file;
    unsigned folder;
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
    int count; /* of those that are in use */
    struct io_thread threads[IO_CHANNELS - 1];
    int started; /* of those */
    struct mutex lock;
    struct mutex patch_lock; /* held while part of a page is read, changed and written back */
    struct condition wake, idle;

    const struct pipeline *pipeline;
    uint64_t turn, next, items, unfinished;
    bool stopping;
};

/* How many channels keep the drives of so many folders busy. */
int io_channels_for(const struct context *context, unsigned folders);

uint64_t io_pool_bytes(int channels, uint64_t transfer_bytes);

/* Needs io_pool_stop even after a failure. That also takes a zeroed pool that never started. */
milu_status io_pool_start(struct io_pool *io_pool, struct context *context, int channels,
                          uint64_t transfer_bytes);
void io_pool_stop(struct io_pool *io_pool);

/* Stops early, with MILU_OK, if a channel fails or the context is cancelled: see store_poll. */
milu_status io_pool_run(struct io_pool *io_pool, const struct pipeline *pipeline);

#endif
