/* Messages between ranks, and how a job ends. Only this module, node.c and link.c call MPI.
 *
 * Rank 0 runs the command and gives orders; the others serve them. A rank that fails tells rank 0,
 * which stops, prints that rank's message, and then ends the job as it would after a success.
 *
 * No wait blocks inside MPI. Each polls and sleeps, so an idle rank leaves its core to the others
 * and notices a stop. A watcher thread polls for a rank that is computing. Once stopped, a rank
 * discards whatever arrives, so every send completes and MPI is finalized cleanly, unless a
 * collective call was left unfinished. */
#ifndef MILU_APPS_MPI_WORLD_H
#define MILU_APPS_MPI_WORLD_H

#include <stdatomic.h>
#include <stddef.h>

#include "base/ticker.h"

enum { WORLD_ANY = -1, WORLD_HOST_BYTES = 256 };

enum world_tag {
    TAG_FAILURE, /* these three are the world's own */
    TAG_CANCEL,
    TAG_END,
    TAG_ORDER,
    TAG_REPLY,
    TAG_ASK,
    TAG_GRANT
};

struct world_failure {
    milu_status status;
    int exit_code;
    char message[CONTEXT_MESSAGE_BYTES]; /* names the rank and its host */
};

struct world {
    int rank, size;
    char host[WORLD_HOST_BYTES];
    struct context *context;

    /* If set, a signal cancels the computation but not the messages, so results still come in. */
    atomic_bool outlives_signal;

    struct ticker watcher;

    struct mutex lock; /* around every MPI call, and the members below */
    bool stopped, ended;
    bool has_abandoned_calls; /* collective ones, which only MPI_Abort can end */
    int exit_code;
    struct world_failure failure; /* on rank 0, the first that arrived */
};

/* Starts MPI. Where that fails, it ends the process. */
void world_init(struct world *world, struct context *context, int *argc, char ***argv);

/* Prints why, and ends the job at once. */
_Noreturn void world_abort(struct world *world, const char *why);

/* What a wait does between two polls. It began at that time of clock_seconds. */
void world_back_off(double since);

/* Starts the watcher. From here on, MPI may be called only under the lock. */
milu_status world_watch(struct world *world);

/* These may be called from any thread, for short messages. */
void world_send(struct world *world, int to, enum world_tag tag, const void *data, size_t bytes);

/* `*from` may be WORLD_ANY, and becomes the sender. False if the job stopped, or if
 * run_clock_seconds passed the deadline. */
bool world_wait(struct world *world, int *from, enum world_tag tag, void *data, size_t bytes,
                double deadline);

/* The same from one rank, with no deadline. MILU_CANCELLED if the job stopped. */
milu_status world_receive(struct world *world, int from, enum world_tag tag, void *data,
                          size_t bytes);

/* On rank 0: to every other rank. */
void world_broadcast(struct world *world, enum world_tag tag, const void *data, size_t bytes);

/* Cancels this rank's computation and its waits. */
void world_stop(struct world *world);
bool world_stopped(struct world *world);

/* On rank 0: if the command stopped because another rank failed, that rank's status and message. */
milu_status world_adopt_failure(struct world *world, milu_status status);

/* Ends the job and returns its exit code. Rank 0 calls it after printing, with the code. The others
 * call it with their own outcome, and wait for rank 0. */
int world_end(struct world *world, milu_status status, int exit_code);

#endif
