#include "apps/mpi/world.h"

#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/clock.h"
#include "base/run_clock.h"

/* Seconds: the longest sleep of a wait, the watcher's period, and how long a stopped job waits for
 * a rank that does not answer. */
#define SLEEP_MAX 0.002
#define WATCH_PERIOD 0.05
#define GRACE 10.0

_Noreturn void world_abort(struct world *world, const char *why) {
    fprintf(stderr, "milu-mpi: rank %d on %s: %s\n", world->rank, world->host, why);
    MPI_Abort(MPI_COMM_WORLD, world->exit_code ? world->exit_code : 3);
    _Exit(3);
}

void world_init(struct world *world, struct context *context, int *argc, char ***argv) {
    *world = (struct world){.context = context};
    int level, length;
    char host[MPI_MAX_PROCESSOR_NAME];
    MPI_Init_thread(argc, argv, MPI_THREAD_SERIALIZED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &world->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world->size);
    MPI_Get_processor_name(host, &length);
    snprintf(world->host, sizeof world->host, "%.*s", WORLD_HOST_BYTES - 1, host);
    if (level < MPI_THREAD_SERIALIZED)
        world_abort(world, "this MPI does not allow threads; use one with MPI_THREAD_SERIALIZED");
}

/* Sleeps for a sixteenth of the time waited so far. Short waits only yield, because a message
 * moves only while both of its ends poll. */
void world_back_off(double since) {
    double seconds = fmin((clock_seconds() - since) / 16, SLEEP_MAX);
    if (seconds < 1e-4)
        thread_yield();
    else
        clock_sleep(seconds);
}

/* The functions from here to `poll_control` need the lock. */

static void stop(struct world *world) {
    world->stopped = true;
    context_cancel(world->context);
}

static bool arrived(int from, int tag, MPI_Status *status) {
    int found;
    MPI_Iprobe(from, tag, MPI_COMM_WORLD, &found, status);
    return found;
}

static void take(struct world *world, const MPI_Status *status, void *data, size_t bytes) {
    int count;
    MPI_Get_count(status, MPI_BYTE, &count);
    if ((size_t)count != bytes)
        world_abort(world, "a message has the wrong size; run the same milu-mpi on every node");
    MPI_Recv(data, count, MPI_BYTE, status->MPI_SOURCE, status->MPI_TAG, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
}

/* Takes a control message, or discards any other after a stop. */
static void handle(struct world *world, const MPI_Status *status) {
    if (status->MPI_TAG == TAG_END) {
        take(world, status, &world->exit_code, sizeof world->exit_code);
        world->ended = true;
        stop(world);
    } else if (status->MPI_TAG == TAG_FAILURE && !world->failure.status) {
        take(world, status, &world->failure, sizeof world->failure);
        stop(world);
    } else {
        int count;
        MPI_Get_count(status, MPI_BYTE, &count);
        void *discarded = malloc((size_t)count + 1);
        if (!discarded)
            world_abort(world, "out of memory");
        take(world, status, discarded, (size_t)count);
        free(discarded);
        context_cancel(world->context);
    }
}

static void poll_control(struct world *world) {
    MPI_Status status;
    if (context_cancelled(world->context) && !world->outlives_signal)
        stop(world);
    for (int tag = TAG_FAILURE; tag <= TAG_END; tag++)
        if (arrived(MPI_ANY_SOURCE, tag, &status))
            handle(world, &status);
    while (world->stopped && arrived(MPI_ANY_SOURCE, MPI_ANY_TAG, &status))
        handle(world, &status);
}

static void watch(void *self) {
    struct world *world = self;
    mutex_lock(&world->lock);
    poll_control(world);
    mutex_unlock(&world->lock);
}

milu_status world_watch(struct world *world) {
    world->watcher = (struct ticker){
        .tick = watch, .self = world, .seconds = WATCH_PERIOD, .stack = THREAD_STACK_LARGE};
    return ticker_start(world->context, &world->watcher);
}

/* Waits for a request. The lock is held on entry, and released on return. */
static void complete(struct world *world, MPI_Request *request) {
    double since = clock_seconds(), deadline = INFINITY;
    for (int done;; mutex_lock(&world->lock)) {
        MPI_Test(request, &done, MPI_STATUS_IGNORE);
        if (!done)
            poll_control(world);
        if (world->stopped)
            deadline = fmin(deadline, run_clock_seconds() + GRACE);
        if (!done && run_clock_seconds() > deadline)
            world_abort(world, "another rank does not answer, so the job is aborted");
        mutex_unlock(&world->lock);
        if (done)
            return;
        world_back_off(since);
    }
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it does not know that MPI_Test completes
void world_send(struct world *world, int to, enum world_tag tag, const void *data, size_t bytes) {
    MPI_Request request;
    mutex_lock(&world->lock);
    MPI_Isend(data, (int)bytes, MPI_BYTE, to, (int)tag, MPI_COMM_WORLD, &request);
    complete(world, &request);
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

bool world_wait(struct world *world, int *from, enum world_tag tag, void *data, size_t bytes,
                double deadline) {
    for (double since = clock_seconds();; world_back_off(since)) {
        MPI_Status status;
        mutex_lock(&world->lock);
        poll_control(world);
        bool stopped = world->stopped;
        bool found = !stopped && arrived(*from < 0 ? MPI_ANY_SOURCE : *from, (int)tag, &status);
        if (found) {
            take(world, &status, data, bytes);
            *from = status.MPI_SOURCE;
        }
        mutex_unlock(&world->lock);
        if (found || stopped || run_clock_seconds() > deadline)
            return found;
    }
}

milu_status world_receive(struct world *world, int from, enum world_tag tag, void *data,
                          size_t bytes) {
    if (world_wait(world, &from, tag, data, bytes, INFINITY))
        return MILU_OK;
    return context_fail(world->context, MILU_CANCELLED, "interrupted");
}

void world_broadcast(struct world *world, enum world_tag tag, const void *data, size_t bytes) {
    for (int rank = 1; rank < world->size; rank++)
        world_send(world, rank, tag, data, bytes);
}

void world_stop(struct world *world) {
    mutex_lock(&world->lock);
    stop(world);
    mutex_unlock(&world->lock);
}

bool world_stopped(struct world *world) {
    mutex_lock(&world->lock);
    bool stopped = world->stopped;
    mutex_unlock(&world->lock);
    return stopped;
}

milu_status world_adopt_failure(struct world *world, milu_status status) {
    mutex_lock(&world->lock);
    if (status == MILU_CANCELLED && world->failure.status) {
        status = context_fail(world->context, world->failure.status, "%s", world->failure.message);
        world->exit_code = world->failure.exit_code;
    }
    mutex_unlock(&world->lock);
    return status;
}

static bool has_ended(struct world *world) {
    mutex_lock(&world->lock);
    poll_control(world);
    bool ended = world->ended;
    mutex_unlock(&world->lock);
    return ended;
}

static void report_and_wait(struct world *world, milu_status status, int exit_code) {
    if (!has_ended(world)) {
        struct world_failure failure = {.status = status, .exit_code = exit_code};
        snprintf(failure.message, sizeof failure.message, "rank %d on %s: %.700s", world->rank,
                 world->host, world->context->message);
        world_send(world, 0, TAG_FAILURE, &failure, sizeof failure);
    }
    for (double since = clock_seconds(); !has_ended(world);)
        world_back_off(since);
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): as above
int world_end(struct world *world, milu_status status, int exit_code) {
    world_stop(world);
    ticker_stop(&world->watcher);
    if (world->rank == 0) {
        world->exit_code = world->exit_code ? world->exit_code : exit_code;
        world_broadcast(world, TAG_END, &world->exit_code, sizeof world->exit_code);
    } else {
        report_and_wait(world, status, exit_code);
    }
    MPI_Request request;
    int abandoned = world->has_abandoned_calls;
    mutex_lock(&world->lock);
    MPI_Iallreduce(MPI_IN_PLACE, &abandoned, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD, &request);
    complete(world, &request);
    if (abandoned)
        MPI_Abort(MPI_COMM_WORLD, world->exit_code);
    MPI_Finalize();
    return world->exit_code;
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
