#include "run/distributed/threads.h"

#include <stdlib.h>
#include <string.h>

#include "base/card.h"
#include "base/os/thread.h"
#include "base/thread_pool.h"
#include "run/distributed/worker.h"

/* How often a waiting thread looks for a cancellation, which cannot wake it. */
#define POLL_SECONDS 0.05

struct entry {
    struct team *team;
    struct context own, *context;
    struct thread_pool pool;
    struct distributed_worker worker;
    struct thread thread;
    bool ready; /* its engine is open, or will never be */

    const void *offer; /* the message that it waits to hand to its parent */
};

struct team {
    struct digits_request request;
    struct mutex lock;
    struct condition changed;
    int started;                /* entries that have a thread, with entry 0 */
    const struct entry *failed; /* the first */
    milu_status failure;
    struct partition partitions[DEVICE_WORKERS_MAX];
    struct entry entries[DEVICE_WORKERS_MAX];
};

/* These two need the lock. */
static void stop_helpers(struct team *team) {
    for (int i = 1; i < team->started; i++)
        context_cancel(team->entries[i].context);
    condition_wake(&team->changed);
}

static milu_status await_change(struct entry *entry) {
    struct team *team = entry->team;
    if (team->failed || context_cancelled(entry->context))
        return context_fail(entry->context, MILU_CANCELLED, "interrupted");
    condition_wait_for(&team->changed, &team->lock, POLL_SECONDS);
    return MILU_OK;
}

static milu_status offer(void *self, int to, const void *data, size_t bytes) {
    struct entry *entry = self;
    milu_status status = MILU_OK;
    (void)to, (void)bytes;
    mutex_lock(&entry->team->lock);
    entry->offer = data;
    condition_wake(&entry->team->changed);
    while (entry->offer && status == MILU_OK)
        status = await_change(entry);
    entry->offer = NULL;
    mutex_unlock(&entry->team->lock);
    return status;
}

static milu_status collect(void *self, int from, void *data, size_t bytes) {
    struct entry *entry = self, *sender = &entry->team->entries[from];
    milu_status status = MILU_OK;
    mutex_lock(&entry->team->lock);
    while (!sender->offer && status == MILU_OK)
        status = await_change(entry);
    if (sender->offer)
        memcpy(data, sender->offer, bytes);
    sender->offer = NULL;
    condition_wake(&entry->team->changed);
    mutex_unlock(&entry->team->lock);
    return status;
}

static void announce(struct entry *entry, milu_status status) {
    struct team *team = entry->team;
    mutex_lock(&team->lock);
    entry->ready = true;
    if (status != MILU_OK && !team->failed) {
        team->failed = entry;
        team->failure = status;
        stop_helpers(team);
    }
    condition_wake(&team->changed);
    mutex_unlock(&team->lock);
}

static void announce_opening(void *entry) {
    announce(entry, MILU_OK);
}

static void *help(void *self) {
    struct entry *entry = self;
    announce(entry, distributed_help(entry->context, &entry->worker, announce_opening, entry));
    thread_pool_clear(&entry->pool);
    return NULL;
}

static milu_status start(struct team *team, struct entry *entry, int index) {
    struct entry *lead = &team->entries[0];
    const struct context *model = lead->context;
    bool on_card = model->device.kind == DEVICE_GPU;
    entry->own = (struct context){
        .device = {.kind = on_card ? DEVICE_GPU : DEVICE_CPU, .workers = 1, .index = {index}},
        .threads = model->threads,
        .isa = model->isa,
        .pool = &entry->pool};
    entry->context = &entry->own;
    mutex_lock(&team->lock);
    milu_status status =
        thread_start(lead->context, &entry->thread, THREAD_STACK_LARGE, help, entry);
    team->started += status == MILU_OK;
    while ((!entry->ready || team->failed) && status == MILU_OK)
        status = await_change(lead);
    mutex_unlock(&team->lock);
    return status;
}

static milu_status lead(struct team *team, struct series_tail *tail, struct run *run) {
    struct device_choice device = run->context->device;
    if (device.kind == DEVICE_GPU)
        TRY(card_workers(run->context, &device));
    int workers = device.workers ? device.workers : 1;
    struct partition *partitions = team->partitions;
    partitions_make(partitions, workers, NULL, run, tail_all_terms(tail->size));
    for (int i = 0; i < workers; i++) {
        struct entry *entry = &team->entries[i];
        *entry = (struct entry){.team = team, .context = run->context};
        entry->worker = (struct distributed_worker){
            .partition = partitions[i], .link = {offer, collect, entry}, .request = &team->request};
    }
    for (int i = 1; i < workers && partitions[i].parent >= 0 && engine_live(run->workplace.engine);
         i++)
        TRY(start(team, &team->entries[i], device.index[i]));
    return distributed_lead(&team->entries[0].worker, run, tail);
}

milu_status distributed_threads(void *self, struct series_tail *tail, struct run *run) {
    (void)self;
    struct team *team = calloc(1, sizeof *team);
    if (!team)
        return context_fail(run->context, MILU_NO_MEMORY, "out of memory; close other programs");
    team->started = 1;
    team->request = *run->request;
    team->request.limits.scratch = NULL;
    milu_status status = lead(team, tail, run);
    mutex_lock(&team->lock);
    if (status == MILU_CANCELLED && team->failed)
        status = context_fail(run->context, team->failure, "worker %d: %.900s",
                              (int)(team->failed - team->entries), team->failed->own.message);
    stop_helpers(team);
    mutex_unlock(&team->lock);
    for (int i = 1; i < team->started; i++)
        thread_join(&team->entries[i].thread);
    free(team);
    return status;
}
