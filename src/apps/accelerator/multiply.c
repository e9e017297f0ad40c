/* Each of the host's threads takes a *slot* for a product, which holds an engine and a spare stack.
 * The first slot has all the helper threads and the card. The others are single-threaded, since a
 * host that multiplies on several threads at once is using its cores already. */
#include "apps/accelerator/multiply.h"

#include <errno.h>
#include <fenv.h>
#include <stdlib.h>

#include "apps/accelerator/borrowed.h"
#include "apps/accelerator/card.h"
#include "apps/accelerator/settings.h"
#include "base/os/linux/interruptions.h"
#include "base/os/memory_limit.h"
#include "base/os/stack.h"
#include "base/thread_pool.h"

enum { SLOTS_MAX = 1024 };

/* Between products, the first slot keeps workspace of at most one part in so many of the memory
 * that the process may have. So do all the others together. */
enum { KEPT_PARTS = 16 };

/* A shorter product could use neither helpers nor the card. */
enum { SHARED_LIMBS_MIN = 1 << 14 };

struct slot_state {
    struct spare_stack stack;
    struct context context;
    struct integer_cache cache;
    struct thread_pool pool;
    uint64_t kept_bytes, kept_bytes_max;
};

static struct slot {
    _Alignas(128) atomic_bool taken; /* the longest cache line, which some ARM64 cores have */
    struct slot_state *state;        /* made by the first to take the slot */
} slots[SLOTS_MAX];

static bool take(struct slot *slot) {
    return !atomic_load_explicit(&slot->taken, memory_order_relaxed) &&
           !atomic_exchange_explicit(&slot->taken, true, memory_order_acquire);
}

static void release(struct slot *slot) {
    atomic_store_explicit(&slot->taken, false, memory_order_release);
}

/* A thread prefers its last slot, whose tables are in its cache. NULL if all are taken. */
static struct slot *take_any(uint64_t limbs) {
    static _Thread_local unsigned last;
    if (limbs < SHARED_LIMBS_MIN && take(&slots[last]))
        return &slots[last];
    for (unsigned i = 0; i < SLOTS_MAX; i++)
        if (take(&slots[i]))
            return &slots[last = i];
    return NULL;
}

/* A child of fork lacks the threads that were at work, and their slots are half changed. */
static void abandon_taken(void) {
    for (struct slot *slot = slots; slot < slots + SLOTS_MAX; slot++)
        if (slot->taken)
            *slot = (struct slot){0};
}

static void watch_forks(void) {
    fork_in_child(abandon_taken);
}

/* Helpers must not outlive the host's threads: they would keep the process from ending. If another
 * thread has the first slot now, this runs again when that thread ends. */
static void stop_helpers(void) {
    if (!take(slots))
        return;
    if (slots->state)
        thread_pool_clear(&slots->state->pool);
    release(slots);
}

static void state_init(struct slot_state *state, bool is_first) {
    struct context *context = &state->context;
    state->kept_bytes_max =
        memory_limit_tighter(memory_limit_physical(0), memory_limit_mappable()).bytes / KEPT_PARTS;
    context_init(context);
    context->pool = &state->pool;
    if (is_first) {
        options_configure(context, &settings.options);
        context->threads = (int)word_min((uint64_t)context->threads,
                                         1 + state->kept_bytes_max / thread_address_space(1));
    }
    integer_cache_init(&state->cache, context, 0, 0);
    state->cache.min = settings.min;
}

/* Closes the slot's engine if it is too large to keep. */
static void limit_kept(struct slot_state *state, bool is_first) {
    static _Atomic uint64_t kept_by_others;
    uint64_t bytes = state->cache.engine ? state->cache.engine->setup.capacity : 0;
    if (bytes == state->kept_bytes)
        return;
    uint64_t total = bytes;
    if (!is_first)
        total += atomic_fetch_add(&kept_by_others, bytes - state->kept_bytes) - state->kept_bytes;
    state->kept_bytes = bytes;
    if (total <= state->kept_bytes_max)
        return;
    integer_cache_clear(&state->cache);
    state->kept_bytes = 0;
    if (!is_first)
        kept_by_others -= bytes;
}

struct call {
    struct slot *slot;
    const struct product *product;
    bool done;
};

static void multiply_on_deep_stack(void *self) {
    struct call *call = self;
    struct slot_state *state = call->slot->state;
    bool is_first = call->slot == slots;
    if (!state->cache.context)
        state_init(state, is_first);
    call->done = is_first && card_multiply(call->product, state->context.threads);
    if (call->done)
        return;
    struct operation operation = product_operation(call->product);
    call->done = operation_run(&state->cache, &operation, NULL) == MILU_OK;
    if (!call->done) {
        tally_note("%s", state->context.message);
        integer_cache_clear(&state->cache);
    }
    limit_kept(state, is_first);
}

/* The transforms need the default rounding mode and a deep stack, as in api/call.h. */
static bool multiply_in_slot(struct slot *slot, const struct product *product) {
    if (!slot->state)
        slot->state = calloc(1, sizeof *slot->state);
    if (!slot->state)
        return false;
    struct call call = {slot, product, false};
    fenv_t host_fenv;
    fegetenv(&host_fenv);
    fesetenv(FE_DFL_ENV);
    stack_run(&slot->state->stack, multiply_on_deep_stack, &call);
    fesetenv(&host_fenv);
    if (slot->state->pool.helper_count)
        thread_at_end(stop_helpers);
    return call.done;
}

bool accelerator_multiply(const struct product *product) {
    static struct once once;
    struct interruptions before;
    int host_errno = errno;
    interruptions_hold(&before);
    once_run(&once, watch_forks);
    if (!has_borrowed())
        tally_note("the program's GMP lacks a function that milu needs");
    struct slot *slot = has_borrowed() ? take_any(product->a_limbs + product->b_limbs) : NULL;
    bool done = slot && multiply_in_slot(slot, product);
    if (slot)
        release(slot);
    atomic_fetch_add_explicit(done ? &settings.tally->products : &settings.tally->handed_back, 1,
                              memory_order_relaxed);
    errno = host_errno;
    interruptions_allow(&before);
    return done;
}
