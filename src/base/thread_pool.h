/* Helper threads that join the calling thread in parallel regions.
 *
 * A region spreads down a tree: the caller offers it to a few helpers, and each of those to a few
 * more. Every offer has a cache line of its own, so hundreds of threads never contend for one word,
 * and a region of few threads does not wake the rest.
 *
 * A thread never waits for a helper to arrive, only for those that have arrived to finish. So a
 * helper that has lost its core to another program, or that the system refused to start, holds up
 * nothing: the others do its share. */
#ifndef MILU_BASE_THREAD_POOL_H
#define MILU_BASE_THREAD_POOL_H

#include <stdatomic.h>

#include "base/context.h"
#include "base/os/fork.h"
#include "base/os/thread.h"

/* What each thread of a region runs. Thread 0 is the caller, and may be the only one, so each takes
 * work from a shared queue until none is left. No two threads have the same number.
 *
 * It should not call malloc: the C library would reserve 64 MiB of address space for that thread,
 * which no plan counts. */
typedef void region_function(void *work, int thread);

/* Whether a thread has lately had to share its core, which decides how it waits. */
struct waiter {
    double shared_until; /* on clock_seconds; until then it sleeps as soon as it has to wait */
};

/* Work for helpers that have no region. A call takes some microseconds, since a region has to wait
 * for it, and returns false if none is left. Only helpers 0 to `helpers` - 1 make calls. */
struct idle_work {
    bool (*function)(void *work, int helper);
    void *work;
    int helpers;
};

/* More helpers than this would queue for the counters that they share, and be late for regions. */
enum { IDLE_HELPERS_MAX = 32 };

/* A zeroed pool is ready for use, and has no helpers yet. The members are thread_pool.c's. */
struct thread_pool {
    atomic_bool busy;        /* some thread is the caller of a region */
    struct helper **helpers; /* by number, less 1 */
    int helper_count;
    bool refused; /* the latest attempt to start a helper failed */
    struct fork_mark started;
    struct waiter caller;
    atomic_bool stopping;

    const struct idle_work *_Atomic idle_owner; /* from its start to its stop */
    const struct idle_work *_Atomic idle;       /* the same, while some is left */
    atomic_int idlers;                          /* helpers that may be at it */
};

/* A waiting helper polls for this long before it sleeps. */
#define THREAD_POOL_POLL_SECONDS 2e-3

/* The threads of a region, or of one branch of its tree. The first offers it to the others. */
struct thread_span {
    int first, count;
};

static inline int thread_span_branches(struct thread_span span) {
    enum { BRANCHES_MAX = 16 };
    return span.count - 1 < BRANCHES_MAX ? span.count - 1 : BRANCHES_MAX;
}

static inline struct thread_span thread_span_branch(struct thread_span span, int branch) {
    int branches = thread_span_branches(span), others = span.count - 1;
    int skipped = others * branch / branches;
    return (struct thread_span){span.first + 1 + skipped,
                                others * (branch + 1) / branches - skipped};
}

/* Runs a region on up to `threads` threads of the context's pool, starting those that it lacks.
 * Within another region of that pool, the caller has only its own team to help it. */
void thread_pool_run(const struct context *context, int threads, region_function *function,
                     void *work);

/* The same, but each of the region's threads leads a team of `team_threads`, itself included. */
void thread_pool_run_teams(const struct context *context, int teams, int team_threads,
                           region_function *function, void *work);

/* Helpers take it up as they leave their next region. A pool has one such work at a time, and
 * ignores another. */
void thread_pool_start_idle(const struct context *context, const struct idle_work *idle);

/* Returns once every call has ended. */
void thread_pool_stop_idle(const struct context *context, const struct idle_work *idle);

/* The context's thread count, or fewer if the system refused to start that many. */
int thread_pool_granted(const struct context *context);

/* Ends the helpers and waits for them. The pool stays usable. */
void thread_pool_clear(struct thread_pool *pool);

#endif
