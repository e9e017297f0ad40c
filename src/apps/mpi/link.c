/* A collective cannot be cancelled. So when the job is stopped, one that is under way is left as it
 * is, with its memory, and the job ends by MPI_Abort. */
#include "apps/mpi/link.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/clock.h"
#include "base/os/memory_limit.h"

/* Seconds: a poll that takes less CPU time has moved no data; and the period of the mover. */
#define IDLE_POLL 10e-6
#define MOVER_PERIOD 0.001

/* Gathers and broadcasts have a slot to themselves. */
enum { MESSAGE_SLOT = LINK_SLOTS, SLOTS, TEAMS_MAX = 32 };

/* Of an all-to-all: the counts and displacements of what is sent, and of what is received. */
enum { COUNT_ARRAYS = 4 };

struct mpi_link {
    struct link link;
    struct world *world;
    struct {
        unsigned size;
        MPI_Comm communicator;
    } teams[TEAMS_MAX]; /* that this rank is in, each a half of the one before */

    MPI_Request requests[SLOTS]; /* under the world's lock */
    int *counts[LINK_SLOTS];
    char *message; /* so that no abandoned call has a caller's stack */
    size_t message_bytes;

    struct ticker mover;
    double waited_seconds;
};

static struct mpi_link *mpi_of(struct link *link) {
    return (struct mpi_link *)link;
}

static MPI_Comm communicator_of(const struct mpi_link *mpi, struct team team) {
    unsigned depth = 0;
    while (mpi->teams[depth].size != team.size)
        depth++;
    return mpi->teams[depth].communicator;
}

static bool abandon(struct link *link) {
    struct mpi_link *mpi = mpi_of(link);
    mutex_lock(&mpi->world->lock);
    for (unsigned slot = 0; slot < SLOTS; slot++)
        mpi->world->has_abandoned_calls |= mpi->requests[slot] != MPI_REQUEST_NULL;
    bool is_clean = !mpi->world->has_abandoned_calls;
    mutex_unlock(&mpi->world->lock);
    return is_clean;
}

static milu_status finish(struct link *link, unsigned slot) {
    struct mpi_link *mpi = mpi_of(link);
    double since = clock_seconds(), began = clock_thread_seconds(), moving = 0;
    for (int done = 0; !done;) {
        if (context_cancelled(link->context)) {
            abandon(link);
            return context_poll(link->context);
        }
        mutex_lock(&mpi->world->lock);
        double before = clock_thread_seconds();
        MPI_Test(&mpi->requests[slot], &done, MPI_STATUS_IGNORE);
        double poll = clock_thread_seconds() - before;
        mutex_unlock(&mpi->world->lock);
        if (poll >= IDLE_POLL) {
            moving += poll;
            since = clock_seconds();
        } else if (!done) {
            world_back_off(since);
        }
    }
    mpi->waited_seconds += clock_thread_seconds() - began - moving;
    return MILU_OK;
}

static milu_status provide_message(struct mpi_link *mpi, size_t bytes) {
    TRY(context_poll(mpi->link.context));
    char *larger = bytes > mpi->message_bytes ? realloc(mpi->message, bytes) : mpi->message;
    if (!larger)
        return memory_limit_refused(mpi->link.context, bytes);
    mpi->message = larger;
    mpi->message_bytes = bytes > mpi->message_bytes ? bytes : mpi->message_bytes;
    return MILU_OK;
}

/* Returns the address that the displacements count from. */
static uint64_t *describe(int *counts, int *displacements, struct parcels parcels,
                          struct team team) {
    static uint64_t nowhere[2];
    uint64_t *base = parcels.count ? parcels.of->limbs : nowhere;
    memset(counts, 0, team.size * sizeof *counts);
    memset(displacements, 0, team.size * sizeof *displacements);
    for (const struct parcel *each = parcels.of; each < parcels.of + parcels.count; each++) {
        counts[each->peer - team.first] = (int)each->count;
        displacements[each->peer - team.first] = (int)(each->limbs - base);
    }
    return base;
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it does not know that MPI_Test completes
static milu_status gather(struct link *link, struct team team, void *all, const void *own,
                          size_t bytes) {
    struct mpi_link *mpi = mpi_of(link);
    TRY(provide_message(mpi, team.size * bytes));
    memcpy(mpi->message + (link->rank - team.first) * bytes, own, bytes);
    mutex_lock(&mpi->world->lock);
    MPI_Iallgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, mpi->message, (int)bytes, MPI_BYTE,
                   communicator_of(mpi, team), &mpi->requests[MESSAGE_SLOT]);
    mutex_unlock(&mpi->world->lock);
    TRY(finish(link, MESSAGE_SLOT));
    memcpy(all, mpi->message, team.size * bytes);
    return MILU_OK;
}

static milu_status broadcast(struct link *link, struct team team, void *data, size_t bytes,
                             unsigned from) {
    struct mpi_link *mpi = mpi_of(link);
    TRY(provide_message(mpi, bytes));
    if (link->rank == from)
        memcpy(mpi->message, data, bytes);
    mutex_lock(&mpi->world->lock);
    MPI_Ibcast(mpi->message, (int)bytes, MPI_BYTE, (int)(from - team.first),
               communicator_of(mpi, team), &mpi->requests[MESSAGE_SLOT]);
    mutex_unlock(&mpi->world->lock);
    TRY(finish(link, MESSAGE_SLOT));
    memcpy(data, mpi->message, bytes);
    return MILU_OK;
}

static milu_status start(struct link *link, unsigned slot, const struct link_exchange *exchange) {
    struct mpi_link *mpi = mpi_of(link);
    struct team team = exchange->team;
    TRY(context_poll(link->context));
    int *sent = mpi->counts[slot], *received = sent + (size_t)2 * team.size;
    uint64_t *from = describe(sent, sent + team.size, exchange->sends, team);
    uint64_t *to = describe(received, received + team.size, exchange->receives, team);
    mutex_lock(&mpi->world->lock);
    MPI_Ialltoallv(from, sent, sent + team.size, MPI_UINT64_T, to + (to == from), received,
                   received + team.size, MPI_UINT64_T, communicator_of(mpi, team),
                   &mpi->requests[slot]);
    mutex_unlock(&mpi->world->lock);
    return MILU_OK;
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

static const struct link_table table = {gather, broadcast, start, finish, abandon};

/* Each rank joins every split, even one that leaves it alone. */
static void split_teams(struct mpi_link *mpi) {
    struct team team = {0, mpi->link.ranks};
    MPI_Comm_dup(MPI_COMM_WORLD, &mpi->teams[0].communicator);
    for (unsigned depth = 0; (mpi->teams[depth].size = team.size) > 1; depth++) {
        unsigned side = !team_has(team_half(team, 0), mpi->link.rank);
        MPI_Comm_split(mpi->teams[depth].communicator, (int)side, 0,
                       &mpi->teams[depth + 1].communicator);
        team = team_half(team, side);
    }
}

struct link *mpi_link_create(struct world *world, const struct node *node) {
    static struct mpi_link mpi;
    if (world->size == 1)
        return NULL;
    mpi = (struct mpi_link){.link = {.table = &table,
                                     .context = world->context,
                                     .rank = (unsigned)world->rank,
                                     .ranks = (unsigned)world->size,
                                     .machine_ranks = (unsigned)node->ranks,
                                     .is_with_first = node->leader == 0},
                            .world = world};
    snprintf(mpi.link.name, sizeof mpi.link.name, "rank %d on %s", world->rank, world->host);
    for (unsigned slot = 0; slot < SLOTS; slot++)
        mpi.requests[slot] = MPI_REQUEST_NULL;
    for (unsigned slot = 0; slot < LINK_SLOTS; slot++)
        if (!(mpi.counts[slot] = calloc((size_t)world->size, COUNT_ARRAYS * sizeof(int))))
            world_abort(world, "out of memory");
    split_teams(&mpi);
    return &mpi.link;
}

static void move(void *self) {
    struct mpi_link *mpi = self;
    mutex_lock(&mpi->world->lock);
    for (unsigned slot = 0; slot < LINK_SLOTS; slot++)
        if (mpi->requests[slot] != MPI_REQUEST_NULL)
            MPI_Test(&mpi->requests[slot], &(int){0}, MPI_STATUS_IGNORE);
    mutex_unlock(&mpi->world->lock);
}

/* Within a machine it is the CPUs that move the data, so there is nothing to overlap. */
milu_status mpi_link_overlap(struct link *link) {
    if (!link || link->machine_ranks == link->ranks)
        return MILU_OK;
    mpi_of(link)->mover = (struct ticker){
        .tick = move, .self = link, .seconds = MOVER_PERIOD, .stack = THREAD_STACK_LARGE};
    return ticker_start(link->context, &mpi_of(link)->mover);
}

void mpi_link_rest(struct link *link) {
    if (link)
        ticker_stop(&mpi_of(link)->mover);
}

double mpi_link_waited_seconds(const struct link *link) {
    return link ? ((const struct mpi_link *)link)->waited_seconds : 0;
}
