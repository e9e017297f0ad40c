/* A thread that calls a function at once, and then at intervals until it is stopped. */
#ifndef MILU_BASE_TICKER_H
#define MILU_BASE_TICKER_H

#include "base/os/thread.h"

/* The caller sets the first four members, and zeroes the rest. */
struct ticker {
    void (*tick)(void *self);
    void *self;
    double seconds; /* between calls */
    enum thread_stack stack;

    struct thread thread;
    struct mutex lock;
    struct condition wake;
    bool started, stopping;
};

milu_status ticker_start(struct context *context, struct ticker *ticker);

/* Waits for a call that is under way. Takes a ticker that never started. */
void ticker_stop(struct ticker *ticker);

#endif
