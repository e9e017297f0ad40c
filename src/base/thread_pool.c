#include "base/thread_pool.h"

#include <stdlib.h>

#include "base/os/clock.h"

/* A helper's turn only counts up, and its remainder is one of these. The thread above it in the
 * tree moves it from IDLE to OFFERED, and on to IDLE if it takes the offer back. The helper moves
 * it from OFFERED to WORKING, and from there to IDLE.
 *
 * Every atomic here is sequentially consistent. A helper reads the region after it has accepted,
 * and the thread above reads the results once it is idle, so the turns order all plain memory on
 * any CPU. */
enum { IDLE, OFFERED, WORKING, STATES = 4 };

/* Waking from sleep takes as long as a small region, so a waiting thread first polls, and yields
 * its core between polls. A yield that returns late means that another thread wants the core.
 * Polling would then steal its time, so for shared_seconds the waiter sleeps at once. */
static const double late_seconds = 5e-4, shared_seconds = 0.1;

/* Some threads of a pool with consecutive numbers. The pool's caller is 0, and its helpers follow.
 */
struct team {
    struct thread_pool *pool;
    struct thread_span threads;
    struct waiter *waiter; /* of the first, which leads */
};

struct region {
    struct team team;
    int stride; /* from one of its threads to the next; those between are each one's own team */
    region_function *function;
    void *work;
};

/* It fills a cache line or more, so no two helpers' turns share one. */
struct helper {
    atomic_uint turn;
    atomic_int sleepers; /* of the helper and the thread above it */
    const struct region *region;
    struct thread_span span; /* the helper and those below it, as the region numbers them */

    struct thread_pool *pool;
    int index; /* in the pool's list */
    struct thread thread;
    struct waiter waiter;
    struct mutex lock;
    struct condition wake;
};

/* For contexts that have no pool of their own. Its helpers end with the process. */
static struct thread_pool process_pool;

static struct thread_pool *pool_of(const struct context *context) {
    return context->pool ? context->pool : &process_pool;
}

static bool poll_for_change(struct waiter *waiter, const atomic_uint *word, unsigned old) {
    double now = clock_seconds(), deadline = now + THREAD_POOL_POLL_SECONDS;
    while (*word == old && now < deadline && now >= waiter->shared_until) {
        double before = now;
        thread_yield();
        now = clock_seconds();
        if (now - before > late_seconds)
            waiter->shared_until = now + shared_seconds;
    }
    return *word != old;
}

/* A sleeper counts itself and then reads the turn. A waker changes the turn and then reads the
 * count. All four are sequentially consistent, so at least one of the two sees the other. */
static void await_turn(struct helper *helper, struct waiter *waiter, unsigned old) {
    if (poll_for_change(waiter, &helper->turn, old))
        return;
    mutex_lock(&helper->lock);
    helper->sleepers++;
    while (helper->turn == old)
        condition_wait(&helper->wake, &helper->lock);
    helper->sleepers--;
    mutex_unlock(&helper->lock);
}

static void advance_turn(struct helper *helper, unsigned steps) {
    helper->turn += steps;
    if (helper->sleepers == 0)
        return;
    mutex_lock(&helper->lock); /* after which every counted sleeper is really asleep */
    mutex_unlock(&helper->lock);
    condition_wake(&helper->wake);
}

static struct helper *helper_of(const struct region *region, int thread) {
    return region->team.pool->helpers[region->team.threads.first + thread * region->stride - 1];
}

static void offer(const struct region *region, struct thread_span span) {
    struct helper *helper = helper_of(region, span.first);
    helper->region = region;
    helper->span = span;
    advance_turn(helper, OFFERED - IDLE);
}

/* Takes back an offer, or waits for the helper that accepted it. */
static void recall(struct helper *helper, struct waiter *waiter) {
    unsigned turn = helper->turn;
    if (turn % STATES == OFFERED &&
        atomic_compare_exchange_strong(&helper->turn, &turn, turn + STATES - OFFERED))
        return;
    if (turn % STATES == WORKING)
        await_turn(helper, waiter, turn);
}

/* While a thread leads a team, its tag is that team. */
static void work_in(const struct region *region, int thread, struct waiter *waiter) {
    struct thread_span all = region->team.threads;
    int skipped = thread * region->stride, left = all.count - skipped;
    struct team own = {region->team.pool,
                       {all.first + skipped, left < region->stride ? left : region->stride},
                       waiter};
    if (own.threads.count > 1)
        thread_set_tag(&own);
    region->function(region->work, thread);
    if (own.threads.count > 1)
        thread_set_tag(NULL);
}

static void spread(const struct region *region, struct thread_span span, struct waiter *waiter) {
    int branches = thread_span_branches(span);
    for (int branch = 0; branch < branches; branch++)
        offer(region, thread_span_branch(span, branch));
    work_in(region, span.first, waiter);
    for (int branch = 0; branch < branches; branch++)
        recall(helper_of(region, thread_span_branch(span, branch).first), waiter);
}

/* A helper counts itself and then reads the work. To stop it, its owner takes the work away and
 * then reads the count. So the owner waits for every helper that has seen the work. */
static void work_while_idle(const struct helper *helper, unsigned turn) {
    struct thread_pool *pool = helper->pool;
    if (helper->index >= IDLE_HELPERS_MAX || !pool->idle)
        return;
    pool->idlers++;
    for (const struct idle_work *idle;
         helper->turn == turn && (idle = pool->idle) && helper->index < idle->helpers;)
        if (!idle->function(idle->work, helper->index))
            pool->idle = NULL;
    pool->idlers--;
}

static void *help(void *self) {
    struct helper *helper = self;
    for (;;) {
        unsigned turn = helper->turn;
        if (helper->pool->stopping)
            return NULL;
        if (turn % STATES == IDLE) {
            work_while_idle(helper, turn);
            await_turn(helper, &helper->waiter, turn);
        } else if (atomic_compare_exchange_strong(&helper->turn, &turn, turn + WORKING - OFFERED)) {
            spread(helper->region, helper->span, &helper->waiter);
            advance_turn(helper, STATES - WORKING);
        }
    }
}

/* A child of fork has the list of its parent's helpers, but not the threads. */
static void forget_helpers(struct thread_pool *pool) {
    for (int i = 0; i < pool->helper_count; i++)
        free(pool->helpers[i]);
    free((void *)pool->helpers);
    *pool = (struct thread_pool){0};
}

/* The context's pool, with only the helpers that this process has. */
static struct thread_pool *pool_here(const struct context *context) {
    struct thread_pool *pool = pool_of(context);
    if (fork_mark_is_inherited(&pool->started))
        forget_helpers(pool);
    return pool;
}

static bool add_helper(struct thread_pool *pool) {
    struct helper **helpers = (struct helper **)realloc(
        (void *)pool->helpers, ((size_t)pool->helper_count + 1) * sizeof(struct helper *));
    if (!helpers)
        return false;
    pool->helpers = helpers;
    struct helper *helper = malloc(sizeof *helper);
    if (!helper)
        return false;
    *helper = (struct helper){.pool = pool, .index = pool->helper_count};
    if (thread_try_start(&helper->thread, THREAD_STACK_SMALL, help, helper) != 0) {
        free(helper);
        return false;
    }
    helpers[pool->helper_count++] = helper;
    return true;
}

static void grow(struct thread_pool *pool, int helpers) {
    if (pool->helper_count == 0)
        fork_mark_set(&pool->started);
    while (pool->helper_count < helpers && add_helper(pool))
        continue;
    pool->refused = pool->helper_count < helpers;
}

/* Runs the region on the first `threads` of its team, or on all of a smaller team. */
static void lead(struct region region, int threads) {
    int *count = &region.team.threads.count;
    *count = threads < *count ? threads : *count;
    spread(&region, (struct thread_span){0, (*count + region.stride - 1) / region.stride},
           region.team.waiter);
}

void thread_pool_run_teams(const struct context *context, int teams, int team_threads,
                           region_function *function, void *work) {
    struct thread_pool *pool = pool_here(context);
    int threads = teams * team_threads;
    struct team *own = thread_tag();
    if (threads > 1 && own && own->pool == pool) {
        thread_set_tag(NULL);
        lead((struct region){*own, team_threads, function, work}, threads);
        thread_set_tag(own);
    } else if (threads > 1 && !own && !atomic_exchange(&pool->busy, true)) {
        if (pool->helper_count < threads - 1)
            grow(pool, threads - 1);
        struct team all = {pool, {0, pool->helper_count + 1}, &pool->caller};
        lead((struct region){all, team_threads, function, work}, threads);
        pool->busy = false;
    } else {
        function(work, 0);
    }
}

void thread_pool_run(const struct context *context, int threads, region_function *function,
                     void *work) {
    thread_pool_run_teams(context, threads, 1, function, work);
}

void thread_pool_start_idle(const struct context *context, const struct idle_work *idle) {
    struct thread_pool *pool = pool_here(context);
    if (atomic_compare_exchange_strong(&pool->idle_owner, &(const struct idle_work *){NULL}, idle))
        pool->idle = idle;
}

void thread_pool_stop_idle(const struct context *context, const struct idle_work *idle) {
    struct thread_pool *pool = pool_here(context);
    if (pool->idle_owner != idle)
        return;
    pool->idle = NULL;
    while (pool->idlers > 0)
        thread_yield();
    pool->idle_owner = NULL;
}

int thread_pool_granted(const struct context *context) {
    const struct thread_pool *pool = pool_of(context);
    bool fewer = pool->refused && pool->helper_count + 1 < context->threads;
    return fewer ? pool->helper_count + 1 : context->threads;
}

void thread_pool_clear(struct thread_pool *pool) {
    if (!fork_mark_is_inherited(&pool->started)) {
        pool->stopping = true;
        for (int i = 0; i < pool->helper_count; i++)
            advance_turn(pool->helpers[i], STATES);
        for (int i = 0; i < pool->helper_count; i++)
            thread_join(&pool->helpers[i]->thread);
    }
    forget_helpers(pool);
}
