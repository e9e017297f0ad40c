#include "base/thread_pool.h"

#include <stdlib.h>

#include "base/os/clock.h"

/* Every atomic here is sequentially consistent. A helper reads the region after it has passed the
 * gate, and the caller reads the results after the last has left it, so the gate orders all plain
 * memory on any CPU. */
enum { GATE_OPEN = 1 << 30 };

/* Waking from sleep takes as long as a small region, so a waiting thread first polls, and yields
 * its core between polls. A yield that returns late means that another thread wants the core.
 * Polling would then steal its time, so for shared_seconds the waiter sleeps at once. */
static const double poll_seconds = 2e-3, late_seconds = 5e-4, shared_seconds = 0.1;

struct helper {
    struct thread_pool *pool;
    struct helper *next;
    struct thread thread;
    int number;      /* in a region, from 1 */
    unsigned region; /* the last that it has seen */
    struct waiter waiter;
};

/* For contexts that have no pool of their own. Its helpers end with the process. */
static struct thread_pool process_pool;

static struct thread_pool *pool_of(const struct context *context) {
    return context->pool ? context->pool : &process_pool;
}

static bool poll_for_change(struct waiter *waiter, const atomic_uint *word, unsigned old) {
    double now = clock_seconds(), deadline = now + poll_seconds;
    while (*word == old && now < deadline && now >= waiter->shared_until) {
        double before = now;
        thread_yield();
        now = clock_seconds();
        if (now - before > late_seconds)
            waiter->shared_until = now + shared_seconds;
    }
    return *word != old;
}

/* A sleeper counts itself and then reads the word. A waker changes the word and then reads the
 * count. All four are sequentially consistent, so at least one of the two sees the other. */
static void await_change(struct thread_pool *pool, struct sleepers *sleepers, struct waiter *waiter,
                         const atomic_uint *word, unsigned old) {
    if (poll_for_change(waiter, word, old))
        return;
    mutex_lock(&pool->lock);
    sleepers->count++;
    while (*word == old)
        condition_wait(&sleepers->wake, &pool->lock);
    sleepers->count--;
    mutex_unlock(&pool->lock);
}

static void wake(struct thread_pool *pool, struct sleepers *sleepers) {
    if (sleepers->count == 0)
        return;
    mutex_lock(&pool->lock); /* after which every counted sleeper is really asleep */
    mutex_unlock(&pool->lock);
    condition_wake(&sleepers->wake);
}

static bool enter(struct thread_pool *pool) {
    for (unsigned gate = pool->gate; gate & GATE_OPEN;)
        if (atomic_compare_exchange_weak(&pool->gate, &gate, gate + 1))
            return true;
    return false;
}

static void leave(struct thread_pool *pool) {
    if (--pool->gate == 0)
        wake(pool, &pool->finishing);
}

static void *help(void *self) {
    struct helper *helper = self;
    struct thread_pool *pool = helper->pool;
    for (;;) {
        await_change(pool, &pool->idle, &helper->waiter, &pool->region, helper->region);
        helper->region = pool->region;
        if (pool->stopping)
            return NULL;
        if (!enter(pool))
            continue;
        if (helper->number < pool->threads)
            pool->function(pool->work, helper->number);
        leave(pool);
    }
}

/* A child of fork has the list of its parent's helpers, but not the threads. */
static void forget_helpers(struct thread_pool *pool) {
    for (struct helper *helper = pool->helpers, *next; helper; helper = next) {
        next = helper->next;
        free(helper);
    }
    *pool = (struct thread_pool){0};
}

static bool add_helper(struct thread_pool *pool) {
    struct helper *helper = malloc(sizeof *helper);
    if (!helper)
        return false;
    *helper = (struct helper){.pool = pool,
                              .next = pool->helpers,
                              .number = pool->helper_count + 1,
                              .region = pool->region};
    if (thread_try_start(&helper->thread, THREAD_STACK_SMALL, help, helper) != 0) {
        free(helper);
        return false;
    }
    pool->helpers = helper;
    pool->helper_count++;
    return true;
}

static void grow(struct thread_pool *pool, int helpers) {
    if (pool->helper_count == 0)
        fork_mark_set(&pool->started);
    while (pool->helper_count < helpers && add_helper(pool))
        continue;
    pool->refused = pool->helper_count < helpers;
}

static void lead(struct thread_pool *pool, int threads, region_function *function, void *work) {
    if (pool->helper_count < threads - 1)
        grow(pool, threads - 1);
    pool->function = function;
    pool->work = work;
    pool->threads = threads;
    pool->gate = GATE_OPEN;
    pool->region++;
    wake(pool, &pool->idle);

    function(work, 0);

    pool->gate -= GATE_OPEN;
    for (unsigned inside; (inside = atomic_load(&pool->gate));)
        await_change(pool, &pool->finishing, &pool->caller, &pool->gate, inside);
}

void thread_pool_run(const struct context *context, int threads, region_function *function,
                     void *work) {
    struct thread_pool *pool = pool_of(context);
    if (fork_mark_is_inherited(&pool->started))
        forget_helpers(pool);
    if (threads <= 1 || atomic_exchange(&pool->busy, true)) {
        function(work, 0);
        return;
    }
    lead(pool, threads, function, work);
    pool->busy = false;
}

int thread_pool_granted(const struct context *context) {
    const struct thread_pool *pool = pool_of(context);
    bool fewer = pool->refused && pool->helper_count + 1 < context->threads;
    return fewer ? pool->helper_count + 1 : context->threads;
}

void thread_pool_clear(struct thread_pool *pool) {
    if (!fork_mark_is_inherited(&pool->started)) {
        pool->stopping = true;
        pool->region++;
        wake(pool, &pool->idle);
        for (const struct helper *helper = pool->helpers; helper; helper = helper->next)
            thread_join(&helper->thread);
    }
    forget_helpers(pool);
}
