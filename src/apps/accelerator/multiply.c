/* Each of the host's threads borrows a *station* for a product: an engine and a spare stack. The
 * first station has all the helper threads and the card. The others work alone, since a host that
 * multiplies on several threads at once is using its cores already. */
#include "apps/accelerator/multiply.h"

#include <errno.h>
#include <fenv.h>
#include <stdlib.h>

#include "apps/accelerator/borrowed.h"
#include "apps/accelerator/card.h"
#include "apps/accelerator/settings.h"
#include "base/os/memory_limit.h"
#include "base/os/stack.h"
#include "base/thread_pool.h"

enum { STATIONS_MAX = 1024 };

/* Between products, the first station keeps at most one part in so many of the memory that the
 * process may have, and any other at most so many bytes. */
enum { KEPT_PARTS = 16, LONE_KEPT_BYTES_MAX = 64 << 20 };

/* A shorter product could use neither helpers nor the card. */
enum { SHARED_LIMBS_MIN = 1 << 14 };

struct station {
    struct context context;
    struct integer_cache cache;
    struct thread_pool pool;
    struct spare_stack stack;
    uint64_t kept_bytes_max;
};

static struct place {
    _Alignas(64) atomic_bool taken;
    struct station *station; /* made by the first to take the place */
} places[STATIONS_MAX];

static bool take(struct place *place) {
    return !atomic_load_explicit(&place->taken, memory_order_relaxed) &&
           !atomic_exchange_explicit(&place->taken, true, memory_order_acquire);
}

static void leave(struct place *place) {
    atomic_store_explicit(&place->taken, false, memory_order_release);
}

/* A thread goes back to where it was, whose tables are in its cache. NULL if all are taken. */
static struct place *take_any(uint64_t limbs) {
    static _Thread_local unsigned last;
    if (limbs < SHARED_LIMBS_MIN && take(&places[last]))
        return &places[last];
    for (unsigned i = 0; i < STATIONS_MAX; i++)
        if (take(&places[i]))
            return &places[last = i];
    return NULL;
}

/* A child of fork lacks the threads that were at work, and their stations are half changed. */
static void abandon_taken(void) {
    for (struct place *place = places; place < places + STATIONS_MAX; place++)
        if (place->taken)
            *place = (struct place){0};
}

static void watch_forks(void) {
    fork_in_child(abandon_taken);
}

/* Helpers must not outlive the host's threads: they would keep the process from ending. Whoever has
 * the station now will come here too. */
static void dismiss_helpers(void) {
    if (!take(places))
        return;
    if (places->station)
        thread_pool_clear(&places->station->pool);
    leave(places);
}

static struct station *station_create(bool is_first) {
    struct station *station = calloc(1, sizeof *station);
    if (!station)
        return NULL;
    struct context *context = &station->context;
    uint64_t share =
        memory_limit_tighter(memory_limit_physical(0), memory_limit_mappable()).bytes / KEPT_PARTS;
    station->kept_bytes_max = is_first ? share : word_min(share, LONE_KEPT_BYTES_MAX);
    context_init(context);
    context->pool = &station->pool;
    if (is_first) {
        options_configure(context, &settings.options);
        context->threads =
            (int)word_min((uint64_t)context->threads, 1 + share / thread_address_space(1));
    }
    integer_cache_init(&station->cache, context, 0, 0);
    station->cache.min = settings.min;
    return station;
}

struct errand {
    struct place *place;
    const struct product *product;
    bool done;
};

static void multiply_at_station(void *self) {
    struct errand *errand = self;
    struct station *station = errand->place->station;
    if (errand->place == places) {
        errand->done = card_multiply(errand->product, station->context.threads);
        if (errand->done)
            return;
    }
    struct operation operation = product_operation(errand->product);
    errand->done = operation_run(&station->cache, &operation, NULL) == MILU_OK;
    if (!errand->done)
        tally_note("%s", station->context.message);
    const struct engine *engine = station->cache.engine;
    if (engine && (!errand->done || engine->setup.capacity > station->kept_bytes_max))
        integer_cache_clear(&station->cache);
}

/* The transforms need the default rounding mode and a deep stack, as in api/call.h. */
static bool multiply_in_place(struct place *place, const struct product *product) {
    if (!place->station)
        place->station = station_create(place == places);
    if (!place->station)
        return false;
    struct errand errand = {place, product, false};
    fenv_t host_fenv;
    fegetenv(&host_fenv);
    fesetenv(FE_DFL_ENV);
    stack_run(&place->station->stack, multiply_at_station, &errand);
    fesetenv(&host_fenv);
    if (place->station->pool.helper_count)
        thread_at_end(dismiss_helpers);
    return errand.done;
}

bool accelerator_multiply(const struct product *product) {
    static struct once once;
    struct interruptions before;
    int host_errno = errno;
    thread_hold_interruptions(&before);
    once_run(&once, watch_forks);
    if (!has_borrowed())
        tally_note("the program's GMP lacks a function that milu needs");
    struct place *place = has_borrowed() ? take_any(product->a_limbs + product->b_limbs) : NULL;
    bool done = place && multiply_in_place(place, product);
    if (place)
        leave(place);
    atomic_fetch_add_explicit(done ? &settings.tally->products : &settings.tally->handed_back, 1,
                              memory_order_relaxed);
    errno = host_errno;
    thread_allow_interruptions(&before);
    return done;
}
