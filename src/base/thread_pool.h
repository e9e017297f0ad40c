/* Helper threads that join the calling thread in parallel regions.
 *
 * The caller never waits for a helper to arrive, only for those that have arrived to finish. So a
 * helper that has lost its core to another program, or that the system refused to start, holds up
 * nothing: the others do its share. */
#ifndef MILU_BASE_THREAD_POOL_H
#define MILU_BASE_THREAD_POOL_H

#include <stdatomic.h>

#include "base/context.h"
#include "base/os/fork.h"
#include "base/os/thread.h"

/* What each thread of a region runs. Thread 0 is the caller, and may be the only one, so each takes
 * work from a shared queue until none is left. No two threads have the same number, but a helper
 * may come back a second time.
 *
 * It should not call malloc: the C library would reserve 64 MiB of address space for that thread,
 * which no plan counts. */
typedef void region_function(void *work, int thread);

/* Whether a thread has lately had to share its core, which decides how it waits. */
struct waiter {
    double shared_until; /* on clock_seconds; until then it sleeps as soon as it has to wait */
};

/* A zeroed pool is ready for use, and has no helpers yet. The members are thread_pool.c's. */
struct thread_pool {
    atomic_bool busy;       /* some thread is the caller of a region */
    struct helper *helpers; /* a list, the newest first */
    int helper_count;
    bool refused; /* the latest attempt to start a helper failed */
    struct fork_mark started;
    struct waiter caller;

    /* The region. These change only while the gate is shut and no helper is inside. */
    region_function *function;
    void *work;
    int threads;

    atomic_uint region; /* counts regions, and the order to stop */
    atomic_uint gate;   /* the helpers inside, and a flag while more may enter */
    atomic_bool stopping;

    struct mutex lock;
    struct sleepers {
        atomic_int count;
        struct condition wake;
    } idle, finishing; /* helpers between regions, and the caller at the end of one */
};

/* Runs a region on up to `threads` threads of the context's pool, starting those that it lacks. */
void thread_pool_run(const struct context *context, int threads, region_function *function,
                     void *work);

/* The context's thread count, or fewer if the system refused to start that many. */
int thread_pool_granted(const struct context *context);

/* Ends the helpers and waits for them. The pool stays usable. */
void thread_pool_clear(struct thread_pool *pool);

#endif
