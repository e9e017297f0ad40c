/* Every operation is an exchange. A rank posts its parcels where each receiver looks for them, and
 * the receiver copies them itself, so that a card reads straight from its peer. */
#include "base/thread_link.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/memory_limit.h"
#include "base/thread_pool.h"
#include "base/word.h"

/* How often a waiting thread looks for a cancellation, which cannot wake it. */
#define POLL_SECONDS 0.05

/* Gathers and broadcasts have a slot to themselves. */
enum { MESSAGE_SLOT = LINK_SLOTS, SLOTS };

struct mailbox {
    const void *posted; /* until the receiver is done with it */
    bool is_being_read;
};

struct rank {
    struct link link;
    struct job *job;
    struct context own_context;
    struct thread_pool pool;
    struct thread thread;
    const struct link_exchange *exchange[LINK_SLOTS];
    struct mailbox to[DEVICE_WORKERS_MAX][SLOTS];
};

struct job {
    rank_function *function;
    void *self;
    struct mutex lock; /* around the mailboxes and the members below */
    struct condition changed;
    const struct rank *failed; /* the first */
    milu_status failure;
    struct rank ranks[];
};

static struct rank *rank_of(struct link *link) {
    return (struct rank *)link;
}

/* Needs the lock. */
static milu_status await_change(struct rank *rank) {
    if (rank->job->failed || context_cancelled(rank->link.context))
        return context_fail(rank->link.context, MILU_CANCELLED, "interrupted");
    condition_wait_for(&rank->job->changed, &rank->job->lock, POLL_SECONDS);
    return MILU_OK;
}

static void fill_mailbox(struct job *job, struct mailbox *mailbox, const void *posted) {
    mutex_lock(&job->lock);
    *mailbox = (struct mailbox){posted, false};
    condition_wake(&job->changed);
    mutex_unlock(&job->lock);
}

/* Waits for what a peer posts. After a success the mailbox must be emptied. */
static milu_status open_mailbox(struct rank *rank, struct mailbox *mailbox) {
    milu_status status = MILU_OK;
    mutex_lock(&rank->job->lock);
    while (!mailbox->posted && status == MILU_OK)
        status = await_change(rank);
    mailbox->is_being_read = status == MILU_OK;
    mutex_unlock(&rank->job->lock);
    return status;
}

static struct mailbox *mailbox_from(struct rank *rank, unsigned peer, unsigned slot) {
    return &rank->job->ranks[peer].to[rank->link.rank][slot];
}

/* Waits until all have read what this rank has posted. After a failure, takes back what they have
 * not begun to read. */
static milu_status end_posts(struct rank *rank, unsigned slot, milu_status status) {
    struct job *job = rank->job;
    mutex_lock(&job->lock);
    for (unsigned peer = 0; peer < rank->link.ranks; peer++) {
        struct mailbox *mailbox = &rank->to[peer][slot];
        while (mailbox->posted && status == MILU_OK)
            status = await_change(rank);
        while (mailbox->is_being_read)
            condition_wait(&job->changed, &job->lock);
        mailbox->posted = NULL;
    }
    mutex_unlock(&job->lock);
    return status;
}

static void post_message(struct rank *rank, struct team team, const void *data) {
    for (unsigned peer = team.first; team_has(team, peer); peer++)
        fill_mailbox(rank->job, &rank->to[peer][MESSAGE_SLOT], data);
}

static milu_status read_message(struct rank *rank, unsigned peer, void *data, size_t bytes) {
    struct mailbox *mailbox = mailbox_from(rank, peer, MESSAGE_SLOT);
    TRY(open_mailbox(rank, mailbox));
    if (data != mailbox->posted)
        memcpy(data, mailbox->posted, bytes);
    fill_mailbox(rank->job, mailbox, NULL);
    return MILU_OK;
}

static milu_status gather(struct link *link, struct team team, void *all, const void *own,
                          size_t bytes) {
    milu_status status = MILU_OK;
    post_message(rank_of(link), team, own);
    for (unsigned i = 0; i < team.size && status == MILU_OK; i++)
        status = read_message(rank_of(link), team.first + i, (char *)all + i * bytes, bytes);
    return end_posts(rank_of(link), MESSAGE_SLOT, status);
}

static milu_status broadcast(struct link *link, struct team team, void *data, size_t bytes,
                             unsigned from) {
    if (link->rank == from)
        post_message(rank_of(link), team, data);
    return end_posts(rank_of(link), MESSAGE_SLOT, read_message(rank_of(link), from, data, bytes));
}

static milu_status start(struct link *link, unsigned slot, const struct link_exchange *exchange) {
    struct rank *rank = rank_of(link);
    const struct parcel *sends = exchange->sends.of;
    rank->exchange[slot] = exchange;
    for (size_t i = 0; i < exchange->sends.count; i++)
        if (i == 0 || sends[i].peer != sends[i - 1].peer)
            fill_mailbox(rank->job, &rank->to[sends[i].peer][slot], &sends[i]);
    return MILU_OK;
}

/* Takes a run into a copy, if it is as long as the others and as far from the last. */
static bool extends(struct strided_copy *copy, struct strided_copy run) {
    uint64_t to_offset = (uintptr_t)run.to - (uintptr_t)copy->to;
    uint64_t from_offset = (uintptr_t)run.from - (uintptr_t)copy->from;
    if (run.bytes != copy->bytes || word_max(to_offset, from_offset) > INT64_MAX ||
        word_min(to_offset, from_offset) < run.bytes)
        return false;
    if (copy->runs == 1) {
        copy->to_pitch = to_offset;
        copy->from_pitch = from_offset;
    }
    bool follows =
        to_offset == copy->runs * copy->to_pitch && from_offset == copy->runs * copy->from_pitch;
    copy->runs += follows;
    return follows;
}

/* Fills the parcels from `to` up to `end` from as many limbs of those that start at `from`. */
static milu_status fetch(const struct link_exchange *exchange, const struct parcel *to,
                         const struct parcel *end, const struct parcel *from) {
    struct strided_copy copy = {0};
    for (uint64_t filled = 0, taken = 0; to < end;) {
        uint64_t count = word_min(to->count - filled, from->count - taken);
        struct strided_copy run =
            strided_copy_of(to->limbs + filled, from->limbs + taken, count * sizeof *to->limbs);
        if (!extends(&copy, run)) {
            TRY(copy.runs ? exchange->copy(exchange->self, copy) : MILU_OK);
            copy = run;
        }
        filled = filled + count < to->count ? filled + count : 0;
        taken = taken + count < from->count ? taken + count : 0;
        to += !filled;
        from += !taken;
    }
    return exchange->copy(exchange->self, copy);
}

static milu_status finish(struct link *link, unsigned slot) {
    struct rank *rank = rank_of(link);
    const struct link_exchange *exchange = rank->exchange[slot];
    const struct parcel *receives = exchange->receives.of;
    struct mailbox *opened[DEVICE_WORKERS_MAX];
    unsigned count = 0;
    milu_status status = MILU_OK;
    for (size_t first = 0, end = 0; first < exchange->receives.count; first = end) {
        while (end < exchange->receives.count && receives[end].peer == receives[first].peer)
            end++;
        struct mailbox *mailbox = mailbox_from(rank, receives[first].peer, slot);
        if (status != MILU_OK || (status = open_mailbox(rank, mailbox)) != MILU_OK)
            break;
        opened[count++] = mailbox;
        status = fetch(exchange, receives + first, receives + end, mailbox->posted);
    }
    milu_status copied = count ? exchange->copied(exchange->self) : MILU_OK;
    while (count)
        fill_mailbox(rank->job, opened[--count], NULL);
    return end_posts(rank, slot, status == MILU_OK ? copied : status);
}

static bool abandon(struct link *link) {
    for (unsigned slot = 0; slot < LINK_SLOTS; slot++)
        end_posts(rank_of(link), slot, MILU_CANCELLED);
    return true;
}

static const struct link_table table = {gather, broadcast, start, finish, abandon};

static void announce(struct rank *rank, milu_status status) {
    struct job *job = rank->job;
    mutex_lock(&job->lock);
    if (status != MILU_OK && !job->failed && !rank->link.failure_is_shared) {
        job->failed = rank;
        job->failure = status;
        for (unsigned other = 1; other < rank->link.ranks; other++)
            context_cancel(job->ranks[other].link.context);
        condition_wake(&job->changed);
    }
    mutex_unlock(&job->lock);
}

static void *run_rank(void *self) {
    struct rank *rank = self;
    announce(rank, rank->job->function(&rank->link, rank->job->self));
    thread_pool_clear(&rank->pool);
    return NULL;
}

static void rank_init(struct rank *rank, struct job *job, struct context *context,
                      const struct device_choice *devices) {
    unsigned index = (unsigned)(rank - job->ranks), ranks = (unsigned)devices->workers;
    rank->job = job;
    rank->own_context = (struct context){
        .device = {.kind = devices->kind, .workers = 1, .index = {devices->index[index]}},
        .threads = (int)ceil_div((uint64_t)context->threads, ranks),
        .isa = context->isa,
        .pool = &rank->pool};
    rank->link = (struct link){.table = &table,
                               .context = index ? &rank->own_context : context,
                               .rank = index,
                               .ranks = ranks,
                               .machine_ranks = ranks,
                               .is_with_first = true,
                               .in_process = true};
    snprintf(rank->link.name, sizeof rank->link.name, "%s:%d, entry %u of the devices",
             device_kind_name(devices->kind), devices->index[index], index + 1);
}

milu_status thread_ranks_run(struct context *context, const struct device_choice *devices,
                             rank_function *function, void *self) {
    size_t bytes = sizeof(struct job) + (size_t)devices->workers * sizeof(struct rank);
    struct job *job = calloc(1, bytes);
    if (!job)
        return memory_limit_refused(context, bytes);
    job->function = function;
    job->self = self;
    for (int i = 0; i < devices->workers; i++)
        rank_init(&job->ranks[i], job, context, devices);

    int started = 1;
    milu_status status = MILU_OK;
    for (; started < devices->workers && status == MILU_OK; started += status == MILU_OK)
        status = thread_start(context, &job->ranks[started].thread, THREAD_STACK_LARGE, run_rank,
                              &job->ranks[started]);
    struct device_choice asked = context->device;
    context->device = job->ranks->own_context.device;
    if (status == MILU_OK)
        status = function(&job->ranks->link, self);
    context->device = asked;
    announce(job->ranks, status);
    while (--started)
        thread_join(&job->ranks[started].thread);

    if (status == MILU_CANCELLED && job->failed && job->failed != job->ranks)
        status = context_fail(context, job->failure, "%s: %.700s", job->failed->link.name,
                              job->failed->link.context->message);
    free(job);
    return status;
}
